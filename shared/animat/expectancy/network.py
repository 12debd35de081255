"""The parts of the network: signs, and the μ-hypothesis links between them (section 3)."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

INFINITY = float("inf")
SOUND = 0.25  # A link with a lower Cm is not relied on for getting about.
DEAD_END = 2  # Endings after which a sign is taken to be where trials stop.

# A sign's key is its elements joined by "&", then "<sign>action" for each move that led to it,
# the latest first. A bare "<" stands for having been carried there.
CARRIED = "<"
RESERVED = "%&<>|"


def escape(name: str) -> str:
    """A name as it stands in a key."""
    for mark in RESERVED:
        name = name.replace(mark, "%{:X}".format(ord(mark)))
    return name


def unescape(text: str) -> str:
    for mark in reversed(RESERVED):
        text = text.replace("%{:X}".format(ord(mark)), mark)
    return text


def key_of(elements: "Iterable[str]") -> str:
    """The key of the sign that is the conjunction of these elements."""
    return "&".join([escape(element) for element in sorted(elements)])


class Sign:
    """A situation that can be recognised: one element, or several at once, perhaps with a past."""

    __slots__ = (
        "ambiguous",
        "aside",
        "chancy",
        "depth",
        "elements",
        "endings",
        "incoming",
        "key",
        "options",
        "point",
        "qualifiers",
        "serial",
        "visited",
    )

    def __init__(self, key: str, serial: int, action_count: int) -> None:
        self.key = key
        self.serial = serial  # Settles ties in heaps where the order changes no choice.
        parts = key.partition("<")[0].split("&")
        self.elements = tuple(map(unescape, parts) if "%" in key else parts)
        self.depth = key.count("<")
        self.options = [Option(self, action) for action in range(action_count)]
        self.incoming = []  # type: list[Link]
        self.visited = False
        self.endings = 0  # Times that the agent was carried off from here, never having acted.
        self.aside = False  # Only ever an outcome: it comes beside a situation, and is not one.
        self.ambiguous = False  # What led here matters.
        self.qualifiers = ()  # type: tuple[str, ...]  # Elements whose presence here matters.
        self.chancy = False  # Some move from here has led to more than one place.
        self.point = None  # type: int | None  # Its place on the chart.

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
        self.tries = 0
        self.stays = 0  # The latest tries in a row that changed nothing.
        self.last_tried = 0

    def link_to(self, outcome: Sign, delay: int = 1, tolerance: int = 0) -> "Link | None":
        for link in self.links:
            if link.outcome is outcome and abs(link.delay - delay) <= tolerance:
                return link
        return None

    def varies(self) -> bool:
        """Whether it has led to more than one other situation."""
        return len(self.links) > 1 and len([link for link in self.links if link.moves]) > 1

    def way(self) -> "Link | None":
        """The best sound link to another situation, if there is one."""
        best = None
        for link in self.links:
            if link.moves and link.cm >= SOUND and (best is None or link.cm > best.cm):
                best = link
        return best


class Link:
    """Taking `option` is expected to bring `outcome`, `delay` steps later (fig. 2)."""

    __slots__ = (
        "ce",
        "cm",
        "context",
        "delay",
        "failures",
        "guessed",
        "hits",
        "misses",
        "moves",
        "option",
        "outcome",
        "proven",
    )

    def __init__(self, option: Option, outcome: Sign, delay: int, cm: float) -> None:
        self.option = option
        self.context = context = option.context
        self.outcome = outcome
        self.delay = delay
        self.moves = delay == 1 and outcome is not context and not outcome.aside
        self.cm = cm  # The corroboration measure.
        self.ce = INFINITY  # The cost estimate.
        self.hits = 0.0
        self.misses = 0.0
        self.failures = 0  # Since the last hit, and not yet among the misses.
        self.guessed = False  # Read off the chart, and never seen.
        self.proven = False  # Has worked on the way to a goal.
