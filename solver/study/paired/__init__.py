"""Two studies compared deal by deal: the statistics, the pairing of their stores, and how that is written out.

It imports the study's records and its store, and nothing that runs a study.
"""
