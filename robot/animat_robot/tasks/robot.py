"""The `robot` that every task is given. docs/tasks.md describes it for those who write tasks.

Distances are in millimetres, times in seconds, and angles in degrees, clockwise from above.
"""

import math
from operator import attrgetter

from animat import checks
from animat.errors import AnimatError, unknown
from animat.mind import FOOD
from animat.tags import Tag, checked_name
from animat_robot.body import Reading
from animat_robot.motion import STILL
from animat_robot.tasks.actions import Action, checked_test, cut_short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from random import Random
    from typing import Any

    from animat.mind import Mind
    from animat_robot.motion import Motion
    from animat_robot.settings import Settings
    from animat_robot.tasks.actions import Move, Test
    from animat_robot.tasks.walker import Walker

LIGHTS = ("off", "green", "amber", "red")
SOUNDS = ("beep", "cue", "alert", "reward", "help")
MAX_PLOTS = 20

_FLICKER_S = 0.5  # A test that is false for less than this has stayed true.
_FURTHEST, _TOP_MM_S, _TOP_DPS = 1e6, 400, 800
_ARM_BRAKING, _ARM_CREEP_DPS, _ARM_CLOSE_DEG = 4.0, 40, 4


def cues_of(shown: "list[Tag]") -> "list[str]":
    return sorted({cue for tag in shown if tag.role == "cue" for cue in tag.cues})


def _sensor(field: str) -> "Any":
    """An attribute that is read straight from this tick's Reading."""
    return property(attrgetter("reading." + field))


class Outputs:
    """What the task has asked for, for the controller to pass on."""

    def __init__(self) -> None:
        self.light = "green"
        self.sound = None  # type: str | None  # It is played once.
        self.text = ""
        self.arm_dps = 0
        self.plots = {}  # type: dict[str, float | None]
        self.orders = {}  # type: dict[str, Callable[[dict[str, Any]], None]]
        self.each_tick = []  # type: list[Callable[[], object]]
        self.when_stopped = []  # type: list[Callable[[], object]]
        self.telemetry = []  # type: list[Callable[[], dict[str, Any]]]


class Robot:
    def __init__(
        self, name: str, settings: "Settings", mind: "Mind", motion: "Motion", rng: "Random"
    ) -> None:
        self.settings, self.mind, self.random = settings, mind, rng
        self.mode = "running"  # A word or two for onlookers.
        self.t = 0.0  # How long the task has run, without its pauses.
        self.reading = Reading(0.0, 0, 0)
        self.in_hand = []  # type: list[Tag]  # The tags and cards in view just now,
        self.underneath = []  # type: list[Tag]  # and those that lie under the robot.
        self.cards = ()  # type: tuple[str, ...]  # The ids of those that a floor of tape has read.
        #: Gets what is newly shown. Replace it to choose what the mind is told.
        self.when_shown = self.attend  # type: Callable[[list[Tag]], None]
        self.outputs = Outputs()
        self.motion = motion
        self._name = name
        self._walker = None  # type: Walker | None
        self._watched = []  # type: list[list[Any]]  # A tag, its test, and when that was last true.
        self._actions = None  # type: Any
        self._ticks = 0
        self._begin_action()

    def _begin_action(self) -> None:
        """These say what has happened during the last `await`."""
        self.cues = []  # type: list[str]
        self.buttons = []  # type: list[str]
        self.rewarded = self.bumped = False

    # Moves, and other things to await. Each takes at least one tick.

    def drive(self, distance_mm: float, until: "Test" = None) -> Action:
        """Straight on, or back if negative. Gives False if it bumped, or `until()` came true."""
        distance_mm = checks.number(distance_mm, "A distance in mm", -_FURTHEST, _FURTHEST)
        return Action(self._act, checked_test(until), False, self.motion.drive, distance_mm)

    def turn(self, angle_deg: float, until: "Test" = None) -> Action:
        """On the spot: right, or left if negative. Gives False if it did not get round."""
        angle_deg = checks.number(angle_deg, "An angle in degrees", -_FURTHEST, _FURTHEST)
        return Action(self._act, checked_test(until), False, self.motion.turn, angle_deg)

    def wait(self, seconds: "float | None" = None, until: "Test" = None) -> Action:
        """Stand still, for ever if no time is given. Gives True if `until()` came true."""
        seconds = math.inf if seconds is None else checks.seconds(seconds)
        return Action(self._act, checked_test(until), True, self._hold, STILL, seconds)

    def wheels(
        self, left_mm_s: float, right_mm_s: float, seconds: float = 0, until: "Test" = None
    ) -> Action:
        """Run each wheel at its own speed. Gives True if `until()` came true."""
        mm_a_degree = math.pi * self.settings.wheel_mm / 360
        speeds = tuple(
            round(checks.number(speed, "A speed in mm/s", -_TOP_MM_S, _TOP_MM_S) / mm_a_degree)
            for speed in (left_mm_s, right_mm_s)
        )
        seconds = checks.seconds(seconds)
        return Action(self._act, checked_test(until), True, self._hold, speeds, seconds)

    def arm(self, angle_deg: float, speed_dps: float = 300) -> Action:
        """Turn the third motor by an angle. Gives False if something held it back."""
        angle_deg = checks.number(angle_deg, "An angle in degrees", -_FURTHEST, _FURTHEST)
        speed_dps = checks.number(speed_dps, "A speed in degrees a second", 10, _TOP_DPS)
        return Action(self._act, None, None, self._turn_arm, angle_deg, speed_dps)

    def listen(self) -> Action:
        """Stand still and give a range that is free of stray echoes, or None for no echo."""
        return Action(self._act, None, None, self.motion.listen)

    def step(self, side: str, insist: bool = False) -> Action:
        """Go one cell "N", "E", "S" or "W" on the floor that is set. Gives False if it is shut."""
        return Action(self._act, None, None, self.walker.step, side, insist)

    def be_carried(self) -> Action:
        """Call for a hand, until it has been put on the start and a button is pressed."""
        return Action(self._act, None, None, self.walker.be_carried)

    def do(self, awaitable: "Any", until: "Test") -> Action:
        """Await something else, such as a function of your own, but only until `until()`."""
        if not hasattr(awaitable, "__await__"):
            raise AnimatError("Give do() the call of an async function, such as dance(robot).")
        return Action(self._act, checked_test(until), None, awaitable.__await__)

    def _act(self, until: "Test", if_cut: "Any", move: "Any", *arguments: "Any") -> "Move":
        self._begin_action()
        began, steps = self._ticks, move(*arguments)
        result = yield from (cut_short(steps, until, if_cut) if until else steps)
        if self._ticks == began:  # So that a loop that awaits always lets time pass.
            yield STILL
        return result

    def _hold(self, speeds: "tuple[int, int]", seconds: float) -> "Move":
        end = self.t + seconds - 1e-6
        yield speeds
        while self.t < end:
            yield speeds
        return False

    def _turn_arm(self, angle_deg: float, speed_dps: float) -> "Move":
        if self.reading.arm_deg is None:
            raise AnimatError("There is no third motor. Plug one in, or simulate with --kit arm.")
        target, sign = self.reading.arm_deg + angle_deg, math.copysign(1, angle_deg)
        deadline = self.t + 2 * abs(angle_deg) / speed_dps + 2
        try:
            while self.t < deadline and self.reading.arm_deg is not None:
                left = sign * (target - self.reading.arm_deg)
                if left < _ARM_CLOSE_DEG:
                    return True
                speed = min(speed_dps, max(_ARM_CREEP_DPS, left * _ARM_BRAKING))
                self.outputs.arm_dps = int(sign * speed)
                yield STILL
            return False
        finally:
            self.outputs.arm_dps = 0

    # Senses

    range_mm = _sensor("range_mm")
    proximity = _sensor("proximity")
    touched = _sensor("bumped")
    gyro_deg = _sensor("gyro_deg")
    floor_rgb = _sensor("floor_rgb")
    battery_v = _sensor("battery_v")
    left_deg = _sensor("left_deg")
    right_deg = _sensor("right_deg")
    arm_deg = _sensor("arm_deg")

    @property
    def tags(self) -> "list[str]":
        """The names of the tags and cards in view just now, in a hand or on the floor."""
        return sorted({tag.name for tag in self.in_hand + self.underneath})

    @property
    def walker(self) -> "Walker":
        """What keeps the robot's place on the floor. The start is where it first stands."""
        if self._walker is None:
            from animat_robot.tasks.walker import Walker  # Only some tasks need the floor.

            self._walker = Walker(self)
        return self._walker

    @property
    def place(self) -> "str | None":
        """The name of its cell, such as "r0c3", or None while it is lost."""
        return self.walker.place

    def add_cue(self, name: str, test: "Callable[[], object]") -> None:
        """From now on, the cue is shown each time that `test()` becomes true."""
        self._watch(Tag("", checked_name(name), "cue", (name,)), test)

    def add_outcome(self, name: str, test: "Callable[[], object]") -> None:
        """From now on, the outcome comes each time that `test()` becomes true."""
        role = "reward" if name == FOOD else "outcome"
        self._watch(Tag("", checked_name(name), role, ()), test)

    def _watch(self, tag: Tag, test: "Callable[[], object]") -> None:
        earlier = [entry for entry in self._watched if entry[0].name == tag.name]
        if earlier:
            earlier[0][:2] = tag, checked_test(test)
        else:
            self._watched.append([tag, checked_test(test), -math.inf])

    # Light, sound, screen and dashboard

    def light(self, colour: str) -> None:
        if colour not in LIGHTS:
            raise unknown("light", colour, LIGHTS)
        self.outputs.light = colour

    def sound(self, name: str = "beep") -> None:
        if name not in SOUNDS:
            raise unknown("sound", name, SOUNDS)
        self.outputs.sound = name

    def show(self, text: object) -> None:
        """Put a line on the brick's screen, in place of the one before."""
        self.outputs.text = str(text)[:200]

    def plot(self, name: str, value: "float | None") -> None:
        """Draw a line in the dashboard, and fill a column of the export. None leaves a gap."""
        plots, field = self.outputs.plots, "plot." + str(name)
        if field not in plots:
            checked_name(name)
            if len(plots) == MAX_PLOTS:
                raise AnimatError("At most {} names can be plotted.".format(MAX_PLOTS))
        plots[field] = (
            value if value is None else checks.number(value, "What is plotted", -1e15, 1e15)
        )

    # Learning

    def agent(self, actions: "Any", **keywords: "Any") -> "Any":
        """This task's ExpectancyAgent, with all that it has learned before. It is `mind.agent`."""
        if self._actions not in (None, actions):
            raise AnimatError("A task has one agent. Give it all the actions at once.")
        self._actions = actions
        return self.mind.use_actions(actions, self._name, **keywords)

    def attend(self, shown: "list[Tag]") -> None:
        """Tell the mind what was shown: the cues together, then any outcomes."""
        cues = cues_of(shown)
        if cues:
            self.mind.cue(*cues)
            self.sound("cue")
        for tag in shown:
            if tag.role == "reward":
                self.mind.outcome(FOOD)
                self.sound("reward")
            elif tag.role == "outcome":
                self.mind.outcome(tag.name)

    # Functions that the robot calls

    def each_tick(self, function: "Callable[[], object]") -> None:
        """Call it ten times a second, whatever the task awaits, but not during a pause."""
        self.outputs.each_tick.append(function)

    def when_stopped(self, function: "Callable[[], object]") -> None:
        """Call it when a pause or a lost part stops the robot."""
        self.outputs.when_stopped.append(function)

    def on_order(self, verb: str, function: "Callable[[dict[str, Any]], None]") -> None:
        """Call it with each such order from the dashboard. It raises AnimatError to refuse."""
        self.outputs.orders[checked_name(verb)] = function

    # What the controller tells it

    def feel(self, shown: "list[Tag]") -> None:
        """Take in a tick on which the task runs."""
        reading = self.reading
        self._ticks += 1
        if reading.bumped or reading.stalled:
            self.bumped = True
        if reading.buttons:
            self.buttons += reading.buttons
        if self.underneath and any(tag.role == "reward" for tag in self.underneath):
            self.rewarded = True
        for entry in self._watched:
            if entry[1]():
                if self.t - entry[2] > _FLICKER_S:
                    shown = [*shown, entry[0]]
                entry[2] = self.t
        if shown:
            self.be_shown(shown)
        for function in self.outputs.each_tick:
            function()

    def be_shown(self, shown: "Sequence[Tag]") -> None:
        shown = list(shown)
        if self._walker and self._walker.takes_as_answer(shown):
            return
        self.cues += cues_of(shown)
        self.rewarded = self.rewarded or any(tag.role == "reward" for tag in shown)
        self.when_shown(shown)
