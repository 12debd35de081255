"""The names of cells, such as r0c3."""

from animat.errors import AnimatError

_LONGEST_NAME = 12


def place_name(cell: "tuple[int, int]") -> str:
    return "r{}c{}".format(*cell)


def cell_named(name: object) -> "tuple[int, int] | None":
    """The cell that a name such as r3c-1 stands for, if it is one."""
    text = str(name).strip().lower()
    row, _, col = text[1:].partition("c")
    try:
        cell = int(row), int(col)
    except ValueError:
        return None
    return cell if len(text) <= _LONGEST_NAME and place_name(cell) == text else None


def checked_place(what: str, name: object, words: "tuple[str, ...]" = ()) -> str:
    """The name of a cell, or one of `words`, as the robot spells it."""
    text = str(name).strip().lower()
    if text not in words and cell_named(text) is None:
        choices = "".join(word + " or " for word in words)
        message = "{} must be {}a cell such as r0c3, not {!r}."
        raise AnimatError(message.format(what, choices, text[:60]))
    return text
