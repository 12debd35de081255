"""A recording of the first release, which every later one must open. Never record it again."""

from pathlib import Path

import pytest

from animat_desktop.monitor.export import export_csv
from animat_desktop.monitor.recording.opening import open_recording
from support.monitor import Page, running_replay

RECORDING = Path(__file__).parents[2] / "fixtures" / "recording-1.mcap"


def test_it_replays_with_both_minds():
    with running_replay(RECORDING) as replay, Page(replay.url) as page:
        assert {name: run["telemetry"]["t"] for name, run in page.robots().items()} == {
            "explorer": 344.5,
            "pavlov": 61.2,
        }
        explorer = page.ask("state", "state", robot="explorer")["state"]
        pavlov = page.ask("state", "state", robot="pavlov")["state"]
    assert explorer["last"]["decision"]["reason"] == "detour" and explorer["world"]["maze"]
    assert len(explorer["mind"]["links"]) == 188  # Of 192. A prize is no link, nor is a wall gone.
    assert explorer["mind"]["policy"]["r5c3"][0] == pytest.approx(16)
    (weight,) = pavlov["mind"]["weights"]
    assert (weight["cue"], weight["outcome"], weight["p"]) == ("A", "obstacle", 0.5492)


@pytest.mark.parametrize(("rows", "count"), [("telemetry", 550), ("decisions", 118), ("trials", 7)])
def test_it_exports(rows, count, tmp_path):
    with open_recording(RECORDING) as recording:
        assert export_csv(recording, tmp_path / "out.csv", rows) == count
