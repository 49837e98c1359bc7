"""Progress on standard error, shown only on a terminal and only once work has taken a moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    unit: str, total: int | None = None, wanted: bool = True, *, start: int = 0
) -> Iterator[Callable[..., None]]:
    """Yields a function that takes how many units are done, and perhaps a note to show beside them.

    The first `start` units were done earlier, and do not count towards the speed.
    """
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, note="": None
        return
    from tqdm import tqdm

    with tqdm(
        total=total,
        initial=start,
        unit=f" {unit}",
        unit_scale=unit == "positions",
        smoothing=0,  # deals differ so much that only the overall speed predicts the time left
        delay=0.5,
        miniters=0,
        leave=False,
    ) as bar:

        def advance(done: int, note: str = "") -> None:
            bar.set_postfix_str(note, refresh=False)
            bar.update(done - bar.n)

        yield advance


def streams_to_screen(output: str | None) -> bool:
    """Whether results will scroll past on the terminal, where a bar would get in their way."""
    return output in (None, "-") and sys.stdout.isatty()
