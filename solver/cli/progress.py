"""Progress on standard error, shown only on a terminal and only once work has taken a moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(unit: str, total: int | None = None, wanted: bool = True) -> Iterator[Callable[..., None]]:
    """Yields a function that takes how many units are done, and perhaps a note to show beside them."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, note="": None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=unit == "positions", delay=0.5, miniters=0, leave=False) as bar:

        def advance(done: int, note: str = "") -> None:
            bar.set_postfix_str(note, refresh=False)
            bar.update(done - bar.n)

        yield advance


def streams_to_screen(output: str | None) -> bool:
    """Whether results will scroll past on the terminal, where a bar would get in their way."""
    return output in (None, "-") and sys.stdout.isatty()
