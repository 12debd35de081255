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
        scene = stack.enter_context(_remembering(setup, args.memory))
        scene.experimenter = experimenter_for(scene, setup.experimenter)
        stack.enter_context(_ending_between_ticks(scene))
        if broker:
            scene.speed = args.speed or 1.0
            stack.enter_context(watching.watched(scene, broker, setup.experimenter))
        elif args.record:
            stack.enter_context(watching.recorded(scene, args.record, setup.experimenter))
        yield scene


@contextmanager
def _remembering(setup: Setup, memory: Path | None) -> Iterator[Scene]:
    """The running scene. What it has learned is saved at its end, even on Ctrl-C."""
    if not memory:
        with setup.scene() as scene:
            yield scene
        return
    from animat_desktop.memory_lock import locked_memory

    with locked_memory(memory) as store:
        scene = setup.scene(store.load())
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
