"""One run among many. It is done in a worker, so that no task file can hang or spoil another."""

import faulthandler
import re
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from animat.errors import AnimatError
from animat_desktop.lab.tasks.run import Run
from animat_desktop.lab.tasks.setup import Setup
from animat_desktop.lab.workers import WorkerEnded, Workers
from animat_desktop.sim.experimenters.choice import experimenter_for
from animat_desktop.sim.experimenters.room import MAX_TRIALS, OWN_COLUMNS, Score
from animat_robot.body import TICK_S
from animat_robot.tasks.task_file import MOST_S_A_TICK

HUNG_S = 10  # A run that takes this long over as many robot seconds could not be done by a robot.
_FRAME = re.compile(r'File "(.*)", line (\d+) in')


@dataclass
class Outcome:
    """Of one run. Its `rows` are trials, or else the values that the task has `plotted`."""

    rows: list[dict[str, Score]] = field(default_factory=list)
    plotted: bool = False
    error: str | None = None
    hung: bool = False
    notes: list[str] = field(default_factory=list)

    def numbers(self, name: str) -> list[float]:
        return [value for row in self.rows if isinstance(value := row.get(name), int | float)]


def outcome_of(setup: Setup, workers: Workers) -> Outcome:
    try:
        return workers.run(partial(_run, setup), owner=setup.task)
    except WorkerEnded as ending:
        return Outcome(error=_why_it_ended(setup, ending.last_words), hung=True)
    except AnimatError as error:
        return Outcome(error=str(error))


def _why_it_ended(setup: Setup, last_words: str) -> str:
    _, timed_out, stack = last_words.rpartition("Timeout (")
    if not timed_out:
        return "It ended the simulator's process, or ran out of memory."
    for path, line in _FRAME.findall(stack):
        if path in (setup.task, setup.experimenter):
            return f"{Path(path).name}, line {line}: This hangs, or is too slow for the robot."
    return "It hangs, or is too slow for the robot."


def _run(setup: Setup) -> Outcome:
    plotted: list[dict[str, Score]] = []
    ticks, tick_began = count(), time.monotonic()

    def follow() -> None:
        """faulthandler's thread needs no turn from Python, so it can end even a stuck library."""
        nonlocal tick_began
        tick_began = time.monotonic()
        if next(ticks) % round(HUNG_S / TICK_S) == 0:
            faulthandler.dump_traceback_later(HUNG_S, exit=True)
        if not setup.experimenter:
            plotted.extend(_values(event) for event in scene.news if event["kind"] == "plot")
            if len(plotted) > MAX_TRIALS:
                raise AnimatError(f"It plots over {MAX_TRIALS:,} rows. Give it fewer --seconds.")

    faulthandler.dump_traceback_later(3 * HUNG_S, exit=True)  # To start the robot.
    with ExitStack() as stack:
        stack.callback(faulthandler.cancel_dump_traceback_later)
        scene = stack.enter_context(setup.scene())
        scene.experimenter = experimenter_for(scene, setup.experimenter)
        scene.people.append(follow)
        run = Run(scene, setup)
        run.to_end()
        hung = bool(run.mistake) and time.monotonic() - tick_began > MOST_S_A_TICK
        follow()
    notes = [note for note in (run.stopped_early, run.note) if note]
    return Outcome(plotted or run.trials(), bool(plotted), run.mistake, hung, notes)


def _values(event: dict[str, Score]) -> dict[str, Score]:
    """A plot is a column under its own name, unless every row has a column of that name."""
    values = {"t": event["t"]}
    for key in (key for key in event if key.startswith("plot.")):
        name = key.removeprefix("plot.")
        values[key if name in OWN_COLUMNS else name] = event[key]
    return values
