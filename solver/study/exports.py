"""A study's results as JSON and CSV."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict
from itertools import repeat
from typing import TYPE_CHECKING, Any, TextIO

from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.formats.numbers import format_seed
from solver.formats.rules import house_terms
from solver.results.verdict import LIMITS, LOST, UNKNOWN, WON
from solver.study.version import solver_version
from solver.study.win_rate import Effort, Estimate, Pass, Recheck, Report, WinRate

if TYPE_CHECKING:
    from solver.study.chunks import Played

FORMAT = 1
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


def row_writer(stream: TextIO | None, player: Player, seeded: bool = True) -> Callable[[Played], None]:
    """Start a CSV table with a row for each deal, and return what adds rows. Boards have an empty seed."""
    if stream is None:
        return lambda played: None
    stream.write("seed,verdict,positions,confirmed,limit\n")
    names = [verdict.value for verdict in player.verdicts]
    limits = [limit or "" for limit in LIMITS]
    # By verdict and by whether it is confirmed. Only a proved loss can be.
    answers = [("no", "yes") if end == LOST and not player.blind else ("", "") for end in range(len(names))]

    def write(played: Played) -> None:
        seeds = map(format_seed, range(played.first, played.stop)) if seeded else repeat("")
        columns = (played.rows[name].tolist() for name in ("verdict", "positions", "confirmed", "limit"))
        stream.writelines(
            f"{seed},{names[end]},{positions},{answers[end][confirmed]},{limits[limit]}\n"
            for seed, end, positions, confirmed, limit in zip(seeds, *columns, strict=False)
        )

    return write


def _win_rate(found: WinRate) -> Record:
    player, first = found.player, found.first_seed
    return {
        "format": FORMAT,
        "game": player.rules.name,
        **({"rules": terms} if (terms := house_terms(player.rules)) else {}),
        "player": player.name,
        **({"strength": player.strength} if player.blind else {}),
        "first_seed": None if first is None else format_seed(first),
        "last_seed": None if first is None or not found.deals else format_seed(first + found.deals - 1),
        "deals": found.deals,
        **{player.verdicts[end]: found.tally[end] for end in (WON, LOST, UNKNOWN)},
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
