"""The blind player, who sees no card until it is turned or dealt, and never takes a move back."""
