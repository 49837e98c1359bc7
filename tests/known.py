"""The known answers in tests/fixtures."""

import json
from pathlib import Path

from solver import parse_board

FIXTURES = Path(__file__).parent / "fixtures"


def records(name):
    return [json.loads(line) for line in (FIXTURES / f"{name}.jsonl").read_text().splitlines()]


def boards(name):
    """Each record, with its board parsed."""
    return [(parse_board(record["board"]), record) for record in records(name)]
