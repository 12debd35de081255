"""Builds the robot and its room that the options of `animat sim` describe."""

import argparse
import sys
from dataclasses import fields
from typing import Any

from animat.errors import AnimatError, unknown
from animat_desktop.maze import Maze, place
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot import tasks
from animat_robot.settings import Settings
from animat_robot.storage import ini
from animat_robot.tasks.walker import START_NOTE

PARTS = ("reader", "colour", "gyro", "touch", "infrared", "arm", "no-sonar", "home")
HOME_PARTS = ("infrared", "colour", "touch", "arm")
HOME_SIZES = {"wheel_mm": "43.2", "track_mm": "128", "width_mm": "150"}


def make_scene(args: argparse.Namespace, maze: Maze, records: dict[str, Any]) -> Scene:
    """The robot in its room, as the options describe them. Enter it to start the robot."""
    settings, kit = _rover(args, maze)
    if tasks.find(args.task).on_floor and maze.start:
        records[f"n:{START_NOTE}"] = place(maze.start)
    arguments = maze, settings, args.seed, args.noise, kit, records, _assigned("--room", args.room)
    scene: Scene
    if args.brick:
        if sys.platform != "linux":
            raise AnimatError("The virtual brick needs Linux. Leave out --brick.")
        from animat_desktop.virtual_brick.simulation import BrickSimulation

        scene = BrickSimulation(*arguments)
    else:
        scene = Simulation(*arguments)
    if scene.world.on_floor and settings.goal == "food":
        if maze.goal is None:
            settings.set("goal", "none")
            settings.set("after_goal", "roam")
        elif not scene.world.senses_food:
            settings.set("goal", place(maze.goal))
    if args.floor_tags:
        scene.world.lay_places(maze.free_cells())
    for fault in args.fault:
        scene.world.inject(fault)
    return scene


def _assigned(option: str, assignments: list[str]) -> dict[str, str]:
    values = {}
    for assignment in assignments:
        name, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise AnimatError(f"{option} takes NAME=VALUE, not {assignment[:60]!r}.")
        values[name.lower()] = value
    return values


def _rover(args: argparse.Namespace, maze: Maze) -> tuple[Settings, Kit]:
    parts = set(args.kit.lower().replace(",", " ").split()) - {"none"}
    if strange := parts.difference(PARTS):
        raise unknown("part", min(strange), [*PARTS, "none"])
    values = _assigned("--set", args.set)
    if "home" in parts:
        parts, values = parts.union(HOME_PARTS), HOME_SIZES | values
    on_floor, has_sonar = tasks.find(args.task).on_floor, not parts & {"no-sonar", "infrared"}
    if on_floor and not has_sonar and values.setdefault("floor", "tape").lower() == "walls":
        raise AnimatError("A maze of walls needs the ultrasonic sensor. Use --set floor=tape.")
    settings = ini.parse(ini.updated(ini.template(), values)) if values else Settings()
    settings.set("task", args.task)
    settings.set("preset", args.preset or settings.preset)
    if settings.broker and not args.brick:
        raise AnimatError("This run would send nothing to a broker. Add --brick, or leave it out.")
    if settings.floor == "tape":
        parts.add("colour")
    if has_sonar:
        parts.add("sonar")
    kit = Kit(**{part.name: part.name in parts for part in fields(Kit)})
    if args.floor_tags and not kit.reader:
        raise AnimatError("Place tags need a reader. Add reader to --kit.")
    if tasks.find(args.task).person and not (kit.reader or kit.colour):
        raise AnimatError("This run uses tags or cards. Add reader or colour to --kit.")
    return settings, kit
