"""`one_situation`: the agent is in one context at a time, the conjunction of what matters.

In the paper each element is a context, so a flickering sign gives false routes, and a key cannot be
planned for. Here the incidental elements are only outcomes. This is section 6's making of signs
more general; `relevance` finds them among many, and `differentiation` takes one back if it matters.
"""

from animat.expectancy.extensions.common import HEEDED
from animat.expectancy.extensions.experience import MANY_STEPS, Experience
from animat.expectancy.extensions.relevance import Relevance, is_lawful
from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import INFINITY, Link, Sign, key_of
from animat.expectancy.paper.model import Plan
from animat.hints import Elements, Iterable, Work

FIRST_REVIEW = 12  # Doubts. Each review that changes nothing doubles the wait for the next.
STEPS_REVIEWED = 300


class Situations(Experience):
    def start(self) -> None:
        super().start()
        self.doubts, self.review_at = 0.0, FIRST_REVIEW
        self.lost = False  # There is a goal, and no good route to it.
        self.noisy = False  # A review has found elements to leave out.

    def resume(self, links: "list[Link]") -> None:
        super().resume(links)
        lone = [sign for sign in self.signs.values() if sign.aside and len(sign.elements) == 1]
        self.incidental = {sign.elements[0]: sign for sign in lone}

    def set_aside(self, sign: Sign, aside: bool) -> None:
        super().set_aside(sign, aside)
        if len(sign.elements) == 1:
            self.incidental.pop(sign.elements[0], None)
            self.incidental.update({sign.elements[0]: sign} if aside else {})

    def remove_signs(self, signs: "list[Sign]") -> None:
        super().remove_signs(signs)
        self.incidental = {e: sign for e, sign in self.incidental.items() if self.holds(sign)}

    def recognise(self, present: "Elements") -> "tuple[list[Sign], list[Sign]]":
        core = [element for element in present if element not in self.incidental]
        others = [self.incidental[element] for element in present if element in self.incidental]
        return [self.context(core)] if core else [], others + self.compounds(present)

    def perceive(self, present: "Elements") -> "list[Sign]":
        before, taken = self.present, self.taken
        self.admit(present)
        active = super().perceive(present)
        left_out = [element for element in present if element in self.incidental]
        if taken and left_out:  # Doubt grows with each surprise, and while no route is known.
            surprised = taken[0].tries and self.contexts and not taken[0].link_to(self.contexts[0])
            lasting = present != before and not set(before).isdisjoint(left_out)
            self.doubts += 1 if surprised or self.lost else 0.1 * lasting
        if self.doubts >= self.review_at:
            self.chores.append(self._review())
        return active

    def perform(self, plan: Plan) -> int:
        self.lost = plan.goal is not None and (plan.goal.resting or plan.cost == INFINITY)
        return super().perform(plan)

    def admit(self, present: "Elements") -> None:
        """If a novel situation is a known one but for some extra elements, leave those out."""
        core = {element for element in present if element not in self.incidental}
        if key_of(core) in self.signs or not present:
            return
        if not core:  # Something must say where the agent is: take the element seen least.
            self._now([], [min(present, key=lambda e: len(self.incidental[e].incoming))])
            self.doubts += 1
            return
        sought = {element for goal in self.goals for element in goal.elements}
        by_own_doing = self.taken and not self.noisy  # Nothing is known to change by itself.
        if by_own_doing and set(self.present) < set(present) - sought:
            return  # The action has done nothing else, so this may be what it is for.
        extras = [{e for e in core if e not in self.containing}] + [{e} for e in sorted(core)]
        rarest = min([self.containing.get(element, []) for element in sorted(core)], key=len)
        larger = [s for s in rarest if not s.aside and len(s.elements) == len(core) + 1]
        pairs = [(core - extra, extra) for extra in extras if self._is_context(core - extra)]
        for sign in sorted(larger, key=lambda sign: sign.key):
            pairs += [(core, set(sign.elements) - core)] * core.issubset(sign.elements)
        held = self.heeded.union(core.intersection(self.present) if by_own_doing else ())
        for rest, extra in pairs:
            fixed = any(e in held or self._lasts(e) or self._is_context([e]) for e in extra)
            alone = len(rest) == 1 and not self.noisy and self._lasts(min(rest))
            if not (fixed or (alone and not extra <= sought)):
                self._now(sorted(extra), [])
                return
        self.doubts += len(core) > 1

    def _is_context(self, elements: "Iterable[str]") -> bool:
        sign = self.signs.get(key_of(elements)) if elements else None
        return sign is not None and not sign.aside

    def _lasts(self, element: str) -> bool:
        """Whether it has stayed in the situation over a move."""
        links = (link for sign in self.containing.get(element, ()) for link in sign.incoming)
        return any(k.moves and k.hits and element in k.context.elements for k in links)

    def _now(self, dropped: "list[str]", restored: "list[str]") -> None:
        for _ in self._regroup(dropped, restored):
            pass

    def _review(self) -> "Work":
        self.doubts, self.steps_kept = 0.0, MANY_STEPS
        steps = [self.log[number] for number in sorted(self.log)[-STEPS_REVIEWED:]]
        relevance = Relevance(steps)
        scenes = [scene for step in steps for scene in (step.before, step.after)]
        in_company = {element for scene in scenes if len(scene) > 1 for element in scene}
        before = set(self.incidental).intersection(relevance.seen)
        needed = self.heeded.union(set(relevance.seen) - in_company - before)
        if (yield from is_lawful([self.log[number] for number in sorted(self.log)])):
            needed |= {e for e, bit in relevance.bit.items() if bit & relevance.changing} - before
        after = yield from relevance.incidental(before, needed)
        # What has been reached as a goal is only an outcome, however well it can be foretold.
        after.update([e for e in before if any(k.proven for k in self.incidental[e].incoming)])
        self.review_at = self.review_at * 2 if after == before else FIRST_REVIEW + len(steps) // 16
        if after != before:
            self.noisy = self.noisy or bool(after - before)
            yield from self._regroup(sorted(after - before), sorted(before - after), afresh=True)

    def _regroup(self, dropped: "list[str]", restored: "list[str]", afresh: bool = False) -> "Work":
        """Leave some elements out of every context, and put others in."""
        action = self.taken[0].action if self.taken else None
        gone = {sign for e in dropped for sign in self.containing.get(e, ()) if not sign.aside}
        gone.update([self.incidental[e] for e in restored if e in self.incidental])
        if afresh:  # Splits by the past were made under the old signs.
            gone.update([s for s in self.signs.values() if s.depth or "ambiguous" in s.marks])
        signs, back = sorted(gone, key=lambda sign: sign.key), set(restored)
        had = [step for step in self.log.values() if back.intersection(step.before)] if back else []
        steps = yield from self.unlearn([option for s in had for option in s.options], signs)
        self.remove_signs(signs)
        for element in dropped:
            self.incidental[element] = self.sign(key_of([element]), aside=True)
        if signs:
            yield from self.replay(steps, action)
        if afresh:
            self.start_over()

    def heed(self, elements: "list[str]") -> "Work":
        """Make these elements part of every situation, for good."""
        self.heeded = self.heeded.union(elements)
        self.changed.add(HEEDED)
        restored = [element for element in elements if element in self.incidental]
        if restored:
            yield from self._regroup([], restored, afresh=True)

    def set_goal(self, goal: Goal) -> None:
        """Each element of a compound goal matters, as one may have to be fetched before another."""
        for _ in self.heed(list(goal.elements)) if len(goal.elements) > 1 and goal.priority else ():
            pass
        super().set_goal(goal)
