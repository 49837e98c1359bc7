"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141  # as if by SIGPIPE, like other filters
