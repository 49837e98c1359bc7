"""Verifying in batches changes nothing but the time."""

import json
import random

import pytest

import solver
from solver.api import skim
from solver.formats.source import lines_of
from tests.support.commands import refusal, run


@pytest.fixture(scope="module")
def lines():
    return run("solve tarantula --count 8 --format json").stdout.splitlines(keepends=True)


@pytest.fixture
def outcome(tmp_path, monkeypatch):
    """Gives what `verify` makes of a text, when batches start after so many lines and records."""

    def verify(text, few):
        monkeypatch.setattr(skim, "FEW", few)
        (tmp_path / "export").write_text(text, encoding="utf-8")
        try:
            return solver.verify(tmp_path / "export", solver.Settings(budget=1000))
        except solver.BadInput as error:
            return str(error)

    return verify


@pytest.mark.parametrize("layout", ["ours", "compact", "indented", "without seeds", "csv"])
def test_wins_are_confirmed_in_any_layout(lines, layout, monkeypatch):
    records = list(map(json.loads, lines))
    text = {
        "ours": "".join(lines),
        "compact": "\n".join(json.dumps(record, separators=(",", ":")) for record in records),
        "indented": json.dumps(records, indent=1),
        "without seeds": "\n".join(json.dumps(record | {"seed": None}) for record in records),
        "csv": run("solve tarantula --count 8 --deal-on-empty --format csv").stdout,
    }[layout]
    monkeypatch.setattr(skim, "FEW", 1)
    assert [skim.CONFIRMED in record for _, record in skim.skimmed_records(lines_of(text), 2)] == [False] + [True] * 7


def test_any_damage_has_the_same_outcome_as_without_batches(lines, outcome):
    rng, faults = random.Random(7), 0
    for _ in range(150):
        line, signs = lines[1], rng.choice(["1234", "CSHD", '"{}], é\n'])
        place = rng.choice([place for place, sign in enumerate(line) if sign in signs])
        text = lines[0] + line[:place] + rng.choice([*signs, ""]) + line[place + 1 :] + lines[2]
        careful = outcome(text, 99)
        assert outcome(text, 1) == careful
        faults += not isinstance(careful, str) and bool(careful.fault)
    assert faults > 30


@pytest.mark.parametrize(
    "forge",
    [
        lambda line: line.replace('"seed": "2"', '"seed": "3"'),
        lambda line: line.replace('"winnable"', '"unwinnable"'),
        lambda line: line.replace('"game": "tarantula"', '"game": "tarantula", "rules": {"removal": "automatic"}'),
        lambda line: line.replace(', "seconds"', ', "moves": [], "seconds"'),
        lambda line: line.replace('"moves": [', '"note": {"moves": [').replace("}\n", "}}\n"),
        lambda line: line[: line.rindex(", {")] + line[line.rindex("]") :],
    ],
)
def test_a_forged_win_is_rejected(lines, outcome, forge):
    assert outcome(lines[0] + forge(lines[1]) + lines[2], 1).fault.startswith("line 2 ")


def test_a_fault_comes_before_what_cannot_be_read_after_it(lines):
    text = "".join(lines * 5) + lines[0].replace('"seed": "1"', '"seed": "2"') + "".join(lines)
    for junk in ("\0", "{oops\n"):
        assert run("verify -", 1, text + junk).stdout.startswith("rejected: line 41 (seed 2)")
    assert "line 41: not valid JSON" in refusal("verify -", "".join(lines * 5) + "{oops\n")
