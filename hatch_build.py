"""Packs paho-mqtt 1.6.1, a build requirement, into the wheel as data for the brick.

The brick's Python 3.5 cannot run the paho 2 that the desktop installs, nor install anything.
"""

import tempfile
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PAHO_VERSION = "1.6.1"
ARCHIVE = "animat_desktop/deploy/paho.zip"


class PackPaho(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # It runs from the checkout, where git ignores the archive.
            self._pack(Path(self.root, "desktop", ARCHIVE))
        else:
            archive = Path(self._scratch.name, "paho.zip")
            self._pack(archive)
            build_data["force_include"][str(archive)] = ARCHIVE

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _pack(self, path: Path) -> None:
        paho = distribution("paho-mqtt")
        if paho.version != PAHO_VERSION:
            raise RuntimeError(
                f"The build needs paho-mqtt {PAHO_VERSION}, not {paho.version}. "
                "Build without --no-build-isolation."
            )
        site = Path(paho.locate_file(""))  # An older pip leaves no true list of its files.
        files = {file.relative_to(site).as_posix(): file for file in site.glob("paho/**/*.py")}
        files["paho/edl-v10"] = Path(self.root, "licenses", "paho-edl-v10.txt")  # Its licence.
        with zipfile.ZipFile(path, "w") as archive:
            for name in sorted(files):
                archive.writestr(zipfile.ZipInfo(name), files[name].read_bytes())
