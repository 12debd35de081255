import pytest

from animat import AnimatError
from animat_desktop.demo.maze_story import explorer
from animat_desktop.sim.live import LiveRobot
from support.rover import chance, rover


def test_a_wall_cannot_be_built_on_the_robot():
    robot = explorer(1)
    robot.obey({"do": "sim.carry", "row": 4, "col": 4})
    with pytest.raises(AnimatError, match="in the way"):
        robot.obey({"do": "sim.wall", "row": 4, "col": 4, "wall": True})
    robot.obey({"do": "sim.wall", "row": 4, "col": 5, "wall": True})
    assert robot.simulation.world.maze.grid()[4] == ".....#..."


@pytest.mark.parametrize(
    "order",
    [
        {"do": "sim.wall", "row": 40, "col": 0},
        {"do": "sim.carry", "row": 3, "col": 3},
        {"do": "sim.door", "door": "Q"},
        {"do": "sim.speed", "speed": float("nan")},
        {"do": "sim.show", "tag": "A"},
        {"do": "sim.truth"},
    ],
)
def test_an_order_that_the_world_cannot_follow_is_refused(order):
    with pytest.raises(AnimatError):
        explorer(1).obey(order)


@pytest.mark.parametrize("gap_s", [0, 0.3, 0.6, 1, 1.5, 2.5])
def test_an_obstacle_asked_for_straight_after_a_tag_is_paired_with_it(gap_s):
    for seed in range(6):
        simulation, _ = rover(seed=seed, stay=True)
        robot = LiveRobot(simulation, "")
        robot.obey({"do": "sim.show", "tag": "A"})
        simulation.run(gap_s)
        robot.obey({"do": "sim.obstacle"})
        simulation.run(10)
        assert chance(simulation, "A") > 0
