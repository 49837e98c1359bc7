"""Making a winning line shorter: tidying it, and searching for a better one.

Of the engine, it imports `core` and `finder`.
"""
