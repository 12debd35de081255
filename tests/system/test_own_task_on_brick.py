"""A task file in the copy-and-run folder, under the brick's Python."""

from animat.mind import Mind
from animat_robot.storage.settings_file import read_settings
from support.programs import animat
from support.rover import events
from support.virtual import on_brick

TASK = """
async def main(robot):
    agent = robot.agent(["left", "right"])
    for turn in range(3):
        agent.sense([str(turn)])
        await robot.turn(20 if agent.act() == "right" else -20)
    print("Nearly", await robot.together(robot.wheels(100, 100, 1), robot.wait(0.5)))
    return robot.drive(100)
"""


def test_bundle_copies_a_sound_task_and_writes_nothing_for_one_that_the_brick_cannot_run(tmp_path):
    (tmp_path / "mine.py").write_text("async def main(robot):\n    robot.show(f'{1}')\n")
    refused = animat("bundle", "rover", "--task", "mine.py", cwd=tmp_path)
    assert refused.returncode == 1 and "mine.py, line 2" in refused.stderr
    assert not (tmp_path / "rover").exists()
    (tmp_path / "mine.py").write_text("async def main(robot):\n    robot.show(1)\n")
    assert animat("bundle", "rover", "--task", "mine.py", cwd=tmp_path).returncode == 0
    assert (tmp_path / "rover/tasks/mine.py").exists()
    assert read_settings(str(tmp_path / "rover")).task == "mine.py"


def test_a_file_copied_by_hand_is_in_the_menu_and_its_mistake_is_on_the_screen():
    with on_brick(task="train") as sim:
        sim.brick.stop()
        (sim.home / "tasks").mkdir(exist_ok=True)
        (sim.home / "tasks/mine.py").write_text(TASK)
        sim.start()
        for button in ("down", "enter", "up", "enter", "enter"):  # Choose the last task, and start.
            sim.world.press(button)
            sim.run(0.5)
        assert sim.run(20, until=lambda: sim.telemetry()["state"] == "halted")
        sim.run(1)
        assert len(events(sim, "decision")) == 3 and not sim.world.chassis.moving
        assert "mine.py, line 8" in " ".join(sim.brick.screen)
        assert [event["text"] for event in events(sim, "print")] == ["Nearly [False, False]"]
        assert "Nearly" not in " ".join(sim.brick.screen)
        assert "mine.py, line 8" in (sim.home / "main.py.err.log").read_text()
    assert len(Mind(records=sim.records()).agent.links()) >= 2
