"""The latest steps as a table. Elements that take one another's place make one variable."""

from collections import Counter

from animat.expectancy.default.contexts import Contexts
from animat.expectancy.default.evidence import CHANCY, LAWFUL, price, weight
from animat.expectancy.default.features import Moment
from animat.hints import Any, Iterable, Job

SAME = "="  # As an outcome: the variable keeps its value. Any other is a value in a tuple.


def group(moments: "list[Moment]") -> "Job[dict[str, str]]":
    """Each element's variable, named for one of its values. No two of those ever come together."""
    when = {}  # type: dict[str, int]  # A bit for each moment that began with it.
    for number, moment in enumerate(moments):
        for element in moment.before:
            when[element] = when.get(element, 0) | 1 << number
    swaps = Counter()  # type: Any
    for moment, following in zip(moments, moments[1:]):
        one, two = set(moment.before), set(following.before)
        pairs = [(a, b) for a in one - two for b in two - one if not when[a] & when[b]]
        swaps.update([(moment.ended, min(pair), max(pair)) for pair in pairs])
        yield
    changes = {e: bin(bits ^ bits >> 1).count("1") + 0.5 for e, bits in when.items()}
    likeliest = sorted(swaps, key=lambda s: (s[0], -swaps[s] / (changes[s[1]] + changes[s[2]]), s))
    names, values = {e: e for e in when}, {e: [e] for e in when}

    def join(one: str, two: str) -> None:
        if not when[one] & when[two]:
            when[one] |= when[two]
            names.update(dict.fromkeys(values[two], one))
            values[one] += values.pop(two)

    for _, a, b in likeliest:
        join(*sorted([names[a], names[b]], key=lambda name: -len(values[name])))
    for name in sorted(values, key=lambda name: (-len(values[name]), name)):
        for other in sorted(values) if name in values else ():
            join(name, other)
        yield
    return names


class Table:
    """A column for each variable, with its value or None `before` each step and `after` it."""

    def __init__(self, moments: "list[Moment]", names: "dict[str, str]") -> None:
        self.moments, self.actions = moments, [moment.action for moment in moments]
        self.names = names  # The variable of each element, and of "<" and each note.
        self.going = []  # type: list[int]  # The rows after which the trial is known to go on.
        self.before, self.after = {}, {}  # type: dict[str, list[Any]], dict[str, list[Any]]

    def fill(self, row: int, before: "Iterable[str]", after: "Iterable[str]") -> None:
        for columns, parts in ((self.before, before), (self.after, after)):
            for part in filter(self.names.__contains__, parts):
                name = self.names[part]
                if name not in columns:
                    self.before[name], self.after[name] = [[None] * len(self.actions) for _ in "ba"]
                columns[name][row] = part

    def changes(self, name: str) -> "dict[int, Any]":
        """What became of a variable, by row."""
        before, after = self.before[name], self.after[name]
        return {row: SAME if before[row] == after[row] else (after[row],) for row in self.going}

    def is_lawful(self) -> bool:
        """No step has ended in two ways, though many have come again or have changed nothing."""
        moments = [self.moments[row] for row in self.going]
        steps = {(m.before, m.action, m.after) for m in moments if m.before != m.after}
        return len({step[:2] for step in steps}) == len(steps) < 0.85 * len(moments)

    def lawfulness(self, name: str) -> float:
        """The evidence that it is like a place, which goes by the last one and the action."""
        values, after = [self.before[name][row] for row in self.going], self.after[name]
        if len(set(values)) < 3 or values.count(None) * 5 > len(values):
            return -price(1)
        if len(set(values)) == len(values) > 10:  # No value has ever come again.
            return -price(1)
        groups, changes = list(zip(values, [self.actions[r] for r in self.going])), self.changes(
            name
        )
        ways = [after[row] for row in self.going], [changes[row] for row in self.going]
        return min([max([weight(groups, way, v) for v in (LAWFUL, 0.5)]) for way in ways])

    def control(self, name: str, place: "str | None") -> float:
        """The evidence that the agent's actions change it, everywhere or in some places."""
        changes, own, rows = self.changes(name), self.before[name], self.going
        changed, actions = [changes[row] != SAME for row in rows], [self.actions[r] for r in rows]
        absent = [own[row] is None for row in rows]
        places = [self.before[place][row] if place else None for row in rows]
        ways = [
            zip(actions),
            zip(actions, absent),
            zip(actions, places),
            zip(actions, places, absent),
        ]  # type: Any
        best = max([weight(g, changed, v) for g in map(list, ways) for v in (LAWFUL, CHANCY)])
        return best - max(weight(absent, changed, CHANCY), 0.0)


def tabulate(
    moments: "list[Moment]", results: "Any", contexts: Contexts, first: int
) -> "Job[Table]":
    """`moments` ends with the log from `first`."""
    names, prizes = (yield from group(moments)), contexts.sought & contexts.ignored
    table = Table(moments, {e: "=" + name for e, name in names.items() if e not in prizes})
    known, shift = contexts.ignored.union(names), len(moments) - len(contexts.log)
    for row, moment in enumerate(moments):
        table.fill(row, moment.before, moment.after)
        unknown = not known.issuperset(moment.after) or (contexts.recalled and row >= first + shift)
        if not (results[row][3] or (unknown and (moment.ended or moment is moments[-1]))):
            table.going.append(row)
        yield
    for row, notes in contexts.recollect(first) if contexts.recalled else ():
        parts = {"<" + notes[f]: "<" + f for f in sorted(contexts.recalled) if notes.get(f)}
        table.names.update(parts)
        if row > first:
            table.fill(row + shift, parts, ())
            table.fill(row + shift - 1, (), parts)
        yield
    return table
