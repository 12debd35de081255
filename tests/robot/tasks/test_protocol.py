import pytest

from animat import AnimatError
from animat_desktop.lab.conditioning import robot_trials
from animat_desktop.lab.rover.trials import run_on_rover
from animat_desktop.sim.experimenters.experimenter import conduct
from animat_desktop.sim.experimenters.presenter import pairing
from animat_desktop.sim.experimenters.room import Room
from support.rover import answer, chance, events, rover


@pytest.fixture
def prompted():
    simulation, room = rover(task="protocol", stay=True)
    assert answer(simulation, "protocol", trials=robot_trials("3A+"))["ok"]
    return simulation, room


def test_the_simulator_presents_a_protocol_and_each_trial_records_what_came():
    *paired, probe, rest, serial = run_on_rover(robot_trials("4A+ | #A | rest 20 | A>B-"), seed=1)
    assert [trial["responded"] for trial in paired] == [False, False, False, True]
    assert [trial["outcome_at"] for trial in paired] == pytest.approx([3] * 4, abs=0.3)
    assert probe["p"] > paired[-1]["p"]
    assert rest["t"] - probe["t"] == pytest.approx(20, abs=0.5)
    assert [cue for cue, _ in serial["cues"]] == ["A", "B"]
    assert (serial["outcome_at"], serial["missed"], serial["accidental"]) == (None, [], [])


def test_the_prompt_says_what_to_do(prompted):
    simulation, _ = prompted
    assert events(simulation, "prompt")[-1]["text"] == "Show A, then an obstacle 3 s later."


def test_a_wrong_cue_and_an_accidental_obstacle_are_recorded(prompted):
    simulation, room = prompted
    room.obstacle()
    simulation.run(8)
    conduct(simulation, pairing, "B", False)
    (trial,) = events(simulation, "trial")
    assert trial["cues"] == [["B", 0.0]]
    assert trial["missed"] == ["A", "obstacle"]
    assert len(trial["accidental"]) == 1


def test_a_botched_trial_can_be_taken_back(prompted):
    simulation, _ = prompted
    conduct(simulation, pairing, "A", True)
    simulation.run(2)
    learned = chance(simulation, "A")
    conduct(simulation, pairing, "A", False)
    assert chance(simulation, "A") < learned
    assert answer(simulation, "undo")["ok"]
    assert chance(simulation, "A") == learned
    assert simulation.telemetry()["trial"] == 2
    assert answer(simulation, "undo")["ok"]
    assert chance(simulation, "A") == 0
    assert answer(simulation, "undo")["error"] == "There is no trial to take back."


def test_a_trial_that_a_pause_cuts_short_is_asked_for_again(prompted):
    simulation, _ = prompted
    conduct(simulation, Room.show, "A")
    simulation.run(1)
    answer(simulation, "pause")
    answer(simulation, "start")
    simulation.run(10)
    assert events(simulation, "trial") == []
    assert simulation.telemetry()["trial"] == 1


def test_taking_a_trial_back_leaves_a_changed_parameter_as_it_is(prompted):
    simulation, _ = prompted
    answer(simulation, "next")
    answer(simulation, "set", name="conditioning.window", value=8)
    assert answer(simulation, "undo")["ok"]
    assert simulation.controller.mind.window_s == 8


def test_an_obstacle_given_from_the_dashboard_is_recorded(prompted):
    simulation, _ = prompted
    answer(simulation, "cue", name="A")
    simulation.run(2.9)
    answer(simulation, "outcome", name="obstacle")
    simulation.run(5)
    (trial,) = events(simulation, "trial")
    assert (trial["outcome_at"], trial["missed"]) == (3.0, [])


@pytest.mark.parametrize("delay_s", [5, 8, 20])
def test_an_obstacle_after_the_cue_is_forgotten_still_belongs_to_its_trial(delay_s):
    trials = run_on_rover(robot_trials(f"2A+@{delay_s}"), seed=1)
    assert [trial["outcome_at"] for trial in trials] == pytest.approx([delay_s] * 2, abs=0.5)
    assert [trial["missed"] + trial["accidental"] for trial in trials] == [[], []]


@pytest.mark.parametrize("text", ["3A+(food)", "3A+*2", "3A", "3A>B"])
def test_a_protocol_that_a_robot_cannot_follow_is_refused_with_no_word_of_options(text):
    with pytest.raises(AnimatError) as refusal:
        robot_trials(text)
    assert "+" in str(refusal.value) and "--" not in str(refusal.value)


def teach(simulation, cues):
    for cue in cues:
        conduct(simulation, pairing, cue, True)
        simulation.run(4)


def test_taking_back_the_last_trial_leaves_a_cue_that_was_taught_after_it(prompted):
    simulation, _ = prompted
    teach(simulation, "AA")
    after_two = chance(simulation, "A")
    teach(simulation, "ABBB")
    later = chance(simulation, "B")
    assert answer(simulation, "undo")["ok"] and simulation.telemetry()["trial"] == 3
    assert not answer(simulation, "undo")["ok"]
    assert chance(simulation, "A") == after_two and chance(simulation, "B") == later > 0.5


def test_a_trial_that_later_teaching_builds_on_is_not_taken_back(prompted):
    simulation, _ = prompted
    teach(simulation, "AAAA")
    learned = chance(simulation, "A")
    assert "cannot be taken back" in answer(simulation, "undo")["error"]
    assert chance(simulation, "A") == learned
