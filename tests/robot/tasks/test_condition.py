from math import degrees, dist

import pytest

from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.presenter import pairing
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot.settings import Settings
from support.rover import chance, events, rover

HOME = Kit(reader=False, colour=True, sonar=False, infrared=True)


def responses(simulation):
    return [event["action"] != "carry on" for event in events(simulation, "decision")]


def test_normal_mode_steps_20_cm_or_veers_45_degrees():
    simulation = Simulation(open_floor(31), noise=0)
    seen, before = set(), simulation.world.pose
    for _ in range(30):
        simulation.run(1, until=lambda: simulation.body.command.left_dps)
        simulation.run(9, until=lambda: not simulation.body.command.left_dps)
        after = simulation.world.pose
        moved, turned = dist(before[:2], after[:2]), degrees(after.heading - before.heading)
        seen.add((round(moved / 40) * 40, round(turned / 15) * 15))
        before = after
    assert seen == {(200, 0), (0, 45), (0, -45)}


def test_an_obstacle_brings_the_red_light_a_wait_of_2_s_and_a_half_turn():
    simulation, room = rover()
    room.obstacle()
    assert simulation.run(1.5, until=lambda: simulation.body.command.light == "red")
    before = simulation.world.pose
    simulation.run(1.9)
    assert simulation.world.pose == before
    assert simulation.run(6, until=lambda: simulation.telemetry()["mode"] == "normal")
    assert abs(degrees(simulation.world.pose.heading - before.heading)) == pytest.approx(
        180, abs=12
    )


def test_a_thing_beyond_20_cm_is_no_obstacle():
    simulation, _ = rover(stay=True)
    simulation.world.obstacle(250, 10)
    simulation.run(10)
    assert events(simulation, "outcome") == []


@pytest.mark.parametrize(
    ("preset", "delay_s"), [("paper", 3), ("default", 1.5), ("default", 3), ("default", 4.6)]
)
def test_the_fourth_showing_brings_the_response(preset, delay_s):
    simulation, _ = rover(preset=preset, stay=True)
    for _ in range(4):
        conduct(simulation, pairing, "A", True, delay_s)
    assert responses(simulation) == [False, False, False, True]


def test_conditioning_mode_is_a_red_light_and_5_s_forward():
    simulation, _ = rover(side=15)
    for _ in range(3):
        conduct(simulation, pairing, "A", True)
    simulation.run(5)
    before = simulation.world.pose
    simulation.order("cue", name="A")
    simulation.run(4.9)
    assert (simulation.telemetry()["mode"], simulation.body.command.light) == (
        "conditioning",
        "red",
    )
    assert dist(before[:2], simulation.world.pose[:2]) == pytest.approx(950, abs=70)
    simulation.run(0.4)
    assert simulation.telemetry()["mode"] == "normal"


@pytest.mark.parametrize("stay", [True, False])
def test_hands_and_stray_echoes_neither_spoil_pairings_nor_teach(stay):
    taught = untaught = 0
    for seed in range(20):
        simulation, _ = rover(seed, stay=stay, stray_echoes=0.1)
        for _ in range(4):
            conduct(simulation, pairing, "A", True)
        taught += responses(simulation) == [False, False, False, True]
        for _ in range(6):
            conduct(simulation, pairing, "B", False)
        untaught += chance(simulation, "B") < 0.5
    assert min(taught, untaught) >= 18


def test_a_tag_shown_again_and_again_by_a_slow_hand_announces_nothing():
    simulation, _ = rover(stay=True)
    for _ in range(12):
        simulation.world.obstacle(100, 2.0)  # The hand, well before its tag is read.
        simulation.run(1.2)
        simulation.world.show("tag:0A", 0.5, in_beam=True)
        simulation.run(3.5)
    assert len(events(simulation, "cue")) == 12
    assert chance(simulation, "0A") < 0.3


def test_a_resting_tag_is_one_cue():
    simulation, _ = rover(stay=True)
    simulation.world.show("tag:0A", seconds=20)
    simulation.run(25)
    assert [event["cue"] for event in events(simulation, "cue")] == ["0A"]


def test_an_obstacle_that_comes_while_the_card_is_still_held_is_paired_with_it():
    simulation, room = rover(stay=True)
    simulation.run(simulation.world.show("tag:0A", seconds=8, in_beam=False) + 3)
    room.obstacle()
    simulation.run(10)
    assert chance(simulation, "0A") > 0.2


def test_a_hand_that_holds_a_card_in_the_beam_for_long_is_no_obstacle():
    simulation, _ = rover(stay=True)
    for _ in range(10):
        simulation.world.show("tag:0A", seconds=8, in_beam=True)
        simulation.run(15)
    assert events(simulation, "outcome") == []


def test_a_button_pressed_during_a_startle_does_not_leave_it_facing_the_wall_for_ever():
    simulation, _ = rover(side=1)
    assert simulation.run(60, until=lambda: simulation.telemetry()["mode"] == "reactive")
    simulation.world.press("left")
    simulation.tick()
    assert simulation.run(10, until=lambda: simulation.body.command.left_dps)


def test_the_screen_keeps_to_the_obstacle_after_a_stray_reward():
    simulation, _ = rover(stay=True)
    simulation.world.press("enter")
    conduct(simulation, pairing, "A", True)
    simulation.run(5)
    assert "P 0.24" in simulation.body.command.screen
    assert {event["outcome"] for event in events(simulation, "settled")} == {"obstacle"}


@pytest.mark.parametrize("kit", [Kit(), HOME], ids=["ultrasonic", "infrared"])
@pytest.mark.parametrize("walls", ["rough", "mirror"])
def test_in_a_small_room_it_keeps_moving_and_hardly_touches_a_wall(kit, walls):
    simulation, path = Simulation(open_floor(3), seed=2, kit=kit, room={"walls": walls}), []
    simulation.run(300, until=lambda: path.append(simulation.world.pose[:2]))
    assert simulation.world.chassis.wall_contacts <= 2 and sum(map(dist, path, path[1:])) > 1000


@pytest.mark.parametrize("albedo", [0.2, 1])
def test_the_infrared_sensor_takes_a_near_board_of_any_shade_for_an_obstacle(albedo):
    room = {"board_albedo": albedo}
    simulation = Simulation(open_floor(9), Settings(stay=True), kit=HOME, room=room)
    for distance_mm, obstacles in ((600, 0), (120, 1)):
        simulation.run(10)
        simulation.world.obstacle(distance_mm, 3)
        simulation.run(5)
        assert len(events(simulation, "outcome")) == obstacles
