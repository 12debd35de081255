"""What `animat maze` and `animat protocol` share: options, and the files that they write."""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path

from animat.errors import AnimatError
from animat.parameters import PRESETS
from animat_desktop.lab.parameters import by_name
from animat_desktop.lab.results import JSON_VERSION, Results
from animat_desktop.tables import check_writable, same_file


def add_options(parser: argparse.ArgumentParser, first_seed: int, seeds: str, row: str) -> None:
    """`seeds` says what they count, and `row` what the CSV file has a row for."""
    add = parser.add_argument
    add("--preset", type=str.lower, choices=PRESETS, help="the paper's model, or our default")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
    add("--sweep", action="append", default=[], metavar="NAME=A,B,...", help="try each value")
    add("--seeds", metavar="N", help=seeds)
    add("--seed", type=int, default=first_seed, metavar="S", help=f"the first seed ({first_seed})")
    add("--out", type=Path, metavar="DIR", help="write a report with figures, as HTML, SVG and CSV")
    add("--csv", type=Path, metavar="FILE", help=f"write a row for {row}")
    add("--json", action="store_true", help="print all the results as JSON")


def listing(lists: Mapping[str, Iterable[str]]) -> str:
    """Lists of names, each after its title, for the end of a command's help."""
    wrapper = textwrap.TextWrapper(90, subsequent_indent="    ", break_on_hyphens=False)
    return "\n".join(wrapper.fill(f"{title}: {', '.join(lists[title])}") for title in lists)


def assignments(typed: list[str]) -> dict[str, str]:
    """The values of --set or --sweep, by name."""
    pairs = [(name.strip(), value) for name, _, value in (text.partition("=") for text in typed)]
    for name in (name for name, value in pairs if not value):
        raise AnimatError(f"Give the parameter and its value, as in {name[:60]}=0.5.")
    return by_name(pairs)


class Outputs:
    """Made before the work, so that a result that could not be written is found out at once.

    No result may replace an input, or another result.
    """

    def __init__(self, args: argparse.Namespace, inputs: Iterable[Path], *tables: Path | None):
        self._args = args
        self._taken = {path.resolve() for path in inputs}
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
        for path in filter(None, (args.csv, *tables)):
            self._take(path, "Give the CSV file a name of its own.")

    def _take(self, path: Path, cure: str) -> None:
        if any(same_file(path, taken) for taken in self._taken):
            raise AnimatError(f"{path} is in use already. {cure}")
        check_writable(path)
        self._taken.add(path.resolve())

    def write(self, title: str, results: Results) -> None:
        args = self._args
        if args.csv:
            results.to_csv(args.csv)
        if args.json:
            print(json.dumps({"version": JSON_VERSION, **results.as_json()}))
        else:
            print(results.text())
            sys.stderr.writelines(f"Note: {note}\n" for note in results.notes)
        if args.out:
            from animat_desktop.lab.report.page import write_report  # matplotlib is slow to import.

            chapter = results.chapter()
            for figure in chapter.figures:
                self._take(args.out / f"{figure.name}.csv", "Give --out a folder of its own.")
            print(f"Report: {write_report(args.out, title, {'': [chapter]})}", file=sys.stderr)
        elif not (args.json or args.csv):
            print("\nFor figures, add --out DIR. For all the numbers, add --csv FILE.")
