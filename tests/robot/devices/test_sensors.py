import pytest

from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick import Hardware
from animat_robot import tasks
from support.bench import EVERYTHING, bench


@pytest.mark.parametrize("sonar", ["ev3", "nxt"])
def test_either_sonar_gives_millimetres(sonar):
    with bench(sonar=sonar) as rig:
        rig.world.obstacle(400, 5)
        assert rig.drive(0.5)[-1].range_mm == 400


@pytest.mark.parametrize("sonar", ["ev3", "nxt"])
def test_the_top_value_means_no_echo(sonar):
    with bench(sonar=sonar, maze="...\n" * 12 + ".S.\n") as rig:
        rig.world.room.reach_mm = 500
        last = rig.drive(0.5)[-1]
        assert rig.kernel.device("sonar").read("value0") in (255, 2550)
        assert last.range_mm is None and not last.faults


def test_the_sonar_is_left_in_its_continuous_mode_and_bad_reads_are_survived():
    with bench(trouble=0.04) as rig:
        rig.world.obstacle(400, 60)
        readings = rig.drive(30)[2:]
        assert {reading.range_mm for reading in readings} == {400, None}
        assert not any(reading.faults for reading in readings)
        assert rig.kernel.device("sonar").mode_writes == 0


def test_a_sonar_that_only_gives_errors_is_lost_not_a_clear_road():
    with bench() as rig:
        rig.kernel.device("sonar").trouble = 1
        assert "port 4" in rig.drive(1)[-1].faults[0]
        rig.kernel.device("sonar").trouble = 0
        assert not rig.drive(1)[-1].faults


@pytest.mark.parametrize(("name", "port"), [("sonar", 4), ("colour", 3), ("gyro", 2), ("touch", 1)])
def test_a_lost_sensor_is_named_with_its_port_until_it_is_back(name, port):
    with bench(EVERYTHING) as rig:
        assert not rig.drive(1)[-1].faults
        rig.kernel.unplug(name)
        lost = rig.drive(0.3)[-1]
        (line,) = lost.faults + lost.missing
        assert f"port {port}" in line and bool(lost.faults) == (name == "sonar")
        assert (lost.gyro_deg is None) == (name == "gyro")
        rig.kernel.plug(name)
        back = rig.drive(2)[-1]
        assert not back.faults + back.missing


def test_a_robot_started_with_no_sonar_waits_for_one_on_any_port():
    with bench(on=False) as rig:
        rig.kernel.unplug("sonar")
        rig.kernel.sleep(1)
        assert rig.switch_on().drive(1)[-1].faults == (
            "No ultrasonic sensor found. Check its cable.",
        )
        rig.kernel.plug("sonar", "2")
        last = rig.drive(2)[-1]
        assert not last.faults and last.range_mm


def test_optional_sensors_are_not_missed_and_none_turns_one_off():
    with bench(Kit(reader=False, gyro=True), settings={"gyro": "none"}) as rig:
        last = rig.drive(1)[-1]
        assert (last.faults, last.gyro_deg, last.bumped, last.tags) == ((), None, False, ())


def test_a_sensor_that_robot_ini_names_is_missed():
    with bench(settings={"gyro": "2"}) as rig:
        assert "No gyro on port 2" in rig.drive(1)[-1].missing[0]


@pytest.mark.parametrize("sticks", [True, False])
def test_the_gyro_counts_on_through_a_replug_and_past_sixteen_bits(sticks):
    with bench(Kit(reader=False, gyro=True), gyro_sticks=sticks) as rig:
        rig.drive(1, 200, -200)
        rig.drive(0.5)
        rig.kernel.unplug("gyro")
        rig.kernel.plug("gyro")
        rig.drive(2)
        for _ in range(4):
            rig.drive(30, 800, -800)
            last = rig.drive(1.5)[-1]
        assert last.gyro_deg == rig.world.sensors.gyro_deg() > 2**15
        assert (rig.drive(120, 800, -800)[-1].gyro_deg is None) == sticks  # It had no rest.
        before = rig.drive(1.5)[-1].gyro_deg
        assert rig.drive(1, 200, -200)[-1].gyro_deg > before + 80


def test_the_touch_sensor_feels_a_wall():
    with bench(Kit(reader=False, touch=True), maze="S") as rig:
        readings = rig.drive(2, 200, 200)
        assert not readings[0].bumped and readings[-1].bumped


def test_a_slow_or_failing_mode_change_never_happens_while_the_wheels_turn():
    with bench(ports=Hardware().ports, trouble=0.045) as rig:
        rig.drive(0.1, 100, -100)
        rig.slowest_tick_s = 0
        rig.kernel.plug("colour")
        rig.drive(5, 100, -100)
        assert rig.slowest_tick_s < 0.02
        assert not rig.drive(40)[-1].faults
        assert rig.kernel.device("colour").values["mode"] == "COL-COLOR"


HOME = Kit(reader=False, sonar=False, infrared=True, colour=True, touch=True, arm=True)


def test_on_tape_the_colour_sensor_gives_raw_light_and_is_needed_but_the_sonar_is_not():
    kit = Kit(reader=False, colour=True, sonar=False)
    with bench(kit, settings={"floor": "tape", "task": "forage"}) as rig:
        readings = rig.drive(1)
        assert {reading.floor_rgb for reading in readings} == {None, rig.world.sensors.floor_rgb()}
        assert not readings[-1].faults + readings[-1].missing
        rig.kernel.unplug("colour")
        assert "colour sensor on port 3" in rig.drive(1)[-1].faults[0]


def test_a_colour_sensor_that_falls_back_to_reflected_light_is_opened_again():
    with bench(Kit(reader=False, colour=True), settings={"floor": "tape", "task": "forage"}) as rig:
        rig.drive(1)
        rig.kernel.device("colour").values["mode"] = "COL-REFLECT"
        last = rig.drive(2)[-1]
        assert last.floor_rgb == rig.world.sensors.floor_rgb() and not last.faults


def test_reflected_light_is_not_taken_for_the_number_of_a_colour():
    with bench(Kit(reader=False, colour=True)) as rig:
        rig.drive(1)
        rig.kernel.device("colour").values["mode"] = "COL-REFLECT"
        assert not any(reading.tags for reading in rig.drive(2))
        rig.world.show("colour:blue")
        assert {tag for reading in rig.drive(2) for tag in reading.tags} == {"colour:blue"}


def test_a_robot_set_for_tape_still_reads_cards_by_hand_in_another_task():
    with bench(Kit(reader=False, colour=True), settings={"floor": "tape", "task": "forage"}) as rig:
        rig.brick.prepare(tasks.find("condition"))
        rig.world.on_floor = False
        rig.drive(1)
        rig.world.show("colour:red")
        assert {tag for reading in rig.drive(2) for tag in reading.tags} == {"colour:red"}
        assert not any(reading.faults for reading in rig.readings)


def test_the_infrared_sensor_stands_in_for_the_sonar_and_is_then_needed():
    with bench(HOME) as rig:
        far = rig.drive(1)[-1]
        rig.world.obstacle(140, 5)
        assert rig.drive(1)[-1].proximity < 60 < far.proximity and not far.faults + far.missing
        rig.kernel.unplug("infrared")
        assert rig.drive(1)[-1].faults == ("Lost the infrared sensor on port 4. Check its cable.",)


def test_a_maze_of_walls_needs_the_sonar_itself():
    with bench(HOME, settings={"task": "forage"}) as rig:
        assert rig.drive(1)[-1].faults == ("No ultrasonic sensor found. Check its cable.",)


@pytest.mark.parametrize(("channel", "heard"), [(2, ["red up", "enter"]), (1, [])])
def test_in_train_each_press_of_the_remote_on_our_channel_is_one_button(channel, heard):
    with bench(
        HOME, settings={"task": "train", "remote_channel": 2}, remote_channel=channel
    ) as rig:
        rig.drive(1.5)  # What it says while its mode changes is nonsense.
        for key in "red up", "blue down":
            rig.world.press_remote(key, 0.8)
            rig.drive(1)
        assert [button for reading in rig.readings for button in reading.buttons] == heard
        rig.brick.prepare(tasks.find("condition"))
        assert {reading.proximity for reading in rig.drive(2)} == {None, 100}
