import os
from pathlib import Path

import pytest
from hypothesis import settings

# .ci/run keeps the other Pythons in .tools; daemons such as sshd live in sbin.
TOOLS = Path(__file__).parents[1] / ".tools" / "bin"
os.environ["PATH"] = os.pathsep.join([str(TOOLS), os.environ["PATH"], "/usr/sbin"])

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own passwords, bricks or recordings."""
    monkeypatch.setenv("ANIMAT_HOME", str(tmp_path_factory.mktemp("animat_home")))
