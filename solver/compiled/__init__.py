"""The referee's rulebook and the formats' spelling, compiled from their own source to run on a batch of deals.

It imports `game`, `formats`, and of the engine only how to compile, so the referee still shares no logic with a search.
"""
