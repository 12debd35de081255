"""Which elements make up the agent's situation: those under which its steps repeat themselves.

With an irrelevant element in it, a situation seldom comes twice. With a needed one left out, an
action has several outcomes. The test of evidence weighs both, and a search finds the best set.
"""

from math import fsum, log

from animat.expectancy.extensions.evidence import count, is_real, weight
from animat.expectancy.extensions.experience import Step
from animat.hints import Iterable, Job

VARIETY = 0.5
NOWHERE = 1.0  # The weight against a step that ends with no element to say where the agent is.


def is_lawful(steps: "list[Step]") -> "Job[bool]":
    """Whether nothing changes by itself, in which case all that changes is part of the state.

    No step has ended in two ways, though many have come again, or some action hardly ever acts.
    """
    ends, repeats, still = {}, 0, {}  # type: dict[object, object], int, dict[int, list[bool]]
    for step in steps:
        still.setdefault(step.action, []).append(step.before == step.after)
        if step.before != step.after:
            repeats += (step.before, step.action) in ends
            if ends.setdefault((step.before, step.action), step.after) != step.after:
                return False
        if not step.number % 32:
            yield
    idle = any(sum(each) >= 0.9 * len(each) + 0.15 for each in still.values())
    return idle or repeats * 10 > len(steps)


class Relevance:
    """A set of elements is held as an integer, with one bit for each."""

    def __init__(self, steps: "list[Step]") -> None:
        self.steps = steps
        self.seen = count([e for step in steps for e in {*step.before, *step.after}])
        self.bit = {element: 1 << index for index, element in enumerate(sorted(self.seen))}
        self.rows = [(self.mask(s.before), s.action, self.mask(s.after)) for s in steps]
        had = count([e for step in steps for e in step.before])
        kept = count([e for s in steps for e in set(s.before).intersection(s.after)])
        came = count([e for s in steps for e in set(s.after).difference(s.before)])
        # The chance that each is present, if it was absent and if it was present a step before.
        self.rates = {
            bit: (
                (came.get(e, 0) + 0.5) / (len(steps) - had.get(e, 0) + 1),
                (kept.get(e, 0) + 0.5) / (had.get(e, 0) + 0.5),
            )
            for e, bit in self.bit.items()
        }
        self.changing = self.mask({e for s in steps for e in set(s.before) ^ set(s.after)})
        # What never changes cannot say where the agent is, unless there is nothing else at times.
        self.telling = self.changing if all(row[2] & self.changing for row in self.rows) else -1
        self._scores = {}  # type: dict[int, float]

    def mask(self, elements: "Iterable[str]") -> int:
        return sum([self.bit.get(element, 0) for element in elements])

    def _chance(self, group: "tuple[int, int]", after: int) -> float:
        """Of an outcome, if each element came and went by itself."""
        chance = 1.0
        while after:
            bit = after & -after
            chance *= self.rates[bit][bit & group[0] > 0]
            after -= bit
        return max(chance, 1e-200)

    def score(self, used: int) -> float:
        if used not in self._scores:
            trials = count([((one & used, action), two & used) for one, action, two in self.rows])
            nowhere = sum([n for (_, after), n in trials.items() if not after & self.telling])
            self._scores[used] = weight(trials, self._chance, VARIETY) - NOWHERE * nowhere
        return self._scores[used]

    def _promise(self, element: str) -> float:
        """The evidence for the best link from this element alone, summed over the actions."""
        bit, best = self.bit[element], {}  # type: int, dict[int, float]
        steps = [(s, row[0]) for s, row in zip(self.steps, self.rows) if row[0] & bit]
        tries = count([step.action for step, _ in steps])
        hits = count(
            [(s.action, self.bit[e], self.bit[e] & had > 0) for s, had in steps for e in s.after]
        )
        for (action, outcome, had), n in hits.items():
            share, rate = n / tries[action], self.rates[outcome][had]
            if n > 1 and share > max(rate, 0.5):
                misses = (tries[action] - n) * log((1.0001 - share) / (1 - rate))
                best[action] = max(best.get(action, 0.0), (n - 1) * log(share / rate) + misses)
        return fsum(best.values()) / sum(tries.values()) if steps else 0.0

    def _climb(self, used: int, bits: "list[int]") -> "Job[int]":
        before = None
        while used != before:
            before = used
            for bit in bits:
                if self.score(used ^ bit) > self.score(used) + 0.5:
                    used ^= bit
                yield
        return used

    def _control(self, bit: int, used: int) -> float:
        """The evidence that the agent's actions make an element go, or come and go in places."""

        def chance(group: "tuple[int, int]", after: int) -> float:
            rate = self.rates[bit][group[0] & bit > 0]
            return rate if after else max(1 - rate, 1e-9)

        going = count([((bit, action), two & bit) for one, action, two in self.rows if one & bit])
        if not any(after for _, after in going):
            return 0.0  # It has never lasted.
        both = count([((one & (used | bit), action), two & bit) for one, action, two in self.rows])
        return max(weight(going, chance, VARIETY), weight(both, chance, VARIETY))

    def incidental(self, before: "set[str]", needed: "set[str]") -> "Job[set[str]]":
        """The elements to leave out. `before` are those left out so far."""
        unjudged = {element for element in before if self.seen[element] <= 2}
        free = sorted(set(self.seen) - needed - unjudged, key=lambda each: (self.seen[each], each))
        bits, everything = [self.bit[element] for element in free], self.mask(needed.union(free))
        promise = {}
        for element in free:
            promise[element] = self._promise(element)
            yield
        ranked = sorted(free, key=lambda element: -promise[element])
        sizes = {int(1.4**power) for power in range(20)}
        starts = [everything, everything & self.changing | self.mask(needed)]
        for size in sorted(size for size in sizes if size < len(free)):
            for chosen in (ranked[:size], free[:-size]):  # The most promising, and the rarest.
                starts.append(self.mask(needed.union(chosen)))
                self.score(starts[-1])
                yield
        used = yield from self._climb(everything & ~self.mask(before), bits)
        other = yield from self._climb(max(starts, key=self.score), bits)
        if is_real(self.score(other) - self.score(used)):
            used = other
        # What the agent controls is part of its situation, even before it is seen to matter.
        # Where an element's own evidence is weak, that of the others decides.
        control = {}
        for bit in [bit for bit in bits if bit & self.changing & ~used]:
            control[bit] = self._control(bit, used)
            yield
        typical = min(fsum(control.values()) / max(len(control), 1) - 1, 1.0)
        used |= sum([bit for bit in control if control[bit] + 2 * typical > 0])
        return {element for element in self.seen if not self.bit[element] & used}
