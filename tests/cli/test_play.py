import os
import pty
import signal
import subprocess

import pytest

import solver
from tests.support.commands import refusal, run, run_json

OPENING = "KH 3H 2S KS 9D QD JS\n"


def test_slips_in_a_pipe_do_not_end_the_game():
    result = run("play wisp", stdin=f"\ufeff{OPENING}1>4\n\x1b[2J\n7>6\r\n\nKH\nQC\nquit\ndeal\n")
    assert len(result.stderr.splitlines()) == 3
    assert "\x1b" not in result.output
    assert result.stdout.count("the new card in column 7?") == 2
    assert result.stdout.endswith("> quit\n")
    assert "Q♣" in result.stdout


@pytest.mark.parametrize("command", ["solve --shorten 0", "analyze", "hint --no-chance"])
def test_a_save_is_all_that_other_commands_need(tmp_path, command):
    run(f"play wisp --seed 1 --deal-on-empty --save {tmp_path}/game", stdin="76\n32\nundo\nd\n")
    (saved,) = run_json(f"{command} --moves {tmp_path}/game")
    (typed,) = run_json(f"{command} wisp --seed 1 --deal-on-empty --moves '7>6 deal'")
    assert (saved["board"], saved["moves"]) == (typed["board"], typed["moves"])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play", "name a game"),
        ("play wisp --save -", "saved to a file"),
        ("play wisp --save missing/game", "cannot write"),
        ("play --board -", "standard input carries the commands"),
        ("play wisp --save pyproject.toml", "would be overwritten; give --save another file"),
    ],
)
def test_bad_usage(command, cause):
    assert cause in refusal(command)


def test_a_kill_loses_no_move(tmp_path, start):
    with start(f"play wisp --save {tmp_path}/game", stdin=subprocess.PIPE) as process:
        process.stdin.write(OPENING + "7>6\n")
        process.stdin.flush()
        assert any("in column 7?" in line for line in process.stdout)
        process.kill()
    resumed = run(f"play --save {tmp_path}/game", stdin="QC\n").stdout
    assert "after 1 move" in resumed
    assert "in column 7?" in resumed
    assert [path.name for path in tmp_path.iterdir()] == ["game"]


def test_a_terminal_has_history_and_survives_ctrl_c(tmp_path, start):
    leader, follower = pty.openpty()

    def wait_for(*texts):
        seen = b""
        for text in texts:
            while text not in seen:
                seen += os.read(leader, 1 << 16)
            seen = seen.partition(text)[2]

    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), follower)
    with start(f"play wisp --save {tmp_path}/game", env={"TERM": "xterm"}, **terminal) as process:
        wait_for(b"7> ")
        os.write(leader, OPENING.replace("JS", "JX").encode())
        wait_for(b"is not a card", b"7> ")
        os.write(leader, b"\x1b[A\x7fS\n")  # up, backspace
        wait_for(b"stock", b"> ")
        os.write(leader, b"x")
        wait_for(b"x")
        process.send_signal(signal.SIGINT)
        os.write(leader, b"#\n")  # readline notices a signal that comes between two reads only at the end of the line
        wait_for(b"again to quit", b"> ")
        os.write(leader, b"7>6 QC\nquit\n")
        assert process.wait(60) == 0
    os.close(leader)
    os.close(follower)
    assert solver.read_moves(tmp_path / "game")[1] == [solver.Shift(6, 5, 1)]
