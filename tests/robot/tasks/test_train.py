import pytest

from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.experimenters.trainer import LESSON, charge, command, teach
from support.rover import answer, chance, events, rover


def pupil(seed=1):
    return rover(seed, task="train")[0]


def hopes(simulation):
    return conduct(simulation, lambda room: room.event("mode", within=20, mode="hoping"))


def test_three_commands_are_obeyed_after_40_showings_by_a_fallible_trainer():
    tests = []
    for seed in range(20, 28):
        simulation = pupil(seed)
        tests += conduct(simulation, teach, LESSON, 40 + 12)[40:]
    for first in range(3):
        assert sum(tests[first::3]) >= 0.9 * len(tests) / 3


def test_a_trick_that_is_no_longer_rewarded_dies_out():
    simulation = pupil()
    assert all(conduct(simulation, teach, {"A": "spin"}, 20)[-3:])
    done = [conduct(simulation, command, "A", None, "nothing") for _ in range(25)]
    assert done[0] == "spin"
    assert done[-15:].count("spin") <= 5
    assert chance(simulation, "A: spin", "food") < 0.5


def test_a_click_that_food_follows_during_training_becomes_a_clicker():
    simulation = pupil()
    for _ in range(4):
        conduct(simulation, Room.show, "A")
        hopes(simulation)
        simulation.world.press("left")
        simulation.run(1)
        simulation.world.press("enter")
        simulation.run(7)
    assert chance(simulation, "left", "food") > 0.5
    assert {event["cues"][0] for event in events(simulation, "decision")} == {"A"}


def test_a_pause_during_a_trick_teaches_nothing():
    simulation = pupil()
    conduct(simulation, Room.show, "A")
    conduct(simulation, Room.event, "decision")
    simulation.order("pause")
    simulation.run(1)
    simulation.order("start")
    simulation.run(10)
    assert events(simulation, "settled") == []
    assert simulation.telemetry()["mode"] == "waiting"


def trained():
    simulation = pupil()
    assert all(conduct(simulation, teach, {"A": "spin"}, 12)[-2:])
    return simulation


def test_rewards_that_come_too_early_now_and_then_do_not_spoil_a_command():
    simulation = trained()
    for _ in range(6):
        simulation.order("cue", name="A")
        simulation.run(1)
        simulation.world.press("enter")
        simulation.run(8)
        assert conduct(simulation, command, "A", "spin") == "spin"
        assert conduct(simulation, command, "A", "spin") == "spin"


def test_a_command_read_again_during_its_trick_neither_breaks_nor_weakens_it():
    simulation = trained()
    learned = chance(simulation, "A: spin", "food")
    simulation.order("cue", name="A")
    conduct(simulation, Room.event, "decision")
    simulation.order("cue", name="A")
    simulation.run(0.5)
    assert simulation.telemetry()["mode"] == "spin"
    assert chance(simulation, "A: spin", "food") == pytest.approx(learned, abs=0.001)


def test_a_new_command_shown_again_without_waiting_brings_another_trick():
    simulation = pupil()
    for _ in range(5):
        simulation.order("cue", name="A")
        assert hopes(simulation)
    assert len({event["action"] for event in events(simulation, "decision")}) == 5


def test_a_reward_counts_though_the_robot_is_paused_before_the_trick_ends():
    simulation = pupil()
    simulation.order("cue", name="A")
    trick = conduct(simulation, Room.event, "decision")["action"]
    simulation.world.press("enter")
    simulation.tick()
    answer(simulation, "pause")
    assert chance(simulation, f"A: {trick}", "food") > 0.2


def test_a_double_click_does_not_wear_the_clicker_out():
    simulation = trained()
    conduct(simulation, charge, "click", 4)
    charged = chance(simulation, "click", "food")
    simulation.order("cue", name="A")
    hopes(simulation)
    for _ in range(2):
        simulation.order("cue", name="click")
        simulation.run(0.5)
    simulation.run(10)
    assert chance(simulation, "click", "food") == pytest.approx(charged, abs=0.01)
