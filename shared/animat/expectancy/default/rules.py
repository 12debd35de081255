"""What an untried option should do, if each variable goes on as it has under the same parents."""

from collections import Counter

from animat.expectancy.default.evidence import spend
from animat.expectancy.default.variables import SAME, Table
from animat.expectancy.hypotheses import Link, Option, Sign, key_of
from animat.expectancy.network import Network
from animat.hints import Any, Work

RESULT = "<"  # As a variable: what a step earns, and whether the trial ends.
SURE_AFTER = 6  # Like outcomes, after which the other parents need not be asked.
MOSTLY = 0.8


class Rules:
    def __init__(self, names: "dict[str, str]", results: "dict[Any, Any]") -> None:
        self.names = names  # The variable of each element, and of "<" and each note.
        self.results = results  # For each: the key of its dead end if it has one, and its reward.
        self.parents = {}  # type: dict[str, list[str]]
        self.outcomes = {}  # type: dict[tuple[Any, ...], Any]  # By variable, action and parents.
        self.done = set()  # type: set[Sign]

    def add(
        self, name: str, parents: "list[str]", table: Table, outcomes: "dict[int, Any]"
    ) -> "Work":
        self.parents[name], rows = parents, sorted(outcomes)
        keys = [(name, table.actions[row]) for row in rows]  # type: list[Any]
        quiet = [r for r in self.results if r[:2] == ((), 0) and not r[3]]
        for parent in [*parents, ""]:
            tries = Counter(keys)
            for (key, outcome), n in Counter(zip(keys, [outcomes[row] for row in rows])).items():
                least = 1 if name == RESULT and outcome in quiet else SURE_AFTER
                if (n == tries[key] >= least) if parent else n >= MOSTLY * tries[key]:
                    self.outcomes[key] = outcome
            if parent:
                keys = [(*key, table.before[parent][row]) for key, row in zip(keys, rows)]
            yield from spend(len(rows))

    def presume(self, start: Sign, network: Network, most: int) -> "Work":
        """Give links to the untried options of `most` signs, from this one onwards."""
        queue = [start]
        self.done.add(start)
        for number, sign in enumerate(queue):
            if number == most:
                self.done.difference_update(queue[most:])
                return
            parts = [*sign.elements, *["<" + note for note in sign.notes]]
            values = {self.names.get(part, ""): part for part in parts}
            for option in sign.options if "endings" not in sign.marks else ():
                open_to_guess = not (option.tries or option in network.barred or "" in values)
                if open_to_guess and all(link.guessed for link in option.links):
                    self._presume(option, values, network)
                for link in option.links:
                    if link.outcome not in self.done:
                        self.done.add(link.outcome)
                        queue.append(link.outcome)
            yield

    def _outcome(self, name: str, action: int, values: "dict[str, str]") -> "Any":
        key = (name, action)  # type: tuple[Any, ...]
        for parent in self.parents[name]:
            if key in self.outcomes:
                break
            key += (values.get(parent),)
        return self.outcomes.get(key)

    def _presume(self, option: Option, values: "dict[str, str]", network: Network) -> None:
        result = self._outcome(RESULT, option.action, values)
        key, reward = self.results[result] if result else (None, 0.0)
        if result and not result[3]:
            key = None
            after = dict(values)
            for name in [name for name in self.parents if name != RESULT]:
                outcome = self._outcome(name, option.action, values)
                if outcome is None:
                    break
                after.update({} if outcome == SAME else {name: outcome[0]})
            else:
                notes = [part for name, part in after.items() if part and name[0] == "<"]
                elements = [part for name, part in after.items() if part and name[0] != "<"]
                key = key_of(elements) + "".join(sorted(set(notes)))
        if key is not None and [k.outcome.key for k in option.links] == [key]:
            return
        for link in option.links[:]:
            network.remove(link)
        if key is not None and network.has_room():
            link = Link(option, network.sign(key))
            link.prizes = tuple([e for e in result[0] if e not in link.outcome.elements])
            link.guessed, link.reward = True, reward
            network.add(link)
