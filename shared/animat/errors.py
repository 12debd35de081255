"""The error that users see."""

from animat.hints import Iterable


class AnimatError(ValueError):
    """Something the user can put right. The message is one line: the cause, then the cure."""


def unknown(kind: str, name: object, known: "Iterable[str]") -> AnimatError:
    """The error for a name that is not among `known`, suggesting the nearest that is."""
    import difflib  # Slow to import on the brick, and needed only after a mistake.

    names = sorted(known)
    text = str(name)[:60]
    nearest = difflib.get_close_matches(text, names, n=1)
    if nearest:
        cure = "Did you mean {!r}?".format(nearest[0])
    else:
        cure = "Choose from: {}.".format(", ".join(names)) if names else "There are none."
    return AnimatError("Unknown {} {!r}. {}".format(kind, text, cure))
