"""What the lines that pass under the sensor show, while the robot turns on the spot.

Angles here are by the wheels alone. A pass is the angle at which the sensor crossed a line.
"""

from itertools import accumulate
from math import copysign, pi

from animat_robot.floors.tape.light import CARD
from animat_robot.floors.tape.tracker import MOST_TURN_BIAS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.tape.light import Light, Sample

    Stretch = tuple[float, float, bool, bool]
    Point = tuple[float, float]

PASS_SD_MM = 5.0
STRAY = 12.0  # The cost of a pass that no line explains, in variances.
_PASS_SD, _SAME_LINE = 0.1, 0.3  # Radians.
_BIAS_SD = 0.06
_FAINT = 0.2  # A cover that still helps to place a line.


def stretches(samples: "list[Sample]", light: "Light") -> "list[Stretch]":
    """Each stretch of tape in a turn: its middle, half its width, and whether the turn began and
    ended on it. The width has the turn's sign."""
    found, before = [], samples[0][1] if samples else 0.0
    width = moment = most = 0.0
    began, last = True, len(samples)
    for count, (cover, angle) in enumerate([*light.covers(samples), (0.0, 0.0)]):
        if cover > _FAINT:
            part = angle - before if cover > 1 else cover * (angle - before)
            width, moment, most = width + part, moment + part * angle, max(most, cover)
        elif most or began:
            if width and light.is_line(most) and most != CARD:  # It may be a card's edge.
                found.append((moment / width, width / 2, began, count == last))
            width = moment = most = 0.0
            began = False
        before = angle
    return found


def passes(found: "list[Stretch]", half: float, slack: float) -> "list[float]":
    """A line fills twice `half`. A stretch of another width is the corner of a strip's end, or
    lines that run into one another. If only a part of a line has passed, its one edge tells."""
    angles = []
    for middle, half_seen, began, ended in found:
        inwards, excess = copysign(half, half_seen) - half_seen, abs(half_seen) - half
        if excess < slack and began != ended:
            angles.append(middle - inwards if began else middle + inwards)
        elif abs(excess) < slack and not began:
            angles.append(middle)
    return angles


def usual(widths: "list[float]") -> float:
    """The median, with each weighed by its size, as the corners of strips give many small ones."""
    widths = sorted(widths)
    totals = list(accumulate(widths))
    return next((width for width, total in zip(widths, totals) if 2 * total >= totals[-1]), 0.0)


def edges(sweeps: "list[list[Stretch]]") -> "list[list[float]]":
    """Where each sweep came on to tape, and where off it. These repeat, whatever lines merge."""
    return [[each[0] + way * each[1] for each in found] for found in sweeps for way in (-1, 1)]


def whole_turns(sweeps: "list[list[float]]") -> "list[float]":
    """The angles that may be one true turn, as two passes are so far apart."""
    turns = {round(a - b, 1) for angles in sweeps for a in angles for b in angles if a > b}
    return sorted(turn for turn in turns if turn and abs(2 * pi / turn - 1) < MOST_TURN_BIAS)


def fit_turn(turn: float, sweeps: "list[list[float]]", last: float) -> "tuple[float, float]":
    """How ill the passes repeat after about this angle, up to `last`, and the best angle."""
    errors = []
    for angles in filter(None, sweeps):
        errors += [
            _error(angle + turn, angles) for angle in angles if angle + turn < last - _SAME_LINE
        ]
    shift = _mean_within(errors, _SAME_LINE)
    misfit = sum([min(STRAY / 2, ((error - shift) / _PASS_SD) ** 2) - 3 for error in errors])
    return misfit + ((2 * pi / turn - 1) / _BIAS_SD) ** 2, turn + shift


def lag_and_slip(there: "list[float]", back: "list[float]") -> "tuple[float, float]":
    """From an anticlockwise sweep and its return: by how much more than allowed for the passes
    come late, and how far the wheels have slipped by the end."""
    if not (there and back):
        return 0.0, 0.0

    def misfit(shift: float) -> float:
        return sum([min(_SAME_LINE, abs(_error(angle - shift, there))) for angle in back])

    shifts = [min([lags * _SAME_LINE for lags in (0, 1, -1, 2, 3)], key=misfit)]
    for angle in back:
        shift = shifts[-1] - _error(angle - shifts[-1], there)
        if abs(shift - shifts[-1]) < 1.2 * _SAME_LINE:
            shifts.append(shift)
    some = max(1, len(shifts) // 3)
    first, last = sum(shifts[1 : some + 1]) / some, sum(shifts[-some:]) / some
    return first / 2, last - first


def _error(angle: float, others: "list[float]") -> float:
    return min([other - angle for other in others], key=abs)


def _mean_within(errors: "list[float]", most: float) -> float:
    near = [error for error in errors if abs(error) < most]
    return sum(near) / (len(near) or 1)


def axes(spots: "list[Point]", sds_mm: "Point") -> "tuple[float, list[int | None]]":
    """For each spot, measured from a crossing: 0 if it is on the line that runs north and south, 1
    if on the other, or None. It tries each shift that would put some spot on a line."""
    variance, choices = 2 * PASS_SD_MM**2, []
    for axis, sd_mm in enumerate(sds_mm):
        shifts = [0.0] + [spot[axis] for spot in spots]
        choices.append(
            [
                (
                    shift**2 / (sd_mm**2 + variance),
                    [(s[axis] - shift) ** 2 / variance for s in spots],
                )
                for shift in shifts
            ]
        )
    strays = [STRAY] * len(spots)
    cost, xs, ys = min(
        (x_cost + y_cost + sum(map(min, xs, ys, strays)), xs, ys)
        for x_cost, xs in choices[0]
        for y_cost, ys in choices[1]
    )
    return cost, [None if min(x, y) > STRAY else int(y < x) for x, y in zip(xs, ys)]
