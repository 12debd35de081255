"""One mind from the two models. Neither paper joins them, so the rules in this file are ours.

Each outcome has a worth, counted in actions. What a cue predicts has a weight:

    weight = P(outcome | cues) × |worth| - the times that it was acted on since it last came true

1. An outcome that is wanted makes the place where it last came a goal, by that weight.
2. An outcome that an action may bring adds its weight to the action's cost, or takes it away.

With no cue, the agent's own planner weighs each outcome that it has met, by its worth.
"""

from random import Random

from animat import checks
from animat.conditioning import ROVER_RATES
from animat.hints import Any, Callable, Mapping, Sequence
from animat.learners import AGE, Learners
from animat.memory.checkpoints import Checkpoint, RecordStore

FOOD, OBSTACLE = "food", "obstacle"
THRESHOLD = 0.5  #: An outcome is expected above this probability (Salotti, section 3).
WORTH = {FOOD: 7.0, OBSTACLE: -10.0}
_SHUT_DOOR = 50.0  # A shut door stays shut however often it is tried, so it is worth a long detour.
MAX_CUES, MAX_DOORS, MAX_SUBJECTS = 4, 8, 32

# The notes. The first three name signs, so each agent has its own.
_SOURCES = "sources"  # {outcome: the place where it last came}
_DOORS = "doors"  # [sign, action, the sign beyond] for each move that has failed after a cue.
_MET = "met"  # The outcomes that have come with signs, so that the agent knows what brings them.
_COUNTS = "doubts"  # The weight's last term: [command or outcome, {action or "": times}].

_SHUT = "shut {:.150} {:.40}".format  # A move's failure, as an outcome.
_DONE_AFTER = "{:.150}: {:.40}".format  # An action after a command, as a cue (Salotti, section 5).


class Mind(Learners):
    """Tell it the time, signs, cues and outcomes. Ask it what to do (docs/mind.md).

    `emit(kind, **fields)` hears what happens in it. One that is `asleep` makes its agent only when
    that is first needed.
    """

    def __init__(
        self,
        preset: str = "default",
        seed: int = 0,
        records: "Mapping[str, Any] | RecordStore | None" = None,
        expectancy: "Mapping[str, Any] | None" = None,
        conditioning: "Mapping[str, Any] | None" = None,
        actions: "Any" = None,
        emit: "Callable[..., None]" = lambda kind, **fields: None,
        asleep: bool = False,
    ) -> None:
        store = records if isinstance(records, RecordStore) else RecordStore(records or {})
        rates = dict(ROVER_RATES if preset == "paper" else {}, **conditioning or {})
        own, self.t = dict(expectancy or {}), 0.0  # `t` is the run's clock.
        super().__init__(store, emit, preset, seed, expectancy=own, conditioning=rates)
        if actions is not None:
            self.use_actions(actions, self.agent.name)
        if not asleep:
            self.wake()
        self.age = max(float(self._notes.record(AGE) or 0.0), self.conditioner.now)  # Of all runs.
        self.joined = True  # False cuts the join, for a control group.
        self.p_reward = None  # type: float | None  # Of the cues last shown or last taught.
        self._concern = FOOD  # The outcome last looked for or met.
        self._rng = Random(seed)
        self._begin()

    def _begin(self) -> None:
        self.worth = dict(WORTH)  # Above 0 an outcome is wanted, and below 0 it is feared.
        self._travels = False  # It has sensed signs or soon will, so cues can act on its plans.
        self.place = None  # type: str | None  # The first of the signs last sensed.
        self._signs = []  # type: list[str]
        self._move = None  # type: list[str] | None  # The one under way, in the form of a door.
        self._traces = []  # type: list[tuple[float, str]]  # Cues, and when each was shown.
        self._held_at = None  # type: float | None
        self._warnings = []  # type: list[str]  # Cues that are held until the journey's goal ends.
        # For each door that was tried on the journey: the cues, the door, and if it stayed shut.
        self._tried = {}  # type: dict[str, tuple[list[str], list[str], bool]]
        # For each announced outcome: its cues, its place, and until when it is awaited there.
        self._awaited = {}  # type: dict[str, tuple[list[str], str, float | None]]

    # Beginning again

    def begin_task(self) -> None:
        """Drop all that is under way or wished for, and keep all that is learned."""
        self._learn_doors()
        self.conditioner.interrupt()
        self.agent.start_afresh()
        self.store.drop_checkpoints()
        self._begin()

    def roll_back(self, checkpoint: "Checkpoint") -> None:
        """Undo all that has been learned since. Tags keep their names, and goals stay set."""
        self.conditioner.put_back(self.store.earlier(checkpoint).get("c", {}))
        self.interrupt()
        self.unlearn_places(checkpoint)
        self.put_back_all()

    def unlearn_places(self, checkpoint: "Checkpoint") -> None:
        """As `roll_back`, but over some ticks, and what cues have taught is kept."""
        self._begin_rollback(checkpoint)
        self._move, self._tried = None, {}

    def take_back(self, since: "Checkpoint", until: "Checkpoint") -> None:
        """Undo what cues taught between two moments, where nothing later has built on it."""
        self.interrupt()
        old, later = (self.store.earlier(each).get("c", {}) for each in (since, until))
        self.conditioner.put_back({key: old[key] for key in old if key not in later})

    def forget(self) -> None:
        """Begin again with nothing learned. Tags keep their names, and learners their keywords."""
        self.begin_task()
        self._erase()
        self.p_reward = None
        self._emit("forgot")

    def carried(self) -> None:
        """It has been moved by hand, or stopped. The action under way teaches nothing."""
        self.agent.carried()
        self.place = self._move = None

    def interrupt(self) -> None:
        """The cues that were shown lately teach nothing."""
        self.conditioner.interrupt()
        self._traces, self._held_at, self._awaited = [], None, {}

    # What it is told

    def tick(self, t: float) -> bool:
        """Let time pass, up to `t` on the run's clock. True if it did work that it had put off."""
        self.age += t - self.t
        self.t = t
        if self._held_at is None:
            self.conditioner.advance(self.age)
            self._report_trials()
        if self._awaited:
            for outcome, (_, _, until) in sorted(self._awaited.items()):
                if until is not None and self.age >= until:
                    self.trial(self._awaited.pop(outcome)[0], {outcome: False})
        if self._tried and not self._warnings:
            self._learn_doors(1)  # Each takes the brick a quarter of a tick.
            return True
        return self._catch_up()

    def cue(self, *cues: str) -> None:
        """Cues are shown together."""
        self._held_at, sets_off = None, False
        if self.joined and self._travels:
            self._weigh_doors(cues)
            sets_off = self._set_off(cues)
        self._traces = [trace for trace in self._traces if trace[0] > self.age - self.window_s]
        for cue in cues:
            if not sets_off:
                self.conditioner.cue(cue, self.age)
            self._traces.append((self.age, cue))
            self._emit("cue", cue=cue)

    def set_out(self) -> None:
        """It will soon sense signs, and a cue that comes before that should act on its plans."""
        self._travels = True

    def hold_traces(self, hold: bool) -> None:
        """Traces can wait while a sensor makes sure of an outcome. It counts from the start."""
        if not hold or self._held_at is None:
            self._held_at = self.age if hold else None

    def outcome(self, name: str) -> None:
        """An outcome has come."""
        self.conditioner.outcome(self.age if self._held_at is None else self._held_at, name)
        self._traces, self._held_at, self._concern = [], None, name
        self._emit("outcome", outcome=name)
        self._report_trials()
        self._put_counts(name, None)
        if self.place is not None and self.worth.get(name, 0) > 0:
            self._put_own(_SOURCES, dict(self._own(_SOURCES) or {}, **{name: self.place}))
        if name in self._awaited:
            cues, place, _ = self._awaited.pop(name)
            self.agent.cancel_goal(place)
            self.trial(cues, {name: True})

    def trial(self, cues: "Sequence[str]", outcomes: "Mapping[str, bool]") -> None:
        """Learn from cues that were kept in mind for longer than their traces last."""
        self._held_at, self._concern = None, min(outcomes)
        self.conditioner.trial(cues, outcomes, self.age)
        self._report_trials()

    def sense(self, signs: "Sequence[str]", outcomes: "Sequence[str]" = ()) -> "list[str]":
        """What is so now, with the place first, and what has just come. Gives the goals reached."""
        given, signs = signs, checks.names(signs, "sign", 0)
        outcomes = checks.names(outcomes, "outcome")
        self.put_back_all()
        if outcomes:
            self._put_own(_MET, sorted({*outcomes, *(self._own(_MET) or ())}))
        self.agent.look_out_for([name for name in signs if name in self.worth] + outcomes)
        reached = self.agent.sense(signs + outcomes)
        if self._move and self._warnings:
            self._try_door(self._move, stayed=signs == self._signs)
        in_order = given if isinstance(given, (list, tuple)) else signs
        self._signs, self._move, self.place = signs, None, in_order[0] if signs else None
        self._travels = True
        self._end_journey(reached, arrived=True)
        for name in outcomes:
            self.outcome(name)
        return reached

    # What it is asked

    def act(self, allowed: "Sequence[str] | None" = None) -> str:
        """The next action, for its goal or else its wants. `sense` or `carried` must follow it."""
        self.put_back_all()
        self._learn_doors()
        for outcome in self._own(_MET) or ():
            worth = self.worth.get(outcome, 0.0)
            self.agent.avoid(outcome, max(-worth, 0.0))
            if self.agent.preset == "default":  # A goal comes before what is merely wanted.
                self.agent.want(outcome, 0.0 if self.agent.goals else max(worth, 0.0))
        action = self.agent.act(allowed)
        decision = self.agent.decision or {}
        self._move = [decision["sign"], action, decision["expects"]]
        self._end_journey([lost["goal"] for lost in decision["gave_up"]], arrived=False)
        return action

    def expect(self, outcome: str, cues: "str | Sequence[str]" = ()) -> float:
        """P(outcome) from these cues and those whose traces still last. Learns nothing."""
        self._concern = outcome
        active = self._active_cues() + checks.names(cues, "cue")
        self.p_reward = chance = self.conditioner.predict(active, outcome)
        return chance

    def _active_cues(self) -> "list[str]":
        return sorted({cue for at, cue in self._traces if at > self.age - self.window_s})

    @property
    def window_s(self) -> float:
        """How long a cue's trace lasts."""
        return float(self.conditioner.parameters["window"])

    @property
    def waiting(self) -> bool:
        """It has come for an announced outcome, and wants to stay where it is for now."""
        return any(until is not None for _, _, until in self._awaited.values())

    # What onlookers are told

    def _report_trials(self) -> None:
        for cues, outcome, came, before in self.conditioner.take_trials():
            self._notes.put(AGE, round(self.age, 1))
            after = self.conditioner.predict(cues, outcome)
            if outcome == self._concern or after > 0:  # Nobody misses what was never announced.
                self._report(cues, outcome, after)
                chances = {"p": round(before, 4), "p_after": round(after, 4)}
                self._emit("settled", cues=list(cues), outcome=outcome, came=came, **chances)

    def report(self, cues: "Sequence[str]", outcome: str) -> None:
        """Tell onlookers what each of these cues now predicts."""
        self._report(cues, outcome, self.conditioner.predict(cues, outcome))

    def _report(self, cues: "Sequence[str]", outcome: str, together: float) -> None:
        for cue in cues:
            p, h1, h2 = (round(value, 4) for value in self.conditioner.explain([cue], outcome))
            self._emit("prediction", cue=cue, outcome=outcome, p=p, h1=h1, h2=h2)
        if outcome == self._concern:
            self.p_reward = together

    def _explain(self, action: str, cues: "list[str]", p: float, why: str, **more: "Any") -> None:
        why = "{}: {}.".format(action.capitalize(), why)
        self._emit("decision", action=action, cues=cues, p=round(p, 3), why=why, **more)

    # The weight of an expectation

    def _weight(self, chance: float, worth: float, subject: str, action: str = "") -> float:
        return chance * abs(worth) - self._counts().get(subject, {}).get(action, 0)

    def _counts(self) -> "dict[str, dict[str, int]]":
        return dict(self._notes.record(_COUNTS) or [])

    def _put_counts(self, subject: str, counts: "dict[str, int] | None") -> None:
        """The subject that was last used goes to the end, and the oldest makes room."""
        kept = [entry for entry in self._notes.record(_COUNTS) or [] if entry[0] != subject]
        kept += [] if counts is None else [[subject, counts]]
        self._notes.put(_COUNTS, kept[-MAX_SUBJECTS:] or None)

    def _count(self, subject: str, action: str = "", came_true: bool = False) -> None:
        counts = dict(self._counts().get(subject, {}))
        counts[action] = 0 if came_true else counts.get(action, 0) + 1
        self._put_counts(subject, counts)

    # Rule 1: the dinner bell

    def _set_off(self, cues: "Sequence[str]") -> bool:
        """The way outlasts a cue's trace, so its trial is judged on arrival. True if it goes."""
        going = False
        for outcome, place in sorted((self._own(_SOURCES) or {}).items()):
            chance, worth = self.conditioner.predict(cues, outcome), self.worth.get(outcome, 0)
            if chance > THRESHOLD and worth > 0 and place != self.place:
                earlier = self._awaited[outcome][0] if outcome in self._awaited else []
                self._awaited[outcome] = sorted({*earlier, *cues}), place, None
                weight = self._weight(chance, worth, outcome)
                self.agent.set_goal(place, max(weight, self.agent.goals.get(place, 0.0)))
                going = True
        return going

    def _end_journey(self, goals: "list[str]", arrived: bool) -> None:
        for outcome, (cues, place, _) in sorted(self._awaited.items()):
            if place in goals and arrived:
                self._awaited[outcome] = cues, place, self.age + self.window_s
            elif place in goals:
                del self._awaited[outcome]
        if goals and self._warnings:
            self._warnings = []
            self.agent.set_risks({})

    # Rule 2: warnings, avoidance and tricks

    def _weigh_doors(self, cues: "Sequence[str]") -> None:
        """For this journey, a move that the cues say will fail costs more."""
        self._learn_doors()
        self._warnings = [*[cue for cue in self._warnings if cue not in cues], *cues][-MAX_CUES:]
        before, risks = self.agent.risks, {}
        for sign, action, _ in self._own(_DOORS) or []:
            outcome = _SHUT(sign, action)
            chance = self.conditioner.predict(self._warnings, outcome)
            weight = self._weight(chance, _SHUT_DOOR, outcome)
            if chance > THRESHOLD and weight > 0:
                risks[sign, action] = weight / (1 + weight)  # By eqn 3 it costs 1 + weight times.
                if (sign, action) not in before:
                    self._count(outcome)
        self.agent.set_risks(risks)

    def _try_door(self, move: "list[str]", stayed: bool) -> None:
        """A move becomes a door when it fails after a cue. Its last try on a journey counts."""
        doors = self._own(_DOORS) or []
        door = next((door for door in doors if door[:2] == move[:2]), None)
        if door is None and stayed and move[2] not in (None, move[0]):
            door = move
            self._put_own(_DOORS, [*doors, door][-MAX_DOORS:])
        if door:
            self._tried[_SHUT(*door)] = self._warnings, door, stayed

    def _learn_doors(self, most: "int | None" = None) -> None:
        """After a journey its cues take the blame for a shut door, so the link is made good."""
        for outcome in [] if self._warnings else sorted(self._tried)[:most]:
            cues, (sign, action, beyond), shut = self._tried.pop(outcome)
            self.trial(cues, {outcome: shut})
            if shut:
                self._put_counts(outcome, None)
                self.agent.foresee(sign.split(" & "), action, beyond.split(" & "))

    def avoids(self, outcome: str) -> bool:
        """Whether to turn away from a feared outcome that the cues just shown announce.

        If so, its not coming teaches nothing. Once its weight is used up, it is put to the test.
        """
        cues, chance = self._active_cues(), self.expect(outcome)
        weight = self._weight(chance, self.worth.get(outcome, WORTH[OBSTACLE]), outcome)
        avoiding = chance > THRESHOLD and weight > 0
        if cues:
            why = "after {} the chance of {} is {:.2f}".format(" and ".join(cues), outcome, chance)
            if chance > THRESHOLD and not avoiding:
                why += ", but it is time to see whether that still holds"
            self._explain("turn away" if avoiding else "carry on", cues, chance, why)
        if avoiding and self.joined:
            self._count(outcome)
            self.interrupt()
        return avoiding

    def choose(self, command: str, actions: "Sequence[str]", outcome: str = FOOD) -> str:
        """The action that gives a wanted outcome most weight after a command. `judge` it later."""
        predict, worth = self.conditioner.predict, self.worth.get(outcome, WORTH[FOOD])
        chances = {action: predict([_DONE_AFTER(command, action)], outcome) for action in actions}
        others = self._counts()
        counts = others.pop(command, {})
        # Of equal actions, it tries first one that does not already answer another command.
        taken = {action for other in others.values() for action in other if other[action] == 0}

        def merit(action: str) -> "tuple[float, bool, float]":
            weight = self._weight(chances[action], worth, command, action)
            return weight, action not in taken, self._rng.random()

        chosen = max(actions, key=merit)
        self.p_reward = chance = chances[chosen]
        if 0 < chance == max(chances.values()):
            why = "after {} it is the most likely to bring {}, {:.2f}".format(
                command, outcome, chance
            )
        else:
            why = "trying it after {}, as nothing else is bringing {}".format(command, outcome)
        shown = {action: round(chances[action], 3) for action in actions}
        self._explain(chosen, [command], chance, why, chances=shown)
        # Only the differences matter, so a long run with no reward need not be worked off.
        least = min(counts.get(action, 0) for action in actions)
        left = {each: times - least for each, times in counts.items() if times > least or not times}
        self._put_counts(command, left)
        return chosen

    def judge(self, command: str, action: str, came: bool, outcome: str = FOOD) -> None:
        """Say whether the outcome came of the action that `choose` gave."""
        self._count(command, action, came)
        self.trial([_DONE_AFTER(command, action)], {outcome: came})

    def is_command(self, cue: str) -> bool:
        """Whether `choose` has lately been asked about this cue."""
        return cue in self._counts()

    def _own(self, key: str) -> "Any":
        return self._notes.record((key + " " + self.agent.name).strip())

    def _put_own(self, key: str, value: "Any") -> None:
        self._notes.put((key + " " + self.agent.name).strip(), value)
