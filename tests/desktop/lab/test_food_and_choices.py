"""Food, levers and the measures of choice, with animats whose moves are written out."""

import pytest

from animat import ExpectancyAgent
from animat_desktop import lab
from animat_desktop.lab.grid import schedule
from animat_desktop.lab.grid.log import Run
from animat_desktop.lab.grid.procedure import Procedure
from animat_desktop.lab.grid.subject import Subject
from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.maze import Maze

CROSS = "#A#\nBSC\n#D#\ntags: A B C D"


def trials(text, moves, maze=CROSS):
    """The trials of an animat that makes these moves; P is a press."""
    world = GridWorld(Maze.parse(maze), 1, has_lever=True)
    agent, moves = ExpectancyAgent(world.actions, seed=1), iter(moves.replace(" ", ""))
    act = agent.act
    agent.act = lambda: act() and next(moves).replace("P", "press")
    subject = Subject(agent, world, Run(1, "default"), 0)
    Procedure(subject, None).follow(schedule.parse(text).steps)
    assert next(moves, None) is None
    return subject.finish().trials


def measures(trial):
    return trial.outcome, trial.first_choice, trial.correct, trial.errors, trial.re_entries


def test_food_is_renewed_for_each_trial_and_moves_when_it_is_placed_again():
    done = trials("food B\ntrials 2\nfood in C\ntrials 1", "W  EWW  WE WE E")
    assert list(map(measures, done)) == [
        ("reached", "B", True, 0, 0),
        ("reached", "C", False, 1, 0),
        ("reached", "B", False, 1, 1),
    ]
    assert [(trial.shortest, trial.pellets) for trial in done] == [(1, 1)] * 3


def test_foraging_lasts_until_all_is_eaten_and_an_emptied_arm_counts_as_a_re_entry():
    [trial] = trials("food A and C\nforage 1", "NNS NS WE WE SN E")
    assert trial.entries == list("AABBDC")
    assert (*measures(trial), trial.pellets) == ("reached", "A", True, 2, 2, 2)


def test_without_correction_a_wrong_arm_ends_the_trial():
    done = trials("food A\nchoose 2", "S N")
    assert [trial.outcome for trial in done] == ["wrong", "reached"]


def test_an_arm_of_several_cells_is_entered_once_and_a_place_can_be_the_goal():
    [trial] = trials("trials 1 r0c4", "WWEE EE", "LLSRR\ntags: L R")
    assert (trial.entries, trial.errors, trial.re_entries) == (["L", "R"], 1, 0)


def test_each_dish_is_filled_by_its_own_chance():
    world, filled = GridWorld(Maze.parse(CROSS), 1), []
    world.set_food(*schedule.parse("food A 80% C 0,2\nseek").steps[0].arguments)
    for _ in range(1000):
        world.carry()
        filled += world.food
    assert [filled.count((0, 1)), filled.count((1, 2))] == pytest.approx([800, 200], abs=40)


def test_each_lever_keeps_its_own_terms_and_count():
    done = trials("lever B ratio 2\nlever C ratio 3\ntrials 2 food", "WP EE PP WW P  EP")
    assert [trial.lever_presses for trial in done] == [{"B": 2, "C": 2}, {"B": 0, "C": 1}]
    assert [trial.first_choice for trial in done] == ["B", "C"]


def test_a_group_or_a_title_may_begin_with_the_word_food():
    read = schedule.parse("Food and no food\ngroups food none\nfood: food A\nfood B\nseek")
    assert read.title == "Food and no food"
    assert [(step.group, step.arguments) for step in read.steps[:2]] == [
        ("food", ({"A": (1.0, "food")},)),
        (None, ({"B": (1.0, "food")},)),
    ]


def by_phase(name, column):
    return {row["phase"]: row[column] for row in lab.maze(name, seeds=8, first_seed=101).summary}


def test_the_built_in_experiments_show_their_effects_in_the_summary():
    correct = by_phase("reversal", "correct_percent")
    assert correct["trained"] > 90 and correct["reversed"] < 10 and correct["retrained"] > 90
    summary = lab.maze("radial-arms", seeds=8, first_seed=101).summary
    for (first, _, trained), pellets in ((summary[:3], 1), (summary[3:], 4)):
        assert first["mean_errors"] > 1 > 10 * trained["mean_errors"]
        assert trained["mean_pellets"] == pellets and trained["mean_re_entries"] < 0.1
    assert summary[3]["mean_re_entries"] > 1
