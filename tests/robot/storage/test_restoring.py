"""The brick ticks before its agent is made, and nothing but the time shows it."""

import copy

import pytest

from animat.errors import AnimatError
from animat.learners import SleepingAgent
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.settings import Settings
from animat_robot.storage.restoring import Restoring
from support.brokers import eventually
from support.forager import Forager


@pytest.fixture(scope="module")
def records():
    robot = Forager("classroom", floor="tape")
    robot.fetch()
    return robot.mind.records()


def asleep(records, paused=True):
    return Controller(Settings(task="forage", floor="tape"), 1, records, paused, asleep=True)


def sleeps(controller):
    return isinstance(controller.mind.agent, SleepingAgent)


@pytest.mark.parametrize(
    "order", [{"do": "cue", "name": "red"}, {"do": "forget"}, {"do": "task", "name": "train"}, None]
)
def test_the_run_is_the_same_whenever_the_agent_is_made(records, order):
    robot = Forager("classroom", floor="tape", records=records)
    late, step, ticks_asleep = asleep(records, paused=False), robot.controller.step, []

    def step_both(reading):
        ours, theirs = late.step(copy.deepcopy(reading)), step(reading)
        assert (ours.left_dps, ours.screen) == (theirs.left_dps, theirs.screen)
        assert late.take_events() == robot.controller.events.pending
        assert late.telemetry() == robot.controller.telemetry()
        ticks_asleep.append(sleeps(late))
        return theirs

    robot.controller.step = step_both
    robot.run(2)
    assert all(ticks_asleep)
    if order:
        robot.order(**order)
    robot.run(60)
    assert late.status()["settings"] == robot.controller.status()["settings"]
    assert late.mind.records() == robot.mind.records()


def test_the_menu_and_a_stop_do_not_wait_for_the_agent_and_its_records_are_kept(records):
    controller = asleep(records)
    for tick, do in enumerate(["start", "stop"]):
        controller.step(Reading(tick / 10, 0, 0, orders=[{"do": do}]))
    assert sleeps(controller) and controller.mind.records() == records

    restoring = Restoring(controller.mind)
    eventually(lambda: not sleeps(controller), lambda: restoring.after_tick(None, []))
    assert controller.mind.agent.links() and controller.mind.records() == records


def test_a_record_that_makes_no_sense_is_reported_by_a_tick(records):
    restoring = Restoring(asleep(records | {"e:r0c0|N": "nonsense"}).mind)
    with pytest.raises(AnimatError, match="damaged"):
        eventually(lambda: False, lambda: restoring.after_tick(None, []))
