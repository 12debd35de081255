"""The unchanged bundle, on Python 3.5 and the real ev3dev2, with all that goes wrong on a brick."""

import errno
import signal
import subprocess

import pytest

from animat.errors import AnimatError
from animat.mind import Mind
from animat_desktop.bundle import write_bundle
from animat_desktop.maze import Maze
from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick import Hardware
from animat_desktop.virtual_brick.simulation import BrickSimulation
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from animat_robot.storage.settings_file import read_settings
from support.brokers import Broker, link_settings, tls_broker
from support.programs import free_port, need
from support.rover import events
from support.virtual import ROOM, login, on_brick, pair


def chance(records, cue="04A1B2C3"):
    return Mind(records=records).conditioner.predict([cue], "obstacle")


def saved(sim):
    return MemoryStore(sim.home / MEMORY_FILE).load()


def test_it_learns_a_tag_shows_the_probability_and_remembers_it():
    with on_brick(stay=True, name="otter") as sim:
        for _ in range(3):
            pair(sim)
        learned = events(sim, "prediction")[-1]["p"]
        assert len(events(sim, "cue")) == 3 and learned > 0.5
        assert sim.brick.screen[0].startswith("otter") and f"P {learned:.2f}" in sim.brick.screen
    assert chance(sim.records()) == pytest.approx(learned, abs=0.001)


@pytest.mark.parametrize(
    ("kit", "hardware"),
    [
        (Kit(), Hardware()),
        (Kit(reader=False, colour=True, gyro=True), Hardware(sonar="nxt", floor_colour="blue")),
    ],
)
def test_it_forages(kit, hardware):
    with on_brick("S.G\n", kit, hardware, task="forage", heading="e") as sim:
        assert sim.run(120, until=lambda: any(e["what"] == "reached" for e in events(sim, "goal")))
        assert sim.world.cell == (0, 2) and not events(sim, "cue")


def test_a_lost_device_halts_it_teaches_nothing_and_the_run_goes_on():
    with on_brick(stay=True) as sim:
        pair(sim)
        before = sim.telemetry()["p_reward"]
        sim.run(sim.world.show("tag:04A1B2C3", in_beam=False) - sim.world.t + 1)
        sim.brick.unplug("sonar")
        sim.run(30)
        assert sim.telemetry()["state"] == "halted" and sim.brick.light == "amber"
        assert "port 4" in " ".join(sim.brick.screen)
        sim.brick.plug("sonar")
        sim.run(30)
        assert sim.telemetry()["state"] == "running" and sim.telemetry()["p_reward"] == before
        pair(sim)
        assert events(sim, "prediction")[-1]["p"] > before


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, "back", "quit"])
def test_an_orderly_end_stops_the_wheels_at_once_and_saves_the_very_last_thing(ending):
    with on_brick() as sim:
        assert sim.run(20, until=lambda: sim.brick.kernel.powered)
        for name in ("first", "last"):
            sim.order("name_tag", name=name, tag=f"tag:{name}")
            sim.run(0.3)
        sim.run(20, until=lambda: sim.brick.kernel.powered)
        if ending == "back":
            sim.world.press("back")
        elif ending == "quit":
            for button in ("up", "up"):
                sim.world.press(button)
                sim.run(0.3)
            sim.world.press("enter")
        else:
            sim.brick.process.send_signal(ending)
        assert sim.brick.run(0.4, until=lambda: not sim.brick.running)
        assert sim.brick.process.returncode == 0 and not sim.brick.kernel.powered
    assert "t:tag:last" in sim.records()


def test_a_crash_stops_the_wheels_keeps_the_learning_and_says_so():
    with on_brick() as sim:
        sim.order("name_tag", name="A", tag="tag:0A")
        assert sim.run(20, until=lambda: sim.brick.kernel.powered)
        sim.brick.services["report"] = lambda report: "not JSON, so the next tick raises"
        assert sim.brick.run(0.3, until=lambda: "has failed" in " ".join(sim.brick.screen))
        assert not sim.brick.kernel.powered
        sim.world.press("enter")
        assert sim.brick.run(1, until=lambda: not sim.brick.running)
        assert sim.brick.process.returncode == 1
        assert "Traceback" in (sim.home / "main.py.err.log").read_text()
    assert "t:tag:0A" in sim.records()


@pytest.mark.parametrize(("error", "told"), [(errno.ENOSPC, "full"), (errno.EROFS, "read-only")])
def test_a_bad_card_is_reported_and_learning_is_saved_when_it_recovers(error, told):
    with on_brick(stay=True) as sim:
        sim.brick.kernel.card_error = error
        pair(sim)
        assert sim.run(600, until=lambda: any(told in e["text"] for e in events(sim, "notice")))
        assert chance(saved(sim)) == 0
        sim.brick.kernel.card_error = 0
        assert sim.run(600, until=lambda: chance(saved(sim)) > 0)


def test_it_starts_on_a_read_only_card():
    with on_brick() as sim:
        sim.brick.stop()
        sim.brick.kernel.card_error = errno.EROFS
        sim.start("--run")
        assert sim.run(20, until=lambda: sim.brick.kernel.powered)


def test_a_setting_to_keep_reaches_robot_ini_and_another_does_not():
    with on_brick() as sim:
        sim.order("set", name="speed_mm_s", value=90, keep=True)
        sim.order("set", name="response", value="avoid")
        sim.run(1)
        sim.brick.stop()
        settings = read_settings(str(sim.home))
        assert (settings.speed_mm_s, settings.response) == (90, "approach")


def test_a_calibration_is_saved_and_the_robot_is_then_ready_in_its_menu():
    with on_brick(".\n" * 5 + "S\n") as sim:
        brick = sim.brick
        brick.stop()
        brick.start(sim.home, "--calibrate")
        prompts = ("small moves", "How did", "Education", "a mark", "Hold UP", "spin.", "Hold LEFT")
        for prompt in prompts:
            assert brick.run(60, until=lambda text=prompt: text in " ".join(brick.screen))
            sim.world.press("right" if prompt == "How did" else "enter")
            brick.run(0.3)
        assert brick.run(5, until=lambda: "Saved" in " ".join(brick.screen))
        assert 52 < read_settings(str(sim.home)).wheel_mm < 56
        assert brick.run(15, until=lambda: "> Start condition" in brick.screen[:2])


def test_a_mistake_in_robot_ini_stays_on_the_screen_until_a_button_is_pressed():
    with on_brick() as sim:
        sim.brick.stop()
        (sim.home / "robot.ini").write_text("[robot]\ntsak = forage\n")
        sim.brick.start(sim.home)
        assert not sim.brick.run(10, until=lambda: not sim.brick.running)
        assert "Did you mean 'task'?" in " ".join(sim.brick.screen)
        sim.world.press("enter")
        assert sim.brick.run(1, until=lambda: not sim.brick.running)
        assert sim.brick.process.returncode == 1


def test_life_shows_before_the_learners_load_and_paho_loads_after_it_is_ready():
    with on_brick(broker="127.0.0.1", port=free_port()) as sim:
        brick = sim.brick
        brick.stop()
        log = sim.home / "main.py.err.log"
        brick.environment["PYTHONVERBOSE"] = "1"
        brick.start(sim.home)
        assert brick.run(600, until=lambda: "import 'paho.mqtt.client'" in log.read_text())
        before_ready = log.read_text().partition("The robot is ready")[0]
        assert (
            "import 'animat_robot.devices.screen'"
            in before_ready.partition("import 'animat.conditioning")[0]
        )
        for heavy in ("paho", "typing", "argparse", "socket", "subprocess", "numpy"):
            assert f"import '{heavy}'" not in before_ready


def test_wrong_usage_is_one_line_with_a_suggestion():
    with on_brick() as sim:
        sim.brick.stop()
        assert login(sim, "--selftest") == (
            2,
            "animat: Unknown option '--selftest'. Did you mean '--self-test'?\n",
        )
        assert login(sim, "--task=forge") == (
            1,
            "animat: Unknown task 'forge'. Did you mean 'forage'?\n",
        )
        code, text = login(sim, "--help")
        assert code == 0 and "example: ./main.py" in text


@pytest.mark.parametrize("tls", [False, True])
def test_the_screen_marks_a_link_and_a_lost_broker_does_not_stop_the_robot(tmp_path, tls):
    broker = tls_broker(tmp_path) if tls else Broker("mosquitto", tmp_path)
    with broker, on_brick(**link_settings(broker.address)) as sim:
        assert sim.run(3600, until=lambda: "*7.8V" in sim.brick.screen[0])
        broker.close()
        assert sim.run(3600, until=lambda: "*" not in sim.brick.screen[0])
        assert sim.run(20, until=lambda: sim.brick.kernel.powered)


def test_a_bundle_started_on_a_desktop_says_so(tmp_path):
    write_bundle(tmp_path)
    ran = subprocess.run([need("python3.5"), tmp_path / "main.py"], capture_output=True, text=True)
    assert ran.returncode == 1 and ran.stderr.startswith("animat: This is not an EV3")


def test_without_python_3_5_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(AnimatError, match=r"python3\.5 on the PATH|needs Linux"):
        BrickSimulation(Maze.parse(ROOM))


def test_a_task_that_never_awaits_is_ended_though_the_bricks_clock_stands_still(tmp_path):
    (tmp_path / "mine.py").write_text("async def main(robot):\n    while True:\n        pass\n")
    with on_brick(task=str(tmp_path / "mine.py")) as sim:
        assert sim.run(5, until=lambda: "no await" in (sim.telemetry()["fault"] or ""))
