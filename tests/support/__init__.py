"""Plain helpers that tests import. Whatever needs set-up or clean-up is a fixture in a conftest.py."""
