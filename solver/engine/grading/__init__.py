"""Measures of a deal that never shift when a search improves: the simple player, and how far a lost game gets.

Of the engine, it imports only `core`.
"""
