"""Finding the pose again, when what the robot hears does not fit it."""

from math import radians

from animat_robot.floors.floor import Lost
from animat_robot.floors.grid import beside
from animat_robot.floors.walls.particles import ParticleFilter
from animat_robot.motion import STILL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.walls.rover import Rover
    from animat_robot.motion import Move

_PROBES, _PROBE, _SHIFT_MM = 30, radians(25), 35.0
_FOUND_SD_MM, _FOUND_SD = 45.0, radians(10)
# With this much doubt left after so many probes, the heading may settle a quarter turn out.
# A chart of only a few moves would never show that, so then it asks for help.
_AMBIGUOUS, _FIRST_PROBES = radians(22), 4
_YOUNG_CHART = 50
_GOOD_FIT, _FITS = 0.25, 9  # So many ranges must fit. One from a near wall counts three times.


def search(rover: "Rover", moves: int) -> "Move":
    """Go over the latest moves again with a particle filter, then make small turns and listen.

    Raises Lost if the particles do not come together.
    """
    pose, chart = rover.pose, rover.chart
    faced = beside(rover.here, rover.side)  # It may be a door that has moved.
    particles = ParticleFilter(rover.outline, chart.seen, faced, pose.offset_mm, seed=moves)
    yield from particles.scatter(*rover.trail[0].start)
    way = 1
    for leg in rover.trail:
        yield from particles.move(leg.ahead_mm, leg.turned)
        for range_mm in leg.ranges:
            yield from particles.weigh(range_mm)
        if abs(leg.turned) > _PROBE:
            way = 1 if leg.turned > 0 else -1
    fits = 0
    for probe in range(_PROBES):
        yield STILL  # Here and below, the work is parted into a tick's worth.
        x, y, heading, sd_x, sd_y, sd = particles.estimate()
        pose.reset(x, y, heading, sd_x + 5, sd_y + 5, sd + radians(2))
        if moves < _YOUNG_CHART and probe >= _FIRST_PROBES and sd > _AMBIGUOUS:
            break
        cramped = []
        for shift_mm in (0.0, _SHIFT_MM, -_SHIFT_MM):
            yield STILL
            cramped.append(particles.cramped(shift_mm))
        here, ahead, behind = cramped
        yield STILL
        this_way = particles.blocked(way * _PROBE)
        yield STILL
        blocked = this_way > particles.blocked(-way * _PROBE) + 0.3
        rolled = abs(rover.trail[-1].ahead_mm) > _SHIFT_MM / 2
        if min(ahead, behind) < 0.7 * here - 1:
            yield from rover.drive(_SHIFT_MM if ahead < behind else -_SHIFT_MM)
        elif fits >= _FITS and max(sd_x, sd_y) < _FOUND_SD_MM and sd < _FOUND_SD:
            return
        elif blocked and not rolled:  # Most often it is the tail that has caught.
            yield from rover.drive(_SHIFT_MM)
        else:
            way = -way if blocked else way
            yield from rover.turn(way * _PROBE)
        leg = rover.trail[-1]
        yield from particles.move(leg.ahead_mm, leg.turned)
        range_mm = yield from rover.listen()
        yield from particles.weigh(range_mm)
        near = range_mm is not None and range_mm < rover.outline.cell_mm / 2
        fits = fits + (3 if near else 1) if particles.fit > _GOOD_FIT else fits // 2
    raise Lost
