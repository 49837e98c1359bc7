"""Pick out deals with a wanted verdict or difficulty."""

import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice

from solver.api.blind import blind_strength
from solver.api.boards import Game, deals, require_seen, rules
from solver.api.sieve import Judged, Sieve
from solver.engine.settings import DEFAULTS, Settings
from solver.formats.numbers import parse_seed
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.numbers import whole_number
from solver.game.rules import Rules, last_seed
from solver.results.solution import Grade, Solution
from solver.results.verdict import Verdict

PACK_BUDGET = 200_000  # positions: any winnable deal will do, and the next seed is cheaper than a stubborn one
FIRST_PATIENCE, MORE_PATIENCE = 1000, 200  # deals to scan for a grade's first fair deal, and more for each one found


@dataclass(frozen=True)
class Scan:
    """How far a `find` has got. `next_seed` is where to carry on, or None for given boards and at the end.

    `too_rare` has the grades that it has given up on, or None for all of them, each with the deals that it found.
    """

    found: int = 0
    scanned: int = 0
    unknown: int = 0
    next_seed: int | None = None
    too_rare: tuple[tuple[Grade | None, int], ...] = ()


def find(
    source: Game | Iterable[Board],
    count: int,
    settings: Settings = DEFAULTS,
    *,
    seed: int | str = 1,
    difficulty: Grade | str | Iterable[Grade | str] | None = None,
    unwinnable: bool = False,
    fair: bool = False,
    strength: str | None = None,
    scan: int | None = None,
    shorten: int = 0,
    jobs: int | None = None,
    progress: Callable[[Scan], None] | None = None,
) -> Generator[Solution, None, None]:
    """Yield the first `count` winnable deals, graded; or `count` of each `difficulty`; or the `unwinnable` ones.

    A `fair` deal is one that the blind player of that `strength` wins, and comes with that game.
    `source` is a game, whose seeds are tried from `seed` on, or any boards. At most `scan` deals are looked at
    (default: a million, or 100 times `count` if that is more), and unknown ones are skipped. Without `scan`, a grade
    whose seeds are hardly ever fair is given up early.
    """
    count, shorten = whole_number(count, "count", least=1), whole_number(shorten, "shorten", least=0)
    most = max(10**6, 100 * count) if scan is None else whole_number(scan, "scan", least=1)
    found: dict[Grade | None, int] = dict.fromkeys(_grades(difficulty), 0) or {None: 0}  # None takes any
    if unwinnable and (fair or None not in found):
        raise BadInput("a lost deal has no grade and no blind win, so `unwinnable` goes without `difficulty` or `fair`")
    if fair and shorten:
        raise BadInput("a fair deal's line is the blind player's game as it was played, so leave out `shorten`")
    if strength and not fair:
        raise BadInput("`strength` chooses the blind player for `fair`")
    blind = blind_strength("blind", strength, settings) if fair else None
    if settings.budget is None and not (unwinnable or fair):
        settings = replace(settings, budget=PACK_BUDGET)

    sieve, state = Sieve(settings, blind, shorten, jobs, wanted=found.keys()), Scan()
    if isinstance(source, str | Rules):
        first = parse_seed(seed)
        seeds, state = range(first, min(first + most, last_seed(first) + 1)), Scan(next_seed=first)
        boards = deals(source, first, seeds.stop - first)
        judged = sieve.lost_seeds(rules(source), seeds) if unwinnable else sieve.winnable(boards)
    else:
        boards = map(require_seen, islice(source, min(most, sys.maxsize)))
        judged = sieve.lost(boards) if unwinnable else sieve.winnable(boards)
    gives_up = fair and scan is None and state.next_seed is not None
    with closing(judged):
        for deal in judged:
            # The threads run ahead, and may have judged a deal whose grade has been filled since.
            grade = None if None in found else deal.grade
            deal = deal if grade in found else Judged()
            state = _after(state, deal)
            if deal.solution:
                found[grade] += 1
                if found[grade] == count:
                    del found[grade]
            if gives_up:
                state = _without_rare_grades(state, found)
            if progress:
                progress(state)
            if deal.solution:
                yield deal.solution
            if not found:
                return


def _grades(difficulty: str | Iterable[str] | None) -> list[Grade]:
    names = list(difficulty) if isinstance(difficulty, Iterable) and not isinstance(difficulty, str) else [difficulty]
    for name in names:
        if name is not None and name not in list(Grade):
            raise BadInput(f"unknown difficulty {name!r}; the grades are {', '.join(Grade)}")
    return [Grade(name) for name in names if name]


def _after(scan: Scan, deal: Judged) -> Scan:
    seed = scan.next_seed
    following = None if seed is None or seed == last_seed(seed) else seed + 1
    found, unknown = scan.found + bool(deal.solution), scan.unknown + (deal.verdict is Verdict.UNKNOWN)
    return Scan(found, scan.scanned + 1, unknown, following, scan.too_rare)


def _without_rare_grades(scan: Scan, found: dict[Grade | None, int]) -> Scan:
    rare = [grade for grade in found if scan.scanned >= FIRST_PATIENCE + MORE_PATIENCE * found[grade]]
    return replace(scan, too_rare=(*scan.too_rare, *((grade, found.pop(grade)) for grade in rare))) if rare else scan
