"""The compiled engine. Importing this package is free; its modules import numba, except `settings`."""
