"""A whole protocol, from a file or from typed phases, in whichever dialect it is written."""

import os.path
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from animat.errors import AnimatError, unknown
from animat.mind import OBSTACLE
from animat.parameters import Parameter
from animat_desktop.lab.conditioning import palms, parameters
from animat_desktop.lab.conditioning.compounds import cue_letters, refuse_words
from animat_desktop.lab.conditioning.design import REWARD, Group, Protocol, schedule
from animat_desktop.lab.conditioning.layout import Cell, Layout, looks_like_phase, read_layout
from animat_desktop.lab.conditioning.notation import DIALECTS, MAX_TRIALS, Notation, calmr_outcomes
from animat_desktop.lab.parameters import read_settings
from animat_desktop.text_files import blaming, plain, read_text

#: A file, a table's text, one group's phases, or each group's phases by its name.
Design = str | Path | Sequence[str] | Mapping[str, str | Sequence[str]]
#: The parameters of a user's own models, which a file may set too.
Own = Mapping[str, Parameter] | None

_CALMR = re.compile(r"\((?i:US)(\d*|_\w+)\)|^\s*!|^[^+-]*>\s*\([^()]+\)\s*(/[^+-]*)?$")
_NAME = re.compile(r"[^\s,;()]+")
_PARTED_AS_IN_PALMS = re.compile(r"^ *[^|\s][^|\r\n]*\|", re.MULTILINE)


def file_of(design: Design) -> Path | None:
    """The design's file, or None if it is typed."""
    if not isinstance(design, str | Path):
        return None
    # Path.exists() fails on a phase that is too long to be a file's name.
    if isinstance(design, Path) or os.path.exists(design):  # noqa: PTH110
        return Path(design)
    typed = looks_like_phase(first := _phases(design)[0]) or first[:1].isdigit()
    if "\n" not in design and (Path(design).suffix[1:].isalpha() or not typed):
        raise AnimatError(f"There is no file {design[:200]}, nor is it a phase such as 10A+/10B-.")
    return None


def _phases(typed: str) -> list[str]:
    """A | ends a phase. A shell leaves curly quotes on a command that was pasted into it."""
    return [text.strip(' "') for text in plain(typed).split("|")]


def read_protocol(
    design: Design, dialect: str | None = None, own: Own = None, **given: str
) -> Protocol:
    """`given` has settings that replace the file's own, such as `context` and `outcomes`."""
    if path := file_of(design):
        with blaming(path.name):
            implied = "palms" if path.suffix.lower() == ".rw" else None
            return parse_protocol(read_text(path), dialect or implied, own, **given)
    if isinstance(design, str) and "\n" in design:
        return parse_protocol(design, dialect, own, **given)
    layout = Layout()
    groups: Mapping[str, Any] = design if isinstance(design, Mapping) else {"group 1": design}
    for name, phases in groups.items():
        try:
            texts = _phases(phases if isinstance(phases, str) else "|".join(phases))
        except TypeError:
            raise AnimatError(
                "Give a design as a file, as phases, or as a dict of those."
            ) from None
        where = f"{name}, " * isinstance(design, Mapping)
        layout.groups[str(name)] = [Cell(f"{where}phase {k}", t) for k, t in enumerate(texts, 1)]
    if not layout.groups:
        raise AnimatError("The design has no groups.")
    return _read(layout, dialect, own, given)


def parse_protocol(
    text: str, dialect: str | None = None, own: Own = None, **given: str
) -> Protocol:
    """The text of a protocol file."""
    layout = read_layout(text, palms=dialect == "palms")
    protocol = _read(layout, dialect, own, given)
    if dialect is None and protocol.dialect == "animat" and _PARTED_AS_IN_PALMS.search(text):
        _refuse_if_palms_differs(layout, protocol, own, given)
    return protocol


def robot_trials(text: str) -> list[dict[str, Any]]:
    """What a robot is sent, for typed phases."""
    protocol = read_protocol([text], "animat")
    sized = any(each.size not in (None, 1) for step in protocol.steps for each in step.outcomes)
    if sized or protocol.outcomes not in ([REWARD], [OBSTACLE]):
        raise AnimatError("A robot has one outcome, the obstacle, with no size. Write a plain +.")
    return [step.for_robot() for _, step in schedule(protocol.groups["group 1"], seed=0)]


def _read(layout: Layout, dialect: str | None, own: Own, given: Mapping[str, str]) -> Protocol:
    texts = [cell.text for cells in layout.groups.values() for cell in cells]
    typed = {name: {**layout.settings.get(name, {}), **given} for name in layout.groups}
    named = {n for each in typed.values() for n in _NAME.findall(each.pop("outcomes", ""))}
    notation = Notation("calmr" if named and not dialect else _dialect(layout, texts, dialect))
    notation.guessed = not dialect
    if notation.dialect == "calmr":
        notation.outcomes = calmr_outcomes(texts, named, notation.notes)
    elif named:
        raise AnimatError("Only a calmr table has its outcomes named apart. Write 10A+(food).")
    groups: dict[str, Group] = {}
    total, letters = 0, cue_letters(texts)
    for name, cells in layout.groups.items():
        if notation.dialect == "palms" and re.search("/(conf|configural|cc)$", name):
            raise AnimatError(f"{name}: {palms.NO_CONFIGURAL_CUES}")
        groups[name] = phases = []
        context = typed[name].pop("context", None)
        for cell in cells:
            with blaming(cell.where):
                if notation.dialect == "animat":
                    refuse_words(cell.text, letters)
                phases.append(notation.phase(cell.text, cell.shuffled, context))
                total += len(phases[-1])
                if total > MAX_TRIALS:
                    raise AnimatError(f"A protocol can have at most {MAX_TRIALS:,} trials in all.")
        if not any(phases):
            raise AnimatError(f"{name} has no trials. A phase looks like 10A+/10B-.")
    protocol = Protocol(groups, notation.dialect)
    settings, models = {}, set()
    for name, each in typed.items():
        if layout.has_palms_settings:
            theirs = {key[1:]: each.pop(key) for key in list(each) if key.startswith("@")}
            each = palms.translated(theirs, protocol.cues, notation.notes) | each
        models.add(each.pop("model", None))
        settings[name] = read_settings(partial(parameters.find, protocol, own or {}), each)
    if len(models) > 1:
        raise AnimatError("All groups must have the same model. Name it once, above them.")
    return replace(protocol, notes=sorted(notation.notes), settings=settings, model=models.pop())


def _dialect(layout: Layout, texts: list[str], given: str | None) -> str:
    """Ours, unless the protocol has a mark that only another has."""
    if given is not None:
        if given not in DIALECTS:
            raise unknown("dialect", given, DIALECTS)
        return given
    if layout.has_palms_settings:
        return "palms"
    signed = any(re.search("[+-]", re.sub(r"\([^()]*\)", "", t)) for t in texts)
    return "calmr" if not signed and any(map(_CALMR.search, texts)) else "animat"


def _refuse_if_palms_differs(
    layout: Layout, ours: Protocol, own: Own, given: Mapping[str, str]
) -> None:
    try:
        theirs = _read(layout, "palms", own, given)
    except AnimatError:
        return
    for name, cells in layout.groups.items():
        for cell, our, their in zip(cells, ours.groups[name], theirs.groups[name], strict=True):
            if not our.shuffled and our.steps(Random(0)) != their.steps(Random(0)):
                raise AnimatError(
                    f"{cell.where}: {cell.text[:40]!r} is interleaved in our notation, but runs "
                    "as written in PALMS. Give --dialect animat or --dialect palms."
                )
