"""What the agent remembers of a trial, as features that a context could be made of."""

from animat.expectancy.hypotheses import Option, Sign, key_of
from animat.hints import Elements, Iterable

MOST_COUNTED = 6  # Repeats of one action.
SMALL_SCENE = 4  # Elements. A larger scene seldom comes twice, and is not remembered whole.


class Moment:
    """One step as it was lived. `option` and `outcome` say how it was last understood."""

    __slots__ = ("action", "after", "before", "ended", "option", "outcome", "passed", "reward")

    def __init__(
        self, option: Option, before: "Elements", after: "Elements", reward: float
    ) -> None:
        self.option, self.action, self.outcome = option, option.action, option.context
        self.before, self.after, self.reward = before, after, reward
        self.passed = ()  # type: tuple[Elements, ...]  # Sensed just before, with no action taken.
        self.ended = False  # It was the last of its trial.


class Recall:
    """`notes` has a note for each feature that holds now. It reads well after the word "after"."""

    def __init__(self, actions: "list[str]", max_delay: int) -> None:
        self.actions, self.max_delay = actions, max_delay
        self.notes = {}  # type: dict[str, str]
        self.done = []  # type: list[str]  # The latest deeds of the trial, the last first.
        self.times = {}  # type: dict[str, int]

    def see(self, scenes: "Iterable[Elements]") -> None:
        for scene in scenes:
            key = key_of(scene) if len(scene) <= SMALL_SCENE else ""
            for element in scene:
                self.notes["seen " + element], self.notes["with " + element] = (
                    key_of([element]),
                    key,
                )
            self.notes.setdefault("began", key and key + " at first")

    def take(self, moment: Moment) -> None:
        notes, action = self.notes, self.actions[moment.action]
        self.see([moment.before])
        times = self.times[action] = min(self.times.get(action, 0) + 1, MOST_COUNTED)
        notes["did " + action] = "doing " + action
        notes["done"] = "doing " + "&".join(sorted(self.times))
        deed = "doing {} at {}".format(action, sensed(moment.option.context))
        notes["after " + deed] = deed
        notes["times " + action] = "doing {} ×{}".format(action, times)
        self.done = [deed, *self.done[: self.max_delay]]
        for ago, each in reversed(list(enumerate(self.done, 1))):
            notes["since " + each] = "{} {} ago".format(each, ago) * (ago <= self.max_delay > 1)

    def restart(self, last: Moment, ending: str) -> None:
        """A trial has ended with this moment, in the sign with this key."""
        action = self.actions[last.action]
        self.notes = {"last action": action + " last time"}
        self.notes["last trial"] = "{} brought {} last time".format(action, ending)
        self.done, self.times = [], {}


def sensed(sign: Sign) -> str:
    """The key of the sign without what is remembered."""
    return sign.key.partition("<")[0]


def moves_before(
    log: "list[Moment]", end: int, depth: int, drifts: "list[str]", actions: "list[str]"
) -> "list[str]":
    """The moves that led up to `log[end]`, the latest first, and an empty one for being carried.

    A step that changed nothing is a bump, and is left out, unless its action is one that `drifts`.
    """
    moves = []  # type: list[str]
    for number in range(end - 1, max(end - 100, -1), -1):
        moment = log[number]
        if moment.ended or len(moves) == depth:
            break
        start, action = sensed(moment.option.context), actions[moment.action]
        if action in drifts or start != sensed(moment.outcome):
            moves.append(start + ">" + action)
    return [*moves, ""][:depth]
