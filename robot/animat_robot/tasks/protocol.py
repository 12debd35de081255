"""A conditioning protocol on the robot: it prompts for each trial and records what really came."""

from animat.errors import AnimatError
from animat.mind import OBSTACLE
from animat.tags import checked_name
from animat_robot.tasks.condition import Condition
from animat_robot.tasks.task import cues_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any

    from animat.mind import Mind
    from animat.tags import Tag
    from animat_robot.body import Reading
    from animat_robot.settings import Settings

MAX_TRIALS = 2000
MAX_SECONDS = 86400
UNDO_DEPTH = 5


def _seconds(value: "Any") -> float:
    if not 0 <= value <= MAX_SECONDS:
        raise AnimatError("A trial's times must be from 0 to {} s.".format(MAX_SECONDS))
    return float(value)


def _checked(trial: "Any") -> "dict[str, Any]":
    try:
        outcome_at = trial.get("outcome_at")
        return {
            "cues": [[checked_name(cue), _seconds(at)] for cue, at in trial.get("cues", [])],
            "outcome_at": None if outcome_at is None else _seconds(outcome_at),
            "probe": bool(trial.get("probe")),
            "rest": _seconds(trial.get("rest") or 0),
        }
    except (AttributeError, TypeError, ValueError) as error:
        raise AnimatError("That is not a trial: {}".format(error)) from None


def checked_trials(trials: "Any") -> "list[dict[str, Any]]":
    if not (isinstance(trials, list) and 0 < len(trials) <= MAX_TRIALS):
        raise AnimatError("A robot takes 1 to {} trials at a time.".format(MAX_TRIALS))
    return [_checked(trial) for trial in trials]


def _instruction(trial: "dict[str, Any]") -> str:
    if trial["rest"]:
        return "Rest for {:g} s.".format(trial["rest"])
    onsets = sorted({at for _, at in trial["cues"]})
    steps = [
        "show " + "+".join(cue for cue, at in trial["cues"] if at == onset) for onset in onsets
    ]
    if trial["outcome_at"] is None:
        steps.append("no obstacle")
    else:
        delay = trial["outcome_at"] - max(onsets, default=0.0)
        steps.append("an obstacle" + (" {:g} s later".format(delay) if onsets else ""))
    text = ", then ".join(steps)
    return text[0].upper() + text[1:] + "."


class Protocol(Condition):
    ORDERS = ("protocol", "next", "undo")

    def __init__(self, settings: "Settings", mind: "Mind", rng: "Random") -> None:
        super().__init__(settings, mind, rng)
        self.hint = "Send a protocol"
        self._plan = []  # type: list[dict[str, Any]]
        self._index = 0
        self._before = []  # type: list[tuple[int, dict[str, Any]]]  # The learner before trials.
        self._clear()

    def _clear(self) -> None:
        self._began = None  # type: float | None
        self._ends = None  # type: float | None
        self._seen = []  # type: list[tuple[str, float]]
        self._obstacles = []  # type: list[float]
        self._chance = None  # type: float | None
        self._responded = False

    def obey(self, order: "dict[str, Any]") -> None:
        if order["do"] == "protocol":
            self._plan, self._before = checked_trials(order.get("trials")), []
            self._prompt(0)
        elif order["do"] == "undo":
            self._undo()
        elif self._index < len(self._plan):
            self.mind.interrupt()
            self._record()
        else:
            raise AnimatError("There is no next trial. Send a protocol first.")

    def step(self, reading: "Reading", shown: "list[Tag]", floor: "list[Tag]") -> "tuple[int, int]":
        cues = cues_of(shown)
        if cues and self._index < len(self._plan):
            self._begin(self.mind.t)
            self._chance = self.mind.expect(cues, OBSTACLE)
            self._seen += [(cue, self.mind.t) for cue in cues]
            self._ends = max(self._ends or 0.0, self.mind.t + self.mind.window_s)
        if any(tag.role == "outcome" and tag.name == OBSTACLE for tag in shown):
            self._note_obstacle(self.mind.t)
        speeds = super().step(reading, shown, floor)
        if self._began is not None:
            self._responded = self._responded or self.mode in ("conditioning", "avoiding")
        settled = self.mode == "normal" and not self._watch.unsure
        if self._ends is not None and self.mind.t > self._ends + 0.2 and settled:
            self._record()
        return speeds

    def hold(self, reading: "Reading") -> None:
        super().hold(reading)
        if self._began is not None:  # A trial that was cut short is asked for again.
            self._undo()

    def telemetry(self) -> "dict[str, Any]":
        number = self._index + 1 if self._index < len(self._plan) else None
        return dict(super().telemetry(), trial=number, trials=len(self._plan))

    def _meet_obstacle(self, appeared_at: float) -> None:
        self._note_obstacle(appeared_at)
        super()._meet_obstacle(appeared_at)

    def _note_obstacle(self, appeared_at: float) -> None:
        if self._index < len(self._plan):
            self._obstacles.append(appeared_at)
            trial = self._plan[self._index]
            if trial["outcome_at"] is not None and not trial["cues"]:
                self._begin(appeared_at)

    def _begin(self, t: float) -> None:
        if self._began is None:
            self._began = t
            last_onset = max([at for _, at in self._plan[self._index]["cues"]], default=0.0)
            self._ends = max(self._ends or 0.0, t + last_onset + self.mind.window_s)

    def _prompt(self, index: int) -> None:
        """Ask for this trial. Probes need no one, so they are read on the way."""
        self._clear()
        self._index = index
        while self._index < len(self._plan) and self._plan[self._index]["probe"]:
            cues = [cue for cue, _ in self._plan[self._index]["cues"]]
            self._chance = self.mind.conditioner.predict(cues, OBSTACLE)
            self._emit_trial()
            self._index += 1
        self._chance = None
        trial = self._plan[self._index] if self._index < len(self._plan) else None
        self.hint = _instruction(trial) if trial else "The protocol is done."
        self._before = self._before[-UNDO_DEPTH:]
        self._before.append((self._index, self.mind.conditioner.dump()))
        if trial and trial["rest"]:
            self._ends = self.mind.t + trial["rest"]
        number = self._index + 1 if trial else None
        self.mind.emit("prompt", text=self.hint, number=number, of=len(self._plan), planned=trial)

    def _record(self) -> None:
        self._emit_trial()
        self._prompt(self._index + 1)

    def _emit_trial(self) -> None:
        planned = self._plan[self._index]
        began = self.mind.t if self._began is None else self._began
        seen = [cue for cue, _ in self._seen]
        obstacles = [round(at - began, 1) for at in self._obstacles]
        due = [] if planned["outcome_at"] is None else [at for at in obstacles if at > -1][:1]
        missed = [cue for cue, _ in planned["cues"] if cue not in seen and not planned["probe"]]
        self.mind.emit(
            "trial",
            number=self._index + 1,
            planned=planned,
            cues=[[cue, round(at - began, 1)] for cue, at in self._seen],
            outcome_at=due[0] if due else None,
            missed=missed + ([OBSTACLE] if planned["outcome_at"] is not None and not due else []),
            accidental=[at for at in obstacles if at not in due],
            p=None if self._chance is None else round(self._chance, 4),
            responded=self._responded,
        )

    def _undo(self) -> None:
        """Take back the trial under way, or else the last one."""
        back = 1 if self._began is not None else 2
        if len(self._before) < back:
            raise AnimatError("There is no trial to take back.")
        index, dumped = self._before[-back]
        del self._before[-back:]
        self.mind.take_back(dumped)
        self.mind.report(self.mind.conditioner.cues, OBSTACLE)
        self.mind.emit("undone", number=index + 1)
        self._prompt(index)
