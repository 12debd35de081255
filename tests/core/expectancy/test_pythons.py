"""One seed gives the same choices on every Python, under any hash seed."""

import os
import subprocess
import sys
from pathlib import Path

import animat
from support.programs import need

LIVES = Path(__file__).parent / "on_brick" / "lives.py"


def lives(python, hash_seed):
    shared = Path(animat.__file__).parents[1]
    env = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(shared)}
    done = subprocess.run([python, "-B", LIVES], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_choices_and_memories_are_the_same_on_every_python():
    expected = lives(sys.executable, "0")
    assert len(set(expected)) == 10
    for python, hash_seed in [("python3.5", "1"), ("python3.5", "2"), ("python3.13", "3")]:
        assert lives(need(python), hash_seed) == expected
