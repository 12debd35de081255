"""One module for each `animat` command, with `configure(parser)` and `run(args)`."""

from animat.errors import AnimatError


def assigned(option: str, assignments: list[str]) -> dict[str, str]:
    """The values of an option that takes NAME=VALUE, by name."""
    values = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise AnimatError(f"{option} takes NAME=VALUE, not {assignment[:60]!r}.")
        values[name.lower()] = value
    return values
