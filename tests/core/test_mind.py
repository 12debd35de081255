import json

from hypothesis import given
from hypothesis import strategies as st

from animat.events import Events
from animat.learners import COMPASS
from animat.mind import FOOD, OBSTACLE, WORTH, Mind


def wait(mind, seconds):
    mind.tick(mind.t + seconds)


def pair(mind, cue, outcome, times=3):
    for _ in range(times):
        mind.cue(cue)
        wait(mind, 3)
        mind.outcome(outcome)
        wait(mind, 30)


def chance(mind, cue, outcome=FOOD):
    return mind.conditioner.predict([cue], outcome)


def fed_at(place):
    mind = Mind()
    mind.sense([place])
    pair(mind, "bell", FOOD)
    mind.sense(["home"])
    return mind


def test_a_cue_that_announced_food_makes_the_feeder_a_goal_by_its_probability():
    mind = fed_at("feeder")
    mind.cue("other")
    assert mind.agent.goals == {}
    mind.cue("bell")
    assert mind.agent.goals == {"feeder": chance(mind, "bell") * WORTH[FOOD]}


def test_of_two_announced_outcomes_it_goes_for_that_of_more_weight():
    mind = fed_at("feeder")
    mind.sense(["tap"])
    for worth, first in ((1, "feeder"), (20, "tap")):
        mind.begin_task()
        mind.worth["water"] = worth
        mind.sense(["tap"])
        pair(mind, "drip", "water")
        mind.sense(["home"])
        mind.cue("bell")
        mind.cue("drip")
        assert mind.agent.top_goal == first and len(mind.agent.goals) == 2


def test_a_long_way_to_the_feeder_does_not_weaken_the_bell_but_an_empty_feeder_does():
    mind = fed_at("feeder")
    before = chance(mind, "bell")
    mind.cue("bell")
    wait(mind, 60)
    mind.sense(["feeder"])
    assert mind.waiting and chance(mind, "bell") >= before - 0.01
    wait(mind, 6)
    assert not mind.waiting and chance(mind, "bell") < before - 0.1


def test_a_warning_works_with_the_callers_own_signs_and_actions_and_is_tested_in_the_end():
    mind = Mind(seed=1, actions=["lift", "stairs"])

    def journey(warned, broken):
        mind.carried()
        mind.agent.set_goal("top")
        if warned:
            mind.cue("sign")
        floor, done = 0, []
        while not mind.sense(["top" if floor == 5 else f"floor {floor}"]):
            done.append(mind.act())
            lifted = floor == 0 and not broken
            floor = floor + 1 if done[-1] == "stairs" else 5 if lifted else floor
            wait(mind, 3)
        wait(mind, 30)
        return done[0]

    for warned in [False] * 4 + [True, False] * 8:
        journey(warned, warned)
    assert [journey(warned, warned) for warned in (True, False) * 3] == ["stairs", "lift"] * 3
    assert [journey(True, False) for _ in range(50)][-5:] == ["lift"] * 5


def test_an_outcome_that_is_feared_more_is_avoided_for_longer_before_a_test():
    def times_avoided(worth):
        mind = Mind()
        mind.worth[OBSTACLE] = worth
        pair(mind, "A", OBSTACLE)
        for times in range(100):
            mind.cue("A")
            if not mind.avoids(OBSTACLE):
                return times
            wait(mind, 30)
        return None

    assert (times_avoided(-10), times_avoided(-40)) == (6, 23)


def test_avoidance_says_why():
    events = Events()
    mind = Mind(emit=events.emit)
    pair(mind, "A", OBSTACLE)
    for cue, why in ("B", "Carry on: after B"), ("A", "Turn away: after A"):
        wait(mind, 30)
        mind.cue(cue)
        mind.avoids(OBSTACLE)
        assert events.take()[-1]["why"].startswith(why)


def test_an_outcome_counts_from_when_the_traces_were_held():
    mind = Mind()
    mind.cue("A")
    mind.tick(4.8)
    mind.hold_traces(True)
    mind.tick(7.0)
    mind.outcome(OBSTACLE)
    assert chance(mind, "A", OBSTACLE) > 0.2


def test_the_mind_goes_on_ageing_from_its_memory_when_the_clock_restarts():
    mind = Mind()
    pair(mind, "A", OBSTACLE)
    woken = Mind(records=json.loads(json.dumps(mind.records())))
    assert woken.age >= 69
    pair(woken, "A", OBSTACLE, times=1)
    assert woken.expect(OBSTACLE, "A") > mind.expect(OBSTACLE, "A") > 0.5


def test_forgetting_keeps_only_the_names_of_tags():
    mind = fed_at("feeder")
    mind.use_actions(["go"], "mine.py").sense(["here"])
    mind.use_actions(COMPASS)
    mind.tags.name("tag:01", "bell", "cue")
    mind.forget()
    assert mind.records() == {**Mind().records(), "t:tag:01": mind.tags.record("tag:01")}


NAMES = st.sampled_from("abc")
LESSONS = st.one_of(
    st.tuples(st.sampled_from(["cue", "move", "move", "want", "trick"]), NAMES),
    st.tuples(st.sampled_from(["outcome", "avoids"]), st.sampled_from([FOOD, OBSTACLE])),
    st.tuples(st.just("hold_traces"), st.booleans()),
    st.tuples(st.just("wait"), st.floats(0, 9)),
    st.tuples(st.sampled_from(["carried", "interrupt", "checkpoint", "take_changes"])),
)
UPHEAVALS = st.tuples(st.sampled_from(["forget", "begin_task"])) | st.tuples(
    st.just("use_actions"), st.just(["go", "stay"]), NAMES
)


def live(mind, verb, *arguments):
    if verb == "move":
        if mind.place:
            mind.act()
        mind.sense(arguments)
    elif verb == "trick":
        mind.judge(*arguments, mind.choose(*arguments, ["sit", "beg"]), came=mind.t > 9)
    elif verb == "want":
        mind.agent.set_goal(*arguments)
    elif verb == "wait":
        wait(mind, *arguments)
    else:
        getattr(mind.store if verb == "take_changes" else mind, verb)(*arguments)


def as_saved(records):
    return json.loads(json.dumps({k: value for k, value in records.items() if value is not None}))


@given(st.lists(LESSONS, max_size=30), st.lists(LESSONS | UPHEAVALS, max_size=30))
def test_a_copy_made_from_the_changes_alone_equals_the_mind(before, after):
    mind = Mind()
    store, copy, checkpoint = mind.store, mind.records(), mind.checkpoint()
    for lesson in [*before, ("roll_back", checkpoint), *after]:
        if lesson[0] != "take_changes":
            live(mind, *lesson)
        copy.update(
            {key: json.loads(json.dumps(store.record(key))) for key in store.take_changes()}
        )
    assert as_saved(copy) == as_saved(mind.records())


@given(st.lists(LESSONS, max_size=30), st.lists(LESSONS, max_size=30), st.booleans())
def test_a_rollback_leaves_what_was_learned_at_the_checkpoint(before, after, reloaded):
    def learned():
        passing = ("n:age", "n:risks")
        return as_saved({k: value for k, value in mind.records().items() if k not in passing})

    mind = Mind()
    for lesson in before:
        live(mind, *lesson)
    if reloaded:
        mind = Mind(records=as_saved(mind.records()))
    checkpoint, then = mind.checkpoint(), learned()
    for _ in range(2):
        for lesson in after:
            live(mind, *lesson)
        mind.roll_back(checkpoint)
        assert learned() == then


def test_food_that_was_missed_once_is_not_credited_to_earlier_moves():
    """On a one-way ring of six places, with food in the last that is missed the first time."""
    mind = Mind(seed=1)
    place = laps = 0
    mind.sense(["0"])
    for _ in range(150):
        mind.agent.set_goal(FOOD)
        if mind.act() == "E":
            place = (place + 1) % 6
            laps += place == 0
        mind.sense([str(place)], [FOOD] if place == 5 and laps > 0 else [])
    assert {link["delay"] for link in mind.agent.links() if FOOD in link["outcome"]} == {1}


def test_the_doors_of_a_journey_are_learned_from_one_a_tick_or_before_they_matter():
    def after_a_journey():
        mind = Mind(seed=1)
        for action in COMPASS:
            mind.agent.foresee("hall", action, "beyond " + action)
            mind.agent.foresee("beyond " + action, "N", "end")
        mind.sense(["hall"])
        mind.agent.set_goal("end")
        mind.cue("red")
        tried = set()
        while len(tried) < len(COMPASS):
            tried.add(mind.act())
            mind.sense(["hall"])
        mind.sense(["end"])
        return mind

    def doors(mind):
        return len([name for name in mind.conditioner.outcomes if name.startswith("shut")])

    waiting, cued, choosing = after_a_journey(), after_a_journey(), after_a_journey()
    for tick in range(5):
        assert (doors(waiting), waiting.tick(tick / 10)) == (tick, tick < 4)
    cued.cue("red")
    assert choosing.act() == waiting.act()
    assert doors(cued) == doors(choosing) == 4


def test_a_rollback_of_places_leaves_what_cues_have_taught():
    mind = Mind()
    checkpoint = mind.checkpoint()
    mind.agent.foresee("hall", "N", "door")
    pair(mind, "A", OBSTACLE)
    mind.unlearn_places(checkpoint)
    wait(mind, 0)
    assert mind.agent.links() == [] and chance(mind, "A", OBSTACLE) > 0.5
