"""Memories that earlier releases saved. These files never change, and must always open."""

from pathlib import Path

import pytest

from animat.mind import Mind
from animat_desktop.maze import Maze
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings
from animat_robot.storage.memory_store import MemoryStore

FIRST = Path(__file__).parents[2] / "fixtures" / "memory-1.animat"


def test_the_first_releases_memory_keeps_its_map_its_predictions_and_its_tags():
    mind = Mind(records=MemoryStore(FIRST).load())
    assert len(mind.agent.links()) == 41
    assert mind.conditioner.predict(["bell"], "obstacle") == pytest.approx(0.613, abs=0.001)
    assert mind.conditioner.predict(["bell", "light"], "obstacle") == pytest.approx(
        0.384, abs=0.001
    )
    assert mind.tags.find("tag:0499").cues == ("bell", "light")


def test_a_robot_that_wakes_with_it_goes_straight_to_the_food():
    maze, records = Maze.parse("S..G\n.##.\n...."), MemoryStore(FIRST).load()
    simulation = Simulation(maze, Settings(task="forage"), seed=2, records=records)
    events = simulation.events
    assert simulation.run(60, until=lambda: any(e.get("what") == "reached" for e in events))
    moves = [(e["action"], e["reason"]) for e in events if e["kind"] == "decision"]
    assert moves[:3] == [("E", "route")] * 3
