"""An experiment's design: groups, each a list of phases, each a mix of trials."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import gcd
from random import Random
from typing import Any, Literal, NamedTuple

DELAY_S = 3.0  # From the last onset to the outcome.
SERIAL_S = 1.0  # Between the onsets of A>B.
INTERVAL_S = 30.0  # Between the starts of trials.
REWARD = "reward"  # The outcome of a plain +.

Cues = tuple[str, ...]


class Outcome(NamedTuple):
    """Where the trial gives no `size` or rate `beta`, the settings do. `boost` multiplies β."""

    name: str
    at: float
    size: float | None = None
    beta: float | None = None
    boost: float = 1.0


@dataclass(frozen=True)
class Step:
    """A trial, a probe or a rest. Times are seconds from its start."""

    kind: Literal["trial", "probe", "rest"]
    onsets: tuple[tuple[str, float], ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    rest_s: float = 0.0
    text: str = field(default="", compare=False)

    @cached_property
    def cues(self) -> Cues:
        return tuple(sorted({cue for cue, _ in self.onsets}))

    def for_robot(self) -> dict[str, Any]:
        if self.kind == "rest":
            return {"rest": self.rest_s}
        cues = [list(onset) for onset in self.onsets]
        outcome_at = self.outcomes[0].at if self.outcomes else None
        return {"cues": cues, "outcome_at": outcome_at, "probe": self.kind == "probe"}


@dataclass(frozen=True)
class Phase:
    """So many of each step. Each dialect has its own way to put them in order."""

    counts: tuple[tuple[int, Step], ...] = ()
    order: Literal["interleaved", "blocks", "written"] = "interleaved"
    shuffled: bool = False

    def __len__(self) -> int:
        return sum(count for count, _ in self.counts)

    def steps(self, rng: Random) -> list[Step]:
        blocks = gcd(*(count for count, _ in self.counts)) if self.order == "blocks" else 1
        steps = []
        for _ in range(blocks):
            block = [
                ((k + 0.5) / count, step)
                for count, step in self.counts
                for k in range(count // blocks)
            ]
            if self.order == "interleaved":
                block.sort(key=lambda placed: placed[0])
            if self.shuffled:
                rng.shuffle(block)
            steps += [step for _, step in block]
        return steps


Group = Sequence[Phase]


@dataclass(frozen=True)
class Protocol:
    groups: dict[str, Group]
    dialect: str
    notes: Sequence[str] = ()  # What was passed over in reading it.
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # For each group.
    model: str | None = None  # The one that the file asks for.

    @cached_property
    def steps(self) -> list[Step]:
        """Each step as it is written, without its repeats."""
        return [step for group in self.groups.values() for _, step in counts_of(group)]

    @cached_property
    def cues(self) -> list[str]:
        return sorted({cue for step in self.steps for cue in step.cues})

    @cached_property
    def outcomes(self) -> list[str]:
        return outcomes_in(self.steps)


def counts_of(group: Group) -> list[tuple[int, Step]]:
    return [counted for phase in group for counted in phase.counts]


def outcomes_in(steps: Iterable[Step]) -> list[str]:
    return sorted({outcome.name for step in steps for outcome in step.outcomes}) or [REWARD]


def schedule(group: Group, seed: int) -> list[tuple[int, Step]]:
    """Every step in order, with the number of its phase, from 1."""
    rng = Random(seed)
    return [(number, step) for number, phase in enumerate(group, 1) for step in phase.steps(rng)]


def shown_in(group: Group) -> list[Cues]:
    """Each cue of the group by itself, then each compound."""
    compounds = {step.cues for _, step in counts_of(group) if step.cues}
    singles = {(cue,) for cues in compounds for cue in cues}
    return sorted(singles | compounds, key=lambda cues: (len(cues), cues))


def label(cues: Sequence[str]) -> str:
    """Cues as they are written together: AB, or A(bell)."""
    return "".join(cue if len(cue) == 1 else f"({cue})" for cue in cues)
