"""Run a conditioning experiment, and print what each cue has come to predict.

FILE has a row for each group: its name, then its phases. Save it from a spreadsheet as CSV, or
type it. calmr tables and PALMS .rw files are read too. Phases can also be given in its place.

    Blocking, 10A+, 10AB+, #B
    Control,  10C+, 10AB+, #B

    10AB+      ten trials of A and B together, rewarded; - is unrewarded
    A>B+@2     B starts 1 s after A, and the reward comes 2 s after B (3 s if not given)
    5A+/5B-    interleaved; rand/5A+/5B- shuffles them
    (bell)+    a cue with a longer name
    #AB        a probe: reads the prediction, and teaches nothing
    rest 600   seconds in which nothing happens

examples:
    animat protocol "10A+" "10AB+" "#B"
    animat protocol blocking.csv --compare --out results
    animat protocol blocking.csv --preset paper --set window=8 --csv curves.csv
"""

import argparse
import json
import os.path
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError
from animat.parameters import PRESETS, checked, resolve
from animat.typed_values import read_number
from animat_desktop.lab import amounts
from animat_desktop.lab.conditioning import display
from animat_desktop.lab.conditioning.cautions import cautions
from animat_desktop.lab.conditioning.design import INTERVAL_S
from animat_desktop.lab.conditioning.layout import looks_like_phase
from animat_desktop.lab.conditioning.models import Model, Ours
from animat_desktop.lab.conditioning.notation import DIALECTS, MAX_REST_S
from animat_desktop.lab.conditioning.peers import PEERS
from animat_desktop.lab.conditioning.protocol_file import parse_phases, read_protocol
from animat_desktop.lab.conditioning.study import ROVER, ROVER_SEEDS, SEEDS, run_study
from animat_desktop.lab.outputs import Outputs
from animat_desktop.lab.report.results import Chapter
from animat_desktop.lab.report.text import table_text
from animat_desktop.tables import write_csv


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FILE", nargs="+", help="a protocol file, or the phases of one group")
    add("--dialect", type=str.lower, choices=DIALECTS, help="the notation, where that is in doubt")
    add("--preset", type=str.lower, choices=PRESETS, default="default", help="the paper's, or ours")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
    add("--compare", action="store_true", help=f"also the other preset, {', '.join(PEERS)}")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--rover", action="store_true", help="run on the simulated rover, by tags and sonar")
    where("--interval", metavar="S", help=f"seconds from trial to trial (default {INTERVAL_S:g})")
    add("--seeds", metavar="N", help=f"runs of a shuffled group ({SEEDS}) or rover ({ROVER_SEEDS})")
    add("--seed", type=int, default=0, metavar="S", help="the first seed (default 0)")
    add("--out", type=Path, metavar="DIR", help="write a report with figures, as HTML, SVG and CSV")
    add("--csv", type=Path, metavar="FILE", help="write a row for each cue after each trial")
    add("--json", action="store_true", help="print the curves and probes as JSON")
    parser.epilog = f"parameters: {', '.join(PARAMETERS)}"


def run(args: argparse.Namespace) -> None:
    file = _file(args.source)
    protocol = (
        read_protocol(file, args.dialect) if file else parse_phases(args.source, args.dialect)
    )
    keywords = _keywords(args.set)
    window = resolve(PARAMETERS, args.preset, keywords)["window"]
    protocol = replace(protocol, notes=[*protocol.notes, *cautions(protocol, window)])
    outputs = Outputs([file] if file else [], [args.csv], args.out)
    interval_s = INTERVAL_S
    if args.interval is not None:
        interval_s = read_number("The interval in seconds", args.interval, 0, MAX_REST_S)
    asked = None if args.seeds is None else amounts.seeds(args.seeds)
    results = run_study(protocol, _models(args, keywords, interval_s), asked, args.seed)
    if args.csv:
        write_csv(args.csv, display.TIDY_COLUMNS, display.tidy_rows(results))
    seeds = max(each.seeds for each in results)
    about = f"{args.preset} preset" + "".join(f", {k}={v}" for k, v in keywords.items())
    about += " on the simulated rover" * args.rover + f", {protocol.dialect} notation"
    about += f", means of {seeds} seeds" * (seeds > 1)
    if args.json:
        method = {"preset": args.preset, "set": keywords, "first_seed": args.seed}
        method["interval_s"] = None if args.rover and not args.compare else interval_s
        print(json.dumps(display.as_json(protocol, results) | method))
    else:
        print(about, *map(table_text, display.tables(protocol, results)), sep="\n\n")
        for note in protocol.notes:
            print(f"Note: {note}", file=sys.stderr)
    if args.out:
        chapter = Chapter("results", "Results", about, seeds, display.result(protocol, results))
        outputs.write_report(" | ".join(args.source), chapter)
    elif not args.json:
        print("\nFor learning curves, add --out DIR or --csv FILE.")


def _file(source: list[str]) -> Path | None:
    """The protocol's file, or None if its phases were typed."""
    first = source[0]
    # Path.exists() fails on a phase that is too long to be a file's name.
    if os.path.exists(first):  # noqa: PTH110
        if len(source) > 1:
            raise AnimatError("Give one protocol file, or phases, but not both.")
        return Path(first)
    if Path(first).suffix[1:].isalpha() or not (looks_like_phase(first) or first[:1].isdigit()):
        raise AnimatError(f"There is no file {first[:200]}, nor is it a phase such as 10A+/10B-.")
    return None


def _keywords(settings: list[str]) -> dict[str, Any]:
    keywords = {}
    for setting in settings:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not value:
            raise AnimatError("Give a parameter and its value, such as --set window=8.")
        keywords[name.lower().replace("-", "_")] = value
    return checked(PARAMETERS, keywords)


def _models(
    args: argparse.Namespace, keywords: dict[str, Any], interval_s: float
) -> dict[str, Model]:
    models: dict[str, Model] = {}
    if args.rover:
        from animat_desktop.lab.conditioning.rover import Rover

        models[ROVER] = Rover(args.preset, keywords)
    if args.compare or not args.rover:
        models[args.preset] = Ours(args.preset, keywords, interval_s)
    if args.compare:
        models |= {name: Ours(name, {}, interval_s) for name in PRESETS if name != args.preset}
        models |= PEERS
    return models
