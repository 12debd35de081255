"""The `robot` that every task is given: the names that docs/tasks.md shows, and no others.

Distances are in millimetres, times in seconds, and angles in degrees, clockwise from above. A
distance, an angle or a time that is left out sets no limit.
"""

import math
from operator import attrgetter

from animat import checks
from animat.errors import AnimatError, unknown
from animat.mind import FOOD
from animat.tags import Tag, checked_name
from animat_robot.motion import LEAST_MM, STILL
from animat_robot.tasks.actions import Action, checked_awaitable, checked_function
from animat_robot.tasks.moves import ARM_CLOSE_DEG, Moves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from random import Random
    from typing import Any

    from animat.mind import Mind
    from animat_robot.tasks.actions import Test
    from animat_robot.tasks.state import TaskState
    from animat_robot.tasks.walker import Walker

LIGHTS = ("off", "green", "amber", "red")
SOUNDS = ("beep", "cue", "alert", "reward", "help")
#: Every robot takes these itself, so no task is given them.
COMMON_ORDERS = ("start", "pause", "stop", "task", "forget", "cue", "outcome", "name_tag", "set")

_NO_LIMIT, _TOP_MM_S, _TOP_DPS = 1e9, 400, 800
_GIVEN_FOR_S = 0.6  # A cue from the dashboard is in view for as long as one in a hand.
_OFF_THE_FLOOR = "This needs a task on the floor. Write ON_FLOOR = True at the top of the file."
_ONE_SOUND = "Only the last sound between two awaits is played. Add await robot.wait(0.5)."


def state_of(robot: "Robot") -> "TaskState":
    """For our own tasks, which need more than the manual shows."""
    return robot._state


def walker_of(robot: "Robot") -> "Walker":
    if robot._walker is None:
        raise AnimatError(_OFF_THE_FLOOR)
    return robot._walker


def _reads(path: str) -> "Any":
    return property(attrgetter("_state." + path))


class _NoSuchPart(AnimatError, AttributeError):
    pass


class Robot:
    def __init__(
        self, state: "TaskState", moves: Moves, walker: "Walker | None", rng: "Random"
    ) -> None:
        self._state, self._moves, self._walker, self._rng = state, moves, walker, rng
        self._actions = None  # type: Any
        self._sounded_on = -1  # A tick.

    if not TYPE_CHECKING:  # With these, mypy would let any name by.

        def __getattr__(self, name: str) -> "Any":
            known = [each for each in vars(Robot) if each[0] != "_"]
            raise _NoSuchPart(unknown("part of the robot", name, known))

        def __setattr__(self, name: str, value: "Any") -> None:
            part = vars(Robot).get(name)
            if name[0] == "_" or getattr(part, "fset", None):
                object.__setattr__(self, name, value)
            elif callable(part):
                raise AnimatError(
                    "This is a function. Write robot.{}(...), with no =.".format(name)
                )
            else:
                raise AnimatError(
                    "robot.{} cannot be set. Use a variable of your own.".format(name)
                )

    # Things to await

    def drive(self, mm: float = _NO_LIMIT, until: "Test" = None) -> Action:
        """Straight on, or back if negative. Gives False if it bumped, or `until()` came true."""
        mm = self._amount(mm, "A distance in mm", LEAST_MM)
        return self._moves.action(until, False, self._state.motion.drive, mm)

    def turn(self, degrees: float = _NO_LIMIT, until: "Test" = None) -> Action:
        """On the spot: right, or left if negative. Gives False if it did not get round."""
        least = math.degrees(2 * LEAST_MM / self._state.settings.track_mm)
        degrees = self._amount(degrees, "An angle in degrees", least)
        return self._moves.action(until, False, self._state.motion.turn, degrees)

    def wait(self, seconds: "float | None" = None, until: "Test" = None) -> Action:
        """Stand still. Gives True if `until()` came true."""
        return self._hold(STILL, seconds, until)

    def wheels(
        self, left: float, right: float, seconds: "float | None" = None, until: "Test" = None
    ) -> Action:
        """Run each wheel at its own speed, in mm/s. Gives True if `until()` came true."""
        mm_a_degree = math.pi * self._state.settings.wheel_mm / 360
        left = self._amount(left, "A speed in mm/s", mm_a_degree / 2, _TOP_MM_S)
        right = self._amount(right, "A speed in mm/s", mm_a_degree / 2, _TOP_MM_S)
        return self._hold((round(left / mm_a_degree), round(right / mm_a_degree)), seconds, until)

    def arm(
        self, degrees: float = _NO_LIMIT, speed_dps: float = 300, until: "Test" = None
    ) -> Action:
        """Turn the third motor. Gives False if it was held back, or `until()` came true."""
        degrees = self._amount(degrees, "An angle in degrees", ARM_CLOSE_DEG)
        speed_dps = checks.number(speed_dps, "A speed in degrees a second", 10, _TOP_DPS)
        return self._moves.action(until, False, self._moves.turn_arm, degrees, speed_dps)

    def listen(self) -> Action:
        """Stand still and give a range that is free of stray echoes, or None for no echo."""
        return self._moves.action(None, None, self._state.motion.listen)

    def step(self, side: str, insist: bool = False) -> Action:
        """Go one cell "N", "E", "S" or "W" on the floor that is set. Gives False if it is shut."""
        walker = walker_of(self)
        return self._moves.action(None, None, walker.counted, walker.step, side, insist)

    def be_carried(self) -> Action:
        """Call for a hand, until it has been put on the start and a button is pressed."""
        walker = walker_of(self)
        return self._moves.action(None, None, walker.counted, walker.be_carried)

    def do(self, move: "Any", until: "Test" = None) -> Action:
        """Await something else, such as a function of your own, but only until `until()`."""
        return self._moves.action(until, None, checked_awaitable(move).__await__)

    def together(self, *moves: "Any", until: "Test" = None) -> Action:
        """Make these moves at once. Gives their results, or None if `until()` came true."""
        checked = [checked_awaitable(move) for move in moves or [None]]
        return self._moves.action(until, None, self._moves.together, checked)

    def _hold(self, speeds: "tuple[int, int]", seconds: "float | None", until: "Test") -> Action:
        seconds = math.inf if seconds is None else checks.seconds(seconds)
        return self._moves.action(until, True, self._moves.hold, speeds, seconds)

    def _amount(self, value: float, what: str, least: float, most: float = _NO_LIMIT) -> float:
        value = checks.number(value, what, -most, most)
        if 0 < abs(value) < least:
            text = "{} of less than {:.2g} is too small to move the robot."
            self._state.outputs.tell_once(text.format(what, least))
        return value

    # Senses

    range_mm = _reads("reading.range_mm")
    proximity = property(lambda self: self._state.steady("proximity"))
    touched = _reads("reading.bumped")
    gyro_deg = _reads("reading.gyro_deg")
    floor_rgb = property(lambda self: self._state.steady("floor_rgb"))
    battery_v = _reads("reading.battery_v")
    left_deg = _reads("reading.left_deg")
    right_deg = _reads("reading.right_deg")
    arm_deg = _reads("reading.arm_deg")
    t = _reads("t")
    cues = _reads("during.cues")
    buttons = _reads("during.buttons")
    rewarded = _reads("during.rewarded")
    bumped = _reads("during.bumped")

    @property
    def tags(self) -> "list[str]":
        """The names of the tags and cards in view just now, and of those read in this cell."""
        state = self._state
        names = {tag.name for tag in state.in_hand + state.underneath}
        if state.t - state.given_at < _GIVEN_FOR_S:
            names.add(state.given)
        return sorted(names | self._walker.tags_here if self._walker else names)

    @property
    def place(self) -> "str | None":
        """The name of its cell, such as "r0c3". None while it is lost, or off the floor."""
        return self._walker.place if self._walker else None

    # Light, sound, screen and dashboard

    def light(self, colour: str) -> None:
        if colour not in LIGHTS:
            raise unknown("light", colour, LIGHTS)
        self._state.outputs.light = colour

    def sound(self, name: str = "beep") -> None:
        state = self._state
        if name not in SOUNDS:
            raise unknown("sound", name, SOUNDS)
        if state.outputs.sound and self._sounded_on == state.ticks:
            state.outputs.tell_once(_ONE_SOUND)
        state.outputs.sound, self._sounded_on = name, state.ticks

    def show(self, text: object) -> None:
        """Put a line on the brick's screen, in place of the one before."""
        self._state.outputs.text = str(text)[:200]

    @property
    def mode(self) -> str:
        """A word or two for onlookers."""
        return self._state.outputs.mode

    @mode.setter
    def mode(self, words: object) -> None:
        self._state.outputs.mode = str(words)[:40]

    def plot(self, name: str, number: "float | None") -> None:
        """Draw a line in the dashboard, and fill a column of the export. None leaves a gap."""
        self._state.outputs.plot(name, number)

    # Learning

    @property
    def mind(self) -> "Mind":
        return self._state.mind

    @property
    def random(self) -> "Random":
        return self._rng

    def agent(self, actions: "Any", **keywords: "Any") -> "Any":
        """This task's ExpectancyAgent, with all that it has learned before. It is `mind.agent`."""
        if self._actions not in (None, actions):
            raise AnimatError("A task has one agent. Give it all the actions at once.")
        self._actions = actions
        return self._state.mind.use_actions(actions, self._state.task.name, **keywords)

    def add_cue(self, name: str, test: "Callable[[], object]") -> None:
        """From now on, the cue is shown each time that `test()` becomes true."""
        self._state.watch(Tag("", checked_name(name), "cue", (name,)), checked_function(test))

    def add_outcome(self, name: str, test: "Callable[[], object]") -> None:
        """From now on, the outcome comes each time that `test()` becomes true."""
        role = "reward" if name == FOOD else "outcome"
        self._state.watch(Tag("", checked_name(name), role, ()), checked_function(test))

    # Functions that the robot calls

    def each_tick(self, function: "Callable[[], object]") -> None:
        """Call it ten times a second, whatever the task awaits, but not during a pause."""
        self._state.outputs.each_tick.append(checked_function(function))

    def when_stopped(self, function: "Callable[[], object]") -> None:
        """Call it when a pause or a lost part stops the robot."""
        self._state.outputs.when_stopped.append(checked_function(function))

    @property
    def when_shown(self) -> "Callable[[list[Tag]], None]":
        """Gets what is newly shown. Replace it to choose what the mind is told."""
        return self._state.when_shown

    @when_shown.setter
    def when_shown(self, function: "Callable[[list[Tag]], None]") -> None:
        self._state.when_shown = checked_function(function)

    def on_order(self, verb: str, function: "Callable[[dict[str, Any]], None]") -> None:
        """Call it with each such order from the dashboard. It raises AnimatError to refuse."""
        if verb in COMMON_ORDERS:
            raise AnimatError("The robot takes {!r} itself. Choose another verb.".format(verb))
        self._state.outputs.orders[checked_name(verb)] = checked_function(function)
