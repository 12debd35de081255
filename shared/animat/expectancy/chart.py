"""What the actions do in general: which undoes which, and whether their order matters.

Where each action has another that undoes it, and they commute, adding up the moves from sign to
sign gives each a point on a lattice. The chart then tells where an untried move should lead and
what lies behind a wall. It is learned from links alone, and is ignored where loops do not close.
"""

from animat.expectancy.corroboration import bumps_to_believe
from animat.expectancy.network import DEAD_END, SOUND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.expectancy.network import Link, Option, Sign
    from animat.expectancy.store import Store

# A point is one integer, with a digit of this base for each action and its frame above them.
# Signs that no chain of moves joins are in different frames.
BASE = 1 << 20
FITS_PER_MISFIT = 8
MOST_TRUST = 5


def _seen_moves(links: "list[Link]") -> "list[Link]":
    return [k for k in links if k.moves and k.hits and not (k.context.depth or k.outcome.depth)]


def _in_order(link: "Link") -> "tuple[str, int, str]":
    return link.context.key, link.option.action, link.outcome.key


class Chart:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self._settings = store.settings
        self.undoing = [None] * len(store.actions)  # type: list[int | None]
        self.trust = [0] * len(store.actions)  # In each entry of `undoing`.
        self.steps = []  # type: list[int]  # What each action adds to a point.
        self.at = {}  # type: dict[int, Sign]
        self.frames = self.fits = self.misfits = 0
        self.lay_axes()

    @property
    def usable(self) -> bool:
        return bool(self._settings.learn_commuting) and self.misfits * FITS_PER_MISFIT <= self.fits

    def lay_axes(self) -> None:
        """An action and the one that undoes it share an axis."""
        self.steps = [
            -(BASE**back) if back is not None and back < action else BASE**action
            for action, back in enumerate(self.undoing)
        ]

    def distance(self, point: int, other: int) -> "int | None":
        """The fewest moves between two points, were there no walls. None across frames."""
        gap, moves = point - other, 0
        for _ in self.steps:
            gap, digit = divmod(gap + BASE // 2, BASE)
            moves += abs(digit - BASE // 2)
            if not gap:
                return moves
        return None

    def beyond(self, option: "Option") -> "int | None":
        """The point that an option heads for."""
        point = option.context.point
        return point + self.steps[option.action] if point is not None and self.usable else None

    def approaches(self, point: int) -> "list[Option]":
        """The known options that head for a point."""
        at = self.at
        return [at[point - s].options[a] for a, s in enumerate(self.steps) if point - s in at]

    def notice(self, link: "Link") -> None:
        """Draw the conclusions from a move that has been seen to work."""
        if not self._settings.learn_undoing or link.context.depth or link.outcome.depth:
            return
        if self._pair(link):
            self._redraw()
            for other in _seen_moves(self._store.links()):
                self._presume(other)
        else:
            self._place(link)
            self._presume(link)

    def retract(self, link: "Link", stayed: bool) -> bool:
        """Remove a presumed link that has failed, unless it is a way back that may only be shut."""
        doubted = link.guessed and link.failures + 1 >= bumps_to_believe(self._store.slip_rate)
        if stayed and not doubted:
            return False
        back = self.undoing[link.option.action]
        if back is not None and not link.guessed:
            self.trust[back] -= 1
            self.trust[link.option.action] -= 1
        self._store.remove_link(link)
        return True

    def relearn(self, links: "list[Link]") -> None:
        """Work the chart out from the links of a store that has just been filled."""
        if self._settings.learn_undoing:
            moves = _seen_moves(links)
            for link in moves:
                if self.trust[link.option.action] < MOST_TRUST:
                    self._pair(link)
            self._draw(moves)

    def start_over(self) -> None:
        """Drop all that was presumed, and conclude afresh from the moves that have been seen."""
        store = self._store
        for link in store.links():
            if not link.hits:
                store.remove_link(link)
        self.undoing, self.trust = [None] * len(self.undoing), [0] * len(self.trust)
        self.relearn(store.links())
        for link in _seen_moves(store.links()) if self._settings.learn_undoing else ():
            self._presume(link)

    def drop_removed(self) -> None:
        """Signs have left the store. A chart that fits is mended, which is far quicker."""
        store = self._store
        if self.misfits:
            self._redraw()
            return
        store.version += 1
        self.at = at = {}
        links = []  # Of the signs that have taken their places.
        for sign in store.signs.values():
            if sign.point is None:
                links += sign.incoming + [k for option in sign.options for k in option.links]
            else:
                at[sign.point] = sign
        for link in sorted(_seen_moves(links), key=_in_order):
            self._place(link)

    def _redraw(self) -> None:
        self._draw(_seen_moves(self._store.links()))

    def _draw(self, moves: "list[Link]") -> None:
        self.lay_axes()
        for sign in self.at.values():
            sign.point = None
        self.at = {}
        self.frames = self.fits = self.misfits = 0
        self._store.version += 1
        for link in moves:
            self._place(link)

    def _pair(self, link: "Link") -> bool:
        """Note the action that leads back along this link. True if that is news."""
        action = link.option.action
        for option in link.outcome.options:
            back = option.link_to(link.context)
            if back is None or not back.hits:
                continue
            pair = (action, option.action)
            if self.undoing[action] == option.action:
                for either in pair:
                    self.trust[either] = min(self.trust[either] + 1, MOST_TRUST)
            elif self.undoing[action] is None and self.undoing[option.action] is None:
                self.undoing[option.action], self.undoing[action] = pair
                self.trust[action] = self.trust[option.action] = 1
                return True
        return False

    def _place(self, link: "Link") -> None:
        """Give the link's ends their points, or test the chart against it if they have them."""
        start, end, step = link.context, link.outcome, self.steps[link.option.action]
        here = start.point
        if here is None:
            if end.point is None:
                self.frames += 1
            here = self.frames * BASE ** len(self.steps) if end.point is None else end.point - step
            self._put(start, here)
        there = end.point
        if there is None:
            self._put(end, here + step)
        elif there == here + step:
            self.fits += 1
        elif self.distance(here, there) is not None:
            self.misfits += 1
        elif there > here:
            self._shift(there, here + step - there)
        else:
            self._shift(here, there - step - here)

    def _put(self, sign: "Sign", point: int) -> None:
        if point in self.at:
            self.misfits += 1
            self.at[point].point = None
        sign.point = point
        self.at[point] = sign

    def _shift(self, member: int, offset: int) -> None:
        """Two frames have met: move all of the younger into the older."""
        frame = BASE ** len(self.steps)
        low = (member + frame // 2) // frame * frame - frame // 2
        high = low + frame
        for point in sorted([point for point in self.at if low <= point < high]):
            self._put(self.at.pop(point), point + offset)

    def _presume(self, link: "Link") -> None:
        """Take the way back as known, and the ways to and from the outcome's charted neighbours."""
        here, action = link.outcome, link.option.action
        back = self.undoing[action]
        if back is not None and self.trust[action] > 0:
            self._suppose(here.options[back], link.context, False)
        if here.point is None or not self.usable:
            return
        for option in self.approaches(here.point):
            self._suppose(option, here, True)
        for option, step in zip(here.options, self.steps):
            if here.point + step in self.at:
                self._suppose(option, self.at[here.point + step], True)

    def _suppose(self, option: "Option", outcome: "Sign", guessed: bool) -> None:
        store = self._store
        link = option.link_to(outcome)
        if link is not None:
            if not guessed:
                link.guessed = False
                store.changed.add(option)
                if link.cm < SOUND and option.stays:  # The door has opened from the other side.
                    link.failures = 0
                    store.set_corroboration(link, 1.0)
            return
        if outcome.ambiguous or option.context.endings >= DEAD_END:
            return
        if any(other.moves for other in option.links):
            return
        if guessed and option.links and any(other.tries for other in outcome.options):
            return  # A guess overrules a wall only if the place behind it has just appeared.
        if store.link_count < self._settings.max_links:
            store.add_link(option, outcome, 1, 1.0).guessed = guessed
