"""Turns each Reading into a Command. The same seed, memory and readings give the same run."""

from animat.errors import AnimatError
from animat.hints import Any
from animat_robot import orders, reports
from animat_robot.body import Command, Reading
from animat_robot.cross_checks import CrossChecks
from animat_robot.motion import STILL
from animat_robot.settings import Settings
from animat_robot.showings import Showings
from animat_robot.supervisor import Supervisor

_SCREEN_EVERY_S = 0.5


class Controller(Supervisor):
    """`records` are those of a memory. The task files in `folder` are offered beside our tasks.

    If it begins `asleep`, the mind's agent is made when it is first needed, or at `mind.wake()`.
    The run is the same either way.
    """

    def __init__(
        self,
        settings: Settings,
        seed: int = 0,
        records: "dict[str, Any] | None" = None,
        paused: bool = False,
        folder: "str | None" = None,
        asleep: bool = False,
    ) -> None:
        super().__init__(settings, seed, records, paused, folder)
        if not asleep:
            self.mind.wake()
        self._checks = CrossChecks(settings, self._go_on_without)
        self._speeds = STILL
        self._showings = Showings()
        self._touched = False
        self._mode = ""
        self._screen = ()  # type: tuple[str, ...]
        self._screen_due = 0.0

    # A tick

    def step(self, reading: Reading) -> Command:
        state_before = self.state
        reading = self._checks.vet(reading, self._speeds, self.task.on_floor)
        if self.settings.touch_is == "cue":
            reading = self._touch_as_button(reading)
        if self.state == "running" and self.slack.tick:
            self.runner.state.t += reading.t - self.reading.t
        self.reading = self.runner.state.reading = reading
        self.slack.tick += 1
        self.motion.update(reading)
        if reading.faults or self.faults:
            self._note_faults(tuple(reading.faults))
        self.events.t = reading.t
        self.slack.taken = self.mind.tick(reading.t)
        if reading.faults or self.state != "running" or self.paused or self.runner.ended:
            self.update_state()
        for order in reading.orders:
            self._obey(order)
            self.update_state()
        speeds = STILL
        shown = self.runner.state.sort_tags(self._showings, self._name_shown_tag)
        if self.state == "running":
            speeds = self.runner.step(shown)
            if self.runner.ended:
                self.update_state()
        outputs, running = self.outputs, self.state == "running"
        if outputs.mode != self._mode:
            self._mode, self._screen_due = outputs.mode, 0.0
            self.events.emit("mode", mode=outputs.mode)
        if len(outputs.orders) != self.verbs_told:
            self.verbs_told = len(outputs.orders)
            self.events.emit("offers")
        if reading.t >= self._screen_due or self.state != state_before:
            self._screen, self._screen_due = reports.screen_lines(self), reading.t + _SCREEN_EVERY_S
        sound, outputs.sound = outputs.sound, None
        self._speeds = left_dps, right_dps = speeds if running else STILL
        arm_dps = outputs.arm_dps if running else 0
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
        self.events.notify(text)
        self.outputs.sound = "beep"

    def _note_faults(self, faults: "tuple[str, ...]") -> None:
        self.mind.interrupt()
        for fault in faults:
            if fault not in self.faults:
                self.events.emit("fault", text=fault)
                self.outputs.sound = "help"
        self.faults = faults

    def _obey(self, order: "dict[str, Any]") -> None:
        error = None
        try:
            orders.obey(self, order)
        except AnimatError as refusal:
            error = str(refusal)
        if "id" in order:
            self.events.emit("ack", id=order["id"], ok=error is None, error=error)
        elif error:
            self.events.notify(error)
        self._screen_due = 0.0

    def _name_shown_tag(self, tag_id: str) -> bool:
        """True if a name was waiting for the next tag."""
        naming, self.naming = self.naming, None
        if naming:
            try:
                self.name_tag(tag_id, *naming)
            except AnimatError as refusal:
                self.events.notify(str(refusal))
        return bool(naming)

    # Reports

    def telemetry(self) -> "dict[str, Any]":
        """The flat telemetry object, as of the last tick."""
        return reports.telemetry(self)

    def status(self) -> "dict[str, Any]":
        """What changes seldom: the task, what it offers, the settings and the parameters."""
        return reports.status(self)

    def take_events(self) -> "list[dict[str, Any]]":
        """What has happened since the last call, oldest first."""
        return self.events.take()
