import runpy
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "gymnasium_gridworlds.py"


def test_the_example_learns_the_cliff_and_the_lake(capsys):
    runpy.run_path(EXAMPLE, run_name="__main__")
    words = [line.split() for line in capsys.readouterr().out.splitlines()]
    cliff, lake, slippery = [(int(line[-6].rstrip("%")), float(line[-2])) for line in words]
    assert cliff == (100, pytest.approx(13, abs=0.4))
    assert lake == (100, pytest.approx(6, abs=0.2))
    assert slippery[0] > 15  # A random walk reaches the goal in under 2% of episodes.
