"""Runs an experimenter's coroutine, one tick at a time, and catches the mistakes in a file."""

import ast
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

from animat.errors import AnimatError
from animat_desktop.sim.experimenters.room import Room, Score
from animat_desktop.sim.scene import Scene
from animat_robot.tasks import read_source
from animat_robot.tasks.needs import full_name, imported
from animat_robot.tasks.syntax import Refused
from animat_robot.tasks.task_file import TaskFile

Result = TypeVar("Result")


class Experimenter:
    """`main` is called with the room. `trials` has a row for each score, and `name` says who."""

    def __init__(
        self, scene: Scene, main: Callable[[Room], Coroutine[None, None, Any]], name: str = ""
    ) -> None:
        self.name, self._main = name, main
        self.trials: list[dict[str, Score]] = []
        self.room = Room(scene, self.trials)
        self.ended = False
        self.result: Any = None
        self.error: AnimatError | None = None
        self._coroutine: Coroutine[None, None, Any] | None = None

    def step(self) -> None:
        if self.ended:
            return
        self._coroutine = self._coroutine or self._main(self.room)
        try:
            if self._coroutine.send(None) is not None:
                raise AnimatError("Only the room's own calls can be awaited, such as room.wait(1).")
        except StopIteration as end:
            self.ended, self.result = True, end.value


class ExperimenterFile(Experimenter):
    """A user's own. A mistake ends it, and is kept as its `error`, with the file and the line."""

    def __init__(self, scene: Scene, path: str) -> None:
        self._file = TaskFile(path, "room")
        super().__init__(scene, lambda room: self._load()(room), Path(path).name)

    def _load(self) -> Any:
        """The computer's own clock means nothing in the room, so a wait by it is refused."""
        main = self._file.load()
        nodes = list(ast.walk(ast.parse(read_source(self._file.path))))
        imports = imported(nodes)
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            if full_name(call.func, imports) in ("time.sleep", "asyncio.sleep"):
                raise Refused(
                    call.lineno, "This lets no robot time pass. Await room.wait(seconds)."
                )
        return main

    def step(self) -> None:
        self._file.loop_began = None
        try:
            super().step()
            self._file.check_awaits()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.ended, self.error = True, self._file.explain(error)


def conduct(
    scene: Scene, main: Callable[..., Coroutine[None, None, Result]], *arguments: Any
) -> Result:
    """Run the scene until `main(room, *arguments)` returns, and give its result."""
    experimenter = Experimenter(scene, lambda room: main(room, *arguments))
    experimenter.step()
    while not experimenter.ended:
        scene.tick()
        experimenter.step()
    result: Result = experimenter.result
    return result
