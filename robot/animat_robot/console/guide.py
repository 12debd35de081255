"""Leads a person through some steps at the brick, such as those of a calibration."""

from animat.errors import AnimatError
from animat_robot.body import Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator  # noqa: F401
    from typing import Any

    Step = tuple[int, int, tuple[str, ...]]  # Wheel speeds, and what the screen says.

LET_GO_S = 0.5  # For a finger to leave its button.


class Guide:
    """Its `steps` give one Step a tick. They may raise AnimatError, which ends them."""

    def __init__(self) -> None:
        self.steps = iter(())  # type: Iterator[Step]
        self.reading, self.held = Reading(0.0, 0, 0), set()  # type: Reading, set[str]
        self.measured = {}  # type: dict[str, Any]  # The settings that were found,
        self.findings = []  # type: list[str]  # and what to say of them.

    def step(self, reading: Reading, held: "set[str]") -> "Step | None":
        """None at the end. `held` are the buttons that are down."""
        self.reading, self.held = reading, held
        if reading.faults:
            raise AnimatError(reading.faults[0])
        return next(self.steps, None)

    def hold(self, seconds: float, step: "Step" = (0, 0, ())) -> "Generator[Step, None, list[Any]]":
        """Keep to one step for a while. Gives the Readings that came meanwhile."""
        until, readings = self.reading.t + seconds, []
        while self.reading.t < until:
            yield step
            readings.append(self.reading)
        return readings

    def ask(self, *lines: str) -> "Generator[Step, None, str]":
        """Wait for one of the buttons that the lines name."""
        while True:
            yield 0, 0, (*lines, "LEFT: cancel")
            for button in self.reading.buttons:
                if button == "left":
                    raise AnimatError("It was cancelled.")
                if any(line.startswith(button.upper() + ":") for line in lines):
                    yield from self.hold(LET_GO_S)
                    return button
