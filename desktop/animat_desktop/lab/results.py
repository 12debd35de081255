"""What `lab.maze` and `lab.protocol` give back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animat_desktop.lab.report.results import Panels, Result, Table
from animat_desktop.lab.report.text import table_text
from animat_desktop.tables import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

JSON_VERSION = 1

Rows = tuple[list[str], Iterator[list[object]]]  # A header, and the rows under it.


class Results(ABC):
    """Printing it gives its summary."""

    about: str  # How the results were made.
    notes: list[str]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """Tidy rows, ready for `pandas.DataFrame(rows)`."""
        header, rows = self._rows()
        return [dict(zip(header, row, strict=True)) for row in rows]

    def to_csv(self, path: str | Path) -> None:
        write_csv(path, *self._rows())

    def figure(self) -> "Figure":
        """The groups side by side, as a matplotlib figure."""
        from animat_desktop.lab.report.drawing import canvas  # matplotlib is slow to import.

        return canvas(self._panels())

    def text(self) -> str:
        return "\n\n".join([self.about, *map(table_text, self.tables())])

    def __repr__(self) -> str:
        return "\nNote: ".join([self.text(), *self.notes])

    @abstractmethod
    def tables(self) -> list[Table]: ...

    @abstractmethod
    def for_report(self) -> Result: ...

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def _rows(self) -> Rows: ...

    @abstractmethod
    def _panels(self) -> Panels: ...
