"""`main.py --self-test` on the virtual brick."""

import errno

import pytest

from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick import Hardware
from animat_robot.catalogue import READERS
from animat_robot.storage.settings_file import read_settings, update_settings
from support.bench import how_it_moved
from support.programs import free_port
from support.virtual import login, on_brick


def failures(text):
    return [line for line in text.splitlines() if line.startswith("FAIL")]


def test_a_sound_robot_passes_without_moving_and_tells_its_timings():
    with on_brick(kit=Kit(colour=True, gyro=True, touch=True), stay=True) as sim:
        sim.brick.stop()
        update_settings(str(sim.home), {"stay": False})
        code, text = login(sim, "--self-test")
        assert code == 0 and sim.world.wheel_counts() == (0, 0)
        for part in ("motor is on port C", "gyro is on port 2", "pn532", "7.8 V", "A tick took"):
            assert part in text


def test_every_fault_is_named_with_its_cure():
    with on_brick(kit=Kit(reader=False), hardware=Hardware(battery_v=6.2)) as sim:
        sim.brick.stop()
        update_settings(
            str(sim.home), {"reader": "codatex", "broker": "127.0.0.1", "port": free_port()}
        )
        sim.brick.unplug("right")
        sim.brick.kernel.card_error = errno.ENOSPC
        sim.brick.run(1)
        code, text = login(sim, "--self-test", "--move")
        motor, reader, battery, card, broker = failures(text)
        assert code == 1 and "right motor" in motor and "cable" in motor
        assert "9 V" in reader and all(
            kind in reader.partition("work are")[2] for kind, _ in READERS
        )
        assert "Charge" in battery and "Free some space" in card and "No broker" in broker


def test_a_silent_pn532_is_not_passed_off_as_a_working_reader():
    with on_brick() as sim:
        sim.brick.stop()
        sim.brick.kernel.device("reader").wired = False
        assert "No PN532 answers" in login(sim, "--self-test")[1]
        update_settings(str(sim.home), {"reader": "rdm6300"})
        assert "note There is a serial adapter, but the rdm6300" in login(sim, "--self-test")[1]


def moving_test(fault, gyro=True, answering=False):
    """The exit code, what it printed, and the settings that it left."""
    with on_brick(kit=Kit(gyro=gyro), stay=True) as sim:
        sim.brick.stop()
        sim.world.inject(fault)
        output, poses, asked = sim.home / "output", [], 0
        process = sim.brick.start(sim.home, "--self-test", "--move", output=output)
        while sim.brick.running:
            sim.brick.tick()
            poses.append(sim.world.pose)
            if answering and output.read_text().count("How did it move") > asked:
                asked += 1
                sim.world.press(how_it_moved(poses[-10], poses[-1]))
        return process.returncode, output.read_text(), read_settings(str(sim.home))


def test_moving_finds_a_mirrored_motor_by_the_sonar_alone_and_says_what_it_could_not_check():
    code, text, settings = moving_test("right:mirrored", gyro=False)
    assert (code, settings.mirrored) == (0, "right") and "not checked which motor" in text


def test_moving_puts_swapped_motors_right_if_someone_says_which_way_it_spun():
    code, text, settings = moving_test("motors:swapped", answering=True)
    assert (code, settings.left, settings.right) == (0, "c", "b") and "were swapped" in text


@pytest.mark.parametrize(
    ("fault", "answering", "said"),
    [
        ("gyro:stuck", False, "does not follow"),
        ("gyro:inverted", True, "Turn its arrows up"),
        ("gyro:inverted", False, "or the gyro is upside down"),
        ("left:stalled", False, "left motor hardly turns"),
    ],
)
def test_moving_fails_a_part_that_lies_and_changes_no_setting(fault, answering, said):
    code, text, settings = moving_test(fault, answering=answering)
    assert code == 1 and said in failures(text)[0]
    assert (settings.left, settings.mirrored, settings.reversed) == ("auto", "none", False)
