"""What each step of the log earned, and whether it is to blame for the end of its trial."""

from animat.expectancy.default.contexts import END, Contexts
from animat.expectancy.default.features import Moment, sensed
from animat.hints import Any, Job

LONG_TRIAL = 5  # Steps.


def results_of(moments: "list[Moment]", contexts: Contexts) -> "Job[list[Any]]":
    """For each: the sought elements, its reward's sign and size, and its dead end or ""."""
    rewards, results = sorted([m.reward for m in moments if m.reward]) or [0.0], []
    middle = (rewards[len(rewards) // 10] + rewards[-1 - len(rewards) // 10]) / 2
    for row, moment in enumerate(moments):
        prizes, reward = tuple(sorted(contexts.sought.intersection(moment.after))), moment.reward
        plain = contexts.network.sign(sensed(moment.outcome)) if moment.ended else None
        end = "<" + plain.key * (not prizes) if plain and "endings" in plain.marks else ""
        results.append((prizes, (reward > 0) - (reward < 0), reward > middle, end))
        if not row % 8:
            yield
    return results


def pays(result: "Any") -> bool:
    return bool(result[0] or result[1] > 0)


def mark_ends(contexts: Contexts) -> bool:
    """Before its first reward, the agent could not know that an episode's end mattered."""
    first = next((row for row, moment in enumerate(contexts.log) if moment.reward), 0)
    ends = [m for m in contexts.log[:first] if m.ended and contexts.is_place(m.outcome)]
    for moment in ends:
        moment.after = END
    return bool(ends)


def time_outs(log: "list[Moment]", results: "list[Any]") -> "list[int]":
    """Where long trials are all lost at the same step, that step was not to blame."""
    ends = [row for row, moment in enumerate(log) if moment.ended]
    lengths = {end: end - start for start, end in zip([-1, *ends], ends)}
    limit = max(lengths.values(), default=0)
    if limit <= LONG_TRIAL:
        return []
    going = [moment for moment in log if not moment.ended]
    usual = max([0.0] + [moment.reward for moment in going])
    won = {end for end in ends if results[end][0] or log[end].reward > usual}
    late = [end for end in ends if lengths[end] == limit and end not in won and results[end][3]]
    again = len(late) > 1 and any(moment.before == log[late[-1]].before for moment in going)
    return late if (min(map(lengths.__getitem__, won)) < limit - 1 if won else again) else []
