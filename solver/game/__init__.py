"""The games in plain Python: cards, rules, boards, moves and the referee."""
