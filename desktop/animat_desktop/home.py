"""Where the desktop keeps what is the user's alone: passwords, known bricks, recordings."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The user's data folder, or the one that ANIMAT_HOME names."""
    folder = Path(os.environ.get("ANIMAT_HOME") or platformdirs.user_data_dir("animat", False))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
