"""A link that holds only beside some element gets that element in its context.

Section 6 says that the model does this, but not how. We keep the latest steps, and test them with a
Bayes factor. With it, an animat learns that a lever pays only in the light.
"""

from math import fsum, lgamma, log

from animat.expectancy.hypotheses import Link, Option
from animat.hints import Elements

STEPS_KEPT, CASES = 256, 40
ODDS = 30.0  # What one suspect needs to be believed. The best of n needs n times as much.
VARIETY = 0.2  # The odds of a new outcome at the second try, where one is thought to be the rule.


class Step:
    def __init__(self, before: "Elements", options: "list[Option]", after: "Elements") -> None:
        self.before, self.options, self.after = before, options, after
        self.action = options[0].action
        self.fresh = True  # To fail again on the spot, with nothing changed, is no fresh evidence.


def doubtful_link(option: Option) -> "Link | None":
    """A link to test at this try: at each of the first eight, then ever less often, or on news."""
    links = [k for k in option.links if k.delay == 1 and (_leads_on(k) or k.proven)]
    doubtful = [k for k in links if k.misses or k.failures or 0 < k.hits <= option.tries]
    news = any(not k.misses and (k.failures or option.stays) for k in doubtful)
    due = option.tries % (1 << max(option.tries.bit_length() - 3, 0)) == 0
    return doubtful[option.tries % len(doubtful)] if news or (doubtful and due) else None


def _leads_on(link: Link) -> bool:
    return link.moves and "aside" not in link.outcome.marks


def qualifier(link: Link, log_of_steps: "list[Step]") -> "str | None":
    """The element whose presence tells when the link holds, if one does."""
    sign, outcome = link.context, set(link.outcome.elements)
    needs = outcome.difference(sign.elements) or outcome  # What the link brings.
    steps = [s for s in [s for s in log_of_steps if link.option in s.options][-CASES:] if s.fresh]
    held = [needs.issubset(step.after) for step in steps]
    seen = {element for step in steps for element in step.before}
    suspects = seen.difference(needs, sign.elements, sign.marks.get("qualifiers", ()))
    if not suspects or len(set(held)) < 2:
        return None
    weight, element = max([(_tells([e in s.before for s in steps], held), e) for e in suspects])
    return element if weight > log(ODDS * len(suspects)) else None


def _tells(groups: "list[bool]", held: "list[bool]") -> float:
    """The weight of evidence that trials go by their groups, and not by chance."""
    pairs = list(zip(groups, held))
    terms = [lgamma(1 + VARIETY) - lgamma(groups.count(g) + VARIETY) for g in set(groups)]
    for pair in set(pairs):
        count, p = pairs.count(pair), held.count(pair[1]) / len(held)
        terms.append(lgamma(count + VARIETY * p) - lgamma(1 + VARIETY * p) - (count - 1) * log(p))
    return fsum(terms) + (len(set(pairs)) - len(set(groups))) * log(VARIETY)
