"""Making a winning line shorter: tidying it, and searching for a better one.

Of the engine, it imports `core`, the evaluation of the `finder`, and `prover` for the dead-end bound.
"""
