"""Starts the scene of `animat sim` with all that goes with it, and ends them in order."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from animat_desktop.commands.sim.building import make_scene
from animat_desktop.maze import Maze
from animat_desktop.monitor.running import ending_signals
from animat_desktop.sim.lessons import lesson_for
from animat_desktop.sim.person import Person
from animat_desktop.sim.scene import Scene

if TYPE_CHECKING:
    from animat_robot.link import Address


@contextmanager
def running(args: argparse.Namespace, maze: Maze, broker: "Address | None") -> Iterator[Scene]:
    """The scene with its people, and with whatever records it. `broker` is the dashboard's."""
    with ExitStack() as stack:
        if broker or args.record:
            from animat_desktop.commands.sim import watching
        if broker and args.brick:
            args.set += [f"broker={broker.host}", f"port={broker.port}"]
        scene = stack.enter_context(_remembering(args, maze))
        stack.enter_context(_ending_between_ticks(scene))
        if broker:
            stack.enter_context(watching.watched(scene, broker, args.speed or 1.0))
        elif args.record:
            stack.enter_context(watching.recorded(scene, args.record))
        followed = args.watch or (args.record and not args.brick)  # Then it has its teacher.
        if not followed and (lesson := lesson_for(scene)):
            Person(scene).follow(lesson)
        yield scene


@contextmanager
def _remembering(args: argparse.Namespace, maze: Maze) -> Iterator[Scene]:
    """The running scene. What it has learned is saved at its end, even on Ctrl-C."""
    if not args.memory:
        with make_scene(args, maze, {}) as scene:
            yield scene
        return
    from animat_desktop.memory_lock import locked_memory

    with locked_memory(args.memory) as store:
        scene = make_scene(args, maze, store.load())
        for notice in store.notices:
            print(notice, file=sys.stderr)
        try:
            with scene:
                yield scene
        finally:
            if scene.world.t:  # It has run.
                store.replace(scene.records())


@contextmanager
def _ending_between_ticks(scene: Scene) -> Iterator[None]:
    """Ctrl-C, SIGTERM or a closed terminal must not leave a lesson half learned."""

    def interrupt() -> None:
        raise KeyboardInterrupt

    def put_off(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A second one does not wait.
        scene.people.append(interrupt)

    with ExitStack() as stack:
        for number in ending_signals():
            stack.callback(signal.signal, number, signal.signal(number, put_off))
        yield
