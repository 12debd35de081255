import csv

import pytest

from animat_desktop.tables import write_csv


def test_text_that_a_spreadsheet_would_run_stays_text_and_numbers_stay_numbers(tmp_path):
    path = tmp_path / "table.csv"
    write_csv(path, ["=name"], [["=1+1", " @x", "-A", "+B", 'α, "β"\n', -1.5, None]])
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["'=name"],
            ["'=1+1", "' @x", "'-A", "'+B", 'α, "β"\n', "-1.5", ""],
        ]


def test_an_interrupted_table_leaves_the_older_one_whole(tmp_path):
    def rows():
        yield [1]
        raise KeyboardInterrupt

    path = tmp_path / "table.csv"
    path.write_text("older")
    with pytest.raises(KeyboardInterrupt):
        write_csv(path, ["n"], rows())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["older"]
