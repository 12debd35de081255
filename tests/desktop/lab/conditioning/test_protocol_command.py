import csv
import json

import pytest

from animat_desktop.cli import main

BLOCKING = "Group,Phase 1,Phase 2,Test\n=Blocking,10A+,10AB+,#B\nControl,10C+,10AB+,#B\n"


@pytest.fixture
def protocol(capsys, tmp_path, monkeypatch):
    """Runs the command beside blocking.csv, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blocking.csv").write_text(BLOCKING)

    def run(*args, status=0):
        assert main(["protocol", *args]) == status
        printed = capsys.readouterr()
        if "--json" in args:
            return json.loads(printed.out)["results"]
        return printed.err if status else printed.out

    return run


def test_typed_phases_give_figure_2(protocol):
    (result,) = protocol("60A+", "60A-", "60A+", "--preset", "paper", "--json")
    curve = result["curves"]["A"]
    assert [round(p, 3) for p in curve["p"][::60]] == [0, 0.699, 0.267, 0.734]
    assert round(curve["h2"][120], 3) == 0.382
    assert (result["phase"][61], result["trial"][61]) == (2, 61)


def test_a_command_may_be_pasted_from_a_word_processor(protocol):
    assert protocol("“10A+”", "“5A\u2013”", "“#A”") == protocol("10A+", "5A-", "#A")


def test_a_file_prints_its_probes(protocol):
    probes = protocol("blocking.csv").split("Probes")[1].splitlines()
    blocked, control = (float(line.split()[3]) for line in probes[2:4])
    assert blocked < 0.1 and control > 0.5


def test_compare_sets_the_standard_models_beside_ours(protocol):
    results = {each["model"]: each for each in protocol("2A+", "#A", "--compare", "--json")}
    assert list(results) == ["default", "paper", "Rescorla-Wagner", "TD", "Kalman-TD"]
    (probe,) = results["Rescorla-Wagner"]["probes"]
    assert (probe["p"], probe["h1"]) == (pytest.approx(1 - 0.85**2), None)


def test_shuffled_groups_are_averaged_over_seeds(protocol):
    def probes(*options):
        return protocol("rand/5A+/5A-/5B+/#B", "#A", "--json", *options)[0]["probes"]

    singles = [probes("--seeds", "1", "--seed", str(seed)) for seed in range(3)]
    for mean, *each in zip(probes("--seeds", "3"), *singles, strict=True):
        assert mean["p"] == pytest.approx(sum(one["p"] for one in each) / 3, abs=1e-5)
        assert mean["p_sd"] > 0 == each[0]["p_sd"]


def test_parameters_and_the_interval_can_be_set(protocol):
    def last(*args):
        return protocol(*args, "--json")[0]["curves"]["A"]["p"][-1]

    assert last("3A+@40") == 0 < 0.5 < last("3A+@40", "--set", "window=60")
    rested = ("20A+", "20A-", "rest 3600")
    assert last(*rested, "--set", "savings=off") < 0.05 < last(*rested)
    assert last("20A+", "2A-", "--interval", "10") != last("20A+", "2A-", "--interval", "9000")


def test_a_parameter_can_be_swept(protocol):
    results = protocol("A+", "--model", "td", "--sweep", "beta=0.1,0.2", "--json")
    found = [(each["swept"], each["curves"]["A"]["p"][-1]) for each in results]
    assert found == [({"beta": 0.1}, 0.1), ({"beta": 0.2}, 0.2)]


def test_the_csv_is_tidy_and_the_report_has_figures(protocol, tmp_path):
    protocol("blocking.csv", "--out", "out", "--csv", "out/all.csv")
    with (tmp_path / "out" / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 21 * 3 + 21 * 4 + 2
    (row,) = (r for r in rows if (r["group"], r["trial"], r["cues"]) == ("'=Blocking", "1", "A"))
    assert (row["after"], row["phase"], float(row["p"])) == ("A+", "1", 0.242)
    assert len(list((tmp_path / "out").glob("*.svg"))) == 3


def test_the_rover_learns_through_tags_and_sonar(protocol):
    (result,) = protocol("4A+/4B-", "#A/#B", "--rover", "--seeds", "1", "--json")
    a, b = (probe["p"] for probe in result["probes"])
    assert result["model"] == "rover" and a > 0.5 > 0.1 > b


@pytest.mark.parametrize(
    ("args", "notes"),
    [
        (["5A>B+@5"], ["An outcome comes 6 s after a cue, whose trace lasts 5 s"]),
        (["5A>B+@5", "--set", "window=6"], []),
        (["5(tone)+", "#(tnoe)"], ["Probed, but in no trial: (tnoe)."]),
        (["5A+/#A"], ["A probe is read amid the trials"]),
        (["5A+/5#A", "#A"], []),
    ],
)
def test_a_design_that_may_be_a_slip_gets_a_note(args, notes, capsys):
    assert main(["protocol", *args]) == 0
    for line, note in zip(capsys.readouterr().err.splitlines(), notes, strict=True):
        assert note in line


def test_the_json_says_how_it_was_made(capsys):
    main(["protocol", "A+", "--json", "--preset", "Paper", "--set", "window=8", "--seed", "4"])
    method = {"preset": "paper", "set": {"window": 8}, "first_seed": 4, "interval_s": 30}
    assert method.items() <= json.loads(capsys.readouterr().out).items()


def test_a_protocol_with_nothing_to_learn_still_runs(protocol):
    assert "default preset" in protocol("rest 5", "2()+", "--compare")


def test_the_file_is_not_written_over_by_a_long_path_or_another_name(protocol, tmp_path):
    file = tmp_path / ("a" * 150) / ("b" * 150) / "blocking.csv"
    file.parent.mkdir(parents=True)
    file.write_text(BLOCKING)
    (tmp_path / "alias.csv").hardlink_to(file)
    for name in (str(file), "alias.csv"):
        assert "in use already" in protocol(str(file), "--csv", name, status=1)
    assert file.read_text() == BLOCKING


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["blokcing.csv"], "There is no file blokcing.csv"),
        (["10-trials.csv"], "There is no file"),
        (["blocking.csv", "5A+"], "not both"),
        (["5A+", "5B"], "phase 2: '5B'"),
        (["5A+", "--set", "windw=3"], "Did you mean 'window'"),
        (["5A+", "--set", "window"], "and its value"),
        (["5A+", "--set", "window=3", "--set", "window=4"], "given twice"),
        (["blocking.csv", "--csv", "blocking.csv"], "blocking.csv is in use already"),
        (["5A+", "--sweep", "alpha1=0,1"], "Is each comma"),
        (["5A+", "--csv", "."], "is a folder"),
        (["5A+", "--out", "r", "--csv", "r/curves.csv"], "Give --out a folder of its own"),
        (["5A+", "--csv", "nowhere/a.csv"], "no folder"),
        (["rand/50000A+/50000B-", "--seeds", "1000"], "most work"),
        (["100000ABCDEFGHIJKLMNOPQRSTUVWXYZ+"], "limit is 2,000,000"),
        (["90000A+", "--preset", "paper", "--set", "window=600"], "most work"),
        (["10 red+"], "Write (red) for one cue"),
        (["5A+", "rest 8000 h", "--rover"], "most work"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(protocol, tmp_path, args, cause):
    (line,) = protocol(*args, status=1).splitlines()
    assert cause in line
    assert (tmp_path / "blocking.csv").read_text() == BLOCKING
