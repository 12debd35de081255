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
import inspect
from pathlib import Path
from typing import Any

from animat.errors import AnimatError, unknown
from animat_desktop.lab.command_line import Outputs, add_options, assignments, listing
from animat_desktop.lab.conditioning.design import INTERVAL_S
from animat_desktop.lab.conditioning.interface import SEEDS, protocol
from animat_desktop.lab.conditioning.notation import DIALECTS
from animat_desktop.lab.conditioning.own_model import models_in
from animat_desktop.lab.conditioning.parameters import MODELS, ROVER, STANDARD, TABLE
from animat_desktop.lab.conditioning.protocol_file import file_of
from animat_desktop.lab.runner import ROVER_SEEDS


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    repeated: Any = {"action": "append", "default": [], "metavar": "NAME"}
    add("source", metavar="FILE", nargs="+", help="a protocol file, or the phases of one group")
    add("--dialect", type=str.lower, choices=DIALECTS, help="the notation, where that is in doubt")
    add("--model", **repeated, help=f"{', '.join(MODELS)} or your own FILE.py; can be repeated")
    add("--compare", action="store_true", help="also every other model, but for the rover")
    add("--context", metavar="CUE", help="add this cue to every trial")
    add("--outcome", **repeated, help="a calmr stimulus that is an outcome")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--rover", action="store_true", help="run on the simulated rover, by tags and sonar")
    where("--interval", metavar="S", help=f"seconds from trial to trial ({INTERVAL_S:g})")
    seeds = f"runs of a shuffled group ({SEEDS}), or of the rover ({ROVER_SEEDS})"
    add_options(parser, 0, seeds, row="each cue after each trial")
    parser.epilog = listing(
        {
            "our learner's parameters": (name for name in TABLE if name not in STANDARD),
            "the standard models' parameters": [*STANDARD, "and such as alpha_A or size_food"],
        }
    )


def run(args: argparse.Namespace) -> None:
    file = file_of(args.source[0])
    if file and len(args.source) > 1:
        raise AnimatError("Give one protocol file, or phases, but not both.")
    outputs = Outputs(args, [file] if file else [])
    settings: dict[str, Any] = assignments(args.set)
    for name in settings.keys() & inspect.signature(protocol).parameters:
        raise unknown("parameter", name, TABLE)  # Such as `seeds`.
    models: list[str | type] = [ROVER] * args.rover
    for name in args.model:
        models += models_in(Path(name)) if name.lower().endswith(".py") else [name]
    if args.interval is not None:
        settings["interval"] = args.interval
    results = protocol(
        file or args.source,
        models,
        preset=args.preset,
        compare=args.compare,
        sweep=assignments(args.sweep),
        seeds=args.seeds,
        first_seed=args.seed,
        dialect=args.dialect,
        context=args.context,
        outcomes=args.outcome,
        **settings,
    )
    outputs.write(" | ".join(args.source), results)
