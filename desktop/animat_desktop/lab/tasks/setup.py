"""A robot in its room, as the options of `animat sim` and the keywords of `lab.sim` describe it."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from animat.errors import AnimatError, unknown
from animat_desktop.maze import Maze, open_floor, place
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot import catalogue, tasks
from animat_robot.settings import Settings
from animat_robot.storage import ini
from animat_robot.tasks.walker import START_NOTE

PARTS = ("reader", "colour", "gyro", "touch", "infrared", "arm", "no-sonar", "home")
HOME_PARTS = ("infrared", "colour", "touch", "arm")
HOME_SIZES = {"wheel_mm": "43.2", "track_mm": "128", "width_mm": "150"}
MAX_TASKS, MAX_MOVES, MAX_SECONDS, MAX_NOISE = 100, 1_000_000, 7 * 24 * 3600, 5


@dataclass(frozen=True)
class Setup:
    """`maze` is a maze's text. `settings` are those of robot.ini, as they would be typed there."""

    maze: str | None = None
    task: str = "forage"
    experimenter: str | None = None
    seed: int = 1
    moves: int | None = None
    seconds: float | None = None
    kit: str = "reader"
    floor_tags: bool = False
    noise: float = 1.0
    brick: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    room: Mapping[str, object] = field(default_factory=dict)
    faults: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_range("moves", self.moves, 1, MAX_MOVES)
        check_range("seconds", self.seconds, 1, MAX_SECONDS)
        check_range("noise", self.noise, 0, MAX_NOISE)

    def scene(self, records: dict[str, Any] | None = None) -> Scene:
        """It has no experimenter yet. Enter it to start the robot."""
        task, records = tasks.find(self.task), records or {}
        if self.moves and not task.on_floor:
            raise AnimatError(f"{task.name} does not move from cell to cell. Give it --seconds.")
        bare = Maze.load("sutton") if task.on_floor else open_floor()
        maze = Maze.parse(self.maze) if self.maze else bare
        settings, kit = self._rover(maze, task)
        if task.on_floor and maze.start:
            records[f"n:{START_NOTE}"] = place(maze.start)
        arguments = maze, settings, self.seed, self.noise, kit, records, self.room
        scene = _on_virtual_brick(*arguments) if self.brick else Simulation(*arguments)
        if scene.world.on_floor and settings.goal == "food":
            if maze.goal and not scene.world.senses_food:
                settings.set("goal", place(maze.goal))
            elif not (self.experimenter or maze.has("food")):
                settings.set("goal", "none")
                settings.set("after_goal", "roam")
        if self.floor_tags:
            scene.world.lay_places(maze.free_cells())
        for fault in self.faults:
            scene.world.inject(fault)
        return scene

    def _rover(self, maze: Maze, task: catalogue.Task) -> tuple[Settings, Kit]:
        parts = set(self.kit.lower().replace(",", " ").split()) - {"none"}
        if strange := parts.difference(PARTS):
            raise unknown("part", min(strange), [*PARTS, "none"])
        values = dict(self.settings)
        if "home" in parts:
            parts, values = parts.union(HOME_PARTS), HOME_SIZES | values
        has_sonar = not parts & {"no-sonar", "infrared"}
        if maze.rounded and (task.on_floor or values.setdefault("floor", "tape").lower() != "tape"):
            raise AnimatError("Round corners are for a task that follows tape, and takes no steps.")
        needs_tape = task.on_floor and not has_sonar
        if needs_tape and values.setdefault("floor", "tape").lower() == "walls":
            raise AnimatError("A maze of walls needs the ultrasonic sensor. Use --set floor=tape.")
        if maze.named:  # The owner would mount the sensors to read what lies there.
            values = {"reader_faces": "floor", "colour_faces": "floor"} | values
        settings = ini.parse(ini.updated(ini.template(), values)) if values else Settings()
        settings.set("task", self.task)
        if settings.broker and not self.brick:
            message = "This run would send nothing to a broker. Add --brick, or leave it out."
            raise AnimatError(message)
        if settings.floor == "tape" or maze.has("cards"):
            parts.add("colour")
        if has_sonar:
            parts.add("sonar")
        kit = Kit(**{part.name: part.name in parts for part in fields(Kit)})
        if self.floor_tags and not kit.reader:
            raise AnimatError("Place tags need a reader. Add reader to --kit.")
        for kind, name in maze.named.values():
            if not (kit.reader or (kit.colour and kind != "tags")):
                raise AnimatError(f"This kit cannot read the maze's {name}. Add reader to --kit.")
        return settings, kit


def task_files(given: Sequence[str], experimenter: str | None) -> list[str]:
    """The tasks, each once. A folder stands for the .py files in it, but for the experimenter."""
    if experimenter and not Path(experimenter).is_file():
        raise AnimatError(f"There is no experimenter file {experimenter}.")
    found = []
    for name in given:
        if name.lower() in catalogue.NAMES or not Path(name).is_dir():
            found.append(catalogue.checked_task(name.strip()))
            continue
        for path in (each.path for each in tasks.listed(name) if each.path):
            if not (experimenter and Path(path).resolve() == Path(experimenter).resolve()):
                found.append(path)
    if not 0 < len(found) <= MAX_TASKS:
        raise AnimatError(f"Give from 1 to {MAX_TASKS} tasks, not {len(found)}.")
    return list(dict.fromkeys(found))


def _on_virtual_brick(*arguments: Any) -> Scene:
    if sys.platform != "linux":
        raise AnimatError("The virtual brick needs Linux. Leave out --brick.")
    from animat_desktop.virtual_brick.simulation import BrickSimulation

    return BrickSimulation(*arguments)


def check_range(option: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise AnimatError(f"--{option} must be from {low} to {high:,}, not {value}.")
