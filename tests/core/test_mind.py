import json

from hypothesis import given
from hypothesis import strategies as st

from animat.mind import ACTIONS, FOOD, OBSTACLE, Mind


def pair(mind, cue, outcome, times=3):
    for _ in range(times):
        mind.perceive([cue])
        mind.tick(mind.t + 3)
        mind.outcome(outcome)
        mind.tick(mind.t + 30)


def fed_at(place):
    mind = Mind()
    mind.arrive(place)
    pair(mind, "bell", FOOD)
    mind.arrive("home")
    return mind


def test_a_cue_that_announced_food_makes_the_feeder_a_goal_with_that_priority():
    mind = fed_at("feeder")
    mind.perceive(["other"])
    assert mind.agent.goals == {}
    mind.perceive(["bell"])
    assert mind.agent.goals == {"feeder": mind.conditioner.predict(["bell"], FOOD)}


def test_a_long_way_to_the_feeder_does_not_weaken_the_bell_but_an_empty_feeder_does():
    mind = fed_at("feeder")
    before = mind.conditioner.predict(["bell"], FOOD)
    mind.perceive(["bell"])
    mind.tick(mind.t + 60)
    mind.arrive("feeder")
    assert mind.waiting
    assert mind.conditioner.predict(["bell"], FOOD) == before
    mind.tick(mind.t + 6)
    assert not mind.waiting
    assert mind.conditioner.predict(["bell"], FOOD) < before


def test_an_outcome_counts_from_when_it_was_first_glimpsed():
    mind = Mind()
    mind.perceive(["A"])
    mind.tick(4.8)
    mind.glimpse(True)
    mind.tick(7.0)
    mind.outcome(OBSTACLE)
    assert mind.conditioner.predict(["A"], OBSTACLE) > 0.2


def test_the_mind_goes_on_ageing_from_its_memory_when_the_clock_restarts():
    mind = Mind()
    pair(mind, "A", OBSTACLE)
    woken = Mind(records=json.loads(json.dumps(mind.records())))
    assert woken.age >= 69
    pair(woken, "A", OBSTACLE, times=1)
    assert woken.expect(["A"], OBSTACLE) > mind.expect(["A"], OBSTACLE) > 0.5


def test_forgetting_keeps_only_the_names_of_tags():
    mind = fed_at("feeder")
    mind.tags.name("tag:01", "bell", "cue")
    mind.forget()
    assert mind.records() == {**Mind().records(), "t:tag:01": mind.tags.record("tag:01")}


NAMES = st.sampled_from("abc")
HAPPENINGS = st.one_of(
    st.tuples(st.just("perceive"), st.lists(NAMES, min_size=1, max_size=2, unique=True)),
    st.tuples(st.just("outcome"), st.sampled_from([FOOD, OBSTACLE])),
    st.tuples(st.just("glimpse"), st.booleans()),
    st.tuples(st.sampled_from(["move", "want", "give_up", "avoids"]), NAMES),
    st.tuples(st.just("wait"), st.floats(0, 9)),
    st.tuples(st.sampled_from(["carried", "interrupt", "forget", "begin_task"])),
)


@given(st.lists(HAPPENINGS, max_size=60))
def test_a_copy_made_from_the_changes_alone_equals_the_mind(history):
    mind = Mind()
    copy = mind.records()
    for verb, *arguments in history:
        if verb == "move":
            if mind.place:
                mind.choose()
            mind.arrive(*arguments)
        elif verb == "wait":
            mind.tick(mind.t + arguments[0])
        else:
            getattr(mind, verb)(*arguments)
        copy.update({key: json.loads(json.dumps(mind.record(key))) for key in mind.take_changes()})
    kept = {key: value for key, value in copy.items() if value is not None}
    assert kept == json.loads(json.dumps(mind.records()))


def delays_of_food(**expectancy):
    """On a one-way ring of six places, with food in the last that is missed the first time."""
    mind = Mind(seed=1, expectancy=expectancy)
    place = laps = 0
    mind.arrive("0")
    for _ in range(150):
        mind.want(FOOD)
        if mind.choose() == "E":
            place = (place + 1) % 6
            laps += place == 0
        mind.arrive(str(place), food=place == 5 and laps > 0)
    return {link["delay"] for link in mind.agent.links() if link["outcome"] == FOOD}


def test_food_that_was_missed_once_is_not_credited_to_earlier_moves():
    assert delays_of_food() == {1}


def test_the_doors_of_a_journey_are_learned_from_one_a_tick_or_before_they_matter():
    def after_a_journey():
        mind = Mind(seed=1)
        for action in ACTIONS:
            mind.foresee("hall", action, "beyond " + action)
            mind.foresee("beyond " + action, "N", "end")
        mind.arrive("hall")
        mind.want("end")
        mind.perceive(["red"])
        tried = set()
        while len(tried) < len(ACTIONS):
            tried.add(mind.choose())
            mind.arrive("hall")
        mind.arrive("end")
        return mind

    def doors(mind):
        return len([name for name in mind.conditioner.outcomes if name.startswith("shut")])

    waiting, cued, choosing = after_a_journey(), after_a_journey(), after_a_journey()
    for tick in range(5):
        assert (doors(waiting), waiting.think(100)) == (tick, tick == 4)
        waiting.tick(tick / 10)
    cued.perceive(["red"])
    assert choosing.choose() == waiting.choose()
    assert doors(cued) == doors(choosing) == 4
