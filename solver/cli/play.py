import io
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType

import click

from solver.api.dialogue import Dialogue
from solver.api.live_game import LiveGame
from solver.cli.messages import as_text, with_flags
from solver.cli.options import FILE, Selection, bare_limit_options, deal_options, moves_option, strength_option
from solver.cli.progress import progress_bar
from solver.engine.blind.strengths import DEFAULT_STRENGTH
from solver.engine.settings import Settings
from solver.formats.source import MAX_TYPED, check_size
from solver.game.errors import BadInput, SolverError


@click.command()
@deal_options(count_help=None)
@moves_option
@click.option("--save", type=FILE, metavar="FILE", help="Keep the game here after every move, and resume it from here.")
@strength_option
@bare_limit_options
def play(
    selection: Selection,
    moves: str | None,
    save: str | None,
    strength: str | None,
    settings: Settings,
    jobs: int | None,
) -> None:
    """Play a game, with hints, undo and a review.

    With --seed or --board, the hidden cards are held for you. With GAME alone you use real cards, and name each as it
    turns up. Enter plays the hint, and 'help' lists the commands. The limits apply to 'check' and 'review'.

    \b
    Examples:
      printf '7>6\\nhint\\ncheck\\n' | spidersolve play wisp --seed 1
      printf 'KH 3H 2S KS 9D QD JS\\n7>6\\nQC\\n' | spidersolve play wisp --save game.txt
    """
    if "-" in (selection.board_file, moves):
        raise BadInput("standard input carries the commands, so give `board` and `moves` as files")
    start = partial(LiveGame, save=save, strength=strength or DEFAULT_STRENGTH, settings=settings, jobs=jobs)
    if moves or selection != Selection(selection.terms):
        history = selection.history(moves)
        game = start(history.start, history.moves)
    else:
        game = start(selection.rules if selection.terms else None)
    if sys.stdin is None:
        raise BadInput("standard input is closed")
    dialogue = Dialogue(game, sys.stdout, partial(progress_bar, "positions"))
    (_at_terminal if sys.stdin.isatty() else _through_pipe)(dialogue)


class _CtrlC(KeyboardInterrupt):
    """Told apart from a request to terminate, which ends the game."""


def _on_ctrl_c(number: int, frame: FrameType | None) -> None:
    raise _CtrlC


def _at_terminal(dialogue: Dialogue) -> None:
    with suppress(ImportError):  # Windows has none, and its console edits lines by itself
        import readline  # noqa: F401
    signal.signal(signal.SIGINT, _on_ctrl_c)
    warned = False
    while not dialogue.over:
        searching = False
        try:
            line = input(dialogue.prompt)
            searching, warned = True, False
            _answer(partial(dialogue.tell, line))
        except UnicodeError:
            click.echo("That line could not be read as text.", err=True)
        except (EOFError, _CtrlC) as key:
            click.echo()
            if warned or (isinstance(key, EOFError) and dialogue.game.save_file):
                if isinstance(key, EOFError):
                    return
                raise
            warned = not searching
            unsaved = "" if dialogue.game.save_file else "; 'save FILE' keeps the game"
            click.echo("Stopped." if searching else f"Press it again to quit{unsaved}.", err=True)


def _through_pipe(dialogue: Dialogue) -> None:
    """Each line is answered as it comes, and repeated, so that the output reads like a terminal's."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    sys.stdout.flush()
    while not dialogue.over and (line := sys.stdin.readline(MAX_TYPED + 1)):
        check_size(len(line), "a line of standard input")
        click.echo(dialogue.prompt + as_text(" ".join(line.split())))
        _answer(partial(dialogue.tell, line))


def _answer(tell: Callable[[], None]) -> None:
    try:
        tell()
    except (SolverError, OSError) as error:
        if isinstance(error, BrokenPipeError):
            raise
        click.echo(as_text(with_flags(str(error), play, ())), err=True)
    sys.stdout.flush()
