"""What the robot reports is what happened."""

import pytest

from animat_desktop.lab.conditioning import robot_trials
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.presenter import pairing
from support.forager import Forager
from support.rover import answer, events, rover


def test_a_trip_home_is_no_goal_and_with_no_goal_there_is_no_cost():
    robot = Forager("S.G", noise=0, heading="e", goal="none")
    answer(robot, "goal", place="r0c2")
    robot.until(lambda: robot.seen("home", what="reached"))
    robot.run(1)
    assert [(event["goal"], event["what"]) for event in robot.seen("goal")] == [
        ("r0c2", "set"),
        ("r0c2", "reached"),
    ]
    now = robot.telemetry()
    assert [now[field] for field in ("goal", "cost", "vbp", "period")] == [None] * 4
    assert (now["goals"], now["mode"]) == (1, "waiting")


def test_another_goal_is_a_change_and_does_not_show_the_old_goals_cost():
    robot = Forager("S...G", noise=0, heading="e", goal="none")
    answer(robot, "goal", place="r0c4")
    robot.until(lambda: robot.telemetry()["cost"])
    answer(robot, "goal", place="r0c3")
    assert [event["why"] for event in robot.seen("goal", what="cancelled")] == ["changed"]
    assert (robot.telemetry()["goal"], robot.telemetry()["cost"]) == ("r0c3", None)


def test_giving_up_is_told_with_the_cost_that_passed_omega():
    robot = Forager("S.BG", noise=0, heading="e")
    robot.fetch(2)
    robot.come_home()
    robot.maze.shut("B")
    robot.until(lambda: robot.seen("goal", what="cancelled"), 900)
    (ended,) = robot.seen("goal", what="cancelled")
    omega = robot.mind.agent.parameters["cancellation_level"]
    assert ended["why"] == "gave up" and ended["cost"] >= ended["limit"] == omega
    assert robot.seen("mode", mode="unvalenced")


def test_each_decision_has_its_own_place_and_the_mode_changes_with_it():
    robot = Forager("classroom", noise=0)
    checked = []

    def check():
        for decision in robot.seen("decision", t=round(robot.mind.t, 2)):
            place = "r{}c{}".format(*robot.world.cell)
            checked.append(place in decision["signs"])
            checked.append(robot.mode in (decision["period"], "going home"))

    robot.people.append(check)
    robot.fetch(3)
    assert len(checked) > 20 and all(checked)


@pytest.mark.parametrize(
    "order",
    [
        {"do": "protocol", "trials": [{"cues": [["A", 0]], "outcome_at": 3}] * 2001},
        {"do": "task", "name": "forage"},
        {"do": "set", "name": "conditioning.window", "value": -1},
        {"do": "name_tag", "name": "x" * 41},
    ],
)
def test_a_refused_order_changes_nothing(order):
    simulation, _ = rover(stay=True, cell_mm=250, tail_mm=200)
    simulation.tick()
    controller = simulation.controller
    before = controller.status(), controller.runner, controller.state, simulation.records()
    simulation.events.clear()
    assert not answer(simulation, **order)["ok"]
    assert (
        controller.status(),
        controller.runner,
        controller.state,
        simulation.records(),
    ) == before
    assert [event["kind"] for event in simulation.events] == ["ack"]


def test_a_cue_that_is_acknowledged_has_been_given_whatever_comes_in_the_same_tick():
    simulation, _ = rover(stay=True)
    for verb, name in (("cue", "A"), ("stop", ""), ("cue", "B"), ("start", ""), ("cue", "C")):
        simulation.order(verb, name=name, id=name)
    simulation.tick()
    acknowledged = [ack["id"] for ack in events(simulation, "ack") if ack["ok"] and ack["id"]]
    assert acknowledged == [event["cue"] for event in events(simulation, "cue")] == ["A", "C"]


def test_a_robot_that_has_lost_a_part_refuses_to_start_and_stays_stopped_when_it_is_back():
    simulation, _ = rover()
    answer(simulation, "stop")
    simulation.body.faults.append("No motor on port B.")
    assert "No motor on port B." in answer(simulation, "start")["error"]
    simulation.body.faults.clear()
    simulation.run(1)
    assert simulation.telemetry()["state"] == "paused"


def test_p_is_the_prediction_before_the_trial_by_hand_and_in_a_protocol():
    simulation, _ = rover(stay=True)
    assert answer(simulation, "protocol", trials=robot_trials("3A+"))["ok"]
    for _ in range(3):
        conduct(simulation, pairing, "A", True)
        simulation.run(3)
    settled, trials = (
        [(event["p"], event["p_after"]) for event in events(simulation, kind)]
        for kind in ("settled", "trial")
    )
    assert len(trials) == 3 and trials[0][0] == 0
    assert [*map(list, settled)] == [pytest.approx(trial, abs=0.01) for trial in trials]
