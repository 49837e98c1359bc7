"""What the solver hands back: verdicts, solutions, analyses and hints.

These are plain data. They import only `game`.
"""
