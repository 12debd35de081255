"""The model's public face: it checks what callers give, and answers in plain names and numbers."""

from itertools import islice
from random import Random
from types import SimpleNamespace

from animat import checks
from animat.errors import AnimatError, unknown
from animat.expectancy import inputs
from animat.expectancy.extensions.advice import Advice
from animat.expectancy.keywords import PARAMETERS, model_class
from animat.expectancy.memory import Memory
from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import INFINITY, Option, Sign, key_of
from animat.expectancy.paper.model import Plan
from animat.expectancy.paper.policy_map import PolicyMap
from animat.hints import Actions, Any, Iterator, Mapping, Names
from animat.parameters import checked, resolve
from animat.typed_values import read_number, read_whole


def _finite(cost: float) -> "float | None":
    return None if cost == INFINITY else cost


def _period(goal: "Goal | None", cost: "float | None") -> str:
    if goal is not None and goal.resting:
        return "unvalenced"
    return "exploring" if cost is None else "goal-directed"


class ExpectancyAgent(Memory):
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
        self._random = Random(inputs.seed(seed))  # Only its random() is the same in every Python.
        parameters = resolve(PARAMETERS, preset, keywords)
        super().__init__(self._new_model(inputs.action_costs(actions), parameters))
        self._cycle = None  # type: Iterator[Any] | None  # Between `sense` and `act`.
        self._choice = None  # type: tuple[int, Plan, list[Sign]] | None
        self._decision = None  # type: dict[str, Any] | None

    def _new_model(self, costs: "list[tuple[str, float]]", values: "dict[str, Any]") -> "Advice":
        model = model_class(values)(costs, SimpleNamespace(**values), self._random.random)
        model.start()
        model.resume([])
        return model

    def __repr__(self) -> str:
        return "<ExpectancyAgent {}: {} signs, {} links, goal {!r}>".format(
            self.preset, len(self._model.signs), self._model.link_count, self.top_goal
        )

    def _ready(self, for_change: bool = True) -> "Advice":
        """The model, with any work that was put off done. A change makes its plan out of date."""
        model = self._model
        while model.chores:
            for _ in model.chores[0]:
                pass
            del model.chores[0]
        if for_change:
            model.planning = None
        return model

    # The cycle

    def sense(self, elements: "Names") -> "list[str]":
        """Take in the elements that are active now. Returns the goals that they satisfy."""
        present = inputs.elements(elements, 0)
        model = self._ready()
        if len(present) != 1:
            model.wake()
        if model.taken is None:
            model.taken_from([s for s in model.contexts if not set(s.elements).issubset(present)])
        self._cycle = model.cycle(present)
        return next(self._cycle)  # type: ignore[no-any-return]

    def think(self, budget: int, allowed: "Names | None" = None) -> bool:
        """Do up to `budget` units of the planning for the next `act`. True once none is left.

        Between `act` and `sense` the agent does not know where it will be, and only mends its map.
        """
        if type(budget) is not int or budget < 0:
            budget = read_whole("budget", budget, 0, 1e9)
        model = self._model
        if model.chores:
            if len(list(islice(model.chores[0], budget))) < budget:
                del model.chores[0]
            return False
        if model.taken is None:
            if allowed is not None:
                self._allow(allowed)
            plan, work = model.planning or model.begin_plan()
            list(islice(work, budget))
            return plan.done
        policy = model.policy_map(model.goals[0].elements) if model.goals else None
        if policy is not None and (policy.stale or policy.queue):
            list(islice(policy.spread(), budget))
        return policy is None or not (policy.stale or policy.queue)

    def act(self, allowed: "Names | None" = None) -> str:
        """Choose an action, of those `allowed` just now. The next `sense` tests its predictions."""
        model = self._ready(False) if self._model.chores else self._model
        if allowed is not None or model.allowed or model.barred:
            self._allow(allowed)
        cycle, self._cycle, self._decision = self._cycle or model.cycle(None), None, None
        ((action, plan),) = cycle
        self._choice = action, plan, model.contexts
        return model.actions[action]  # type: ignore[no-any-return]

    def _allow(self, allowed: "Names | None") -> None:
        names = [] if allowed is None else checks.names(allowed, "action", 0)
        if allowed is not None and not names:
            raise AnimatError("Allow at least one action.")
        indices = sorted(map(self._index, names))
        self._model.wake()
        self._model.allow(indices)

    def carried(self) -> None:
        """The agent has been moved by hand: drop open predictions and traces."""
        self._ready().carried()

    def rest(self, steps: int) -> None:
        """Let steps pass with nothing done or sensed. Fatigue recovers, and traces are dropped."""
        steps, model = read_whole("steps", steps, 0, 1e9), self._ready()
        model.interrupt()
        model.now += steps
        model.tire(None, steps)

    # What the agent can be told

    def set_goal(self, sign: "Names", priority: float = 1.0) -> None:
        """Make a sign a goal, or restart its VBP. Several elements make a compound sign."""
        goal = Goal(self._elements(sign), checks.number(priority, "priority", 0, 1e9))
        if len(self._model.goals) >= inputs.LIMIT and goal.name not in self.goals:
            raise AnimatError("At most {} goals can be set at once.".format(inputs.LIMIT))
        model = self._ready()
        if len(goal.elements) > 1:
            model.wake()
        model.set_goal(goal)

    def cancel_goal(self, sign: "Names") -> None:
        """Drop a goal, if it is set."""
        self.set_goal(sign, 0.0)

    def avoid(self, sign: "Names", cost: float) -> None:
        """Meeting this sign is to count as so much cost in every plan. A cost of 0 lifts that."""
        elements, cost = self._elements(sign), read_number("The cost", cost, 0, 1e9)
        if len({elements, *self._model.avoided}) > inputs.LIMIT and cost:
            raise AnimatError("At most {} signs can be avoided at once.".format(inputs.LIMIT))
        self._ready().wake()
        self._model.avoid(elements, cost)

    def foresee(self, context: "Names", action: str, outcome: "Names") -> None:
        """Learn where an action leads without trying it. For a wall the outcome is the context."""
        index, scenes = self._index(action), [inputs.elements(end) for end in (context, outcome)]
        model = self._ready()
        start, end = model.imagine(scenes)
        model.foresee(start.options[index], end)
        if model.full:
            model.remove_useless(model.contexts)

    def set_risks(self, risks: "Mapping[tuple[str, str], float]") -> None:
        """Give the chance that each of these (context, action) fails now; all others' is nil."""
        if not hasattr(risks, "keys") or not all(type(k) is tuple and len(k) == 2 for k in risks):
            raise AnimatError("Give risks as a dict from (context, action) to a chance.")
        moves = {
            (inputs.elements(context), self._index(action)): read_number("A risk", risk, 0, 1)
            for (context, action), risk in risks.items()
        }
        moves = {move: risk for move, risk in moves.items() if risk}
        if moves != self._model.risks:
            self._ready().wake()
            self._model.set_risks(moves)

    def set_fatigue(self, fatigue: "Mapping[str, float]") -> None:
        """Give the fatigue measure of some actions, as `fatigue` does. The others' becomes 1."""
        levels = {self._index(a): read_number("Fatigue", fatigue[a], 1, 1e15) for a in fatigue}
        self._ready().set_fatigue(levels)

    def add_actions(self, actions: "Actions") -> None:
        """Give the agent more actions. One that it already has stays as it is."""
        costs = [each for each in inputs.action_costs(actions) if each[0] not in self.actions]
        inputs.action_costs(dict(costs), len(self.actions))
        model, woken = self._ready(), self._dormant
        for name, cost in costs:
            for sign in model.signs.values():
                sign.options.append(Option(sign, len(model.actions)))
            model.actions.append(name)
            model.action_keys.append(key_of([name]))
            model.costs.append(cost)
        if costs:
            self._dormant = {}
            self._load(woken)

    def tune(self, **keywords: float) -> None:
        """Change parameters of the running agent."""
        parameters = dict(self.parameters, **checked(PARAMETERS, keywords))
        old = model = self._ready()
        vars(old.settings).update(parameters)
        if model_class(parameters) is not old.forms[1]:  # Other extensions: keep what both have.
            model = self._new_model(list(zip(old.actions, old.costs)), parameters)
            vars(model).update({k: v for k, v in vars(old).items() if k in vars(model)})
            self._model, self._cycle = model, None
            model.wake()
            model.doubt_experience()
            model.resume(model.links())
        model.reconsider()
        if model.link_count >= model.settings.max_links:
            model.remove_useless(model.contexts)

    # What it can be asked

    @property
    def parameters(self) -> "dict[str, Any]":
        """A copy of every keyword's value. `tune` changes them."""
        return dict(vars(self._model.settings))

    @property
    def actions(self) -> "list[str]":
        return self._model.actions[:]

    @property
    def goals(self) -> "dict[str, float]":
        """Each goal that is set, with its priority."""
        return {goal.name: goal.priority for goal in self._model.goals}

    @property
    def avoided(self) -> "dict[str, float]":
        return {" & ".join(elements): cost for elements, cost in self._model.avoided.items()}

    @property
    def risks(self) -> "dict[tuple[Names, str], float]":
        risks, actions = self._model.risks.items(), self._model.actions
        return {(e if len(e) > 1 else e[0], actions[action]): risk for (e, action), risk in risks}

    @property
    def fatigue(self) -> "dict[str, float]":
        """The fatigue measure of each action that is tired."""
        return {self._model.actions[a]: level for a, level in self._model.fatigue.items()}

    @property
    def top_goal(self) -> "str | None":
        """The goal of highest priority, until it is satisfied or cancelled."""
        return self._model.goals[0].name if self._model.goals else None

    @property
    def cost_to_goal(self) -> "float | None":
        """The lowest Pv of the active signs. Reading it finishes any repair of the policy map."""
        goals = self._model.goals
        return (
            _finite(self._map(goals[0].elements).best(self._model.contexts)[1]) if goals else None
        )

    @property
    def vbp(self) -> "float | None":
        """The top-goal's valence break point."""
        if self._model.goals and self._model.goals[0].vbp is not None:
            return self._model.goals[0].vbp
        cost = self.cost_to_goal
        return None if cost is None else cost * self._model.settings.break_point_factor

    @property
    def period(self) -> str:
        """One of "exploring", "goal-directed" and "unvalenced"."""
        return _period(self._model.goals[0] if self._model.goals else None, self.cost_to_goal)

    @property
    def decision(self) -> "dict[str, Any] | None":
        """What the last `act` chose and why. Its `options` are as they stand when first read."""
        if self._decision is None and self._choice is not None:
            model, (action, plan, here) = self._model, self._choice
            goal, link, omega = plan.goal, plan.link, model.settings.cancellation_level
            costs = [[model.price(option, plan) for option in sign.options] for sign in here]
            lowest = [_finite(min(each)) for each in zip(*costs)] or [None] * len(model.actions)
            self._decision = {
                "action": model.actions[action],
                "sign": link.context.name if link else here[0].name if here else None,
                "expects": link and link.outcome.name,
                "reason": plan.reason,
                "toward": plan.toward and plan.toward.name,
                "period": _period(goal, _finite(plan.cost)),
                "goal": goal and goal.name,
                "cost": _finite(plan.cost),
                "vbp": goal and goal.vbp,
                "omega": omega,
                "rests": goal.rests if goal else 0,
                "searches_left": (
                    model.searches_left(goal) if goal and omega < plan.cost < INFINITY else None
                ),
                "gave_up": [
                    {"goal": each.name, "cost": cost, "rests": each.rests, "why": each.cancelled}
                    for each, cost in plan.given_up
                ],
                "options": dict(zip(model.actions, lowest)),
            }
        return self._decision

    def policy(self, goal: "Names") -> "dict[str, tuple[float, str | None, str | None]]":
        """The policy map for any goal: each sign's Pv, its action, and the sign expected next."""
        policy, rows = self._map(self._elements(goal)), {}  # type: PolicyMap, dict[str, Any]
        for sign, link in self._model.best_links(policy).items():
            action = link and self._model.actions[link.option.action]
            rows[sign.name] = policy.values[sign], action, link and link.outcome.name
        return rows

    def valence_levels(self, goal: "Names") -> "dict[str, int]":
        """How many links each sign's cheapest path to the goal has."""
        levels = self._map(self._elements(goal)).valence_levels()
        return {sign.name: level for sign, level in levels.items()}

    def links(self) -> "list[dict[str, Any]]":
        """Every μ-hypothesis link. `trials` counts the tries of its context and action."""
        return [
            {
                "context": link.context.name,
                "action": self._model.actions[link.option.action],
                "outcome": link.outcome.name,
                "delay": link.delay,
                "cm": link.cm,
                "ce": _finite(link.ce),
                "fatigue": self._model.fatigue.get(link.option.action, 1.0),
                "trials": link.option.tries,
            }
            for link in self._model.links()
        ]

    def link_count(self, outcome: "Names | None" = None) -> int:
        """How many links there are, or how many lead to one sign."""
        if outcome is None:
            return self._model.link_count
        sign = self._model.signs.get(key_of(self._elements(outcome)))
        return len(sign.incoming) if sign else 0

    def _elements(self, sign: "Names") -> "tuple[str, ...]":
        """A compound that is sought or avoided also goes by the name that the agent gives it."""
        if isinstance(sign, str) and " & " in sign:
            for elements in [goal.elements for goal in self._model.goals] + sorted(
                self._model.avoided
            ):
                if " & ".join(elements) == sign:
                    return elements
        return inputs.elements([sign] if isinstance(sign, str) else sign)

    def _map(self, goal: "tuple[str, ...]") -> "PolicyMap":
        policy = self._model.policy_map(goal)
        for _ in policy.spread():
            pass
        return policy

    def _index(self, action: str) -> int:
        if action not in self._model.actions:
            raise unknown("action", action, self._model.actions)
        return self._model.actions.index(action)

    # Keeping it

    def put_back(self, records: "Mapping[str, Any]") -> None:
        """Undo what has been learned under these keys since `record` gave these values."""
        model = self._ready()
        model.interrupt()
        model.doubt_experience()
        self._undo(records)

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
        agent._load(records)
        agent._model.changed, agent._model.copied, agent._heeded = set(), True, agent._model.heeded
        return agent

    def dump(self) -> "dict[str, Any]":
        """Everything, ready for JSON: the records, and the state of what is under way."""
        from animat.expectancy import snapshot  # The robot has no use for it.

        model = self._ready(False)
        copied, records = model.copied, self.records()
        model.copied = copied  # Nobody keeps a dump up to date.
        return dict(
            snapshot.state_of(model),
            version=snapshot.VERSION,
            actions=[list(each) for each in zip(model.actions, model.costs)],
            preset=self.preset,
            parameters=self.parameters,
            records=records,
            random=list(self._random.getstate()[1]),
        )

    @classmethod
    def load(cls, data: "Mapping[str, Any]") -> "ExpectancyAgent":
        """A new agent that goes on exactly as the dumped one would."""
        from animat.expectancy import snapshot

        checks.dumped(data, snapshot.VERSION)
        try:
            names, costs = zip(*data["actions"])
            agent = cls(names, data["preset"], 0, **data["parameters"])
            agent._model.costs = [checks.number(cost, "A cost", 0.001, 1000) for cost in costs]
            agent._load(data["records"])
            snapshot.restore_state(agent._model, data)
            agent._random.setstate((3, tuple(data["random"]), None))
        except AnimatError:
            raise
        except checks.NONSENSE as error:
            raise checks.damaged("expectancy", error) from None
        return agent
