"""`history_depth`: places that look alike are told apart by the moves that led to them.

A sign whose outcomes follow from its past gives way to one variant for each past, as in McCallum's
Utile Suffix Memory (1995). Outcomes that vary by chance give no such evidence, and split nothing.
"""

from math import fsum

from animat.expectancy.extensions.differentiation import is_due
from animat.expectancy.extensions.evidence import VARIETY, is_real, tells
from animat.expectancy.extensions.experience import MANY_STEPS, Experience
from animat.expectancy.paper.hypotheses import Option, Sign
from animat.hints import Elements, Work

CARRIED = "<"
CASES = 60


class History(Experience):
    def recognise(self, present: "Elements") -> "tuple[list[Sign], list[Sign]]":
        contexts, others = super().recognise(present)
        if len(contexts) == 1 and "ambiguous" in contexts[0].marks:
            for move in self._past(self.latest, contexts[0]):
                if "ambiguous" in contexts[0].marks:
                    contexts = [self.sign(contexts[0].key + move)]
        return contexts, others

    def _past(self, number: int, here: Sign) -> "list[str]":
        """The moves that led here, the latest first, as they stand in a key. Bumps are left out."""
        moves = []  # type: list[str]
        while len(moves) < self.settings.history_depth:
            step = self.log.get(number)
            if step is None or not step.start:
                return [*moves, CARRIED]
            start = self.signs.get(step.start, here)
            option = start.options[step.action]
            if start is not here or option.stays < option.tries:
                moves.append("<" + step.start + ">" + self.action_keys[step.action])
            number, here = step.previous, start
        return moves

    def forget(self, option: Option) -> None:
        """An ambiguous sign keeps its counts, which tell its walls from its ways."""
        tries, stays = option.tries, option.stays
        super().forget(option)
        if "ambiguous" in option.context.marks:
            option.tries, option.stays = tries, stays

    def note_trial(self, taken: "list[Option]", active: "list[Sign]") -> None:
        super().note_trial(taken, active)
        if not (len(taken) == 1 and (self.branching or taken[0].context.depth)):
            return
        option, sign = taken[0], taken[0].context
        if sign.depth:
            general = self.general(option)
            general.tries += 1
            stayed = any(each.elements == sign.elements for each in active)
            general.stays = general.stays + 1 if stayed else 0
            self.changed.add(general)
        can_split = sign.depth < self.settings.history_depth and not sign.key.endswith(CARRIED)
        if can_split and option in self.branching and is_due(option.tries) and not self.chores:
            self.chores.append(self._split(sign))

    def _split(self, sign: Sign) -> "Work":
        """Weigh the evidence of all the sign's actions together, for each longer past."""
        self.steps_kept = MANY_STEPS
        base, depths = self.general(sign.options[0]).context, self.settings.history_depth
        weights = [[] for _ in range(sign.depth, depths)]  # type: list[list[float]]
        for option in sign.options:
            steps = self.steps_of(option, CASES)
            if len({step.outcome for step in steps}) < 2:
                continue
            pasts = [tuple(self._past(step.previous, base)) for step in steps]
            outcomes = [self.worth(step.outcome, sign) for step in steps]
            for depth, terms in enumerate(weights, sign.depth + 1):
                terms.append(tells([past[:depth] for past in pasts], outcomes, VARIETY))
                yield
        if is_real(max(map(fsum, weights)), len(self.branching)):
            self.mark(sign, "ambiguous", True)
            steps = yield from self.unlearn([k.option for k in sign.incoming] + sign.options, [])
            yield from self.replay(steps)
