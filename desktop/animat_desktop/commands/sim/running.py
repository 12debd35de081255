"""Starts the scene of `animat sim` with all that goes with it, and ends them in order."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from animat_desktop.lab.tasks.setup import Setup
from animat_desktop.monitor.running import ending_signals
from animat_desktop.sim.experimenters.choice import experimenter_for
from animat_desktop.sim.scene import Scene

if TYPE_CHECKING:
    from animat_robot.link import Address


@contextmanager
def running(args: argparse.Namespace, setup: Setup, broker: "Address | None") -> Iterator[Scene]:
    """The scene with its experimenter, and whatever records it. `broker` is the dashboard's."""
    with ExitStack() as stack:
        if broker or args.record:
            from animat_desktop.commands.sim import watching
        if broker and args.brick:
            link = {"broker": broker.host, "port": str(broker.port)}
            setup = replace(setup, settings={**setup.settings, **link})
        scene = _remembering(stack, setup, args.memory) if args.memory else setup.scene()
        stack.enter_context(scene)
        scene.experimenter = experimenter_for(scene, setup.experimenter)
        _end_between_ticks(stack, scene)
        if broker:
            scene.speed = args.speed or 1.0
            stack.enter_context(watching.watched(scene, broker, setup.experimenter))
        elif args.record:
            stack.enter_context(watching.recorded(scene, args.record, setup.experimenter))
        yield scene


def _remembering(stack: ExitStack, setup: Setup, memory: Path) -> Scene:
    """What it has learned is saved at its end, even on Ctrl-C, unless it has never run."""
    from animat_desktop.memory_lock import locked_memory

    store = stack.enter_context(locked_memory(memory))
    scene = setup.scene(store.load())
    for notice in store.notices:
        print(notice, file=sys.stderr)
    stack.callback(lambda: scene.world.t and store.replace(scene.records()))
    return scene


def _end_between_ticks(stack: ExitStack, scene: Scene) -> None:
    """Ctrl-C, SIGTERM or a closed terminal must not leave a lesson half learned."""

    def interrupt() -> None:
        raise KeyboardInterrupt

    def put_off(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A second one does not wait.
        scene.people.append(interrupt)

    for number in ending_signals():
        stack.callback(signal.signal, number, signal.signal(number, put_off))
