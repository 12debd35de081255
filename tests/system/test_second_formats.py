"""Files in the formats that followed 0.2.0. They never change, and every later release opens them.

The learners' dumps are opened by the two test_released_dumps.py.
"""

import csv
from pathlib import Path

import pytest

from animat.mind import Mind
from animat_desktop.cli import main
from animat_desktop.maze import Maze
from animat_desktop.monitor.recording.opening import open_recording
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.settings import Settings
from animat_robot.storage import ini
from animat_robot.storage.memory_store import MemoryStore

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("floor", ["walls", "tape"])
def test_a_robot_that_wakes_with_a_memory_goes_straight_to_the_food(floor):
    records = MemoryStore(FIXTURES / f"memory-2-{floor}.animat").load()
    maze, settings = Maze.parse("S..G\n.##.\n...."), Settings(task="forage", floor=floor)
    simulation = Simulation(maze, settings, 2, records=records, kit=Kit(colour=floor == "tape"))
    events = simulation.events
    assert simulation.run(90, until=lambda: any(e.get("what") == "reached" for e in events))
    moves = [(e["action"], e["reason"]) for e in events if e["kind"] == "decision"]
    assert moves[:3] == [("E", "route")] * 3


@pytest.mark.parametrize(
    ("name", "decisions", "links"),
    [("log-2-forage.jsonl", 6, 14), ("recording-1-memory-2.mcap", 15, 31)],
)
def test_a_run_opens_with_its_decisions_and_its_mind(name, decisions, links, tmp_path):
    table = tmp_path / "out.csv"
    assert main(["export", str(FIXTURES / name), "--csv", str(table), "--rows", "decisions"]) == 0
    with open_recording(FIXTURES / name) as recording:
        mind = Mind(records=recording.last_mirror(*recording.tracks.values()).records)
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert (len(rows), len(mind.agent.links())) == (decisions, links)


def test_every_setting_is_still_known():
    settings = ini.parse((FIXTURES / "robot-2-every-keyword.ini").read_bytes())
    assert (settings.floor, settings.nose_mm) == ("tape", 85)
    assert (len(settings.expectancy), len(settings.conditioning)) == (20, 16)  # Three are gone.
