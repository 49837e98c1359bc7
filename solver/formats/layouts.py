"""The formats in which each solution is one piece of text, whether it comes alone or in a batch."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TextIO

from solver.formats.records import CSV_HEADER, csv_rows, json_line
from solver.formats.spelling import Spelling, spell_csv, spell_json, spell_narration, spell_piles, spelled
from solver.formats.text import plain_text
from solver.results.solution import Solution, transcript

Speller = Callable[[Spelling, list[bytes]], list[str]]


def spell_each(spell: Spelling, rows: list[bytes]) -> list[str]:
    return [spelled(spell, row) for row in rows]


class Layout(NamedTuple):
    spell_steps: Spelling
    frame: Callable[[Solution, str, str], str]  # given the spelled piles and steps
    header: str = ""
    between: str = ""

    def text(self, solutions: Sequence[Solution], speller: Speller = spell_each) -> str:
        deals = list(map(transcript, solutions))
        piles = speller(spell_piles, [deal.piles for deal in deals])
        steps = speller(self.spell_steps, [deal.steps for deal in deals])
        return self.between.join(map(self.frame, solutions, piles, steps))

    def write(self, texts: Iterable[str], stream: TextIO) -> None:
        stream.write(self.header)
        for number, text in enumerate(texts):
            stream.write(self.between + text if number else text)


LAYOUTS = {
    "text": Layout(spell_narration, plain_text, between="\n"),
    "json": Layout(spell_json, json_line),
    "csv": Layout(spell_csv, csv_rows, CSV_HEADER),
}
