"""Files in and out: boards, rules, move lists and solutions.

It imports `game` and `results`.
"""
