"""Wires the robot together, and ticks it ten times a second until it is told to end."""

import _signal as signal  # type: ignore[import-not-found]
import gc
import os
import sys
import time
from contextlib import ExitStack

from animat.errors import AnimatError
from animat_robot import lifetime, tasks
from animat_robot.body import TICK_S
from animat_robot.brick import BrickBody
from animat_robot.console.console import Console
from animat_robot.controller import Controller
from animat_robot.journal import Journal
from animat_robot.loop import Loop, Observer
from animat_robot.storage import LOGS_FOLDER, MEMORY_FILE
from animat_robot.storage.kept_settings import KeptSettings
from animat_robot.storage.memory import Memory
from animat_robot.storage.restoring import Restoring
from animat_robot.storage.settings_file import read_settings, update_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.devices.screen import Screen

# A tick gives the interpreter up at each of some forty system calls, and a busy thread (paho as it
# loads, a save) then keeps it for this long. Python's usual 5 ms would treble the tick.
_THREAD_SLICE_S = 0.0005
# Python looks for garbage among a few new objects at a time. To look among them all takes the brick
# a second, so that is left until the wheels rest, after this many small looks: some hours' worth.
_GARBAGE_THRESHOLDS, _SMALL_LOOKS = (300, 0, 2**30), 500
_STUCK_S = 3  # A task's own loops are noticed sooner.


def run(home: str, options: "dict[str, str]", screen: "Screen") -> None:
    news = ""
    # It is the screen, on which a task's `print` would scribble.
    sys.stdout = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    while True:
        with ExitStack() as closing:
            robot = Run(home, options, screen, closing)
            robot.console.tell(news)
            robot.live()
        measured = robot.console.measured
        if measured:
            update_settings(home, measured)
        if robot.unsaved:
            raise robot.unsaved[0]
        if not measured:
            return
        # Every part reads the sizes once, so all begin again.
        news = "Saved. " + robot.console.verdict
        options = {"--task": robot.loop.controller.task_name}


class Run:
    """Whatever ends the run, `closing` stops the wheels first, and then saves the memory."""

    def __init__(
        self, home: str, options: "dict[str, str]", screen: "Screen", closing: ExitStack
    ) -> None:
        settings = read_settings(home)
        settings.set("task", options.get("--task", settings.task))
        screen.show((settings.name, "Remembering..."))
        memory = Memory(os.path.join(home, MEMORY_FILE))
        seed = int(options.get("--seed") or int.from_bytes(os.urandom(3), "big"))
        paused = "--run" not in options or "--calibrate" in options
        folder = os.path.join(home, tasks.FOLDER)
        controller = Controller(settings, seed, memory.records, paused, folder, asleep=True)
        controller.slack.clock = time.monotonic
        brick = BrickBody(settings, screen)
        self.console, self._wheels = Console(brick, controller), brick.motors.wheels
        self.loop = Loop(self.console, controller)
        stream = self.loop.stream
        self.link = None
        self.unsaved = []  # type: list[AnimatError]  # The last saves that failed, worst first.
        memory.follow(stream)
        journal = Journal(os.path.join(home, LOGS_FOLDER), stream)
        observers = [journal, KeptSettings(home, controller.events), memory]
        if settings.broker:
            from animat_robot.link import Address, Connection, Link, serial_of_brick

            connection = Connection(Address.of(settings))
            self.link = Link(stream, connection, serial_of_brick(home))
            observers.insert(0, self.link)
        self.loop.observers += [self.console, *observers, Restoring(controller.mind)]
        for observer in observers:  # The last in is the first closed.
            closing.callback(self._close, observer)
        closing.callback(brick.close)
        signal.signal(signal.SIGALRM, lambda _, frame: controller.runner.break_in(frame))
        closing.callback(signal.setitimer, signal.ITIMER_REAL, 0)
        if "--calibrate" in options:
            self.console.calibrate()

    def _close(self, observer: Observer) -> None:
        try:
            observer.close()
        except AnimatError as failure:
            self.unsaved.append(failure)

    def live(self) -> None:
        ending, console, stream = lifetime.Ending(), self.console, self.loop.stream
        lifetime.announce_ready()
        gc.collect(1)  # Or all that was loaded would be walked later, with the wheels turning.
        gc.set_threshold(*_GARBAGE_THRESHOLDS)
        gc.enable()
        sys.setswitchinterval(_THREAD_SLICE_S)
        due = time.monotonic()
        while not (ending.asked or console.finished or console.measured):
            began = time.monotonic()
            signal.setitimer(signal.ITIMER_REAL, _STUCK_S, _STUCK_S)
            stream.slack.begin(TICK_S)
            self.loop.tick()
            now = time.monotonic()
            stream.tick_took(now - began)
            if not self._wheels.powered and gc.get_count()[2] > _SMALL_LOOKS:
                gc.collect()
            if self.link:
                console.linked = self.link.connection.connected
            due = max(due + TICK_S, now)  # A late tick is not made up for.
            time.sleep(due - now)
