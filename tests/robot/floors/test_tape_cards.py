"""Cards on a floor of tape, as real sensors see them. Owners have reported the raw values."""

from itertools import product

import pytest

from animat.errors import AnimatError
from animat_desktop.maze import Maze
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.floors.tape.palette import DOUBTFUL, Palette
from animat_robot.settings import Settings
from support.forager import Forager

KIT = Kit(reader=False, colour=True)
WHITES = (350, 350, 140), (293, 454, 251), (273, 435, 256)
BLACK = 36, 65, 26
REAL = {
    "blue": [(30, 150, 100), (37, 155, 126), (49, 161, 139)],
    "red": [(207, 104, 23)],
    "green": [(45, 160, 40), (45, 160, 58)],
}
TURQUOISE = 40, 235, 125
SENSOR = {"white_green": 1.59, "white_blue": 0.59, "wood": 0}  # The last of WHITES.


def times(first, second):
    return [a * b for a, b in zip(first, second, strict=True)]


@pytest.mark.parametrize("white", WHITES)
def test_real_cards_are_named_on_any_real_white(white):
    for floor, tape in ((white, BLACK), (BLACK, white)):
        palette = Palette({}, floor, tape)
        for name, readings in REAL.items():
            assert {palette.name(rgb) for rgb in readings} == {name}


def test_no_other_card_is_food_with_sensors_and_floors_beyond_those_reported():
    """Floors and cards are given as shares of what white returns."""
    floors = (1, 1, 1), (0.8, 0.62, 0.42), (0.55, 0.38, 0.22), (0.45, 0.55, 0.6), (0.8, 0.55, 0.55)
    cards = (
        (0.11, 0.345, 0.39),
        (0.1, 0.18, 0.4),
        (1, 0.95, 0.4),
        (0.9, 0.45, 0.12),
        (0.3, 0.2, 0.4),
    )
    for green, blue, floor in product((0.85, 1.3, 1.7), (0.36, 0.5, 0.7, 0.95), floors):
        white = 300, 300 * green, 300 * green * blue
        palette = Palette({}, times(white, floor), [level / 10 for level in white])
        assert "green" not in {palette.name(times(white, card)) for card in cards}
        assert palette.name(times(white, (0.15, 0.4, 0.13))) in ("green", DOUBTFUL)


def over(rgb, **settings):
    """A forager in a corridor whose only card is on G, and gives this raw light."""
    robot = Forager("S..G", kit=KIT, floor="tape", heading="e", room=SENSOR, **settings)
    robot.world.tape._cards["colour:green"] = rgb
    robot.run(150)
    assert robot.judge.goals
    return robot


def is_told(robot):
    return any("Show the cards" in event["text"] for event in robot.seen("notice"))


def test_a_real_blue_card_is_not_food_and_a_green_one_is():
    blue, green = over(REAL["blue"][0]), over(REAL["green"][0])
    assert not blue.telemetry()["goals"] and green.telemetry()["goals"]
    assert not is_told(blue) and not is_told(green)


def test_a_doubtful_card_is_not_food_until_it_has_been_shown_as_the_green_one():
    unknown, shown = over(TURQUOISE), over(TURQUOISE, green_card="(42, 228, 120)")
    assert not unknown.telemetry()["goals"] and is_told(unknown)
    assert shown.telemetry()["goals"] and not is_told(shown)


@pytest.mark.parametrize("text", ["45 160", "45 160 9000", "green"])
def test_a_card_is_three_raw_levels(text):
    with pytest.raises(AnimatError, match="green_card"):
        Settings(green_card=text)


def own_task(tmp_path, source, seed=1, kit=KIT, **settings):
    path = tmp_path / "mine.py"
    path.write_text("async def main(robot):\n" + source)
    chosen = Settings(task=str(path), heading="e", **settings)
    return Simulation(Maze.parse("S...."), chosen, seed, 1, kit)


def plotted(simulation):
    values = []
    while simulation.telemetry()["mode"] != "finished":
        assert simulation.world.t < 200
        simulation.tick()
        values += [event["plot.seen"] for event in simulation.news if event["kind"] == "plot"]
    return values


WALK = """
    for side in "EEEEWWWW":
        await robot.step(side)
        robot.plot("seen", [[], ["green"], ["blue"], ["red"]].index(robot.tags))
"""


@pytest.mark.parametrize(("floor", "least"), [("tape", 0.95), ("walls", 0.8)])
def test_after_a_step_the_tags_are_those_of_its_cell(tmp_path, floor, least):
    """Among walls, one pass in ten is missed."""
    due, pairs = [1, 0, 2, 3, 2, 0, 1, 0], []
    for seed in range(10):
        simulation = own_task(tmp_path, WALK, seed, floor=floor, cell_mm=400)
        cards = {(0, 1): "colour:green", (0, 3): "colour:blue", (0, 4): "colour:red"}
        simulation.world.floor_tags.update(cards)
        pairs += zip(plotted(simulation), due, strict=True)
    assert all(seen in (0, card) for seen, card in pairs)
    assert sum(seen > 0 for seen, _ in pairs) >= least * sum(card > 0 for _, card in pairs)


def test_a_task_that_takes_no_steps_can_read_the_floor(tmp_path):
    source = '    robot.plot("seen", robot.floor_rgb[1])'
    simulation = own_task(tmp_path, source, floor="tape")
    assert plotted(simulation) == pytest.approx([simulation.world.sensors.floor_rgb()[1]], abs=15)
