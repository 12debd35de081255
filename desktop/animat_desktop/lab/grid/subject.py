"""One animat in a grid world: it senses and acts, and its trials and decisions are noted."""

from animat import ExpectancyAgent
from animat.errors import AnimatError
from animat_desktop.lab.grid.log import (
    GAVE_UP,
    REACHED,
    UNFINISHED,
    WRONG,
    Decision,
    Phase,
    Run,
    Trial,
)
from animat_desktop.lab.grid.steps import MAX_STEPS
from animat_desktop.lab.grid.world import FOOD, GridWorld
from animat_desktop.maze import Cell, place

FIRST_PHASE = "start"
MAX_MAPPED_SIDE = 16  # A larger policy map could not be read.


class Subject:
    def __init__(self, agent: ExpectancyAgent, world: GridWorld, run: Run, traced: int) -> None:
        self.agent = agent
        self.world = world
        self.run = run
        run.parameters.append((0, agent.parameters))
        self.wanted: dict[str, Trial] = {}  # The open trials, by their goal's sign.
        self.until_all_eaten = False  # Whether a trial for food goes on after a pellet.
        self._running: list[Trial] = []  # The open trial that has no goal, if there is one.
        self._traced = traced
        self._phase = Phase(FIRST_PHASE, 0)
        self._last_goal: str | None = None
        self._signs: list[str] | None = None  # None until it has looked around where it stands.

    def want(self, goal: str, priority: float = 1.0) -> None:
        sign = self._last_goal = self.world.sign_of(goal)
        self._look()
        self.wanted.setdefault(sign, Trial(goal=goal))
        if self.is_at(goal):
            self.agent.cancel_goal(sign)
            self.wanted[sign].shortest = 0
            self._end_trial(sign, REACHED)
        else:
            self.agent.set_goal(sign, priority)

    def tune(self, name: str, value: float) -> None:
        self.agent.tune(**{name: value})
        self.run.parameters.append((self.world.time, self.agent.parameters))

    def is_at(self, goal: str) -> bool:
        return goal not in self.world.outcomes and self.world.position in self.world.cells_of(goal)

    def drop_goal(self, sign: str, outcome: str = UNFINISHED) -> None:
        self.agent.cancel_goal(sign)
        self._end_trial(sign, outcome)

    def end_if_wrong(self) -> None:
        """End each trial whose first choice was wrong."""
        for sign in [sign for sign, trial in self.wanted.items() if trial.correct == 0]:
            self.drop_goal(sign, WRONG)

    def drop_goals(self) -> None:
        for sign in list(self.wanted):
            self.drop_goal(sign)

    def carry(self, where: str | None = None) -> None:
        self.world.carry(where)
        self.agent.carried()
        self._signs = None

    def rest(self, steps: int) -> None:
        """Time passes in a bare cage, where nothing is sensed or done."""
        self._count(steps)
        self.agent.rest(steps)
        self.world.time += steps
        self.carry()

    def run_to_an_end(self, limit: int) -> None:
        trial = Trial()
        self._running = [trial]
        while trial.steps < limit and self.world.position not in self.world.ends:
            self.step()
        self._running, trial.correct = [], None  # With no goal, no choice is the right one.
        self._note_trial(trial, REACHED if self.world.position in self.world.ends else UNFINISHED)

    def step(self) -> None:
        agent, world = self.agent, self.world
        self._count(1)
        signs, cell = self._look(), world.position
        trials = [*self.wanted.values(), *self._running]
        for trial in trials:
            if not trial.steps:
                self._begin_trial(trial)
        action = agent.act()
        decision = agent.decision if len(self.run.decisions) < self._traced else None
        world.step(action)
        if world.pressed:
            self._phase.presses.append(world.time)
        for trial in trials:
            self._note_move(trial, cell)
        reached = self._sense()
        if decision:
            mind = tuple(decision[key] for key in ("reason", "period", "goal", "cost", "vbp"))
            before = (world.time, self._phase.name, *cell, " | ".join(signs), action)
            after = (world.bumped is not None, bool(world.pressed), " | ".join(reached))
            self.run.decisions.append(Decision._make(before + mind + after))

    def _count(self, steps: int) -> None:
        if self.world.time + steps > MAX_STEPS:
            raise AnimatError(f"A run is over the limit of {MAX_STEPS:,} steps.")
        self._phase.steps += steps

    def _begin_trial(self, trial: Trial) -> None:
        world = self.world
        if not (self.until_all_eaten and len(world.food) > 1):
            trial.shortest = world.shortest(trial.goal)
        if (trial.goal not in world.outcomes or world.dishes) and len(
            set(world.sites.values())
        ) > 1:
            trial.errors = trial.re_entries = 0
        if len(names := {lever.name for lever in world.levers.values()}) > 1:
            trial.lever_presses = dict.fromkeys(sorted(names), 0)

    def _note_move(self, trial: Trial, before: Cell) -> None:
        world, maze = self.world, self.world.maze
        trial.phase = self._phase.name
        trial.steps += 1
        trial.pellets += bool(world.ate)
        if world.pressed:
            trial.presses += 1
            if (name := world.pressed.name) in trial.lever_presses:
                trial.lever_presses[name] += 1
                trial.first_choice = trial.first_choice or name
        site = world.sites.get(world.position)
        if site and site != world.sites.get(before):
            self._note_entry(trial, site)
        if world.bumped:
            trial.door_attempts += maze.symbol(world.bumped) in maze.doors
        elif (door := maze.symbol(world.position)) in maze.doors and door not in trial.doors_passed:
            trial.doors_passed += door

    def _note_entry(self, trial: Trial, site: str) -> None:
        if trial.errors is None or trial.re_entries is None:
            return
        world = self.world
        holding = {world.sites.get(cell) for cell in world.cells_holding(trial.goal)}
        right = site in holding or bool(world.ate and trial.goal in (FOOD, world.ate))
        if not trial.entries:
            trial.first_choice, trial.correct = site, int(right)
        if not right:
            again = site in trial.entries
            trial.errors, trial.re_entries = trial.errors + (not again), trial.re_entries + again
        trial.entries.append(site)

    def _look(self) -> list[str]:
        if self._signs is None:
            self._sense()
        return self._signs or []

    def _sense(self) -> list[str]:
        self._signs = self.world.signs()
        self._phase.visited.add(self.world.position)
        satisfied = self.agent.sense(self._signs)
        reached = [trial.goal for sign, trial in self.wanted.items() if sign in satisfied]
        if FOOD in satisfied and self.until_all_eaten and self.world.food:
            self.agent.set_goal(FOOD)
        if self.wanted:
            standing = self.agent.goals
            for sign in [sign for sign in self.wanted if sign not in standing]:
                self._end_trial(sign, REACHED if sign in satisfied else GAVE_UP)
        return reached

    def _end_trial(self, sign: str, outcome: str) -> None:
        self._note_trial(self.wanted.pop(sign), outcome)

    def _note_trial(self, trial: Trial, outcome: str) -> None:
        if not trial.steps:
            trial.phase = self._phase.name
            self.run.phases[trial.phase] = self._phase
        trial.trial, trial.outcome = len(self.run.trials) + 1, outcome
        trial.end_step = self.world.time
        self.run.trials.append(trial)

    def begin_phase(self, name: str) -> None:
        """A phase that comes again goes on adding to its totals."""
        self._end_phase()
        self._phase = self.run.phases.get(name) or Phase(name, self.world.time)

    def finish(self) -> Run:
        self.drop_goals()
        self._end_phase()
        return self.run

    def _end_phase(self) -> None:
        phase, maze = self._phase, self.world.maze
        if not phase.steps and phase.name not in self.run.phases:
            return
        self.run.phases[phase.name] = phase
        phase.links = self.agent.link_count()
        phase.links_to_goal = self.agent.link_count(self._last_goal) if self._last_goal else 0
        if self._traced and self._last_goal and max(maze.rows, maze.cols) <= MAX_MAPPED_SIDE:
            policy = self.agent.policy(self._last_goal)
            known = ((cell, policy.get(place(cell))) for cell in maze.free_cells())
            phase.policy = [(*cell, entry[0], entry[1] or "") for cell, entry in known if entry]
            phase.maze = maze.text()
