"""Run a conditioning experiment, and print what each cue has come to predict.

FILE has a row for each group: its name, then its phases. Save it from a spreadsheet as CSV, or
type it. calmr tables and PALMS .rw files are read too. Phases can also be given in its place.

    Blocking, 10A+, 10AB+, #B
    Control,  10C+, 10AB+, #B

    10AB+        ten trials of A and B together, rewarded; - is unrewarded
    A>B+@2       B starts 1 s after A, and the reward comes 2 s after B (3 s if not given)
    5A+/5B-      interleaved; rand/5A+/5B- shuffles them
    (bell)+      a cue with a longer name; ()+ and ()- are trials with no cue
    A+(food)*2   the outcome is named food, and is of size 2
    #AB          a probe: reads the prediction, and teaches nothing
    rest 600     seconds in which nothing happens

examples:
    animat protocol "10A+" "10AB+" "#B"
    animat protocol blocking.csv --compare --out results
    animat protocol blocking.csv --model Rescorla-Wagner --set alpha_B=0.5 --csv curves.csv
    animat protocol blocking.csv --sweep alpha1=0.1,0.2,0.4 --out results
"""

import argparse
import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat.parameters import PRESETS
from animat.typed_values import split_values
from animat_desktop.lab.conditioning.design import INTERVAL_S
from animat_desktop.lab.conditioning.notation import DIALECTS
from animat_desktop.lab.conditioning.parameters import MODELS, ROVER, STANDARD, TABLE, base_of
from animat_desktop.lab.conditioning.protocol_file import file_of
from animat_desktop.lab.conditioning.results import ProtocolResults
from animat_desktop.lab.conditioning.study import ROVER_SEEDS, SEEDS, protocol
from animat_desktop.lab.outputs import Outputs
from animat_desktop.lab.report.results import Chapter
from animat_desktop.lab.report.text import table_text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    repeated: Any = {"action": "append", "default": []}
    add("source", metavar="FILE", nargs="+", help="a protocol file, or the phases of one group")
    add("--dialect", type=str.lower, choices=DIALECTS, help="the notation, where that is in doubt")
    add("--preset", type=str.lower, choices=PRESETS, help="our learner: the paper's, or default")
    add("--model", **repeated, metavar="NAME", help=f"one of {', '.join(MODELS)}; can be repeated")
    add("--compare", action="store_true", help="also every other model, but for the rover")
    add("--set", **repeated, metavar="NAME=VALUE", help="set a parameter")
    add("--sweep", **repeated, metavar="NAME=A,B,C", help="run each of these values")
    add("--context", metavar="CUE", help="add this cue to every trial")
    add("--outcome", **repeated, metavar="NAME", help="a calmr stimulus that is an outcome")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--rover", action="store_true", help="run on the simulated rover, by tags and sonar")
    where("--interval", metavar="S", help=f"seconds from trial to trial (default {INTERVAL_S:g})")
    add("--seeds", metavar="N", help=f"runs of a shuffled group ({SEEDS}) or rover ({ROVER_SEEDS})")
    add("--seed", type=int, default=0, metavar="S", help="the first seed (default 0)")
    add("--out", type=Path, metavar="DIR", help="write a report with figures, as HTML, SVG and CSV")
    add("--csv", type=Path, metavar="FILE", help="write a row for each cue after each trial")
    add("--json", action="store_true", help="print the curves and probes as JSON")
    ours = ", ".join(name for name in TABLE if name not in STANDARD)
    theirs = f"{', '.join(STANDARD)}; for one cue or outcome, as in alpha_A or size_food"
    lists = [f"our learner's parameters: {ours}", f"the standard models' parameters: {theirs}"]
    parser.epilog = "\n".join(textwrap.fill(each, 90, subsequent_indent="    ") for each in lists)


def run(args: argparse.Namespace) -> None:
    file = file_of(args.source[0])
    if file and len(args.source) > 1:
        raise AnimatError("Give one protocol file, or phases, but not both.")
    outputs = Outputs([file] if file else [], [args.csv], args.out)
    settings = _pairs(args.set, "--set window=8")
    if args.interval is not None:
        settings["interval"] = args.interval
    sweep = {
        name: split_values(text, not isinstance(TABLE[base_of(name)].default, float))
        for name, text in _pairs(args.sweep, "--sweep alpha1=0.1,0.2").items()
    }
    results = protocol(
        file or args.source,
        [ROVER] * args.rover + args.model,
        preset=args.preset,
        compare=args.compare,
        sweep=sweep,
        seeds=args.seeds,
        first_seed=args.seed,
        dialect=args.dialect,
        context=args.context,
        outcomes=args.outcome,
        all_cores=True,
        **settings,
    )
    if args.csv:
        results.to_csv(args.csv)
    about, seeds = _about(results)
    if args.json:
        interval = results.settings.get(
            "interval", None if results.models == [ROVER] else INTERVAL_S
        )
        print(json.dumps(results.as_json() | {"interval_s": interval}))
    else:
        print(about, *map(table_text, results.tables()), sep="\n\n")
        for note in results.notes:
            print(f"Note: {note}", file=sys.stderr)
    if args.out:
        chapter = Chapter("results", "Results", about, seeds, results.for_report())
        outputs.write_report(" | ".join(args.source), chapter)
    elif not args.json and not args.csv:
        print("\nFor learning curves, add --out DIR or --csv FILE.")


def _pairs(typed: list[str], example: str) -> dict[str, Any]:
    pairs = {}
    for text in typed:
        name, _, value = (part.strip() for part in text.partition("="))
        if not value:
            raise AnimatError(f"Give a parameter and its value, such as {example}.")
        base_of(name)  # This refuses a name that is no parameter.
        pairs[name] = value
    return pairs


def _about(results: ProtocolResults) -> tuple[str, int]:
    """A line that says how the results were made, and the most seeds that any group had."""
    model, seeds = results.models[0], max(each.sitting.seeds for each in results.curves)
    parts = [f"{results.preset} preset" if model in (*PRESETS, ROVER) else f"{model} model"]
    parts[0] += " on the simulated rover" * (model == ROVER)
    first, *others = results.protocol.settings.values()
    common = {
        name: first[name] for name in first if all(e.get(name) == first[name] for e in others)
    }
    parts += [f"{name}={value}" for name, value in (common | results.settings).items()]
    parts += [f"{results.protocol.dialect} notation", *[f"means of {seeds} seeds"] * (seeds > 1)]
    return ", ".join(parts), seeds
