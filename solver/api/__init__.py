"""The public functions, one file for each job. `solver` re-exports them.

It imports any folder but `cli`.
"""
