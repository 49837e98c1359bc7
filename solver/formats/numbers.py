"""Numbers as people type them."""

import re
from decimal import Decimal

from solver.game.errors import BadInput
from solver.game.rules import FIRST_TWISTER_SEED, MAX_SEED, MS_OFFSET, check_seeds

_NUMBER = re.compile(r"(-?\d{1,30}(?:\.\d{1,30})?(?:e\+?\d{1,2})?) ?([kmgt]?)", re.ASCII)
_THOUSANDS = re.compile(r"\d{1,3}([, '])\d{3}(\1\d{3})*")
_GROUPED_SEED = re.compile(
    r"""\#[\d\s,._-]+            # as PySolFC shows it
      | \d+([\s,._]\d{3,})+
      | \d{5,}-\d{5,}            # but not 1-100, which means a range
      | \d+(-\d+){2,}""",
    re.VERBOSE | re.ASCII,
)


def _parse(text: str, kilo: int) -> Decimal | None:
    text = text.strip().lower().replace("_", "")
    if _THOUSANDS.fullmatch(text):
        text = re.sub(r"\D", "", text)
    match = _NUMBER.fullmatch(text)
    if not match or re.fullmatch(r"\d+\.\d+", text):  # 1.000 is one to some and a thousand to others
        return None
    digits, unit = match.groups()
    if digits.isdigit() and not unit:
        return Decimal(digits)  # multiplying would round a long number
    return Decimal(digits) * Decimal(kilo) ** ("kmgt".index(unit) + 1 if unit else 0)


def parse_count(text: str) -> int:
    """A whole number: 1000000, 1_000_000, 1,000,000, 1e6 or 1M."""
    number = _parse(text, 1000)
    if number is None or number != int(number):
        raise BadInput(f"{text[:40]!r} is not a whole number such as 5000, 1e6 or 2M")
    return int(number)


def parse_size(text: str) -> int:
    """A number of bytes: 512M, 2G, 2GB or 1.5GiB, all in powers of 1024."""
    number = _parse(re.sub(r"i?b$", "", text.strip().lower()), 1024)
    if number is None:
        raise BadInput(f"{text[:40]!r} is not a size such as 512M or 2G")
    return int(number)


def parse_seed(seed: str | int, count: int = 1) -> int:
    """The first of `count` seeds: a number, or text such as "#ms123", perhaps pasted with separators."""
    if not isinstance(seed, str):
        return check_seeds(seed, count).start
    text, is_ms = re.subn(r"^(#?)\s*ms", r"\1", seed.strip().lower())
    try:
        number = parse_count(re.sub(r"\D", "", text) if _GROUPED_SEED.fullmatch(text) else text)
    except BadInput:
        raise BadInput(f"{seed[:40]!r} is not a seed, which is a number of up to 20 digits, or like ms123") from None
    first = check_seeds(min(number, MAX_SEED + 1), count).start  # no plain number may stand for an "ms" seed
    if is_ms and first >= FIRST_TWISTER_SEED:
        return check_seeds(MS_OFFSET + first, count).start
    if is_ms and first + count > FIRST_TWISTER_SEED:
        raise BadInput(
            f"a range cannot cross ms{FIRST_TWISTER_SEED}, which is another deal than {FIRST_TWISTER_SEED}; "
            f"split it there, or start at {first} to go on with the plain numbers"
        )
    return first


def format_seed(seed: int) -> str:
    """The seed as PySolFC takes it."""
    return f"ms{seed - MS_OFFSET}" if seed > MS_OFFSET else str(seed)
