"""What `lab.maze`, `lab.protocol` and `lab.sim` give back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animat.errors import AnimatError
from animat_desktop.lab.report.contents import Chapter, Drawing, Figure, Panels, Table
from animat_desktop.lab.report.text import table_text
from animat_desktop.tables import write_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

JSON_VERSION = 1

Rows = tuple[list[str], Iterator[list[object]]]  # A header, and the rows under it.


class Results(ABC):
    """Printing it gives its summary."""

    about: str  # How the results were made.
    notes: list[str]
    _to_have_curves: str  # What to do if there are none.

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """Tidy rows, ready for `pandas.DataFrame(rows)`."""
        header, rows = self._rows()
        return [dict(zip(header, row, strict=True)) for row in rows]

    def to_csv(self, path: str | Path) -> None:
        write_csv(path, *self._rows())

    def figure(self) -> "Canvas":
        """All the learning curves, as one matplotlib figure."""
        from animat_desktop.lab.report.drawing import canvas  # matplotlib is slow to import.

        if not (curves := self._curves()):
            raise AnimatError(f"There is nothing to draw. {self._to_have_curves}")
        charts = [
            c for each in curves for c in (each.charts if isinstance(each, Panels) else [each])
        ]
        return canvas(Panels("", "", charts, getattr(curves[0], "columns", 2)))

    def chapter(self) -> Chapter:
        figures = [*self._curves(), *self._details()]
        return Chapter([], figures, self.tables(), self.notes, about=self.about)

    def text(self) -> str:
        return "\n\n".join([self.about, *map(table_text, self.tables())])

    def __repr__(self) -> str:
        return "\nNote: ".join([self.text(), *self.notes])

    @abstractmethod
    def tables(self) -> list[Table]: ...

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def _rows(self) -> Rows: ...

    @abstractmethod
    def _curves(self) -> Sequence[Figure | Panels]: ...

    def _details(self) -> Sequence[Drawing]:
        """The figures that only a report has."""
        return []
