"""Finding that it makes no difference which of several elements is present (section 6).

Elements that stand in for one another, as the colours of a lamp do, are a family. If the agent's
moves have no say in which one shows, and lead to the same places under each, they are incidental.
Like any incidental element, each is taken up again if it proves to matter.
"""

from animat.expectancy.corroboration import bumps_to_believe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Iterable

    from animat.expectancy.network import Option
    from animat.expectancy.store import Store

    Scene = tuple[str, ...]
    Step = tuple[Scene, int, Scene]  # The situation, the action, and the next situation.

STEPS_KEPT = 256
REVIEW_STEPS = 32
LEAST_PAIRS = 150  # Of steps with the same element and action, to show that those foretell nothing.
LEAST_VARIETY = 0.3
AS_CHANCE = 0.85  # What keeps this share of its variety, whatever is known, is drawn by chance.
LEAST_AGREEMENTS = 8
AGREEMENTS_PER_DISAGREEMENT = 10


class Alternatives:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self.steps = []  # type: list[Step]  # The latest between compound situations.
        self.wait = REVIEW_STEPS

    def incidental(self, step: "Step", heeded: "set[str]") -> "list[str]":
        """Note a step. Now and then, gives a family that has proved incidental."""
        self.steps.append(step)
        self.wait -= 1
        if self.wait > 0:
            return []
        self.wait = REVIEW_STEPS
        del self.steps[:-STEPS_KEPT]
        for family in _families([step[0] for step in self.steps]):
            if family.isdisjoint(heeded) and self._is_incidental(family):
                self.steps = []
                return sorted(family)
        return []

    def _is_incidental(self, family: "set[str]") -> bool:
        steps = [
            (_part(before, family), _rest(before, family), action, _part(after, family))
            for before, action, after in self.steps
        ]
        steps = [step for step in steps if step[0] and step[3]]
        steady = all(step[0] == step[3] for step in steps)
        if not (steady or _by_chance(steps)):
            return False
        self.wait += len(self._store.signs) // 8  # What follows reads the whole store.
        signs = {sign for element in family for sign in self._store.containing.get(element, ())}
        options = [o for sign in signs if not (sign.aside or sign.depth) for o in sign.options]
        if steady and (any(_changes(o, family) for o in options) or _own_ways(options, family)):
            return False
        if any(family.issuperset(option.context.elements) for option in options):
            return False  # Nothing would be left to tell where the agent is.
        agreements = disagreements = 0
        for results in self._results(options, family):
            commonest = max([results.count(result) for result in set(results)])
            agreements += commonest - 1
            disagreements += len(results) - commonest
            if any(one < other for one in results for other in results):
                return False  # The same place holds more under one of them, such as food.
        return agreements >= LEAST_AGREEMENTS + AGREEMENTS_PER_DISAGREEMENT * disagreements

    def _results(self, options: "list[Option]", family: "set[str]") -> "list[list[frozenset[str]]]":
        """What each option mostly brings, grouped with those that differ only by the family."""
        groups = {}  # type: dict[Hashable, list[frozenset[str]]]
        bumps = bumps_to_believe(self._store.slip_rate)
        goals = {k.outcome for o in options for k in o.links if k.proven and k.outcome.aside}
        for option in options:
            rest = _rest(option.context.elements, family)
            seen = [link for link in option.links if link.hits and link.delay == 1]
            ends = [(k.hits, _rest(k.outcome.elements, family)) for k in seen if k.moves]
            ends = [end for end in ends if end[1] != rest]
            if ends or option.tries > bumps:
                gains = [e for k in seen if k.outcome in goals for e in k.outcome.elements]
                result = frozenset(max(ends)[1] if ends else rest).union(gains)
                groups.setdefault((rest, option.action), []).append(result)
        return list(groups.values())


def _part(scene: "Scene", family: "set[str]") -> "Scene":
    return tuple([element for element in scene if element in family])


def _rest(scene: "Scene", family: "set[str]") -> "Scene":
    return tuple([element for element in scene if element not in family])


def _families(scenes: "Iterable[Scene]") -> "list[set[str]]":
    """The sets of elements that have taken one another's place, the smallest first."""
    first = {}  # type: dict[Scene, str]  # An element that has been seen with each remainder.
    families = {}  # type: dict[str, set[str]]
    for scene in set(scenes):
        for index, element in enumerate(scene):
            other = first.setdefault(scene[:index] + scene[index + 1 :], element)
            family = families.setdefault(other, {other})
            if element not in family:
                joining = families.get(element, {element})
                family.update(joining)
                families.update(dict.fromkeys(joining, family))
    found = [family for name, family in families.items() if len(family) > 1 and name == min(family)]
    return sorted(found, key=lambda family: (len(family), min(family)))


def _changes(option: "Option", family: "set[str]") -> bool:
    """Whether it has led from one of the family to another."""
    own = _part(option.context.elements, family)
    return any(k.hits and _part(k.outcome.elements, family) not in (own, ()) for k in option.links)


def _own_ways(options: "list[Option]", family: "set[str]") -> bool:
    """Whether goals have been reached, but never through one place under two of the family."""
    ends = {link.outcome for option in options for link in option.links if link.proven}
    ends = {sign for sign in ends if not sign.aside}
    return bool(ends) and len({_rest(sign.elements, family) for sign in ends}) == len(ends)


def _by_chance(steps: "list[tuple[Scene, Scene, int, Scene]]") -> bool:
    """Whether the next of a family owes nothing to the last, to the place, or to the action."""
    drawn = [step[3] for step in steps]
    _, variety = _variety([None] * len(steps), drawn)
    changes = len([step for step in steps if step[0] != step[3]])
    if variety < LEAST_VARIETY or changes < AS_CHANCE * variety * len(steps):
        return False
    pairs, after_own = _variety([(step[0], step[2]) for step in steps], drawn)
    _, after_rest = _variety([step[1:3] for step in steps], drawn)
    return pairs >= LEAST_PAIRS and min(after_own, after_rest) >= AS_CHANCE * variety


def _variety(groups: "Iterable[Hashable]", values: "list[Scene]") -> "tuple[int, float]":
    """How many pairs of values share a group, and the share of those that differ."""
    sizes = {}  # type: dict[Hashable, int]
    counts = {}  # type: dict[Hashable, int]
    pairs = same = 0
    for both in zip(groups, values):
        size, count = sizes.get(both[0], 0), counts.get(both, 0)
        pairs, same = pairs + size, same + count
        sizes[both[0]], counts[both] = size + 1, count + 1
    return pairs, 1 - same / pairs if pairs else 1.0
