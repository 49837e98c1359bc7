"""A complete search that takes whole sets of positions at a time, in games of at most four runs. It makes no cuts.

Read `labels`, `diagrams`, `shifts` and `faces` in that order. Of the engine, it imports only `core`.
"""
