"""Turns each Reading into a Command. The same seed, memory and readings give the same run."""

import importlib
import random

from animat.errors import AnimatError
from animat.mind import FOOD, Mind
from animat.tags import Tag
from animat.version import __version__
from animat_robot import orders
from animat_robot.body import Command
from animat_robot.settings import TASKS
from animat_robot.showings import Showings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat_robot.body import Reading
    from animat_robot.settings import Settings
    from animat_robot.tasks.task import Task  # noqa: F401

_SCREEN_EVERY_S = 0.5


class Controller:
    def __init__(
        self,
        settings: "Settings",
        seed: int = 0,
        records: "dict[str, Any] | None" = None,
        paused: bool = False,
    ) -> None:
        self.settings = settings
        self.seed = seed
        self.mind = Mind(settings.preset, seed, records, settings.expectancy, settings.conditioning)
        self.paused = paused
        self.state = "paused" if paused else "running"
        self.naming = None  # type: tuple[str, str] | None  # The next tag's name and role.
        self.given = []  # type: list[Tag]  # Cues and rewards that the operator gave this tick.
        self._rng = random.Random(seed)
        self._showings = Showings()
        self._reading = None  # type: Reading | None
        self._ticks = 0
        self._faults = ()  # type: tuple[str, ...]
        self._mode = ""
        self._light = "off"
        self._screen = ()  # type: tuple[str, ...]
        self._screen_due = 0.0
        self.begin_task(settings.task)

    def begin_task(self, name: str) -> None:
        module = importlib.import_module("animat_robot.tasks." + name)  # Only the one in use.
        self.task = getattr(module, name.title())(self.settings, self.mind, self._rng)  # type: Task
        self.task_name = name
        self.mind.begin_task()
        self.mind.emit("task", task=name)

    def step(self, reading: "Reading") -> Command:
        self._reading = reading
        self._ticks += 1
        if reading.faults:
            self.mind.interrupt()
        self.mind.tick(reading.t)
        for order in reading.orders:
            self._obey(order)
        self._update_state(tuple(reading.faults))
        shown, floor = self._sort_tags(reading)
        task = self.task
        if self.state == "running":
            left_dps, right_dps = task.step(reading, shown, floor)
            self._light = task.light
        else:
            task.hold(reading)
            left_dps = right_dps = 0
            self._light = "amber"
        if task.mode != self._mode:
            self._mode, self._screen_due = task.mode, 0.0
            self.mind.emit("mode", mode=task.mode)
        if reading.t >= self._screen_due:
            self._screen, self._screen_due = self._screen_lines(), reading.t + _SCREEN_EVERY_S
        sound, task.sound = task.sound, None
        return Command(left_dps, right_dps, self._light, sound, self._screen)

    def _obey(self, order: "dict[str, Any]") -> None:
        error = None
        try:
            orders.obey(self, order)
        except AnimatError as refusal:
            error = str(refusal)
        if "id" in order:
            self.mind.emit("ack", id=order["id"], ok=error is None, error=error)
        elif error:
            self.mind.emit("notice", text=error)
        self._screen_due = 0.0

    def _update_state(self, faults: "tuple[str, ...]") -> None:
        for fault in faults:
            if fault not in self._faults:
                self.mind.emit("fault", text=fault)
                self.task.sound = "help"
        self._faults = faults
        state = "halted" if faults else "paused" if self.paused else "running"
        if state != self.state:
            self.state, self._screen_due = state, 0.0
            self.mind.interrupt()
            self.mind.emit("state", state=state)

    def _sort_tags(self, reading: "Reading") -> "tuple[list[Tag], list[Tag]]":
        """What was newly shown by hand, and what lies under the robot."""
        shown, self.given = self.given, []
        floor = []  # type: list[Tag]
        if reading.tags:
            arrived = self._showings.new(reading.tags, reading.t)
            for tag_id in reading.tags:
                if self.naming and tag_id in arrived:
                    self.name_tag(tag_id, *self.naming)
                    continue
                on_floor = self.settings.faces_floor(tag_id.partition(":")[0], self.task_name)
                tag = self.mind.tags.find(tag_id, on_floor)
                if tag.role == "place" or (on_floor and tag.role == "reward"):
                    floor.append(tag)
                elif tag_id in arrived:
                    shown.append(tag)
        for button in reading.buttons:
            shown.append(self.mind.tags.find("button:" + button))
        return shown, floor

    def name_tag(self, tag_id: str, name: str, role: str) -> None:
        self.naming = None
        try:
            tag = self.mind.tags.name(tag_id, name, role)
            text = "{} is now the {} {}.".format(tag_id, tag.role, tag.name)
        except AnimatError as refusal:
            text = str(refusal)
        self.mind.emit("notice", text=text)
        self.task.sound = "beep"

    def give(self, role: str, name: str = FOOD) -> None:
        """The operator stands in for a tag."""
        self.given.append(Tag("", name, role, tuple(self.mind.tags.cues_in(name))))

    def _screen_lines(self) -> "tuple[str, ...]":
        mind = self.mind
        lines = [self.task_name, self.task.mode if self.state == "running" else self.state]
        if mind.decision.get("cost") is not None:
            lines.append("cost {:.1f}".format(mind.decision["cost"]))
        if mind.p_reward is not None:
            lines.append("P {:.2f}".format(mind.p_reward))
        hint = "Show the tag for " + self.naming[0] if self.naming else self.task.hint
        return tuple(line for line in [*lines, *(self._faults or [hint])] if line)

    def telemetry(self) -> "dict[str, Any]":
        """The flat telemetry object, as of the last tick."""
        mind, reading = self.mind, self._reading
        range_mm, battery_v = (reading.range_mm, reading.battery_v) if reading else (None, None)
        return dict(
            self.task.telemetry(),
            t=round(mind.t, 2),
            seq=self._ticks,
            task=self.task_name,
            state=self.state,
            mode=self.task.mode,
            light=self._light,
            cost=_rounded(mind.decision.get("cost"), 2),
            vbp=_rounded(mind.decision.get("vbp"), 2),
            p_reward=_rounded(mind.p_reward, 3),
            range_cm=None if range_mm is None else range_mm / 10,
            battery_v=_rounded(battery_v, 2),
            fault=self._faults[0] if self._faults else None,
        )

    def take_events(self) -> "list[dict[str, Any]]":
        """What has happened since the last call, oldest first."""
        return self.mind.take_events()

    def status(self) -> "dict[str, Any]":
        """What changes seldom: the task, the settings and the learners' parameters."""
        settings = self.settings.public()
        settings["expectancy"] = self.mind.agent.parameters
        settings["conditioning"] = self.mind.conditioner.parameters
        return {
            "version": __version__,
            "task": self.task_name,
            "tasks": list(TASKS),
            "settings": settings,
        }


def _rounded(value: "float | None", digits: int) -> "float | None":
    return None if value is None else round(value, digits)
