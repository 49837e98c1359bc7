"""Everything that `import solver` offers. Importing it loads neither numba nor numpy."""

from solver.api.analyze import analyze
from solver.api.blind import play_blind
from solver.api.boards import deal, deals, parse_board, read_boards, rules
from solver.api.compare import compare
from solver.api.dialogue import Dialogue
from solver.api.difficulty import difficulty
from solver.api.estimate import estimate
from solver.api.export import export
from solver.api.find import Scan, find
from solver.api.hint import hint
from solver.api.live_game import LiveGame
from solver.api.moves import read_moves
from solver.api.report import report
from solver.api.solve import solve, solve_many
from solver.api.verify import Verification, verify
from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.formats.board_text import format_board
from solver.formats.moves import parse_game, parse_moves
from solver.formats.numbers import format_seed
from solver.game.board import Board
from solver.game.cards import Card
from solver.game.errors import BadInput, IllegalMove, SolverError
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.referee import Finished, Replay, Step, Turned, is_won, legal_moves, play, replay
from solver.game.rules import PRESETS, Match, Removal, Rules
from solver.results.analysis import Analysis, Furthest, Mistake, Option
from solver.results.completions import Completions
from solver.results.hint import Choice, Hint
from solver.results.solution import Difficulty, Grade, Solution
from solver.results.verdict import Verdict
from solver.study.paired.comparison import Comparison, Side
from solver.study.paired.statistics import Pairs
from solver.study.statistics import Ending, Interval, Tally
from solver.study.win_rate import Effort, Estimate, Interrupted, Pass, Progress, Purpose, Recheck, Report, Shortfall

__all__ = [
    "PRESETS",
    "Analysis",
    "BadInput",
    "Board",
    "Card",
    "Choice",
    "Comparison",
    "Completions",
    "Deal",
    "Dialogue",
    "Difficulty",
    "Effort",
    "Ending",
    "Estimate",
    "Finished",
    "Furthest",
    "Grade",
    "Hint",
    "IllegalMove",
    "Interrupted",
    "Interval",
    "LiveGame",
    "Match",
    "Mistake",
    "Move",
    "Option",
    "Pairs",
    "Pass",
    "Player",
    "Progress",
    "Purpose",
    "Recheck",
    "Removal",
    "Remove",
    "Replay",
    "Report",
    "Rules",
    "Scan",
    "Settings",
    "Shift",
    "Shortfall",
    "Side",
    "Solution",
    "SolverError",
    "Step",
    "Tally",
    "Turned",
    "Verdict",
    "Verification",
    "analyze",
    "compare",
    "deal",
    "deals",
    "difficulty",
    "estimate",
    "export",
    "find",
    "format_board",
    "format_seed",
    "hint",
    "is_won",
    "legal_moves",
    "parse_board",
    "parse_game",
    "parse_moves",
    "play",
    "play_blind",
    "read_boards",
    "read_moves",
    "replay",
    "report",
    "rules",
    "solve",
    "solve_many",
    "verify",
]
