"""Which task the robot has, and whether it runs. Orders change this, and reports tell of it."""

import random

from animat.errors import AnimatError, unknown
from animat.events import Events
from animat.learners import COMPASS
from animat.memory.checkpoints import RecordStore
from animat.mind import Mind
from animat_robot import catalogue, tasks
from animat_robot.body import Reading
from animat_robot.motion import Motion
from animat_robot.slack import Slack
from animat_robot.tasks.runner import Runner
from animat_robot.tasks.state import TaskState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable  # noqa: F401
    from typing import Any

    from animat_robot.settings import Settings

FAILED, FINISHED = "failed", "finished"  # The modes of a task that has ended.
_MOST_EVENTS_AT_A_FAULT = 100  # A loop that never awaits may have made thousands.


class Supervisor:
    def __init__(
        self,
        settings: "Settings",
        seed: int,
        records: "dict[str, Any] | None",
        paused: bool,
        folder: "str | None",
    ) -> None:
        self.settings = settings
        self.seed = seed
        self.events, self.store, self.slack = Events(), RecordStore(records or {}), Slack()
        keywords, emit = (settings.expectancy, settings.conditioning), self.events.emit
        self.mind = Mind(settings.preset, seed, self.store, *keywords, emit=emit, asleep=True)
        self.stopped = paused  # By a person. Only a start undoes that.
        self.paused = paused  # It is stopped, has finished, or waits to be put on the start.
        #: Raises AnimatError for a task file that must not run. The desktop knows of more mistakes.
        self.check_file = lambda path: None  # type: Callable[[str], object]
        self.state = "paused" if paused else "running"
        self.naming = None  # type: tuple[str, str] | None  # The next tag's name and role.
        self.faults = ()  # type: tuple[str, ...]  # Of the devices.
        first = tasks.titled(settings.task, folder)
        self.tasks = {task.name: task for task in [*tasks.listed(folder), first]}
        self.task_names = [*catalogue.NAMES, *sorted(set(self.tasks).difference(catalogue.NAMES))]
        #: Those that can be chosen with no desktop.
        self.choices = [name for name in self.task_names if not self.tasks[name].begun_by]
        self._rng = random.Random(seed)
        self.motion = Motion(settings)
        self.reading = Reading(0.0, 0, 0)  # The latest.
        self.begin_task(first.name)

    if TYPE_CHECKING:
        runner = None  # type: Any

    def check_task(self, name: "Any") -> catalogue.Task:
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
        if self.task.path:
            self.mind.wake()
        self.events.emit("task", task=name)
        if agent not in known and len(known) > 1:  # It may be one of those, renamed.
            others = ", ".join(sorted(known)[1:])
            text = "{} is new to this memory. Any links learned as {} stay with that name."
            self.events.notify(text.format(name, others))
        shared = self.mind, self.motion, self.events, self.store.notes, self.slack
        state = TaskState(self.task, self.settings, *shared)
        state.reading, self.outputs = self.reading, state.outputs
        self.runner = Runner(state, self._rng)
        self.robot = self.runner.robot
        self.verbs_told, self._end_told = len(self.outputs.orders), False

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

    @property
    def light(self) -> str:
        return self.outputs.light if self.state == "running" else "amber"

    def update_state(self) -> None:
        runner = self.runner
        if runner.ended and not self._end_told:
            self._tell_end()
        failed = runner.ended and not self.paused
        state = "halted" if self.faults or failed else "paused" if self.paused else "running"
        if state != self.state:
            self.state = state
            self.mind.interrupt()
            self.events.emit("state", state=state)
            if state != "running":
                self.mind.carried()
                runner.stop()

    def _tell_end(self) -> None:
        runner, self._end_told = self.runner, True
        events, now = self.events.pending, round(self.events.t, 2)
        del events[sum(event["t"] < now for event in events) + _MOST_EVENTS_AT_A_FAULT :]
        self.mind.begin_task()
        if runner.error:
            self.outputs.mode, self.outputs.sound = FAILED, "help"
            whereabouts = getattr(runner.error, "whereabouts", {})
            self.events.emit("fault", text=str(runner.error), **whereabouts)
        else:
            self.outputs.mode, self.paused = FINISHED, True
            self.events.notify("{} has finished.".format(self.task_name))

    def name_tag(self, tag_id: str, name: str, role: str) -> None:
        mind, old = self.mind, self.mind.tags.find(tag_id, self.task.on_floor)
        tag = mind.tags.name(tag_id, name, role)
        if self.naming and self.naming[0] == name:  # Any other name goes on waiting.
            self.naming = None
        text = "{} is now the {} {}.".format(tag_id, tag.role, tag.name)
        left = [cue for cue in old.cues if cue not in tag.cues]
        if any(cue in mind.conditioner.cues or mind.is_command(cue) for cue in left):
            text += " What was learned stays with the name {}.".format(old.name)
        self.events.notify(text)
        self.outputs.sound = "beep"
