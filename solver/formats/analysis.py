"""An analysis as text or JSON."""

import json
from collections.abc import Iterable
from typing import TextIO

from solver.formats.board_text import format_board
from solver.formats.completions import completions_record, describe_completions, write_opening
from solver.formats.records import Record, solution_record, step_record
from solver.formats.text import Page
from solver.formats.words import as_typed, describe_outcome, describe_step, numbered, plural
from solver.results.analysis import Analysis, Furthest, Mistake, Option
from solver.results.verdict import Verdict

_HEADINGS = {
    Verdict.WINNABLE: "Moves that keep the win:",
    Verdict.UNWINNABLE: "Moves that lose:",
    Verdict.UNKNOWN: "Moves still unknown; raise --budget, or --time-limit or --memory if you set them:",
}


def write_analysis_text(analysis: Analysis, stream: TextIO, spoilers: bool = True) -> None:
    analysis, page = analysis if spoilers else analysis.without_spoilers(), Page(stream)
    if analysis.mistake:
        _write_mistake(analysis, analysis.mistake, page)
    board = analysis.solution.board
    if analysis.played:
        page.paragraph(f"# The board now, after {_name_move(analysis, len(analysis.played))}")
    page.board(board)
    if found := analysis.completions:
        undecided = (
            f"\nA limit ran out on {found.unknown}; raise --budget, or --time-limit or --memory if you set them."
        )
        page.paragraph(describe_completions(found) + (undecided if found.unknown else ""))
        write_opening(found, board, page)
        return
    page.paragraph(_describe_outcome(analysis))
    for verdict, heading in _HEADINGS.items():
        options = [option for option in analysis.options if option.verdict is verdict]
        if options and analysis.verdict is not Verdict.UNWINNABLE:  # There, every move loses.
            page.paragraph(heading + as_typed(_list(options), board))
    if not analysis.options and board.cards:
        page.paragraph("There is no legal move.")
    if analysis.furthest:
        page.paragraph(_describe_furthest(analysis.furthest))
        page.line(board, analysis.furthest.line)


def _write_mistake(analysis: Analysis, mistake: Mistake, page: Page) -> None:
    page.paragraph(as_typed(_describe_mistake(analysis, mistake), analysis.start))
    if mistake.board is None or mistake.alive_after is None:
        return
    board = mistake.board
    page.paragraph(f"# The board before {_name_move(analysis, mistake.alive_after + 1)}")
    page.board(board)
    page.paragraph(as_typed(f"Any of these would have kept it alive:{_list(mistake.better)}", board))
    # Some of those only put off the real choice, so show where one leads.
    opening = min((option.as_seen_on(board) for option in mistake.better), key=lambda option: len(option.line))
    if opening.line:
        page.paragraph("One way to win begins:")
        page.line(board, (opening.step, *opening.line))


def _describe_outcome(analysis: Analysis) -> str:
    text = describe_outcome(analysis.solution)
    # The length of a line that was cut is not that of the win.
    return text if analysis.spoilers else text.replace(f" in {plural(analysis.solution.length, 'move')}", "", 1)


def _list(options: Iterable[Option]) -> str:
    return "".join(f"\n  {option.step.move!s:10}{describe_step(option.step)}" for option in options)


def _name_move(analysis: Analysis, played: int) -> str:
    """The last of that many played moves, numbered as in a solution."""
    numbers = [number for number, _ in numbered(analysis.played[:played])]
    return f"move {numbers[-1]}" if numbers[-1] else f"the removal after move {sum(map(bool, numbers))}"


def _describe_mistake(analysis: Analysis, mistake: Mistake) -> str:
    lost, alive = mistake.lost_after, mistake.alive_after
    if not lost:
        return "No move is to blame: the game was lost from the start."
    move = f"{_name_move(analysis, lost)}: {describe_step(analysis.played[lost - 1])}"
    if mistake.pinned:
        return f"The game was lost by {move}"
    when = "the start" if alive is None else _name_move(analysis, alive + 1)
    return (
        f"The game was lost at the latest by {move}\n"
        f"It may have been lost as early as {when}: a limit ran out on the positions between. Raise --budget."
    )


def _reach(furthest: Furthest) -> tuple[int, int, int, int]:
    """The runs finished, the runs in the pack, and the cards left face down and in the stock."""
    end = furthest.end
    runs = end.rules.runs
    return runs - len(end.cards) // end.rules.ranks, runs, sum(end.hidden), len(end.stock)


def _describe_furthest(furthest: Furthest) -> str:
    finished, runs, hidden, stock = _reach(furthest)
    return (
        f"How far play can get: {finished} of {runs} runs finished, with {plural(hidden, 'card')} still face down and "
        f"{stock} in the stock.\n"
        + ("No line gets further." if furthest.proved else "That is the best line found, not a proved maximum.")
    )


def _option_record(option: Option) -> Record:
    return {"move": step_record(option.step), "verdict": option.verdict, "line": list(map(step_record, option.line))}


def write_analysis_json(analysis: Analysis, stream: TextIO, spoilers: bool = True) -> None:
    analysis = analysis if spoilers else analysis.without_spoilers()
    record = solution_record(analysis.solution)
    record.setdefault("difficulty", None)
    record |= {"options": list(map(_option_record, analysis.options)), "mistake": None, "furthest": None}
    record["completions"] = completions_record(analysis.completions)
    if analysis.played:
        record |= {"start": format_board(analysis.start), "played": list(map(step_record, analysis.played))}
    if mistake := analysis.mistake:
        record["mistake"] = {
            "lost_after": mistake.lost_after,
            "alive_after": mistake.alive_after,
            "move": record["played"][mistake.lost_after - 1] if mistake.lost_after else None,
            "board": format_board(mistake.board) if mistake.board else None,
            "better": list(map(_option_record, mistake.better)),
        }
    if furthest := analysis.furthest:
        finished, _, hidden, stock = _reach(furthest)
        record["furthest"] = {"runs": finished, "face_down": hidden, "stock": stock, "proved": furthest.proved}
        record["furthest"]["line"] = list(map(step_record, furthest.line))
    stream.write(json.dumps(record) + "\n")
