import pytest

from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick import Hardware
from support.bench import bench

PORTS = Hardware().ports


def test_the_wheels_turn_as_told_and_count_it():
    with bench() as rig:
        rig.drive(1, 200, 100)
        last = rig.drive(0.5)[-1]
        assert (last.left_deg, last.right_deg) == rig.world.wheel_counts()
        assert (last.left_deg, last.right_deg) == pytest.approx((200, 100), abs=3)
        assert not rig.kernel.powered


@pytest.mark.parametrize("speed_dps", [100, 380, 610])
def test_the_wheels_stop_within_half_a_second_of_the_last_tick(speed_dps):
    with bench() as rig:
        rig.drive(1, speed_dps, speed_dps)
        rig.kernel.sleep(rig.kernel.clock.now + 0.4)  # A tick's time has passed already.
        assert not rig.world.chassis.moving


def test_a_late_tick_does_not_make_the_wheels_stutter():
    with bench() as rig:
        rig.drive(1, 300, 300)
        rig.kernel.sleep(rig.kernel.clock.now + 0.15)
        assert rig.world.chassis.left.dps == 300


def test_a_speed_past_the_motors_limit_is_the_limit():
    with bench() as rig:
        assert not rig.drive(0.3, 5000, -5000)[-1].faults
        assert rig.kernel.device("right").wanted_dps == -1050


def test_a_motor_that_another_program_left_running_is_stopped():
    with bench(on=False) as rig:
        rig.kernel.device("left").write("speed_sp", "300")
        rig.kernel.device("left").write("command", "run-forever")
        rig.switch_on()
        assert not rig.kernel.powered


def test_a_reversed_build_turns_its_motors_backwards_and_counts_forwards():
    with bench(settings={"reversed": True}) as rig:
        last = rig.drive(1, 200, 200)[-1]
        assert last.left_deg > 100 and rig.world.wheel_counts()[0] < -100


@pytest.mark.parametrize(("left", "right"), ["AD", "BC", "AB", "CD"])
def test_two_motors_are_found_on_any_ports_the_first_being_the_left(left, right):
    with bench(ports=PORTS | {"left": left, "right": right}) as rig:
        rig.drive(0.5, 200, 0)
        assert (rig.world.chassis.left.dps, rig.world.chassis.right.dps) == (200, 0)


def test_robot_ini_can_say_which_motor_is_which():
    with bench(ports=PORTS | {"left": "D", "right": "A"}, settings={"left": "D"}) as rig:
        rig.drive(0.5, 200, 0)
        assert (rig.world.chassis.left.dps, rig.world.chassis.right.dps) == (200, 0)


def test_a_motor_that_is_not_where_robot_ini_says_is_a_fault_and_nothing_moves():
    with bench(settings={"left": "a", "right": "c"}) as rig:
        (fault,) = rig.drive(1, 200, 200)[-1].faults
        assert "left motor on port A" in fault and "robot.ini" in fault
        assert rig.world.wheel_counts() == (0, 0)


def test_a_lost_motor_stops_the_other_and_is_counted_on_when_it_is_back():
    with bench() as rig:
        rig.drive(1, 200, 200)
        rig.kernel.unplug("left")
        lost = rig.drive(1, 200, 200)[-1]
        assert lost.faults == ("Lost the left motor on port B. Check its cable.",)
        assert not rig.kernel.powered
        rig.kernel.plug("left")
        back = rig.drive(2)[-1]
        assert not back.faults and back.left_deg == lost.left_deg
        rig.drive(1, 200, 200)
        assert rig.drive(0.5)[-1].left_deg == pytest.approx(lost.left_deg + 200, abs=3)


def test_a_motor_put_back_in_another_port_does_not_swap_left_and_right():
    with bench() as rig:
        rig.kernel.unplug("left")
        rig.kernel.plug("left", "D")
        assert "port B" in rig.drive(3)[-1].faults[0]


def test_a_stall_is_reported_and_releases_the_motors_but_backing_off_is_allowed():
    with bench(maze="S") as rig:
        rig.world.chassis.grips = True
        readings = rig.drive(2.5, 200, 200)
        assert not readings[1].stalled and readings[-1].stalled
        assert not rig.kernel.powered
        rig.drive(0.2, -200, -200)
        assert rig.kernel.powered and not rig.drive(0.1, -200, -200)[-1].stalled


def test_a_jam_is_a_stall_after_about_0_3_s_to_the_driver_and_to_the_robot():
    with bench() as rig:
        rig.drive(1, 200, 200)
        rig.world.inject("left:stalled")
        assert not rig.drive(0.2, 200, 200)[-1].stalled
        assert "stalled" not in rig.kernel.device("left").read("state")
        assert rig.drive(0.3, 200, 200)[-1].stalled


def test_a_slow_start_is_no_stall_though_the_driver_calls_it_one():
    with bench() as rig:
        rig.world.chassis.left._stiction_deg = 45
        rig.drive(0.2, 40, 40)
        assert "stalled" in rig.kernel.device("left").read("state")
        assert not any(reading.stalled for reading in rig.drive(1, 40, 40))


def test_a_mirrored_motor_is_put_right_by_its_setting():
    with bench(settings={"mirrored": "right"}) as rig:
        rig.world.inject("right:mirrored")
        start = rig.world.pose
        last = rig.drive(1, 200, 200)[-1]
        assert last.right_deg > 100 and rig.world.pose.y < start.y - 50


def test_a_third_motor_turns_is_let_go_at_its_end_stop_and_is_not_needed():
    with bench(Kit(reader=False, arm=True)) as rig:
        rig.drive(1, arm_dps=100)
        assert rig.drive(0.5)[-1].arm_deg == pytest.approx(100, abs=3)
        assert rig.world.wheel_counts() == (0, 0)
        rig.world.inject("arm:stalled")
        assert not rig.drive(1.5, arm_dps=100)[-1].stalled and not rig.kernel.powered
        rig.kernel.unplug("arm")
        last = rig.drive(1, 100, 100)[-1]
        assert last.arm_deg is None and "third motor" in last.missing[0] and rig.kernel.powered
