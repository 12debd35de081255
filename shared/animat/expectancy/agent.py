"""The model's public face: what the agent can be told. `views` has what it can be asked."""

from itertools import islice
from random import Random
from types import SimpleNamespace

from animat import checks
from animat.errors import AnimatError
from animat.expectancy import inputs
from animat.expectancy.extensions.advice import Advice
from animat.expectancy.keywords import PARAMETERS, model_class
from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import Option, key_of
from animat.expectancy.views import Views
from animat.hints import Actions, Any, Mapping, Names
from animat.parameters import checked, resolve


class ExpectancyAgent(Views):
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
        self._cycle = None  # type: Any  # Between `sense` and `act`.

    def _new_model(self, costs: "list[tuple[str, float]]", values: "dict[str, Any]") -> "Advice":
        model = model_class(values)(costs, SimpleNamespace(**values), self._random.random)
        model.start()
        model.resume([])
        return model

    def __repr__(self) -> str:
        return "<ExpectancyAgent {}: {} signs, {} links, goal {!r}>".format(
            self.preset, len(self._model.signs), self._model.link_count, self.top_goal
        )

    # The cycle

    def sense(self, elements: "Names") -> "list[str]":
        """Take in the elements that are active now. Returns the goals that they satisfy."""
        present = inputs.elements(elements, 0)
        model = self._ready() if self._model.chores else self._model
        model.planning = self._cycle = None
        if model.went_as_usual(present):
            return []
        if len(present) != 1:
            model.wake()
        passed, self._cycle = model.taken is None and model.contexts, model.cycle(present)
        satisfied = next(self._cycle)  # type: list[str]
        if passed:
            model.passed(passed)
        return satisfied

    def think(self, budget: int, allowed: "Names | None" = None) -> bool:
        """Do up to `budget` units of the planning for the next `act`. True once none is left.

        Between `act` and `sense` the agent does not know where it will be, and only mends its map.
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
        action, plan = next(self._cycle) if self._cycle else model.select_action()
        self._cycle, self._decision, self._choice = None, None, (action, plan, model.contexts)
        return model.actions[action]

    def _allow(self, allowed: "Names | None") -> None:
        indices = [] if allowed is None else [*map(self._index, checks.names(allowed, "action", 0))]
        if allowed is not None and not indices:
            raise AnimatError("Allow at least one action.")
        self._model.wake()
        self._model.allow(sorted(indices))

    def carried(self) -> None:
        """The agent has been moved by hand: drop open predictions and traces."""
        self._ready().carried()

    def rest(self, steps: int) -> None:
        """Let steps pass with nothing done or sensed. Fatigue recovers, and traces are dropped."""
        steps, model = checks.whole(steps, "steps", 0, 1e9), self._ready()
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
        elements, cost = self._elements(sign), checks.number(cost, "The cost", 0, 1e9)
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
            (inputs.elements(context), self._index(action)): checks.number(risk, "A risk", 0, 1)
            for (context, action), risk in risks.items()
        }
        moves = {move: risk for move, risk in moves.items() if risk}
        if moves != self._model.risks:
            self._ready().wake()
            self._model.set_risks(moves)

    def set_fatigue(self, fatigue: "Mapping[str, float]") -> None:
        """Give the fatigue measure of some actions, as `fatigue` does. The others' becomes 1."""
        levels = {self._index(a): checks.number(fatigue[a], "Fatigue", 1, 1e15) for a in fatigue}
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

    # Keeping it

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
        agent._model.changed, agent._model.copied = set(), True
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
