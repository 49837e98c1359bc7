"""The blind player, who sees no card until it is turned or dealt, and never takes a move back.

Of the engine, it imports only `core` and `outcome`, so nothing that knows every card can help it.
"""
