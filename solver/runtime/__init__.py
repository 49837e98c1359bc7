"""Threads and interrupts: work in parallel and in order, without going deaf to Ctrl-C.

It imports only `game`, for its errors and whole numbers.
"""
