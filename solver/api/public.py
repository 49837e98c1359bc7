"""Everything that `import solver` offers. Importing it loads neither numba nor numpy."""

from solver.api.boards import deal, deals, parse_board, read_boards, rules
from solver.formats.board import format_board
from solver.game.board import Board
from solver.game.cards import Card
from solver.game.errors import BadInput, IllegalMove, SolverError
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.referee import is_won, legal_moves, play, replay
from solver.game.rules import PRESETS, Rules
from solver.game.verdict import Verdict

__all__ = [
    "PRESETS",
    "BadInput",
    "Board",
    "Card",
    "Deal",
    "IllegalMove",
    "Move",
    "Remove",
    "Rules",
    "Shift",
    "SolverError",
    "Verdict",
    "deal",
    "deals",
    "format_board",
    "is_won",
    "legal_moves",
    "parse_board",
    "play",
    "read_boards",
    "replay",
    "rules",
]
