"""The default preset where signs flicker, tell of doors, or fail to tell places apart."""

from dataclasses import replace
from statistics import mean

import pytest

from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.maze import Maze
from benchmarks.mazework.aliasing import optimum


def after_training(name, seed, maze=None):
    study = Study.example(name)
    run = replace(study, maze=maze or study.maze).run(Condition(), seed)
    trials = run.trials_in("test")
    return run, mean(trial.steps for trial in trials) / mean(trial.shortest for trial in trials)


@pytest.mark.parametrize("seed", [101, 102])
def test_flickering_signs_neither_spoil_routes_nor_fill_the_store(seed):
    run, ratio = after_training("flicker", seed, Maze.generate(7, 8, seed).text())
    assert ratio <= 1.1
    assert run.phases["test"].links < run.parameters_at(0)["max_links"]


@pytest.mark.parametrize("seed", [101, 102])
def test_a_lamp_is_read_for_the_door_that_is_open(seed):
    _, ratio = after_training("lamp", seed)
    assert ratio <= 1.15


def test_the_optimum_allows_for_a_wrong_first_guess():
    # Two cells look alike, on either side of G. From one of them any guess costs two steps more.
    assert optimum(Maze.parse("...G...")) == pytest.approx((2 * (3 + 2 + 1) + 2) / 6)


@pytest.mark.parametrize("seed", [101, 102])
@pytest.mark.parametrize("grid", ["...G...", ".....\n.#.#.\n.#.#G"], ids=["corridor", "comb"])
def test_places_that_look_alike_are_told_apart_by_what_came_before(grid, seed):
    run, _ = after_training("aliased", seed, grid)
    assert mean(trial.steps for trial in run.trials_in("test")) <= 1.1 * optimum(Maze.parse(grid))
