"""The Dynamic Expectancy Model (Witkowski, "The Role of Behavioral Extinction in Animat Action
Selection"): the public face of this package, and the cycle that joins its parts."""

from itertools import islice
from random import Random
from types import SimpleNamespace

from animat.errors import AnimatError, unknown
from animat.expectancy import keywords as limits
from animat.expectancy import snapshot
from animat.expectancy.chart import Chart
from animat.expectancy.differentiation import Differentiation
from animat.expectancy.exploration import Explorer
from animat.expectancy.goals import Goal
from animat.expectancy.keywords import PARAMETERS
from animat.expectancy.learning import Learning
from animat.expectancy.memory import Memory
from animat.expectancy.network import INFINITY, checked_name, key_of
from animat.expectancy.perception import Perception
from animat.expectancy.selection import Selection, period_of
from animat.expectancy.store import Store
from animat.parameters import checked, resolve
from animat.records import Recorded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping  # noqa: F401
    from typing import Any

    from animat.expectancy.network import Link, Option, Sign  # noqa: F401
    from animat.expectancy.policy_map import PolicyMap

    Actions = Iterable[str] | Mapping[str, float]
    Names = str | Iterable[str]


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
        if seed is not None and not isinstance(seed, int):
            raise AnimatError("seed must be a whole number, not {}.".format(repr(seed)[:60]))
        self.random = Random(seed)  # Only its random() is the same in every Python.
        self.store = store = Store(_costs(actions), self.settings)
        self.chart = Chart(store)
        self.perception = Perception(store, self.chart)
        self.learning = Learning(store, self.chart, self.random)
        self.differentiation = Differentiation(store, self.perception, self.chart)
        order = list(range(len(store.actions)))
        if self.settings.curious:
            order.sort(key=lambda _: self.random.random())
        self.explorer = Explorer(store, self.chart, self.learning.corroboration, order)
        self.selection = Selection(store, self.explorer, self.random)
        self.memory = Memory(store, self.perception)
        self.taken = None  # type: list[Option] | None  # What the next `sense` will judge.
        self.risks = {}  # type: dict[Option, float]
        self._planning = None  # type: Iterator[None] | None
        self._choice = None  # type: tuple[int, str, Link | None, float] | None
        self._decision = None  # type: dict[str, Any] | None

    def sense(self, elements: "Names") -> "list[str]":
        """Take in the elements that are active now. Returns the goals that they satisfy."""
        present = _elements(elements)
        store, perception, selection = self.store, self.perception, self.selection
        taken, self.taken = self.taken, None
        self._planning = self._choice = None
        before, history, size = perception.present, perception.history, len(store.signs)
        active = perception.perceive(present, taken or [])
        satisfied = []
        reached = []  # type: list[Sign]
        for goal in selection.goals:
            if goal.elements[0] in present and set(goal.elements).issubset(present):
                satisfied.append(goal.name)
                signs = [sign for sign in active if set(goal.elements).issubset(sign.elements)]
                if not signs:
                    signs = [perception.aside(goal.elements)]
                    active = active + signs
                reached += signs
        if len(present) > 1 or len(store.signs) != size:
            self._drop_removed()
            taken = taken and [option for option in taken if store.holds(option.context)]
        if taken is None:
            selection.intent.alert = True
        else:
            confirmed = self.learning.learn(taken, active, reached)
            selection.failed = selection.following is not None
            for link in confirmed:
                if link is selection.following or link.outcome in reached:
                    link.proven = True
                    selection.failed = False
            for option in taken:
                if len(option.links) > 1 and self.differentiation.consider(option, before, history):
                    perception.perceive(present, [])
                    self._drop_removed()
        selection.following = None
        for name in satisfied:
            selection.drop_goal(name)
        if max(store.link_count, len(store.signs) // 2) >= self.settings.max_links:
            self._make_room()
        return satisfied

    def act(self) -> str:
        """Choose an action. The next `sense` tests what its links predict."""
        store, here = self.store, self.perception.contexts
        for _ in self._planning or self.selection.plan(here):
            pass
        self._planning = self._decision = None
        self._choice = self.selection.choose(here)
        action = self._choice[0]
        self.taken = [sign.options[action] for sign in here]
        for sign in here:
            if sign.endings:
                sign.endings = 0
                store.changed.add(sign)
        store.now += 1
        if self.settings.fatigue_increment or max(store.fatigue) > 1:
            store.tire(action)
        return store.actions[action]

    def think(self, budget: int) -> bool:
        """Do up to `budget` units of the planning for the next `act`. True once none is left."""
        if self._planning is None:
            self.selection.planned = None
            self._planning = self.selection.plan(self.perception.contexts)
        for _ in islice(self._planning, max(budget, 0)):
            pass
        return self.selection.planned is not None

    def carried(self) -> None:
        """The agent has been moved by hand: drop open predictions and traces."""
        for sign in self.perception.contexts if self.taken is None else ():
            if not any(option.tries for option in sign.options):
                sign.endings += 1
                self.store.changed.add(sign)
        self.perception.carried()
        self._drop_traces()

    def rest(self, steps: int) -> None:
        """Let steps pass with nothing done or sensed. Fatigue recovers, and traces are dropped."""
        steps = int(limits.REST.check("steps", steps))
        self._drop_traces()
        self.store.now += steps
        self.store.set_fatigue(self.store.rested(steps))

    def set_goal(self, sign: "Names", priority: float = 1.0) -> None:
        """Make a sign a goal, or restart its VBP. Several elements make a compound sign."""
        goal = Goal(_elements(sign), limits.PRIORITY.check("priority", priority))
        if not goal.elements:
            raise AnimatError("A goal needs at least one sign.")
        if len(self.selection.goals) >= limits.MAX_GOALS and goal.name not in self.goals:
            raise AnimatError("At most {} goals can be set at once.".format(limits.MAX_GOALS))
        self.cancel_goal(goal.name)
        if goal.priority:
            self.selection.add_goal(goal)

    def cancel_goal(self, name: str) -> None:
        self._planning = None
        self.selection.drop_goal(name)

    def foresee(self, context: str, action: str, outcome: str) -> None:
        """Learn where an action leads without trying it. For a wall the outcome is the context."""
        index = self._index(action)
        start, end = [self.store.sign(key_of(_elements(name))) for name in (context, outcome)]
        self._planning = None
        self.learning.foresee(start.options[index], end)
        self.selection.intent.alert = True
        self.selection.intent.forget_if_tried(start.options[index])
        if max(self.store.link_count, len(self.store.signs) // 2) >= self.settings.max_links:
            self._make_room()

    def set_risks(self, risks: "Mapping[tuple[str, str], float]") -> None:
        """Give the chance that each of these (context, action) fails now; all others' is nil."""
        wanted = {}
        for (context, action), chance in risks.items():
            sign = self.store.signs.get(key_of(_elements(context)))
            index, risk = self._index(action), limits.RISK.check("A risk", chance)
            if sign is not None and risk:
                wanted[sign.options[index]] = risk
        if wanted != self.risks:
            for option in set(self.risks).union(wanted):
                self.store.set_risk(option, wanted.get(option, 0.0))
            self.risks = wanted
            self._planning = None
            self.selection.intent.route = []
            self.selection.intent.alert = True

    def tune(self, **keywords: float) -> None:
        """Change parameters of the running agent."""
        vars(self.settings).update(checked(PARAMETERS, keywords))
        self._planning = None
        self.selection.intent.interrupt()
        if self.store.link_count > self.settings.max_links:
            self._make_room()

    @property
    def parameters(self) -> "dict[str, Any]":
        return dict(vars(self.settings))

    @property
    def goals(self) -> "dict[str, float]":
        return {goal.name: goal.priority for goal in self.selection.goals}

    @property
    def top_goal(self) -> "str | None":
        return self.selection.goals[0].name if self.selection.goals else None

    @property
    def cost_to_goal(self) -> "float | None":
        """The lowest Pv of the active signs. Reading it finishes any repair of the policy map."""
        if not self.selection.goals:
            return None
        return _finite(
            self._map(self.selection.goals[0].elements).best(self.perception.contexts)[1]
        )

    @property
    def vbp(self) -> "float | None":
        """The top-goal's valence break point."""
        if self.selection.goals and self.selection.goals[0].vbp is not None:
            return self.selection.goals[0].vbp
        cost = self.cost_to_goal
        return None if cost is None else cost * self.settings.break_point_factor

    @property
    def period(self) -> str:
        """ "exploring", "goal-directed" or "unvalenced"."""
        goals = self.selection.goals
        return period_of(goals[0] if goals else None, self.cost_to_goal or INFINITY)

    @property
    def decision(self) -> "dict[str, Any] | None":
        """What the last `act` chose and why. Read it before the next `sense`, and it is kept."""
        if self._decision is None and self._choice is not None:
            action, reason, link, cost = self._choice
            assert self.selection.planned is not None
            _, goal, policy = self.selection.planned[:3]
            here = self.perception.contexts
            route = self.selection.intent.route
            options = {}
            for index, name in enumerate(self.store.actions):
                costs = [policy.through(sign.options[index])[1] for sign in here if policy]
                options[name] = _finite(min(costs, default=INFINITY))
            self._decision = {
                "action": self.store.actions[action],
                "sign": link.context.name if link else here[0].name if here else None,
                "expects": link.outcome.name if link else None,
                "reason": reason,
                "toward": route[-1].context.name if route else None,
                "period": period_of(goal, cost),
                "goal": goal.name if goal else None,
                "cost": _finite(cost),
                "vbp": goal.vbp if goal else None,
                "options": options,
            }
        return self._decision

    def policy(self, goal: "Names") -> "dict[str, tuple[float, str | None, str | None]]":
        """The policy map for any goal: each sign's Pv, its action, and the sign expected next."""
        policy = self._map(_elements(goal))
        rows = {}  # type: dict[str, tuple[float, str | None, str | None]]
        for sign, value in policy.values.items():
            link = None if sign in policy.seeds else policy.best([sign])[0]
            rows[sign.name] = (
                (value, self.store.actions[link.option.action], link.outcome.name)
                if link
                else (value, None, None)
            )
        return rows

    def valence_levels(self, goal: "Names") -> "dict[str, int]":
        """How many links each sign's cheapest path to the goal has."""
        return {sign.name: n for sign, n in self._map(_elements(goal)).valence_levels().items()}

    def links(self) -> "list[dict[str, Any]]":
        """Every μ-hypothesis link. `trials` counts the tries of its context and action."""
        return [
            {
                "context": link.context.name,
                "action": self.store.actions[link.option.action],
                "outcome": link.outcome.name,
                "delay": link.delay,
                "cm": link.cm,
                "ce": link.ce,
                "fatigue": self.store.fatigue[link.option.action],
                "trials": link.option.tries,
            }
            for link in self.store.links()
        ]

    def record_keys(self) -> "list[str]":
        return self.memory.record_keys()

    def record(self, key: str) -> "Any":
        return self.memory.record(key)

    def take_changes(self) -> "list[str]":
        return self.memory.take_changes()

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
        agent.learning.corroboration.recount()
        agent.chart.relearn()
        return agent

    def dump(self) -> "dict[str, Any]":
        """Everything, ready for JSON."""
        return snapshot.dump(self)

    @classmethod
    def load(cls, data: "Mapping[str, Any]") -> "ExpectancyAgent":
        """An agent that goes on exactly as the dumped one would."""
        return snapshot.load(cls, data)

    def _map(self, goal: "tuple[str, ...]") -> "PolicyMap":
        if not goal:
            raise AnimatError("A goal needs at least one sign.")
        policy = self.store.policy_map(goal)
        for _ in policy.repair():
            pass
        return policy

    def _index(self, action: str) -> int:
        if action not in self.store.actions:
            raise unknown("action", action, self.store.actions)
        return self.store.actions.index(action)

    def _drop_traces(self) -> None:
        self.taken = self._planning = self._choice = self.selection.following = None
        self.selection.failed = False
        self.learning.drop_traces()
        self.selection.intent.interrupt()

    def _make_room(self) -> None:
        self.store.remove_useless(self.perception.bases + self.perception.contexts)
        self._drop_removed()
        self.chart.redraw()

    def _drop_removed(self) -> None:
        """Let go of everything that refers to a sign which has left the store."""
        store = self.store
        if store.removals:
            store.removals = False
            self.learning.drop_traces()
            self.differentiation.drop_removed()
            self.selection.intent.forget()
            self.selection.following = None
            self.taken = self.taken and [o for o in self.taken if store.holds(o.context)]
            self.risks = {o: risk for o, risk in self.risks.items() if store.holds(o.context)}


def _finite(cost: float) -> "float | None":
    return None if cost == INFINITY else cost


def _elements(names: "Names") -> "tuple[str, ...]":
    """Names of signs, checked, sorted and each once."""
    try:
        found = (names,) if isinstance(names, str) else tuple(names)
    except TypeError:
        raise AnimatError("Give signs as a list of names, not {!r:.60}.".format(names)) from None
    if len(found) > limits.MAX_ELEMENTS:
        raise AnimatError("At most {} signs can be active at once.".format(limits.MAX_ELEMENTS))
    for name in found:
        checked_name("A sign", name)
    return tuple(sorted(set(found))) if len(found) > 1 else found


def _costs(actions: "Actions") -> "list[tuple[str, float]]":
    """The actions with their costs. A dict's or a set's come in the order of their names."""
    if isinstance(actions, str) or not hasattr(actions, "__iter__"):
        raise AnimatError("Give actions as a list of names, or a dict from name to cost.")
    names = [checked_name("An action", name) for name in actions]
    if not 0 < len(set(names)) == len(names) <= limits.MAX_ACTIONS:
        message = "An agent needs from 1 to {} actions, each named once."
        raise AnimatError(message.format(limits.MAX_ACTIONS))
    if isinstance(actions, (dict, set, frozenset)):
        names.sort()
    costs = actions if isinstance(actions, dict) else dict.fromkeys(names, 1.0)
    return [(name, limits.ACTION_COST.check("The cost of " + name, costs[name])) for name in names]
