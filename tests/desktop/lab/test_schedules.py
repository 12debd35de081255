from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat import ExpectancyAgent
from animat.errors import AnimatError
from animat_desktop.lab.grid import schedule
from animat_desktop.lab.grid.log import Run
from animat_desktop.lab.grid.procedure import Procedure
from animat_desktop.lab.grid.study import Condition, Study
from animat_desktop.lab.grid.subject import Subject
from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.maze import Maze

CLEAN = "preset paper\nset extinction_rate 0.25\nexplore 1000\nshut A B\ntrials 3 G\n"


def study(text, maze="classroom", **keywords):
    return Study(Maze.load(maze).text(), schedule.parse(text), keywords)


def run(text, maze="classroom", traced=0):
    return study(text, maze).run(Condition(), 1, traced)


def meaning(text):
    parsed = schedule.parse(text)
    return replace(parsed, title="", steps=[replace(step, line=0) for step in parsed.steps])


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + CLEAN.upper().replace("\n", "\r\n\r\n"),
        "My second experiment\n# A comment\n" + CLEAN.replace("\n", " # why // and why\n"),
        "Preset: Paper\nset beta = 25%\n  explore for 1,000 steps\nclose doors a, b\ntrials 3 to g",
        "command,value,\npreset,paper,\nset,beta,0.25\n,,\nexplore,1000,\nshut,A,B\ntrials,3,G",
        '"preset";"paper";\nset;beta;0,25\nexplore;1000;\nshut;A;B\ntrials;3;G',
        CLEAN.replace(" ", "\t"),
        "Command;Value;;Notes\npreset;paper;;as printed\nset;beta;0,25\nexplore;1000;;long, slow\n"
        ";;;just a note\nshut;A;B;both\ntrials;3;G",
        'Command,Value,Notes\npreset,paper,"as ""printed"",\nshut B"\nset,beta 0.25\nexplore,1000\n'
        "shut,A B\ntrials,3 G",
        "Experiment 1\nAnn, 3 May 2024\n" + CLEAN,
        "Maze experiment;;\nA title;;\nGroup;Command;Value\n" + CLEAN.replace(" ", ";"),
    ],
)
def test_a_schedule_as_people_type_or_save_it_is_the_clean_one(typed):
    assert meaning(typed) == meaning(CLEAN)


@pytest.mark.parametrize("values", ["0.1 0.5", "0.1, 0.5", "0.1,0.5", "0,1 0,5", "0,1;0,5"])
def test_a_sweeps_values_may_be_set_apart_in_any_usual_way(values):
    assert schedule.parse(f"sweep beta {values}\nseek").sweep == {"extinction_rate": (0.1, 0.5)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("explroe 100", "line 1: .* Did you mean 'explore'"),
        ("sweep beta 0,1\nseek", "line 1: Is each comma in 0,1 part of a number"),
        ("sweep beta 0 1\nsweep beta 0.2 0.5\nseek", "line 2: extinction_rate is swept already"),
        ("set max_links 20.000\nseek", "line 1: max_links: 20.000 could mean 20000 or 20"),
        ("food S\nseek", "line 1: Food on the start"),
        ("food A B 0.5\nseek", "line 1: Give each place its own chance"),
        ("food\nseek", "line 1: Say where the food lies"),
        ("forage 3", "line 1: There is no food"),
        ("choose 3", "line 1: There is nothing to choose between"),
        ("wander 100\nseek", "line 1: Unknown command"),
        ("seek\nwander all about", "line 2: Unknown command"),
        ("wander for 100 steps\nseek", "line 1: Unknown command"),
        ("A title\nrun 10 trials\nseek", "line 2: Unknown command"),
        ("command,value\nwander,about\nseek", "line 2: Unknown command"),
        ("10 trials\nseek", "line 1: Unknown command"),
        ("curious off\nseek", "line 1: Unknown command"),
        ("use paper preset\nseek", "line 1: Unknown command"),
        ("block the door B\nseek", "line 1: Unknown command"),
        ("groups a b\na b: seek", "line 2: Unknown command 'b'. Choose from"),
        ("seek\nexplore", "line 2: Too few words"),
        ("explore many", "line 1: The number of steps must be a whole"),
        ("explore 1.000", "line 1: The number of steps: 1.000 could mean"),
        ("explore nan", "line 1: The number of steps must be a whole"),
        ("set omega 1,000\nseek", "line 1: cancellation_level: 1,000 could mean"),
        ("set extintion_rate 0.1\nseek", "line 1: .* Did you mean 'extinction_rate'"),
        ("seek\nset beta 2", "line 2: extinction_rate must be a number from 0 to 1"),
        ("seeds 2\nseeds 3\nseek", "line 2: 'seeds' was given on line 1 too"),
        ("repeat 2\nseek", "line 1: This 'repeat' has no 'end'"),
        ("seek\nend", "line 2: This 'end' has no 'repeat'"),
        ("groups a b\na: preset paper\nseek", "line 2: 'preset' holds for the whole"),
        ("shut A", "never moves"),
        ("explore 100000\nshut Q", "line 2: Unknown door 'Q'"),
        ("groups a b\nexplore 100000\nb: seek X", "line 3: The maze has no X"),
        ("carry r1c1\nseek", "line 1: r1c1 is a wall"),
        ("seek food", "line 1: There is no food"),
        ("lever S ration 3\nseek", "line 1: .* Did you mean 'ratio'"),
        ("sense neighbours\nseek r0c1", "line 2: The animat cannot sense r0c1"),
        ("cost NE 2\nseek", "NE has a cost, but is no action"),
        ("repeat 100000\nrepeat 100000\nseek\nend\nend", "limit of 2,000,000 steps"),
        ("seeds 1000\nexplore 1000000", "limit of 100,000 runs or 500,000,000 steps"),
    ],
)
def test_a_schedule_that_makes_no_sense_is_refused_before_it_runs(text, cause):
    with pytest.raises(AnimatError, match=cause):
        study(text).check()


WORDS = [*"ABGS0123", "0.5", "-1", "1e999", "%", "food", "off", "beta", "ratio", "r0c1", '"', ","]
LINES = st.tuples(st.sampled_from(schedule.COMMANDS), st.lists(st.sampled_from(WORDS), max_size=3))


@given(
    st.text()
    | st.lists(LINES, max_size=3).map(
        lambda lines: "\n".join(" ".join([first, *rest]) for first, rest in lines)
    )
)
def test_any_text_is_refused_in_one_line_or_runs(text):
    try:
        each = study(f"limit 20\n{text}\nexplore 2")
        each.check()
    except AnimatError as error:
        assert "\n" not in str(error)
    else:
        assert each.run(each.conditions()[0], 1).phases


@pytest.mark.parametrize("name", schedule.EXAMPLES)
def test_every_example_is_known_for_a_schedule_and_passes_its_checks(name):
    assert schedule.is_schedule(schedule.EXAMPLES[name].read_text())
    Study.example(name).check()


def test_competing_goals_are_served_by_priority():
    far_first = run("explore 200\ncarry\ngoal G 2\ngoal r1c0 1\nseek").trials
    near_first = run("explore 200\ncarry\ngoal G 1\ngoal r1c0 2\nseek").trials
    assert [(trial.goal, trial.steps) for trial in far_first] == [("G", 3), ("r1c0", 7)]
    assert [(trial.goal, trial.steps) for trial in near_first] == [("r1c0", 1), ("G", 5)]


def test_a_goal_set_where_the_animat_stands_is_reached_at_once():
    (trial,) = run("goal S\nseek").trials
    assert (trial.outcome, trial.steps) == ("reached", 0)


@pytest.mark.parametrize("test", ["trials 1", "carry\nseek", "rest 5\nseek"])
def test_a_trial_that_work_cuts_short_is_no_part_of_the_next(test):
    done = run(f"explore 200\ncarry\nphase work\nwork 7\nphase test\n{test}")
    assert [(trial.phase, trial.outcome, trial.steps) for trial in done.trials[2:]] == [
        ("work", "unfinished", 1),
        ("test", "reached", 3),
    ]


def test_the_goal_of_work_does_not_compete_with_the_next():
    last = run("explore 200\ncarry\nwork 1\nseek S").trials
    assert [(trial.goal, trial.steps) for trial in last] == [("G", 1), ("S", 1)]


def test_a_lamp_that_is_put_out_leaves_its_doors_open():
    each = study("lamp red A green B\nlamp off\ntrials 1")
    assert {each.run(Condition(), seed).trials[0].shortest for seed in range(6)} == {3}


def test_a_seek_ends_at_its_limit():
    (trial,) = run("shut A B\nlimit 30\nseek").trials
    assert (trial.outcome, trial.steps, trial.shortest) == ("unfinished", 30, None)


def test_a_costly_action_is_avoided():
    route = "explore 300\ncarry r2c3\nseek r0c0"
    cheap = Study("S...\n.##.\n..A.", schedule.parse(route))
    assert cheap.run(Condition(), 1).trials[0].steps == 5
    diagonal = replace(cheap, schedule=schedule.parse(f"moves 8\n{route}"))
    costly = replace(cheap, schedule=schedule.parse(f"moves 8\ncost NW 9\n{route}"))
    assert [each.run(Condition(), 1).trials[0].steps for each in (diagonal, costly)] == [4, 5]


def test_a_lever_whose_food_comes_three_steps_later_is_learned_and_planned_with():
    text = "lever L delay 3\nexplore 300\ntrials 20 food\nphase test\ntrials 10 food"
    steps = sorted(trial.steps for trial in run(text, "box").trials_in("test"))
    assert steps[len(steps) // 2] == 6  # Three moves to the lever, then the press and its delay.


def test_groups_sweeps_and_keywords_decide_the_parameters_in_that_order():
    each = study(
        "groups a b\nsweep alpha 0.1 0.2\nset alpha 0.9\nset beta 0.3\nset lambda 0.4\n"
        "b: set beta 0.6\nexplore 5\nset lambda 0.7\nexplore 5",
        learning_probability=0.5,
    )
    runs = [each.run(condition, 1) for condition in each.conditions()]
    names = ("reinforcement_rate", "extinction_rate", "learning_probability")
    assert [[run.parameters_at(5)[name] for name in names] for run in runs] == [
        [0.1, 0.3, 0.5],
        [0.2, 0.3, 0.5],
        [0.1, 0.6, 0.5],
        [0.2, 0.6, 0.5],
    ]
    assert runs[0].parameters_at(6)["learning_probability"] == 0.7


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_noting_decisions_changes_none(preset):
    text = f"preset {preset}\nslip 0.1\nwork 200\nshut B\nwork 200"
    traced = run(text, traced=1000)
    assert len(traced.decisions) == 400
    assert traced.trials == run(text).trials


def test_a_phase_is_kept_if_it_has_a_step_or_a_trial():
    done = run("phase empty\nphase trial\nseek S\nphase step\nexplore 1\nphase last")
    assert list(done.phases) == ["trial", "step"]


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_a_phase_counts_the_links_that_the_agent_lists(preset):
    world = GridWorld(Maze.load("classroom"), seed=1)
    world.flicker = (2, 0.3)
    agent = ExpectancyAgent(world.actions, preset=preset, seed=1, max_links=60)
    subject = Subject(agent, world, Run(1, preset), traced=0)
    Procedure(subject, None).follow(schedule.parse("explore 300\ntrials 3").steps)
    (phase,) = subject.finish().phases.values()
    outcomes = [link["outcome"] for link in agent.links()]
    assert (phase.links, phase.links_to_goal) == (len(outcomes), outcomes.count("r0c3"))
    assert phase.links_to_goal > 0


def test_only_a_small_maze_has_its_policy_map_drawn():
    def mapped(cols):
        each = Study("S.G" + "#" * (cols - 3), schedule.parse("trials 2"))
        return bool(each.run(Condition(), 1, traced=1).phases["start"].policy)

    assert mapped(16) and not mapped(17)
