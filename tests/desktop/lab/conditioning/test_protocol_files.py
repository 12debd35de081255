import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat_desktop.lab.conditioning.protocol_file import parse_protocol, read_protocol

CLEAN = "Exp 1,10A+,10AB+@2.5,rest 600,#B\nControl,10C+,rand/5AB+/5D-,rest 600,#B\n"
ROWS = [line.split(",") for line in CLEAN.splitlines()]
HEADING = ["Group", "Pre-exposure", "Phase 2", "Rest", "Test"]


def table(rows, separator=",", row="{}\n"):
    return "".join(row.format(separator.join(cells)) for cells in rows)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + table([HEADING, *ROWS], row="{}\r\n"),
        table([HEADING, *ROWS], ";").replace("2.5", "2,5"),
        table(ROWS, "\t"),
        table(ROWS, " | "),
        table(ROWS, "   "),
        table(ROWS, " ").replace("1 10A", "1: 10A"),
        "Exp 1: 10 A+ 10 AB+@2.5 rest 600 #B\nControl 10C+ rand/5 AB+/5 D- rest 600 #B",
        table(ROWS, ", ").replace("1, 10A", "1: 10A"),
        table([HEADING, ["---"] * 5, *ROWS], " | ", "| {} |\n"),
        table([["Kamin (1969)"], [], HEADING, ROWS[0], [""] * 5, ROWS[1]], row=",{},,\n"),
        table([["", *HEADING], ["1", *ROWS[0]], ["2", *ROWS[1]]], '","', '"{}"\n'),
        table([[*HEADING, "Notes"], [*ROWS[0], "as before"], ROWS[1]]),
        table([["Group", '"Phase 1\n(training)"', "b", "c", "d"], *ROWS]),
        table([["Discrimination A+/B-", "", ""], ["Experiment 2A"], HEADING, *ROWS], ";"),
        table(ROWS, "  ").replace("600", "10 minutes").replace("1  10A", "1: 10A"),
        CLEAN.replace("+/", "+//").replace("#B\n", "#B// a probe\n"),
        "# Blocking, after Kamin\n// by hand\n" + CLEAN.replace("#B", "'#b"),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(text, tmp_path):
    path = tmp_path / "protocol.csv"
    path.write_bytes(text.encode())
    assert read_protocol(path) == parse_protocol(CLEAN)


def test_an_empty_cell_keeps_the_later_phases_in_their_places():
    assert [len(phase) for phase in parse_protocol("G,,-,3A+").groups["G"]] == [0, 0, 3]


def test_groups_need_no_names():
    assert list(parse_protocol("5A+,#A\n5B+,#A").groups) == ["group 1", "group 2"]
    assert list(parse_protocol("5A+/5B-").groups) == ["group 1"]


def test_a_calmr_table_is_known_by_its_outcome_in_old_and_new_form():
    new = parse_protocol("group,P1,P2\nExp,!4A>(US)/4B,1#A\n")
    old = parse_protocol("group,P1,R1,P2,R2\nExp,4A>(US)/4B,TRUE,1#A,FALSE\n")
    assert new == old and new.dialect == "calmr" and new.groups["Exp"][0].shuffled


def test_a_palms_file_is_known_by_its_name_and_keeps_its_settings(tmp_path):
    path = tmp_path / "transfer.RW"
    path.write_text("@beta=0.5;betan=0.3\nT+|beta=0.1/2T|rand/2T++/2L-\nNovel||T\n")
    protocol = read_protocol(path)
    assert {name: [*map(len, group)] for name, group in protocol.groups.items()} == {
        "T+": [2, 4],
        "Novel": [0, 1],
    }
    assert protocol.settings["Novel"] == {"alpha": 0.2, "beta": 0.5, "beta_off": 0.3}


@pytest.mark.parametrize("text", ["G,10A,10AB", "G|2A+/2B-|A-"])
def test_what_differs_between_dialects_is_never_guessed(text):
    with pytest.raises(AnimatError, match=r"row 1, cell 2: .*--dialect"):
        parse_protocol(text)
    assert parse_protocol(text, "palms").dialect == "palms"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Group,P1,P2\n\nExp,10A+,10A*-", r"row 3, cell 3: '10A\*-': '\*' is not a cue"),
        ("Group,P1\nExp,ten A\nControl,10B+", "row 2, cell 2"),
        ("Exp,999999999999A+", "row 1, cell 2: .*100,000"),
        ("Exp,5A+\nExp,5A-", "row 2: There is a group 'Exp' already"),
        ("5A+\n5A-\n#A", "side by side"),
        ("Exp,5A+\n#A", "row 2: .*side by side"),
        ("Phase,Exp,Control\n1,5A+,5B+", "a row for each phase"),
        (",Exp,Control\nPhase 1,5A+,5B+\nPhase 2,5A-,5A-", "row 2: .*a row for each phase"),
        ("Group,Exp,Control\nTraining,5A+,5B+\nTest,#A,#A", "row 3: .*a row for each phase"),
        ("Exp,10 A,B\nControl,10A+,#B", "row 1, cell 2: .*no \\+ or -"),
        ("Exp,10ab\nControl,10A+", "row 1, cell 2: .*no \\+ or -"),
        ("Exp,10 x A+", "row 1, cell 2: Is x a cue"),
        ("Exp,5B-/10xA+", "row 1, cell 2: Is x a cue"),
        ("P1,Group\n5A+,Exp", "must come before"),
        ("Group,Phase 2,Phase 1\nExp,5A-,5A+", "row 1: .*left to right"),
        ("A+,5A+,#A", "a name or a phase"),
        ("Exp,5A+\n,5B+", "row 2: The group has no name"),
        ("Exp,5A+\nControl", "row 2: 'Control' has no phases"),
        ("Group,P1\n", "no trials"),
        ("".join(f"G{k},A+\n" for k in range(201)), "200 groups"),
        ("a\n" * 400_000, "limit of 2,000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_placed_and_named(text, cause):
    with pytest.raises(AnimatError, match=cause):
        parse_protocol(text)


PIECES = [
    *',,;|\t\n\n":#@ -\0',
    "Group",
    "G",
    "2A+",
    "2A",
    "#A",
    "(US)",
    "TRUE",
    "R1",
    "@a=1",
    "set ",
    "beta",
    "=1",
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text())
def test_any_file_gives_groups_or_our_error(text):
    with contextlib.suppress(AnimatError):
        assert all(any(group) for group in parse_protocol(text).groups.values())
