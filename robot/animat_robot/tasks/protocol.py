"""A conditioning protocol on the robot: it prompts for each trial and records what really came."""

from animat.errors import AnimatError
from animat.hints import Any
from animat.memory.checkpoints import Checkpoint
from animat.mind import OBSTACLE
from animat.tags import Tag, checked_name
from animat_robot.tasks.condition import Rover
from animat_robot.tasks.robot import Robot
from animat_robot.tasks.state import cues_of

MAX_TRIALS = 2000
MAX_SECONDS = 86400
UNDO_DEPTH = 5
_LATE_S = 2.0  # An obstacle may come this long after it was asked for.


async def main(robot: "Robot") -> None:
    await PromptingRover(robot).live()


def check(order: "dict[str, Any]") -> None:
    checked_trials(order.get("trials"))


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


class PromptingRover(Rover):
    """The rover of `condition`, which also prompts for trials and records them."""

    def __init__(self, robot: "Robot") -> None:
        super().__init__(robot)
        self._plan = []  # type: list[dict[str, Any]]
        self._index = 0
        self._before = []  # type: list[tuple[int, Checkpoint]]  # The mind before each trial.
        self._last = [], 0.0  # type: tuple[list[str], float]  # A trial's cues, and their chance.
        self._clear()
        robot.show("Send a protocol")
        robot.on_order("protocol", self._load)
        robot.on_order("next", self._next)
        robot.on_order("undo", self._undo)
        self._state.outputs.telemetry.append(self._telemetry)

    def _clear(self) -> None:
        self._began = None  # type: float | None
        self._ends = None  # type: float | None
        self._seen = []  # type: list[tuple[str, float]]
        self._obstacles = []  # type: list[float]
        self._chance = None  # type: float | None  # Of the obstacle, before the trial taught it.
        self._responded = False
        self._taught_since = False  # Cues have come after the protocol's end.

    def _load(self, order: "dict[str, Any]") -> None:
        self._plan, self._before = checked_trials(order.get("trials")), []
        self._prompt(0)

    def _next(self, order: "dict[str, Any]") -> None:
        if self._index >= len(self._plan):
            raise AnimatError("There is no next trial. Send a protocol first.")
        self.mind.interrupt()
        self._record()

    def heed(self, shown: "list[Tag]") -> None:
        cues, mind = cues_of(shown), self.mind
        if cues and self._index < len(self._plan):
            self._begin(mind.t)
            self._chance = mind.expect(OBSTACLE, cues)
            self._seen += [(cue, mind.t) for cue in cues]
            self._ends = max(self._ends or 0.0, mind.t + mind.window_s)
        elif cues:
            self._taught_since = True
        if any(tag.role == "outcome" and tag.name == OBSTACLE for tag in shown):
            self._note_obstacle(mind.t)
        super().heed(shown)

    def look(self) -> None:
        super().look()
        mode = self.robot.mode
        if self._began is not None and mode in ("conditioning", "avoiding"):
            self._responded = True
        settled = mode == "normal" and not self.watch.unsure
        if self._ends is not None and self.mind.t > self._ends + 0.2 and settled:
            self._record()

    def calm_down(self) -> None:
        super().calm_down()
        if self._began is not None:  # A trial that was cut short is asked for again.
            self._undo({})

    def _telemetry(self) -> "dict[str, Any]":
        number = self._index + 1 if self._index < len(self._plan) else None
        return {"trial": number, "trials": len(self._plan)}

    def meet_obstacle(self, appeared_at: float) -> None:
        self._note_obstacle(appeared_at)
        super().meet_obstacle(appeared_at)

    def _note_obstacle(self, appeared_at: float) -> None:
        if self._index < len(self._plan):
            self._obstacles.append(appeared_at)
            trial = self._plan[self._index]
            if trial["outcome_at"] is not None and not trial["cues"]:
                self._begin(appeared_at)

    def _begin(self, t: float) -> None:
        if self._began is None:
            self._began = t
            self.mind.conditioner.interrupt()  # The wait for the person is no part of the protocol.
            trial = self._plan[self._index]
            lasts = max([at for _, at in trial["cues"]], default=0.0) + self.mind.window_s
            if trial["cues"] and trial["outcome_at"] is not None:
                lasts = max(lasts, trial["outcome_at"] + _LATE_S)
            self._ends = max(self._ends or 0.0, t + lasts)

    def _prompt(self, index: int) -> None:
        """Ask for this trial. Probes need no one, so they are read on the way."""
        self._clear()
        self._index = index
        while self._index < len(self._plan) and self._plan[self._index]["probe"]:
            self._emit_trial()
            self._index += 1
        trial = self._plan[self._index] if self._index < len(self._plan) else None
        text = _instruction(trial) if trial else "The protocol is done."
        self.robot.show(text)
        self._before = self._before[-UNDO_DEPTH:]
        self._before.append((self._index, self.mind.checkpoint()))
        if trial and trial["rest"]:
            self._ends = self.mind.t + trial["rest"]
        elif trial and not trial["cues"] and trial["outcome_at"] is None:
            self._begin(self.mind.t)  # Nothing is to come, so it lasts one window from now.
        number = self._index + 1 if trial else None
        self._state.events.emit(
            "prompt", text=text, number=number, of=len(self._plan), planned=trial
        )

    def _record(self) -> None:
        planned = self._plan[self._index]
        if self._began is not None and not (planned["cues"] or self._seen):
            self.mind.trial([], {OBSTACLE: bool(self._obstacles)})
        self._emit_trial()
        cues = sorted({cue for cue, _ in self._seen})
        self._last = cues, self.mind.conditioner.predict(cues, OBSTACLE)
        self._prompt(self._index + 1)

    def _emit_trial(self) -> None:
        planned = self._plan[self._index]
        began = self.mind.t if self._began is None else self._began
        seen = [cue for cue, _ in self._seen]
        obstacles = [round(at - began, 1) for at in self._obstacles]
        due = [] if planned["outcome_at"] is None else [at for at in obstacles if at > -1][:1]
        missed = [cue for cue, _ in planned["cues"] if cue not in seen and not planned["probe"]]
        asked = sorted({cue for cue, _ in planned["cues"]} if planned["probe"] else set(seen))
        after = round(self.mind.conditioner.predict(asked, OBSTACLE), 4) if asked else None
        self._state.events.emit(
            "trial",
            number=self._index + 1,
            planned=planned,
            cues=[[cue, round(at - began, 1)] for cue, at in self._seen],
            outcome_at=due[0] if due else None,
            missed=missed + ([OBSTACLE] if planned["outcome_at"] is not None and not due else []),
            accidental=[at for at in obstacles if at not in due],
            p=after if self._chance is None else round(self._chance, 4),
            p_after=after,
            responded=self._responded,
        )

    def _undo(self, order: "dict[str, Any]") -> None:
        """Take back the trial under way, or else the last one."""
        back = 1 if self._began is not None else 2
        if len(self._before) < back:
            raise AnimatError("There is no trial to take back.")
        index, checkpoint = self._before[-back]
        if self._taught_since:
            self._undo_last_alone(checkpoint)
        else:
            del self._before[-back:]
            self.mind.roll_back(checkpoint)
        self.mind.report(self.mind.conditioner.cues, OBSTACLE)
        self._state.events.emit("undone", number=index + 1)
        self._prompt(index)

    def _undo_last_alone(self, before: "Checkpoint") -> None:
        """What was taught after the protocol stays. So no earlier trial can be taken back."""
        mind, (cues, chance) = self.mind, self._last
        if mind.conditioner.predict(cues, OBSTACLE) != chance:
            raise AnimatError("The last trial cannot be taken back, as later ones build on it.")
        mind.take_back(before, self._before[-1][1])
        self._before = []
