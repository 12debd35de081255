"""Finding the pose again after a jam, with a particle filter that knows about jams.

Wheels that slip against a wall leave an error that no Gaussian describes. So a cloud of guesses
goes over the latest motion again, each one stopped by the walls that it meets and judged by the
ranges heard on the way. Then the robot feels its way round, a small turn and a range at a time,
until the cloud agrees.
"""

from math import cos, exp, inf, radians, sin

from animat_robot.motion import STILL
from animat_robot.navigation.chart import FREE
from animat_robot.navigation.geometry import echo_mm, touches_wall, wrapped
from animat_robot.navigation.locator import Lost, Unsure
from animat_robot.navigation.pose_filter import CONE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from random import Random

    from animat_robot.navigation.drive import Drive, Move, Question, Speeds
    from animat_robot.navigation.geometry import Cell
    from animat_robot.navigation.locator import Locator

    Guess = tuple[float, float, float]

_GUESSES = 144
_WIDENINGS = (1.5, 1.5, 3.0, 5.0)  # Of the anchor's errors, for equal shares of the cloud.
_LOOKS = 4  # The latest of those on the trail are used.
# Work is counted in looks at the chart, each about a third of a millisecond on the brick.
_WORK_A_TICK, _STEP_WORK, _DRAW_WORK, _ECHO_WORK, _GRID_WORK = 54, 2, 3, 4, 4
_PROBE_TURN = radians(28)
_PROBE_ROLL_MM = 30.0
_BLOCKED = 0.75  # It turns on round unless this share would jam, as only new views tell more.
_MIN_PROBES, _PATIENT_PROBES, _MAX_PROBES, _MAX_SURPRISES = 3, 5, 15, 3
_SAME_MM, _NOSE_MM, _MAX_UNCHANGED = 10.0, 85.0, 3
_SHAKE = 0.15  # Copies of a guess scatter by this share of the cloud's spread, within limits.
_JITTERS, _MOST_JITTERS = (2.0, 2.0, radians(1)), (7.0, 7.0, radians(3))
_AGREED_MM, _AGREED = 13.0, radians(4)
_LEAST_SD = (7.0, 7.0, radians(3.5))  # A resampled cloud looks surer than it is.
# The likelihood of a range that the chart does not explain: where it ends, where it is whole, and
# where the range is off the grid too.
_UNCHARTED, _MISCHARTED, _WILD = 0.5, 0.04, 0.005
_FITTING = 0.1  # A cloud whose mean likelihood is under this did not expect the range.


class Search:
    def __init__(self, locator: "Locator", drive: "Drive", rng: "Random") -> None:
        self._locator, self._drive, self._rng = locator, drive, rng
        self._cloud = []  # type: list[Guess]
        self._met_unknown = False
        self._way = self._work = 0
        self._range_mm = -inf
        self._unchanged = 0  # Probes in a row that left the range as it was: it is wedged.

    def run(self) -> "Move":
        """Ends with the locator on the pose found, or raises Lost."""
        locator = self._locator
        if locator.chart.is_young and not locator.by_the_start:
            raise Lost  # It might settle on a pose a quarter turn out, and never find that out.
        yield from self._drive.wait(0.3)
        self._way = -1 if sum(turn for _, turn in locator.trail[-3:]) > 0 else 1
        yield from self._scatter()
        yield from self._retrace()
        fitted = surprises = 0
        for _ in range(_MAX_PROBES):
            if (yield from self._weigh((yield from self._listen()))):
                fitted += 1
            else:
                fitted, surprises = max(fitted - 2, 0), surprises + 1
            if surprises > _MAX_SURPRISES or self._unchanged > _MAX_UNCHANGED:
                break
            mean, sds = yield from self._summary()
            locator.put(mean, tuple(map(max, sds, _LEAST_SD)))
            leeway = 1 + max(fitted - _PATIENT_PROBES, 0) / 6  # Some spots tell no more.
            spread = max(sds[0] / _AGREED_MM, sds[1] / _AGREED_MM, sds[2] / _AGREED)
            if fitted >= _MIN_PROBES and spread < leeway:
                return
            yield from self._probe()
            yield from self._follow(locator.trail[:])
        raise Lost

    def _spent(self, work: int) -> bool:
        """Count some work. True if that makes enough for one tick."""
        self._work += work
        if self._work < _WORK_A_TICK:
            return False
        self._work = 0
        return True

    def _scatter(self) -> "Move":
        (x, y, heading), (x_sd, y_sd, heading_sd) = self._locator.anchor
        gauss = self._rng.gauss
        for index in range(_GUESSES):
            wide = _WIDENINGS[index % len(_WIDENINGS)]
            self._cloud.append(
                (gauss(x, x_sd * wide), gauss(y, y_sd * wide), gauss(heading, heading_sd * wide))
            )
            if self._spent(_DRAW_WORK):
                yield STILL

    def _retrace(self) -> "Move":
        trail, looks, done = self._locator.trail, self._locator.looks, 0
        for halt in sorted(halt for halt in looks if len(looks[halt]) > 1)[-_LOOKS:]:
            yield from self._follow(trail[done:halt])
            yield from self._weigh(_middle(looks[halt]))
            done = halt
        yield from self._follow(trail[done:])

    def _is_free(self, cell: "Cell") -> bool:
        state = self._locator.chart.get(cell)
        self._work += 1
        self._met_unknown = self._met_unknown or state is None
        return state == FREE

    def _step(self, guess: "Guess", forward_mm: float, turn: float, bold: bool) -> "Guess | None":
        """Where a guess would go, or None if it would jam. A `bold` one takes unknown for free."""
        x, y, heading = guess
        midway = heading + turn / 2
        moved = x + forward_mm * sin(midway), y - forward_mm * cos(midway), heading + turn
        chart = self._locator.chart
        is_free = chart.may_be_free if bold else chart.is_free
        return None if touches_wall(is_free, self._locator.cell_mm, *moved) else moved

    def _follow(self, trail: "list[tuple[float, float]]") -> "Move":
        random = self._rng.random
        for index, guess in enumerate(self._cloud):
            bold = random() < 0.5
            for forward_mm, turn in trail:
                moved = self._step(guess, forward_mm, turn, bold)
                if moved is None:
                    part = random()
                    moved = self._step(guess, forward_mm * part, turn * part, bold)
                    self._work += 2 * _STEP_WORK
                guess = moved or guess
                if self._spent(_STEP_WORK):
                    yield STILL
            self._cloud[index] = guess

    def _listen(self) -> "Generator[Speeds, None, float]":
        """The middle one of five ranges."""
        ranges = []  # type: list[float]
        while len(ranges) < 5:
            yield STILL
            if not self._locator.hand_in_beam:
                ranges.append(self._locator.reading.range_mm or inf)
        middle, before = _middle(ranges), self._range_mm
        same = middle == before or abs(middle - before) < _SAME_MM + min(middle, before) / 50
        self._range_mm, self._unchanged = middle, self._unchanged + 1 if same else 0
        return middle

    def _weigh(self, range_mm: float) -> "Question":
        """Resample the cloud by a new range. False if hardly any of it expected that range."""
        total, totals = 0.0, []
        for guess in self._cloud:
            total += self._likelihood(guess, range_mm)
            totals.append(total)
            if self._spent(_STEP_WORK + _ECHO_WORK):
                yield STILL
        gauss, cloud, chosen = self._rng.gauss, [], 0
        fitting = total / _GUESSES > _FITTING
        (_, _, usual), sds = yield from self._summary()
        x_shake, y_shake, shake = (
            min(max(least, sd * _SHAKE), most)
            for least, sd, most in zip(_JITTERS, sds, _MOST_JITTERS)
        )
        start = self._rng.random()
        for index in range(_GUESSES):
            while totals[chosen] < (start + index) / _GUESSES * total:
                chosen += 1
            x, y, heading = self._cloud[chosen]
            heading = usual + wrapped(heading - usual)  # Guesses a whole turn apart agree.
            shaken = gauss(x, x_shake), gauss(y, y_shake), gauss(heading, shake)
            cloud.append(self._step(shaken, 0.0, 0.0, True) or (x, y, heading))
            if self._spent(_DRAW_WORK + _STEP_WORK):
                yield STILL
        self._cloud = cloud
        return fitting

    def _likelihood(self, guess: "Guess", range_mm: float) -> float:
        """By the chart; failing that, as the chart may be short or stale, by the grid alone."""
        locator, (x, y, heading) = self._locator, guess
        if touches_wall(locator.chart.may_be_free, locator.cell_mm, x, y, heading):
            return 1e-4
        sonar_mm, self._met_unknown = locator.settings.sonar_ahead_mm, False
        sonar = x + sonar_mm * sin(heading), y - sonar_mm * cos(heading), heading
        due = echo_mm(self._is_free, locator.cell_mm, *sonar, half_cone=locator.pose.mean[CONE])
        leeway = _UNCHARTED if self._met_unknown else _MISCHARTED
        if range_mm == inf:
            return 1.0 if due is None else leeway
        sd = locator.ranging.sd_mm * 0.8 + range_mm / 100
        charted = 0.0 if due is None else _bell((range_mm - due) / sd)
        if charted > leeway:
            return charted
        self._work += _GRID_WORK
        echoes = locator.ranging.explain(range_mm, x, y, heading)
        on_grid = max([_bell(echo.surprise / (sd + echo.vague_mm)) for echo in echoes] or [0])
        return max(charted, leeway * on_grid, _WILD)

    def _summary(self) -> "Generator[Speeds, None, tuple[tuple[float, ...], tuple[float, ...]]]":
        """The cloud's middle and its spread, by quantiles, so that a few strays do not count."""
        means, sds = [], []
        yield STILL
        for values in zip(*self._cloud):
            low, middle, high = sorted(values)[_GUESSES // 16 :: _GUESSES * 7 // 16]
            means.append(middle)
            sds.append(max(middle - low, high - middle) / 1.53)
        yield STILL
        self._work = 0
        return tuple(means), tuple(sds)

    def _probe(self) -> "Move":
        """Roll towards the cell's centre if that helps, then turn a way that is likely free."""
        locator = self._locator
        roll_mm = -max(-_PROBE_ROLL_MM, min(_PROBE_ROLL_MM, locator.beyond_centre_mm))
        sample = self._cloud[:: _GUESSES // 12]
        rolled = [self._step(guess, roll_mm, 0.0, False) for guess in sample]
        if abs(roll_mm) < _PROBE_ROLL_MM / 3 or rolled.count(None) > len(sample) / 4:
            roll_mm = 0.0
        else:
            sample = [moved or guess for moved, guess in zip(rolled, sample)]
        yield STILL
        ahead = self._jams(sample, self._way)
        yield STILL
        back = self._jams(sample, -self._way)
        if ahead > len(sample) * _BLOCKED and back < ahead:
            self._way = -self._way
        if self._unchanged > 1:  # A wall close ahead holds the nose; otherwise one holds the tail.
            by_tail = (self._range_mm > _NOSE_MM) == (self._unchanged == 2)
            roll_mm = _PROBE_ROLL_MM * (self._unchanged - 1) * (1 if by_tail else -1)
        try:
            yield from self._drive.straight(roll_mm)
            yield from self._drive.turn(self._way * _PROBE_TURN)
        except Unsure:
            self._way = -self._way
        yield from self._drive.wait(0.3)

    def _jams(self, sample: "list[Guess]", way: int) -> int:
        turn = way * _PROBE_TURN
        return [
            self._step(guess, 0.0, turn / 2, False) and self._step(guess, 0.0, turn, False)
            for guess in sample
        ].count(None)


def _middle(ranges: "list[float]") -> float:
    return sorted(ranges)[len(ranges) // 2]


def _bell(sigmas: float) -> float:
    return exp(-sigmas * sigmas / 2)
