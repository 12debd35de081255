"""Tables as CSV files that a spreadsheet opens safely."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

FORMULA_STARTS = ("=", "+", "-", "@")


def same_file(one: Path, other: Path) -> bool:
    """Where letter case means nothing, as on macOS, one file has many names."""
    both = one.exists() and other.exists()
    return one.samefile(other) if both else one.resolve() == other.resolve()


def check_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to write {path.name} in.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the CSV file a name of its own.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise PermissionError(f"You may not write {path}. Choose another place for it.")


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Stream rows to a file. None is an empty cell. A failure leaves an older file as it was."""
    path = Path(path)
    check_writable(path)
    if path.exists() and not path.is_file():  # A pipe or a terminal cannot be replaced.
        _write(path, header, rows)
        return
    path = path.resolve()
    draft = path.with_name(path.name + ".part")
    try:
        _write(draft, header, rows)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Without the byte-order mark Excel misreads anything but ASCII.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, header))
        writer.writerows(map(_inert, row) for row in rows)


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return "'" + value
    return value
