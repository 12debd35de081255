"""The agent's mind in plain names and numbers, for people and for other programs."""

from animat.expectancy.network import INFINITY
from animat.expectancy.selection import period_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.expectancy.policy_map import PolicyMap
    from animat.expectancy.selection import Choice
    from animat.expectancy.store import Store

    Policy = dict[str, tuple[float, str | None, str | None]]


def finite(cost: float) -> "float | None":
    return None if cost == INFINITY else cost


def decision(store: "Store", choice: "Choice") -> "dict[str, Any]":
    action, reason, link, here, (_, goal, policy, _, cost, intent) = choice
    options = {}
    for index, name in enumerate(store.actions):
        costs = [policy.through(sign.options[index])[1] for sign in here if policy]
        options[name] = finite(min(costs, default=INFINITY))
    return {
        "action": store.actions[action],
        "sign": link.context.name if link else here[0].name if here else None,
        "expects": link.outcome.name if link else None,
        "reason": reason,
        "toward": intent.route[-1].context.name if intent.route else None,
        "period": period_of(goal, cost),
        "goal": goal.name if goal else None,
        "cost": finite(cost),
        "vbp": goal.vbp if goal else None,
        "options": options,
    }


def policy(store: "Store", policy_map: "PolicyMap") -> "Policy":
    rows = {}  # type: Policy
    for sign, value in policy_map.values.items():
        link = None if sign in policy_map.seeds else policy_map.best([sign])[0]
        if link is None:
            rows[sign.name] = value, None, None
        else:
            rows[sign.name] = value, store.actions[link.option.action], link.outcome.name
    return rows


def links(store: "Store") -> "list[dict[str, Any]]":
    return [
        {
            "context": link.context.name,
            "action": store.actions[link.option.action],
            "outcome": link.outcome.name,
            "delay": link.delay,
            "cm": link.cm,
            "ce": link.ce,
            "fatigue": store.fatigue[link.option.action],
            "trials": link.option.tries,
        }
        for link in store.links()
    ]
