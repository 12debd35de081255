"""`animat maze MAZE --plan FILE`."""

import matplotlib
import pytest

from animat_desktop.cli import main
from animat_desktop.maze import Maze
from animat_desktop.maze_sheet import strips, wall_faces


def test_strips_join_neighbouring_cells_and_go_straight_through_doors_and_crossings():
    assert sorted(strips(Maze.parse("#.#.\nSAG#\n#.##\nshut: A"))) == [
        ((0, 1), (2, 1)),
        ((1, 0), (1, 2)),
    ]


def test_wall_faces_go_round_the_outside_and_round_each_box():
    faces = wall_faces(Maze.load("classroom"))
    assert sorted(x2 - x1 + y2 - y1 for (x1, y1), (x2, y2) in faces) == [1, 1, 2, 2, 3, 3, 4, 4]


@pytest.mark.parametrize(("name", "begins"), [("plan.PDF", b"%PDF"), ("plan.png", b"\x89PNG")])
def test_the_suffix_chooses_the_format(tmp_path, name, begins):
    assert main(["maze", "tolman", "--plan", str(tmp_path / name)]) == 0
    assert (tmp_path / name).read_bytes().startswith(begins)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], ["Take 4 m", "Lay the 4 strips", ">90<", "floor = tape, cell_mm = 300"]),
        (["--set", "floor=walls"], ["Stand 8 m", ">160<", "floor = walls, cell_mm = 400"]),
    ],
)
def test_the_sheet_gives_lengths_doors_tags_and_settings(tmp_path, options, said):
    maze, plan = tmp_path / "$a_$.txt", tmp_path / "plan.svg"
    maze.write_text("S.BG\n.##.\nF.A.\ntags: F\nshut: B")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert main(["maze", str(maze), "--plan", str(plan), *options]) == 0
    for text in [*said, "$a_$", "Begin with B shut", "circle (F)", ">S<", ">G<"]:
        assert text in plan.read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("classroom --plan plan.docx", ".pdf, .svg or .png"),
        ("random-31x4 --plan plan.pdf", "30 rows"),
        ("classroom --plan plan.pdf --set floor=walls --set cell_mm=250", "cannot turn"),
        ("classroom --plan no/plan.pdf", "No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    assert main(["maze", *options.split()]) == 1
    assert message in capsys.readouterr().err and not list(tmp_path.glob("plan*"))
