"""The `robot` that every task is given. docs/tasks.md describes it for those who write tasks.

Distances are in millimetres, times in seconds, and angles in degrees, clockwise from above.
"""

import math
from operator import attrgetter

from animat import checks
from animat.errors import AnimatError, unknown
from animat.mind import FOOD
from animat.tags import Tag, checked_name
from animat_robot.tasks.actions import Action, checked_test
from animat_robot.tasks.moves import Moves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from random import Random
    from typing import Any

    from animat.mind import Mind
    from animat_robot.motion import Motion
    from animat_robot.settings import Settings
    from animat_robot.showings import Showings
    from animat_robot.tasks.walker import Walker

LIGHTS = ("off", "green", "amber", "red")
SOUNDS = ("beep", "cue", "alert", "reward", "help")
MAX_PLOTS = 20
MAX_PLOTTED_A_TICK = 80  # Values of one name.

_FLICKER_S = 0.5  # A test that is false for less than this has stayed true.


def cues_of(shown: "list[Tag]") -> "list[str]":
    return sorted({cue for tag in shown if tag.role == "cue" for cue in tag.cues})


def _sensor(field: str) -> "Any":
    """An attribute that is read straight from this tick's Reading."""
    return property(attrgetter("reading." + field))


class TaskOutputs:
    """What the task has asked for, for the controller to pass on."""

    def __init__(self) -> None:
        self.light = "green"
        self.sound = None  # type: str | None  # It is played once.
        self.text = ""
        self.plots = {}  # type: dict[str, float | None]
        self.orders = {}  # type: dict[str, Callable[[dict[str, Any]], None]]
        self.each_tick = []  # type: list[Callable[[], object]]
        self.when_stopped = []  # type: list[Callable[[], object]]
        self.telemetry = []  # type: list[Callable[[], dict[str, Any]]]


class Robot(Moves):
    def __init__(
        self, name: str, settings: "Settings", mind: "Mind", motion: "Motion", rng: "Random"
    ) -> None:
        super().__init__(settings, motion)
        self.mind, self.random = mind, rng
        self.mode = "running"  # A word or two for onlookers.
        self.in_hand = []  # type: list[Tag]  # The tags and cards in view just now,
        self.underneath = []  # type: list[Tag]  # and those that lie under the robot.
        self.cards = ()  # type: tuple[str, ...]  # The ids of those that a floor of tape has read.
        #: Gets what is newly shown. Replace it to choose what the mind is told.
        self.when_shown = self.attend  # type: Callable[[list[Tag]], None]
        self.outputs = TaskOutputs()
        self._name = name
        self._walker = None  # type: Walker | None
        self._watched = []  # type: list[list[Any]]  # A tag, its test, and when that was last true.
        self._actions = None  # type: Any
        self._told_of_flood = False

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
        """The names of the tags and cards in view just now, and of those read in this cell."""
        names = {tag.name for tag in self.in_hand + self.underneath}
        return sorted(names | self._walker.tags_here if self._walker else names)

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

    # On the floor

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

    def step(self, side: str, insist: bool = False) -> Action:
        """Go one cell "N", "E", "S" or "W" on the floor that is set. Gives False if it is shut."""
        return Action(self._act, None, None, self.walker.step, side, insist)

    def be_carried(self) -> Action:
        """Call for a hand, until it has been put on the start and a button is pressed."""
        return Action(self._act, None, None, self.walker.be_carried)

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
        self._report_plotted(field)

    def _report_plotted(self, field: str) -> None:
        """Telemetry is only a sample, so each value is an event too. A tick's names share one."""
        events, value = self.mind.events, self.outputs.plots[field]
        if events and events[-1]["kind"] == "plot" and field not in events[-1]:
            events[-1][field] = value
        elif len(events) < MAX_PLOTTED_A_TICK:
            self.mind.emit("plot", **{field: value})
        elif not self._told_of_flood:
            self._told_of_flood = True
            text = "Only {} plotted values are kept between two awaits. Add await robot.wait(0.1)."
            self.mind.emit("notice", text=text.format(MAX_PLOTTED_A_TICK))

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

    def sort_tags(
        self, showings: "Showings", on_floor: bool, takes_name: "Callable[[str], bool]"
    ) -> "list[Tag]":
        """Note what is in view, and give what has newly been shown by hand."""
        reading, tags = self.reading, self.mind.tags
        shown, self.in_hand, self.underneath = [], [], []
        if reading.tags or self.cards:
            in_view = [*reading.tags, *self.cards]
            arrived = showings.new(in_view, reading.t)
            # A tag that is read with the order to name the next one was shown before that.
            early = any(order.get("do") == "name_tag" for order in reading.orders)
            for tag_id in in_view:
                if tag_id in arrived and not early and takes_name(tag_id):
                    continue
                faces_floor = self.settings.faces_floor(tag_id.partition(":")[0], on_floor)
                tag = tags.find(tag_id, faces_floor)
                if tag.role == "place" or (faces_floor and tag.role == "reward"):
                    self.underneath.append(tag)
                else:
                    self.in_hand.append(tag)
                    if tag_id in arrived:
                        shown.append(tag)
        for button in reading.buttons:
            shown.append(tags.find("button:" + button))
        return shown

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
