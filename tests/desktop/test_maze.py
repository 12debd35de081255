import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat_desktop.maze import BUILT_IN, EIGHT_MOVES, Maze

CLEAN = "S.BG\n.##F\n..A.\ntags: F\n"


def test_suttons_maze_has_a_10_step_route_and_a_16_step_one():
    maze = Maze.load("sutton")
    assert (maze.rows, maze.cols, maze.start, maze.goal) == (6, 9, (5, 3), (0, 8))
    assert maze.shortest() == 10
    maze.shut("b")
    assert maze.shortest() == 16
    maze.shut("A")
    assert maze.shortest() is None
    maze.open("B")
    assert maze.shortest() == 10


def test_a_declared_letter_is_a_tag_and_the_others_are_doors():
    maze = Maze.parse(CLEAN + "shut: A")
    assert maze.tags == {"F": [(1, 3)]}
    assert maze.doors == {"A": [(2, 2)], "B": [(0, 2)]}
    assert [maze.is_free(cell) for cell in [(1, 3), (0, 2), (2, 2), (-1, 0), (0, 4)]] == [
        True,
        True,
        False,
        False,
        False,
    ]
    with pytest.raises(AnimatError, match="Unknown door 'F'"):
        maze.shut("F")


def test_diagonal_moves_may_cut_corners():
    maze = Maze.parse("S#\n#G")
    assert (maze.shortest(), maze.shortest(moves=EIGHT_MOVES)) == (None, 1)


def test_walls_can_be_built_but_not_on_letters_or_outside():
    maze = Maze.load("classroom")
    maze.set_wall((0, 1), True)
    assert maze.shortest() == 7
    for cell in [(0, 0), (0, 2), (-1, 1), (3, 0)]:
        with pytest.raises(AnimatError):
            maze.set_wall(cell, True)


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.lower(),
        "\n\n  S.BG  \n\n  .##F\n  ..A.\n\nTAG = f",
        "My first maze\n" + CLEAN + "Drawn on Monday.",
        "# Maze 2\ntags F\nS.BG // the short way\n.##F\n..A.",
        "Labyrinth\n" + CLEAN,
        "A maze with a detour\n" + CLEAN + "Ada's, from S to G",
        "S . B G\n. # # F\n. . A .\ntags: F",
        "Week 3,,,,\nS,.,B,G,\n.,#,#,F,\n.,.,A,.,\n,,,,\ntags:,F,,,",
        'sep=;\n;"S";".";"B";"G"\n;".";"#";"#";"F"\n;".";".";"A";"."\ntags;F',
        "S\t.\tB\tG\n.\t#\t#\tF\n.\t.\tA\t.\ntags: F",
    ],
)
def test_a_maze_as_people_type_or_save_it_is_the_clean_one(typed, tmp_path):
    (tmp_path / "maze.txt").write_bytes(typed.encode())
    assert Maze.load(tmp_path / "maze.txt").text() == CLEAN


@pytest.mark.parametrize("line", ["shut doors A and B", "Close a, b", "closed: A B"])
def test_doors_may_be_shut_in_other_words(line):
    assert Maze.parse(CLEAN + line).shut_doors == {"A", "B"}


def test_a_word_processors_ellipsis_is_three_floor_cells():
    assert Maze.parse("S…G").shortest() == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no grid"),
        ("##\n##", "all wall"),
        ("S..\n..\n..G", "line 2: This row has 2 cells, but line 1 has 3"),
        ("S.?\n..G", r"line 1: Column 3 is '\?'"),
        ("#S  #\n#..G#", "line 1: Column 3 is blank"),
        ("S,,G\n.,.,.", "line 1: Column 2 is blank"),
        ("S..\n\n.SG", "line 3: This is a second S"),
        ("S..\n# the wall\n..G", "line 2: .* Start a comment with //"),
        ("Maze\nS..G", "line 1: 'MAZE' could be a title or a row of doors"),
        ("#maze\nS...G", "line 1: '#MAZE' could be a title"),
        ("S...\n...G\nABC", "line 3: 'ABC' could be a title or a row"),
        ("S......\n......G\nabc", "line 3: 'ABC' could be a title or a row"),
        ("ABC\nS......\n......G", "line 1: 'ABC' could be a title or a row"),
        ("SA.G\nA is shut", "line 2: 'A is shut' would change nothing.* 'shut: A'"),
        ("a is locked\nSA.G", "line 1: .* would change nothing"),
        ("SF.G\nthere is a tag at F", "line 2: .* would change nothing"),
        ("SA.G\nall doors are closed", "line 2: .* would change nothing"),
        ("SAB\n....\n...G", "line 1: 'SAB' could be a title"),
        ("S...\n.#.G\nOOO0", "line 3: Column 4 is '0'"),
        ("S...\n.#.G\nOOO", "line 3: This row has 3 cells"),
        ("S.X\nwall: X\nfloor: X", "line 3: X cannot stand for two"),
        ("SA.G\nshutt A", "line 2: .* Did you mean 'shut'"),
        ("SA.G\nshut A at first", "line 2: Give only letters"),
        ("SABG\n....\ntags AB", "line 3: Give only letters"),
        ("S.G\ntags: X", "line 2: Unknown door or tag letter 'X'"),
        ("SF.G\ntgas: F", "line 2: .* Did you mean 'tags'"),
        ("SF.G\ntags: F\nshut: F", "line 3: F cannot be both"),
        ("." * 201, "line 1: .* limit of 200 x 200"),
        (".\n" * 201, "line 201: .* limit of 200 x 200"),
        ("\n" * 1_000_001, "limit of 1,000,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_maze_that_makes_no_sense_is_refused_with_line_and_cause(text, cause):
    with pytest.raises(AnimatError, match=cause):
        Maze.parse(text)


def test_a_missing_or_unreadable_file_is_named(tmp_path):
    with pytest.raises(AnimatError, match="Did you mean 'sutton'"):
        Maze.load("suton")
    (tmp_path / "book.xlsx").write_bytes(b"PK\3\4\24\0\6\0")
    with pytest.raises(AnimatError, match=r"book\.xlsx: This is not text"):
        Maze.load(tmp_path / "book.xlsx")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_a_maze_is_read_as_windows_saves_it(encoding, tmp_path):
    (tmp_path / "maze.txt").write_text("Zoë\u2019s maze\nS…G", encoding=encoding)
    assert Maze.load(tmp_path / "maze.txt").text() == "S...G\n"


@pytest.mark.parametrize(
    ("grid", "legend", "ours"),
    [
        ("OOOO\nO.FO\nOOOO", "walls: O\ngoal: F", "####\n#.G#\n####"),
        ("SFFF\nFHFH\nHFFG", "floor: F\nwall = h", "S...\n.#.#\n#..G"),
        ("S.x\n..G", "walls: X", "S.#\n..G"),
        ("1,1,1\n0,0,9", "wall:,1,\nfloor:,0,\ngoal:,9,", "###\n..G"),
        ("%%%%\n%P.E", "wall: %\nstart: P\ngoal: E", "####\n#S.G"),
        ("S.Z\n.ZZ\n..G", "wall: Z", "S.#\n.##\n..G"),
    ],
)
def test_another_programs_notation_is_refused_until_a_legend_explains_it(grid, legend, ours):
    with pytest.raises(AnimatError, match=r"such as '(wall|floor|goal): "):
        Maze.parse(grid)
    assert Maze.parse(f"From a paper\n{grid}\n{legend}").text() == ours + "\n"


def test_food_and_tags_laid_by_hand_are_in_the_mazes_text():
    maze = Maze.parse(CLEAN)
    for cell, what in [((0, 3), "floor"), ((2, 0), "food"), ((1, 3), "floor"), ((0, 1), "tag")]:
        maze.mark(cell, what)
    assert maze.text() == "STB.\n.##.\nG.A.\ntags: T\n"
    assert (maze.goals, maze.tags) == ([(2, 0)], {"T": [(0, 1)]})
    with pytest.raises(AnimatError, match="r0c2 is a door"):
        maze.mark((0, 2), "tag")


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_maze_is_in_one_piece(name):
    maze = Maze.load(name)
    assert len(maze.distances(maze.free_cells()[:1])) == len(maze.free_cells())


PIECES = [
    *'#.#.#.SGABab\n\n\n ,;\t"/:\0',
    "tags: A\n",
    "shut B\n",
    "doors: A B\n",
    "title ",
    "X",
    "F",
]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_refused_or_is_a_maze_that_reads_back_the_same(text):
    try:
        maze = Maze.parse(text)
    except AnimatError:
        return
    assert vars(Maze.parse(maze.text())) == vars(maze)


@given(st.integers(2, 12), st.integers(2, 12), st.integers(), st.floats(0, 1))
def test_a_generated_maze_is_in_one_piece_and_depends_only_on_its_seed(rows, cols, seed, walls):
    maze = Maze.generate(rows, cols, seed, walls)
    reach = maze.distances([maze.start])
    assert len(reach) == len(maze.free_cells())
    assert maze.shortest() == max(reach.values()) > 0
    assert Maze.generate(rows, cols, seed, walls).text() == maze.text()


def test_a_generated_maze_has_a_name():
    assert Maze.load("random-7x8-3").text() == Maze.generate(7, 8, 3).text()
    assert Maze.load("random-7x8-3").text().count("#") == 14
    with pytest.raises(AnimatError, match="2 to 200 rows"):
        Maze.load("random-9999x9999")


@pytest.mark.parametrize(
    "lines",
    [
        "tags: F=Feeder\ncards: A=red\nfood: W=water C=cheese\ncorners: round",
        "TAGS: f = Feeder\r\nCard: a=RED\r\nFoods: W=water, and C=cheese\r\nCorners = Rounded\r\n",
        "tags:;F=Feeder;\ncards;A=red;\nfood:;W=water;C=cheese\ncorners;round;;\nFood: a treat",
    ],
)
def test_things_have_names_that_outlast_saving(lines):
    maze = Maze.parse(Maze.parse(f"SFA\n#CW\n{lines}").text())
    names = {cell: thing.name for cell, thing in maze.things().items()}
    assert names == {(0, 1): "Feeder", (0, 2): "red", (1, 1): "cheese", (1, 2): "water"}
    assert not maze.doors and maze.curves() == {(0, 2): (1, -1), (1, 1): (-1, 1), (1, 2): (-1, -1)}


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("cards: A red", "as in 'cards: A=red"),
        ("cards: A=pink", "Unknown colour of card"),
        ("food: A", "as in 'food: A=cheese"),
        ("food: A=water A=cheese", "two things"),
        ("food: Q=water", "Unknown door or tag letter"),
        ("food: A=water\nshut: A", "both a tag and a door"),
        ("corners: bent", "Unknown kind of corner"),
    ],
)
def test_a_thing_that_is_wrongly_named_is_refused(line, cure):
    with pytest.raises(AnimatError, match=f"line [34]: .*{cure}"):
        Maze.parse(f"S.A\n#..\n{line}")
