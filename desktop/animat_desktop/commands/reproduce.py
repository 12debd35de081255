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
from animat_desktop.lab.report.results import Chapter, Experiment
from animat_desktop.lab.report.text import findings_text, tally_text
from animat_desktop.lab.results import JSON_VERSION
from animat_desktop.lab.rover import experiments as rover
from animat_desktop.lab.runner import running, seed_count

TITLE = "The papers' experiments, reproduced"
DEFAULT_FOLDER = Path("animat-report")

#: For each short name: the section's heading, and its experiments.
SECTIONS: dict[str, tuple[str, list[Experiment]]] = {
    "expectancy": ("Expectancy (Witkowski)", investigations.EXPERIMENTS + effects.EXPERIMENTS),
    "conditioning": ("Conditioning (Salotti)", [*salotti.EXPERIMENTS, unfitted.EXPERIMENT]),
    "rover": ("Both learners on the simulated rover", rover.EXPERIMENTS),
}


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
        chosen = [(head, replace(e, seeds=seeds) if e.seeds > 1 else e) for head, e in chosen]
    folder = args.out or (None if args.json else DEFAULT_FOLDER)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    sections = _run_sections(chosen)
    chapters = [chapter for section in sections.values() for chapter in section]
    if args.json:
        print(json.dumps({"version": JSON_VERSION, "experiments": [*map(_as_json, chapters)]}))
    else:
        for chapter in chapters:
            print(f"{chapter.title}\n{findings_text(chapter.result.findings)}")
            for note in filter(None, chapter.result.notes):
                print(textwrap.indent(textwrap.fill(note, 90, break_on_hyphens=False), "  "))
        print("\n" + tally_text(chapters))
    if folder:
        from animat_desktop.lab.report.page import write_report  # matplotlib is slow to import.

        page = write_report(folder, TITLE, list(sections.items()))
        print(f"\nReport: {page}", file=sys.stderr if args.json else sys.stdout)


def _choose(names: list[str]) -> list[tuple[str, Experiment]]:
    """The experiments named, each with its section's heading."""
    known = [*SECTIONS, *(e.name for _, experiments in SECTIONS.values() for e in experiments)]
    for name in names:
        if name not in known:
            raise unknown("experiment", name, known)
    return [
        (heading, experiment)
        for section, (heading, experiments) in SECTIONS.items()
        for experiment in experiments
        if not names or section in names or experiment.name in names
    ]


def _run_sections(chosen: list[tuple[str, Experiment]]) -> dict[str, list[Chapter]]:
    jobs = [(each.run, range(1, each.seeds + 1)) for _, each in chosen]
    sections: dict[str, list[Chapter]] = {}
    with running(jobs, "experiments") as done:
        for (heading, each), runs in zip(chosen, done, strict=True):
            result = each.analyse([run for _, run in runs])
            chapter = Chapter(each.name, each.title, each.about, each.seeds, result)
            sections.setdefault(heading, []).append(chapter)
    return sections


def _as_json(chapter: Chapter) -> dict[str, object]:
    findings = [asdict(finding) for finding in chapter.result.findings]
    summary = {"name": chapter.name, "title": chapter.title, "seeds": chapter.seeds}
    return {**summary, "findings": findings, "notes": chapter.result.notes}
