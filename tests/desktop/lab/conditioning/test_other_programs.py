"""calmr's and PALMS's files mean here what they mean there, or are refused."""

import pytest

from animat.errors import AnimatError
from animat_desktop import lab

SALIENT = """@model=Rescorla Wagner
@alpha=0.1;beta=0.5;betan=0.25;lamda=2;gamma=0.2;num_trials=500
@alpha_A=0.8;alpha_A'=0.2;alpha_Z=0.9;alpha_mack_A=0.3
Loud|3A+|1A
Soft|3A'+|1A'
"""


def last(design, *models, **options):
    rows = lab.protocol(design, models, **options).rows
    return {(r["model"], r["group"], r["cues"], r["outcome"]): r["p"] for r in rows}


def test_a_palms_file_runs_with_its_own_model_and_parameters():
    assert last(SALIENT) == {
        ("Rescorla-Wagner", "Loud", "A", "reward"): pytest.approx(2 * (1 - 0.6**3) * 0.8),
        ("Rescorla-Wagner", "Soft", "(A')", "reward"): pytest.approx(2 * (1 - 0.9**3) * 0.95),
    }


def test_a_palms_setting_holds_for_the_rows_below_it():
    found = last("@alpha=0.2;beta=0.5\nLow|A+\n@alpha=0.6\nHigh|A+\n")
    assert list(found.values()) == pytest.approx([0.1, 0.3])


def test_a_palms_phase_may_set_its_own_reward():
    found = last("@alpha=0.5;beta=0.2\nPlain|A+\nDouble|A++\nOwn|lambda=0.5/beta=0.8/A+\n")
    assert list(found.values()) == pytest.approx([0.1, 0.2, 0.2])


def test_a_palms_trial_with_no_sign_is_unrewarded():
    assert last("LI|10A|5A+\n", dialect="palms") == last("LI,10A-,5A+\n")


def test_comparing_leaves_out_the_models_that_could_not_tell_the_groups_apart():
    results = lab.protocol(SALIENT, compare=True)
    assert results.models == ["Rescorla-Wagner", "TD", "Kalman-TD"]
    assert any("default model is left out" in note for note in results.notes)


@pytest.mark.parametrize(
    ("text", "model", "cause"),
    [
        (SALIENT, "default", "has no alpha"),
        ("@beta=0.5\nG|A+|A++\n", "Kalman-TD", "has no beta"),
        ("@model=Pearce Kaye Hall\nG|A+\n", (), "Pearce Kaye Hall.* give --model"),
        ("@salience_A=0.9\nG|A+|B+\n", (), "Its salience is alpha_A"),
        ("@configural_cues=True\nG|AB+\n", (), "configural"),
        ("@beta=0.5\nG/conf|AB+\n", (), "configural"),
        ("@beta=0.5\nG|lambda=0/A+\n", (), "passes over lambda=0"),
        ("G|A+\n@beta=0.5\n", (), "row 2: .*groups below it"),
        ("@beta=5\nG|A+\n", (), "beta must be a number from 0 to 1"),
    ],
)
def test_what_cannot_be_honoured_is_refused(text, model, cause):
    with pytest.raises(AnimatError, match=cause):
        lab.protocol(text, model)


def test_calmr_may_have_several_outcomes():
    found = last("Group,P1,Test\nG,!12L>(Pellet)/12R>(Sucrose),1L#/1#R\n")
    expected = {key[2:] for key, p in found.items() if p > 0.8}
    assert expected == {("L", "Pellet"), ("R", "Sucrose")}
    assert sum(p == 0 for p in found.values()) == 2


@pytest.mark.parametrize(
    ("phases", "named", "outcomes"),
    [
        ("10A(US1)/10B(US2)", (), ["US1", "US2"]),
        ("5A>(Tone) | 5(Tone)>(Food) | 5(Food)", (), ["Food"]),
        ("5A>(Tone) | 5A(US) | 1#(Tone)", (), ["US"]),
        ("5A>(Food)/5B>(US) | 1#A>(Food)", (), ["Food", "US"]),
        ("5A(Food)/5>AB", "Food", ["Food"]),
    ],
)
def test_calmrs_outcomes_are_told_from_its_cues(phases, named, outcomes):
    assert lab.protocol(phases, outcomes=named).protocol.outcomes == outcomes


def test_calmrs_variants_of_a_stimulus_are_kept_apart():
    found = last("5(X_a)>(US)/5(X_b)")
    assert found["default", "group 1", "(X_a)", "US"] > 0.5
    assert found["default", "group 1", "(X_b)", "US"] == 0


def test_a_calmr_table_with_no_clear_outcome_is_refused():
    with pytest.raises(AnimatError, match="Which stimulus is the outcome"):
        lab.protocol("10A(Food)", dialect="calmr")


def test_a_palms_design_may_have_hundreds_of_cues_that_each_come_once():
    novel = "/".join(f"S^{n}-" for n in range(1, 341))
    results = lab.protocol(f"@beta=0.5\nNovel|rand/20A+/{novel}\n", seeds=2)
    ends = {row[2]: row[3] for row in results.tables()[0].rows}
    assert len(ends) == 341 and ends["A"] == pytest.approx(1 - 0.9**20, abs=5e-4)
