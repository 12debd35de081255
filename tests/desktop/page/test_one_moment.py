"""Every panel shows the same moment, as the robot had it, and nothing that was not heard."""

import re

import pytest
from playwright.sync_api import expect

from animat.mind import Mind
from animat_desktop.maze import Maze
from support.brokers import Relay, eventually, link_settings
from support.browser import open_panel
from support.monitor import LinkedRobot, journeys, record, running_monitor, running_replay
from support.rover import events
from support.virtual import on_brick

WAYS = {"N": "North", "E": "East", "S": "South", "W": "West"}

# All that the panels say, read within one frame.
PANELS = """() => {
    const text = (selector) => document.querySelector(selector)?.textContent.trim() ?? null;
    const [x, y] = document.querySelector(".rover").style.transform.match(/-?[\\d.]+/g);
    return {
        sentence: text(".why .sentence"),
        taken: text(".options .taken span")?.split(" ")[0],
        place: text(".whereabouts b"),
        rover: `r${Math.round(y) + 0}c${Math.round(x) + 0}`,
        mode: text(".mode"),
        cost: text("[data-plot=cost] .value"),
        route: document.querySelector(".map .route")?.getAttribute("points") ?? null,
        costs: [...document.querySelectorAll(".map .pv")].length,
        log: text(".log [data-kind=decision] span"),
    };
}"""


def clock(seconds):
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def point(sign):
    return ",".join(reversed(re.findall(r"-?\d+", sign)))


def number(text):
    return (
        None if text == "–" else float(text.replace(",", "").replace("K", "e3").replace("M", "e6"))
    )


def witness(robot):
    """A list that fills with each decision, and with the robot's mode and policy at that tick."""
    seen = []

    def look():
        made = events(robot, "decision")
        if len(made) > len(seen):
            goal = made[-1]["goal"]
            policy = robot.controller.mind.agent.policy(goal) if goal else {}
            seen.append(made[-1] | {"mode": robot.telemetry()["mode"], "policy": policy})

    robot.people.append(look)
    return seen


def assert_shows(panels, decision):
    assert (panels["place"], panels["rover"]) == (decision["sign"], decision["sign"])
    assert (panels["taken"], panels["mode"]) == (WAYS[decision["action"]], decision["mode"])
    cost = decision["cost"]
    assert number(panels["cost"]) == (cost and pytest.approx(cost, rel=0.01, abs=0.06))
    if decision["reason"] == "route":
        route, policy = [decision["sign"], decision["expects"]], decision["policy"]
        while route[-1] in policy and policy[route[-1]][2] not in (None, *route):
            route.append(policy[route[-1]][2])
        assert panels["route"] == " ".join(map(point, dict.fromkeys(route)))


def go_to(page, t, end):
    page.get_by_label("Moment shown").fill(f"{t / end:.3f}".rstrip("0").rstrip("."))


@pytest.fixture(scope="module")
def extinction(tmp_path_factory):
    """A replay of a robot that finds its goal twice, meets a shut door, and gives up."""
    robot = LinkedRobot(maze=Maze.parse("G#\nB#\n..\nS#"), goal="r0c0")
    seen = witness(robot)
    assert robot.run(600, until=lambda: len(events(robot, "home")) == 4)
    robot.world.maze.shut("B")
    for _ in range(2):  # The second try begins with a cost that is already past Ω.
        robot.order("goal", place="r0c0")
        robot.run(1)
        assert robot.run(3000, until=lambda: events(robot, "goal")[-1]["what"] == "cancelled")
        robot.run(40)
    path = tmp_path_factory.mktemp("extinction") / "run.mcap"
    record(path, robot)
    with running_replay(path) as replay:
        yield replay.url, robot, seen


def test_every_decision_of_a_run_is_shown_as_the_robot_had_it(extinction, visit):
    url, _, seen = extinction
    assert {"exploring", "goal-directed", "unvalenced", "going home"} <= {d["mode"] for d in seen}
    page = visit(url)
    open_panel(page, "Log")
    page.get_by_label("Moment shown").fill("0")
    for decision in seen:
        page.keyboard.press("l")
        page.wait_for_selector(f".robot[data-t='{decision['t']:g}']")
        panels = page.evaluate(PANELS)
        assert_shows(panels, decision)
        assert panels["log"] == panels["sentence"]


def test_giving_up_is_told_with_its_cost_and_then_no_goal_has_no_cost(extinction, visit):
    url, robot, seen = extinction
    ending = events(robot, "goal")[-1]
    assert ending["cost"] > ending["limit"] == 50_000
    page = visit(url)
    page.get_by_label("Moment shown").fill("1")
    expect(page.locator(".gave-up")).to_contain_text(f"on r0c0 at {clock(ending['t'])}")
    expect(page.locator(".why .sentence")).to_have_text(
        re.compile("^Gave up on r0c0: .* It has no goal now.$")
    )
    expect(page.locator(".whereabouts")).to_contain_text("No goal")
    expect(page.locator("[data-plot=cost] .value")).to_have_text(["–", "–"])
    expect(page.locator("[data-plot=record] .value")).to_have_text("2")  # Home is no goal.
    expect(page.locator(".map .pv, .map .route, .map .goal")).to_have_count(0)
    highest = page.locator("[data-plot=cost] plot-canvas").evaluate(
        "plot => Math.max(...plot.chart.lines[0].ys)"
    )
    assert highest == pytest.approx(ending["cost"])
    log = open_panel(page, "Log")
    log.get_by_label("Every decision too").uncheck()
    expect(log).to_contain_text(re.compile("Gave up on r0c0: the cost reached .*, past Ω = 50,000"))

    searching = next(d for d in seen if (d["cost"] or 0) > ending["limit"])
    go_to(page, searching["t"] + 0.5, robot.world.t)
    expect(page.locator(".why .sentence")).to_contain_text("The cost is past Ω")


@pytest.mark.parametrize("speed", [1, 2])
def test_a_moving_robot_is_shown_one_moment_at_a_time(monitor, visit, simulated, speed):
    mind = Mind()
    list(journeys(mind, 3))
    page = visit(monitor.url)
    settings = {"task": "forage", "goal": "r0c3", "cell_mm": 400}
    live = simulated(Maze.load("classroom"), speed, mind.records(), **settings)
    seen = witness(live.simulation)
    expect(page.locator(".options .taken")).to_be_visible()
    page.evaluate(f"""() => {{
            const read = {PANELS};
            window.frames_seen = [];
            const each = () => requestAnimationFrame(() => each(frames_seen.push(read())));
            each();
        }}""")
    sentences = "new Set(frames_seen.map(frame => frame.sentence)).size"
    eventually(lambda: page.evaluate(sentences) > speed, lambda: page.wait_for_timeout(200))
    costed = [
        (found[1], frame["cost"])
        for frame in page.evaluate("frames_seen")
        if (found := re.search(r"cheapest route, cost ([\d.]*\d)", frame["sentence"]))
    ]
    assert costed
    assert {(said, plotted) for said, plotted in costed if said != plotted} == set()

    page.keyboard.press("j")
    shown = page.wait_for_selector(".robot:has(.past)[data-past]").get_attribute("data-t")
    assert_shows(page.evaluate(PANELS), next(d for d in seen if d["t"] == float(shown)))


def test_a_cut_link_is_a_gap_live_and_in_replay(visit, tmp_path):
    def assert_gap(page, start, end):
        page.get_by_label("Show the whole run").click()
        go_to(page, end + 10, robot.mind.t)
        expect(page.locator(".vitals")).to_contain_text(re.compile(r"Dropped 1\d\d"))
        for plot in ("record", "sonar"):
            canvas = page.locator(f"[data-plot={plot}] plot-canvas")
            xs, ys = canvas.evaluate("({chart}) => [chart.lines[0].xs, chart.lines[0].ys]")
            assert [y for x, y in zip(xs, ys, strict=True) if x < end - 1][-1] is None
            assert not [x for x in xs if start + 5 < x < end - 1]
        go_to(page, (start + end) / 2, robot.mind.t)
        expect(page.locator(".trouble")).to_contain_text("Nothing was heard from")
        expect(page.locator(".whereabouts")).to_have_text(re.compile("nothing was heard"))
        expect(page.locator("[data-plot=record] .value")).to_have_text("–")
        go_to(page, start / 2, robot.mind.t)
        expect(page.locator(".vitals")).to_contain_text("Dropped 0")
        expect(page.locator(".whereabouts")).to_contain_text("sure")

    path = tmp_path / "cut.mcap"
    with (
        running_monitor(record=path) as monitor,
        Relay(monitor.broker) as relay,
        LinkedRobot(relay.address) as robot,
    ):
        page = visit(monitor.url)
        robot.run_for(15)
        expect(page.locator(".time b")).to_have_text(re.compile("0:1[45]"))
        start = robot.mind.t
        relay.cut()
        eventually(lambda: not robot.link.connection.connected)
        robot.run(40)
        end = robot.mind.t
        eventually(lambda: robot.link.connection.connected)
        robot.run_for(15)
        expect(page.locator(".time b")).to_have_text(re.compile("1:(09|1.)"))
        assert_gap(page, start, end)
    with running_replay(path) as replay:
        assert_gap(visit(replay.url), start, end)


def test_a_moment_or_a_table_that_was_not_recorded_is_refused_in_words(monitor, visit, robot):
    rover = robot()
    rover.run_for(5)
    problem = "The recording lesson.mcap has stopped. No space left on device."
    monitor.ask(lambda: setattr(monitor.fleet.recorder, "problem", problem))
    rover.run_for(30)
    with rover.in_real_time():
        page = visit(monitor.url, width=390, height=844)
        expect(page.locator("#top .chip")).to_contain_text(problem)
        assert page.locator("#top .chip").evaluate("it => it.scrollWidth <= it.clientWidth")
        expect(page.get_by_role("button", name="Stop all")).to_be_in_viewport(ratio=1)
        page.get_by_label("Moment shown").fill("0.8")
        expect(page.get_by_role("alert")).to_contain_text("cannot be shown")
        expect(page.get_by_role("button", name="Live", exact=True)).to_be_visible()
        page.get_by_role("button", name="Export").click()
        page.get_by_role("button", name="CSV of telemetry").click()
        expect(page.get_by_role("alert")).to_contain_text(f"not saved. {problem}")


def test_a_bricks_map_holds_the_walls_that_its_sonar_found(monitor, visit):
    maze = Maze.parse("S.#\n..G")
    page = visit(monitor.url)
    with on_brick(maze.text(), task="forage", **link_settings(monitor.broker)) as brick:

        def drawn(kind):
            page.wait_for_timeout(20)
            paths = page.locator(f".map path.{kind}").evaluate_all(
                "paths => paths.map(path => path.getAttribute('d'))"
            )
            corners = re.findall(r"M(-?[\d.]+) (-?[\d.]+)", "".join(paths))
            return {(round(float(y) + 0.5), round(float(x) + 0.5)) for x, y in corners}

        def mapped():
            return len(drawn("wall")) > 3 and len(drawn("floor")) > 3

        eventually(mapped, lambda: brick.run(2))
        assert drawn("floor") <= set(maze.free_cells())
        assert not any(maze.is_free(cell) for cell in drawn("wall"))
        expect(page.locator(".map .enclosure")).to_have_count(0)  # It has no truth to show.
        expect(open_panel(page, "Settings").get_by_label("Keep my changes")).to_be_visible()
