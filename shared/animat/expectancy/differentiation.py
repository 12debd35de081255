"""Giving a more specific context to a link that holds only sometimes (section 6).

Once an option has had two outcomes, its next trials are kept. If another element that was present,
or the moves that led there, would have foretold those outcomes much better, the sign is split.
"""

from animat.expectancy.aliasing import Aliasing
from animat.expectancy.alternatives import Alternatives
from animat.expectancy.evidence import odds
from animat.expectancy.network import key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable  # noqa: F401

    from animat.expectancy.chart import Chart
    from animat.expectancy.network import Option, Sign
    from animat.expectancy.perception import Perception
    from animat.expectancy.store import Store

    # One trial: the elements and the moves before it, where it led if anywhere, the elements after.
    Case = tuple[tuple[str, ...], tuple[str, ...], str, tuple[str, ...]]

CASES_KEPT = 40
FEW_CASES = 16  # With more, they are weighed only at every fourth trial.
ELEMENT_ODDS = 50.0  # For a lone element. The more there are to test, the more each needs.
LASTING = 0.8  # An element that is still there after this share of moves is part of the scene.


class Differentiation:
    def __init__(self, store: "Store", perception: "Perception", chart: "Chart") -> None:
        self._store = store
        self._settings = store.settings
        self._perception = perception
        self._chart = chart
        self.aliasing = Aliasing(store)
        self.alternatives = Alternatives(store)
        self.cases = {}  # type: dict[Option, list[Case]]

    def drop_removed(self) -> None:
        self.cases = {o: cases for o, cases in self.cases.items() if self._store.holds(o.context)}

    def consider(
        self, taken: "list[Option]", present: "tuple[str, ...]", history: "tuple[str, ...]"
    ) -> bool:
        """Note a trial, made with these elements and this past. True if signs have changed."""
        for option in taken:
            if option.context.depth and self.aliasing.past_is_no_help(option):
                self.aliasing.undo_splits()
                return True
            doubtful = len(option.links) > 1 or len(present) > 1 or option in self.cases
            if doubtful and self._settings.differentiate and self._split(option, present, history):
                return True
        return len(present) > 1 and self._generalise(taken)

    def heed_goal(self, elements: "tuple[str, ...]") -> None:
        """Each element of a compound goal matters, as one may have to be fetched before another.

        The moves that came with one while it was incidental are learned anew.
        """
        store = self._store
        self._perception.heeded.update(elements)
        for element in filter(self._is_aside, elements):
            self.cases = {}
            for sign in [each for each in store.containing[element] if each.aside]:
                for option in {link.option for link in sign.incoming if link.delay == 1}:
                    store.forget(option)
                store.remove_sign(sign)

    def _generalise(self, taken: "list[Option]") -> bool:
        """Leave a family of elements out of every context, if it makes no difference."""
        settings, perception = self._settings, self._perception
        if not (settings.one_situation and settings.differentiate and taken and perception.bases):
            return False
        before = tuple([e for e in taken[0].context.elements if not self._is_aside(e)])
        if len(before) < 2:
            return False
        step = before, taken[0].action, perception.bases[0].elements
        family = self.alternatives.incidental(step, perception.heeded)
        if family:
            perception.drop_family(family)
            self.aliasing.undo_splits()
            self.aliasing.agreements = self.aliasing.disagreements = 0  # The family misled them.
            self._chart.start_over()
        return bool(family)

    def _is_aside(self, element: str) -> bool:
        sign = self._store.signs.get(key_of([element]))
        return sign is not None and sign.aside

    def _split(
        self, option: "Option", present: "tuple[str, ...]", history: "tuple[str, ...]"
    ) -> bool:
        sign, perception = option.context, self._perception
        moved = ""
        if not option.stays and len(perception.contexts) == 1:
            moved = perception.bases[0].key + "".join(perception.contexts[0].key.partition("<")[1:])
        by_history = moved and option.varies() and self.aliasing.can_split(sign)
        if not (by_history or len(present) > len(sign.elements) or option in self.cases):
            return False
        if option not in self.cases:
            # No other element was ever present before, or there would be cases.
            self.cases[option], way = [], option.way()
            if way is not None and not by_history:
                earlier = min(int(way.hits) - (not option.stays), FEW_CASES // 2)
                self.cases[option] += [(sign.elements, (), "", way.outcome.elements)] * earlier
        cases = self.cases[option]
        cases.append((present, history, moved, perception.present))
        del cases[:-CASES_KEPT]
        if by_history and self.aliasing.past_tells(sign, cases, len(cases) < CASES_KEPT):
            self.aliasing.split(sign)
            self._chart.misfits += 1  # The sign stands for more than one point.
            self.cases = {o: kept for o, kept in self.cases.items() if o.tries}
            return True
        element = None if sign.depth else self._telling_element(option, cases)
        if element is not None:
            self._qualify(sign, element)
        return element is not None

    def _telling_element(self, option: "Option", cases: "list[Case]") -> "str | None":
        """The element whose presence best tells when the option's doubtful links hold."""
        doubtful = [
            link
            for link in option.links
            if link.delay == 1 and (link.moves or link.proven) and (link.misses or link.failures)
        ]
        if not doubtful or (len(cases) > FEW_CASES and option.tries % 4):
            return None
        # One link in turn, against the elements of the last trial, keeps a step's work bounded.
        needs = set(doubtful[option.tries // 4 % len(doubtful)].outcome.elements)
        held = [needs.issubset(case[3]) for case in cases]  # type: list[Hashable]
        if len(set(held)) < 2:
            return None
        seen = {element for case in cases for element in case[0]}
        seen.difference_update(option.context.elements, option.context.qualifiers)
        suspects, settled = set(cases[-1][0]), seen
        if self._settings.one_situation:
            # What the link lacks now may be what it had when it last held, as a door its key.
            suspects.update([case[0] for case, hit in zip(cases, held) if hit][-1])
            settled = seen - {e for case in cases for e in case[3] if e not in case[0]}
        best, highest = None, 1.0
        for element in sorted(suspects):
            if element in seen and element not in needs:  # To foretell itself is only to last.
                needed = ELEMENT_ODDS * len(settled if element in settled else seen) ** 2
                evidence = odds([element in case[0] for case in cases], held) / needed
                if evidence > highest:
                    best, highest = element, evidence
        return best

    def _qualify(self, sign: "Sign", element: str) -> None:
        """Split the sign by an element; or every sign, if it lasts and so can be planned with."""
        store = self._store
        lasting = self._lasting()
        if element in lasting:
            self._heed({element} | {e for e, company in lasting.items() if element not in company})
        else:
            sign.qualifiers += (element,)
            store.changed.add(sign)
        for option in sign.options:
            self.cases.pop(option, None)
            if len(option.links) > 1:
                store.forget(option)

    def _lasting(self) -> "dict[str, set[str]]":
        """The incidental elements that last, each with all that it has been seen with.

        They are judged by all moves, as the one that needs an element may also use it up.
        """
        stayed = {}  # type: dict[str, list[bool]]
        company = {}  # type: dict[str, set[str]]
        for cases in self.cases.values():
            for before, _, _, after in cases:
                for element in filter(self._is_aside, before):
                    stayed.setdefault(element, []).append(element in after)
                    company.setdefault(element, set()).update(before)
        return {e: company[e] for e, kept in stayed.items() if sum(kept) >= LASTING * len(kept)}

    def _heed(self, elements: "set[str]") -> None:
        """Make an element and its alternatives part of every situation.

        A move is learned anew if it brought one on, or was blocked or failed beside one.
        """
        store = self._store
        self._perception.heeded.update(elements)
        for option, cases in self.cases.items():
            way = option.way()
            brings = any(elements.intersection(case[3]).difference(case[0]) for case in cases)
            doubtful = way is None or way.misses or way.failures
            if brings or (doubtful and any(elements.intersection(case[0]) for case in cases)):
                store.forget(option)
        self.cases = {}
        for element in sorted(elements):
            store.remove_sign(store.signs[key_of([element])])
