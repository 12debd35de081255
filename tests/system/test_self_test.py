"""`main.py --self-test` on the virtual brick."""

import errno

from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick import Hardware
from animat_robot.readers import KINDS
from animat_robot.storage.settings_file import update_settings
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
        assert "9 V" in reader and all(kind in reader.partition("work are")[2] for kind, _ in KINDS)
        assert "Charge" in battery and "Free some space" in card and "No broker" in broker


def test_a_silent_pn532_is_not_passed_off_as_a_working_reader():
    with on_brick() as sim:
        sim.brick.stop()
        sim.brick.kernel.device("reader").wired = False
        assert "No PN532 answers" in login(sim, "--self-test")[1]
        update_settings(str(sim.home), {"reader": "rdm6300"})
        assert "note There is a serial adapter, but the rdm6300" in login(sim, "--self-test")[1]


def test_moving_finds_swapped_motor_cables():
    with on_brick(kit=Kit(gyro=True), stay=True) as sim:
        sim.brick.stop()
        assert login(sim, "--self-test", "--move")[0] == 0 and min(sim.world.wheel_counts()) > 90
        update_settings(str(sim.home), {"left": "c", "right": "b"})
        code, text = login(sim, "--self-test", "--move")
        assert code == 1 and all("Swap" in line for line in failures(text))
