"""`learn_commuting`: knowledge of grids, by path integration (Mittelstaedt and Mittelstaedt, 1980).

Where actions come in undoing pairs and their order does not matter, adding up the moves gives each
sign a point on a lattice. The chart then tells where an untried move should lead, how short a route
could be, and what lies behind a wall. It is ignored where its loops do not close.
"""

from animat.expectancy.extensions.common import way
from animat.expectancy.extensions.search import Searching
from animat.expectancy.extensions.undoing import Undoing, seen_moves
from animat.expectancy.paper.hypotheses import Link, Option, Sign
from animat.expectancy.paper.policy_map import PolicyMap
from animat.hints import Callable

# A point is one integer, with a digit of this base for each action, and its frame above them.
# Signs that no chain of moves joins are in different frames.
BASE = 1 << 20
FITS_PER_MISFIT = 8
THICKEST_WALL = 8  # In moves.
MOST_ANCHORS = 8


class Chart(Undoing, Searching):
    def draw(self, moves: "list[Link]") -> None:
        pairs = [(action, self.undoing.get(action, action)) for action in range(len(self.actions))]
        # What each action adds to a point. It shares an axis with the one that undoes it.
        self.strides = [-(BASE**back) if back < action else BASE**action for action, back in pairs]
        self.points = {}  # type: dict[Sign, int]
        self.at = {}  # type: dict[int, Sign]
        self.frames = self.fits = self.misfits = 0
        self.paired = True  # Every action that has moved has one that undoes it.
        self.version += 1
        for link in moves:
            self.place(link)

    def remove_signs(self, signs: "list[Sign]") -> None:
        super().remove_signs(signs)
        for sign in filter(self.points.__contains__, signs):
            del self.at[self.points.pop(sign)]
        if signs and self.misfits:  # They may have been the cause.
            self.draw(seen_moves(self.links()))

    def place(self, link: Link) -> None:
        """Give the link's ends their points, or test the chart against it if they have them."""
        points, stride = self.points, self.strides[link.option.action]
        self.paired = self.paired and link.option.action in self.undoing
        here, there = points.get(link.context), points.get(link.outcome)
        if here is None:
            self.frames += there is None
            here = self.frames * BASE ** len(self.strides) if there is None else there - stride
            self._put(link.context, here)
        if there is None:
            self._put(link.outcome, here + stride)
        elif there == here + stride:
            self.fits += 1
        elif self._distance(here, there) is not None:
            self.misfits += 1
        else:  # Two frames have met: move all of the younger into the older.
            frame = BASE ** len(self.strides)
            low = (max(here, there) + frame // 2) // frame * frame - frame // 2
            offset = here + stride - there if there > here else there - stride - here
            for point in sorted([point for point in self.at if low <= point < low + frame]):
                self._put(self.at.pop(point), point + offset)

    def _put(self, sign: Sign, point: int) -> None:
        if point in self.at:
            self.misfits += 1
            del self.points[self.at[point]]
        self.points[sign], self.at[point] = point, sign

    def _distance(self, point: int, other: int) -> "int | None":
        """The fewest moves between two points, were there no walls. None across frames."""
        gap, moves = point - other, 0
        for _ in self.strides:
            gap, digit = divmod(gap + BASE // 2, BASE)
            moves += abs(digit - BASE // 2)
            if not gap:
                return moves
        return None

    def _point(self, sign: Sign, action: "int | None" = None) -> "int | None":
        """The point of a sign, or the one that an action there heads for, if the chart is sound."""
        if sign not in self.points or self.misfits * FITS_PER_MISFIT > self.fits:
            return None
        return self.points[sign] + (0 if action is None else self.strides[action])

    def _approaches(self, point: "int | None") -> "list[Option]":
        at = self.at
        strides = enumerate(self.strides)
        return [at[point - s].options[a] for a, s in strides if point - s in at] if point else []

    def presume(self, link: Link) -> None:
        """Guess the ways to and from the outcome's neighbours on the chart."""
        super().presume(link)
        here, point = link.outcome, self._point(link.outcome)
        if point is not None:
            for option in self._approaches(point):
                self.suppose(option, here, True)
            for option, stride in zip(here.options, self.strides):
                if point + stride in self.at:
                    self.suppose(option, self.at[point + stride], True)

    def twins(self, option: Option) -> "list[Option]":
        return self._approaches(self._point(option.context, option.action))

    def floor(self, policy: "PolicyMap") -> "Callable[..., float]":
        places = [seed for seed in policy.seeds if not seed.aside]
        links = [link for seed in policy.seeds if seed.aside for link in seed.incoming]
        places += [(way(link.option) or link).outcome for link in links]
        anchors = {point for point in map(self._point, places) if point is not None}

        def at_best(sign: Sign, action: "int | None" = None) -> float:
            point, fewest = self._point(sign, action), None
            for anchor in anchors if point is not None else ():
                moves = self._distance(point or 0, anchor)
                if moves is not None and (fewest is None or moves < fewest):
                    fewest = moves
            return (fewest or 0) * self.step_cost

        usable = self.paired and 0 < len(anchors) <= MOST_ANCHORS
        return at_best if usable else super().floor(policy)

    def far_side(self, option: Option) -> "list[tuple[Sign, int]] | None":
        """An outer wall has nothing on its far side."""
        known, at = super().far_side(option), self.at
        point = self._point(option.context, option.action)
        if known or point is None:
            return known
        if point in at:
            return [(at[point], 1)]
        beside = [at[point + stride] for stride in self.strides if point + stride in at]
        found = [(sign, 2) for sign in beside if sign is not option.context]
        for distance in range(2, THICKEST_WALL + 2):
            point += self.strides[option.action]
            if point in at:
                return [*found, (at[point], distance)]
        return found
