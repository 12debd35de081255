"""Runs a scene to its end, and says how the robot did."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from tqdm import tqdm

from animat_desktop.sim.judge import Judge
from animat_desktop.sim.physics.room import Room
from animat_desktop.sim.scene import Scene
from animat_robot.controller import FAILED, FINISHED

IDLE_S = 900  # A foraging robot that has not changed cell for this long is not going to.
SHOWN_TRIALS, SHOWN_NOTICES = 12, 8


def of_moves(scene: Scene, moves: int | None, seconds: float) -> dict[str, Any]:
    world = scene.world
    judge = Judge(world, scene.telemetry, scene.settings.goal)
    stopped = None
    with tqdm(total=moves, unit=" moves", leave=False, disable=None, delay=1) as progress:
        while judge.moves != moves and world.t < seconds and not stopped:
            scene.tick()
            judge.watch()
            if judge.moves > progress.n:
                progress.update()
            if world.t - judge.last_move_t > IDLE_S:
                stopped = f"no move for {IDLE_S} s; the robot is {scene.telemetry()['mode']}"
    routes = [route for _, route in judge.goals]
    return judge.report() | {
        "first_goal_seconds": round(judge.goals[0][0], 1) if routes else None,
        "last_route": routes[-1] if routes else None,
        "shortest_route": judge.shortest_route(),
        "stopped_early": stopped,
    }


def of_trials(scene: Scene, seconds: float) -> dict[str, Any]:
    for _ in tqdm(range(round(seconds)), unit=" s", leave=False, disable=None, delay=1):
        scene.run(1)
        telemetry = scene.telemetry()
        if telemetry["state"] != "running" and telemetry["mode"] in (FAILED, FINISHED):
            break
    predictions: dict[str, list[float]] = {}
    for event in scene.events:
        if event["kind"] == "settled" and event["cues"]:
            trial = f"{'+'.join(event['cues'])} -> {event['outcome']}"
            predictions.setdefault(trial, []).append(event["p_after"])
    return {
        "wall_contacts": scene.world.chassis.wall_contacts,
        "robot_seconds": round(scene.world.t, 1),
        "predictions": predictions,
        **{name: value for name, value in telemetry.items() if name.startswith("plot.")},
    }


def room_lines(room: Room) -> Iterator[str]:
    for each in fields(room):
        value = getattr(room, each.name)
        shown = value if isinstance(value, str) else f"{value:.4g}"
        yield f"{each.name:<17}{shown:<10}{each.metadata['meaning']}"


def lines(report: dict[str, Any]) -> Iterator[str]:
    for name, value in report.items():
        if isinstance(value, dict) and not value:
            continue
        if isinstance(value, dict):
            yield f"{name} after each of the latest trials"
            for cue, chances in sorted(value.items()):
                yield f"  {cue:<24}{' '.join(f'{p:.2f}' for p in chances[-SHOWN_TRIALS:])}"
        elif isinstance(value, list):
            yield from (f"{'the robot said':<20}{text}" for text in value[:SHOWN_NOTICES])
        elif value is not None:
            value = round(value, 4) if isinstance(value, float) else value
            yield f"{name.replace('_', ' '):<19} {value}"
