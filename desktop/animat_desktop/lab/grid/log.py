"""What is noted of one animat's run through a schedule."""

from bisect import bisect_left
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from animat_desktop.maze import Cell

REACHED, GAVE_UP, UNFINISHED, WRONG = "reached", "gave up", "unfinished", "wrong"


class Decision(NamedTuple):
    step: int
    phase: str
    row: int
    col: int
    signs: str
    action: str
    reason: str
    period: str
    goal: str | None
    cost: float | None
    vbp: float | None
    blocked: bool
    pressed: bool
    reached: str


@dataclass(slots=True)
class Trial:
    """From the setting of a goal to its end. It belongs to the phase of its last step."""

    trial: int = 0
    phase: str = ""
    goal: str = ""
    outcome: str = UNFINISHED
    end_step: int = 0
    steps: int = 0
    shortest: int | None = None
    door_attempts: int = 0
    doors_passed: str = ""
    presses: int = 0
    pellets: int = 0
    # These are None unless there is a choice: of two or more sites, or of two or more levers.
    first_choice: str | None = None
    correct: int | None = None  # 1 if the first site entered held the goal, else 0.
    errors: int | None = None  # First entries to a site that did not hold the goal.
    re_entries: int | None = None  # Further entries to a site that did not hold it.
    entries: list[str] = field(default_factory=list)
    lever_presses: dict[str, int] = field(default_factory=dict)


@dataclass
class Phase:
    """Totals over a phase, and the state in which it left the animat."""

    name: str
    start_step: int
    steps: int = 0
    presses: list[int] = field(default_factory=list)  # The step of each.
    links: int = 0
    links_to_goal: int = 0
    visited: set[Cell] = field(default_factory=set)
    maze: str = ""
    policy: list[tuple[int, int, float, str]] = field(default_factory=list)


@dataclass
class Run:
    """Decisions, and the policy maps of a small maze, are noted only in a traced run."""

    seed: int
    preset: str
    group: str | None = None
    # As they were set after so many steps.
    parameters: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    phases: dict[str, Phase] = field(default_factory=dict)
    trials: list[Trial] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    def parameters_at(self, step: int) -> dict[str, Any]:
        later = bisect_left(self.parameters, step, key=itemgetter(0))
        return self.parameters[max(later - 1, 0)][1]

    def trials_in(self, phase: str) -> list[Trial]:
        return [trial for trial in self.trials if trial.phase == phase]
