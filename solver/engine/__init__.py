"""The compiled engine. `player.py` starts it, and `searcher.py` shares each deal out among the searches.

It imports `game`, `results` and `runtime`. Only `player`, `settings`, `outcome` and `blind.strengths` load without
numba.
"""
