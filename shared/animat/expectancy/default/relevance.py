"""Which variables belong in the context: those that foretell a result, or one that does, and so on.

So do those that the agent can change, as it may yet find a use for them.
"""

from itertools import combinations

from animat.expectancy.default.contexts import Contexts
from animat.expectancy.default.evidence import Cell, cells, price, spend, weigh
from animat.expectancy.default.rules import RESULT
from animat.expectancy.default.variables import SAME, Table
from animat.hints import Any, Job, Work

FEW = 8  # Variables. Only among so few are pairs tried.
STRONG = 8.0  # With this much more evidence than its price, a variable may be kept for good.
ENOUGH_RESULTS = 2  # After so many, what stays the same all through a trial must prove to matter.


class Relevance:
    def __init__(self, table: Table, contexts: Contexts) -> None:
        self.table, self.contexts, known = table, contexts, contexts.network.containing
        self.used = {name for part, name in table.names.items() if part[:1] == "<" or part in known}
        self.names = sorted([name for name, each in table.before.items() if len(set(each)) > 1])
        self.kept = set()  # type: set[str]  # With no need of evidence that they matter.
        self.noise = set()  # type: set[str]  # Those that change by themselves.
        self.parents = {}  # type: dict[str, list[str]]  # Of each variable that belongs.
        self.strong = set()  # type: set[str]

    def find(self, results: "list[Any]", paid: int) -> "Work":
        """Find the parents of the result, of the variables that are kept, and of all parents."""
        table = self.table
        lone = {moment.before[0] for moment in table.moments if len(moment.before) == 1}
        self.kept = {table.names.get(part, part) for part in lone | self.contexts.settled()}
        self.kept = (self.kept | self.used.difference(self.names)).intersection(table.before)
        doubtful, idle = yield from self._sort_out()
        if (
            self.noise <= self.kept
        ):  # Until some noise is found, the rest have the benefit of doubt.
            self.kept |= doubtful | (idle if paid < ENOUGH_RESULTS and len(idle) <= FEW else set())
        queue = [RESULT, *sorted(self.kept)]
        for name in queue:
            outcomes = dict(enumerate(results)) if name == RESULT else table.changes(name)
            self.parents[name] = yield from self._parents(name, outcomes)
            queue += [parent for parent in self.parents[name] if parent not in queue]

    def _sort_out(self) -> "Job[tuple[set[str], set[str]]]":
        """Keep what the agent changes. Gives those that change too seldom to tell, and never."""
        table, changes, places, doubtful = self.table, {}, {}, set()
        for name in [name for name in self.names if name[0] != "<"]:
            changes[name] = len(table.going) - list(table.changes(name).values()).count(SAME)
            if changes[name]:
                places[name] = table.lawfulness(name)
            yield from spend(len(table.going))
        place = max(sorted(places), key=places.__getitem__, default=None)
        place, lawful = place if place and places[place] > -1 else None, table.is_lawful()
        least, doubt = (6, -1) if lawful else (3, 1)  # In a lawful world, noise needs more proof.
        for name in sorted(places):
            if name == place or max(places[name], table.control(name, place)) > price(len(changes)):
                self.kept.add(name)
            elif changes[name] >= least and table.control(name, None) < doubt:
                self.noise.add(name)
            else:
                doubtful.add(name)
            yield from spend(4 * len(table.going))
        return doubtful, set(changes).difference(places)

    def _parents(self, name: str, outcomes: "dict[int, Any]") -> "Job[list[str]]":
        parents, columns = [name] if name in self.names else [], self.table.before
        while True:
            keys = enumerate(zip(self.table.actions, *[columns[parent] for parent in parents]))
            found = yield from cells([each for each in keys if each[0] in outcomes], outcomes)
            others = [n for n in self.names if n not in parents and _varies(columns[n], found)]
            for cell in found:
                cell.may_reverse = name == RESULT and len(others) <= FEW
            best = yield from self._best(found, list(zip(others)))
            if not best and len(others) <= FEW:
                best = yield from self._best(found, list(combinations(others, 2)))
            if not best and others and not self.noise and len(others) <= FEW:
                best = self._enough(found, others)
            if not best:
                return parents
            parents += best

    def _groups(self, cell: Cell, names: "Any") -> "list[Any]":
        return list(zip(*[[self.table.before[name][row] for row in cell.rows] for name in names]))

    def _best(self, found: "list[Cell]", ideas: "list[Any]") -> "Job[tuple[str, ...]]":
        best, most = (), 0.0
        for names in ideas:
            gain = yield from weigh(found, [self._groups(cell, names) for cell in found])
            gain -= price(1 if self.used.issuperset(names) else len(ideas)) * len(names) ** 0.5
            if gain > most:
                best, most = names, gain
        self.strong.update(best if most > STRONG else ())
        return best

    def _enough(self, found: "list[Cell]", names: "list[str]") -> "tuple[str, ...]":
        """Where nothing is left to chance, one clash is evidence: all that it takes to end them."""
        for idea in [*zip(names), tuple(names)]:
            if not any(cell.clashes(self._groups(cell, idea)) for cell in found):
                return idea
        return ()

    def apply(self, until: int) -> None:
        """What evidence has brought in is on trial; if it is strong, only `until` that step."""
        contexts, names, trial = self.contexts, self.table.names, self.contexts.on_trial
        elements = {part for part, name in names.items() if name[0] == "="}
        needed = {element for element in elements if names[element] in self.parents}
        proven = {element for element in needed if names[element] not in self.kept}
        features = {"<" + feature for feature in contexts.recalled}.intersection(trial)
        for part in proven | features:
            trial[part] = trial.get(part) or (
                until if names.get(part, part) in self.strong else None
            )
        dropped = (elements - needed).intersection(trial) | features.difference(self.parents)
        contexts.on_trial = {part: trial[part] for part in trial if part not in dropped}
        contexts.heeded = (contexts.heeded | proven) - dropped
        contexts.recalled -= {part[1:] for part in dropped & features}
        if len(contexts.ignored) > len(self.table.moments) + 200:  # Most will never come again.
            contexts.ignored &= contexts.sought
        contexts.ignored = (contexts.ignored | elements) - needed
        widths = sorted([len(needed.intersection(m.before)) for m in self.table.moments])
        noisy = self.noise.difference(self.parents)
        contexts.width = max(widths[len(widths) // 2], 1) if noisy else 0
        contexts.store()


def _varies(column: "list[Any]", found: "list[Cell]") -> bool:
    return any(len({column[row] for row in cell.rows}) > 1 for cell in found)
