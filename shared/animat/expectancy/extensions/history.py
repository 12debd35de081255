"""`history_depth`: places that look alike are told apart by the moves that led to them.

A sign whose outcomes follow from its past gives way to one variant for each past, as in McCallum's
Utile Suffix Memory (1995). Outcomes that vary by chance give no such evidence, and split nothing.
"""

from animat.expectancy.extensions.differentiation import is_due
from animat.expectancy.extensions.evidence import VARIETY, is_real, tells
from animat.expectancy.extensions.experience import MANY_STEPS, Experience, Step
from animat.expectancy.paper.hypotheses import Option, Sign
from animat.hints import Elements, Work

CARRIED = "<"
CASES = 60
STUCK = 200  # Steps towards one goal, beyond one for each sign.


class History(Experience):
    def start(self) -> None:
        super().start()
        self.set_out = 0  # When the goal, the place or the signs last changed.

    def reconsider(self) -> None:
        super().reconsider()
        self.set_out = self.now

    def recognise(self, present: "Elements") -> "tuple[list[Sign], list[Sign]]":
        contexts, others = super().recognise(present)
        if len(contexts) == 1 and "ambiguous" in contexts[0].marks:
            for move in self._past(self.latest, contexts[0], "drifts" in contexts[0].marks):
                if "ambiguous" in contexts[0].marks:
                    contexts = [self.sign(contexts[0].key + move)]
        return contexts, others

    def _past(self, number: int, here: Sign, drifts: bool) -> "list[str]":
        """The moves that led here, the latest first, as they stand in a key.

        A step that changed nothing is a bump, and is left out. But in a sign that `drifts`, such as
        open floor, it is a move, unless that action never changes anything.
        """
        moves = []  # type: list[str]
        while len(moves) < self.settings.history_depth:
            step = self.log.get(number)
            if step is None or not step.start:
                return [*moves, CARRIED]
            start = self.signs.get(step.start, here)
            option = start.options[step.action]
            if start is not here or (option.stays < option.tries and drifts):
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

    def _cases(self, option: Option) -> "list[Step]":
        """The latest steps with each outcome. A loop must not crowd out those that ended well."""
        by_outcome = {}  # type: dict[str, list[Step]]
        for step in self.steps_of(option, MANY_STEPS):
            by_outcome.setdefault(step.outcome, []).append(step)
        return [step for steps in by_outcome.values() for step in steps[-CASES // 2 :]]

    def _split(self, sign: Sign) -> "Work":
        """Weigh the evidence of all the sign's actions together, for each longer past."""
        self.steps_kept = MANY_STEPS
        base = self.general(sign.options[0]).context
        # Chance is a poor excuse for going round in circles. Then one odd outcome is evidence.
        taken = self.now - self.set_out if self.goals else 0
        stuck = taken > STUCK + len(self.signs)
        weights = {}  # type: dict[tuple[bool, int], float]
        for option in sign.options:
            steps = self._cases(option) if taken > CASES else self.steps_of(option, CASES)
            outcomes = [step.outcome for step in steps]
            rival = tells([None] * len(steps), outcomes, self.variety) if stuck and steps else 0.0
            readings = ["drifts" in base.marks] if sign.depth else [False, True]
            for drifts in readings if len(set(outcomes)) > 1 else ():
                pasts = [tuple(self._past(step.previous, base, drifts)) for step in steps]
                for depth in range(sign.depth + 1, self.settings.history_depth + 1):
                    weight = tells([past[:depth] for past in pasts], outcomes, VARIETY)
                    weights[drifts, depth] = weights.get((drifts, depth), 0.0) + weight - rival
                    yield
        weight, drifts = max([(0.0, False)] + [(w, key[0]) for key, w in weights.items()])
        if is_real(weight, len(self.branching)):
            self.mark(sign, "ambiguous", True)
            self.mark(base, "drifts", drifts)
            steps = yield from self.unlearn([k.option for k in sign.incoming] + sign.options, [])
            yield from self.replay(steps)
