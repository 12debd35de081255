"""Signs, and the μ-hypothesis links between them (Witkowski, section 3)."""

from animat.hints import Any, Elements, Iterable  # noqa: F401
from animat.memory.migration import unquote

INFINITY = float("inf")
SOUND = 0.25  # A link with a lower Cm is not relied on for getting about.

# A sign's key is its elements joined by "&". Then comes "<" and a note for each thing remembered.
_TABLE = str.maketrans({mark: "%{:X}".format(ord(mark)) for mark in "%&<>|"})
_NOTHING = "%"  # The key of no elements at all.


def key_of(elements: "Iterable[str]") -> str:
    return "&".join([element.translate(_TABLE) for element in sorted(elements)] or _NOTHING)


def in_words(note: str) -> str:
    return "after " + (unquote(note.replace(">", " ").replace("&", " & ")) or "being carried")


class Sign:
    """A situation that can be recognised: some elements, and perhaps what came before them."""

    __slots__ = ("elements", "incoming", "key", "marks", "notes", "options")

    def __init__(self, key: str, action_count: int) -> None:
        self.key = key
        sensed, *self.notes = key.split("<")
        parts = sensed.split("&") if sensed != _NOTHING else ()
        self.elements = tuple(map(unquote, parts) if "%" in key else parts)
        self.options = [Option(self, action) for action in range(action_count)]
        self.incoming = []  # type: list[Link]
        self.marks = {}  # type: dict[str, Any]  # Facts that are stored with it.

    def has(self, elements: "Elements") -> bool:
        return elements[0] in self.elements and set(elements).issubset(self.elements)

    @property
    def name(self) -> str:
        """The sign as people read it."""
        sensed = " & ".join(self.elements) if self.elements else "anything"
        return sensed + " " + ", ".join(map(in_words, self.notes)) if self.notes else sensed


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

    def way(self) -> "Link | None":
        """The best sound link to another context, if there is one."""
        best = None
        for link in self.links:
            if link.moves and link.cm >= SOUND and (best is None or link.cm > best.cm):
                best = link
        return best


class Link:
    """Taking `option` is expected to bring `outcome`, `delay` steps later (fig. 2)."""

    __slots__ = (
        *("cm", "context", "delay", "failures", "guessed", "hits", "misses"),
        *("moves", "option", "outcome", "prizes", "proven", "reward"),
    )

    def __init__(self, option: Option, outcome: Sign, delay: int = 1, cm: float = 1.0) -> None:
        self.option = option
        self.context = option.context
        self.outcome = outcome
        self.delay = delay
        self.moves = outcome is not option.context
        self.cm = cm  # The corroboration measure.
        self.hits = self.misses = 0.0
        self.failures = 0  # Since the last hit, and not yet among the misses.
        self.guessed = False  # Nothing that was seen bears it out.
        self.proven = False  # It has worked on the way to a goal.
        self.prizes = ()  # type: Elements  # Sought elements that come too, and are in no context.
        self.reward = 0.0

    @property
    def idle(self) -> bool:
        """Nothing comes of it, as of a wall."""
        return not (self.moves or self.prizes or self.reward)

    def brings(self, elements: "Elements") -> bool:
        return set(elements).issubset(self.outcome.elements + self.prizes)

    @property
    def name(self) -> str:
        """The outcome as people read it."""
        return " & ".join((*self.prizes, self.outcome.name))
