"""Win rates over many deals: the request, the store, statistics, the cluster, and how a study is written out.

It imports any folder but `api` and `cli`.
"""
