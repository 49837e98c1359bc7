"""The options that commands share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click
from click.shell_completion import CompletionItem

from solver.api.blind import PLAYERS
from solver.api.boards import deals, game_terms, require_one_game, require_seen, stream_boards
from solver.api.moves import load_history
from solver.api.spool import Spool
from solver.cli.destinations import check_files
from solver.engine.blind.strengths import DEFAULT_STRENGTH, STRENGTHS
from solver.engine.settings import Settings
from solver.formats.numbers import parse_count, parse_seed, parse_size
from solver.formats.output import format_named_by
from solver.formats.rules import Terms, build_rules
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.history import History
from solver.game.moves import Move
from solver.game.rules import PRESETS, Removal, Rules

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

MAX_JOBS = 1024


class Number(click.ParamType[Any]):
    """A number read by one of our parsers, within bounds."""

    def __init__(self, name: str, parse: Callable[[str], float], least: float = 0, most: float = math.inf) -> None:
        self.name, self.parse, self.least, self.most = name, parse, least, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            number = self.parse(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)
        if not number >= self.least:  # also true of NaN
            self.fail(f"must be at least {self.least:,}, not {value}", param, ctx)
        if number > self.most:
            self.fail(f"must be at most {self.most:,}, not {value}", param, ctx)
        return number


COUNT = Number("N", parse_count, 1, 10**18)
AMOUNT = Number("N", parse_count, 0, 10**18)
SIZE = Number("SIZE", parse_size, 1, 2**50)
SECONDS = Number("SECONDS", lambda text: float(text.removesuffix("s")), 0.001, 10**9)
FILE = click.Path(allow_dash=True, readable=False)  # checked where it is opened, with our own messages


@dataclass(frozen=True)
class Selection:
    """The deals that the command line names: a game and seeds, or a file of boards."""

    terms: Terms
    seed: int | None = None
    count: int | None = None
    board_file: str | None = None

    @property
    def rules(self) -> Rules:
        """The game to deal from seeds."""
        if not {"name", "depths"} & self.terms.keys():
            raise BadInput(f"name a game ({', '.join(PRESETS)}), or give --rules FILE")
        return build_rules(self.terms)

    def file_boards(self, allow_unseen: bool = False, allow_mixed: bool = False) -> Spool:
        """The boards of --board, all checked before the first is handed out."""
        assert self.board_file is not None
        boards = stream_boards(self.board_file, self.terms)
        boards = boards if allow_mixed else require_one_game(boards)
        return Spool(boards if allow_unseen else map(require_seen, boards))

    def boards(self, allow_unseen: bool = False) -> tuple[Iterator[Board], int]:
        """The boards, and how many there are."""
        if self.board_file is not None:
            boards = self.file_boards(allow_unseen, allow_mixed=True)
            return boards, len(boards)
        rules = self.rules if self.terms else None
        if rules is None or (self.seed is None and self.count is None):
            raise BadInput("name a deal with GAME --seed N, such as 'wisp --seed 1', or with --board FILE")
        return deals(rules, self.seed or 1, self.count or 1), self.count or 1

    def history(self, moves: str | None) -> History:
        """One board, and the moves of --moves from it. They may bring their own board, and name its unseen cards."""
        if moves and self == Selection(self.terms):
            return load_history(moves, None, self.terms)
        boards, count = self.boards(allow_unseen=True)
        if count > 1:
            raise BadInput(f"this needs one board, and there are {count}")
        return load_history(moves, next(boards), self.terms) if moves else History(next(boards))

    def game(self, moves: str | None, allow_unseen: bool = False) -> tuple[Board, list[Move]]:
        """The same as a board and moves, with every face-up card named."""
        history = self.history(moves)
        history.require_named()
        if not allow_unseen:
            require_seen(history.start)
        return history.start, history.moves


def _stack(command: Command, *decorators: Decorator) -> Command:
    for decorate in reversed(decorators):
        command = decorate(command)
    return command


def _complete_game(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    return [CompletionItem(name) for name in PRESETS if name.startswith(start)]


def deal_options(count_help: str | None = "How many seeds, from --seed on.", count_boards: bool = False) -> Decorator:
    """GAME, --seed, --count, --board and the house rules, passed on as `selection`.

    Without `count_help` there is no --count. With `count_boards`, --count may go with --board.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def select(
            game: str | None,
            seed: str | None,
            board: str | None,
            rules: str | None,
            count: int | None = None,
            **rest: Any,
        ) -> None:
            if board is not None and (seed is not None or (count is not None and not count_boards)):
                raise BadInput(f"--board takes the place of seeds, so leave out {'--seed' if seed else '--count'}")
            first = None if seed is None else parse_seed(seed, 1 if count_boards else count or 1)
            house = {key: value for key in ("removal", "deal_on_empty") if (value := rest.pop(key)) is not None}
            command(selection=Selection(game_terms(game, rules, **house), first, count, board), **rest)

        return _stack(
            select,
            click.argument("game", required=False, shell_complete=_complete_game),
            click.option("--seed", metavar="N", help="PySolFC's deal number (7, ms7), or the first of a range."),
            *([click.option("--count", type=COUNT, help=count_help)] if count_help else []),
            click.option(
                "--board",
                type=FILE,
                metavar="FILE",
                help="Boards, an export or a saved game in place of seeds; - is standard input.",
            ),
            click.option("--rules", type=FILE, metavar="FILE", help="A TOML file that defines or changes the game."),
            click.option(
                "--removal",
                type=click.Choice([removal.value for removal in Removal], case_sensitive=False),
                help="House rule: whether a finished run leaves at once.",
            ),
            click.option(
                "--deal-on-empty/--no-deal-on-empty",
                default=None,
                help="House rule: allow dealing while a column is empty.",
            ),
        )

    return decorate


def limit_options(command: Command) -> Command:
    """The limits on a search, passed on as `settings` and `jobs` (None for every core), and how it searches."""
    return _stack(
        command,
        bare_limit_options,
        click.option("--engine", type=click.Choice(["auto", "dfs"]), help="dfs runs the depth-first search alone."),
        click.option(
            "--pruning/--no-pruning", default=True, help="--no-pruning turns off every cut, to recheck a proof."
        ),
    )


def bare_limit_options(command: Command) -> Command:

    @wraps(command)
    def limit(**options: Any) -> None:
        limits = {key: options.pop(key, None) for key in ("budget", "time_limit", "memory", "engine", "pruning")}
        command(settings=Settings(**{key: value for key, value in limits.items() if value is not None}), **options)

    return _stack(
        limit,
        click.option("--budget", type=COUNT, help="Positions to search for each deal, such as 1e8."),
        click.option("--time-limit", type=SECONDS, help="Time for each deal. Results then depend on the machine."),
        click.option("--memory", type=SIZE, help="Memory for all searches together, such as 2G."),
        jobs_option,
    )


def player_options(command: Command) -> Command:
    """Who plays, passed on as `player` and `strength`."""
    return _stack(
        command,
        click.option(
            "--player",
            type=click.Choice(PLAYERS, case_sensitive=False),
            help="The blind player sees no hidden card, and never undoes. [default: all-knowing]",
        ),
        strength_option,
    )


def output_options(*formats: str) -> Decorator:
    """--output, and --format (passed on as `form`) if there is a choice. No output may be one of the other files."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def checked(**options: Any) -> None:
            check_files(click.get_current_context())
            if formats:
                options["form"] = options["form"] or format_named_by(options["output"], formats) or formats[0]
            command(**options)

        output = click.option("--output", "-o", type=FILE, metavar="FILE", help="Write here, not to standard output.")
        if not formats:
            return output(checked)
        choice = click.Choice(formats, case_sensitive=False)
        form = click.option("--format", "form", type=choice, help=f"[default: as --output ends, or {formats[0]}]")
        return _stack(checked, form, output)

    return decorate


strength_option = click.option(
    "--strength",
    type=click.Choice(list(STRENGTHS), case_sensitive=False),
    help=f"How hard the blind player thinks. [default: {DEFAULT_STRENGTH}]",
)
jobs_option = click.option("--jobs", type=Number("N", parse_count, 1, MAX_JOBS), help="Threads. [default: every core]")
moves_option = click.option(
    "--moves",
    type=FILE,
    metavar="FILE",
    help="Moves already played: a move list, an export or a saved game, or the moves themselves, as in '3>7 deal'.",
)
