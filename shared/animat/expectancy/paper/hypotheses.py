"""Signs, the μ-hypothesis links between them, and equations 1 to 3 (sections 3 and 5.1)."""

from animat.hints import Any, Iterable  # noqa: F401

INFINITY = float("inf")
HIGHEST_COST = 1e12  # Above any Ω, and low enough that adding a step to it still changes it.


def strengthened(cm: float, alpha: float, limit: float = 1.0) -> float:
    """Eqn. 1, after a prediction that held: Cm + α(1 - Cm)."""
    return limit if alpha == 1 else cm + alpha * (limit - cm)


def weakened(cm: float, beta: float) -> float:
    """Eqn. 2, after a prediction that failed: Cm - β Cm."""
    return cm - beta * cm


def cost_estimate(action_cost: float, fatigue: float, cm: float) -> float:
    """Eqn. 3, the cost of the attempts that a link needs on average: action cost × fm / Cm."""
    effort = action_cost * fatigue
    return effort / cm if cm * HIGHEST_COST > effort else HIGHEST_COST


# A sign's key is its elements joined by "&". Then comes "<sign>action" for each move that must have
# led to it, the latest first. A bare "<" stands for having been carried there.
_ESCAPES = [(mark, "%{:X}".format(ord(mark))) for mark in "%&<>|"]
_TABLE = str.maketrans(dict(_ESCAPES))


def key_of(elements: "Iterable[str]") -> str:
    return "&".join([element.translate(_TABLE) for element in sorted(elements)])


def unescape(text: str) -> str:
    for mark, code in reversed(_ESCAPES):
        text = text.replace(code, mark)
    return text


class Sign:
    """A situation that can be recognised: one element, or a conjunction of them."""

    __slots__ = ("aside", "depth", "elements", "incoming", "key", "marks", "options")

    def __init__(self, key: str, action_count: int) -> None:
        self.key = key
        parts = key.partition("<")[0].split("&")
        self.elements = tuple(map(unescape, parts) if "%" in key else parts)
        self.depth = key.count("<")  # How many earlier moves are part of it.
        self.options = [Option(self, action) for action in range(action_count)]
        self.incoming = []  # type: list[Link]
        self.aside = False  # It is only ever an outcome, and never the context of an action.
        self.marks = {}  # type: dict[str, Any]  # Notes that are stored with it.

    @property
    def name(self) -> str:
        """The sign as people read it."""
        parts = self.key.replace("&", " & ").split("<")
        moves = [" after " + (part.replace(">", " ") or "being carried") for part in parts[1:]]
        return unescape(parts[0] + ",".join(moves))


class Option:
    """An action in a context, with the links that say what may come of it."""

    __slots__ = ("action", "context", "last_tried", "links", "stays", "tries")

    def __init__(self, context: Sign, action: int) -> None:
        self.context = context
        self.action = action
        self.links = []  # type: list[Link]
        self.tries = self.last_tried = 0
        self.stays = 0  # The latest tries in a row after which the context was still active.

    def link_to(self, outcome: Sign, delay: int = 1, tolerance: int = 0) -> "Link | None":
        for link in self.links:
            if link.outcome is outcome and abs(link.delay - delay) <= tolerance:
                return link
        return None


class Link:
    """Taking `option` is expected to bring `outcome`, `delay` steps later (fig. 2)."""

    __slots__ = (
        *("ce", "cm", "context", "delay", "failures", "guessed"),
        *("hits", "misses", "moves", "option", "outcome", "proven"),
    )

    def __init__(self, option: Option, outcome: Sign, delay: int, cm: float) -> None:
        self.option = option
        self.context = option.context
        self.outcome = outcome
        self.delay = delay
        # Whether it leads straight to another context.
        self.moves = delay == 1 and outcome is not option.context and not outcome.aside
        self.cm = cm  # The corroboration measure.
        self.ce = INFINITY  # The cost estimate.
        self.hits = self.misses = 0.0
        self.failures = 0  # Since the last hit, and not yet among the misses.
        self.guessed = False  # Nothing that was seen bears it out.
        self.proven = False  # It has worked on the way to a goal.
