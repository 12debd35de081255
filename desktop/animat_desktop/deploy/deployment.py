"""One deploy: name the brick, copy the program, switch to it, test it, and perhaps start it."""

import io
import json
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from animat.errors import AnimatError
from animat.version import __version__
from animat_desktop import roster
from animat_desktop.bundle import ON_BRICK, program_files
from animat_desktop.deploy.brick import Brick
from animat_desktop.deploy.classroom import say
from animat_desktop.deploy.route import Reception, Route
from animat_robot.settings import BY_NAME
from animat_robot.storage import SETTINGS_FILE, ini
from animat_robot.tasks import FOLDER


@dataclass
class Deployment:
    route: Route
    reception: Reception | None  # None for no self-test.
    settings: dict[str, Any]  # For each robot.ini.
    start: bool
    progress: "tqdm[Any]"  # It counts bricks, in fractions.
    task_files: dict[str, bytes]

    def __post_init__(self) -> None:
        self._files = program_files() | self.task_files
        self._files["install.py"] = (ON_BRICK / "install.py").read_bytes()
        if (broker := self.route.broker) and broker.ca_file:
            self._files["broker.crt"] = Path(broker.ca_file).read_bytes()

    async def __call__(self, brick: Brick) -> None:
        old = ini.parse(await brick.read(SETTINGS_FILE, ini.MAX_BYTES))
        name = self._name(brick, old.name)
        tunnel = self.route.uses_tunnel(brick)
        brick.remember(name, bool(brick.known and brick.known.tunnel))
        link = self.route.settings(brick, old)
        if await brick.stop():
            say(name, "stopped the running program")
        settings = link | self.settings
        await self._install(brick, settings if name == old.name else settings | {"name": name})
        brick.remember(name, tunnel)
        if self.reception:
            self.progress.set_postfix_str("self-test")
            await self.reception.expect(brick, link)
            await brick.do("self_test", on_line=lambda line: say(name, line))
        if self.start:
            self.progress.set_postfix_str("starting")
            await brick.do("start")
        say(name, "running" if self.start else "ready. Start it in File Browser: animat/main.py")

    def _name(self, brick: Brick, on_card: str) -> str:
        """The name asked for, or the card's, or the one that the brick had, or a new one."""
        name = str(self.settings.get("name", on_card))
        owner = roster.named(name)
        if owner and owner.serial != brick.serial:
            if "name" in self.settings:
                raise AnimatError(
                    f"Another brick is called {name}. Choose another name, "
                    "or free this one with --forget."
                )
            say(brick.name, f"its card has the name of another brick, {name}, so it is renamed")
        elif name and name != BY_NAME["name"].default:
            return name
        return brick.known.name if brick.known else roster.new_name(brick.serial)

    async def _install(self, brick: Brick, settings: dict[str, Any]) -> None:
        modules = [n for n in self._files if n.endswith(".py") and not n.startswith(FOLDER + "/")]
        plan = {"modules": modules, "settings": settings}
        files = {**self._files, "plan.json": json.dumps(plan).encode()}
        archive = _archive(files)
        say(
            brick.name,
            f"copying animat {__version__} ({len(archive) // 1000} kB) to {brick.address}",
        )
        step = 0.99 / (len(files) + len(plan["modules"]))

        def advance(line: str) -> None:  # The brick prints a line for each file, at each stage.
            stage = "copying" if line in files else "compiling"
            self.progress.set_postfix_str(stage, refresh=False)
            self.progress.update(step)

        await brick.do("receive", send=archive, on_line=advance)


def _archive(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, contents in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return buffer.getvalue()
