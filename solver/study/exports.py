"""A study's results as JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from itertools import repeat
from typing import TYPE_CHECKING, Any, TextIO

from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.formats.ids import id_cell
from solver.formats.numbers import format_seed
from solver.formats.rules import format_terms, house_terms
from solver.results.verdict import LIMITS, LOST, UNKNOWN, WON
from solver.study.statistics import Tally
from solver.study.version import solver_version
from solver.study.win_rate import Effort, Estimate, Pass, Recheck, Report, WinRate

if TYPE_CHECKING:
    from solver.study.chunks import Played

FORMAT = 1
COLUMNS = "seed,verdict,positions,game,rules,budget,confirmed,limit,strength,fingerprint,version,id"
PERCENTILES = {"median": 50, "90%": 90, "99%": 99, "99.9%": 99.9, "most": 100}

Record = dict[str, Any]


def estimate_json(estimate: Estimate) -> str:
    run = {
        "seconds": round(estimate.seconds, 3),
        "ending": estimate.ending,
        "precision": estimate.precision,
        "version": solver_version(),
    }
    return json.dumps(_win_rate(estimate) | run | _settings(estimate.player, estimate.player.settings)) + "\n"


def report_json(report: Report) -> str:
    """One field a line, which keeps a published study easy to read and to compare."""
    record = _win_rate(report) | {
        "passes": [_pass(report.player, one) for one in report.passes],
        "positions": {verdict: _effort(effort) for verdict, effort in report.effort.items()},
        **{f"{verdict}_seeds": list(map(format_seed, seeds)) for verdict, seeds in report.seeds.items()},
    }
    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items()) + "\n}\n"


def row_writer(
    stream: TextIO | None, player: Player, fingerprint: str | None, seeded: bool = True
) -> Callable[[Played], None]:
    """Start a CSV table with a row for each deal, and return what adds rows. Boards have an empty seed."""
    if stream is None:
        return lambda played: None
    stream.write(f"{COLUMNS}\n")
    names = [verdict.value for verdict in player.verdicts]

    @cache
    def circumstances(end: int, budget: int, confirmed: bool, limit: int, version: bytes) -> str:
        """The cells between `positions` and `id`, which most rows share."""
        answer = ("yes" if confirmed else "no") if end == LOST else None
        search = (None, None, None) if player.blind else (budget, answer, LIMITS[limit])
        who = player.strength, fingerprint, version.decode(errors="replace")
        line = io.StringIO()
        csv.writer(line, lineterminator=",").writerow((player.rules.name, format_terms(player.rules), *search, *who))
        return line.getvalue()

    def write(played: Played) -> None:
        seeds = map(format_seed, range(played.first, played.stop)) if seeded else repeat("")
        ends, work, *rest = (
            played.rows[name].tolist() for name in ("verdict", "positions", "budget", "confirmed", "limit", "version")
        )
        ids = map(id_cell, played.ids) if played.ids else repeat("")
        rows = zip(seeds, ends, work, map(circumstances, ends, *rest), ids, strict=False)
        stream.writelines(f"{seed},{names[end]},{work},{cells}{name}\n" for seed, end, work, cells, name in rows)

    return write


def study_record(
    player: Player, fingerprint: str | None, versions: tuple[str, ...], first: int | None, deals: int
) -> Record:
    return {
        "game": player.rules.name,
        **({"rules": terms} if (terms := house_terms(player.rules)) else {}),
        "player": player.name,
        **({"strength": player.strength, "fingerprint": fingerprint} if player.blind else {}),
        "versions": versions,
        "first_seed": None if first is None else format_seed(first),
        "last_seed": None if first is None or not deals else format_seed(first + deals - 1),
        "deals": deals,
    }


def tally_record(player: Player, tally: Tally) -> Record:
    return {player.verdicts[end]: tally[end] for end in (WON, LOST, UNKNOWN)}


def _win_rate(found: WinRate) -> Record:
    player = found.player
    return {
        "format": FORMAT,
        **study_record(player, found.fingerprint, found.versions, found.first_seed, found.deals),
        **tally_record(player, found.tally),
        "rate": found.rate,
        "low": found.low,
        "high": found.high,
        "confidence": found.confidence,
        "replayed": found.replayed,
        "rechecks": [_recheck(recheck) for recheck in found.rechecks],
        "confirmed_seeds": list(map(format_seed, found.confirmed_seeds)),
        "shortfalls": [shortfall._asdict() for shortfall in found.shortfalls],
        "cpu_seconds": round(found.cpu_seconds, 3),
    }


def _recheck(recheck: Recheck) -> Record:
    corrected = list(map(format_seed, recheck.corrected_seeds))
    return recheck._asdict() | {"corrected": len(corrected), "corrected_seeds": corrected}


def _pass(player: Player, one: Pass) -> Record:
    work = {"deals": one.deals, "cpu_seconds": round(one.cpu_seconds, 3)}
    return {"purpose": one.purpose, **work, "version": one.version, **_settings(player, one.settings)}


def _settings(player: Player, settings: Settings) -> Record:
    """The limits on a search, which the blind player does not have."""
    return {} if player.blind else asdict(settings)


def _effort(effort: Effort) -> Record:
    return {name: effort.percentile(percent) for name, percent in PERCENTILES.items()} | {"total": effort.positions}
