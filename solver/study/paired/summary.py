"""A comparison in words."""

from collections.abc import Iterator

from solver.formats.rules import describe_game
from solver.formats.words import plural
from solver.study.paired.comparison import Comparison, Side
from solver.study.summary import describe_seeds
from solver.study.text import decimals_for, page, prose, rounded_outwards, seed_list, table

LEAST_P_VALUE = 1e-300  # where floats give out


def comparison_text(found: Comparison) -> Iterator[str]:
    decimals = decimals_for(found.interval)
    yield page(
        "\n".join(_side(name, side) for name, side in (("First: ", found.first), ("Second:", found.second))),
        _pairing(found),
        table((name, f"{deals:,}", f"{deals / found.deals:.{decimals}%}") for name, deals in outcomes(found).items()),
        prose(describe_difference(found), _test(found), _unknown(found)),
        _contradictions(found),
        seed_list("Seeds that only the first wins", found.only_first_seeds),
        seed_list("Seeds that only the second wins", found.only_second_seeds),
        seed_list("Seeds unknown in either", found.unknown_seeds),
    )


def describe_side(side: Side) -> str:
    """Such as "wisp, all-knowing"."""
    player = side.player
    blind = f" (strength {player.strength}, fingerprint {side.fingerprint})" if player.blind else ""
    return f"{describe_game(player.rules)}, {player.name}{blind}"


def describe_difference(found: Comparison) -> str:
    low, high = rounded_outwards(found.interval)
    return (
        f"The second's win rate less the first's is {100 * found.difference:+.{decimals_for(found.interval)}f} "
        f"percentage points, from {low:+f} to {high:+f} at {100 * found.confidence:g}% confidence."
    )


def outcomes(found: Comparison) -> dict[str, int]:
    return {
        "both win": found.both,
        "only the first wins": found.only_first,
        "only the second wins": found.only_second,
        "neither wins": found.neither,
        "unknown in either": found.unknown,
    }


def _side(name: str, side: Side) -> str:
    source = f"{side.store}, {describe_seeds(side.seeds)}, by spidersolve {' and '.join(side.versions)}"
    return f"{name} {describe_side(side)}\n{' ' * len(name)} {source}"


def _pairing(found: Comparison) -> str:
    sides = {"first": found.first, "second": found.second}
    spare = [f"{more:,} of the {name}'s" for name, side in sides.items() if (more := len(side.seeds) - found.deals)]
    return prose(
        f"Paired on {describe_seeds(found.seeds)}.",
        f"That leaves out {' and '.join(spare)} deals." if spare else "",
        "" if found.same_deals else "A seed lays out other cards in each game, so a pair is two different deals.",
    )


def _test(found: Comparison) -> str:
    p_value = found.p_value
    size = f"< {LEAST_P_VALUE:g}" if p_value < LEAST_P_VALUE else f"= {p_value:.3g}"
    return f"McNemar's exact test of no difference gives p {size}."


def _unknown(found: Comparison) -> str:
    if not found.unknown:
        return ""
    return (
        f"The interval and the test allow for any ending of the {plural(found.unknown, 'unknown deal')}; "
        "a larger --budget in 'spidersolve estimate --store FILE' retries those."
    )


def _contradictions(found: Comparison) -> str:
    if not found.contradictions:
        return ""
    return prose(
        f"The studies contradict each other: under the same rules, one wins {plural(found.contradictions, 'deal')}",
        "that the other proved lost. Run 'spidersolve estimate --store FILE --recheck', and please report this bug.",
    )
