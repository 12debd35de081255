"""`animat sim --watch` and `--record`. The run itself is the same: these only follow it."""

import argparse
import asyncio
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from animat.errors import AnimatError
from animat_desktop.monitor.recording.recorder import Recorder
from animat_desktop.monitor.recording.robot_log import messages_of_log
from animat_desktop.monitor.recording.tap import Tap
from animat_desktop.monitor.running import announce, run_until_interrupted
from animat_desktop.sim.attendant import Attendant
from animat_desktop.sim.experimenters.experimenter import Experimenter
from animat_desktop.sim.live import MAX_UNSENT, LiveRobot
from animat_desktop.sim.pace import Pace
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.simulation import Simulation
from animat_desktop.task_check import check_task, chosen_tasks, write_tasks
from animat_robot import tasks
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


def stay_open() -> None:
    """Wait for Ctrl-C, so that a run that has ended can be looked at and exported."""

    async def wait() -> None:
        sys.stdout.flush()
        print("The run has ended. Its dashboard stays open until Ctrl-C.", file=sys.stderr)
        await asyncio.Event().wait()

    with suppress(KeyboardInterrupt):
        run_until_interrupted(wait())


@contextmanager
def watched(scene: Scene, broker: Address, experimenter: str | None) -> Iterator[None]:
    """Hold the scene to the wall clock."""
    pace = Pace()
    scene.people.append(lambda: time.sleep(pace.wait_s(attendant.speed_now)))
    scene.people.append(_FileWatcher(scene, experimenter).look)
    with ExitStack() as stack:
        attendant: Attendant
        if isinstance(scene, Simulation):
            scene.controller.check_file = lambda path: check_task(Path(path))
            attendant = live = LiveRobot(scene, teacher="person", path=experimenter)
            live.connect(Connection(broker, max_unsent=MAX_UNSENT))
            stack.callback(scene.loop.close)
        else:  # The virtual brick has a link of its own.
            from animat_desktop.virtual_brick.attendant import BrickAttendant

            attendant = BrickAttendant(cast(Any, scene), experimenter)
        yield


class _FileWatcher:
    """Begins again whenever the task or the experimenter is saved, and tells of their mistakes."""

    def __init__(self, scene: Scene, experimenter: str | None) -> None:
        self._scene, self._task = scene, tasks.find(scene.settings.task)
        self._paths = [path for path in (self._task.path, experimenter) if path]
        self._seen = self._running = list(map(_saved_at, self._paths))
        self._look_at = 0.0

    def look(self) -> None:
        scene = self._scene
        for event in scene.news:
            if event["kind"] == "fault":
                print(event["text"], file=sys.stderr, flush=True)
        if isinstance(scene.experimenter, Experimenter) and scene.experimenter.error:
            self._show(scene.experimenter.error)
            scene.experimenter = None
        if time.monotonic() >= self._look_at:
            self._look_at = time.monotonic() + _LOOK_EVERY_S
            before, self._seen = self._seen, list(map(_saved_at, self._paths))
            if all(before) and self._running != self._seen == before:  # A save may take steps.
                self._running = before
                self._restart()

    def _restart(self) -> None:
        scene = self._scene
        try:
            _, checked = chosen_tasks([self._task.path or self._task.name])
            if home := getattr(scene, "home", None):  # The virtual brick runs a copy.
                write_tasks(checked, home)
        except AnimatError as mistake:
            self._show(mistake)
            return
        scene.caption = ""
        scene.world.carry()
        scene.order("task", name=self._task.name, placed=True)

    def _show(self, mistake: AnimatError) -> None:
        if isinstance(self._scene, Simulation):
            self._scene.controller.fail(mistake)
        else:
            self._scene.caption = str(mistake)
            print(mistake, file=sys.stderr, flush=True)


def _saved_at(path: str) -> tuple[int, int] | None:
    try:
        stat = Path(path).stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size


@contextmanager
def recorded(scene: Scene, path: Path, experimenter: str | None) -> Iterator[None]:
    """Record a run at full speed, as a monitor would have heard it in real time."""
    recorder, tap, began_ns = Recorder(path), Tap(), time.time_ns()

    def hear_link() -> None:
        for topic, payload in tap.published:
            recorder.hear(topic, payload, began_ns + round(scene.world.t * 1e9))
        tap.published.clear()

    def hear_log(brick: Any) -> None:
        """The virtual brick's link would drop messages at this speed, but its log has them all."""
        for log in brick.finished_logs():
            for topic, payload, time_ns in messages_of_log(log):
                recorder.hear(topic, payload, began_ns + time_ns)

    with ExitStack() as stack:
        stack.callback(recorder.close)
        if isinstance(scene, Simulation):
            LiveRobot(scene, teacher="person", path=experimenter).connect(tap, paced=False)
            scene.people.append(hear_link)
            stack.callback(hear_link)
            stack.callback(scene.loop.close)
        else:
            stack.callback(hear_log, scene)
        yield
    if recorder.problem:
        raise AnimatError(recorder.problem)
