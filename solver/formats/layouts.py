"""The formats in which each solution is one piece of text, whether it comes alone or in a batch."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TextIO

from solver.formats.output import write_utf8
from solver.formats.records import CSV_HEADER, csv_rows, json_line
from solver.formats.spelling import Spelling, spell_csv, spell_json, spell_narration, spell_piles, spelled
from solver.formats.text import plain_text
from solver.results.solution import Solution, transcript

Speller = Callable[[Spelling, list[bytes]], list[bytes]]  # from transcripts to UTF-8


def spell_each(spell: Spelling, rows: list[bytes]) -> list[bytes]:
    return [spelled(spell, row).encode() for row in rows]


class Layout(NamedTuple):
    spell_steps: Spelling
    frame: Callable[[Solution, str, bytes], bytes]  # given the spelled piles and steps
    header: bytes = b""
    between: bytes = b""

    def text(self, solutions: Sequence[Solution], speller: Speller = spell_each) -> bytes:
        deals = list(map(transcript, solutions))
        piles = map(bytes.decode, speller(spell_piles, [deal.piles for deal in deals]))
        steps = speller(self.spell_steps, [deal.steps for deal in deals])
        return self.between.join(map(self.frame, solutions, piles, steps))

    def write(self, texts: Iterable[bytes], stream: TextIO) -> None:
        write_utf8(self.header, stream)
        for number, text in enumerate(texts):
            write_utf8(self.between + text if number else text, stream)


LAYOUTS = {
    "text": Layout(spell_narration, plain_text, between=b"\n"),
    "json": Layout(spell_json, json_line),
    "csv": Layout(spell_csv, csv_rows, CSV_HEADER),
}
