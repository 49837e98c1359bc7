"""The games in plain Python: cards, rules, boards, moves and the referee.

It knows nothing about searching, and imports no other folder.
"""
