"""One mind from the two models. Neither paper joins them, so the rules in this file are ours.

Each outcome has a worth, counted in actions. What a cue predicts has a weight:

    weight = P(outcome | cues) × |worth| - the times that it was acted on since it last came true

1. An outcome that is wanted makes the place where it last came a goal, by that weight.
2. An outcome that an action may bring adds its weight to the action's cost, or takes it away.
"""

from random import Random

from animat import checks
from animat.learners import COMPASS, FOOD, OBSTACLE, Learners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from animat.memory.checkpoints import Checkpoint

__all__ = ["COMPASS", "FOOD", "OBSTACLE", "THRESHOLD", "WORTH", "Mind"]

#: An outcome is expected above this probability (Salotti, section 3).
THRESHOLD = 0.5

WORTH = {FOOD: 7.0, OBSTACLE: -10.0}
_SHUT_DOOR = 50.0  # A shut door stays shut however often it is tried, so it is worth a long detour.

MAX_CUES, MAX_DOORS, MAX_DOUBTS = 4, 8, 32

# The notes. The first two name signs, so each agent has its own.
_SOURCES = "sources"  # {outcome: the place where it last came}
_DOORS = "doors"  # [sign, action, the sign beyond] for each move that has failed after a cue.
_DOUBTS = "doubts"  # [command or outcome, {action or "": times}], the last used at the end.


def _shut(sign: str, action: str) -> str:
    """A move's failure, as an outcome."""
    return "shut {:.150} {:.40}".format(sign, action)


def _done_after(command: str, action: str) -> str:
    """An action after a command, as a cue (Salotti, section 5)."""
    return "{:.150}: {:.40}".format(command, action)


class Mind(Learners):
    """Tell it the time, signs, cues and outcomes. Ask it what to do.

    `actions` is as for an ExpectancyAgent. `records` are those of a mind to go on from.
    `expectancy` and `conditioning` hold each learner's keywords.
    """

    def __init__(
        self,
        preset: str = "default",
        seed: int = 0,
        records: "Mapping[str, Any] | None" = None,
        expectancy: "Mapping[str, Any] | None" = None,
        conditioning: "Mapping[str, Any] | None" = None,
        actions: "Any" = None,
    ) -> None:
        super().__init__(preset, seed, records or {}, expectancy or {}, conditioning or {})
        self.joined = True  # False cuts the join, for a control group.
        self._rng = Random(seed)
        self._has_worked = False  # Since the last tick began.
        self._begin()
        if actions is not None:
            self.use_actions(actions, self.agent_name)

    def _begin(self) -> None:
        self.worth = dict(WORTH)  # Above 0 an outcome is wanted, and below 0 it is feared.
        self.place = None  # type: str | None  # The first of the signs last sensed.
        self._signs = None  # type: Sequence[str] | None
        self._move = None  # type: list[str] | None  # The one under way, in the form of a door.
        self._cues = []  # type: list[str]  # Held until the journey's goal ends.
        self._tried = []  # type: list[tuple[list[str], bool]]  # Doors, and if each stayed shut.
        self._trials = []  # type: list[tuple[list[str], list[str], bool]]  # Still to be learned.
        # For each announced outcome: its cues, its place, and until when it is awaited there.
        self._awaited = {}  # type: dict[str, tuple[list[str], str, float | None]]

    def begin_task(self) -> None:
        """Drop all that is under way or wished for, and keep all that is learned."""
        self._learn_doors()
        self.carried()
        self.interrupt()
        for goal in sorted(self.agent.goals):
            self.agent.cancel_goal(goal)
        for sign in sorted(self.agent.avoided):
            self.agent.avoid(sign, 0)
        self.agent.set_risks({})
        self.agent.latest = {}
        self.note_costs()
        self.drop_checkpoints()
        self._begin()

    def roll_back(self, checkpoint: "Checkpoint", cues_too: bool = True) -> None:
        super().roll_back(checkpoint, cues_too)
        self._move, self._tried, self._trials = None, [], []

    def forget(self) -> None:
        self.begin_task()
        super().forget()

    # What it is told

    def tick(self, t: float) -> None:
        self._has_worked = self.rolling_back or bool(self._trials)
        super().tick(t)
        if self._awaited:
            for outcome, (_, _, until) in sorted(self._awaited.items()):
                if until is not None and self.age >= until:
                    self.trial(self._awaited.pop(outcome)[0], {outcome: False})
        if self._trials:
            self._learn_doors(1)  # Each takes the brick a quarter of a tick.

    def cue(self, *cues: str) -> None:
        self._has_worked = True
        if self.joined and self._signs is not None:
            self._weigh_doors(cues)
            if self._set_off(cues):
                self._note_cues(cues)
                return
        super().cue(*cues)

    def outcome(self, name: str) -> None:
        super().outcome(name)
        self._set_doubts(name, {})
        if self.place is not None and self.worth.get(name, 0) > 0:
            self._put_own(_SOURCES, dict(self._own(_SOURCES) or {}, **{name: self.place}))
        if name in self._awaited:
            cues, place, _ = self._awaited.pop(name)
            self.agent.cancel_goal(place)
            self.trial(cues, {name: True})

    def sense(self, signs: "Sequence[str]", outcomes: "Sequence[str]" = ()) -> "list[str]":
        """What is so now, with the place first, and what has just come. Gives the goals reached."""
        given, signs = signs, checks.names(signs, "sign", 0)
        outcomes = checks.names(outcomes, "outcome")
        self.put_back_all()
        reached = self.agent.sense(signs + outcomes)
        if self._move and self._cues:
            self._try_door(self._move, stayed=signs == self._signs)
        in_order = given if isinstance(given, (list, tuple)) else signs
        self._signs, self._move, self.place = signs, None, in_order[0] if signs else None
        self._end_journey(reached, arrived=True)
        for name in outcomes:
            self.outcome(name)
        return reached

    def want(self, goal: "Any", priority: float = 1.0) -> None:
        """Make a sign a goal. The same as `agent.set_goal`."""
        self.agent.set_goal(goal, priority)

    def carried(self) -> None:
        """It has been moved by hand, or stopped. The action under way teaches nothing."""
        self.agent.carried()
        self.place = self._move = None

    def interrupt(self) -> None:
        super().interrupt()
        self._awaited = {}

    # What it is asked

    @property
    def busy(self) -> bool:
        """It has had its share of this tick, or has lessons left. On the brick, `act` can wait."""
        return self._has_worked or self.rolling_back or bool(self._trials)

    def act(self, allowed: "Sequence[str] | None" = None) -> str:
        """The next action on the way to the top goal. `sense` or `carried` must follow it."""
        self.put_back_all()
        self._learn_doors()
        action = self.agent.act(allowed)
        decision = self.agent.decision or {}
        self._move = [decision["sign"], action, decision["expects"]]
        self._end_journey([lost["goal"] for lost in decision["gave_up"]], arrived=False)
        return action

    @property
    def waiting(self) -> bool:
        """It has come for an announced outcome, and wants to stay where it is for now."""
        return any(until is not None for _, _, until in self._awaited.values())

    # The weight of an expectation

    def _weight(self, chance: float, worth: float, subject: str, action: str = "") -> float:
        return chance * abs(worth) - self._doubts(subject).get(action, 0)

    def _doubts(self, subject: str) -> "dict[str, int]":
        return dict(dict(self.notes.record(_DOUBTS) or []).get(subject, {}))

    def _set_doubts(self, subject: str, doubts: "dict[str, int]", keep: bool = False) -> None:
        kept = [entry for entry in self.notes.record(_DOUBTS) or [] if entry[0] != subject]
        if doubts or keep:
            kept.append([subject, doubts])
        self.notes.put(_DOUBTS, kept[-MAX_DOUBTS:] or None)

    def _leave_untested(self, outcome: str) -> None:
        self._set_doubts(outcome, {"": self._doubts(outcome).get("", 0) + 1})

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
                self.want(place, max(weight, self.agent.goals.get(place, 0.0)))
                going = True
        return going

    def _end_journey(self, goals: "list[str]", arrived: bool) -> None:
        if not goals:
            return
        for outcome, (cues, place, _) in sorted(self._awaited.items()):
            if place in goals and arrived:
                self._awaited[outcome] = cues, place, self.age + self.window_s
            elif place in goals:
                del self._awaited[outcome]
        if self._cues:
            self._trials += [(self._cues, door, shut) for door, shut in self._tried]
            self._cues, self._tried = [], []
            self.agent.set_risks({})
            self.note_costs()

    # Rule 2: warnings, avoidance and tricks

    def _weigh_doors(self, cues: "Sequence[str]") -> None:
        """For this journey, a move that the cues say will fail costs more."""
        self._learn_doors()
        self._cues = ([cue for cue in self._cues if cue not in cues] + list(cues))[-MAX_CUES:]
        before, risks = self.agent.risks, {}
        for sign, action, _ in self._own(_DOORS) or []:
            outcome = _shut(sign, action)
            chance = self.conditioner.predict(self._cues, outcome)
            weight = self._weight(chance, _SHUT_DOOR, outcome)
            if chance > THRESHOLD and weight > 0:
                risks[sign, action] = weight / (1 + weight)  # By eqn 3 it costs 1 + weight times.
                if (sign, action) not in before:
                    self._leave_untested(outcome)
        if risks != before:
            self.agent.set_risks(risks)
            self.note_costs()

    def _try_door(self, move: "list[str]", stayed: bool) -> None:
        """A move becomes a door when it fails after a cue. Its last try on a journey counts."""
        doors = self._own(_DOORS) or []
        door = next((door for door in doors if door[:2] == move[:2]), None)
        if door is None and stayed and move[2] not in (None, move[0]):
            door = move
            self._put_own(_DOORS, [*doors, door][-MAX_DOORS:])
        if door:
            self._tried = [tried for tried in self._tried if tried[0] != door] + [(door, stayed)]

    def _learn_doors(self, most: "int | None" = None) -> None:
        """The cues take the blame for a shut door, so the move's own link is made good again."""
        due = self._trials[:most]
        del self._trials[:most]
        for cues, (sign, action, beyond), shut in due:
            self.trial(cues, {_shut(sign, action): shut})
            if shut:
                self._set_doubts(_shut(sign, action), {})
                self.agent.foresee(sign.split(" & "), action, beyond.split(" & "))

    def avoids(self, outcome: str) -> bool:
        """Whether to turn away from a feared outcome that the cues just shown announce.

        If so, its not coming teaches nothing. Once its weight is used up, it is put to the test.
        """
        chance = self.expect(outcome)
        if chance <= THRESHOLD or not self.joined:
            return chance > THRESHOLD
        if self._weight(chance, self.worth.get(outcome, WORTH[OBSTACLE]), outcome) <= 0:
            return False
        self._leave_untested(outcome)
        self.interrupt()
        return True

    def choose(self, command: str, actions: "Sequence[str]", outcome: str = FOOD) -> str:
        """The action that gives a wanted outcome most weight after a command. `judge` it later."""
        predict, worth = self.conditioner.predict, self.worth.get(outcome, WORTH[FOOD])
        chances = {action: predict([_done_after(command, action)], outcome) for action in actions}
        # Of equal actions, it tries first one that does not already answer another command.
        others = [
            doubts for subject, doubts in self.notes.record(_DOUBTS) or [] if subject != command
        ]
        taken = {action for doubts in others for action in doubts if doubts[action] == 0}
        weights = {
            action: self._weight(chances[action], worth, command, action) for action in actions
        }
        chosen = max(
            actions, key=lambda each: (weights[each], each not in taken, self._rng.random())
        )
        self.p_reward = chance = chances[chosen]
        if 0 < chance == max(chances.values()):
            why = "{0}: after {1} it is the most likely to bring {2}, {3:.2f}."
        else:
            why = "{0}: trying it after {1}, as nothing else is bringing {2}."
        self.emit(
            "decision",
            action=chosen,
            cues=[command],
            p=round(chance, 3),
            chances={action: round(chances[action], 3) for action in actions},
            why=why.format(chosen.capitalize(), command, outcome, chance),
        )
        # Only the differences matter, so a long run with no reward need not be worked off.
        doubts = self._doubts(command)
        least = min(doubts.get(action, 0) for action in actions)
        left = {each: times - least for each, times in doubts.items() if times > least or not times}
        self._set_doubts(command, left, keep=True)
        return chosen

    def judge(self, command: str, action: str, came: bool, outcome: str = FOOD) -> None:
        """Say whether the outcome came of the action that `choose` gave."""
        doubts = self._doubts(command)
        doubts[action] = 0 if came else doubts.get(action, 0) + 1
        self._set_doubts(command, doubts, keep=True)
        self.trial([_done_after(command, action)], {outcome: came})

    def is_command(self, cue: str) -> bool:
        """Whether `choose` has lately been asked about this cue."""
        return any(subject == cue for subject, _ in self.notes.record(_DOUBTS) or [])

    def _own(self, key: str) -> "Any":
        return self.notes.record((key + " " + self.agent_name).strip())

    def _put_own(self, key: str, value: "Any") -> None:
        self.notes.put((key + " " + self.agent_name).strip(), value)
