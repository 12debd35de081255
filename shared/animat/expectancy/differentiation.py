"""Giving a more specific context to a link that holds only sometimes (section 6).

Once an option has had two outcomes, its next trials are kept. If another element that was present,
or the moves that led there, would have foretold those outcomes much better, the sign is split.
"""

from animat.expectancy.network import CARRIED, key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable

    from animat.expectancy.chart import Chart
    from animat.expectancy.network import Option, Sign
    from animat.expectancy.perception import Perception
    from animat.expectancy.store import Store

    # The elements present, the moves before, and the outcomes: the situation first, if it changed.
    Case = tuple[tuple[str, ...], tuple[str, ...], str, tuple[str, ...]]

CASES_KEPT = 40
FEW_CASES = 16  # With more, they are weighed only at every fourth trial.
ELEMENT_ODDS = 50.0  # For a lone element. The more there are to test, the more each needs.
HISTORY_ODDS = 30.0
MOST_DISAGREEMENT = 0.15  # With more, outcomes vary by chance, and a split needs these odds:
ODDS_AMID_CHANCE = 1e5
UNDO_MARGIN = 3  # This many times more, and the splits already made are undone.
RARE_SLIP = 0.02
VOTING_TRY = 3
VAGUENESS = 0.2  # The prior count of each outcome: low, as most contexts have just one.
LASTING = 0.8  # An element that is still there after this share of moves is part of the scene.


def likelihood(groups: "list[Hashable]", outcomes: "list[Hashable]") -> float:
    """The chance of the outcomes, each foretold from the earlier ones of its group."""
    kinds = len(set(outcomes))
    totals = {}  # type: dict[Hashable, int]
    counts = {}  # type: dict[Hashable, int]
    chance = 1.0
    for pair in zip(groups, outcomes):
        total, count = totals.get(pair[0], 0), counts.get(pair, 0)
        chance *= (count + VAGUENESS) / (total + kinds * VAGUENESS)
        totals[pair[0]], counts[pair] = total + 1, count + 1
    return chance


def odds(groups: "list[Hashable]", outcomes: "list[Hashable]") -> float:
    """How much better the grouping foretells the outcomes than none does."""
    return likelihood(groups, outcomes) / likelihood([None] * len(outcomes), outcomes)


class Differentiation:
    def __init__(self, store: "Store", perception: "Perception", chart: "Chart") -> None:
        self._store = store
        self._settings = store.settings
        self._perception = perception
        self._chart = chart
        self.cases = {}  # type: dict[Option, list[Case]]
        self.agreements = self.disagreements = 0  # Between trials that had the very same past.
        self.splits = 0  # By history. The more there have been, the less evidence the next needs.

    def drop_removed(self) -> None:
        self.cases = {o: cases for o, cases in self.cases.items() if self._store.holds(o.context)}

    def consider(
        self, taken: "list[Option]", present: "tuple[str, ...]", history: "tuple[str, ...]"
    ) -> bool:
        """Note a trial, made with these elements and this past. True if signs have changed."""
        for option in taken:
            if option.context.depth and self._past_is_no_help(option):
                self._forget_pasts()
                return True
            doubtful = len(option.links) > 1 or len(present) > 1 or option in self.cases
            if doubtful and self._settings.differentiate and self._split(option, present, history):
                return True
        return False

    def _split(
        self, option: "Option", present: "tuple[str, ...]", history: "tuple[str, ...]"
    ) -> bool:
        sign, perception = option.context, self._perception
        moved = ""
        if not option.stays and len(perception.contexts) == 1:
            moved = perception.bases[0].key + "".join(perception.contexts[0].key.partition("<")[1:])
        by_history = (
            moved
            and sign.depth < self._settings.history_depth
            and not sign.key.endswith(CARRIED)
            and option.varies()
        )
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
        if by_history and self._history_tells(sign, cases):
            sign.ambiguous = True
            self.splits += 1
            self._retire(sign)
            return True
        element = None if sign.depth else self._telling_element(option, cases)
        if element is not None:
            self._qualify(sign, element, cases)
        return element is not None

    def _chancy(self, margin: int) -> bool:
        """Whether the same past has led to different outcomes too often.

        That also happens where places look alike for longer than the past that is kept, so where
        no move ever slips it takes much more of it.
        """
        allowed = MOST_DISAGREEMENT if self._store.slip_rate > RARE_SLIP else 1.0
        return self.disagreements > margin * (allowed * self.agreements + margin)

    def _past_is_no_help(self, option: "Option") -> bool:
        """Whether outcomes vary so often, even after the longest past, that it must be chance."""
        sign = option.context
        if sign.depth < self._settings.history_depth or sign.key.endswith(CARRIED):
            return False
        if option.tries == VOTING_TRY and not option.stays:
            varies = option.varies()
            self.agreements += not varies
            self.disagreements += varies
        return self._chancy(UNDO_MARGIN)

    def _forget_pasts(self) -> None:
        """Make every context that was split by its past general again."""
        store = self._store
        self.splits = 0
        for sign in store.sorted_signs():
            if sign.depth:
                for link in list(sign.incoming):
                    store.forget(link.option)
                store.remove_sign(sign)
            elif sign.ambiguous:
                sign.ambiguous = False
                store.changed.add(sign)
                for option in sign.options:
                    store.forget(option)

    def _history_tells(self, sign: "Sign", cases: "list[Case]") -> bool:
        moves = [case for case in cases if case[2]]
        outcomes = [case[2] for case in moves]  # type: list[Hashable]
        _, past, outcome, _ = moves[-1]
        alike = [case[2] for case in moves[:-1] if case[1] == past and CARRIED not in past]
        if len(alike) == 1 and len(cases) < CASES_KEPT:  # Each past has one vote.
            self.agreements += alike[-1] == outcome
            self.disagreements += alike[-1] != outcome
        needed = ODDS_AMID_CHANCE if self._chancy(1) else HISTORY_ODDS / (1 + self.splits) ** 3
        return any(
            odds([case[1][:depth] for case in moves], outcomes) > needed
            for depth in range(sign.depth + 1, self._settings.history_depth + 1)
        )

    def _telling_element(self, option: "Option", cases: "list[Case]") -> "str | None":
        """The element whose presence best tells when the option's doubtful links hold."""
        doubtful = [
            link
            for link in option.links
            if link.delay == 1 and (link.moves or link.proven) and (link.misses or link.failures)
        ]
        if not doubtful or (len(cases) > FEW_CASES and option.tries % 4):
            return None
        candidates = {element for case in cases for element in case[0]}
        candidates.difference_update(option.context.elements, option.context.qualifiers)
        best, highest = None, ELEMENT_ODDS * len(candidates) ** 2
        for link in doubtful if candidates else ():
            needs = set(link.outcome.elements)
            held = [needs.issubset(case[3]) for case in cases]  # type: list[Hashable]
            # That an element foretells itself only shows that it lasts.
            for element in sorted(candidates - needs) if len(set(held)) > 1 else ():
                evidence = odds([element in case[0] for case in cases], held)
                if evidence > highest:
                    best, highest = element, evidence
        return best

    def _qualify(self, sign: "Sign", element: str, cases: "list[Case]") -> None:
        """Split the sign by an element; or every sign, if it lasts and so can be planned with."""
        store = self._store
        stayed = [element in case[3] for case in cases if element in case[0]]
        aside = store.signs.get(key_of([element]))
        if aside is not None and aside.aside and stayed.count(True) >= LASTING * len(stayed):
            self._perception.heeded.add(element)
            store.remove_sign(aside)
        else:
            sign.qualifiers += (element,)
            store.changed.add(sign)
        for option in sign.options:
            self.cases.pop(option, None)
            if len(option.links) > 1:
                store.forget(option)

    def _retire(self, sign: "Sign") -> None:
        """The sign has given way to its variants, so where its links lead is to be learned anew."""
        store = self._store
        for option in {link.option for link in sign.incoming if link.moves}:
            self.cases.pop(option, None)
            store.forget(option)
        for option in sign.options:
            self.cases.pop(option, None)
            if option.stays < option.tries or option.way():
                store.forget(option)
        store.changed.add(sign)
        self._chart.misfits += 1
