"""The calls that the manual shows. Behind them is one of two models, `paper` or `default`."""

from importlib import import_module
from itertools import islice
from random import Random
from types import SimpleNamespace

from animat import checks
from animat.errors import AnimatError, unknown
from animat.expectancy import inputs, views
from animat.expectancy.costs import Costs
from animat.expectancy.goals import Goal, Plan
from animat.expectancy.hypotheses import Option, key_of
from animat.expectancy.keywords import settings_for, usable
from animat.expectancy.network import Network
from animat.expectancy.policy_map import PolicyMap, map_for
from animat.expectancy.records import Records
from animat.hints import Actions, Any, Elements, Iterable, Mapping, Names
from animat.memory.records import Recorded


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
        self._random = Random(inputs.seed(seed))  # Only its random() is the same in every Python.
        settings = SimpleNamespace(**settings_for(preset, keywords))
        names, costs = zip(*inputs.action_costs(actions))
        self._network = Network(list(names), settings)
        self._costs = Costs(self._network, list(costs))
        self._records = Records(self._network, preset == "default")
        module = import_module("animat.expectancy.{}.model".format(preset))
        self._model = module.Model(self._costs, self._random.random)
        self._model.resume()
        self._planning = None  # type: Any  # The next plan, and the work that is left on it.
        self._choice = (
            None
        )  # type: Any  # The last action, its plan, and the contexts it was made in.
        self._decision = None  # type: dict[str, Any] | None

    def __repr__(self) -> str:
        return "<ExpectancyAgent {}: {} signs, {} links, goal {!r}>".format(
            self.preset, len(self._network.signs), self._network.link_count, self.top_goal
        )

    def _ready(self, for_change: bool = True) -> "Any":
        """The model, with any work that was put off done. A change makes its plan out of date."""
        while self._model.chores:
            self.think(1000)
        if for_change:
            self._planning = None
        return self._model

    # The cycle

    def sense(self, elements: "Names", reward: float = 0) -> "list[str]":
        """Take in what is active now, and what the last action earned. Returns the goals met."""
        present = inputs.elements(elements, 0)
        if reward != 0:
            reward = self._worth(reward, "A reward", -1e9)
        model, self._planning = self._ready() if self._model.chores else self._model, None
        satisfied = model.sense(present, reward or 0.0)
        if self._network.full:
            self._make_room()
        return [goal.name for goal in satisfied] if satisfied else []

    def think(self, budget: int, allowed: "Names | None" = None) -> bool:
        """Do up to `budget` units of the work for the next `act`. True once none is left.

        Between `act` and `sense` the agent does not know where it will be. It reviews what it has
        learned, if that is due, and mends its map.
        """
        if type(budget) is not int or budget < 0:
            budget = checks.whole(budget, "budget", 0, 1e9)
        model = self._model
        if model.chores:
            if len(list(islice(model.chores[0], budget))) < budget:
                del model.chores[0]
            return False
        if model.taken is None:
            if allowed is not None:
                self._allow(allowed)
            plan, work = self._planning or self._plan()
            list(islice(work, budget))
            return plan.done
        goals = model.goals.queue
        return not goals or len(list(islice(self._map(goals[0].elements).mend(), budget))) < max(
            budget, 1
        )

    def _plan(self) -> "tuple[Plan, Any]":
        plan = Plan()
        self._planning = planning = plan, self._model.work_out(plan)
        return planning

    def act(self, allowed: "Names | None" = None) -> str:
        """Choose an action, of those `allowed` just now. The next `sense` tests its predictions."""
        model, costs = self._ready(False) if self._model.chores else self._model, self._costs
        if allowed is not None or costs.allowed or self._network.barred:
            self._allow(allowed)
        plan, work = self._planning or self._plan()
        for _ in work:
            pass
        model.goals.follow(plan)
        action = model.perform(plan)  # type: int
        self._network.now += 1
        if costs.fatigue or self._network.settings.fatigue_increment:
            costs.tire(action)
        self._planning, self._decision, self._choice = None, None, (action, plan, model.contexts)
        return self._network.actions[action]

    def _allow(self, allowed: "Names | None") -> None:
        indices = [] if allowed is None else [*map(self._index, checks.names(allowed, "action", 0))]
        if allowed is not None and not indices:
            raise AnimatError("Allow at least one action.")
        if self._costs.allow(sorted(indices), self._model.contexts):
            self._planning = None

    def carried(self) -> None:
        """The agent has been moved by hand, and a new trial begins."""
        self._ready().carried()
        self._costs.lift_bars()

    def rest(self, steps: int) -> None:
        """Let steps pass with nothing done or sensed. Fatigue recovers, and traces are dropped."""
        steps = checks.whole(steps, "steps", 0, 1e9)
        self._ready().interrupt()
        self._network.now += steps
        self._costs.tire(None, steps)

    # What the agent can be told

    def set_goal(self, sign: "Names", priority: float = 1.0) -> None:
        """Make a sign a goal, or restart its VBP. Several elements make a compound sign."""
        goal = Goal(self._elements(sign), checks.number(priority, "priority", 0, 1e9))
        if len(self._model.goals.queue) >= inputs.LIMIT and goal.name not in self.goals:
            raise AnimatError("At most {} goals can be set at once.".format(inputs.LIMIT))
        self._ready().set_goal(goal)

    def cancel_goal(self, sign: "Names") -> None:
        """Drop a goal, if it is set."""
        self.set_goal(sign, 0.0)

    def avoid(self, sign: "Names", cost: float) -> None:
        """Meeting this sign is to count as so much cost in every plan. A cost of 0 lifts that."""
        self._value(self._costs.avoided, sign, checks.number(cost, "The cost", 0, 1e9), "avoided")

    def want(self, sign: "Names", worth: float) -> None:
        """Each time that this sign comes it is worth so many actions. A worth of 0 lifts that."""
        self._value(self._costs.wanted, sign, self._worth(worth, "The worth", 0), "wanted")

    def look_out_for(self, signs: "Iterable[str]") -> None:
        """These may be sought some day, so they are outcomes, and no part of a place."""
        for sign in signs:
            self._ready().seek(inputs.elements(sign))

    def _worth(self, value: float, what: str, lowest: float) -> float:
        value = checks.number(value, what, lowest, 1e9)
        if value and self.preset == "paper":
            raise AnimatError("The paper's agent knows only goals. Use set_goal, or the default.")
        return value

    def _value(self, table: "dict[Elements, float]", sign: "Names", size: float, how: str) -> None:
        elements = self._elements(sign)
        if size and len({elements, *table}) > inputs.LIMIT:
            raise AnimatError("At most {} signs can be {} at once.".format(inputs.LIMIT, how))
        if size != table.get(elements, 0.0):
            self._ready()
            self._costs.set_worth(table, elements, size)
            self._model.seek(elements)

    def foresee(self, context: "Names", action: str, outcome: "Names") -> None:
        """Learn where an action leads without trying it. For a wall the outcome is the context."""
        index, start, end = self._index(action), inputs.elements(context), inputs.elements(outcome)
        self._ready().foresee(start, index, end)
        self._make_room()

    def _make_room(self) -> None:
        """Section 6."""
        if self._network.full or not self._network.has_room():
            self._network.remove_useless(self._model.contexts)
            self._model.resume()

    def set_risks(self, risks: "Mapping[tuple[str, str], float]") -> None:
        """Give the chance that each of these (context, action) fails now; all others' is nil."""
        if not hasattr(risks, "keys") or not all(type(k) is tuple and len(k) == 2 for k in risks):
            raise AnimatError("Give risks as a dict from (context, action) to a chance.")
        moves = {
            (inputs.elements(context), self._index(action)): checks.number(risk, "A risk", 0, 1)
            for (context, action), risk in risks.items()
        }
        moves = {move: risk for move, risk in moves.items() if risk}
        if moves != self._costs.risks:
            self._ready().reconsider()
            self._costs.set_risks(moves)

    def set_fatigue(self, fatigue: "Mapping[str, float]") -> None:
        """Give the fatigue measure of some actions, as `fatigue` does. The others' becomes 1."""
        levels = {self._index(a): checks.number(fatigue[a], "Fatigue", 1, 1e15) for a in fatigue}
        self._ready()
        self._costs.set_fatigue(levels)

    def add_actions(self, actions: "Actions") -> None:
        """Give the agent more actions. One that it already has stays as it is."""
        costs = [each for each in inputs.action_costs(actions) if each[0] not in self.actions]
        inputs.action_costs(dict(costs), len(self.actions))
        network, records, model = self._network, self._records, self._ready()
        for name, cost in costs:
            for sign in network.signs.values():
                sign.options.append(Option(sign, len(network.actions)))
            network.actions.append(name)
            network.action_keys.append(key_of([name]))
            self._costs.of_actions.append(cost)
        if costs:
            woken, records.dormant = records.dormant, {}
            records.load(woken)
            model.resume()

    def tune(self, **keywords: float) -> None:
        """Change parameters of the running agent."""
        values = settings_for(self.preset, dict(self.parameters, **keywords))
        self._ready()
        vars(self._network.settings).update(values)
        self._model.retune()
        self._make_room()

    # What the agent can be asked. To ask changes no choice.

    @property
    def parameters(self) -> "dict[str, Any]":
        """A copy of every keyword's value. `tune` changes them."""
        return dict(vars(self._network.settings))

    @property
    def actions(self) -> "list[str]":
        return self._network.actions[:]

    @property
    def action_costs(self) -> "dict[str, float]":
        return dict(zip(self._network.actions, self._costs.of_actions))

    @property
    def goals(self) -> "dict[str, float]":
        """Each goal that is set, with its priority."""
        return {goal.name: goal.priority for goal in self._model.goals.queue}

    @property
    def avoided(self) -> "dict[str, float]":
        return {" & ".join(elements): cost for elements, cost in self._costs.avoided.items()}

    @property
    def wanted(self) -> "dict[str, float]":
        return {" & ".join(elements): worth for elements, worth in self._costs.wanted.items()}

    @property
    def risks(self) -> "dict[tuple[Names, str], float]":
        risks, actions = self._costs.risks.items(), self._network.actions
        return {(e if len(e) > 1 else e[0], actions[action]): risk for (e, action), risk in risks}

    @property
    def fatigue(self) -> "dict[str, float]":
        """The fatigue measure of each action that is tired."""
        return {self._network.actions[a]: level for a, level in self._costs.fatigue.items()}

    @property
    def reviewing(self) -> bool:
        """It is going over what it has learned. `think` does that, and other calls finish it."""
        return bool(self._model.chores)

    @property
    def top_goal(self) -> "str | None":
        """The goal of highest priority, until it is satisfied or cancelled."""
        return self._model.goals.top_name  # type: ignore[no-any-return]

    @property
    def cost_to_goal(self) -> "float | None":
        """The lowest Pv of the active signs. Reading it finishes any repair of the policy map."""
        if self.top_goal is None:
            return None
        policy = self._mended(self._model.goals.queue[0].elements)
        return views.finite(policy.best([o for s in self._model.contexts for o in s.options])[1])

    @property
    def vbp(self) -> "float | None":
        """The top-goal's valence break point."""
        goals = self._model.goals.queue
        if goals and goals[0].vbp is not None:
            return goals[0].vbp  # type: ignore[no-any-return]
        cost = self.cost_to_goal
        return None if cost is None else cost * self._network.settings.break_point_factor

    @property
    def period(self) -> str:
        """One of "exploring", "goal-directed" and "unvalenced"."""
        return views.period(next(iter(self._model.goals.queue), None), self.cost_to_goal)

    @property
    def decision(self) -> "dict[str, Any] | None":
        """What the last `act` chose and why. Its `options` are as they stand when first read."""
        if self._decision is None and self._choice is not None:
            self._decision = views.decision(self._network, *self._choice)
        return self._decision

    def policy(self, goal: "Names") -> "dict[str, tuple[float, str | None, str | None]]":
        """The policy map for any goal: each sign's Pv, its action, and the sign expected next."""
        policy = self._mended(self._elements(goal))
        return views.policy_rows(policy, self._model.best_links(policy))

    def valence_levels(self, goal: "Names") -> "dict[str, int]":
        """How many links each sign's cheapest path to the goal has."""
        return views.valence_levels(self._mended(self._elements(goal)))

    def links(self) -> "list[dict[str, Any]]":
        """Every μ-hypothesis link. `trials` counts the tries of its context and action."""
        self._ready(False)
        return [views.link_row(link, self._costs) for link in self._network.links()]

    def link_count(self, outcome: "Names | None" = None) -> int:
        """How many links there are, or how many bring these elements."""
        if outcome is None:
            return self._network.link_count
        return len(self._network.bringing(self._elements(outcome)))

    def _elements(self, sign: "Names") -> "Elements":
        """A compound that is sought or avoided also goes by the name that the agent gives it."""
        if isinstance(sign, str) and " & " in sign:
            compounds = [goal.elements for goal in self._model.goals.queue]
            compounds += sorted(self._costs.avoided) + sorted(self._costs.wanted)
            sign = next((each for each in compounds if " & ".join(each) == sign), sign)
        return inputs.elements(sign)

    def _map(self, goal: "Elements") -> PolicyMap:
        return map_for(goal, self._costs)

    def _mended(self, goal: "Elements") -> PolicyMap:
        self._ready(False)
        policy = self._map(goal)
        for _ in policy.mend():
            pass
        return policy

    def _index(self, action: str) -> int:
        if action not in self._network.actions:
            raise unknown("action", action, self._network.actions)
        return self._network.actions.index(action)

    # Keeping it

    def record_keys(self) -> "list[str]":
        self._network.copied = True
        return self._records.all_keys()

    def record(self, key: str) -> "Any":
        return self._records.get(key)

    def take_changes(self) -> "list[str]":
        self._network.copied = True
        return self._records.take_changes() if self._network.changed else []

    def put_back(self, records: "Mapping[str, Any]") -> None:
        """Undo what has been learned under these keys since `record` gave these values."""
        self._ready().interrupt()
        self._model.resume(self._records.put_back(records))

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
        agent._network.changed = agent._records.open(records)
        agent._network.copied = True
        agent._model.resume()
        return agent

    def dump(self) -> "dict[str, Any]":
        """Everything, ready for JSON: the records, and the state of what is under way."""
        from animat.expectancy import snapshot  # The robot has no use for it.

        return dict(
            snapshot.state_of(self._ready(False)),
            version=snapshot.VERSION,
            actions=[list(each) for each in zip(self.actions, self._costs.of_actions)],
            preset=self.preset,
            parameters=self.parameters,
            records={key: self.record(key) for key in self._records.all_keys()},
            random=list(self._random.getstate()[1]),
        )

    @classmethod
    def load(cls, data: "Mapping[str, Any]") -> "ExpectancyAgent":
        """A new agent that goes on exactly as the dumped one would."""
        from animat.expectancy import snapshot

        checks.dumped(data, snapshot.VERSION)
        try:
            names, costs = zip(*data["actions"])
            keywords = usable(data["preset"], data["parameters"])
            agent = cls.from_records(data["records"], names, data["preset"], 0, **keywords)
            agent._costs.of_actions = [checks.number(cost, "A cost", 0.001, 1000) for cost in costs]
            agent._network.copied = False  # Nobody keeps a dump up to date.
            snapshot.restore_state(agent._model, data)
            agent._random.setstate((3, tuple(data["random"]), None))
        except AnimatError:
            raise
        except checks.NONSENSE as error:
            raise checks.damaged("expectancy", error) from None
        return agent
