from math import copysign, cos, radians, sin

from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from animat_desktop.maze import Maze
from animat_robot.navigation.geometry import cell_at, echo_mm, touches_wall

MAZE = Maze.generate(6, 7, seed=5)


@st.composite
def poses(draw):
    rng = draw(st.randoms(use_true_random=True))
    row, col = rng.choice(MAZE.free_cells())
    x, y = col * 300 + rng.uniform(-149, 149), row * 300 + rng.uniform(-149, 149)
    return x, y, rng.uniform(-9, 9)


def ray(x, y, angle):
    """The distance to the first wall, unless it is met at more than 40° from square."""
    east, south, (row, col) = sin(angle), -cos(angle), cell_at(x, y, 300)
    while MAZE.is_free((row, col)):
        to_col = ((col + copysign(0.5, east)) * 300 - x) / east
        to_row = ((row + copysign(0.5, south)) * 300 - y) / south
        if to_col < to_row:
            col, distance, squareness = col + int(copysign(1, east)), to_col, abs(east)
        else:
            row, distance, squareness = row + int(copysign(1, south)), to_row, abs(south)
    return distance if squareness >= cos(radians(40)) else None


@given(poses())
def test_the_echo_is_that_of_the_shortest_of_many_rays(pose):
    x, y, heading = pose
    rays = [ray(x, y, heading + radians(step / 40)) for step in range(-600, 601)]
    shortest = min(filter(None, rays), default=None)
    assert echo_mm(MAZE.is_free, 300, *pose) == (shortest and approx(shortest, abs=2))


def test_a_wall_met_askew_returns_no_echo():
    def is_free(cell):
        return cell[0] >= 0

    assert echo_mm(is_free, 300, 0, 0, radians(14)) == approx(150)
    assert echo_mm(is_free, 300, 0, 0, radians(54)) == approx(150 / cos(radians(39)))
    assert echo_mm(is_free, 300, 0, 0, radians(56)) is None


@given(poses())
def test_the_body_touches_a_wall_just_when_its_outline_does(pose):
    x, y, heading = pose

    def outline_in_a_wall(grow):
        front, back, half = 80 + grow, -100 - grow, 70 + grow
        points = [(ahead, right) for ahead in range(back, front + 1) for right in (-half, half)]
        points += [(ahead, right) for ahead in (back, front) for right in range(-half, half)]
        s, c = sin(heading), cos(heading)
        cells = {cell_at(x + a * s + r * c, y - a * c + r * s, 300) for a, r in points}
        return not all(map(MAZE.is_free, cells))

    assume(outline_in_a_wall(-2) == outline_in_a_wall(2))
    assert touches_wall(MAZE.is_free, 300, *pose) == outline_in_a_wall(0)
