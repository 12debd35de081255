"""The options that every maze benchmark takes, and its table."""

import argparse
import json
from statistics import mean, stdev

from animat_desktop.lab.report.contents import Table
from animat_desktop.lab.report.text import table_text


def parser(about, seeds):
    options = argparse.ArgumentParser(description=about)
    options.add_argument("--seeds", type=int, default=seeds)
    options.add_argument("--first-seed", type=int, default=101, help="lower ones were tuned on")
    options.add_argument("--set", nargs="+", default=[], metavar="KEYWORD=VALUE")
    return options


def parse(options):
    args = options.parse_args()
    args.seeds = range(args.first_seed, args.first_seed + args.seeds)
    pairs = (setting.split("=") for setting in args.set)
    args.keywords = {name: json.loads(value.lower()) for name, value in pairs}
    return args


def mean_and_error(values):
    error = stdev(values) / len(values) ** 0.5 if len(values) > 1 else 0
    return f"{mean(values):.1f} ({error:.1f})"


def show(caption, header, rows):
    print(table_text(Table(caption, header, rows)), end="\n\n", flush=True)
