"""The lessons of docs/lessons.md, step by step, on the virtual brick.

The kit has no tag reader: only the colour sensor and the brick's buttons.
"""

import json

import pytest

from animat_desktop.maze import BUILT_IN, open_floor
from animat_desktop.sim.world import Kit
from support.brokers import eventually, link_settings
from support.monitor import Page, running_monitor
from support.rover import events
from support.virtual import on_brick

STOCK_KIT = Kit(reader=False, colour=True)
HOME_KIT = Kit(reader=False, colour=True, sonar=False, infrared=True)
CLASSROOM = BUILT_IN["classroom"].read_text()
MINUTE = 60


def show(sim, card):
    sim.run(sim.world.show(f"colour:{card}") - sim.world.t)


def turns_red(sim, card, obstacle):
    sim.world.carry()
    show(sim, card)
    sim.run(3)
    response = sim.telemetry()["mode"] == "conditioning"
    if obstacle:
        sim.world.obstacle(120, 2)
    sim.run(7)
    return response


def test_the_conditioning_lesson():
    with on_brick(open_floor(11).text(), STOCK_KIT, task="condition") as sim:
        assert [turns_red(sim, "red", True) for _ in range(5)] == [False] * 3 + [True] * 2
        assert not turns_red(sim, "blue", False)
        unlearning = [turns_red(sim, "red", False) for _ in range(5)]
        assert unlearning[0]
        assert not any(unlearning[3:])
        assert any(turns_red(sim, "red", True) for _ in range(3))


@pytest.mark.parametrize(
    ("kit", "floor"),
    [
        (STOCK_KIT, {"floor": "tape"}),
        (HOME_KIT, {"floor": "tape", "wheel_mm": 43.2, "track_mm": 128}),
        (STOCK_KIT, {"floor": "walls", "cell_mm": 400}),
    ],
    ids=["tape", "tape, Home edition", "walls"],
)
def test_the_maze_lesson_with_the_monitor_watching(kit, floor):
    with (
        running_monitor() as monitor,
        Page(monitor.url) as page,
        on_brick(CLASSROOM, kit, task="forage", **floor, **link_settings(monitor.broker)) as sim,
    ):
        world, maze = sim.world, sim.world.maze
        robots = eventually(lambda: page.all("robots") and page.robots(), sim.tick)
        page.send("watch", robots=list(robots))

        def at_home():
            return sim.run(5 * MINUTE, until=lambda: world.cell == maze.start)

        def route(minutes):
            """The cells of its next run from the start to the food."""
            cells = set()
            fed = len(events(sim, "outcome"))
            assert sim.run(
                minutes * MINUTE,
                until=lambda: cells.add(world.cell) or len(events(sim, "outcome")) > fed,
            )
            return cells

        route(minutes=3)
        assert any(at_home() and len(route(minutes=3)) == 4 for _ in range(3))

        assert at_home()
        maze.shut("B")
        sim.events.clear()
        assert maze.doors["A"][0] in route(minutes=3)
        moves = [(event["sign"], event["action"]) for event in events(sim, "decision")]
        assert moves.count(("r0c1", "E")) >= 3

        assert at_home()
        maze.shut("A")
        assert sim.run(10 * MINUTE, until=lambda: events(sim, "goal")[-1]["what"] == "cancelled")
        assert "unvalenced" in {event["period"] for event in events(sim, "decision")}
        assert not world.carries

        eventually(lambda: '"cancelled"' in json.dumps(page.all("update")), sim.tick)


def test_the_tricks_lesson():
    with on_brick(open_floor().text(), STOCK_KIT, task="train") as sim:

        def obeys(card, trick):
            sim.world.carry()
            show(sim, card)
            assert sim.run(15, until=lambda: sim.telemetry()["mode"] == "hoping")
            obeyed = events(sim, "decision")[-1]["action"] == trick
            sim.run(1)
            if obeyed:
                sim.world.press("enter")
            assert sim.run(5, until=lambda: sim.telemetry()["mode"] == "waiting")
            return obeyed

        for card, trick in (("red", "spin"), ("blue", "wiggle")):
            assert any(obeys(card, trick) for _ in range(5))
            assert all(obeys(card, trick) for _ in range(2))
        assert obeys("red", "spin")
        assert any(obeys("red", "beep") for _ in range(10))
        assert obeys("red", "beep")
