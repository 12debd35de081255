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
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError
from animat.parameters import PRESETS, checked, resolve
from animat_desktop.lab import amounts
from animat_desktop.lab.conditioning import display
from animat_desktop.lab.conditioning.cautions import cautions
from animat_desktop.lab.conditioning.curves import Curves, averaged, run_group
from animat_desktop.lab.conditioning.design import INTERVAL_S, Group, Protocol, shown_in
from animat_desktop.lab.conditioning.layout import looks_like_phase
from animat_desktop.lab.conditioning.models import Model, Ours
from animat_desktop.lab.conditioning.notation import DIALECTS, MAX_REST_S
from animat_desktop.lab.conditioning.peers import PEERS
from animat_desktop.lab.conditioning.protocol_file import parse_phases, read_protocol
from animat_desktop.lab.outputs import Outputs
from animat_desktop.lab.parallel import run_all
from animat_desktop.lab.report.results import Chapter
from animat_desktop.lab.report.text import table_text
from animat_desktop.tables import write_csv

SEEDS, ROVER_SEEDS = 30, 5
ROVER = "rover"
MAX_KEPT_READINGS = 2_000_000

# Work is counted in readings of a prediction.
TRIAL_WORK, ROVER_WORK_PER_S = 10, 100
BRIEF_WORK, MAX_WORK = 400_000, 200_000_000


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
    protocol, keywords = _protocol(args), _keywords(args.set)
    window = resolve(PARAMETERS, args.preset, keywords)["window"]
    protocol = replace(protocol, notes=[*protocol.notes, *cautions(protocol, window)])
    outputs = Outputs([Path(args.source[0][:255])], [args.csv], args.out)
    interval_s = INTERVAL_S
    if args.interval is not None:
        interval_s = amounts.number(args.interval, "The interval in seconds", 0, MAX_REST_S)
    results = _run_all(protocol, _models(args, keywords, interval_s), args)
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


def _protocol(args: argparse.Namespace) -> Protocol:
    first = args.source[0]
    # Path.exists() fails on a phase that is too long to be a file's name.
    if os.path.exists(first):  # noqa: PTH110
        if len(args.source) > 1:
            raise AnimatError("Give one protocol file, or phases, but not both.")
        return read_protocol(first, args.dialect)
    if Path(first).suffix[1:].isalpha() or not (looks_like_phase(first) or first[:1].isdigit()):
        raise AnimatError(f"There is no file {first[:200]}, nor is it a phase such as 10A+/10B-.")
    return parse_phases(args.source, args.dialect)


def _keywords(settings: list[str]) -> dict[str, Any]:
    keywords = {}
    for setting in settings:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not value:
            raise AnimatError("Give a parameter and its value, such as --set window=8.")
        keywords[name.lower().replace("-", "_")] = amounts.value(value)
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


def _run_all(
    protocol: Protocol, models: dict[str, Model], args: argparse.Namespace
) -> list[Curves]:
    asked = args.seeds and amounts.seeds(args.seeds)
    plan, kept, work = [], 0, 0.0
    for name, group in protocol.groups.items():
        readings = sum(map(len, group)) * len(shown_in(group))
        for model in models:
            seeds = (asked or SEEDS) if any(phase.shuffled for phase in group) else 1
            seeds = (asked or ROVER_SEEDS) if model == ROVER else seeds
            plan.append((model, name, group, seeds))
            kept += readings
            work += seeds * (readings + _work(group, model))
    if kept > MAX_KEPT_READINGS:
        raise AnimatError(
            f"The curves would have {kept:,} points, and the limit is {MAX_KEPT_READINGS:,}. "
            "Use fewer trials, kinds of trial or models."
        )
    if work > MAX_WORK:
        raise AnimatError(
            f"That is {work / MAX_WORK:.1f} times the most work that one run may take. "
            "Use fewer seeds or trials."
        )
    jobs = [
        partial(run_group, models[model], group, args.seed + k)
        for model, _, group, seeds in plan
        for k in range(seeds)
    ]
    with closing(run_all(jobs, "groups", brief=work <= BRIEF_WORK)) as runs:
        return [averaged(model, name, group, islice(runs, n)) for model, name, group, n in plan]


def _work(group: Group, model: str) -> float:
    steps = [counted for phase in group for counted in phase.counts]
    if model == ROVER:
        return ROVER_WORK_PER_S * sum(n * (step.rest_s or INTERVAL_S) for n, step in steps)
    return TRIAL_WORK * sum(n * (1 + len(step.onsets)) for n, step in steps)
