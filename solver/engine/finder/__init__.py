"""Fast searches that find wins and prove nothing.

Of the engine, it imports `core`, and `prover` for the dead-end bound.
"""
