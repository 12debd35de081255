"""Turns each Reading into a Command. The same seed, memory and readings give the same run."""

import random

from animat.errors import AnimatError, unknown
from animat.learners import COMPASS
from animat.mind import Mind
from animat_robot import orders, reports, tasks
from animat_robot.body import Command, Reading
from animat_robot.cross_checks import CrossChecks
from animat_robot.motion import STILL, Motion
from animat_robot.showings import Showings
from animat_robot.tasks.robot import Robot
from animat_robot.tasks.runner import Runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401
    from typing import Any

    from animat_robot.settings import Settings

FAILED, FINISHED = "failed", "finished"  # The modes of a task that has ended.

_SCREEN_EVERY_S = 0.5
_MOST_EVENTS_AT_A_FAULT = 100  # A loop that never awaits may have made thousands.


class Controller:
    """`records` are those of a memory. The task files in `folder` are offered beside our tasks."""

    def __init__(
        self,
        settings: "Settings",
        seed: int = 0,
        records: "dict[str, Any] | None" = None,
        paused: bool = False,
        folder: "str | None" = None,
    ) -> None:
        self.settings = settings
        self.seed = seed
        self.mind = Mind(settings.preset, seed, records, settings.expectancy, settings.conditioning)
        self.stopped = paused  # By a person. Only a start undoes that.
        self.paused = paused  # It is stopped, has finished, or waits to be put on the start.
        #: Raises AnimatError for a task file that must not run. The desktop knows of more mistakes.
        self.check_file = lambda path: None  # type: Callable[[str], object]
        self.state = "paused" if paused else "running"
        self.naming = None  # type: tuple[str, str] | None  # The next tag's name and role.
        self.faults = ()  # type: tuple[str, ...]  # Of the devices.
        first = tasks.find(settings.task, folder)
        self.tasks = {task.name: task for task in [*tasks.listed(folder), first]}
        self.task_names = [*tasks.NAMES, *sorted(set(self.tasks).difference(tasks.NAMES))]
        #: Those that can be chosen with no desktop.
        self.choices = [name for name in self.task_names if not self.tasks[name].begun_by]
        self._rng = random.Random(seed)
        self._motion = Motion(settings)
        self._checks = CrossChecks(settings, self._go_on_without)
        self._speeds = STILL
        self._showings = Showings()
        self._reading = Reading(0.0, 0, 0)
        self.ticks = 0
        self._touched = False
        self._mode = ""
        self.light = "off"
        self._screen = ()  # type: tuple[str, ...]
        self._screen_due = 0.0
        self.begin_task(first.name)

    if TYPE_CHECKING:
        runner = None  # type: Any

    # Tasks

    def check_task(self, name: "Any") -> tasks.Task:
        """The task as it is now, if it can be begun. Only listed tasks can, never any path."""
        if name not in self.task_names:
            raise unknown("task", name, self.task_names)
        task = tasks.find(self.tasks[name].path or name)
        if task.path:
            self.check_file(task.path)
        if task.on_floor:
            from animat_robot.floors.kinds import check_floor  # Only some tasks need it.

            check_floor(self.settings)
        return task

    def begin_task(self, name: str) -> None:
        """Begin it from its top, with all that has been learned. A file is read again."""
        self.task = self.tasks[name] = self.check_task(name)
        self.task_name = name
        if hasattr(self, "runner"):
            self.runner.close()
        self.mind.begin_task()
        agent = name if self.task.path else ""  # Our tasks share one.
        known = self.mind.agents
        self.mind.use_actions(known.get(agent, COMPASS), agent)
        self.mind.emit("task", task=name)
        if agent not in known and len(known) > 1:  # It may be one of those, renamed.
            others = ", ".join(sorted(known)[1:])
            text = "{} is new to this memory. Any links learned as {} stay with that name."
            self.mind.emit("notice", text=text.format(name, others))
        self.robot = Robot(name, self.settings, self.mind, self._motion, self._rng)
        self.robot.reading = self._reading
        self.runner = Runner(self.task, self.robot)
        self._verbs, self._end_told = len(self.robot.outputs.orders), False

    def fail(self, error: AnimatError) -> None:
        """End the task, and show this as its mistake."""
        self.runner.error, self._end_told = None, False
        self.runner.fail(error)

    @property
    def fault(self) -> "str | None":
        """Why the robot cannot go on: a lost device, or a mistake in the task."""
        if self.faults:
            return self.faults[0]
        return str(self.runner.error) if self.runner.error else None

    # A tick

    def step(self, reading: Reading) -> Command:
        reading = self._checks.vet(reading, self._speeds, self.task.on_floor)
        if self.settings.touch_is == "cue":
            reading = self._touch_as_button(reading)
        if self.state == "running" and self.ticks:
            self.robot.t += reading.t - self._reading.t
        self._reading = self.robot.reading = reading
        self.ticks += 1
        self._motion.update(reading)
        if reading.faults or self.faults:
            self._note_faults(tuple(reading.faults))
        self.mind.tick(reading.t)
        if reading.faults or self.state != "running" or self.paused or self.runner.ended:
            self._update_state()
        for order in reading.orders:
            self._obey(order)
            self._update_state()
        robot, speeds = self.robot, STILL
        shown = robot.sort_tags(self._showings, self.task.on_floor, self._name_shown_tag)
        if self.state == "running":
            speeds = self.runner.step(shown)
            if self.runner.ended:
                self._update_state()
        outputs, running = robot.outputs, self.state == "running"
        if robot.mode != self._mode:
            self._mode, self._screen_due = robot.mode, 0.0
            self.mind.emit("mode", mode=reports.mode_text(self))
        if len(outputs.orders) != self._verbs:
            self._verbs = len(outputs.orders)
            self.mind.emit("offers")
        if reading.t >= self._screen_due:
            self._screen, self._screen_due = reports.screen_lines(self), reading.t + _SCREEN_EVERY_S
        self.light = outputs.light if running else "amber"
        sound, outputs.sound = outputs.sound, None
        self._speeds = left_dps, right_dps = speeds if running else STILL
        arm_dps = robot.arm_dps if running else 0
        return Command(left_dps, right_dps, self.light, sound, self._screen, arm_dps)

    def _touch_as_button(self, reading: Reading) -> Reading:
        was_touched, self._touched = self._touched, reading.bumped
        if reading.bumped:
            pressed = () if was_touched else ("touch",)
            return reading.but(bumped=False, buttons=(*reading.buttons, *pressed))
        return reading

    def _go_on_without(self, text: str) -> None:
        """A part has failed. It may have missed an outcome, so the trial under way is dropped."""
        self.mind.interrupt()
        self.mind.emit("notice", text=text)
        self.robot.sound("beep")

    def _note_faults(self, faults: "tuple[str, ...]") -> None:
        self.mind.interrupt()
        for fault in faults:
            if fault not in self.faults:
                self.mind.emit("fault", text=fault)
                self.robot.sound("help")
        self.faults = faults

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

    def _update_state(self) -> None:
        runner = self.runner
        if runner.ended and not self._end_told:
            self._tell_end()
        failed = runner.ended and not self.paused
        state = "halted" if self.faults or failed else "paused" if self.paused else "running"
        if state != self.state:
            self.state, self._screen_due = state, 0.0
            self.mind.interrupt()
            self.mind.emit("state", state=state)
            if state != "running":
                self.mind.carried()
                runner.stop()

    def _tell_end(self) -> None:
        runner, self._end_told, self._screen_due = self.runner, True, 0.0
        events, now = self.mind.events, round(self.mind.t, 2)
        del events[sum(event["t"] < now for event in events) + _MOST_EVENTS_AT_A_FAULT :]
        self.mind.begin_task()
        if runner.error:
            self.robot.mode, self.robot.outputs.sound = FAILED, "help"
            self.mind.emit("fault", text=str(runner.error), **runner.whereabouts())
        else:
            self.robot.mode, self.paused = FINISHED, True
            self.mind.emit("notice", text="{} has finished.".format(self.task_name))

    def _name_shown_tag(self, tag_id: str) -> bool:
        """True if a name was waiting for the next tag."""
        naming, self.naming = self.naming, None
        if naming:
            try:
                self.name_tag(tag_id, *naming)
            except AnimatError as refusal:
                self.mind.emit("notice", text=str(refusal))
        return bool(naming)

    def name_tag(self, tag_id: str, name: str, role: str) -> None:
        mind, old = self.mind, self.mind.tags.find(tag_id, self.task.on_floor)
        tag = mind.tags.name(tag_id, name, role)
        if self.naming and self.naming[0] == name:  # Any other name goes on waiting.
            self.naming = None
        text = "{} is now the {} {}.".format(tag_id, tag.role, tag.name)
        left = [cue for cue in old.cues if cue not in tag.cues]
        if any(cue in mind.conditioner.cues or mind.is_command(cue) for cue in left):
            text += " What was learned stays with the name {}.".format(old.name)
        mind.emit("notice", text=text)
        self.robot.sound("beep")

    # Reports

    def telemetry(self) -> "dict[str, Any]":
        """The flat telemetry object, as of the last tick."""
        return reports.telemetry(self)

    def status(self) -> "dict[str, Any]":
        """What changes seldom: the task, what it offers, the settings and the parameters."""
        return reports.status(self)

    def take_events(self) -> "list[dict[str, Any]]":
        """What has happened since the last call, oldest first."""
        events, self.mind.events = self.mind.events, []
        return events
