"""The Dynamic Expectancy Model: its public face, and the cycle that joins its parts.

Sections and equations cited in this package are those of Witkowski, "The Role of Behavioral
Extinction in Animat Action Selection". docs/expectancy.md says which file holds which.
"""

from itertools import islice
from random import Random
from types import SimpleNamespace

from animat.errors import AnimatError, unknown
from animat.expectancy import inputs, views
from animat.expectancy.chart import Chart
from animat.expectancy.differentiation import Differentiation
from animat.expectancy.exploration import Explorer
from animat.expectancy.goals import Goal
from animat.expectancy.keywords import PARAMETERS
from animat.expectancy.learning import Learning
from animat.expectancy.memory import Memory
from animat.expectancy.network import INFINITY, key_of
from animat.expectancy.perception import Perception
from animat.expectancy.selection import Selection, period_of
from animat.expectancy.store import Store
from animat.memory.records import Recorded
from animat.parameters import checked, resolve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping  # noqa: F401
    from typing import Any

    from animat.expectancy.inputs import Actions, Names
    from animat.expectancy.network import Option, Sign  # noqa: F401
    from animat.expectancy.policy_map import PolicyMap
    from animat.expectancy.selection import Choice  # noqa: F401


class ExpectancyAgent(Recorded):
    """Learns what its actions do, plans to a goal, persists, detours, rests and gives up.

    Call `sense` and `act` in turn. `actions` is a list of names, or a dict from name to cost.
    """

    def __init__(
        self,
        actions: "Actions",
        preset: str = "default",
        seed: "int | None" = None,
        **keywords: float
    ) -> None:
        self.preset = preset
        self.settings = SimpleNamespace(**resolve(PARAMETERS, preset, keywords))
        self.random = Random(inputs.seed(seed))  # Only its random() is the same in every Python.
        self.store = store = Store(inputs.action_costs(actions), self.settings)
        self.chart = Chart(store)
        self.perception = Perception(store)
        self.learning = Learning(store, self.chart, self.random)
        self.differentiation = Differentiation(store, self.perception, self.chart)
        self.selection = Selection(store, Explorer(store, self.chart), self.random)
        self.memory = Memory(store, self.perception)
        self.taken = None  # type: list[Option] | None  # What the next `sense` will judge.
        self._planning = None  # type: Iterator[None] | None  # Begun by `think`.
        self._choice = None  # type: Choice | None
        self._decision = None  # type: dict[str, Any] | None

    def __repr__(self) -> str:
        return "<ExpectancyAgent {}: {} signs, {} links, goal {!r}>".format(
            self.preset, len(self.store.signs), self.store.link_count, self.top_goal
        )

    # The cycle

    def sense(self, elements: "Names") -> "list[str]":
        """Take in the elements that are active now. Returns the goals that they satisfy."""
        present = inputs.elements(elements)
        perception, selection = self.perception, self.selection
        before, history = perception.present, perception.history
        self._planning = None
        active = perception.perceive(present, self.taken)
        if self.store.removals:
            self._let_go()
        satisfied = []
        reached = []  # type: list[Sign]
        for goal in selection.goals:
            if goal.elements[0] in present and set(goal.elements).issubset(present):
                satisfied.append(goal.name)
                reached += perception.signs_with(goal.elements, active)
        if reached:
            active = active + [sign for sign in reached if sign not in active]
        if self.taken is None:
            selection.intent.alert = True
        else:
            taken, self.taken = self.taken, None
            selection.judge(self.learning.learn(taken, active, reached), reached)
            if self.differentiation.consider(taken, before, history):
                perception.perceive(present, None)
                self._let_go()
        for name in satisfied:
            selection.drop_goal(name)
        if self.store.full:
            self._make_room()
        return satisfied

    def think(self, budget: int) -> bool:
        """Do up to `budget` units of the planning for the next `act`. True once none is left.

        Between `act` and `sense` the agent does not know where it will be, and only mends its map.
        """
        if type(budget) is not int or budget < 0:
            budget = int(inputs.COUNT.check("budget", budget))
        if self.taken is not None:
            return self.selection.mend_map(budget)
        if self._planning is None:
            self.selection.planned = None
            self._planning = self.selection.plan(self.perception.contexts)
        for _ in islice(self._planning, budget):
            pass
        return self.selection.planned is not None

    def act(self) -> str:
        """Choose an action. The next `sense` tests what its links predict."""
        store, here = self.store, self.perception.contexts
        for _ in self._planning or self.selection.plan(here):
            pass
        self._planning = self._decision = None
        self._choice = self.selection.choose(here)
        action = self._choice[0]
        self.taken = []
        for sign in here:
            self.taken.append(sign.options[action])
        store.now += 1
        if self.settings.fatigue_increment or store.tired:
            store.tire(action)
        return store.actions[action]

    def carried(self) -> None:
        """The agent has been moved by hand: drop open predictions and traces."""
        self.perception.carried(self.taken is None)
        self._drop_traces()

    def rest(self, steps: int) -> None:
        """Let steps pass with nothing done or sensed. Fatigue recovers, and traces are dropped."""
        steps = int(inputs.COUNT.check("steps", steps))
        self._drop_traces()
        self.store.now += steps
        self.store.set_fatigue(self.store.rested(steps))

    # What the agent can be told

    def set_goal(self, sign: "Names", priority: float = 1.0) -> None:
        """Make a sign a goal, or restart its VBP. Several elements make a compound sign."""
        goal = Goal(self._elements(sign), inputs.PRIORITY.check("priority", priority))
        if len(self.selection.goals) >= inputs.MAX_GOALS and goal.name not in self.goals:
            raise AnimatError("At most {} goals can be set at once.".format(inputs.MAX_GOALS))
        self._planning = None
        if len(goal.elements) > 1 and goal.priority and self.settings.one_situation:
            self.differentiation.heed_goal(goal.elements)
            if self.store.removals:
                self._drop_traces()
                self.perception.perceive(self.perception.present, None)
                self._let_go()
        self.selection.set_goal(goal)

    def cancel_goal(self, sign: "Names") -> None:
        """Drop a goal, if it is set."""
        self.set_goal(sign, 0.0)

    def foresee(self, context: str, action: str, outcome: str) -> None:
        """Learn where an action leads without trying it. For a wall the outcome is the context."""
        index, ends = self._index(action), [inputs.conjunction(n) for n in (context, outcome)]
        self._planning = None
        start, end = self.perception.imagine(ends)
        if self.store.removals:
            self._let_go()
        self.learning.foresee(start.options[index], end)
        self.selection.intent.learned_of(start.options[index])
        if self.store.full:
            self._make_room()

    def set_risks(self, risks: "Mapping[tuple[str, str], float]") -> None:
        """Give the chance that each of these (context, action) fails now; all others' is nil."""
        wanted = {}
        for context, action, risk in inputs.risks(risks):
            sign, index = self.store.signs.get(key_of(context)), self._index(action)
            if sign is not None and risk:
                wanted[sign.options[index]] = risk
        if wanted != self.store.risks:
            self.store.set_risks(wanted)
            self._planning = None
            self.selection.intent.interrupt()

    def tune(self, **keywords: float) -> None:
        """Change parameters of the running agent."""
        vars(self.settings).update(checked(PARAMETERS, keywords))
        self._planning = None
        self.selection.intent.interrupt()
        if self.store.link_count >= self.settings.max_links:
            self._make_room()

    # What it can be asked

    @property
    def parameters(self) -> "dict[str, Any]":
        """A copy of every keyword's value. `tune` changes them."""
        return dict(vars(self.settings))

    @property
    def goals(self) -> "dict[str, float]":
        """Each goal that is set, with its priority."""
        return {goal.name: goal.priority for goal in self.selection.goals}

    @property
    def top_goal(self) -> "str | None":
        """The goal of highest priority, until it is satisfied or cancelled."""
        return self.selection.goals[0].name if self.selection.goals else None

    @property
    def cost_to_goal(self) -> "float | None":
        """The lowest Pv of the active signs. Reading it finishes any repair of the policy map."""
        if not self.selection.goals:
            return None
        policy = self._map(self.selection.goals[0].elements)
        return views.finite(policy.best(self.perception.contexts)[1])

    @property
    def vbp(self) -> "float | None":
        """The top-goal's valence break point."""
        if self.selection.goals and self.selection.goals[0].vbp is not None:
            return self.selection.goals[0].vbp
        cost = self.cost_to_goal
        return None if cost is None else cost * self.settings.break_point_factor

    @property
    def period(self) -> str:
        """One of "exploring", "goal-directed" and "unvalenced"."""
        goals = self.selection.goals
        return period_of(goals[0] if goals else None, self.cost_to_goal or INFINITY)

    @property
    def decision(self) -> "dict[str, Any] | None":
        """What the last `act` chose and why. Its `options` are as they stand when first read."""
        if self._decision is None and self._choice is not None:
            self._decision = views.decision(self.store, self._choice)
        return self._decision

    def policy(self, goal: "Names") -> "views.Policy":
        """The policy map for any goal: each sign's Pv, its action, and the sign expected next."""
        return views.policy(self.store, self._map(self._elements(goal)))

    def valence_levels(self, goal: "Names") -> "dict[str, int]":
        """How many links each sign's cheapest path to the goal has."""
        levels = self._map(self._elements(goal)).valence_levels()
        return {sign.name: level for sign, level in levels.items()}

    def links(self) -> "list[dict[str, Any]]":
        """Every μ-hypothesis link. `trials` counts the tries of its context and action."""
        return views.links(self.store)

    # Keeping it

    def record_keys(self) -> "list[str]":
        return self.memory.record_keys()

    def record(self, key: str) -> "Any":
        return self.memory.record(key)

    def take_changes(self) -> "list[str]":
        return self.memory.take_changes()

    def put_back(self, records: "Mapping[str, Any]") -> None:
        """Undo what has been learned under these keys since `record` gave these values."""
        self._drop_traces()
        self.memory.put_back(records)
        self._let_go()

    @classmethod
    def from_records(
        cls,
        records: "Mapping[str, Any]",
        actions: "Actions",
        preset: str = "default",
        seed: "int | None" = None,
        **keywords: float
    ) -> "ExpectancyAgent":
        """An agent that knows what the records say, and has no goal."""
        agent = cls(actions, preset, seed, **keywords)
        agent.memory.restore(records)
        links = agent.store.links()
        agent.learning.corroboration.recount(links)
        agent.chart.relearn(links)
        return agent

    def dump(self) -> "dict[str, Any]":
        """Everything, ready for JSON."""
        from animat.expectancy import snapshot  # The robot has no use for it.

        return snapshot.dump(self)

    @classmethod
    def load(cls, data: "Mapping[str, Any]") -> "ExpectancyAgent":
        """A new agent that goes on exactly as the dumped one would."""
        from animat.expectancy import snapshot

        return snapshot.load(cls, data)

    def _elements(self, goal: "Names") -> "tuple[str, ...]":
        """A compound goal that is set also goes by its name, as `top_goal` gives it."""
        for each in self.selection.goals if isinstance(goal, str) else ():
            if each.name == goal:
                return each.elements
        return inputs.conjunction(goal)

    def _map(self, goal: "tuple[str, ...]") -> "PolicyMap":
        policy = self.store.policy_map(goal)
        for _ in policy.repair():
            pass
        return policy

    def _index(self, action: str) -> int:
        if action not in self.store.actions:
            raise unknown("action", action, self.store.actions)
        return self.store.actions.index(action)

    def _drop_traces(self) -> None:
        self.taken = self._planning = None
        self.learning.drop_traces()
        self.selection.interrupt()

    def _make_room(self) -> None:
        self.store.remove_useless(self.perception.bases + self.perception.contexts)
        self._let_go()

    def _let_go(self) -> None:
        """Drop everything that refers to a sign which has left the store."""
        store = self.store
        if store.removals:
            store.removals = False
            self.chart.drop_removed()
            self.learning.drop_traces()
            self.perception.drop_removed()
            self.differentiation.drop_removed()
            self.selection.drop_removed()
            self.taken = self.taken and [o for o in self.taken if store.holds(o.context)]
