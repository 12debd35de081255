"""Simulated hours on the virtual brick, with unplugging, broker restarts, kills and a bad card.

Needs python3.5 and mosquitto. To see whether memory stays flat, leave "kill" out of --faults.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tqdm import tqdm

sys.path.insert(0, str(Path(__file__).parents[1]))

from animat_desktop.lab.report.contents import Table
from animat_desktop.lab.report.text import table_text
from support.brokers import Broker
from support.soak import FAULTS, LESSONS, SAVED_WITHIN_S, soak


def run(lesson, args):
    with (
        tempfile.TemporaryDirectory() as folder,
        Broker("mosquitto", Path(folder)) as broker,
        tqdm(desc=lesson, total=round(args.hours * 60), unit="min") as bar,
    ):

        deadline = time.monotonic() + args.wall_minutes * 60

        def enough(now):
            bar.update(round(now / 60) - bar.n)
            return time.monotonic() > deadline

        return soak(lesson, args.hours * 3600, args.every, broker, args.seed, args.faults, enough)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=1, help="for each lesson")
    parser.add_argument("--wall-minutes", type=float, default=120, help="at most, for each lesson")
    parser.add_argument("--lessons", nargs="+", default=LESSONS, choices=LESSONS)
    parser.add_argument("--faults", nargs="+", default=FAULTS, choices=FAULTS)
    parser.add_argument("--every", type=float, default=120, help="mean seconds between faults")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    outcomes = [run(lesson, args) for lesson in args.lessons]

    def row(what, target, value):
        return [what, *map(value, outcomes), target]

    def resident(outcome):
        samples = outcome.resident_kb
        fifths = [samples[(len(samples) - 1) * n // 5] for n in range(6)] if samples else []
        return " ".join(f"{kb / 1000:.1f}" for kb in fifths)

    rows = [row(f"faults: {name}", "", lambda o, name=name: o.faults[name]) for name in args.faults]
    rows += [
        row("simulated hours", "", lambda o: round(o.hours, 1)),
        row("ticks with learning", "", lambda o: o.lessons),
        row("motors left running", 0, lambda o: o.left_running),
        row("most learning lost to a kill, s", SAVED_WITHIN_S, lambda o: round(o.most_lost_s, 1)),
        row("ticks that taught while halted", 0, lambda o: o.taught_by_faults),
        row("false facts learned", 0, lambda o: o.false_facts),
        row("faults not recovered from", 0, lambda o: o.unrecovered),
        row("resident MB, at fifths of the last life", "flat", resident),
    ]
    print(table_text(Table("Soak", ["", *args.lessons, "target"], rows)))


if __name__ == "__main__":
    main()
