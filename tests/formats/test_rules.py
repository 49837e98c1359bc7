import pytest

from solver import PRESETS, BadInput, Rules, rules
from solver.formats.numbers import format_seed, parse_count, parse_seed, parse_size
from tests.support.known import MINI


@pytest.fixture
def toml(tmp_path):
    def write(text):
        (tmp_path / "rules.toml").write_text(text, encoding="utf-8")
        return tmp_path / "rules.toml"

    return write


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Will o' the Wisp", "wisp"),
        ("SPIDER_4", "spider"),
        ("Spider (2 suits)", "spider-2"),
        ("Tarantula Color", "tarantula-colour"),
    ],
)
def test_game_names_forgive_case_and_punctuation(typed, name):
    assert rules(typed) == PRESETS[name]


@pytest.mark.parametrize(
    "text",
    [
        MINI,
        "\ufeff# mine\r\n" + MINI.replace("\n", "\r\n\r\n"),
        "[rules]\n" + MINI,
        MINI.replace('"CH"', '["Hearts", "clubs"]').replace("colour", "Color"),
        MINI.replace("deal_on_empty = true", 'Deal-On-Empty = "yes"').replace("[2, 2, 1]", '"2 2 1"'),
    ],
)
def test_a_rules_file_defines_a_game(toml, text):
    assert rules(file=toml(text)) == Rules("mini", (2, 2, 1), 2, "CH", 3, "colour", deal_on_empty=True)


def test_a_rules_file_changes_a_preset_and_flags_change_both(toml):
    changed = rules("spider", toml('suits = 2\nremoval = "optional"\ndeal_on_empty = true'), deal_on_empty=False)
    assert (changed.name, changed.suits, changed.removal, changed.deal_on_empty) == (
        "spider",
        "CCHH",
        "optional",
        False,
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ranks = 3", "ranks = 14", "line 5: ranks must be from 2 to 13"),
        ("ranks = 3", "ranks = 3.5", "line 5: ranks: expected a whole number"),
        ("ranks = 3", "rank = 3", "line 5: unknown rule 'rank'"),
        ("ranks = 3", "ranks: 3", "not valid TOML.*line 5"),
        ("[2, 2, 1]", "[9, 9]", "line 2: depths need 18 cards"),
        ("[2, 2, 1]", "[2, 0]", "line 2: depths must give each column"),
        ("decks = 2", "decks = true", "line 3: decks: expected a whole number"),
        ("decks = 2", "decks = 99", "line 3: decks"),
        ('"CH"', "3", "line 4: suits: expected 1, 2 or 4"),
        ("colour", "rank", "line 6: group: expected one of"),
        ("mini", "=cmd()", "line 1: name"),
        ("mini", "a #1", "line 1: name cannot hold '#'"),
        pytest.param("ranks = 3", "ranks = 0x" + "f" * 5000, "line 5: ranks: the value is too long", id="hex"),
        pytest.param("ranks = 3", "ranks" + ".a" * 2000 + " = 3", "line 5: a key is nested too deeply", id="deep"),
    ],
)
def test_impossible_rules_are_refused_with_the_line(toml, old, new, message):
    with pytest.raises(BadInput, match=f"rules.toml: {message}"):
        rules(file=toml(MINI.replace(old, new)))


def test_ms_numbers():
    assert {parse_seed(text) for text in ("#ms123", "MS123", "ms 123", "#ms00123")} == {123}
    assert [format_seed(parse_seed(text)) for text in ("ms32000", "#ms8,589,934,591")] == ["ms32000", "ms8589934591"]
    assert parse_seed(parse_seed("ms32000")) == parse_seed("ms32000")
    assert parse_seed("ms31998", 2) == parse_seed("31998", 3) == 31998
    for text, count in (("ms0", 1), ("ms8589934591", 2), (str(parse_seed("ms32000")), 1)):
        with pytest.raises(BadInput, match="out of range"):
            parse_seed(text, count)


def test_numbers_as_people_type_them():
    assert {parse_count(text) for text in ("1000000", "1e6", "1_000_000", "1,000,000", "1M", "1000k", "0.1e7")} == {
        10**6
    }
    assert {parse_size(text) for text in ("2G", "2gb", "2 GiB", "2048M", "2147483648")} == {2 << 30}
    pasted = ("#12345-67890-12345-67890", "# 12345 67890 12345 67890", "12,345,678,901,234,567,890")
    assert {parse_seed(text) for text in pasted} == {12345678901234567890}


@pytest.mark.parametrize("text", ["", "0", "-1", "1e20", "1.5", "1-100", "1,2", "1,2,3", "1..5", "seven", "1e999999"])
def test_what_is_not_one_seed_is_refused(text):
    with pytest.raises(BadInput, match="seed"):
        parse_seed(text)
