"""What the agent believes and chooses, in plain names and numbers."""

from animat.expectancy.costs import Costs
from animat.expectancy.goals import Goal, Plan
from animat.expectancy.hypotheses import INFINITY, Link, Sign, in_words
from animat.expectancy.network import Network
from animat.expectancy.policy_map import PolicyMap
from animat.hints import Any


def finite(cost: float) -> "float | None":
    return None if cost == INFINITY else cost


def period(goal: "Goal | None", cost: "float | None") -> str:
    if goal is not None and goal.resting:
        return "unvalenced"
    return "exploring" if cost is None else "goal-directed"


def _remembered(network: Network, sign: Sign) -> "list[str]":
    """Where only one cue needs to be remembered, it is remembered too that it has not come."""
    if sign.notes or "||recalled" not in network.facts:
        return [in_words(note) for note in sign.notes]
    others = {note for form in network.forms(sign) for note in form.notes}
    return ["not " + in_words(note) for note in others] if len(others) == 1 else []


def decision(network: Network, action: int, plan: Plan, here: "list[Sign]") -> "dict[str, Any]":
    goal, link = plan.goal, plan.link
    sign = link.context if link else here[0] if here else None
    options = [[sign.options[a] for sign in here] for a in range(len(network.actions))]
    costs = plan.prices or [plan.policy.best(o)[1] if plan.policy else INFINITY for o in options]
    return {
        "action": network.actions[action],
        "sign": sign and sign.name,
        "remembers": _remembered(network, sign) if sign else [],
        "expects": link and link.name,
        "reason": plan.reason,
        "toward": plan.toward and plan.toward.name,
        "period": period(goal, finite(plan.cost)),
        "goal": goal and goal.name,
        "cost": finite(plan.cost),
        "vbp": goal and goal.vbp,
        "omega": network.settings.cancellation_level,
        "rests": goal.rests if goal else 0,
        "searches_left": plan.searches_left,
        "gave_up": [
            {"goal": each.name, "cost": cost, "rests": each.rests, "why": each.cancelled}
            for each, cost in plan.given_up
        ],
        "options": dict(zip(network.actions, map(finite, costs))),
    }


def policy_rows(policy: PolicyMap, chosen: "dict[Sign, Link]") -> "dict[str, Any]":
    """`chosen` has the links that the agent would follow in place of the map's own."""
    actions, rows = policy.costs.network.actions, {}
    for sign, value in policy.values.items():
        link = (chosen.get(sign) or policy.best(sign.options)[0]) if value else None
        rows[sign.name] = value, link and actions[link.option.action], link and link.name
    return rows


def valence_levels(policy: PolicyMap) -> "dict[str, int]":
    """Section 5.1."""
    levels = {}  # type: dict[Sign, int]
    for sign in sorted(policy.values, key=policy.values.__getitem__):
        link = policy.best(sign.options)[0] if policy.values[sign] else None
        levels[sign] = (
            1 + (levels.get(link.outcome, 0) if policy.beyond(link) else 0) if link else 0
        )
    return {sign.name: level for sign, level in levels.items()}


def link_row(link: Link, costs: Costs) -> "dict[str, Any]":
    return {
        "context": link.context.name,
        "action": costs.network.actions[link.option.action],
        "outcome": link.outcome.name if link.option in costs.network.spent else link.name,
        "next": link.outcome.name,
        "delay": link.delay,
        "cm": link.cm,
        "ce": finite(costs.of_link(link)),
        "reward": link.reward,
        "fatigue": costs.fatigue.get(link.option.action, 1.0),
        "trials": link.option.tries,
        "presumed": not link.hits,
    }
