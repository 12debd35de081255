"""Where a user's experiment is written. No result may replace an input, or another result."""

import sys
from collections.abc import Iterable
from pathlib import Path

from animat.errors import AnimatError
from animat_desktop.lab.report.results import Chapter
from animat_desktop.tables import check_writable


class Outputs:
    """Made before the work, so that a result that could not be written is found out at once."""

    def __init__(
        self, inputs: Iterable[Path], tables: Iterable[Path | None], folder: Path | None
    ) -> None:
        self._folder = folder
        self._taken = {path.resolve() for path in inputs}
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        for path in filter(None, tables):
            self._take(path, "Give the CSV file a name of its own.")

    def _take(self, path: Path, cure: str) -> None:
        # Where letter case means nothing, as on macOS, one file has many names.
        aliased = path.exists() and any(
            each.exists() and each.samefile(path) for each in self._taken
        )
        if aliased or path.resolve() in self._taken:
            raise AnimatError(f"{path} is in use already. {cure}")
        check_writable(path)
        self._taken.add(path.resolve())

    def write_report(self, title: str, chapter: Chapter) -> None:
        from animat_desktop.lab.report.page import write_report  # matplotlib is slow to import.

        assert self._folder
        for figure in chapter.result.figures:
            self._take(self._folder / f"{figure.name}.csv", "Give --out a folder of its own.")
        page = write_report(self._folder, title, [("", [chapter])])
        print(f"Report: {page}", file=sys.stderr)
