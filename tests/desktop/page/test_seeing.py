"""What the page shows of a robot is what the robot has in its mind."""

import re

import pytest
from playwright.sync_api import expect

from animat.mind import Mind
from animat_desktop.maze import FOUR_MOVES, Maze, open_floor
from support.browser import open_panel
from support.monitor import journeys


@pytest.fixture
def forager(robot):
    """It knows the maze, and has been paused on its way to the food."""
    forager = robot()

    def on_its_way():
        decision = forager.mind.agent.decision or {}
        return decision.get("goal") == "food" and decision["reason"] == "route"

    assert forager.run(900, until=on_its_way)
    forager.order("pause")
    return forager


def test_an_empty_page_says_what_to_do_and_opens_on_the_first_robot(monitor, visit, running):
    page = visit(monitor.url)
    expect(page.get_by_text("Waiting for a robot")).to_be_visible()
    running(name="first", task="condition")
    expect(page.get_by_role("heading", name="first")).to_be_visible()
    expect(page.locator(".mode")).to_have_text(re.compile("normal|reactive"))
    expect(page.locator(".rover")).to_be_visible()


def test_two_stories_fit_the_first_screen(monitor, visit, simulated):
    caption = "A long caption, which takes up as much room as any of those in the demo does. " * 2
    simulated(Maze.load("sutton"), name="b", task="forage").simulation.caption = caption
    simulated(open_floor(), name="a", task="condition").simulation.caption = caption
    page = visit(monitor.url)
    for width, height in ((1366, 768), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        for name, plot in (("b", "cost"), ("a", "cues")):
            story = page.locator(f".story[data-robot={name}]")
            expect(story.locator(".caption")).to_have_text(caption)
            for part in (".caption", ".map > svg", ".mode", f"[data-plot={plot}] canvas"):
                expect(story.locator(part)).to_be_in_viewport(ratio=0.99)
            assert story.locator(".caption").evaluate("p => p.scrollHeight <= p.clientHeight + 2")
            assert story.locator(".plot-area").bounding_box()["height"] > height / 5


def test_the_map_why_and_table_follow_the_robots_own_records(monitor, visit, forager):
    with forager.in_real_time(2):
        page = visit(monitor.url)
        expect(page.locator(".mode")).to_have_text("paused")
        decision, agent = forager.mind.agent.decision, forager.mind.agent
        way = {"N": "North", "E": "East", "S": "South", "W": "West"}[decision["action"]]
        cost = f"{decision['cost']:g}"
        sentence = f"{way} to {decision['expects']}: cheapest route, cost {cost}."
        expect(page.locator(".why .sentence")).to_contain_text(sentence)
        expect(page.locator(".options .taken")).to_contain_text(way)
        expect(page.locator("[data-plot=cost] .value").first).to_have_text(cost)

        moves = [pv for pv, action, _ in agent.policy("food").values() if action]
        expect(page.locator(".map .pv")).to_have_count(len(moves))
        assert sorted(map(float, page.locator(".map .pv").all_text_contents())) == sorted(moves)

        row, col = forager.world.maze.goal
        expect(page.locator(".map .route")).to_have_attribute("points", re.compile(f"{col},{row}$"))
        expect(page.locator(".map .ruler")).to_have_text(
            [f"r{n}" for n in range(-1, 4)]
            + [f"c{n}" for n in range(-1, 5)]  # With its outer walls.
        )
        here = tuple(map(int, re.findall(r"\d+", decision["sign"])))
        walls = [
            not forager.world.maze.is_free((here[0] + r, here[1] + c))
            for r, c in FOUR_MOVES.values()
        ]
        weighed = page.locator(".options b").all_text_contents()
        assert [text == "blocked" for text in weighed] == walls and any(walls)

        panel = open_panel(page, "Links")
        expect(panel).to_contain_text(f"of {len(agent.links())} shown")
        panel.get_by_role("searchbox").fill(f"{decision['sign'].upper()} {decision['action']}")
        leaving = [link for link in agent.links() if link["context"] == decision["sign"]]
        expect(panel.locator("tbody td b").first).to_have_text(decision["action"])
        assert set(panel.locator("tbody td b").all_text_contents()) == {decision["action"]}
        panel.get_by_role("button", name=f"{decision['sign']} {decision['action']} →").first.click()
        expect(page.locator(".map .picked")).to_be_visible()
        panel.get_by_role("searchbox").clear()
        expect(panel.locator("tbody tr")).to_have_count(len(leaving))


def test_a_shut_door_shows_as_a_failing_link_and_then_a_rest(monitor, visit, simulated):
    maze = Maze.parse("G\nB\n.\nS")
    live = simulated(maze, speed=20, name="rover", task="forage", expectancy={"rest_steps": 500})
    simulation = live.simulation

    def shut_behind_it():
        if simulation.telemetry().get("goals") and simulation.world.cell == maze.start:
            simulation.world.maze.shut("B")

    simulation.people.append(shut_behind_it)
    page = visit(monitor.url)
    expect(page.locator(".map .door.shut")).to_contain_text("Door B: shut")
    expect(page.locator(".robot-bar .chip")).to_contain_text("resting from the goal")
    expect(page.locator(".map")).to_contain_text("r2c0 to r1c0 has been failing")
    expect(page.locator(".why")).to_contain_text("has grown too costly")


def test_a_door_that_a_cue_warns_of_is_marked_and_the_plan_goes_round_it(monitor, visit, robot):
    mind = Mind()
    list(journeys(mind, 12))
    rover = robot(records=mind.records(), goal="r0c3")
    assert rover.run(60, until=lambda: rover.mind.place)
    rover.order("cue", name="red")
    assert rover.run(60, until=lambda: rover.mind.agent.decision)
    rover.order("pause")
    with rover.in_real_time(4):
        page = visit(monitor.url)
        expect(page.locator(".map")).to_contain_text(
            "A cue says that the way east from r0c1 is shut"
        )
        expect(page.locator(".map .route")).to_have_attribute("points", re.compile("^0,0 0,1 0,2 "))


def test_each_cue_has_its_probability_on_the_plot_and_in_the_network(monitor, visit, robot):
    pupil = robot(task="condition", stay=True)
    pupil.pair("bell", times=3)
    pupil.pair("lamp")
    with pupil.in_real_time(2):
        page = visit(monitor.url)
        panel = open_panel(page, "Cues")
        for cue in ("bell", "lamp"):
            p, h1, h2 = (f"{x:.2f}" for x in pupil.mind.conditioner.explain([cue], "food"))
            expect(page.locator(f"[data-plot=cues] [data-cue={cue}] .probability")).to_have_text(p)
            panel.get_by_role("button", name=cue).click()
            expect(panel.locator(".network .value")).to_have_text([h1, h2, p])
    assert pupil.mind.conditioner.predict(["bell"], "food") > 0.5


def test_a_fault_and_a_silent_robot_are_both_said_in_words(monitor, visit, robot):
    rover = robot(task="condition")
    page = visit(monitor.url)
    with rover.in_real_time():
        rover.body.faults.append("The sonar on port 4 is unplugged.")
        expect(page.locator(".trouble")).to_have_text("The sonar on port 4 is unplugged.")
        expect(page.locator(".mode")).to_have_text("halted")
        expect(open_panel(page, "Health")).to_contain_text("port 4")
    expect(page.locator(".trouble")).to_contain_text("Not live: nothing heard for 0:0")
    expect(page.locator(".map")).to_have_css("filter", "grayscale(1)")
    rover.body.faults.clear()
    with rover.in_real_time():
        expect(page.locator(".trouble")).to_have_count(0)
        expect(page.locator(".map")).to_have_css("filter", "none")


def test_the_theme_and_the_chosen_plots_outlast_a_reload(monitor, visit, running):
    running()
    page = visit(monitor.url, color_scheme="dark")
    surface = page.locator("#top")
    expect(surface).to_have_css("background-color", "rgb(23, 28, 37)")
    page.get_by_label("Switch between light and dark").click()
    page.get_by_role("button", name="Plots").click()
    page.get_by_role("checkbox", name="sonar").uncheck()
    page.reload()
    expect(page.locator(".plot")).to_have_count(2)
    expect(surface).to_have_css("background-color", "rgb(255, 255, 255)")
