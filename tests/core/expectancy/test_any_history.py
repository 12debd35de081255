"""What must hold after any history of calls, in a world that slips, flickers and changes."""

import contextlib
import heapq
import json
import random
from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from animat import ExpectancyAgent
from animat.errors import AnimatError
from animat.expectancy.keywords import usable

ACTIONS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
KEYWORDS = st.fixed_dictionaries(
    {"preset": st.sampled_from(["default", "default", "paper"])},
    optional={
        "max_links": st.sampled_from([10, 60]),
        "max_delay": st.integers(1, 3),
        "delay_tolerance": st.integers(0, 1),
        "fatigue_increment": st.just(0.1),
        "learning_probability": st.just(0.7),
        "extinction_rate": st.sampled_from([0.0, 0.5, 1.0]),
        "rest_steps": st.integers(0, 3),
        "cancellation_level": st.just(300),
        "history_depth": st.integers(0, 3),
        "probe_share": st.just(0.4),
        **dict.fromkeys(["curious", "learn_undoing", "learn_commuting"], st.booleans()),
    },
).map(lambda keywords: usable(keywords["preset"], keywords))
SEEDS = st.integers(0, 10**6)
LIVES = settings(max_examples=10, phases=[Phase.generate])  # A smaller seed is no simpler a life.


def life(seed, agents, steps=250):
    """Give the same random calls to every agent in the list, yielding between calls."""
    rng = random.Random(seed)
    cells = [(row, col) for row in range(3) for col in range(4)]
    looks = rng.choice([12, 12, 7])
    names = {cell: f"p<{index % looks}|&%3C" for index, cell in enumerate(cells)}
    slip, flicker, busy = rng.choice([0, 0, 0.2]), rng.choice([0, 0, 0.3]), rng.choice([0.01, 0.05])
    colours = rng.choice([[[]], [[]], [["red"], ["green"]], [[], ["red"]]])
    hues = "uvw" if seed % 4 == 3 else ""
    walls, here, lamp = set(rng.sample(cells[1:], 2)), cells[0], colours[0]

    def call(method, *args):
        answers = [getattr(agent, method)(*args) for agent in agents]
        assert all(answer == answers[0] for answer in answers), method
        return answers[0]

    def beyond(cell, action):
        there = (cell[0] + ACTIONS[action][0], cell[1] + ACTIONS[action][1])
        shut = there in walls or (there == (1, 1) and "red" in lamp)
        return there if there in cells and not shut else cell

    for _ in range(steps):
        signs = [names[here], *lamp, *(f for f in "xy" if rng.random() < flicker)]
        signs += [rng.choice(hues)] if hues else []
        signs += ["food"] if here == cells[-1] else []
        reward = rng.choice([0, 3]) * (
            seed % 5 == 4 and here == cells[2] and agents[0].preset != "paper"
        )
        call("sense", signs[1:] if rng.random() < busy / 3 else signs, reward)
        yield
        if (agents[0].top_goal is None and rng.random() < 0.3) or rng.random() < busy:
            goal = rng.choice(["food", "food", names[rng.choice(cells)], [names[cells[5]], "x"]])
            call("set_goal", goal, rng.choice([1, 1, 2, 0]))
        if rng.random() < busy:
            walls ^= {rng.choice(cells)}
        if rng.random() < busy * 3:
            action = rng.choice("NESW")
            call("foresee", names[here], action, names[beyond(here, action)])
        if rng.random() < busy:
            risks = {(names[here], rng.choice("NESW")): rng.choice([0.5, 1.0])}
            call("set_risks", rng.choice([risks, {}, {}]))
        if rng.random() < busy / 2:
            call("avoid", rng.choice(["x", names[cells[6]]]), rng.choice([0, 5, 100]))
        if rng.random() < busy / 2:
            call("rest", 20)
        if rng.random() < busy / 4:
            changes = {"differentiate": rng.random() < 0.5, "curious": rng.random() < 0.5}
            for agent in agents:
                agent.tune(**usable(agent.preset, changes))
        if rng.random() < busy / 2 and agents[0].preset == "default":
            call("want", rng.choice(["y", names[cells[3]]]), rng.choice([0, 0.5, 5]))
        yield
        allowed = rng.sample("NESW", 2) if rng.random() < busy else None
        action = call("act", allowed)
        assert action in (allowed or ACTIONS)
        assert all(agent.decision == agents[0].decision for agent in agents)
        yield
        here = here if rng.random() < slip else beyond(here, action)
        if rng.random() < busy * 2:
            call("carried")
            here, lamp = rng.choice(cells), rng.choice(colours)


def through_json(value):
    return json.loads(json.dumps(value, allow_nan=False))


def shortest_paths(links, goal):
    """The goal may be in a sign, or come with one."""

    def has_goal(name):
        return goal in name.partition(" after ")[0].split(" & ")

    links = [link for link in links if link["ce"] is not None]
    values, queue = {}, [
        (link["ce"], link["context"]) for link in links if has_goal(link["outcome"])
    ]
    heapq.heapify(queue)
    while queue:
        value, sign = heapq.heappop(queue)
        if sign not in values and not has_goal(sign):
            values[sign] = value
            for link in links:
                if link["next"] == sign:
                    heapq.heappush(queue, (link["ce"] + value, link["context"]))
    return values


@LIVES
@given(SEEDS, KEYWORDS)
def test_the_repaired_map_is_the_shortest_paths_and_cm_stays_in_range(seed, keywords):
    agent = ExpectancyAgent(list(ACTIONS), seed=seed, **keywords)
    for moment, _ in enumerate(life(seed, [agent])):
        if moment % 25 == 0:
            links, policy = agent.links(), agent.policy("food")
            assert all(0 <= link["cm"] <= 1 for link in links)
            assert len(links) <= agent.parameters["max_links"]
            costs = {sign: row[0] for sign, row in policy.items() if row[0]}
            assert costs == shortest_paths(links, "food")
            chances = Counter()
            for link in links if agent.preset == "default" else ():
                chances[link["context"], link["action"]] += link["cm"]
            assert max(chances.values(), default=0) <= 1 + 1e-9


@LIVES
@given(SEEDS, KEYWORDS)
def test_a_dumped_and_loaded_agent_goes_on_identically(seed, keywords):
    agents = [ExpectancyAgent(list(ACTIONS), seed=seed, **keywords) for _ in range(2)]
    for moment, _ in enumerate(life(seed, agents)):
        if moment % 53 == 52:
            agents[1] = ExpectancyAgent.load(through_json(agents[1].dump()))
    assert agents[0].dump() == agents[1].dump()


@LIVES
@given(SEEDS, KEYWORDS)
def test_thinking_ahead_and_being_watched_change_no_choice(seed, keywords):
    agents = [ExpectancyAgent(list(ACTIONS), seed=seed, **keywords) for _ in range(2)]
    watched, rng = agents[1], random.Random(seed)
    for _ in life(seed, agents):
        watched.think(rng.choice([0, 1, 3, 1000]))
        if rng.random() < 0.1:
            watched.policy(rng.choice(["x", "y", "red", "food"]))
            assert watched.period in ("exploring", "goal-directed", "unvalenced")
    assert agents[0].dump() == watched.dump()


@LIVES
@given(SEEDS, KEYWORDS)
def test_the_changes_keep_a_mirror_whole_and_it_rebuilds_the_links(seed, keywords):
    agent, mirror = ExpectancyAgent(list(ACTIONS), seed=seed, **keywords), {}
    for _ in life(seed, [agent]):
        mirror.update({key: agent.record(key) for key in agent.take_changes()})
    mirror = through_json({key: value for key, value in mirror.items() if value is not None})
    assert mirror == agent.records()
    rebuilt = ExpectancyAgent.from_records(mirror, list(ACTIONS), **keywords)
    assert rebuilt.records() == mirror
    assert [k["cm"] for k in rebuilt.links()] == [k["cm"] for k in agent.links()]


@LIVES
@given(SEEDS, KEYWORDS, st.sampled_from(["default", "paper"]))
def test_records_of_mixed_age_and_another_preset_make_a_working_agent(seed, keywords, preset):
    agent, rng = ExpectancyAgent(list(ACTIONS), seed=seed, **keywords), random.Random(seed)
    mixed = {}
    for _ in life(seed, [agent]):
        mixed.update({key: agent.record(key) for key in agent.take_changes() if rng.random() < 0.3})
    mixed = {key: value for key, value in mixed.items() if value is not None}
    heir = ExpectancyAgent.from_records(mixed, list(ACTIONS), preset, seed)
    assert set(mixed) <= set(heir.record_keys())
    for _ in life(seed, [heir], steps=100):
        pass


@LIVES
@given(SEEDS, KEYWORDS)
def test_putting_records_back_in_any_order_undoes_all_that_was_learned(seed, keywords):
    agent, rng = ExpectancyAgent(list(ACTIONS), seed=seed, **keywords), random.Random(seed)
    for moment, _ in enumerate(life(seed, [agent])):
        if moment == 400:
            agent.dump()
            before, links = agent.records(), agent.links()
            agent.take_changes()
    agent.carried()
    keys = agent.take_changes()
    rng.shuffle(keys)
    for start in range(0, len(keys), 3):
        agent.put_back({key: before.get(key) for key in keys[start : start + 3]})
    assert agent.records() == before
    assert [k["cm"] for k in agent.links()] == [k["cm"] for k in links]
    for _ in life(seed, [agent], steps=30):
        pass


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab|<&N", max_size=4),
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def dumped():
    agent = ExpectancyAgent(list(ACTIONS), seed=1)
    for _ in life(5, [agent], steps=120):
        pass
    agent.set_goal("food")
    return json.dumps(agent.dump())


def damaged(value, data):
    """The value with one part of it, at any depth, replaced."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 5)):
        key = data.draw(
            st.sampled_from(sorted(value) if isinstance(value, dict) else range(len(value)))
        )
        value[key] = damaged(value[key], data)
        return value
    return data.draw(JSON)


@given(data=st.data())
@settings(max_examples=100)
def test_damaged_records_give_a_working_agent_or_our_own_error(dumped, data):
    records = damaged(json.loads(dumped)["records"], data)
    with contextlib.suppress(AnimatError):
        for _ in life(5, [ExpectancyAgent.from_records(records, list(ACTIONS))], steps=20):
            pass


@given(data=st.data())
@settings(max_examples=100)
def test_a_damaged_dump_gives_a_working_agent_or_our_own_error(dumped, data):
    with contextlib.suppress(AnimatError):
        agent = ExpectancyAgent.load(damaged(json.loads(dumped), data))
        agent.sense("p")
        assert agent.act() in agent.decision["options"]
