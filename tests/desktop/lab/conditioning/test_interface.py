from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from animat.errors import AnimatError
from animat_desktop import lab

BLOCKING = {"Blocking": ["10A+", "10AB+", "#B"], "Control": "10C+ | 10AB+ | #B"}


def test_a_sweep_gives_a_column_for_each_parameter():
    sweep = {"beta": [0.1, 0.3], "alpha_a": [0.5, 1]}
    table = pd.DataFrame(lab.protocol("4A+ | #A", "rw", sweep=sweep).rows)
    probes = table[table.kind == "probe"]
    assert len(probes) == 4
    assert list(probes.p) == pytest.approx(list(1 - (1 - probes.beta * probes.alpha_A) ** 4))


def test_each_of_a_phases_probes_says_after_which_trial_it_was_read():
    results = lab.protocol("2A+ | 3A+/3#A", "rw", beta=0.5)
    probes = [(row["trial"], row["p"]) for row in results.rows if row["kind"] == "probe"]
    assert probes == [(3, 1 - 0.5**3), (4, 1 - 0.5**4), (5, 1 - 0.5**5)]
    assert [row[2] for row in results.tables()[1].rows] == [3, 4, 5]


def test_an_executor_gives_the_same_rows():
    options = {"seeds": 3, "sweep": {"window": [2, 5]}}
    with ThreadPoolExecutor(2) as pool:
        spread = lab.protocol("rand/5A+/5A-", executor=pool, **options)
    assert spread.rows == lab.protocol("rand/5A+/5A-", **options).rows


def test_the_figure_has_a_column_for_each_group_and_a_row_for_each_model():
    axes = lab.protocol(BLOCKING, ["default", "TD"]).figure().axes
    titles = ["Blocking, default", "Control, default", "Blocking, TD", "Control, TD"]
    assert [each.get_title() for each in axes] == titles
    assert axes[2].get_ylim() == axes[3].get_ylim() == (0, pytest.approx(1, abs=0.1))


def test_the_figure_of_a_sweep_sets_the_probes_against_the_parameter():
    results = lab.protocol(BLOCKING, sweep={"alpha1": [0.3, 0.1]})
    line, _threshold = results.figure().axes[1].lines
    probes = [r["p"] for r in results.rows if (r["kind"], r["group"]) == ("probe", "Control")]
    assert list(line.get_xdata()) == [0.1, 0.3]
    assert list(line.get_ydata()) == pytest.approx(probes[::-1])


@pytest.mark.parametrize("model", ["default", "rover"])
def test_free_rewards_weaken_a_cue_and_empty_trials_do_not(model):
    groups = {
        "alone": "8A+/4A- | #A",
        "free": "8A+/4A-/8()+/4()- | #A",
        "empty": "8A+/4A-/2()+/12()- | #A",
    }
    rows = lab.protocol(groups, model, seeds=1).rows
    alone, free, empty = (row["p"] for row in rows if row["kind"] == "probe")
    assert free < 0.3 < 0.6 < empty <= alone


def test_a_files_settings_are_used_and_the_callers_replace_them():
    text = "set model=Rescorla-Wagner; beta=0,5\nSet,context=K\nG,A+,#AK\n"
    assert lab.protocol(text).rows[-1]["p"] == 1
    assert lab.protocol(text, beta=0.1).rows[-1]["p"] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("design", "options", "cause"),
    [
        ("A+", {"beta": 0.1}, "no parameter of default. Give --model: Rescorla-Wagner, TD"),
        ("A+", {"models": "TD", "alpha_B": 0.1}, "Unknown cue 'B'"),
        ("A+", {"models": "Kalman"}, "Did you mean 'Kalman-TD'"),
        ("A+", {"sweep": {"alpha1": 0.1}}, "give a list"),
        ("A+", {"sweep": {"alpha1": [0.1]}, "alpha1": 0.2}, "both set and swept"),
        ("A+ | B+*2", {"models": "paper"}, "has no size"),
        ("A+(a) | B+(b)", {"models": "rover"}, "only one outcome"),
        ({"G": 7}, {}, "Give a design as"),
        ({}, {}, "no groups"),
    ],
)
def test_a_mistake_is_named(design, options, cause):
    with pytest.raises(AnimatError, match=cause):
        lab.protocol(design, **options)
