"""What every task is given, and what it gives back."""

from animat.errors import AnimatError
from animat.mind import FOOD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any

    from animat.mind import Mind
    from animat.tags import Tag
    from animat_robot.body import Reading
    from animat_robot.settings import Settings


def cues_of(shown: "list[Tag]") -> "list[str]":
    return sorted({cue for tag in shown if tag.role == "cue" for cue in tag.cues})


class Task:
    """One behaviour of the robot. `step` never blocks, and reads no clock or device."""

    #: The operator commands that `obey` takes.
    ORDERS = ()  # type: tuple[str, ...]

    def __init__(self, settings: "Settings", mind: "Mind", rng: "Random") -> None:
        self.settings = settings
        self.mind = mind
        self.rng = rng
        self.mode = "normal"  # A word or two for onlookers.
        self.light = "green"
        self.sound = None  # type: str | None  # The controller plays it once and clears it.
        self.hint = ""  # A line for the brick's screen.

    def step(self, reading: "Reading", shown: "list[Tag]", floor: "list[Tag]") -> "tuple[int, int]":
        """The wheel speeds for this tick, in degrees a second.

        `shown` has the tags, cards and buttons newly shown by hand, once for each showing.
        `floor` has the floor tags under the robot, on every tick that they are read.
        """
        raise NotImplementedError

    def attend(self, shown: "list[Tag]") -> None:
        """Give the mind what was shown: the cues together, then any outcomes."""
        cues = cues_of(shown)
        if cues:
            self.mind.perceive(cues)
            self.sound = "cue"
        for tag in shown:
            if tag.role == "reward":
                self.mind.outcome(FOOD)
                self.sound = "reward"
            elif tag.role == "outcome":  # Named by the operator.
                self.mind.outcome(tag.name)

    def hold(self, reading: "Reading") -> None:
        """Called in place of `step` on each paused or faulty tick. The wheels are stopped."""

    def obey(self, order: "dict[str, Any]") -> None:
        """Carry out one of `ORDERS`, or raise AnimatError with the reason for refusing."""
        raise AnimatError("This task takes no {!r} command.".format(order["do"]))

    def telemetry(self) -> "dict[str, Any]":
        """The task's own flat telemetry fields, rounded for sending."""
        return {}
