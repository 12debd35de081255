"""Telling apart places that look alike, by the moves that led to them.

A sign whose outcomes follow from its past gives way to one variant for each past. Outcomes also
vary by chance, which no past explains, so the agent keeps count of which kind of world it is in.
"""

from animat.expectancy.evidence import odds
from animat.expectancy.network import CARRIED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable  # noqa: F401

    from animat.expectancy.differentiation import Case
    from animat.expectancy.network import Option, Sign
    from animat.expectancy.store import Store

HISTORY_ODDS = 30.0  # For the first split. The more there have been, the less the next needs.
MOST_DISAGREEMENT = 0.15  # For each agreement. With more, outcomes vary by chance,
ODDS_AMID_CHANCE = 1e5  # and a split needs these odds.
UNDO_MARGIN = 3  # With this many times more, the splits already made are undone.
RARE_SLIP = 0.02
VOTING_TRY = 3  # At this try, an option with the longest past says whether it has varied.


class Aliasing:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self.agreements = self.disagreements = 0  # Between trials that had the very same past.
        self.splits = 0

    def can_split(self, sign: "Sign") -> bool:
        return sign.depth < self._store.settings.history_depth and not sign.key.endswith(CARRIED)

    def past_tells(self, sign: "Sign", cases: "list[Case]", voting: bool) -> bool:
        """Whether a longer past would have foretold where these trials led."""
        moves = [case for case in cases if case[2]]
        outcomes = [case[2] for case in moves]  # type: list[Hashable]
        _, past, outcome, _ = moves[-1]
        alike = [case[2] for case in moves[:-1] if case[1] == past and CARRIED not in past]
        if voting and len(alike) == 1:  # Each past has one vote.
            self._vote(alike[0] == outcome)
        needed = ODDS_AMID_CHANCE if self._chancy(1) else HISTORY_ODDS / (1 + self.splits) ** 3
        return any(
            odds([case[1][:depth] for case in moves], outcomes) > needed
            for depth in range(sign.depth + 1, self._store.settings.history_depth + 1)
        )

    def split(self, sign: "Sign") -> None:
        """Where the sign's variants lead, and which of them a move leads to, is learned anew."""
        store = self._store
        self.splits += 1
        sign.ambiguous = True
        store.changed.add(sign)
        for option in {link.option for link in sign.incoming if link.moves}:
            store.forget(option)
        for option in sign.options:
            if option.stays < option.tries or option.way():
                store.forget(option)

    def past_is_no_help(self, option: "Option") -> bool:
        """Whether outcomes vary so often, even after the longest past, that it must be chance."""
        if self.can_split(option.context) or option.context.key.endswith(CARRIED):
            return False
        if option.tries == VOTING_TRY and not option.stays:
            self._vote(not option.varies())
        return self._chancy(UNDO_MARGIN)

    def undo_splits(self) -> None:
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

    def _vote(self, agree: bool) -> None:
        self.agreements += agree
        self.disagreements += not agree

    def _chancy(self, margin: int) -> bool:
        """Whether the same past has led to different outcomes too often.

        That also happens where places look alike for longer than the past that is kept, so where
        no move ever slips it takes much more of it.
        """
        allowed = MOST_DISAGREEMENT if self._store.slip_rate > RARE_SLIP else 1.0
        return self.disagreements > margin * (allowed * self.agreements + margin)
