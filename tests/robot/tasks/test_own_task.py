"""A student's task file, through the controller."""

import json
import re
from math import degrees, dist
from pathlib import Path
from textwrap import dedent

import pytest

from animat.errors import AnimatError
from animat.mind import Mind
from animat_desktop.maze import Maze, open_floor
from animat_desktop.sim.simulation import Simulation
from animat_desktop.sim.world import Kit
from animat_robot import tasks
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.settings import Settings
from animat_robot.tasks import task_file
from support.rover import answer, chance, events

WALLS = """
    async def main(robot):
        agent = robot.agent(["go", "turn"])
        while True:
            near = robot.range_mm is not None and robot.range_mm < 280
            agent.sense(["near" if near else "clear"])
            if agent.act() == "go" and not near:
                await robot.drive(100)
            else:
                await robot.turn(90)
            await robot.wait(0.3)
            robot.plot("near", near)
"""


@pytest.fixture
def task(tmp_path):
    def simulate(source, maze=None, records=None, kit=None, noise=0, **settings):
        path = tmp_path / "mine.py"
        path.write_text(dedent(source).lstrip("\n"), "utf-8")
        chosen = Settings(task=str(path), **settings)
        return Simulation(maze or open_floor(3), chosen, 1, noise, kit, records)

    return simulate


def main(*lines):
    return "async def main(robot):\n" + "".join(f"    {line}\n" for line in lines)


def plots(simulation):
    assert simulation.run(120, lambda: simulation.telemetry()["mode"] in ("finished", "failed"))
    assert simulation.telemetry()["fault"] is None
    return {k[5:]: v for k, v in simulation.telemetry().items() if k.startswith("plot.")}


def test_its_agent_is_reported_saved_and_rebuilt_from_the_records_alone(task):
    simulation = task(WALLS)
    simulation.run(90)
    decision = events(simulation, "decision")[-1]
    assert decision["action"] in ("go", "turn") and decision["signs"] in (["near"], ["clear"])
    assert simulation.telemetry()["plot.near"] in (0, 1) and "place" not in simulation.telemetry()
    links = simulation.controller.mind.agent.links()
    records = json.loads(json.dumps(simulation.records()))
    assert len(links) >= 4 and Mind(records=records).agent.links() == links
    again = task(WALLS, records=records)
    again.tick()
    assert again.controller.mind.agent.links() == links


def test_the_same_seed_gives_the_same_run(task):
    runs = [task(WALLS, noise=1) for _ in range(2)]
    for simulation in runs:
        simulation.run(40)
    assert runs[0].events == runs[1].events and runs[0].world.pose == runs[1].world.pose


def test_it_leaves_what_another_task_has_learned_as_it_was(task):
    forager = Simulation(Maze.load("classroom"), Settings(task="forage"), 1)
    forager.run(60)
    learned = forager.controller.mind.agent.links()
    simulation = task(WALLS, records=forager.records())
    simulation.run(30)
    own = simulation.controller.mind.agent.links()
    assert answer(simulation, "task", name="forage")["ok"]
    assert simulation.controller.mind.agent.links() == learned != []
    later = task(WALLS, records=simulation.records())
    later.tick()
    assert later.controller.mind.agent.links() == own


def test_moves_go_as_far_as_they_say_and_the_task_then_finishes(task):
    simulation = task(main("await robot.drive(200)", "await robot.turn(-90)"))
    before = simulation.world.pose
    plots(simulation)
    after = simulation.world.pose
    assert dist(before[:2], after[:2]) == pytest.approx(200, abs=10)
    assert (degrees(after.heading - before.heading) + 180) % 360 == pytest.approx(90, abs=5)
    assert simulation.telemetry()["state"] == "paused"
    assert answer(simulation, "start")["ok"] and simulation.telemetry()["state"] == "running"


def test_a_move_can_end_on_a_sensor(task):
    lines = ['robot.plot("there", await robot.drive(900, until=lambda: robot.range_mm < 150))']
    seen = plots(task(main(*lines, 'robot.plot("range", await robot.listen())')))
    assert seen == {"there": 0, "range": pytest.approx(120, abs=30)}


def test_a_pause_does_not_count_towards_a_wait(task):
    simulation = task(main("await robot.wait(2)", 'robot.plot("t", robot.t)'))
    simulation.run(1)
    answer(simulation, "pause")
    simulation.run(5)
    answer(simulation, "start")
    assert plots(simulation) == {"t": pytest.approx(2)}
    assert simulation.world.t == pytest.approx(7.2, abs=0.15)


def test_what_happened_during_an_await_can_be_read_after_it(task):
    source = main("await robot.wait(5)", "robot.show((robot.cues, robot.buttons, robot.rewarded))")
    simulation = task(source + "    await robot.wait()")
    simulation.world.show("tag:0A")
    simulation.run(2)
    simulation.world.press("enter")
    simulation.run(4)
    assert "(['0A'], ['enter'], True)" in simulation.body.command.screen
    assert chance(simulation, "0A", "food") > 0.2


def test_the_third_motor_turns_and_stops_with_a_pause(task):
    simulation = task(
        main("await robot.arm(-720)", 'robot.plot("arm", robot.arm_deg)'), kit=Kit(arm=True)
    )
    simulation.run(1)
    assert simulation.body.command.arm_dps < 0
    answer(simulation, "stop")
    assert simulation.body.command.arm_dps == 0
    answer(simulation, "start")
    assert plots(simulation) == {"arm": pytest.approx(-720, abs=15)}


@pytest.mark.parametrize("floor", ["walls", "tape"])
def test_it_steps_from_cell_to_cell_on_whichever_floor_is_set(task, floor):
    steps = [f'robot.plot("{n}", await robot.step("{side}"))' for n, side in enumerate("ENS")]
    source = main(*steps, 'robot.plot("there", robot.place == "r1c1")')
    simulation = task(source, Maze.parse("S.\n#."), floor=floor)
    assert plots(simulation) == {"0": 1, "1": 0, "2": 1, "there": 1}
    assert simulation.world.cell == (1, 1)


@pytest.mark.parametrize("floor", ["walls", "tape"])
def test_it_keeps_its_place_when_it_drives_between_steps_or_cuts_one_short(task, floor):
    source = """
        async def main(robot):
            await robot.step("E")
            await robot.drive(300)
            robot.plot("driven", robot.place == "r0c2")
            end = robot.t + 1.2
            await robot.do(robot.step("E"), until=lambda: robot.t > end)
            await robot.step("S")
            robot.show(robot.place)
    """
    simulation = task(source, Maze.parse("S....\n....."), floor=floor)
    assert plots(simulation) == {"driven": 1}
    assert simulation.world.cell[0] == 1 and not simulation.world.carries
    assert simulation.telemetry()["screen"] == "r{}c{}".format(*simulation.world.cell)


def test_a_sensor_that_is_slow_to_begin_or_misses_a_read_never_gives_none(tmp_path):
    lines = ["await robot.wait(until=lambda: robot.floor_rgb[0] + robot.proximity > 300)"]
    (tmp_path / "mine.py").write_text(main(*lines, "robot.show(robot.buttons)"))
    controller = Controller(Settings(task=str(tmp_path / "mine.py")))
    for tick, level in enumerate([None, None, 10, None, 20, None, None, 100]):
        rgb, buttons = level and (3 * level, 0, 0), [] if tick else ["left"]
        controller.step(Reading(tick / 10, 0, 0, buttons=buttons, floor_rgb=rgb, proximity=level))
    assert controller.fault is None and controller.outputs.text == "['left']"


def test_a_sensor_becomes_a_cue_by_one_line_and_touch_by_one_setting(task):
    source = main('robot.add_cue("late", lambda: robot.t > 1)', "await robot.wheels(99, 99, 9)")
    simulation = task(source, kit=Kit(touch=True), touch_is="cue")
    plots(simulation)
    assert [event["cue"] for event in events(simulation, "cue")][:2] == ["late", "touch"]


MISTAKES = [
    (main("await robot.wheels(99, 99, 1)", "x = 1 / 0"), 3, "ZeroDivisionError"),
    (main("await robot.wheels(99, 99, 1)", "while True:", "    pass"), 3, "no await"),
    (main("while True:", "    try: [0 for _ in 'ab']", "    except: pass"), 2, "no await"),
    ("def spin():\n    while 1: pass\n" + main("spin()"), 2, "no await"),
    ("while True: pass\n" + main("pass"), 1, "no await"),
    (main("def fib(n):", "    return n < 2 or fib(n - 1) + fib(n - 2)", "fib(60)"), 2, "no await"),
    (main("fib = lambda n: n < 2 or fib(n - 1) + fib(n - 2)", "fib(60)"), 2, "no await"),
    (main("async def f(n): n and [await f(n - 1), await f(n - 1)]", "await f(60)"), 2, "no await"),
    (main("while True:", "    robot.drive(100)", "    await robot.wait(1)"), 3, "without await"),
    (main("if robot.drive(100):", "    pass"), 2, "without await"),
    (main("robot.listen() < 300"), 2, "without await"),
    (main("if robot.drive(200) == False:", "    pass"), 2, "without await"),
    (main("if robot.drive(200) is False:", "    pass", "await robot.wait()"), 2, "without await"),
    (main("went = robot.drive(200)", "if went == False: pass"), 2, "without await"),
    (main("went = robot.drive(200)", "await robot.wait(1)"), 2, "without await"),
    (
        main("while True:", "    went = robot.drive(9)", "    await robot.wait(1)"),
        3,
        "without await",
    ),
    (main("async def blocked(r): pass", "if blocked(robot): pass"), 3, "without await"),
    (main("one, other = robot.wait(0), robot.turn(9)", "await one"), 2, "without await"),
    (main("return robot.drive(100)"), 2, "without await"),
    (main("async def go(): return robot.drive(100)", "await go()"), 2, "without await"),
    (main("def go(): return robot.drive(100)", "go()"), 3, "Write await before"),
    (main("def go(): robot.drive(100)", "go()"), 2, "only an async def"),
    (main("await robot.drive(9) and robot.turn(9)", "await robot.wait()"), 2, "without await"),
    (main("[robot.turn(9) for _ in 'ab']"), 2, "without await"),
    (main("moves = list(map(robot.turn, [9, 9]))"), 2, "without await"),
    (main("robot.show(robot.listen())"), 2, "without await"),
    (main("robot.plot('range', robot.listen())"), 2, "without await"),
    (
        main("try: robot.turn(9)", "except Exception: pass", "await robot.wait()"),
        2,
        "without await",
    ),
    (main("from animat_robot.tasks import train", "return train.main(robot)"), 3, "without await"),
    (main("async def near(): pass", "await robot.drive(99, until=near)"), 3, "plain def"),
    (main("async def blink(): pass", "robot.each_tick(blink)"), 3, "plain def"),
    (main("async def heed(tags): pass", "robot.when_shown = heed"), 3, "plain def"),
    (main("await robot.wait(until=robot.listen)"), 2, "plain def"),
    (main("robot.each_tick(lambda: robot.turn(9))", "await robot.wait()"), 2, "only an async def"),
    (main("await robot.wait(until=lambda: robot.turn(9))"), 2, "only an async def"),
    (main("await robot.listen"), 2, "brackets: listen()"),
    (main("robot.sound"), 2, "brackets: sound()"),
    (main("def f():", "    await robot.wait(1)"), 3, "must begin with async def"),
    (main("await (robot.drive(9), robot.wait(1))"), 2, "robot.together"),
    (main("await robot.together(robot.drive(99), robot.turn(90))"), 2, "use the wheels"),
    (main("await robot.together(await robot.drive(9))"), 2, "no await before it"),
    (main("await getattr(robot, 'step')('N')"), 2, "ON_FLOOR = True"),
    (main("robot.speed = 100"), 2, "cannot be set"),
    (main("robot.bumped = False"), 2, "cannot be set"),
    (main("robot.walker"), 2, "Unknown part of the robot 'walker'"),
    (main("robot.on_order('stop', print)"), 2, "Choose another verb"),
    (main("robot.add_cue('near', None)"), 2, "lambda"),
    (main("await robot.sound('beep')"), 2, "needs no await"),
    (main("range_mm = None", "range_mm < 300"), 3, "no echo"),
    (main("import itertools", "[x for x in itertools.count() if x < 0]"), 3, "with no await"),
    (main("async def dance(): pass", "dance()"), 3, "without await"),
    (main("await robot.drvie(100)"), 2, "Did you mean 'drive'?"),
    (main("await robot.drive('far')"), 2, "must be a number"),
    (main("await robot.wait(until=robot.touched)"), 2, "lambda"),
    (main("await robot.arm(90)"), 2, "no third motor"),
    (main("robot.light('blue')"), 2, "Unknown light"),
    (main("robot.plot('x', 'y')"), 2, "must be a number"),
    (main("import asyncio", "await asyncio.sleep(0)"), 3, "robot's own actions"),
    (main("robot.each_tick(lambda: [][0])", "await robot.wait()"), 2, "IndexError"),
    (main("x = (", "pass"), 2, "SyntaxError"),
    (main("robot.light = 'red'"), 2, "Write robot.light(...)"),
    (main("raise SystemExit('no battery')"), 2, "no battery"),
    ("async def main(): pass", 1, "async def main(robot)"),
    ("", None, "async def main(robot)"),
    ("def main(robot): pass", 1, "async def main(robot)"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("source", "line", "words"), MISTAKES)
def test_a_mistake_stops_the_wheels_and_shows_its_line(task, monkeypatch, source, line, words):
    monkeypatch.setattr(
        task_file, "MOST_S_A_TICK", 0.02 if words in ("no await", "with no await") else 2
    )
    simulation = task(source)
    assert simulation.run(5, lambda: simulation.telemetry()["state"] == "halted")
    (fault,) = events(simulation, "fault")
    assert (fault["file"], fault["line"]) == ("mine.py", line) and words in fault["text"]
    command = simulation.body.command
    assert command.left_dps == command.right_dps == 0 and fault["text"] in command.screen
    assert simulation.telemetry()["fault"] == fault["text"]


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("robot.range_mm < 300", "Write (robot.range_mm or 1000)"),
        ("ahead = robot.range_mm; min(ahead, 300)", "Write (ahead or 1000)"),
        ("await robot.listen() - 70", "Write (await robot.listen() or 1000)"),
        ("robot.proximity < 40", "robot.proximity is None without the infrared sensor"),
        ("robot.floor_rgb[0]", "None without the colour sensor and floor = tape"),
        ("robot.range_mm; robot.t\n    robot.t + 'mm'", "line 3: TypeError"),
    ],
)
def test_a_sense_that_is_none_is_named_only_where_it_is_the_cause(tmp_path, line, cure):
    (tmp_path / "mine.py").write_text(main(line))
    controller = Controller(Settings(task=str(tmp_path / "mine.py")))
    for tick in range(20):
        controller.step(Reading(tick / 10, 0, 0))
    assert cure in controller.fault


def test_a_move_can_be_kept_chosen_or_cut_off_before_its_turn(task):
    source = """
        async def both(robot):
            first, second = robot.wait(9), robot.turn(90)
            await first
            await second

        async def main(robot):
            moves = {"go": robot.drive(20), "turn": robot.turn(90), "both": both(robot)}
            back = robot.drive(-20)
            await robot.do(both(robot), until=lambda: robot.t > 1)
            await robot.together(both(robot), both(robot), until=lambda: True)
            await robot.random.choice([robot.wait(0), robot.wait(1)])
            await robot.random.choice((robot.wait(0), robot.wait(1)))
            await {"rest": None, "short": robot.wait(0), "long": robot.wait(1)}["short"]
            short, long = robot.wait(0), robot.wait(1)
            await robot.random.choice([short, long])
            robot.plot("moved", await moves["go"] and await back and await back)
    """
    assert plots(task(source)) == {"moved": 1}


@pytest.mark.parametrize("call", ["drive(", "turn(", "wheels(50, 50, ", "wait(", "arm("])
def test_a_distance_an_angle_or_a_time_that_is_left_out_sets_no_limit(task, call):
    source = main(f"await robot.{call}until=lambda: robot.t > 1.45)", 'robot.plot("t", robot.t)')
    assert plots(task(source, kit=Kit(arm=True))) == {"t": pytest.approx(1.5)}


def test_two_moves_run_together_and_each_knows_what_came_during_it(task):
    source = """
        async def hear(robot):
            await robot.wait(until=lambda: robot.cues)
            heard = len(robot.cues)
            await robot.wait(0.2)
            return heard + len(robot.cues)

        async def main(robot):
            results = await robot.together(robot.drive(200), robot.arm(360), hear(robot))
            robot.show((results, robot.cues))
            robot.plot("t", robot.t)
    """
    simulation = task(source, kit=Kit(arm=True))
    simulation.run(0.5)
    assert simulation.body.command.left_dps > 0 < simulation.body.command.arm_dps
    simulation.world.show("tag:0A")
    assert plots(simulation)["t"] < 2.2  # One after the other they take 3.3 s.
    assert simulation.telemetry()["screen"] == "([True, True, 1], ['0A'])"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("await robot.drive(0.5)", "distance in mm of less than 2.5"),
        ("await robot.turn(1.57)", "angle in degrees of less than 2.8"),
        ("await robot.wheels(0.2, 0.2, 1)", "speed in mm/s of less than 0.24"),
        ("robot.sound(); robot.sound()", "Only the last sound"),
    ],
)
def test_a_call_that_can_do_nothing_says_so_once(task, line, words):
    simulation = task(main("for _ in range(3):", "    " + line))
    plots(simulation)
    assert [words in event["text"] for event in events(simulation, "notice")] == [True, False]


def test_robot_shows_just_what_the_manual_does(task):
    manual = (Path(__file__).parents[3] / "docs/tasks.md").read_text("utf-8")
    senses = manual.partition("## Senses")[2].partition("\n## ")[0]
    named = re.findall(r"`robot\.(?!ini)(\w+)", manual)
    named += re.findall(r"\w+", " ".join(re.findall(r"^\| (`.*?) \|", senses, re.M)))
    assert {name for name in dir(task("").controller.robot) if name[0] != "_"} == set(named)


@pytest.mark.parametrize(
    ("source", "needs"),
    [
        (main('# try robot.step("N")', "'train.main(robot) and robot.floor_rgb'"), {}),
        ("async def main(bot):\n    await bot . step('N')", {"on_floor"}),
        (main("await robot.be_carried()"), {"on_floor"}),
        (main("go = robot.step"), {"on_floor"}),
        ("async def north(r): await r.step('N')\n" + main("await north(robot)"), {"on_floor"}),
        ("class Dance:\n    async def step(s): pass\n" + main("await Dance().step()"), {}),
        (main("learner.step(1)", "range(3).step", "robot.show(robot.place)"), {}),
        ("ON_FLOOR = True\n" + main("pass"), {"on_floor"}),
        (main("robot.show(robot.floor_rgb)"), {"senses"}),
        ("from animat_robot.tasks import train as t\n" + main("await t.main(robot)"), {"person"}),
        (
            "from animat_robot.tasks.forage import main as f\n" + main("await f(robot)"),
            {"on_floor"},
        ),
        ("import animat_robot.tasks.train\nmain = animat_robot.tasks.train.main", {"person"}),
        ("from animat_robot.tasks import train\n" + main("await train.spin(robot)"), {}),
    ],
)
def test_what_a_file_needs_is_known_from_its_code(tmp_path, source, needs):
    (tmp_path / "mine.py").write_text(source)
    found = tasks.find(str(tmp_path / "mine.py"))
    assert {need for need in ("on_floor", "person", "senses") if getattr(found, need)} == set(needs)


def test_a_function_keeps_its_result_and_its_docstring_under_the_guard(task):
    lines = ["def f():", "    'abc'", "    return (lambda: 0)()"]
    source = main(*lines, 'robot.plot("f", f())', 'robot.plot("doc", len(f.__doc__))')
    assert plots(task(source)) == {"f": 0, "doc": 3}


def test_a_mended_file_goes_on_with_what_was_learned_before_the_mistake(task, tmp_path):
    simulation = task(WALLS + "            assert robot.t < 30\n")
    simulation.run(40)
    links = simulation.controller.mind.agent.links()
    assert simulation.telemetry()["state"] == "halted" and links
    (tmp_path / "mine.py").write_text("async def main(robot:")
    assert "line 1" in answer(simulation, "task", name="mine.py")["error"]
    (tmp_path / "mine.py").write_bytes(
        b"\xef\xbb\xbf" + dedent(WALLS).replace("\n", "\r\n").encode()
    )
    assert answer(simulation, "start")["ok"]
    assert simulation.telemetry()["fault"] is None
    assert simulation.controller.mind.agent.links() == links


def test_the_files_in_the_folder_are_offered_and_no_order_can_name_another(tmp_path):
    (tmp_path / "tasks").mkdir()
    (tmp_path / "tasks/dance.py").write_text('"""Dance a little."""\n' + main("pass"))
    (tmp_path / "other.py").write_text(main("pass"))
    controller = Controller(Settings(), folder=str(tmp_path / "tasks"))
    assert controller.status()["titles"]["dance.py"] == "Dance a little"
    names = [str(tmp_path / "other.py"), "../other.py", ["dance.py"], "dance.py"]
    orders = [{"do": "task", "name": name, "id": 1} for name in names]
    orders += [{"do": "set", "name": "task", "value": name, "id": 1} for name in names]
    controller.step(Reading(0.0, 0, 0, orders=orders))
    taken = [event["ok"] for event in controller.take_events() if event["kind"] == "ack"]
    assert taken == [False, False, False, True] * 2


def test_a_file_that_has_gone_leaves_the_other_tasks_in_reach():
    controller = Controller(Settings(task="gone.py"))
    controller.step(Reading(0.0, 0, 0))
    assert "gone.py: It cannot be read" in controller.telemetry()["fault"]
    controller.step(Reading(0.1, 0, 0, orders=[{"do": "task", "name": "train"}]))
    assert controller.telemetry()["state"] == "running"
    with pytest.raises(AnimatError, match="forage"):
        Settings(task="forrage")


def test_an_agent_keeps_its_learning_when_the_file_changes_its_actions(task):
    first = task(WALLS)
    first.run(60)
    links = len(first.controller.mind.agent.links())
    fewer = task(main('robot.agent(["go"]).add_actions({"beep": 2})'), records=first.records())
    plots(fewer)
    assert Mind(records=fewer.records()).agent.actions == ["beep", "go"]
    again = task(WALLS, records=fewer.records())
    again.tick()
    assert len(again.controller.mind.agent.links()) == links


def test_signs_that_are_not_text_are_refused_with_the_cure(task):
    simulation = task(main('robot.agent(["go"]).sense([robot.touched])'))
    simulation.tick()
    assert "line 2: Each sign is named by text" in simulation.telemetry()["fault"]


def test_a_runaway_loop_does_not_flood_the_events_nor_cost_the_earlier_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(task_file, "MOST_S_A_TICK", 0.2)
    lines = ["while True:", '    robot.mind.cue("A")', "    if robot.t < 15: await robot.wait(0)"]
    (tmp_path / "mine.py").write_text(main(*lines))
    controller = Controller(Settings(task=str(tmp_path / "mine.py")))
    for tick in range(160):
        controller.step(Reading(tick / 10, 0, 0))
    cues = [event for event in controller.take_events() if event["kind"] == "cue"]
    assert 150 < len(cues) < 260 and "line 2" in controller.telemetry()["fault"]
