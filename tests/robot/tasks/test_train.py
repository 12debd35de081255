from animat_desktop.sim.trainer import LESSON, Trainer
from support.rover import chance, events, rover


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
