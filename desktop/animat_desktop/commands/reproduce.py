"""Run the papers' experiments over many seeds, and set our results beside theirs.

Writes one self-contained HTML report, with each figure also as SVG and CSV. A claim that does not
hold, or does not beat its control, is reported as "not shown"; the exit status is still 0.
The claims that the papers themselves make are counted apart from our further checks.

examples:
    animat reproduce
    animat reproduce investigation-2 --out results
"""

import argparse
import json
import sys
import textwrap
from dataclasses import asdict, replace
from pathlib import Path

from animat.errors import unknown
from animat_desktop.lab.command_line import listing
from animat_desktop.lab.conditioning import salotti, unfitted
from animat_desktop.lab.expectancy import effects, investigations
from animat_desktop.lab.experiment import Experiment, chapters_of
from animat_desktop.lab.report.contents import Chapter
from animat_desktop.lab.report.text import findings_text, tally_text
from animat_desktop.lab.results import JSON_VERSION
from animat_desktop.lab.rover import avoidance, dinner_bell, tricks, warning
from animat_desktop.lab.runner import seed_count

TITLE = "The papers' experiments, reproduced"
DEFAULT_FOLDER = Path("animat-report")
_ON_ROVER = [module.EXPERIMENT for module in (dinner_bell, warning, avoidance, tricks)]

#: For each short name: the section's heading, and its experiments.
SECTIONS: dict[str, tuple[str, list[Experiment]]] = {
    "expectancy": ("Expectancy (Witkowski)", investigations.EXPERIMENTS + effects.EXPERIMENTS),
    "conditioning": ("Conditioning (Salotti)", [*salotti.EXPERIMENTS, unfitted.EXPERIMENT]),
    "rover": ("Both learners on the simulated rover", _ON_ROVER),
}
_HEADINGS = {each.name: heading for heading, listed in SECTIONS.values() for each in listed}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="an experiment or a section (default: all)")
    add("--out", type=Path, metavar="DIR", help=f"the report's folder (default: {DEFAULT_FOLDER})")
    add("--seeds", metavar="N", help="run this many seeds wherever chance plays a part")
    add("--json", action="store_true", help="print the findings as JSON; no report without --out")
    named = {section: [each.name for each in listed] for section, (_, listed) in SECTIONS.items()}
    parser.epilog = f"The sections, and their experiments:\n{listing(named)}"


def run(args: argparse.Namespace) -> None:
    chosen = _choose([name.lower() for name in args.names])
    if args.seeds is not None:
        seeds = seed_count(args.seeds, fewest=2)
        chosen = [replace(each, seeds=seeds) if each.seeds > 1 else each for each in chosen]
    folder = args.out or (None if args.json else DEFAULT_FOLDER)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    chapters = list(chapters_of(chosen))
    if args.json:
        print(json.dumps({"version": JSON_VERSION, "experiments": [*map(_as_json, chapters)]}))
    else:
        for chapter in chapters:
            print(f"{chapter.title}\n{findings_text(chapter.findings)}")
            for note in filter(None, chapter.notes):
                print(textwrap.indent(textwrap.fill(note, 90, break_on_hyphens=False), "  "))
        print("\n" + tally_text(chapters))
    if folder:
        from animat_desktop.lab.report.page import write_report  # matplotlib is slow to import.

        sections: dict[str, list[Chapter]] = {}
        for chapter in chapters:
            sections.setdefault(_HEADINGS[chapter.name], []).append(chapter)
        page = write_report(folder, TITLE, sections)
        print(f"\nReport: {page}", file=sys.stderr if args.json else sys.stdout)


def _choose(names: list[str]) -> list[Experiment]:
    for name in names:
        if name not in (*SECTIONS, *_HEADINGS):
            raise unknown("experiment", name, [*SECTIONS, *_HEADINGS])
    return [
        experiment
        for section, (_, experiments) in SECTIONS.items()
        for experiment in experiments
        if not names or section in names or experiment.name in names
    ]


def _as_json(chapter: Chapter) -> dict[str, object]:
    findings = [asdict(finding) for finding in chapter.findings]
    summary = {"name": chapter.name, "title": chapter.title, "seeds": chapter.seeds}
    return {**summary, "findings": findings, "notes": chapter.notes}
