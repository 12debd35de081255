"""`animat sim --watch` and `--record`. The run itself is the same: these only follow it."""

import argparse
import asyncio
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat_desktop.monitor import incoming
from animat_desktop.monitor.mirror import Mirror
from animat_desktop.monitor.options import announce
from animat_desktop.monitor.recording.recorder import Recorder
from animat_desktop.monitor.recording.tap import Tap
from animat_desktop.sim.live import MAX_UNSENT, LiveRobot
from animat_desktop.sim.pace import Pace
from animat_desktop.sim.person import Person, Script
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.simulation import Simulation
from animat_robot import tasks
from animat_robot.body import TICK_S
from animat_robot.link import Address, Connection

_LOOK_EVERY_S = 0.15


@contextmanager
def dashboard(args: argparse.Namespace) -> Iterator[Address]:
    """Serve the page from a thread, and give the address of its broker."""
    from animat_desktop.monitor.service import monitoring

    started: Future[Any] = Future()

    async def serve() -> None:
        try:
            async with monitoring(args.port, record=args.record, host=args.host) as monitor:
                leave = asyncio.Event()
                started.set_result((monitor, asyncio.get_running_loop(), leave))
                await leave.wait()
                await asyncio.sleep(0.2)  # For the robot's last messages.
        except Exception as error:
            if started.done():
                raise
            started.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
    thread.start()
    monitor, loop, leave = started.result()
    try:
        announce(monitor.url, monitor.view_url, not args.no_browser)
        yield monitor.broker
    finally:
        loop.call_soon_threadsafe(leave.set)
        thread.join()


@contextmanager
def watched(scene: Scene, broker: Address, speed: float) -> Iterator[None]:
    """Hold the scene to the wall clock. A Ctrl-C is put off until the tick is over."""
    pace, live = Pace(), None
    ended: list[int] = []

    def keep_time() -> None:
        time.sleep(pace.wait_s(live.speed_now if live else speed))
        if ended:
            raise KeyboardInterrupt

    def end(number: int, _: object) -> None:
        if number in ended and number == signal.SIGINT:  # A second one does not wait.
            raise KeyboardInterrupt
        ended.append(number)

    with ExitStack() as stack:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
                stack.callback(signal.signal, number, signal.signal(number, end))
        scene.people.append(keep_time)
        Person(scene).follow(_follow_task_file(scene))
        if isinstance(scene, Simulation):  # The virtual brick has a link of its own.
            live = LiveRobot(scene, speed=speed, teacher="person")
            live.connect(Connection(broker, max_unsent=MAX_UNSENT))
            stack.callback(scene.loop.close)
        yield


def _follow_task_file(scene: Scene) -> Script[None]:
    """Begin a task file again whenever it is saved, and print the robot's faults as they come."""
    task = tasks.find(scene.settings.task)
    seen = running = _saved_at(task.path)
    look_at = 0.0
    for news in Person(scene).news():
        for event in news:
            if event["kind"] == "fault":
                print(event["text"], file=sys.stderr, flush=True)
        if task.path and time.monotonic() >= look_at:
            look_at = time.monotonic() + _LOOK_EVERY_S
            before, seen = seen, _saved_at(task.path)
            if seen and running != seen == before:  # An editor may save in several steps.
                running = seen
                _restart(scene, task)
        yield


def _saved_at(path: str) -> tuple[int, int] | None:
    try:
        stat = Path(path).stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size


def _restart(scene: Scene, task: tasks.Task) -> None:
    from animat_desktop.task_check import chosen_tasks, write_tasks

    try:
        _, checked = chosen_tasks([task.path])
        if home := getattr(scene, "home", None):  # The virtual brick runs a copy.
            write_tasks(checked, home)
    except AnimatError as mistake:
        if isinstance(scene, Simulation):
            scene.controller.fail(mistake)
        else:
            print(mistake, file=sys.stderr, flush=True)
        return
    scene.world.carry()
    scene.order("task", name=task.name)
    scene.order("start")


@contextmanager
def recorded(scene: Simulation, path: Path) -> Iterator[None]:
    """Record a run at full speed, as a monitor would have heard it in real time."""
    recorder, tap = Recorder(path), Tap()
    link = LiveRobot(scene, speed=1.0, teacher="person").connect(tap, paced=False)
    mirror = Mirror(scene.settings.name, link.boot)
    began_ns = time.time_ns()

    def write() -> None:
        now_ns = began_ns + round(scene.world.t * 1e9)
        for topic, payload in tap.published:
            kind = incoming.split_topic(topic)[1]
            message = incoming.decode(kind, payload)
            if mirror.apply(kind, message):
                recorder.add(mirror, kind, message, payload, now_ns)
        tap.published.clear()
        if round(scene.world.t / TICK_S) % 100 == 0:
            recorder.flush(now_ns)

    scene.people.append(write)
    try:
        yield
    finally:
        scene.loop.close()
        write()
        recorder.close()
    if recorder.problem:
        raise AnimatError(recorder.problem)
