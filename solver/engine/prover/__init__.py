"""The complete depth-first search, and the cuts that it may make. Each cut opens with why it is sound.

Of the engine, it imports only `core`.
"""
