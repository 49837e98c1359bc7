"""A study's progress, on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from solver.study.findings import Progress, Purpose
from solver.study.summary import describe_interval

_LABELS = {Purpose.PLAY: None, Purpose.RETRY: "retrying unknown deals", Purpose.RECHECK: "rechecking losses"}


@contextmanager
def study_bar() -> Iterator[Callable[[Progress], None]]:
    """A function that shows progress, with a new bar for each purpose. The last bar is gone when the block ends."""
    if not sys.stderr.isatty():
        yield lambda progress: None
        return
    from tqdm import tqdm

    bars: dict[Purpose, tqdm[NoReturn]] = {}

    def show(progress: Progress) -> None:
        purpose, done, total, interval = progress
        if purpose not in bars:
            shown.close()
            # Deals differ so much that only the overall speed predicts the time left.
            bar = tqdm(desc=_LABELS[purpose], initial=done, total=total, unit=" deals", smoothing=0, leave=False)
            bars[purpose] = shown.enter_context(bar)
        bar = bars[purpose]
        if interval:
            bar.set_postfix_str(describe_interval(interval), refresh=False)
        bar.update(done - bar.n)

    with ExitStack() as shown:
        yield show
