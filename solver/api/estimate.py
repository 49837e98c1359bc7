"""Win rates."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from solver.api.blind import blind_strength
from solver.api.boards import Game, require_one_game, require_seen, rules
from solver.engine.player import Player
from solver.engine.settings import DEFAULTS, Settings
from solver.formats.numbers import parse_seed
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.numbers import whole_number
from solver.game.rules import PRESETS, Rules
from solver.runtime.workers import job_count
from solver.study.exports import row_writer
from solver.study.request import Plan, Request
from solver.study.version import fingerprint
from solver.study.win_rate import Estimate, Progress


def estimate(
    game: Game | Iterable[Board] | None = None,
    count: int | None = None,
    seed: int | str | None = None,
    *,
    player: str | None = None,
    strength: str | None = None,
    precision: float | None = None,
    confidence: float | None = None,
    settings: Settings | Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    recheck: bool = False,
    sample: int | None = None,
    csv: TextIO | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Estimate:
    """How often a player who knows every card can win: over `count` seeds from `seed` on, or over the given boards.

    Boards may come from any iterable, and are read as they are played.

    With `player="blind"` or a `strength`, how often the blind player wins instead.

    With `precision`, the study ends once the interval's half-width is that small, or at `count` if that comes first.
    A `store` file keeps the results: a later call resumes or extends the study, and retries its unknown deals if
    `settings` allow more. `recheck` proves its losses again instead, or a `sample` of so many. `scheduler` is the
    address of a Dask cluster to use in place of `jobs` threads, and `csv` gets a row for each deal.

    Without a `game`, the store's study is resumed, and whatever else is left out comes from the store too. Otherwise
    `seed` is 1 and `confidence` 0.95. `settings` may be a mapping of only those to change.

    Ctrl-C raises Interrupted, a KeyboardInterrupt that carries the estimate so far.
    """
    boards, plan, first = None, Plan(), 1
    if game is None:
        wants_goal = count is None and precision is None and not recheck
        stored, first, plan = _study_in(store, wants_goal)
        chosen = stored.rules
        if wants_goal:
            count, precision = plan.count, plan.precision
        if strength is None and player in (None, stored.name):
            strength = stored.strength
    elif isinstance(game, Game):
        chosen = rules(game)
    elif count is not None or seed not in (None, 1):
        raise BadInput("boards take the place of `seed` and `count`")
    else:
        chosen, boards = _of_one_game(game)
        count = len(game) if isinstance(game, Sized) else None
    count = None if count is None else whole_number(count, "count")
    sample = None if sample is None else whole_number(sample, "sample")
    seed, jobs = parse_seed(first if seed is None else seed, count or 1), job_count(jobs)
    confidence = plan.confidence if confidence is None else confidence
    settings = _changed(plan.settings, settings or {})
    strength = blind_strength(player, strength, settings)
    if strength and recheck:
        raise BadInput("only proved losses can be rechecked, and the blind player's resignations prove nothing")
    path = None if store is None else Path(store)
    request = Request(seed, count, precision, confidence, boards, path, recheck, sample)
    who = Player(chosen, replace(settings, budget=settings.budget_for(chosen)), strength)

    from solver.study.pool import Pool, Threads
    from solver.study.study import Study

    with ExitStack() as stack:
        pool: Pool = Threads(jobs)
        if scheduler is not None:
            from solver.study.cluster import connect

            pool = stack.enter_context(connect(scheduler))
        writer = None
        if request.store:
            from solver.study.store.files import open_writer

            writer = stack.enter_context(open_writer(request.store, who, seed, create=request.adds_deals))
        record = row_writer(csv, who, writer.fingerprint if writer else fingerprint(who), seeded=boards is None)
        return Study(request, who, pool, writer, record, progress).run()


def _study_in(store: str | Path | None, wants_goal: bool) -> tuple[Player, int, Plan]:
    """The player, first seed and plan to resume."""
    if store is None:
        raise BadInput(f"name a game ({', '.join(PRESETS)}), give `rules`, or resume a `store`")
    if not Path(store).exists():
        raise BadInput(f"there is no store at {store} to resume; name a game to start one")

    from solver.study.store.files import stored_study

    player, first, plan = stored_study(Path(store))
    if wants_goal and plan.count is None and plan.precision is None:
        print(f"{store} does not say how far its study was to go. To play new deals, give a count.", file=sys.stderr)
    return player, first, replace(plan, settings=DEFAULTS) if player.blind else plan


def _changed(base: Settings, changes: Settings | Mapping[str, Any]) -> Settings:
    if isinstance(changes, Settings):
        return replace(changes, budget=changes.budget or base.budget)
    return replace(base, **changes)


def _of_one_game(boards: Iterable[Board]) -> tuple[Rules, Iterator[Board]]:
    """The first board's rules, and all the boards, each checked when it is reached."""
    rest = map(require_seen, require_one_game(boards))
    first = next(rest, None)
    if first is None:
        raise BadInput("a win rate needs boards of one game, but found no boards")
    return first.rules, chain([first], rest)
