from itertools import pairwise

import pytest

from animat.mind import Mind
from animat_desktop.maze import Maze
from animat_desktop.sim.world import FOOD_TAG, Kit
from support.forager import Forager
from support.rover import answer

ROOM = "S..\n...\n..G"


def decisions(robot, **fields):
    return robot.seen("decision", **fields)


def test_it_finds_the_food_in_suttons_maze_and_then_the_other_door():
    robot = Forager("sutton", shut="A", cell_mm=400)
    robot.until(lambda: robot.judge.goals and robot.judge.goals[-1][1] == 10, 900)
    robot.come_home()
    robot.maze.shut("B")
    robot.maze.open("A")
    robot.fetch(seconds=300)
    robot.fetch()
    assert robot.judge.goals[-1][1] == 16 and robot.world.carries == 0


def test_what_the_sonar_has_seen_is_expected_before_it_is_driven():
    robot = Forager("S...G", heading="e")
    robot.drive(1)
    robot.until(lambda: ("r0c3", "E", "r0c4") in robot.links(), 30)
    assert robot.world.cell[1] < 3


def test_at_a_shut_door_it_is_seen_to_persist_then_rests_gives_up_and_goes_home():
    robot = Forager("classroom", shut="A")
    robot.fetch(3)
    robot.come_home()
    robot.maze.shut("B")
    robot.events.clear()
    nudged = []
    robot.people.append(
        lambda: robot.body.command.light == "red" and nudged.append(robot.world.pose.x)
    )
    robot.until(lambda: robot.seen("goal", what="cancelled"), 600)
    costs = [d["cost"] for d in decisions(robot, sign="r0c1", action="E", reason="route")]
    assert len(costs) >= 3 and costs == sorted(costs) and costs[-1] > 10 * costs[0]
    assert decisions(robot, period="unvalenced") and max(nudged) - min(nudged) > 15
    robot.until_mode("waiting")
    assert robot.world.cell == robot.maze.start
    robot.maze.open("B")
    assert answer(robot, "home")["ok"]
    robot.fetch()


def test_with_the_paper_preset_each_refused_move_is_one_failed_attempt():
    robot = Forager("S.BG", preset="paper", heading="e")
    robot.fetch(3)
    robot.come_home()
    robot.maze.shut("B")
    robot.events.clear()
    before = robot.links()["r0c1", "E", "r0c2"]
    robot.until(lambda: len(decisions(robot, sign="r0c1", action="E")) == 6)
    assert robot.links()["r0c1", "E", "r0c2"] == pytest.approx(before * 0.8**5)


@pytest.mark.parametrize("kit", [Kit(), Kit(reader=False, colour=True)], ids=["tag", "card"])
def test_food_is_seldom_overlooked_on_the_first_visit(kit):
    found = 0
    for seed in range(100):
        robot = Forager("S.G", seed, kit=kit, cell_mm=400, room={"missed_share": 0.2})
        robot.until(lambda robot=robot: robot.judge.goals)
        robot.until(lambda robot=robot: robot.world.cell != robot.maze.goal)
        found += bool(robot.seen("outcome"))
    assert found >= 90


def test_a_food_tag_that_is_missed_is_passed_over_again():
    robot = Forager("S.G", heading="e")
    robot.world.room.missed_share = 0.3
    robot.fetch(20)
    assert len(robot.seen("outcome", outcome="food")) == robot.telemetry()["goals"] >= 19


@pytest.mark.parametrize("reader_ahead_mm", [-40, 0, 60])
def test_a_new_cell_is_passed_over_twice_wherever_the_reader_is_mounted(reader_ahead_mm):
    robot = Forager("S.G", heading="e", noise=0, reader_ahead_mm=reader_ahead_mm)
    robot.world.lay_places([(0, 1)])
    read = []
    robot.people.append(lambda: read.append(bool(robot.world.in_field("tag"))))
    robot.until(lambda: robot.mind.place == "r0c1")
    assert sum(now and not before for before, now in pairwise(read)) == 2


def test_food_that_has_moved_is_found_again():
    robot = Forager(ROOM)
    robot.fetch(2)
    robot.come_home()
    robot.world.floor_tags = {(0, 2): FOOD_TAG}
    goals = robot.telemetry()["goals"]
    robot.until(lambda: robot.telemetry()["goals"] == goals + 3, 900)
    assert robot.world.cell == (0, 2)


@pytest.mark.parametrize("late_s", [0.0, 1.8, 2.6])
def test_with_no_reader_a_button_pressed_in_the_goal_cell_is_food(late_s):
    robot = Forager("S..\n##.\nG..", kit=Kit(reader=False))
    for arrivals in range(4):
        robot.until(lambda arrivals=arrivals: len(robot.judge.goals) > arrivals)
        robot.run(late_s)
        robot.world.press("enter")
        robot.come_home()
    assert len(robot.seen("outcome")) == robot.telemetry()["goals"] == 4
    assert robot.judge.goals[-1][1] == 6 and decisions(robot, goal="food", reason="route")


def test_a_reward_given_on_the_start_does_not_keep_it_there():
    robot = Forager("classroom")
    robot.run(3)
    robot.world.press("enter")
    robot.fetch(goals=3)
    assert robot.judge.goals[-1][1] == 3


def test_with_no_goal_it_waits_at_home_until_it_is_given_one():
    robot = Forager(ROOM, goal="none")
    robot.run(20)
    assert robot.mode == "waiting" and robot.judge.moves == 0
    assert answer(robot, "goal", place="R2C2")["ok"]
    robot.fetch()
    robot.until_mode("waiting")
    assert robot.world.cell == (0, 0) and robot.telemetry()["goals"] == 1


def test_a_roaming_robot_explores_with_no_goal_and_later_uses_what_it_learned():
    robot = Forager("classroom", goal="none", after_goal="roam")
    robot.drive(30)
    assert {decision["goal"] for decision in decisions(robot)} == {None}
    robot.world.carry()
    robot.order("carried")
    robot.order("goal", place="r0c3")
    robot.fetch()
    assert robot.judge.goals[-1][1] == 3


@pytest.mark.parametrize("place", [None, 7, "", "r1", "r1c1 r2c2", "r" + "9" * 5000 + "c0"])
def test_a_goal_that_is_no_cell_is_refused(place):
    robot = Forager("S\nG")
    robot.fetch()
    goals = robot.mind.agent.goals
    assert not answer(robot, "goal", place=place)["ok"] and robot.mind.agent.goals == goals


@pytest.mark.parametrize("floor", ["walls", "tape"])
@pytest.mark.parametrize("shut_at_first", ["", "A"])
def test_a_goal_on_a_door_that_has_been_opened_since_it_was_seen_is_reached(floor, shut_at_first):
    robot = Forager("S..A", goal="none", heading="e", floor=floor, shut=shut_at_first)
    if not shut_at_first:
        robot.order("goal", place="r0c3")
        robot.until(lambda: robot.world.cell == (0, 3))
        robot.come_home()
        robot.maze.shut("A")
    robot.order("goal", place="r0c3")
    robot.until(lambda: len(robot.seen("notice")) == 2, 120)
    robot.come_home()
    tries, gives_up = (notice["text"] for notice in robot.seen("notice"))
    assert robot.charted()["r0c3"] == "wall" and "to try it" in tries and "given up" in gives_up
    robot.maze.open("A")
    robot.events.clear()
    assert answer(robot, "goal", place="r0c3")["ok"]
    robot.until(lambda: robot.seen("goal", what="reached"), 60)
    assert (robot.world.cell, robot.seen("goal", what="reached")[0]["goal"]) == ((0, 3), "r0c3")
    robot.come_home()


@pytest.mark.parametrize("floor", ["walls", "tape"])
def test_a_goal_on_a_wall_that_it_has_yet_to_see_is_given_up(floor):
    robot = Forager("S.. ... ..#", goal="none", floor=floor)
    assert answer(robot, "goal", place="r2c2")["ok"]
    robot.until(lambda: robot.seen("notice"), 300)
    robot.until_mode("waiting")
    assert "given up on r2c2" in robot.seen("notice")[-1]["text"] and not robot.false_facts()
    assert (robot.world.cell, robot.telemetry()["goals"]) == ((0, 0), 0)


def test_a_new_standing_goal_counts_at_once():
    robot = Forager(ROOM, goal="r2c2", kit=Kit(reader=False))
    robot.drive(1)
    answer(robot, "set", name="goal", value="r2c0")
    robot.until(lambda: len(robot.seen("goal", what="reached")) == 2)
    assert {event["goal"] for event in robot.seen("goal", what="reached")} == {"r2c0"}


def test_a_change_of_floor_is_refused_or_else_in_use_at_once():
    robot = Forager(ROOM, floor="tape", tail_mm=250)
    assert "simulated room" in answer(robot, "set", name="floor", value="walls")["error"]
    robot.settings.fixed = ()  # As on a brick.
    assert not answer(robot, "set", name="floor", value="walls")["ok"]  # It is too long for them.
    assert (robot.settings.floor, robot.controller.state) == ("tape", "running")
    assert answer(robot, "set", name="cell_mm", value=500)["ok"]
    assert (robot.controller.runner.walker.floor.cell_mm, robot.controller.state) == (500, "paused")


def test_a_rest_from_the_way_home_is_reported_as_a_rest():
    robot = Forager("SA.G", heading="e")
    robot.fetch(2)
    robot.maze.shut("A")
    robot.until_mode("unvalenced")
    assert robot.telemetry()["goal"] == "r0c0"


@pytest.mark.parametrize("how", ["button", "order", "start tag"])
def test_it_can_wait_to_be_carried_and_learns_no_way_from_goal_to_start(how):
    robot = Forager("classroom", after_goal="wait")
    robot.keeper = None
    robot.world.lay_places([(0, 0)])
    robot.mind.tags.name(robot.world.floor_tags[0, 0], "Start", "place")
    tags = robot.world.floor_tags if how == "start tag" else {(0, 3): FOOD_TAG}
    robot.world.floor_tags = tags
    for _ in range(3):
        robot.until_mode("wants carrying")
        while robot.mode == "wants carrying":  # The tag may be missed.
            robot.run(2)
            robot.world.carry()
            if how == "button":
                robot.world.press("enter")
            elif how == "order":
                robot.order("carried")
            robot.run(1)
    robot.until_mode("wants carrying")
    assert robot.judge.goals[-1][1] == 3 and len(robot.seen("outcome")) == 4
    assert not [link for link in robot.links() if link[::2] == ("r0c3", "r0c0")]


@pytest.mark.parametrize("stop", ["pause", "fault"])
def test_being_stopped_in_mid_move_teaches_nothing_and_the_run_goes_on(stop):
    robot = Forager("classroom")
    robot.fetch(3)
    for ticks in range(3, 60, 4):
        robot.run(ticks / 10)
        robot.order("pause") if stop == "pause" else robot.body.faults.append("No sonar on 4.")
        robot.tick()
        learned = robot.mind.records()
        robot.world.obstacle(80, 2)
        robot.run(3)
        assert robot.mind.records() == learned and not robot.world.chassis.moving
        robot.body.faults.clear()
        robot.order("start")
    robot.fetch(2)
    assert robot.judge.right_moves == robot.judge.moves and robot.judge.goals[-1][1] == 3
    assert min(robot.links().values()) > 0.9


def test_a_hand_that_shows_a_tag_is_not_learned_as_a_wall():
    robot = Forager("classroom", kit=Kit(colour=True), colour_faces="hand", cell_mm=400)
    for _ in range(25):
        robot.run(4.7)
        robot.world.show("colour:red", in_beam=True)
    walls = {name for name, state in robot.charted().items() if state == "wall"}
    assert walls.isdisjoint(f"r{row}c{col}" for row, col in robot.maze.free_cells())
    assert len(robot.seen("cue", cue="red")) >= 23 and robot.judge.goals
    assert robot.world.carries == 0


def test_walls_and_tags_survive_a_restart():
    first = Forager("classroom")
    first.world.lay_places([(0, 1)])
    first.fetch(3)
    second = Forager("classroom", seed=2, records=first.mind.records())
    assert second.charted() == first.charted()
    tag = second.mind.store.notes.record("tag " + first.world.floor_tags[0, 1])
    assert tag == {"row": 0, "col": 1, "role": "place"}
    second.fetch()
    assert second.judge.goals[0][1] == 3


def test_an_old_mind_learns_a_new_maze():
    first = Forager(Maze.parse("S#..\n.#.#\n...G"))
    first.fetch(2)
    second = Forager(Maze.parse("S..#\n##..\nG..."), records=first.mind.records())
    second.fetch(4, 1800)
    assert second.judge.goals[-1][1] == 6 and second.world.carries <= 2


def test_a_cue_before_the_first_move_warns_of_a_door():
    mind = Mind()
    mind.store.notes.put("doors", [["r0c1", "E", "r0c2"]])
    for _ in range(4):
        mind.trial(["red"], {"shut r0c1 E": True})
    robot = Forager("classroom", records=mind.records())
    assert answer(robot, "cue", name="red")["ok"]
    assert list(robot.mind.agent.risks) == [("r0c1", "E")]


def test_a_cue_during_a_step_announces_the_food_at_its_end_however_slow_the_step():
    robot = Forager("S.G", cell_mm=600, speed_mm_s=60)
    robot.until(lambda: robot.seen("decision", sign="r0c1", action="E"))
    robot.order("cue", name="bell")
    robot.until(lambda: robot.seen("outcome"))
    assert robot.seen("outcome")[0]["t"] - robot.seen("cue")[0]["t"] > robot.mind.window_s
    assert robot.mind.conditioner.predict(["bell"], "food") > 0.1
