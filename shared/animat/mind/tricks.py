"""Operant conditioning: a trick done on command is a cue that may announce food."""

from animat.mind.terms import FOOD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from random import Random

    from animat.mind.mind import Mind

MAX_COMMANDS = 20

_FRUSTRATION = 0.15  # What each try in vain takes from a trick's appeal, until it is rewarded.
_TAKEN = 0.1  # How much less appealing a trick is for already answering another command.
_COMMANDS = "commands"


def _cue(command: str, trick: str) -> str:
    return "{:.180}: {}".format(command, trick)  # Many cues at once must still fit a name.


class Tricks:
    def __init__(self, mind: "Mind", tricks: "Sequence[str]", rng: "Random") -> None:
        self._mind = mind
        self._tricks = tricks
        self._rng = rng

    def _commands(self) -> "list[list[object]]":
        """[command, the tries in vain of each trick], the most recently used last."""
        return self._mind.notes.record(_COMMANDS) or []

    def _in_vain(self, command: str) -> "list[int]":
        for name, tries in self._commands():
            if name == command and isinstance(tries, list):
                return list(tries)
        return [0] * len(self._tricks)

    def is_command(self, cue: str) -> bool:
        return any(name == cue for name, _ in self._commands())

    def chance(self, command: str, trick: str) -> float:
        return self._mind.conditioner.predict([_cue(command, trick)], FOOD)

    def choose(self, command: str) -> str:
        """The trick most likely to be rewarded; failing that, the one least tried in vain."""
        others = [str(name) for name, _ in self._commands() if name != command]
        appeals = []
        for trick, in_vain in zip(self._tricks, self._in_vain(command)):
            taken = max([self.chance(other, trick) for other in others], default=0.0)
            appeal = self.chance(command, trick) - _FRUSTRATION * in_vain - _TAKEN * taken
            appeals.append((appeal, self._rng.random(), trick))
        return max(appeals)[2]

    def learn(self, command: str, trick: str, rewarded: bool) -> None:
        in_vain = self._in_vain(command)
        index = self._tricks.index(trick)
        in_vain[index] = 0 if rewarded else in_vain[index] + 1
        least = min(in_vain)
        commands = [entry for entry in self._commands() if entry[0] != command]
        commands.append([command, [tries - least for tries in in_vain]])
        self._mind.notes.put(_COMMANDS, commands[-MAX_COMMANDS:])
        self._mind.trial([_cue(command, trick)], {FOOD: rewarded})
