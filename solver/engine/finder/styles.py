"""The finder's fitted weights, and the styles of search that are made from them."""

import json
import math
import random
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.links import Lies
from solver.engine.core.packing import count_kinds
from solver.engine.core.presets import nearest_preset
from solver.engine.finder.evaluation import LOADS, STYLE
from solver.game.rules import Rules

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
LARGEST_SIZE = 800_000

Aim = Literal["win", "short"]
Weights = dict[str, float]

# How far each weight of the evaluation is shaken from one attempt to the next. Fitting takes steps of these sizes too.
SPREADS = {
    **{"in_run": 3, "in_group": 8, "on_floor": 10, "on_parent": 12, "break": 12},
    **{"on_equal": 8, "on_child": 6, "on_lower": 6, "on_hidden": 8},
    **{"floor_rank": 8, "parent_rank": 6, "break_rank": 8},
    **{"floor_king": 10, "break_king": 12, "parent_ace": 8, "break_ace": 10},
    **{"load_floor": 3, "load_parent": 4, "load_break": 4, "load_hidden": 3, "load_king": 6},
    **{"bend": 40, "knee": 8, "space": 12},
}
_NEVER_NEGATIVE = ("hurry", "idleness", "optimism", "trust", "lift_gain", "join_gain", "space_gain")
_RANK = (np.arange(16) - 7) / 6
_KING, _ACE = np.arange(16) == 13, np.arange(16) == 1
_EXACT, _KIND_ONLY = 0xFFFFFF, 0xFF


@cache
def weights_for(rules: Rules, aim: Aim) -> Weights:
    """The weights of the fitted game that is most like this one."""
    fits = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    by_game = {fit["fitted_on"]: fit["weights"] for fit in fits if fit["aim"] == aim}
    return dict(by_game[nearest_preset(rules, by_game)])


def shaken(weights: Weights, attempt: int) -> tuple[Weights, bool]:
    """An attempt's own weights, and whether its keys are coarse. Attempt 0 has them as they were fitted."""
    shake, w = random.Random(attempt), dict(weights)
    for name, spread in SPREADS.items() if attempt else ():
        w[name] += spread * w["shake"] * (2 * shake.random() - 1)
    return w, shake.random() < w["coarse"] if attempt else w["coarse"] > 0.5


def fill_evaluation(styles: Array, w: Weights, coarse: bool) -> None:
    """Coarse keys merge positions that differ only in which cards of a rank lie on which parents."""
    styles["cost"], styles["load"] = _link_costs(w).round().ravel(), _link_loads(w).round().ravel()
    loads = np.arange(LOADS)
    styles["curve"] = (w["bend"] * loads / (loads + max(w["knee"], 1)) + w["space"] * (loads > 0)).round()
    styles["detail"] = _EXACT
    styles["detail"][0, : 16 * Lies.ON_HIGHER] = _KIND_ONLY if coarse else _EXACT
    styles["foresight"] = w["foresight"]
    styles["face_boredom"], styles["origin_boredom"] = max(w["face_boredom"], 0), max(w["origin_boredom"], 0)


def make_style(rules: Rules, weights: Weights, attempt: int, growth: float, pruning: bool = True) -> Array:
    """An array of one style: an attempt's weights, with quotas `growth` times the fitted."""
    styles, (w, coarse) = np.zeros(1, STYLE), shaken(weights, attempt)
    fill_evaluation(styles, w, coarse)
    # Most lines come from the smallest attempts, so those pay more for each move.
    styles["step"] = w["step"] + w["thrift"] / max(growth, 1)
    for name in _NEVER_NEGATIVE:
        styles[name] = max(w[name], 0)
    # Splitting a group is slow and rarely needed, but some deals can be won in no other way.
    styles["every_move"] = attempt >= w["first_split"] and attempt % 2 == 1
    styles["moves_piles"] = count_kinds(rules, rules.group) > 1  # Otherwise every pile is a group.
    styles["bound_effort"] = w["bound_effort"] * pruning

    quota, stages = stage_quotas(rules, w)
    growth = min(growth, 0.99 * LARGEST_SIZE / quota[stages].sum())
    styles["quota"] = quota * growth + 2
    styles["size"] = styles["quota"][0, stages].sum() + 2
    # Looking ahead takes several positions' time for each deal, which a small search never wins back.
    styles["lookahead"] = w["lookahead"] * (styles["size"] >= w["lookahead_from"])
    return styles


def sized_style(rules: Rules, weights: Weights, attempt: int, size: int, pruning: bool = True) -> Array:
    """A style whose stages add up to about that many positions."""
    quota, stages = stage_quotas(rules, weights)
    return make_style(rules, weights, attempt, size / quota[stages].sum(), pruning)


def stage_quotas(rules: Rules, w: Weights, undealt: int | None = None) -> tuple[Array, Array]:
    """The fitted quotas, and which one each stage takes with so many cards undealt, or in a fresh deal."""
    rows = math.ceil((rules.cards - sum(rules.depths) if undealt is None else undealt) / rules.columns)
    return np.array([max(w[f"quota_{left}"], 0.1) for left in range(6)]), np.minimum(np.arange(rows + 1), 5)


def _link_costs(w: Weights) -> Array:
    settled = [
        w["in_run"] + 0 * _RANK,
        w["in_group"] + 0 * _RANK,
        w["on_floor"] + w["floor_rank"] * _RANK + w["floor_king"] * _KING,
        w["on_parent"] + w["parent_rank"] * _RANK + w["parent_ace"] * _ACE,
    ]
    broken = w["break"] + w["break_rank"] * _RANK + w["break_king"] * _KING + w["break_ace"] * _ACE
    breaks = [broken + extra for extra in (0, w["on_equal"], w["on_child"], w["on_lower"])]
    return np.array([*settled, *breaks, *(cost + w["on_hidden"] for cost in breaks)])


def _link_loads(w: Weights) -> Array:
    """A link inside a group carries no load, since a shift would take it to another column unnoticed."""
    broken = w["load_break"] + w["load_king"] * _KING
    floor, parent = w["load_floor"] + w["load_king"] * _KING, w["load_parent"] + 0 * _RANK
    loads = np.clip([floor, parent, *[broken] * 4, *[broken + w["load_hidden"]] * 4], 1, 50)
    return np.concatenate([np.zeros((2, 16)), loads])
