"""A study's results in words."""

from collections.abc import Iterator

from solver.engine.settings import Settings
from solver.formats.numbers import format_seed
from solver.formats.rules import describe_game
from solver.formats.words import plural
from solver.game.rules import Removal, Rules
from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.exports import PERCENTILES
from solver.study.statistics import Ending, Interval
from solver.study.text import decimals_for, page, prose, rounded_outwards, seed_list, some_seeds, table
from solver.study.version import solver_version
from solver.study.win_rate import Estimate, Recheck, Report, Shortfall, WinRate


def estimate_text(estimate: Estimate) -> str:
    return page(
        *_win_rate(estimate),
        prose(describe_ending(estimate), _work(estimate), f"This run took {_duration(estimate.seconds)}."),
    )


def report_text(report: Report) -> str:
    seed_lists = (seed_list(f"{verdict.capitalize()} seeds", seeds) for verdict, seeds in report.seeds.items())
    confirmed = seed_list("Confirmed seeds (lost again without pruning)", report.confirmed_seeds)
    return page(
        *_win_rate(report), *seed_lists, confirmed, _effort_table(report), _pass_table(report), prose(_work(report))
    )


def describe_study(found: WinRate) -> str:
    """Such as "wisp, seeds 1 to 2000"."""
    game, first = describe_game(found.player.rules), found.first_seed
    if not found.deals:
        return f"{game}, no deal finished"
    if first is None:
        return f"{game}, {plural(found.deals, 'board')}"
    return f"{game}, {describe_seeds(range(first, first + found.deals))}"


def describe_seeds(seeds: range) -> str:
    if len(seeds) > 1:
        return f"seeds {format_seed(seeds[0])} to {format_seed(seeds[-1])}"
    return f"seed {format_seed(seeds[0])}" if seeds else "no deals yet"


def describe_rate(found: WinRate) -> str:
    who = "A player who knows every card can win"
    if found.player.blind:
        who = f"The blind player (strength {found.player.strength}), who sees no hidden card, wins"
    return f"{who} {describe_interval(found.interval)} of deals ({100 * found.confidence:g}% confidence)."


def describe_interval(interval: Interval) -> str:
    low, high = rounded_outwards(interval)
    return f"{low:f}% to {high:f}%"


def describe_ending(estimate: Estimate) -> str:
    """Why the run stopped, unless it simply played all that was asked."""
    if estimate.ending is Ending.INTERRUPTED:
        return "Interrupted: the figures cover the deals that were finished without a gap."
    if estimate.precision is None:
        return ""
    goal = f"±{_plain(estimate.precision)}"
    if estimate.ending is Ending.UNKNOWNS:
        share = estimate.unknown / estimate.deals
        return (
            f"A precision of {goal} is out of reach: unknown deals alone make it ±{_plain(share / 2)}, "
            "however many deals are played."
        )
    if estimate.interval.half_width > estimate.precision:
        return f"The deals ran out at ±{_plain(estimate.interval.half_width)}, short of {goal}."
    return f"The precision of {goal} is reached."


def _win_rate(found: WinRate) -> Iterator[str]:
    yield describe_study(found)
    if not found.deals:
        return
    decimals = decimals_for(found.interval)
    ends = [end for end in (WON, LOST, UNKNOWN) if end != UNKNOWN or not found.player.blind]
    counts = [(found.player.verdicts[end], found.tally[end]) for end in ends]
    yield table((verdict, f"{count:,}", f"{count / found.deals:.{decimals}%}") for verdict, count in counts)
    yield (
        describe_rate(found)
        + "\n"
        + prose(
            "The lower end counts the unknown deals as lost, and the upper end as won." if found.unknown else "",
            "The best play without peeking wins at least as often." if found.player.blind else "",
            _readings(found.player.rules),
        )
    )
    yield prose(*map(_shortfall, found.shortfalls))
    yield "\n".join(map(_recheck, found.rechecks))
    yield prose(_provenance(found))


def _provenance(found: WinRate) -> str:
    """Who played, unless it goes without saying."""
    versions = " and ".join(found.versions)
    if found.fingerprint:
        return f"This blind player has the fingerprint {found.fingerprint}, and played in spidersolve {versions}."
    if found.versions == (solver_version(),):
        return ""
    caveat = " Each version counts positions, and so budgets, in its own way." if found.versions[1:] else ""
    return f"The verdicts come from spidersolve {versions}.{caveat}"


def _readings(rules: Rules) -> str:
    """What written rules tend to leave open, and the rate depends on."""
    short_row = (rules.cards - sum(rules.depths)) % rules.columns
    readings = [
        "a finished run leaves at once"
        if rules.removal is Removal.AUTOMATIC
        else "removing a finished run is optional",
        f"dealing is {'allowed' if rules.deal_on_empty else 'barred'} while a column is empty",
        *([f"the last row reaches the leftmost {plural(short_row, 'column')} only"] if short_row else []),
    ]
    return f"Under these rules {'; '.join(readings)}."


def _recheck(recheck: Recheck) -> str:
    corrected = recheck.corrected_seeds
    return prose(
        f"Losses rechecked {'with' if recheck.pruning else 'without'} pruning: {recheck.confirmed:,} confirmed,",
        f"{recheck.too_large:,} too large for the limits, {len(corrected):,} corrected.",
        f"Winnable after all: {some_seeds(corrected)}." if corrected else "",
    )


def _effort_table(report: Report) -> str:
    rows = [
        (verdict, *(f"{effort.percentile(percent):,}" for percent in PERCENTILES.values()), f"{effort.positions:,}")
        for verdict, effort in report.effort.items()
    ]
    return table([("positions", *PERCENTILES, "total"), *rows]) if rows else ""


def _pass_table(report: Report) -> str:
    rows = [("pass", "deals", "CPU time", "budget", "search", "solver")] + [
        (purpose, f"{deals:,}", _duration(seconds), f"{settings.budget or 0:,}", _search(settings), version)
        for purpose, version, settings, deals, seconds in report.passes
    ]
    shown = ((*row[:3], row[-1]) if report.player.blind else row for row in rows)  # its strength is its only setting
    return table(shown) if report.passes else ""


def _search(settings: Settings) -> str:
    limit = f", {settings.time_limit:g} s" if settings.time_limit else ""
    return f"{settings.engine}{'' if settings.pruning else ', no pruning'}{limit}"


def _shortfall(shortfall: Shortfall) -> str:
    limit, allowance, deals = shortfall
    who = plural(deals, "unknown deal")
    if limit is None or allowance is None:
        return f"{who} ran out of time or memory; an older store does not say which."
    amounts = {
        "budget": f"a budget of {plural(int(allowance), 'position')}",
        "time-limit": f"a time limit of {allowance:g} s",
        "memory": f"{int(allowance) >> 20}M of memory",
    }
    return f"{who} ran out of {amounts[limit]}; raise it with --{limit}."


def _work(found: WinRate) -> str:
    if not found.deals:
        return ""
    return f"The referee replayed {found.replayed:,} of the wins. CPU time: {_duration(found.cpu_seconds)}."


def _duration(seconds: float) -> str:
    size, unit = (3600, "h") if seconds >= 7200 else (60, "min") if seconds >= 120 else (1, "s")
    return f"{seconds / size:.1f} {unit}"


def _plain(fraction: float) -> str:
    """A small percentage, without an exponent."""
    return f"{float(f'{100 * fraction:.3g}'):.12f}".rstrip("0").rstrip(".") + "%"
