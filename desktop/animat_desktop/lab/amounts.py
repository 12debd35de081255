"""Numbers and switches, as people type them in a file or an option."""

import re

from animat.errors import AnimatError

MAX_SEEDS = 1000
THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def number(word: str, what: str, low: float, high: float) -> float:
    amount = value(word)
    if isinstance(amount, bool) or not low <= amount <= high:
        raise AnimatError(f"{what} must be from {low:,.10g} to {high:,.10g}, not {word[:40]}.")
    return amount


def whole(word: str, what: str, low: int, high: int) -> int:
    if THOUSANDS.fullmatch(word):
        word = word.replace(",", "")
    elif THOUSANDS.fullmatch(word.replace(".", ",")):
        raise AnimatError(f"{word[:40]} is ambiguous. Write {what.lower()} with digits alone.")
    amount = number(word, what, low, high)
    if amount != int(amount):
        raise AnimatError(f"{what} must be a whole number, not {word[:40]}.")
    return int(amount)


def value(word: str) -> float:
    """A number, a percentage or a switch."""
    if word.lower() in SWITCHES:
        return SWITCHES[word.lower()]
    if THOUSANDS.fullmatch(word):
        raise AnimatError(f"{word[:40]} is ambiguous. Write a number without a comma.")
    try:
        return float(word.removesuffix("%").replace(",", ".")) / (100 if word[-1] == "%" else 1)
    except ValueError:
        raise AnimatError(f"{word[:40]!r} is not a number.") from None


def seeds(word: str, fewest: int = 1) -> int:
    return whole(word, "The number of seeds", fewest, MAX_SEEDS)
