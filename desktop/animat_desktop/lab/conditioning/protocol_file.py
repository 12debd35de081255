"""A whole protocol, from a file or from typed phases, in whichever dialect it is written."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from animat.errors import AnimatError, unknown
from animat_desktop.lab.conditioning.design import Group, Protocol, schedule
from animat_desktop.lab.conditioning.layout import Cell, Layout, read_layout
from animat_desktop.lab.conditioning.notation import DIALECTS, MAX_TRIALS, Notation
from animat_desktop.lab.conditioning.words import cue_letters, refuse_words
from animat_desktop.typed import blaming, read_text


def read_protocol(path: str | Path, dialect: str | None = None) -> Protocol:
    path = Path(path)
    with blaming(path.name):
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
            raise AnimatError("Save the sheet as CSV UTF-8 first.")
        implied = "palms" if path.suffix.lower() == ".rw" else None
        return parse_protocol(read_text(path), dialect or implied)


def parse_protocol(text: str, dialect: str | None = None) -> Protocol:
    """The text of a protocol file."""
    layout = read_layout(text, palms=dialect == "palms")
    protocol = _read(layout, dialect)
    if dialect is None and layout.barred and protocol.dialect == "animat":
        _refuse_if_palms_differs(layout, protocol)
    return protocol


def parse_phases(phases: Sequence[str], dialect: str | None = None) -> Protocol:
    """One group. A | also ends a phase."""
    texts = [text for phase in phases for text in phase.split("|")]
    cells = [Cell(f"phase {number}", text) for number, text in enumerate(texts, 1)]
    return _read(Layout({"group 1": cells}), dialect)


def robot_trials(group: str | Group, seed: int = 0) -> list[dict[str, Any]]:
    """What a robot is sent, for typed phases or for one of a protocol's groups."""
    if isinstance(group, str):
        (group,) = parse_phases([group]).groups.values()
    return [step.for_robot() for _, step in schedule(group, seed)]


def _read(layout: Layout, dialect: str | None) -> Protocol:
    notation = Notation(_dialect(layout, dialect))
    groups: dict[str, Group] = {}
    total = 0
    cues = cue_letters(cell.text for cells in layout.groups.values() for cell in cells)
    for name, cells in layout.groups.items():
        groups[name] = phases = []
        for cell in cells:
            with blaming(cell.where):
                if notation.dialect == "animat":
                    refuse_words(cell.text, cues)
                phases.append(notation.phase(cell.text, cell.shuffled))
                total += len(phases[-1])
                if total > MAX_TRIALS:
                    raise AnimatError(f"A protocol can have at most {MAX_TRIALS:,} trials in all.")
        if not any(phases):
            raise AnimatError(f"{name} has no trials. A phase looks like 10A+/10B-.")
    notes = list(notation.notes)
    if layout.settings:
        notes.append("The @ lines set PALMS's own models, and are not used.")
    steps = (step for group in groups.values() for phase in group for _, step in phase.counts)
    if notation.dialect == "calmr" and all(step.outcome_at is None for step in steps):
        notes.append("No trial has the outcome, which must be written (US).")
    return Protocol(groups, notation.dialect, notes)


def _dialect(layout: Layout, given: str | None) -> str:
    """Ours, unless the protocol has a mark that only another has."""
    if given is not None:
        if given not in DIALECTS:
            raise unknown("dialect", given, DIALECTS)
        return given
    if layout.settings:
        return "palms"
    texts = (cell.text for cells in layout.groups.values() for cell in cells)
    return "calmr" if any(re.search(r"(?i)\(US(_\w+)?\)", text) for text in texts) else "animat"


def _refuse_if_palms_differs(layout: Layout, ours: Protocol) -> None:
    try:
        theirs = _read(layout, "palms")
    except AnimatError:
        return
    for name, cells in layout.groups.items():
        for cell, our, their in zip(cells, ours.groups[name], theirs.groups[name], strict=True):
            if not our.shuffled and our.steps(Random(0)) != their.steps(Random(0)):
                raise AnimatError(
                    f"{cell.where}: {cell.text[:40]!r} is interleaved in our notation, but runs "
                    "as written in PALMS. Give --dialect animat or --dialect palms."
                )
