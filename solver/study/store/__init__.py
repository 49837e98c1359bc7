"""A study's results in one SQLite file, which notices damage and survives it. `files` opens one.

It imports the study's records, and nothing that runs a study.
"""
