"""Which variables belong in the context: those that foretell a result, or one that does, and so on.

So do those that the agent can change, as it may yet find a use for them.
"""

from itertools import combinations

from animat.expectancy.default.evidence import Cell, cells, price, total
from animat.expectancy.default.rules import RESULT
from animat.expectancy.default.variables import SAME, Table
from animat.hints import Any, Job, Work

FEW = 8  # Variables. Only among so few are pairs tried.
STRONG = 8.0  # With this much more evidence than its price, a variable may be kept for good.


class Relevance:
    """`used` are the variables that are in the context now. They are given the benefit of doubt."""

    def __init__(self, table: Table, used: "set[str]") -> None:
        self.table, self.used = table, used
        self.names = sorted([name for name, each in table.before.items() if len(set(each)) > 1])
        self.parents = {}  # type: dict[str, list[str]]  # Of each variable that is kept.
        self.strong = set()  # type: set[str]
        self.own = set()  # type: set[str]  # Those that the agent changes.
        self.noise = set()  # type: set[str]  # Those that change by themselves.
        self.doubtful = set()  # type: set[str]  # Those that have changed too seldom to tell.
        self.idle = set()  # type: set[str]  # Those that never change within a trial.

    def sort_out(self, lawful: bool) -> "Work":
        """In a `lawful` world nothing changes by itself."""
        table, places = self.table, {}
        sensed = [name for name in self.names if name[0] != "<"]
        changes = {}
        for name in sensed:
            changes[name] = len(table.going) - list(table.changes(name).values()).count(SAME)
            if changes[name] and not lawful:
                places[name] = table.lawfulness(name)
            yield
        place = max(sorted(places), key=places.__getitem__, default=None)
        place = place if place and places[place] > -1 else None
        enough = price(len(sensed))
        for name in sensed:
            if not changes[name]:
                self.idle.add(name)
            elif lawful or name == place or max(places[name], table.control(name, place)) > enough:
                self.own.add(name)
            elif changes[name] > 2 and table.control(name, None) < 1:
                self.noise.add(name)
            else:
                self.doubtful.add(name)
            yield

    def trace(self, results: "dict[int, Any]", kept: "set[str]") -> "Work":
        """Find the parents of the result, of the variables that are `kept`, and of all parents."""
        queue = [RESULT, *sorted(kept)]
        for name in queue:
            outcomes = results if name == RESULT else self.table.changes(name)
            parents = self.parents[name] = yield from self._parents(name, outcomes)
            queue += [parent for parent in parents if parent not in queue]

    def _parents(self, name: str, outcomes: "dict[int, Any]") -> "Job[list[str]]":
        parents = [name] if name in self.names else []
        columns, rows = self.table.before, sorted(outcomes)
        while True:
            keys = zip(self.table.actions, *[columns[parent] for parent in parents])
            found = cells([each for each in enumerate(keys) if each[0] in outcomes], outcomes)
            rows = [row for cell in found for row in cell.rows]
            others = [n for n in self.names if n not in parents and _varies(columns[n], found)]
            best = yield from self._best(found, [(other,) for other in others])
            if not best and len(others) <= FEW:
                best = yield from self._best(found, list(combinations(others, 2)))
            if not best and rows and others and not self.noise and len(others) <= FEW:
                best = self._enough(found, others)
            if not best:
                return parents
            parents += best

    def _groups(self, cell: Cell, names: "Any") -> "list[Any]":
        return list(zip(*[[self.table.before[name][row] for row in cell.rows] for name in names]))

    def _best(self, found: "list[Cell]", ideas: "list[Any]") -> "Job[tuple[str, ...]]":
        best, most = (), 0.0
        for names in ideas:
            gain = total([cell.gain(self._groups(cell, names)) for cell in found])
            gain -= price(1 if self.used.issuperset(names) else len(ideas)) * len(names) ** 0.5
            if gain > most:
                best, most = names, gain
            yield
        self.strong.update(best if most > STRONG else ())
        return best

    def _enough(self, found: "list[Cell]", names: "list[str]") -> "tuple[str, ...]":
        """Where nothing is left to chance, one clash is evidence: all that it takes to end them."""
        for idea in [*zip(names), tuple(names)]:
            if not any(cell.clashes(self._groups(cell, idea)) for cell in found):
                return idea
        return ()


def _varies(column: "list[Any]", found: "list[Cell]") -> bool:
    return any(len({column[row] for row in cell.rows}) > 1 for cell in found)
