"""What every command shares: help, bad input, signals and pipes."""

import errno
import os
import pty
import signal
import subprocess
import sys

import pytest

import solver
from solver.cli import COMMANDS
from tests.support.commands import refusal, run
from tests.support.known import ENDGAME, ROOT, WISP, records


@pytest.fixture
def on_a_terminal(start):
    def show(command, **environment):
        leader, follower = pty.openpty()
        with start(command, stdout=follower, env={"TERM": "xterm", "NO_COLOR": ""} | environment) as process:
            assert process.wait(120) == 0
            text = os.read(leader, 1 << 16).decode()
        os.close(leader)
        os.close(follower)
        return text

    return show


def test_help_and_the_api_load_neither_numba_nor_numpy():
    script = (
        "import sys; from solver import *; from solver.cli.main import cli; cli(['--help'], standalone_mode=False);"
        "assert not {'numba', 'numpy', 'tqdm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(command):
    assert f"spidersolve {command}" in run(f"{command} --help").stdout.partition("Example")[2]


def test_version():
    assert run("--version").stdout == f"spidersolve {solver.__version__}\n"


def test_the_shell_completes_games(start):
    words = {"_SPIDERSOLVE_COMPLETE": "bash_complete", "COMP_WORDS": "spidersolve solve tar", "COMP_CWORD": "2"}
    out, _ = start("", env=words).communicate()
    assert out.split() == ["plain,tarantula", "plain,tarantula-colour"]


def test_games_lists_every_preset_and_warns_about_the_name():
    text = run("games").stdout
    assert [line.split()[0] for line in text.splitlines()[1:8]] == list(solver.PRESETS)
    assert "PySolFC calls Tarantula" in text


def test_deal_prints_the_fixture_boards():
    for record in records("deals"):
        assert run(f"deal {record['game']} --seed {record['seed']}").stdout == record["board"]
    assert run("deal wisp --count 2").stdout == WISP + "\n" + run("deal wisp --seed 2").stdout


@pytest.mark.slow
def test_a_terminal_gets_columns_and_colour_unless_told_not_to(on_a_terminal):
    assert "\x1b[31mK♥\x1b[0m" in on_a_terminal("deal wisp --seed 1")
    plain = on_a_terminal("deal wisp --seed 1", NO_COLOR="1")
    assert "\x1b" not in plain
    assert ["K♥", "3♥", "2♠", "K♠", "9♦", "Q♦", "J♠"] in [line.split() for line in plain.splitlines()]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve wasp --seed 1", "unknown game 'wasp'"),
        ("solve wisp", "--seed"),
        ("solve --seed 1", "GAME"),
        ("solve wisp --seed 0", "out of range"),
        ("deal wisp --seed 99999999999999999999 --count 2", "out of range"),
        ("solve wisp --count 0", "at least 1"),
        ("solve wisp --seed 1 --memory 2", "--memory must be at least"),
        ("solve wisp --seed 1 --time-limit nan", "--time-limit"),
        ("solve wisp --seed 1 --board -", "leave out --seed"),
        ("solve --board missing.txt", "missing.txt: cannot read it"),
        ("solve wisp --count 2 --format html", "one deal"),
        ("solve wisp --count 1e12 --output missing/out", "cannot write"),
        ("find wisp --count 1e12 --output missing/out", "cannot write"),
        ("find wisp --unwinnable --difficulty easy", "goes without --difficulty"),
        ("verify pyproject.toml", "no solutions"),
        ("deal wisp --seed ms31999 --count 2", "cannot cross ms32000"),
        ("solve wisp --seed 1 --player blind --budget 9", "takes --strength, and no --budget, --time-limit"),
        ("solve --board - --moves -", "cannot both be standard input"),
        ("slove", "No such command"),
    ],
)
def test_bad_input_gets_one_line(command, cause):
    assert cause in refusal(command)


@pytest.mark.parametrize("command", ["solve", "find"])
def test_unseen_cards_are_never_guessed(command):
    assert "spidersolve hint" in refusal(f"{command} --board -", ENDGAME + "removed: H D C")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["deal wisp --count 1e9", "solve tarantula --count 1e9"])
def test_a_closed_pipe_is_quiet(command, start):
    with start(command) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait(120) == 141
        assert [line for line in process.stderr if not line.startswith("Compiling")] == []


def test_a_closed_pipe_is_quiet_on_windows(monkeypatch):
    def write_to_closed_pipe():
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("solver.cli.games.format_games", write_to_closed_pipe)
    assert "Invalid argument" in run("games", 1).stderr
    monkeypatch.setattr(sys, "platform", "win32")
    assert run("games", 141).stderr == ""


@pytest.mark.parametrize(
    ("command", "status", "notice"),
    [
        ("games >&-", 2, "standard output is closed"),
        ("--version >&-", 1, "not writable"),
        ("verify - <&-", 2, "standard input: it is closed"),
        ("games -o /dev/null <&- >&- 2>&-", 0, ""),
    ],
)
def test_closed_streams_give_no_traceback(command, status, notice):
    done = subprocess.run(["sh", "-c", f'"$0" -m solver {command}', sys.executable], cwd=ROOT, capture_output=True)
    assert done.returncode == status
    assert notice.encode() in done.stderr
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("command", "stdin"),
    [("solve wisp --board -", WISP.replace("wisp", "\x1b]0;x\x07")), ("verify 'a\x1b[2J\n'", None)],
    ids=["contents", "name"],
)
def test_escape_codes_stay_text(command, stdin):
    line = refusal(command, stdin)
    assert line.isprintable()
    assert r"\x1b" in line


def test_only_the_library_s_own_words_become_flags():
    assert "Error: a `seed`.txt: cannot read" in refusal("solve '--board=a `seed`.txt'")
    assert "'`seed`' is not a card" in refusal("solve --board -", WISP.replace("KH", "`seed`"))


@pytest.mark.parametrize(
    ("options", "start"), [("x.CSV", "game,"), ("x.json", "{"), ("x.csv --format json", "{"), ("x.out", "# wisp")]
)
def test_the_output_s_ending_chooses_the_format(tmp_path, options, start):
    run(f"solve wisp --seed 1 --shorten 0 -o {tmp_path}/{options}")
    assert next(tmp_path.iterdir()).read_text(encoding="utf-8").startswith(start)


def test_ms_seeds_are_written_as_they_are_typed():
    export = run("solve tarantula --seed '#ms32000' --count 2 --format csv").stdout
    assert ",ms32001," in export
    assert run("verify -", stdin=export).stdout.startswith("2 solutions verified")
    found = run("find tarantula --seed ms40000")
    assert "seed ms40000" in found.stdout
    assert "The next seed is ms40001." in found.stderr


@pytest.mark.slow
def test_ctrl_c_stops_a_compile(tmp_path, start):
    with start("solve wisp --seed 1", env={"NUMBA_CACHE_DIR": str(tmp_path)}) as process:
        assert "Compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30) == ("", "")
        assert process.returncode == 130
