"""One run at a time: claiming the robot, starting a run that outlives a login, and stopping it.

`signal` is `_signal` plus enums, which take the brick a quarter of a second to build.
"""

import _signal as signal  # type: ignore[import-not-found]
import fcntl
import os
import sys
import time
from contextlib import ExitStack, suppress

from animat.errors import AnimatError

LOCK_FILE = "run.lock"
ERROR_FILE = "main.py.err.log"  # Where the brick's file browser also puts standard error.
READY = "The robot is ready."
_START_WITHIN_S = 120
_SAVE_WITHIN_S = 10
_NOTE_BYTES = 300
_UNSAVED = "It did not say that it had saved its memory, so its latest learning may be lost."
_BUSY = "The robot is already running. Press its Back button, or run ./main.py --stop."


def _lock(home: str) -> "int | None":
    """The lock's descriptor, or None if a run has it. The kernel frees it however a run ends."""
    try:
        lock = os.open(os.path.join(home, LOCK_FILE), os.O_RDWR | os.O_CREAT, 0o644)
    except OSError:  # The robot still runs from a card that has turned read-only.
        path = os.path.join(home, LOCK_FILE)
        lock = os.open(path if os.path.exists(path) else home, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


def is_running(home: str) -> bool:
    lock = _lock(home)
    if lock is not None:
        os.close(lock)
    return lock is None


def claim(home: str) -> "ExitStack[None]":
    """The lock's file holds the run's process, and afterwards what went wrong, if anything did."""
    lock = _lock(home)
    if lock is None:
        raise AnimatError(_BUSY)

    def note(text: object) -> None:
        with suppress(OSError):  # Always in the same place, which even a full card allows.
            os.pwrite(
                lock, str(text).encode("ascii", "replace")[:_NOTE_BYTES].ljust(_NOTE_BYTES), 0
            )

    held = ExitStack()  # type: ExitStack[None]
    held.callback(os.close, lock)
    held.push(lambda kind, failure, traceback: note(failure if kind else ""))
    note(os.getpid())
    return held


def _holder(home: str) -> "int | None":
    """The run's process. The file may name one that has ended, so that is checked."""
    path = os.path.realpath(os.path.join(home, LOCK_FILE))
    with suppress(OSError, ValueError), open(path) as file:
        pid = int(file.read())
        folder = "/proc/{}/fd/".format(pid)
        if pid != os.getpid() and any(
            os.path.realpath(folder + fd) == path for fd in os.listdir(folder)
        ):
            return pid
    return None


def stop(home: str) -> int:
    """End the run, if there is one. It is a failure if that could not save."""
    if is_running(home):
        _end(home)
        with open(os.path.join(home, LOCK_FILE)) as file:
            note = file.read().strip()
        if note:
            raise AnimatError("The robot is stopped. " + (_UNSAVED if note.isdigit() else note))
    print("The robot is stopped.")
    return 0


def _end(home: str) -> None:
    for ending in (signal.SIGTERM, signal.SIGKILL):
        pid = _holder(home)
        if pid:
            with suppress(ProcessLookupError):
                os.kill(pid, ending)
        deadline = time.monotonic() + _SAVE_WITHIN_S
        while time.monotonic() < deadline:
            if not is_running(home):
                return
            time.sleep(0.1)
    raise AnimatError("The robot does not stop. Press its Back button.")


def detach(home: str, argv: "list[str]") -> int:
    """Start main.py under brickrun, which gives it the screen, and wait for its first line."""
    import subprocess

    if is_running(home):
        raise AnimatError(_BUSY)
    path = os.path.join(home, ERROR_FILE)
    with open(path, "w") as errors:
        runner = subprocess.Popen(
            ["brickrun", "--", os.path.join(home, "main.py"), *argv],
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )
    deadline = time.monotonic() + _START_WITHIN_S
    while time.monotonic() < deadline:
        ended = runner.poll() is not None
        with open(path, encoding="utf-8", errors="replace") as errors:
            said = errors.read()
        if READY in said:
            print(READY)
            return 0
        if ended or ("animat: " in said and said.endswith("\n")):
            runner.terminate()  # Or it would hold the screen, to show the same message there.
            why = said.split("animat: ", 1)[-1].strip() or "it ended at once."
            raise AnimatError("The robot did not start: " + why)
        time.sleep(0.2)
    raise AnimatError("The robot is not ready after {} s.".format(_START_WITHIN_S))


class Ending:
    """Turns the signals that end a program into a flag, so that the tick under way is finished."""

    def __init__(self) -> None:
        self.asked = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._ask)

    def _ask(self, *_: object) -> None:
        self.asked = True


def announce_ready() -> None:
    with suppress(OSError):  # Standard error may be a file on a full card.
        os.write(sys.stderr.fileno(), (READY + "\n").encode())
