"""Text, numbers and switches as people type them: in robot.ini, an option, a schedule or the page.

Countries differ on whether a comma or a point marks decimals or thousands. Where both readings
make sense, the text is refused.
"""

from animat.errors import AnimatError

SWITCHES = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}

_UTF_8_MARK = b"\xef\xbb\xbf"
_INFINITY = float("inf")
_MOST_CHARACTERS = 40
# Word processors' minus signs become "-", and the marks that only ever part thousands become "_".
_PLAIN = str.maketrans("\u2212\u2013 \u00a0\u2009\u202f'\u2019", "--______")


def text_of(data: bytes) -> str:
    """A file's text, saved as UTF-8, UTF-16 or Windows-1252. Each line ends in a line feed."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode("utf-8")
    lines = data.replace(_UTF_8_MARK, b"").splitlines()
    return "".join([_line_of(line) + "\n" for line in lines])


def _line_of(data: bytes) -> str:
    """Each is read alone, as two editors may have had a hand in the file."""
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def read_number(
    what: str, value: object, low: float = -_INFINITY, high: float = _INFINITY
) -> float:
    """A number from `low` to `high`, given as text (a percentage too) or as a number."""
    number = _number(what, value, False, max(high, -low))
    if number is None or not low <= number <= high:
        raise _not_allowed(what, "a number" + _range(low, high), value)
    return number


def read_whole(what: str, value: object, low: float = -_INFINITY, high: float = _INFINITY) -> int:
    """A whole number from `low` to `high`. In one, 20,000 is twenty thousand."""
    number = _number(what, value, True, _INFINITY)
    if number is None or not low <= number <= high or number != int(number):
        raise _not_allowed(what, "a whole number" + _range(low, high), value)
    if abs(number) >= 2**53:  # Past this, a float has lost digits.
        raise _not_allowed(what, "a whole number of up to 15 digits", value)
    return int(number)


def read_switch(what: str, value: object) -> bool:
    if isinstance(value, str) and value.strip().lower() in SWITCHES:
        return SWITCHES[value.strip().lower()]
    number = value if isinstance(value, bool) else _number(what, value, False, 1)
    if number not in (0, 1):
        raise _not_allowed(what, "true or false (yes or no)", value)
    return bool(number)


def split_values(text: str, whole: bool = False) -> "list[str]":
    """The words of a list such as `0.1,0.2` or `0,1 0,2`. Say if its values must be `whole`."""
    words = text.replace(";", " ").replace(", ", " ").strip(" ,").split()
    if len(words) != 1:
        return words
    parts = words[0].split(",")
    if "." not in text and len(parts) > 1:
        padded = any(part[:1] == "0" and part[1:2].isdecimal() for part in parts)
        one_number = len(parts) == 2 and (_are_thousands(parts) or not whole)
        if padded or one_number or len(set(parts)) < len(parts):
            raise AnimatError(
                "Is each comma in {} part of a number, or between two? Set the values apart with "
                "semicolons or spaces, as in 0;1 or 0.1;0.2.".format(words[0][:_MOST_CHARACTERS])
            )
    return parts


def as_typed(number: float) -> str:
    """Text that is read back as this number, and as no other."""
    text = str(int(number) if number == int(number) else number)
    return text + "0" if _are_thousands(text.lstrip("-").split(".")) else text


def _number(what: str, value: object, whole: bool, largest: float) -> "float | None":
    """None unless the value is a finite number."""
    try:
        if isinstance(value, str):
            number = _from_text(what, value.strip(), whole, largest)
        else:
            number = value.__float__()  # type: ignore[attr-defined]  # numpy's numbers too.
    except AnimatError:
        raise
    except (AttributeError, OverflowError, TypeError, ValueError):
        return None
    return number if abs(number) < _INFINITY and not isinstance(value, bool) else None


def _from_text(what: str, typed: str, whole: bool, largest: float) -> float:
    if len(typed) > _MOST_CHARACTERS:
        raise ValueError(typed)
    if typed.endswith("%") and not whole:
        return _from_text(what, typed[:-1].rstrip(), whole, 100 * largest) / 100
    text = typed.translate(_PLAIN)
    sign, digits = (text[0], text[1:]) if text.startswith(("+", "-")) else ("", text)
    marks = [letter for letter in digits if letter in ",._"]
    if not marks:
        return float(text)
    before, last, after = digits.rpartition(marks[-1])
    if _are_thousands(digits.split(last)):
        thousands = sign + digits.replace(last, "")
        if len(marks) > 1 or last == "_" or (whole and last == ","):
            return float(thousands)
        # Far outside what is allowed, as 55,875 is for a wheel, thousands cannot have been meant.
        if abs(float(thousands)) <= 10 * largest:
            decimal = as_typed(float(sign + before + "." + after))
            raise AnimatError(
                "{}: {} could mean {} or {}. Write one of those.".format(
                    what, typed, thousands, decimal
                )
            )
    if len(marks) > 1 and marks[0] != last and _are_thousands(before.split(marks[0])):
        before = before.replace(marks[0], "")
    if last == "_" or "_" in before:
        raise ValueError(typed)
    return float(sign + before + "." + after)


def _are_thousands(groups: "list[str]") -> bool:
    """Whether these could be a large number's groups of digits, as in 12 345 678."""
    return (
        {len(group) for group in groups[1:]} == {3}
        and 0 < len(groups[0]) <= 3
        and groups[0][0] != "0"
        and "".join(groups).isdecimal()
    )


def _range(low: float, high: float) -> str:
    if high == _INFINITY:
        return "" if low == -_INFINITY else " from {} up".format(as_typed(low))
    return " from {:.15g} to {:.15g}".format(low, high)


def _not_allowed(what: str, allowed: str, value: object) -> AnimatError:
    return AnimatError("{} must be {}, not {}.".format(what, allowed, repr(value)[:60]))
