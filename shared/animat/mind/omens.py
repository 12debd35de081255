"""Warnings: a cue that announces a shut door raises the cost of the way through it."""

from animat.mind.doubt import Doubt
from animat.mind.terms import THRESHOLD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.mind.mind import Mind

MAX_CUES = 4
MAX_DOORS = 8
TEST_EVERY = 20

# A door that is expected to be shut stays shut however often it is tried, so it costs a hundred
# attempts, not the few that its probability alone would suggest.
_SHUT = 0.99
_DOORS = "doors"


def _outcome(place: str, action: str) -> str:
    return "shut {} {}".format(place, action)


class Omens:
    """Holds the cues seen on one journey, and pairs them with the doors tried on it."""

    def __init__(self, mind: "Mind") -> None:
        self._mind = mind
        self._cues = []  # type: list[str]
        self._tried = {}  # type: dict[tuple[str, str], bool]  # Whether each door stayed shut.
        self._risks = {}  # type: dict[tuple[str, str], float]
        # Cues, a door, and whether it stayed shut. Each takes the brick a quarter of a tick.
        self.waiting = []  # type: list[tuple[list[str], list[str], bool]]

    def _doors(self) -> "list[list[str]]":
        """[place, action, the place beyond] for each move that has failed after a cue."""
        return self._mind.notes.record(_DOORS) or []

    def _doubt(self, place: str, action: str) -> Doubt:
        return Doubt(self._mind.notes, _outcome(place, action), TEST_EVERY)

    def heed(self, cues: "list[str]") -> None:
        self.learn()
        self._cues = ([cue for cue in self._cues if cue not in cues] + cues)[-MAX_CUES:]
        risks = {}
        for place, action, _ in self._doors():
            chance = self._mind.conditioner.predict(self._cues, _outcome(place, action))
            if chance > THRESHOLD and (
                (place, action) in self._risks or self._doubt(place, action).avoids()
            ):
                risks[place, action] = _SHUT
        self._set_risks(risks)

    def moved(self, place: str, action: str, expected: "str | None", reached: str) -> None:
        if not self._cues:
            return
        doors = self._doors()
        if any(door[:2] == [place, action] for door in doors):
            self._tried[place, action] = reached == place
        elif reached == place and expected is not None and expected != place:
            self._mind.notes.put(_DOORS, [*doors, [place, action, expected]][-MAX_DOORS:])
            self._tried[place, action] = True

    def journey_ended(self) -> None:
        """Each door tried is one trial."""
        for door in self._doors():
            shut = self._tried.get((door[0], door[1]))
            if shut is not None:
                self.waiting.append((self._cues, door, shut))
        self._cues, self._tried = [], {}
        self._set_risks({})

    def learn(self, most: int = MAX_DOORS) -> None:
        """Learn from trials that wait. The cue takes the blame for a shut door, not its link."""
        due, self.waiting = self.waiting[:most], self.waiting[most:]
        for cues, (place, action, beyond), shut in due:
            self._mind.trial(cues, {_outcome(place, action): shut})
            if shut:
                self._doubt(place, action).confirm()
                self._mind.agent.foresee(place, action, beyond)

    def _set_risks(self, risks: "dict[tuple[str, str], float]") -> None:
        if risks != self._risks:
            self._risks = risks
            self._mind.set_risks(risks)
