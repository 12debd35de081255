"""Learning goes by name, and whoever changes a name is told so."""

from animat_desktop.maze import open_floor
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings
from support.rover import answer, events, rover

TASK = """
async def main(robot):
    agent = robot.agent(["go"])
    for sign in "abab":
        agent.sense([sign])
        agent.act()
    await robot.wait(60)
"""


def test_a_renamed_task_file_is_told_once_where_its_learning_is(tmp_path):
    records, told = {}, []
    for name in ("mine.py", "mine.py", "Mine.py", "Mine.py"):
        (tmp_path / name).write_text(TASK)
        simulation = Simulation(open_floor(), Settings(task=str(tmp_path / name)), records=records)
        simulation.run(1)
        records = simulation.records()
        told.append([event["text"] for event in events(simulation, "notice")])
    assert told[0] == told[1] == told[3] == []
    assert "learned as mine.py stay" in told[2][0]


def test_renaming_a_tag_says_where_its_learning_is_only_if_it_has_some():
    simulation, _ = rover(task="condition", stay=True)

    def rename(name):
        answer(simulation, "name_tag", tag="tag:04", name=name)
        return events(simulation, "notice")[-1]["text"]

    assert rename("bell") == "tag:04 is now the cue bell."
    simulation.controller.mind.trial(["bell"], {"obstacle": True})
    assert "stays" not in rename("bell")
    assert rename("horn").endswith("What was learned stays with the name bell.")
