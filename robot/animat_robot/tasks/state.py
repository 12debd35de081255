"""What lies behind `robot`: all that a running task senses, and the parts that it works."""

import math

from animat.events import Events
from animat.hints import Any, Callable, Sequence
from animat.memory.records import Notes
from animat.mind import FOOD, Mind
from animat.tags import Tag
from animat_robot.body import Reading
from animat_robot.catalogue import Task
from animat_robot.motion import Motion
from animat_robot.settings import Settings
from animat_robot.showings import Showings
from animat_robot.slack import Slack
from animat_robot.tasks.outputs import TaskOutputs

_FLICKER_S = 0.5  # A test that is false for less than this has stayed true.
_GAP_S = 1.5  # A sensor that is fitted may give nothing for this long, as it changes its mode.


def cues_of(shown: "list[Tag]") -> "list[str]":
    return sorted({cue for tag in shown if tag.role == "cue" for cue in tag.cues})


class During:
    """What has happened during one `await`."""

    bumped = rewarded = False

    def __init__(self) -> None:
        self.cues = []  # type: list[str]
        self.buttons = []  # type: list[str]


class TaskState:
    """The controller fills it on each tick. Our own tasks may read it."""

    def __init__(
        self,
        task: Task,
        settings: Settings,
        mind: Mind,
        motion: Motion,
        events: Events,
        notes: Notes,
        slack: Slack,
    ) -> None:
        self.task, self.settings, self.mind, self.motion = task, settings, mind, motion
        self.events, self.outputs = events, TaskOutputs(events)
        self.notes, self.slack = notes, slack  # The first is what it knows of the floor.
        self.t = 0.0  # How long the task has run, without its pauses.
        self.ticks = 0
        self.reading = Reading(0.0, 0, 0)
        self.in_hand = []  # type: list[Tag]  # The tags and cards in view just now,
        self.underneath = []  # type: list[Tag]  # and those that lie under the robot.
        self.cards = ()  # type: tuple[str, ...]  # The ids of those that a floor of tape has read.
        self.given, self.given_at = "", -math.inf  # The last cue that the operator gave.
        self.during = During()  # The last `await`.
        self.early = self.during  # type: During | None  # What comes before the first counts in it.
        self.under_way = []  # type: list[During]  # One `await` may hold others.
        self.when_shown = self.attend  # type: Callable[[list[Tag]], None]
        #: Sees them first. It gives True if they answer the robot's call for a hand.
        self.takes_as_answer = lambda shown: False  # type: Callable[[list[Tag]], bool]
        self._watched = []  # type: list[list[Any]]  # A tag, its test, and when that was last true.
        self._sensed = {}  # type: dict[str, tuple[Any, float]]  # Each good value, and its time.

    def steady(self, sense: str) -> "Any":
        """The reading of one of the task's `senses`, or after a bad read the one before."""
        value, at = self._sensed.get(sense, (None, -math.inf))
        return value if self.t - at < _GAP_S else getattr(self.reading, sense)

    @property
    def is_waking(self) -> bool:
        """A sensor that the task reads may be about to give its first value."""
        return self.t < _GAP_S and len(self._sensed) < len(self.task.senses)

    def watch(self, tag: Tag, test: "Callable[[], object]") -> None:
        """From now on, the tag is shown each time that `test()` becomes true."""
        earlier = [entry for entry in self._watched if entry[0].name == tag.name]
        if earlier:
            earlier[0][:2] = tag, test
        else:
            self._watched.append([tag, test, -math.inf])

    def attend(self, shown: "list[Tag]") -> None:
        """Tell the mind what was shown: the cues together, then any outcomes."""
        cues = cues_of(shown)
        if cues:
            self.mind.cue(*cues)
            self.outputs.sound, self.slack.taken = "cue", True
        for tag in shown:
            if tag.role == "reward":
                self.mind.outcome(FOOD)
                self.outputs.sound = "reward"
            elif tag.role == "outcome":
                self.mind.outcome(tag.name)

    def sort_tags(self, showings: Showings, takes_name: "Callable[[str], bool]") -> "list[Tag]":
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
                source = tag_id.partition(":")[0]
                faces_floor = self.settings.faces_floor(source, self.task.on_floor)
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
        self.ticks += 1
        for sense in self.task.senses:
            if getattr(reading, sense) is not None:
                self._sensed[sense] = getattr(reading, sense), self.t
        if reading.bumped or reading.stalled or reading.buttons or self.underneath:
            for during in self.under_way or [self.during]:
                during.bumped = during.bumped or reading.bumped or reading.stalled
                during.buttons += reading.buttons
            self._note_rewards(self.underneath)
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
        if self.takes_as_answer(shown):
            return
        for during in self.under_way or [self.during]:
            during.cues += cues_of(shown)
        self._note_rewards(shown)
        self.when_shown(shown)

    def _note_rewards(self, tags: "list[Tag]") -> None:
        if any(tag.role == "reward" for tag in tags):
            for during in self.under_way or [self.during]:
                during.rewarded = True
