"""A complete search that takes whole sets of positions at a time, in games of at most four runs.

Read `labels`, `diagrams`, `shifts` and `faces` in that order. Of the engine, it imports only `core`, and
the bound in `prover`.
"""
