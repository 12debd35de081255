import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples" / "gymnasium_gridworlds.py"


def test_the_example_learns_the_cliff_and_the_lake():
    done = subprocess.run([sys.executable, EXAMPLE], capture_output=True, text=True, check=True)
    words = [line.split() for line in done.stdout.splitlines()]
    cliff, lake, slippery = [(int(line[-6].rstrip("%")), float(line[-2])) for line in words]
    assert cliff == (100, pytest.approx(13, abs=0.4))
    assert lake == (100, pytest.approx(6, abs=0.2))
    assert slippery[0] > 60  # The best policy wins 74%, and a random walk under 2%.


def test_the_example_of_rewards_learns_the_cliff_by_its_own():
    command = [sys.executable, EXAMPLE.with_name("gymnasium_rewards.py")]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "Episodes 81 to 100 earned -13.00 each."
