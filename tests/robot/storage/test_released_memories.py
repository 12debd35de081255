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
    assert len(mind.agent.links()) == 39  # Of 41, the two to the food are now prizes of others.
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


def saved_by(task):
    return MemoryStore(FIRST.with_name(f"memory-1-{task}.animat")).load()


@pytest.mark.parametrize(
    ("task", "links", "chances"),
    [
        ("forage", 40, {("bell", "food"): 0.853, ("warning", "shut r0c1 E"): 0.564}),
        ("condition", 0, {("A", "obstacle"): 0.565, ("B", "obstacle"): 0}),
        ("train", 0, {("A: spin", "food"): 0.85, ("clicker", "food"): 0.686}),
    ],
)
def test_a_memory_of_each_task_opens_whole_and_is_saved_whole_again(task, links, chances):
    records = saved_by(task)
    mind = Mind(records=records)
    records |= {key: mind.store.record(key) for key in mind.store.take_changes()}
    records = {key: value for key, value in records.items() if value is not None}
    assert records.keys() == mind.records().keys()
    for each in (mind, Mind(records=records)):
        assert len(each.agent.links()) == links
        for (cue, outcome), chance in chances.items():
            assert each.conditioner.predict([cue], outcome) == pytest.approx(chance, abs=0.002)


def test_an_old_forager_still_heeds_its_warning_and_its_dinner_bell():
    mind = Mind(records=saved_by("forage"))
    mind.sense(["r0c0"])
    mind.cue("bell")
    assert mind.agent.top_goal == "r0c3" and mind.agent.cost_to_goal == pytest.approx(3, abs=0.5)
    mind.cue("warning")
    assert mind.act() == "S"


def test_an_old_avoider_goes_on_counting_towards_its_next_test():
    mind, avoided = Mind(records=saved_by("condition")), []
    for _ in range(3):
        mind.cue("A")
        avoided.append(mind.avoids("obstacle"))
    assert avoided == [True, True, False]  # It had turned away four times already.


def test_an_old_pupil_keeps_its_tricks_and_its_failures_and_tries_a_sixth_trick():
    mind = Mind(records=saved_by("train"))
    tricks = ["spin", "back up", "come", "wiggle", "beep", "bow"]
    assert [mind.choose(command, tricks) for command in "ABC"] == ["spin", "come", "wiggle"]
    tried = set()
    for _ in range(3):
        tried.add(trick := mind.choose("D", tricks))
        mind.judge("D", trick, came=False)
    assert tried == {"spin", "come", "bow"}


def test_a_memory_of_the_second_format_keeps_each_agent_and_each_prediction():
    mind = Mind(records=MemoryStore(FIRST.with_name("memory-2.animat")).load())
    assert mind.agent.name == "walls.py"
    links = {name: len(mind.use_actions(mind.agents[name], name).links()) for name in mind.agents}
    assert links == {"": 40, "bump.py": 0, "walls.py": 5}  # Two more were to the food.
    assert mind.conditioner.predict(["near"], "bump") == pytest.approx(0.607, abs=0.002)
    assert mind.conditioner.predict(["bell"], "food") == pytest.approx(0.853, abs=0.002)
