"""What the agent can be asked, in plain names and numbers. To ask changes no choice."""

from animat.errors import unknown
from animat.expectancy import inputs
from animat.expectancy.memory import Memory
from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import INFINITY
from animat.expectancy.paper.policy_map import PolicyMap
from animat.hints import Any, Elements, Names


def _finite(cost: float) -> "float | None":
    return None if cost == INFINITY else cost


def _period(goal: "Goal | None", cost: "float | None") -> str:
    if goal is not None and goal.resting:
        return "unvalenced"
    return "exploring" if cost is None else "goal-directed"


class Views(Memory):
    _choice = None  # type: Any  # The last action, its plan, and the contexts that it was made in.
    _decision = None  # type: dict[str, Any] | None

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
        model = self._model
        if not model.goals:
            return None
        return _finite(self._map(model.goals[0].elements).best(model.contexts)[1])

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
            hopeless = omega < plan.cost < INFINITY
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
                "searches_left": model.searches_left(goal) if goal and hopeless else None,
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
        """How many links there are, or how many lead to a sign with these elements."""
        if outcome is None:
            return self._model.link_count
        elements = self._elements(outcome)
        signs = self._model.containing.get(elements[0], ())
        return sum(len(sign.incoming) for sign in signs if set(elements).issubset(sign.elements))

    def _elements(self, sign: "Names") -> "Elements":
        """A compound that is sought or avoided also goes by the name that the agent gives it."""
        if isinstance(sign, str) and " & " in sign:
            compounds = [goal.elements for goal in self._model.goals] + sorted(self._model.avoided)
            sign = next((each for each in compounds if " & ".join(each) == sign), sign)
        return inputs.elements(sign)

    def _map(self, goal: "Elements") -> "PolicyMap":
        policy = self._model.policy_map(goal)
        for _ in policy.spread():
            pass
        return policy

    def _index(self, action: str) -> int:
        if action not in self._model.actions:
            raise unknown("action", action, self._model.actions)
        return self._model.actions.index(action)
