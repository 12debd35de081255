"""`differentiate`: a link that holds only beside some element gets that element in its context.

Section 6 says that the model does this, but not how. We test the kept steps for evidence. With it,
an animat learns that a lever pays only in the light.
"""

from animat.expectancy.extensions.evidence import VARIETY, count, is_real, tells
from animat.expectancy.extensions.experience import Experience, Step
from animat.expectancy.paper.hypotheses import Link, Sign
from animat.hints import Elements, Work

CASES = 40
LASTING = 0.7


def is_due(tries: int) -> bool:
    """Whether evidence is weighed at this try: at each of the first eight, then ever less often."""
    return tries % (1 << max(tries.bit_length() - 3, 0)) == 0


class Differentiation(Experience):
    def recognise(self, present: "Elements") -> "tuple[list[Sign], list[Sign]]":
        contexts, others = super().recognise(present)
        if len(present) == 1 or not any("qualifiers" in sign.marks for sign in contexts):
            return contexts, others
        specific = []  # type: list[Sign]
        for sign in contexts:
            form = self._specific(sign, present)
            specific += [form] * (form not in specific)  # Two elements may qualify each other.
            others += [sign] * (form is not sign and not self.settings.one_situation)
        return specific, [sign for sign in others if sign not in specific]

    def _specific(self, sign: Sign, present: "Elements") -> Sign:
        for element in sign.marks.get("qualifiers", ()):
            if element in present:
                return self._specific(self.context([*sign.elements, element]), present)
        return sign

    def create_links(self, active: "list[Sign]", held: "list[Link]", reached: "list[Sign]") -> None:
        super().create_links(active, held, reached)
        spare = self.incidental or len(self.trace[0]) > 1  # Elements that a context could take in.
        for option in self.trace[0] if spare and not self.chores else ():
            links = [k for k in option.links if k.delay == 1 and (k.moves or k.proven)]
            doubtful = [k for k in links if k.misses or k.failures or 0 < k.hits <= option.tries]
            news = any(not k.misses and (k.failures or option.stays) for k in doubtful)
            if news or (doubtful and is_due(option.tries)):
                # One link in turn keeps the work of a step bounded.
                self.chores.append(self._differentiate(doubtful[option.tries % len(doubtful)]))

    def _differentiate(self, link: Link) -> "Work":
        """Find the element whose presence best tells when the link holds."""
        sign, outcome = link.context, set(link.outcome.elements)
        needs = outcome.difference(sign.elements) or outcome  # What the link brings.
        steps = self.steps_of(link.option, CASES)
        # To fail again on the spot, with nothing changed, is no fresh evidence.
        idle = {step.number for step in steps if step.before == step.after}
        steps = [step for step in steps if not (step.previous in idle and step.number in idle)]
        held = [needs.issubset(step.after) for step in steps]
        seen = {element for step in steps for element in step.before}
        suspects = seen.difference(needs, sign.elements, sign.marks.get("qualifiers", ()))
        if not suspects or len(set(held)) < 2:
            return
        best, lasting = (0.0, "", False), self._lasting(steps)
        for element in sorted(suspects):
            groups = [element in step.before for step in steps]
            # One that lasts, such as a key, was left out only for want of evidence. So its rival
            # is not chance, but that the link is as lawful as others are.
            lasts = element in lasting
            variety = self.variety if lasts else VARIETY
            rival = tells([None] * len(held), held, variety) if lasts else 0.0
            best = max(best, (tells(groups, held, variety) - rival, element, lasts))
            yield
        weight, element, lasts = best
        if weight and is_real(weight, len(suspects) ** (1 + lasts)) and self.holds(sign):
            if lasts:
                yield from self.heed([element])
            elif not sign.depth:
                self.mark(sign, "qualifiers", [*sign.marks.get("qualifiers", ()), element])
                again = yield from self.unlearn([o for o in sign.options if len(o.links) > 1], [])
                yield from self.replay(again)

    def _lasting(self, steps: "list[Step]") -> "set[str]":
        """The incidental elements that are mostly still there a step later."""
        numbers = range(self.logged - CASES, self.logged)
        steps = steps + [self.log[number] for number in numbers if number in self.log]
        had = count([e for step in steps for e in step.before if e in self.incidental])
        kept = count([e for step in steps for e in set(step.before).intersection(step.after)])
        return {element for element in had if kept.get(element, 0) >= LASTING * had[element]}
