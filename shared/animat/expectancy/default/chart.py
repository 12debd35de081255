"""Knowledge of grids, by path integration (Mittelstaedt and Mittelstaedt, 1980).

Where actions come in undoing pairs and their order does not matter, adding up the moves gives each
sign a point on a lattice. The chart then tells where an untried move should lead, how short a route
could be, and what lies behind a wall. It is ignored where its loops do not close.
"""

from animat.expectancy.hypotheses import Link, Option, Sign

# A point is one integer, with a digit of this base for each action, and its frame above them.
# Signs that no chain of moves joins are in different frames.
BASE = 1 << 20
FITS_PER_MISFIT = 8
THICKEST_WALL = 8  # In moves.


class Chart:
    def __init__(self, action_count: int, undoing: "dict[int, int]") -> None:
        pairs = [(action, undoing.get(action, action)) for action in range(action_count)]
        # What each action adds to a point. It shares an axis with the one that undoes it.
        self.strides = [-(BASE**back) if back < action else BASE**action for action, back in pairs]
        self.points = {}  # type: dict[Sign, int]
        self.at = {}  # type: dict[int, Sign]
        self.frames = self.fits = self.misfits = 0
        self.paired = True  # Every action that has moved has one that undoes it.

    def place(self, link: Link) -> None:
        """Give the link's ends their points, or test the chart against it if they have them."""
        stride, frame = self.strides[link.option.action], BASE ** len(self.strides)
        self.paired = self.paired and -stride in self.strides
        here, there = self.points.get(link.context), self.points.get(link.outcome)
        if here is None:
            self.frames += there is None
            here = self.frames * frame if there is None else there - stride
            self._put(link.context, here)
        if there is None:
            self._put(link.outcome, here + stride)
        elif there == here + stride:
            self.fits += 1
        elif self.distance(here, there) is not None:
            self.misfits += 1
        else:  # Two frames have met: move all of the younger into the older.
            low = (max(here, there) + frame // 2) // frame * frame - frame // 2
            offset = here + stride - there if there > here else there - stride - here
            for point in sorted([point for point in self.at if low <= point < low + frame]):
                self._put(self.at.pop(point), point + offset)

    def _put(self, sign: Sign, point: int) -> None:
        if point in self.at:
            self.misfits += 1
            del self.points[self.at[point]]
        self.points[sign], self.at[point] = point, sign

    def distance(self, point: int, other: int) -> "int | None":
        """The fewest moves between two points, were there no walls. None across frames."""
        gap, moves = point - other, 0
        for _ in self.strides:
            gap, digit = divmod(gap + BASE // 2, BASE)
            moves += abs(digit - BASE // 2)
            if not gap:
                return moves
        return None

    def point(self, sign: Sign, action: "int | None" = None) -> "int | None":
        """The point of a sign, or the one that an action there heads for, if the chart is sound."""
        if sign not in self.points or self.misfits * FITS_PER_MISFIT > self.fits:
            return None
        return self.points[sign] + (0 if action is None else self.strides[action])

    def approaches(self, sign: Sign, action: "int | None" = None) -> "list[Option]":
        """The options that head for that point."""
        at, point, strides = self.at, self.point(sign, action), enumerate(self.strides)
        return [at[point - s].options[a] for a, s in strides if point - s in at] if point else []

    def far_side(self, option: Option) -> "list[tuple[Sign, int]] | None":
        """The signs behind a blocked option, each with its distance. None if that is unknown."""
        known = [(link.outcome, 1) for link in option.links if link.moves]
        at, point = self.at, self.point(option.context, option.action)
        if known or point is None:
            return known or None
        if point in at:
            return [(at[point], 1)]
        beside = [at[point + stride] for stride in self.strides if point + stride in at]
        found = [(sign, 2) for sign in beside if sign is not option.context]
        for distance in range(2, THICKEST_WALL + 2):
            point += self.strides[option.action]
            if point in at:
                return [*found, (at[point], distance)]
        return found  # An outer wall has nothing behind it.
