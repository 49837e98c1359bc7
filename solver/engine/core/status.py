"""Where a complete search stands when its kernel returns. FULL says that an array has no room left."""

PAUSED, WON, LOST, FULL = range(4)
