"""Schedules that name their outcomes and say what each is worth."""

from statistics import fmean, median

import pytest

from animat.errors import AnimatError
from animat_desktop import lab


def test_a_devalued_food_is_passed_over_at_the_very_next_choice():
    results = lab.maze("devaluation", seeds=10)
    for group, other_arm in (("no-sugar", "R"), ("no-grain", "L")):
        tests = [row for row in results.rows if (row["group"], row["trial"]) == (group, 21)]
        assert fmean(row["first_choice"] == other_arm for row in tests) >= 0.9
        assert {row["pellets"] for row in tests} == {0}
    [ends] = [
        axes for axes in results.figure().axes if axes.get_ylabel() == "runs that end at L, %"
    ]
    no_sugar, no_grain = (line.get_ydata()[-1] for line in ends.lines[:2])
    assert no_sugar <= 10 < 90 <= no_grain


def test_a_group_that_is_fed_late_catches_up_in_two_runs():
    rows = lab.maze("tolman-honzik", seeds=10).rows

    def errors(group, *runs):
        return median(r["errors"] for r in rows if r["group"] == group and r["trial"] in runs)

    assert errors("fed", 8, 9, 10) == 0 < 2 < errors("late", 8, 9, 10) == errors("unfed", 8, 9, 10)
    assert errors("late", 13, 14, 15) == 0 < 2 < errors("unfed", 13, 14, 15)


def test_a_food_of_negative_worth_is_avoided():
    schedule = "food pepper L grain R \n runs 20 \n worth pepper -20 \n worth grain 5 \n runs 1"
    rows = lab.maze("t-maze", schedule, seeds=5).rows
    assert {row["first_choice"] for row in rows if row["trial"] == 21} == {"R"}


@pytest.mark.parametrize(
    "apparatus", ["food sugar L grain R \n runs 20", "lever L gives sugar \n lever R gives grain"]
)
def test_a_named_outcome_can_be_a_goal(apparatus):
    schedule = apparatus + "\n explore 300 \n trials 9 sugar \n trials 9 grain"
    rows = lab.maze("t-maze", schedule, seeds=3).rows
    assert {row["outcome"] for row in rows} == {"reached"}
    assert {row["first_choice"] for row in rows[-3:]} == {"R"}
    assert [row["first_choice"] for row in rows if row["goal"] == "sugar"][-1] == "L"


@pytest.mark.parametrize("title", ["Runs with my rats", "Run number three", "Worth of two foods"])
def test_a_title_may_begin_as_these_commands_do(title):
    assert len(lab.maze("t-maze", f"{title}\nfood L\nruns 2", seeds=1).rows) == 2


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        ("food sugar L \n worth suger 5 \n runs 1", "line 2: .*Did you mean 'sugar'"),
        ("food L sugar \n runs 1", "Say where the food lies"),
        ("limit 9 \n food sugar grain L \n runs 1", "Give a place after sugar"),
        ("food sugar L grain L \n runs 1", "only one kind"),
        ("lever L gives R \n explore 1", "name is a word"),
        ("worth food 5 \n runs 1", "A run ends at G or at food"),
        ("preset paper \n food L \n worth food 5 \n runs 1", "line 3: .*only goals"),
    ],
)
def test_a_mistake_is_named(schedule, cause):
    with pytest.raises(AnimatError, match=cause):
        lab.maze("t-maze", schedule, seeds=1)
