import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.presenter import pairing
from animat_desktop.sim.experimenters.room import Room
from animat_robot.catalogue import NAMES as TASKS
from animat_robot.settings import BY_NAME
from support.rover import answer, chance, events, rover


def is_still(simulation):
    return simulation.body.command.left_dps == simulation.body.command.right_dps == 0


@pytest.mark.parametrize("task", TASKS)
def test_stop_stills_the_wheels_on_its_own_tick(task):
    simulation, _ = rover(task=task)
    for _ in range(5):  # In train each command brings another trick, and one trick is a beep.
        simulation.order("cue", name="A")
        if simulation.run(10, until=lambda: not is_still(simulation)):
            break
    assert not is_still(simulation)
    assert answer(simulation, "stop")["ok"]
    assert is_still(simulation) and not simulation.run(5, until=lambda: not is_still(simulation))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("do", ["task", "forget"])
def test_a_robot_that_is_put_on_the_start_runs_on_unless_it_was_stopped(task, do):
    simulation, _ = rover(task=task)
    assert answer(simulation, do, name=task, placed=True)["ok"]
    assert simulation.telemetry()["state"] == "running" and not events(simulation, "notice")
    simulation.order("stop")
    assert answer(simulation, do, name=task, placed=True)["ok"]
    assert simulation.telemetry()["state"] == "paused"


def test_a_fault_halts_the_robot_and_teaches_nothing_until_the_device_is_back():
    simulation, _ = rover(stay=True)
    conduct(simulation, pairing, "A", True)
    conduct(simulation, Room.show, "A")
    simulation.run(1)
    learned = chance(simulation, "A")
    simulation.body.faults.append("No ultrasonic sensor on port 4.")
    simulation.run(20)
    assert simulation.telemetry()["state"] == "halted"
    assert "No ultrasonic sensor on port 4." in simulation.body.command.screen
    simulation.body.faults.clear()
    simulation.run(20)
    assert simulation.telemetry()["state"] == "running"
    assert chance(simulation, "A") == learned


def test_a_tag_is_named_by_showing_it_and_that_showing_is_no_cue():
    simulation, _ = rover(stay=True)
    answer(simulation, "name_tag", name="treat", role="reward")
    simulation.world.show("tag:0B")
    simulation.run(6)
    assert events(simulation, "cue") == events(simulation, "outcome") == []
    simulation.world.show("tag:0B")
    simulation.run(6)
    assert [event["outcome"] for event in events(simulation, "outcome")] == ["food"]


@pytest.mark.parametrize(("typed", "cues"), [("A + B", "AB"), ("A+", "A"), ("+", "+")])
def test_a_cue_is_read_as_a_tags_name_is(typed, cues):
    simulation, _ = rover()
    assert answer(simulation, "cue", name=typed)["ok"]
    assert [event["cue"] for event in events(simulation, "cue")] == list(cues)


@pytest.mark.parametrize("order", [{"do": "task", "name": "forage"}, {"do": "forget"}])
def test_forage_begun_anew_waits_to_be_put_on_the_start(order):
    simulation, _ = rover(task="forage")
    assert simulation.run(60, until=lambda: simulation.world.cell != simulation.world.start)
    assert answer(simulation, **order)["ok"]
    assert "on the start" in events(simulation, "notice")[-1]["text"]
    assert not simulation.run(10, until=lambda: not is_still(simulation))


def test_a_learners_parameter_can_be_changed_while_it_runs():
    simulation, _ = rover()
    assert answer(simulation, "set", name="conditioning.window", value=8, keep=True)["ok"]
    assert simulation.controller.status()["settings"]["conditioning"]["window"] == 8
    assert events(simulation, "setting")[-1]["keep"]


@pytest.mark.parametrize(
    ("order", "cure"),
    [
        ({"do": "paws"}, "Did you mean 'pause'?"),
        ({"do": "task", "name": "forrage"}, "Did you mean 'forage'?"),
        ({"do": "set", "name": "speed_mm_s", "value": 9000}, "from 30 to 300"),
        ({"do": "set", "name": "start", "value": "kitchen"}, "a cell such as"),
        ({"do": "set", "name": "goal", "value": "cheese"}, "a cell such as"),
        ({"do": "set", "name": "conditioning.self", "value": 1}, "Unknown parameter"),
        ({"do": "set", "name": "password", "value": "x"}, "robot.ini"),
    ],
)
def test_a_wrong_order_is_refused_with_its_cure(order, cure):
    assert cure in answer(rover()[0], **order)["error"]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)
WORDS = [*TASKS, *BY_NAME, "expectancy.max_links", "conditioning.window", "expectancy.self", "r1c1"]
WORDS += ["A+", "+ +"]
VERBS = [
    "start",
    "task",
    "forget",
    "cue",
    "outcome",
    "name_tag",
    "set",
    "goal",
    "carried",
    "home",
    "protocol",
    "next",
    "undo",
]
TRIALS = st.lists(st.dictionaries(st.sampled_from(["cues", "outcome_at", "probe", "rest"]), VALUES))
ORDERS = st.fixed_dictionaries(
    {"do": st.sampled_from(VERBS)},
    optional={
        **dict.fromkeys(["name", "value", "role", "tag", "place"], VALUES | st.sampled_from(WORDS)),
        "trials": TRIALS | VALUES,
    },
)


@settings(max_examples=200)
@given(st.sampled_from(TASKS), st.lists(ORDERS, max_size=6))
def test_any_order_is_answered_and_leaves_telemetry_fit_to_send(task, orders):
    simulation, _ = rover(task=task)
    for order in orders:
        answer(simulation, **order)
    assert len(events(simulation, "ack")) == len(orders)
    sent = [simulation.telemetry(), simulation.controller.status(), list(simulation.events)]
    assert json.dumps(sent, allow_nan=False)
