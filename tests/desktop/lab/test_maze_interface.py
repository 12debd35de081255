"""`lab.maze`, as a researcher calls it."""

import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

from animat.errors import AnimatError
from animat_desktop import lab
from animat_desktop.cli import main
from animat_desktop.maze import Maze

SCHEDULE = "groups explored naive\nexplored: explore 50\nfood L\ntrials 3"


def test_a_sweep_gives_a_row_for_each_trial_of_each_combination():
    sweep = {"beta": [0.2, "0,5"], "preset": ("paper", "default")}
    rows = lab.maze("t-maze", SCHEDULE, sweep=sweep, seeds=2, first_seed=7, max_links=500).rows
    keys = ("group", "extinction_rate", "preset", "seed", "trial")
    assert len({tuple(row[key] for key in keys) for row in rows}) == len(rows) == 2 * 4 * 2 * 3
    assert {(row["seed"], row["max_links"]) for row in rows} == {(7, 500), (8, 500)}
    assert not any(isinstance(value, (list, dict)) for value in rows[0].values())


def test_text_files_an_executor_and_the_command_all_give_the_same_rows(tmp_path):
    maze = Maze.load("t-maze")
    results = lab.maze(maze.text(), SCHEDULE, seeds=3)
    with ThreadPoolExecutor(2) as pool:
        assert lab.maze(maze, SCHEDULE, seeds=3, executor=pool).rows == results.rows
    (plan := tmp_path / "plan.txt").write_text("maze t-maze\nseeds 3\n" + SCHEDULE)
    assert lab.maze(plan).rows == results.rows
    assert main(["maze", str(plan), "--csv", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        written = list(csv.DictReader(file))
    assert written == [
        {key: "" if value is None else str(value) for key, value in row.items()}
        for row in results.rows
    ]


def test_the_figure_has_a_curve_for_each_group():
    results = lab.maze("t-maze", SCHEDULE, seeds=2)
    steps, correct, *_ = results.figure().axes
    assert (steps.get_ylabel(), correct.get_ylabel()) == ("steps", "correct first choices, %")
    for line, group in zip(correct.lines, ("explored", "naive"), strict=True):
        first = [row for row in results.rows if (row["group"], row["trial"]) == (group, 1)]
        assert line.get_ydata()[0] == 50 * sum(row["correct"] for row in first)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"betta": 0.5}, "Did you mean 'beta'"),
        ({"beta": 0.5, "sweep": {"extinction_rate": [0.1]}}, "both set and swept"),
        ({"sweep": {"beta": 0.5}}, "give a list"),
        ({"sweep": {"preset": ["papr"]}}, "Did you mean 'paper'"),
        ({"beta": 0.5, "extinction_rate": 0.2}, "given twice"),
        ({"sweep": {"max_links": range(10, 10**12)}}, "1 to 10,000 values"),
        ({"rover": "carpet"}, "carpet"),
        ({"seeds": 0}, "seeds must be a whole number"),
        ({"moves": 6}, "Unknown moves"),
        ({"sweep": {"rest_steps": range(1, 999), "max_links": range(10, 999)}}, "over the"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(keywords, message):
    with pytest.raises(AnimatError, match=message):
        lab.maze("reversal", **keywords)


def test_a_group_that_only_explores_has_a_row_for_each_phase():
    schedule = (
        "groups fed idle\nphase first\nexplore 30\nphase then\nidle: explore 9\nfed: trials 2"
    )
    rows = lab.maze("t-maze", "food L\n" + schedule, seeds=1).rows
    assert [row["trial"] for row in rows if row["group"] == "fed"] == [1, 2]
    idle = [(row["phase"], row["steps"], row["trial"]) for row in rows if row["group"] == "idle"]
    assert idle == [("first", 30, None), ("then", 9, None)]
