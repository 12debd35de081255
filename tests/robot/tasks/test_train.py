import pytest

from animat_desktop.sim.trainer import LESSON, Trainer
from support.rover import answer, chance, events, rover


def trainer_of(seed=1):
    return Trainer(rover(seed, task="train")[0], seed)


def test_three_commands_are_obeyed_after_40_showings_by_a_fallible_trainer():
    tests = []
    for seed in range(20, 28):
        trainer = trainer_of(seed)
        tests += trainer.act(trainer.teach(LESSON, 40 + 12))[40:]
    for command in range(3):
        assert sum(tests[command::3]) >= 0.9 * len(tests) / 3


def test_a_trick_that_is_no_longer_rewarded_dies_out():
    trainer = trainer_of()
    assert all(trainer.act(trainer.teach({"A": "spin"}, 20))[-3:])
    done = [trainer.act(trainer.command("A", None, "nothing")) for _ in range(25)]
    assert done[0] == "spin"
    assert done[-15:].count("spin") <= 5
    assert chance(trainer.simulation, "A: spin", "food") < 0.5


def test_a_click_that_food_follows_during_training_becomes_a_clicker():
    trainer = trainer_of()
    simulation = trainer.simulation
    for _ in range(4):
        trainer.act(trainer.show("A"))
        trainer.act(trainer.event("mode", mode="hoping"))
        simulation.world.press("left")
        simulation.run(1)
        simulation.world.press("enter")
        simulation.run(7)
    assert chance(simulation, "left", "food") > 0.5
    assert {event["cues"][0] for event in events(simulation, "decision")} == {"A"}


def test_a_pause_during_a_trick_teaches_nothing():
    trainer = trainer_of()
    trainer.act(trainer.show("A"))
    trainer.act(trainer.event("decision"))
    trainer.simulation.order("pause")
    trainer.simulation.run(1)
    trainer.simulation.order("start")
    trainer.simulation.run(10)
    assert events(trainer.simulation, "settled") == []
    assert trainer.simulation.telemetry()["mode"] == "waiting"


def trained():
    trainer = trainer_of()
    assert all(trainer.act(trainer.teach({"A": "spin"}, 12))[-2:])
    return trainer, trainer.simulation


def test_rewards_that_come_too_early_now_and_then_do_not_spoil_a_command():
    trainer, simulation = trained()
    for _ in range(6):
        simulation.order("cue", name="A")
        simulation.run(1)
        simulation.world.press("enter")
        simulation.run(8)
        assert trainer.act(trainer.command("A", "spin")) == "spin"
        assert trainer.act(trainer.command("A", "spin")) == "spin"


def test_a_command_read_again_during_its_trick_neither_breaks_nor_weakens_it():
    trainer, simulation = trained()
    learned = chance(simulation, "A: spin", "food")
    simulation.order("cue", name="A")
    trainer.act(trainer.event("decision"))
    simulation.order("cue", name="A")
    simulation.run(0.5)
    assert simulation.telemetry()["mode"] == "spin"
    assert chance(simulation, "A: spin", "food") == pytest.approx(learned, abs=0.001)


def test_a_new_command_shown_again_without_waiting_brings_another_trick():
    trainer = trainer_of()
    for _ in range(5):
        trainer.simulation.order("cue", name="A")
        assert trainer.act(trainer.event("mode", 20, mode="hoping"))
    assert len({event["action"] for event in events(trainer.simulation, "decision")}) == 5


def test_a_reward_counts_though_the_robot_is_paused_before_the_trick_ends():
    trainer = trainer_of()
    trainer.simulation.order("cue", name="A")
    trick = trainer.act(trainer.event("decision"))["action"]
    trainer.simulation.world.press("enter")
    trainer.simulation.tick()
    answer(trainer.simulation, "pause")
    assert chance(trainer.simulation, f"A: {trick}", "food") > 0.2


def test_a_double_click_does_not_wear_the_clicker_out():
    trainer, simulation = trained()
    trainer.act(trainer.charge("click", 4))
    charged = chance(simulation, "click", "food")
    simulation.order("cue", name="A")
    trainer.act(trainer.event("mode", mode="hoping"))
    for _ in range(2):
        simulation.order("cue", name="click")
        simulation.run(0.5)
    simulation.run(10)
    assert chance(simulation, "click", "food") == pytest.approx(charged, abs=0.01)
