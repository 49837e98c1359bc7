"""A request to terminate, or a terminal that closes, ends a command as Ctrl-C does, and so keeps as much."""

import os
import signal
from types import FrameType


class Endings:
    """Takes over both signals. `received` is the first that came."""

    def __init__(self) -> None:
        self.received: int | None = None
        self._terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]
        signal.signal(signal.SIGTERM, self._terminate)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
            signal.signal(signal.SIGHUP, self._hang_up)

    def _terminate(self, number: int, frame: FrameType | None) -> None:
        if self.received is None:  # a second one must not cut the saving short
            self.received = number
            raise KeyboardInterrupt

    def _hang_up(self, number: int, frame: FrameType | None) -> None:
        for descriptor in self._terminals:  # writing there would now fail, before the files are saved
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        self._terminate(number, frame)
