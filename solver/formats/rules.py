"""Rules in files: TOML, the `rules:` line of board text, and the `rules` field of exports.

All three hold terms: some of the fields of Rules. The `name` term picks a preset for the others to change, or else
names a new game.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import Any

from solver.formats.source import at, limited, open_input
from solver.game.cards import SUIT_SIGNS, SUITS
from solver.game.errors import BadInput
from solver.game.rules import PRESETS, Match, Removal, Rules, find_preset, preset, tidy_name

Terms = Mapping[str, Any]

_MAX_DOTS = 100  # on a line: tomllib needs memory by the square of a key's parts

_MATCHES = {match.value: match for match in Match} | {"color": Match.COLOUR, "none": Match.NOTHING}
_REMOVALS = {removal.value: removal for removal in Removal}
_SWITCHES = {"true": True, "yes": True, "false": False, "no": False}
_SPIDER_SUITS = {"1": "CCCC", "2": "CCHH", "4": SUITS}
_SUIT_WORDS = {"CLUBS": "C", "SPADES": "S", "HEARTS": "H", "DIAMONDS": "D"} | dict(zip(SUIT_SIGNS, SUITS, strict=True))


def _whole(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        raise BadInput(f"expected a whole number, not {text[:40]!r}")
    return int(text)


def _one_of(choices: Mapping[str, object]) -> Callable[[str], object]:
    def choose(text: str) -> object:
        if text.lower() not in choices:
            raise BadInput(f"expected one of {', '.join(choices)}, not {text[:40]!r}")
        return choices[text.lower()]

    return choose


def _suits(text: str) -> str:
    letters = "".join(_SUIT_WORDS.get(word, word) for word in re.findall(r"\w+|[^\s,\ufe0f]", text.upper()))
    letters = _SPIDER_SUITS.get(letters, letters)
    if not set(letters) <= set(SUITS):
        raise BadInput(f"expected 1, 2 or 4, or letters from {SUITS} such as CCHH, not {text[:40]!r}")
    return letters


_READERS: dict[str, Callable[[str], object]] = {
    "name": lambda text: found.name if (found := find_preset(text)) else tidy_name(text),
    "depths": lambda text: tuple(map(_whole, text.replace(",", " ").split())),
    "decks": _whole,
    "suits": _suits,
    "ranks": _whole,
    "group": _one_of(_MATCHES),
    "run": _one_of(_MATCHES),
    "removal": _one_of(_REMOVALS),
    "deal_on_empty": _one_of(_SWITCHES),
}


def _text(value: object) -> str:
    try:
        if isinstance(value, list | tuple):
            return ",".join(map(str, value))
        return str(value).lower() if isinstance(value, bool) else str(value).strip()
    except (ValueError, RecursionError):
        raise BadInput("the value is too long, or nested too deeply") from None


def _read_term(key: str, value: object) -> tuple[str, object]:
    """One term, under its proper name and with its proper type."""
    name = re.sub(r"[\s-]", "_", key.strip().lower())
    name = "name" if name == "game" else name
    if name not in _READERS:
        raise BadInput(f"unknown rule {key[:40]!r}; the rules are {', '.join(_READERS)}")
    with at(name):
        return name, _READERS[name](_text(value))


def _gather(pairs: Iterable[tuple[str, object]]) -> dict[str, Any]:
    terms: dict[str, Any] = {}
    for key, value in starmap(_read_term, pairs):
        if terms.setdefault(key, value) != value:
            raise BadInput(f"{key} is given twice")
    return terms


def read_terms(raw: Terms) -> dict[str, Any]:
    return _gather(raw.items())


def in_suit_order(terms: dict[str, Any]) -> dict[str, Any]:
    """A seed deals other cards when the suits come in another order. Exports keep theirs, but people mean none."""
    return terms | {"suits": "".join(sorted(terms["suits"], key=SUITS.index))} if "suits" in terms else terms


def build_rules(*layers: Terms) -> Rules:
    """The game that these terms describe. Later layers change earlier ones, but cannot name another game."""
    names = list(dict.fromkeys(layer["name"] for layer in layers if "name" in layer))
    if len(names) > 1:
        raise BadInput(f"the game is given both as {names[0][:40]!r} and as {names[1][:40]!r}")
    terms = {key: value for layer in layers for key, value in layer.items()}
    if "depths" in terms and terms.get("name") not in PRESETS:
        return Rules(terms.pop("name", "custom"), **terms)
    if not names:
        raise BadInput(f"no game is named, and no depths are given; the games are {', '.join(PRESETS)}")
    return replace(preset(names[0]), **terms) if len(terms) > 1 else preset(names[0])


def all_terms(rules: Rules) -> dict[str, Any]:
    return {field.name: getattr(rules, field.name) for field in fields(rules)}


def house_terms(rules: Rules) -> dict[str, Any]:
    """What must travel with a game's name: its changes to a preset, or everything for a new game."""
    base = find_preset(rules.name)
    known = all_terms(base) if base else {}
    return {key: value for key, value in all_terms(rules).items() if key != "name" and known.get(key) != value}


@cache
def format_terms(rules: Rules) -> str:
    """The house terms on one line, such as "removal=optional deal_on_empty=true". Empty for a preset."""
    return " ".join(f"{key}={_text(value)}" for key, value in house_terms(rules).items())


def describe_game(rules: Rules) -> str:
    """The game's name, with any house terms."""
    return f"{rules.name} ({terms})" if (terms := format_terms(rules)) else rules.name


def parse_terms(line: str) -> dict[str, Any]:
    """The inverse of format_terms."""
    before, *parts = re.split(r"(?<![\w-])([\w-]+) ?=", " ".join(line.split()))
    if before.strip():
        raise BadInput(f"expected rules such as removal=optional, not {before[:40]!r}")
    return _gather((key, value.strip(" ,;")) for key, value in zip(parts[::2], parts[1::2], strict=True))


def read_rules_file(path: str | Path, base: Terms) -> dict[str, Any]:
    """The terms in a TOML file, checked to make a possible game on top of `base`."""
    import tomllib

    with open_input(path) as lines:
        text = ""
        for line in limited(lines, "it"):
            if line.text.count(".") > _MAX_DOTS and not line.text.lstrip().startswith("#"):
                raise BadInput(f"{line}: a key is nested too deeply")
            text += line.text
        try:
            table = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"not valid TOML: {error!s:.200}") from None
        if len(table) == 1 and isinstance(section := next(iter(table.values())), dict):
            table = section  # everything stands under one heading, such as [rules]
        try:
            terms = in_suit_order(read_terms(table))
            if "depths" in terms or "name" in {**base, **terms}:
                build_rules(base, terms)
        except BadInput as error:
            raise BadInput(f"{_line_of(str(error), text)}{error}") from None
        return terms


def _line_of(complaint: str, toml: str) -> str:
    """The line of the key that a complaint starts with. tomllib keeps no positions."""
    key = re.findall(r"\w+", complaint.removeprefix("unknown rule"))[0].replace("_", "[_ -]")
    for number, line in enumerate(toml.split("\n"), 1):
        if re.match(rf"""\s*["']?{key}""", line, re.IGNORECASE):
            return f"line {number}: "
    return ""
