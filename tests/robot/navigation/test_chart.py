import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.memory.records import Notes
from animat_robot.navigation.chart import FREE, WALL, Chart, cell_named, place_name

CELLS = [(0, col) for col in range(6)]


def settled_chart(notes):
    chart = Chart(notes)
    for cell in CELLS:
        chart.mark(cell, FREE)
    chart.commit()
    wander(chart)
    return chart


def wander(chart):
    for _ in range(10):
        chart.moved(CELLS[0])


def contradict(chart, cells):
    kept = True
    for cell in cells:
        chart.mark(cell, WALL)
        kept = chart.commit()
    return kept


@given(st.integers(-999, 999), st.integers(-999, 999), st.text() | st.none() | st.floats())
def test_a_name_gives_its_cell_and_anything_else_gives_none(row, col, other):
    assert cell_named(f" {place_name((row, col)).upper()} ") == (row, col)
    assert cell_named(other) is None or place_name(cell_named(other)) == other.strip().lower()


def test_only_committed_sightings_are_remembered():
    notes = Notes({"cell nonsense": "wall", "cell r9c9": 7})
    chart = Chart(notes)
    chart.mark((-1, 2), WALL)
    chart.commit()
    chart.mark((-1, 2), FREE)
    chart.mark((0, 0), FREE)
    chart.rub_out()
    for copy in (chart, Chart(notes)):
        assert [copy.get(cell) for cell in [(-1, 2), (0, 0), (9, 9)]] == [WALL, None, None]


def test_doors_that_change_one_by_one_are_believed():
    chart = settled_chart(Notes())
    for cell in CELLS:
        assert contradict(chart, [cell])
        wander(chart)
    assert chart.doubt == 0


def test_three_contradictions_at_once_mean_it_is_elsewhere_and_are_taken_back():
    notes = Notes()
    chart = settled_chart(notes)
    before = notes.records()
    assert not contradict(chart, CELLS[:3])
    chart.take_back()
    assert notes.records() == before


def test_the_same_contradictions_met_again_mean_that_the_maze_was_rebuilt():
    chart = settled_chart(Notes())
    contradict(chart, CELLS[:3])
    chart.put_down(CELLS[0])
    wander(chart)
    assert contradict(chart, CELLS[:3])


@pytest.mark.parametrize("good_run_between", [False, True])
def test_only_false_starts_in_a_row_drop_the_whole_chart(good_run_between):
    notes = Notes()
    chart = settled_chart(notes)
    for run in ["lost", "good", "lost"] if good_run_between else ["lost", "lost"]:
        chart.put_down(CELLS[0])
        chart.moved(CELLS[1])
        if run == "lost":
            chart.lost()
    assert len(notes.records()) == len(CELLS) * good_run_between
    assert chart.is_free(CELLS[2]) == good_run_between


def test_all_charted_since_a_contradiction_is_taken_back_until_old_ground_bears_it_out():
    for old_ground in (False, True):
        chart = settled_chart(Notes())
        contradict(chart, CELLS[5:])
        for row in range(1, 20):
            chart.mark((row, 0), FREE)
            chart.commit()
            chart.moved((row, 0))
        if old_ground:
            wander(chart)
        chart.take_back()
        assert chart.is_free((1, 0)) == old_ground != chart.is_free(CELLS[5])


def test_an_old_chart_gives_way_to_a_new_maze_from_the_start():
    notes = Notes()
    settled_chart(notes)
    assert contradict(Chart(notes), CELLS)
