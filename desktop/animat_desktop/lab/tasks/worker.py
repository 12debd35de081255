"""Does runs in processes of their own, so that no task file can hang or spoil another's runs."""

import faulthandler
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from animat.errors import AnimatError
from animat_desktop.lab.tasks.run import Run
from animat_desktop.lab.tasks.setup import Setup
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


class Worker:
    """A process that does the runs of one task file."""

    def __init__(self, task: str) -> None:
        self.task = task
        self._said = tempfile.TemporaryFile()  # noqa: SIM115  # It lasts as long as the process.
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-c", _SERVE, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._said,
        )

    def run(self, setup: Setup) -> Outcome:
        asking, answers = self._process.stdin, self._process.stdout
        assert asking and answers
        try:
            pickle.dump(setup, asking)
            asking.flush()
            outcome: Outcome = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            return Outcome(error=self._last_words(setup), hung=True)
        return outcome

    def _last_words(self, setup: Setup) -> str:
        self._said.seek(0)
        _, timed_out, stack = self._said.read().decode(errors="replace").rpartition("Timeout (")
        if not timed_out:
            return "It ended the simulator's process, or ran out of memory."
        for path, line in _FRAME.findall(stack):
            if path in (setup.task, setup.experimenter):
                return f"{Path(path).name}, line {line}: This hangs, or is too slow for the robot."
        return "It hangs, or is too slow for the robot."

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with self._said, suppress(OSError):
            self._process.communicate()


# The new process finds its modules where this one does, and never among the files being marked.
_SERVE = f"import sys; sys.path = sys.argv[1:]; from {__name__} import serve; serve()"


def serve() -> None:
    """Answer each Setup with its Outcome, until the pipe is closed. What a task prints is lost."""
    asked, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    while asked.peek():
        setup = pickle.load(asked)
        try:
            outcome = _run(setup)
        except AnimatError as error:
            outcome = Outcome(error=str(error))
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(outcome, answers)
        answers.flush()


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
    with setup.scene() as scene:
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
