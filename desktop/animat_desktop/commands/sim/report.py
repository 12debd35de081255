"""The report of one run, and its room, as lines of text."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from animat_desktop.sim.physics.room import Room

SHOWN_TRIALS, SHOWN_NOTICES = 12, 8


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
            for what, values in sorted(value.items()):
                shown = (f"{x:.2f}" if isinstance(x, float) else str(x) for x in values)
                yield f"  {what:<23} {' '.join([*shown][-SHOWN_TRIALS:])}"
        elif isinstance(value, list):
            yield from (f"{'the robot said':<20}{text}" for text in value[:SHOWN_NOTICES])
        elif value is not None:
            value = round(value, 4) if isinstance(value, float) else value
            yield f"{name.replace('_', ' '):<19} {value}"
