"""The investigations of section 8, beside the figures that the paper reports."""

from dataclasses import replace
from statistics import mean

from animat import ExpectancyAgent
from animat_desktop.lab.expectancy.shipped import (
    Groups,
    example,
    first_trials,
    from_example,
    typical,
)
from animat_desktop.lab.grid.figures import cost_record, goals_by
from animat_desktop.lab.grid.log import GAVE_UP, REACHED, Run
from animat_desktop.lab.report.contents import Chapter, Figure, Finding, MazeFigure, Series
from animat_desktop.lab.report.seeds import measured
from animat_desktop.maze import Maze

TOLERANCE = 0.2
INDIVIDUALS = 10


def _fully_explored(name: str, runs: list[Run], shut: int = 0) -> list[Run]:
    """The runs whose random walk reached every cell; `shut` doors could not be entered."""
    cells = len(Maze.parse(example(name).maze).free_cells()) - shut
    return [run for run in runs if len(run.phases["exploring"].visited) == cells]


def _unexplored(name: str, runs: list[Run], shut: int = 0) -> list[str]:
    missed = len(runs) - len(_fully_explored(name, runs, shut))
    note = f"In {missed} of {len(runs)} seeds the 1,000 random steps left a cell or more unvisited."
    return [note] if missed else []


def _policy_map(name: str, caption: str, run: Run, phase: str) -> MazeFigure:
    return MazeFigure(name, caption, run.phases[phase].maze, run.phases[phase].policy)


def _blocked_link(run: Run) -> Series:
    """Figure 5's second series: Ce of the link through door B, which the paper calls H14."""
    bump = next(each for each in run.decisions if each.blocked and each.reason == "route")
    link = ExpectancyAgent([bump.action], "paper", None, **run.parameters_at(0))
    steps, costs = [], []
    for decision in run.decisions:  # A link learns from its own tries alone, so repeat those.
        if decision.goal:
            steps.append(decision.step)
            costs += [each["ce"] for each in link.links() if each["outcome"] == "beyond"] or [None]
        if (decision.signs, decision.action) == (bump.signs, bump.action):
            link.sense("door")
            link.act()
            link.sense("door" if decision.blocked else "beyond")
    return Series("the link through B", steps, costs, style="points")


def _detour(groups: Groups) -> Chapter:
    runs = groups[""]
    direct, blocked, again = (first_trials(runs, name) for name in ("open", "blocked", "again"))
    first, then = ([trial.steps for trial in trials] for trials in (direct, again))
    tries = [trial.door_attempts for trial in blocked]
    persists = "It persists at the block, then turns away"
    findings = [
        measured("It takes the shorter route", "10 steps", first, (10, 10), "steps"),
        measured(persists, "12 attempts", tries, (11, 14), "attempts"),
        measured("Next time it goes straight through A", "16 steps", then, (16, 16), "steps"),
    ]
    run = typical("investigation-1", runs, "blocked")
    who = f"(seed {run.seed})"
    profile = cost_record("witkowski-5", f"Figure 5 {who}: the estimated cost on each run.", run)
    figures: list[Figure | MazeFigure] = [
        _policy_map(
            "witkowski-4-open", f"Figure 4 {who}: each cell's action and cost.", run, "open"
        ),
        _policy_map("witkowski-4-blocked", "The same map after the block at B.", run, "blocked"),
        replace(profile, series=[profile.series[0], _blocked_link(run)], log_y=False),
    ]
    return Chapter(findings, figures, notes=_unexplored("investigation-1", runs))


def _extinction(claim: str, paper: float, runs: list[Run]) -> tuple[Finding, list[str]]:
    trials = first_trials(runs, "blocked")
    steps = [trial.steps for trial in trials if trial.outcome == GAVE_UP]
    within = (round(paper * (1 - TOLERANCE)), round(paper * (1 + TOLERANCE)))
    finding = measured(claim, f"{paper:,} steps, mean of 10", steps, within, "steps")
    notes = [f"Our mean is {mean(steps):,.0f} steps."] if steps else []
    if never := [
        str(run.seed) for run, t in zip(runs, trials, strict=True) if t.outcome != GAVE_UP
    ]:
        notes.append(
            f"Seeds {', '.join(never)} had learned no route to give up, so they have no time to "
            "extinction and are not in the median."
        )
    return finding, notes


def _extinction_record(number: int, caption: str, run: Run) -> Figure:
    name, caption = (
        f"witkowski-{number}",
        f"Figure {number} (seed {run.seed}): {caption}",
    )
    blocked = replace(run, decisions=[each for each in run.decisions if each.phase == "blocked"])
    omega = run.parameters_at(0)["cancellation_level"]
    return replace(
        cost_record(name, caption, blocked), levels=[(omega, "Ω: the goal is cancelled")]
    )


def _single_path(groups: Groups) -> Chapter:
    runs = groups[""]
    finding, notes = _extinction("The goal is extinguished", 870.9, runs)
    caption = "the cost climbs to each break point, and the rests between grow longer."
    figure = _extinction_record(6, caption, typical("investigation-2", runs, "blocked"))
    note = " ".join(notes + _unexplored("investigation-2", runs, shut=1))
    return Chapter([finding], [figure], notes=[note])


def _dual_path(groups: Groups) -> Chapter:
    runs = groups[""]
    finding, notes = _extinction("Two routes take longer to give up", 1443.2, runs)
    run = typical("investigation-3", _fully_explored("investigation-3", runs) or runs, "blocked")
    whole = _extinction_record(8, "extinction of both routes.", run)
    cost = whole.series[0]
    end = [*cost.y, None].index(None)
    detail = Figure(
        "witkowski-9",
        "Figure 9: the first goal-directed period. The cost rises at one door, and falls "
        "on the way to the other.",
        "step",
        "cost",
        [replace(cost, x=cost.x[:end], y=cost.y[:end])],
    )
    note = " ".join(notes + _unexplored("investigation-3", runs))
    return Chapter([finding], [whole, detail], notes=[note])


def _blocking(groups: Groups) -> Chapter:
    runs = groups[""]
    found = [
        any(t.outcome == REACHED and "A" in t.doors_passed for t in run.trials_in("through-A"))
        for run in runs
    ]
    share = 100 * mean(found)
    claim = "Some find the new path, and some do not"
    shown, test = 35 <= share <= 85, "from 35% to 85%"
    finding = Finding(claim, "6 of 10", share, shown, "%", test=test, source="paper")
    times = range(0, 3001, 10)
    curves = [
        Series("found A" if lucky else "did not", times, goals_by(run, times))
        for run, lucky in list(zip(runs, found, strict=True))[:INDIVIDUALS]
    ]
    caption = f"Figure 7: the first {len(curves)} seeds, one curve each."
    marks = [(1000, "B shuts, A opens")]
    return Chapter(
        [finding], [Figure("witkowski-7", caption, "step", "goals reached", curves, marks=marks)]
    )


EXPERIMENTS = [
    from_example(
        "investigation-1",
        "Investigation 1: a detour",
        "After 1,000 random steps with no goal, the animat is sent from S to G three times. Door "
        "B, on the shorter route, is shut before the second run.",
        _detour,
    ),
    from_example(
        "investigation-2",
        "Investigation 2: extinction",
        "The only route is learned and then blocked. The animat persists up to its break point, "
        "explores, returns, and at last gives up.",
        _single_path,
    ),
    from_example(
        "blocking-task",
        "The blocking task",
        "The animat earns goals through door B for 1,000 steps. Then B shuts and A opens, which "
        "it can discover only in an unvalenced period.",
        _blocking,
    ),
    from_example(
        "investigation-3",
        "Investigation 3: two routes",
        "Both routes are learned, and both are blocked. The animat scuttles between them.",
        _dual_path,
    ),
]
