"""What every search stands on: compiling, the packed position, moves, the shuffle, tables and queues.

It imports no other part of the engine.
"""
