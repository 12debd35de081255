"""A researcher's own model, and the two examples."""

import json
import runpy
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random

import pytest

from animat.errors import AnimatError
from animat_desktop import lab
from animat_desktop.cli import main

EXAMPLES = Path(__file__).parents[4] / "examples"
PearceHall = runpy.run_path(str(EXAMPLES / "pearce_hall.py"))["PearceHall"]
fit_file = runpy.run_path(str(EXAMPLES / "fit_responses.py"))["main"]


class Delta:
    def __init__(self, rate=0.5):
        self.rate, self.v = rate, defaultdict(float)

    def predict(self, cues, outcome):
        return sum(self.v[cue, outcome] for cue in cues)

    def trial(self, cues, outcomes):
        for outcome, size in outcomes.items():
            error = size - self.predict(cues, outcome)
            for cue in cues:
                self.v[cue, outcome] += self.rate * error


def probes(results, model=None):
    rows = (row for row in results.rows if row["kind"] == "probe")
    return [row["p"] for row in rows if model in (None, row["model"])]


def test_a_delta_rule_of_ones_own_agrees_with_rescorla_wagner_under_its_own_name():
    design = {"one": "rand/6A+(food)*2/6AB- | 3B+(shock) | #A/#B", "two": "rest 60/4()+(food) | #A"}
    results = lab.protocol(design, [Delta, "rw"], rate=0.2, beta=0.2, beta_off=0.2, size_shock=3)
    assert probes(results, "Delta") == pytest.approx(probes(results, "Rescorla-Wagner"))
    assert len(set(probes(results, "Delta"))) > 3
    assert "Delta" in results.text() and results.figure().axes[0].get_title() == "one, Delta, food"


def test_it_is_told_of_every_outcome_of_the_design_and_of_no_probe_or_rest():
    told = []

    class Spy(Delta):
        def trial(self, cues, outcomes):
            told.append((list(cues), outcomes))

    lab.protocol({"one": "BA+(food)*2 | #A | rest 9 | A-", "two": "()+(light) | #A"}, Spy)
    assert told == [
        (["A", "B"], {"food": 2, "light": 0}),
        (["A"], {"food": 0, "light": 0}),
        ([], {"food": 0, "light": 1}),
    ]


def test_its_keywords_are_swept_in_other_processes_and_set_by_a_file():
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        results = lab.protocol("2A+ | #A", Delta, sweep={"rate": [0.5, 1]}, executor=pool)
    assert probes(results) == [0.75, 1] and results.rows[-1]["rate"] == 1
    assert probes(lab.protocol("set rate=0,5\nslow,A+,#A\nset rate=1\nfast,A+,#A", Delta)) == [
        0.5,
        1,
    ]


def test_a_keyword_may_be_a_word_or_have_the_name_of_one_of_ours():
    class Scaled(Delta):
        def __init__(self, beta=1, rule="add"):
            super().__init__(beta / 10 if rule == "add" else 0)

    results = lab.protocol("A+ | #A", ["default", Scaled], beta=5, sweep={"rule": ["add", "none"]})
    assert probes(results, "Scaled") == [0.5, 0]
    assert list(results.figure().axes[1].lines[0].get_xdata()) == ["add", "none"]


def test_a_model_that_takes_a_seed_is_run_on_each():
    class Guess(Delta):
        def __init__(self, seed):
            super().__init__(rate=seed / 10)

    [row] = [r for r in lab.protocol("A+ | #A", Guess, seeds=5).rows if r["kind"] == "probe"]
    assert (row["seeds"], row["p"]) == (5, pytest.approx(0.2))


@pytest.mark.parametrize(
    ("design", "model", "options", "cause"),
    [
        ("A+", Delta(), {}, "or a class with the methods"),
        ("A+", dict, {}, "or a class with the methods"),
        ("A+", Delta, {"rat": 1}, "Did you mean 'rate'"),
        ("A+", Delta, {"alpha1": 0.1}, "no parameter of Delta"),
        ("A+", Delta, {"rate": "fast"}, "rate"),
        ("A+", type("TD", (Delta,), {}), {}, "another model called TD"),
        ("A+", type("Mute", (Delta,), {"predict": lambda *_: None}), {}, "Mute.predict gave None"),
        ("set alpha_A=0.5\nG,AB+", Delta, {}, "has no alpha_A"),
        ("G|A++/B+\n", Delta, {"dialect": "palms"}, "β of a trial"),
    ],
)
def test_a_mistake_is_named(design, model, options, cause):
    with pytest.raises(AnimatError, match=cause):
        lab.protocol(design, model, **options)


def test_pearce_hall_is_slow_to_learn_of_a_cue_that_has_meant_nothing(capsys):
    # Two empty trials leave α = 0.8 / 4, and then ΔV = 0.2 α.
    assert probes(lab.protocol("2A- | A+/B+ | #A/#B", PearceHall)) == pytest.approx([0.04, 0.16])
    model = "--model", str(EXAMPLES / "pearce_hall.py")
    assert main(["protocol", "2A-", "A+", "#A", *model, "--set", "gamma=0", "--json"]) == 0
    [result] = json.loads(capsys.readouterr().out)["results"]
    assert (result["model"], result["probes"][0]["p"]) == ("PearceHall", pytest.approx(0.16))


def test_the_fit_recovers_the_rates_and_the_scale_that_made_the_responses(tmp_path):
    rng, lines = Random(1), ["subject,trial,response"]
    for subject in range(4):
        v = {"A": 0.0, "B": 0.0}
        for _ in range(40):
            cues, came = rng.choice(["A", "B", "AB"]), rng.random() < 0.6
            total = sum(v[cue] for cue in cues)
            lines.append(f"{subject},{cues}{'-+'[came]},{subject + 20 * rng.gauss(total, 0.03)}")
            for cue in cues:
                v[cue] += (0.3 if came else 0.1) * (came - total)
    (tmp_path / "responses.csv").write_text("\n".join(lines))
    fits = fit_file(tmp_path / "responses.csv")
    found, error = fits["Rescorla-Wagner"]
    assert found == pytest.approx({"beta": 0.3, "beta_off": 0.1, "scale": 20}, rel=0.06)
    assert error < 20 * 0.04 < fits["default"].error < fits["constant"].error


@pytest.mark.parametrize(("scale", "verdict"), [(15, ", better than"), (0, "no better than")])
def test_skin_conductances_are_fitted_beside_a_constant(tmp_path, capsys, scale, verdict):
    rng, lines = Random(2), ["Fear study", "Subject;Trial;Outcome;Response", ";;;"]
    for subject in "abc":
        v = 0.0
        for n in range(24):
            shock = n % 2 and n % 3 > 0
            response = "" if n % 7 == 6 else f"{rng.gauss(5 + scale * v * (n % 2), 1):.2f}"
            lines.append(f"{subject};CS{'-+'[n % 2]};{shock:d};{response.replace('.', ',')}")
            v += n % 2 * 0.3 * (shock - v)
    (tmp_path / "scr.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert fit_file(tmp_path / "scr.csv")["Rescorla-Wagner"].error < 1.2
    assert verdict in capsys.readouterr().out.splitlines()[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,cs,scr\n1,A+,2", "under the columns"),
        ("subject,trial,response\n1,A+,1\n1,,2", "Row 3"),
        ("subject,trial,response\n1,A+,big", "Row 2"),
        ("subject,trial,response\n1,A+,\n1,A+,", "nothing to fit"),
    ],
)
def test_responses_that_cannot_be_fitted_are_refused(tmp_path, text, cause):
    (tmp_path / "scr.csv").write_text(text)
    with pytest.raises(AnimatError, match=cause):
        fit_file(tmp_path / "scr.csv")
