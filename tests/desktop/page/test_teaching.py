"""A teacher at work on a simulated robot: protocols, the floor's tools and comparisons."""

import pytest
from playwright.sync_api import expect

from animat_desktop.maze import Maze, open_floor
from animat_desktop.sim.world import Kit
from support.browser import acknowledged, click_cell, open_panel, press
from support.monitor import LinkedRobot, record, running_replay
from support.rover import events


def saved_maze(page):
    with page.expect_download() as download:
        press(page, "Save the maze")
    return Maze.load(str(download.value.path()))


def test_a_protocol_given_by_hand_has_the_trials_that_were_given(monitor, visit, simulated):
    live = simulated(open_floor(), 3, kit=Kit(reader=False, colour=True), stay=True)
    page = visit(monitor.url)
    page.get_by_label("Protocol").fill("2001A+")
    open_panel(page, "Log")
    open_panel(page, "Teach")
    expect(page.get_by_label("Protocol")).to_have_value("2001A+")
    press(page, "Load")
    expect(page.locator(".receipt.refused")).to_contain_text("trials")
    assert [event["task"] for event in events(live.simulation, "task")] == ["condition"]

    page.get_by_label("Protocol").fill("(red)+ | (red)-")
    press(page, "Load")
    expect(page.get_by_label("Who gives the trials")).to_have_value("you")
    expect(page.locator(".prompt")).to_contain_text("Trial 1 of 2")
    page.evaluate(
        """labels => labels.forEach(label => [...document.querySelectorAll("button")]
            .find(button => button.textContent === label).click())""",
        ["Show the red card", "Hold up an obstacle"],  # Quicker than a busy computer's pointer.
    )
    expect(page.locator(".prompt")).to_contain_text("Trial 2 of 2")
    press(page, "Show the red card")
    expect(page.locator(".prompt")).to_contain_text("done")
    assert [event["cue"] for event in events(live.simulation, "cue")] == ["red", "red"]
    assert len(events(live.simulation, "outcome")) == 1
    rows = page.locator(".trials tbody tr")
    expect(rows.locator("td:first-child")).to_have_text(
        ["2. red, no obstacle.", "1. red, then the obstacle."]
    )
    (second_before, _), (first_before, first_after) = (
        [float(text) for text in rows.nth(n).locator("td").all_text_contents()[1:]] for n in (0, 1)
    )
    assert first_before == 0 < first_after == second_before


def test_the_floor_that_is_saved_is_the_one_on_screen(monitor, visit, simulated, tmp_path):
    live = simulated(Maze.parse("S....\n..A..\n....G"), task="forage")
    live.simulation.order("pause")
    world = live.simulation.world
    page = visit(monitor.url)
    for tool, cell, label in [
        ("Wall or door", (0, 3), "Build a wall on r0c3"),
        ("Wall or door", (1, 2), "Shut door A"),
        ("Tag", (2, 0), "Drop a place tag on r2c0"),
        ("Food", (2, 4), "Lift the food from r2c4"),
        ("Food", (1, 4), "Drop food on r1c4"),
        ("Carry", (2, 2), "Carry to r2c2"),
    ]:
        press(page, tool)
        click_cell(page, *cell)
        acknowledged(page, label)
    press(page, "Tag")
    click_cell(page, 1, 2)
    expect(page.locator(".receipt.refused")).to_contain_text("r1c2 is a door")
    assert (world.cell, set(world.floor_tags)) == ((2, 2), {(2, 0), (1, 4)})
    expect(page.locator(".whereabouts")).to_contain_text("carried to r2c2 and not told")
    expect(page.locator(".map .truth")).to_be_visible()
    expect(page.locator(".map .door.shut")).to_be_visible()
    saved = saved_maze(page)
    assert (saved.grid(), saved.shut_doors) == (["S..#.", "..A.G", "T...."], {"A"})
    assert saved.tags == {"T": [(2, 0)]}

    press(page, "Carry it to the start")
    expect(page.locator(".whereabouts")).to_contain_text("In r0c0")
    page.get_by_label("Simulation speed").select_option("5")
    expect(page.get_by_label("Simulation speed")).to_have_value("5")
    expect(open_panel(page, "Settings").get_by_label("Keep my changes")).to_have_count(0)


@pytest.fixture(scope="module")
def two_pupils(tmp_path_factory):
    """A short run with many flat cues after one real one, and a run twice as long."""
    folder = tmp_path_factory.mktemp("pupils")
    short, long = (LinkedRobot(name=name, task="condition", stay=True) for name in ("ann", "bob"))
    short.pair("wiped")
    short.order("forget")
    short.pair("bell", times=2)
    for number in range(7):
        short.order("cue", name=f"flat {number}")
        short.run(7)
    long.pair("bell", times=6)
    long.pair("lamp", times=9)
    record(folder / "two.mcap", short, long)
    with running_replay(folder / "two.mcap") as replay:
        yield replay.url + "#robot=ann", long.mind.t


def test_real_curves_stay_on_the_plot_and_a_second_run_is_whole_and_distinct(two_pupils, visit):
    url, longer = two_pupils
    page = visit(url)
    page.get_by_label("Moment shown").fill("1")
    key = page.locator("[data-plot=cues] .plot-key")
    expect(key.locator("[data-cue=bell] .probability")).not_to_have_text("0.00")
    expect(key).to_contain_text("more cues not drawn")
    page.get_by_label("Second run").select_option("bob")
    expect(key).to_contain_text("bob: lamp → food")
    chart = page.locator("[data-plot=cues] plot-canvas").evaluate("plot => plot.chart")
    assert chart["to"] == pytest.approx(longer, abs=1)
    inks = [line["ink"] for line in chart["lines"] if "→" in line["name"]]
    assert len(set(inks)) == len(inks) == 8


def test_the_buttons_keep_still_through_a_protocol_and_a_double_click_is_one_step(
    monitor, visit, simulated
):
    simulated(open_floor(), 5, stay=True)
    page = visit(monitor.url)
    page.get_by_label("Protocol").fill("7A+/6(a long name for a cue)-")
    press(page, "Load")
    names = "Next trial", "Show tag A", "Hold up an obstacle"
    buttons = [page.get_by_role("button", name=name) for name in names]
    places = []
    for trial in range(1, 14):
        expect(page.locator(".prompt")).to_contain_text(f"Trial {trial} of 13")
        places.append([button.bounding_box()["y"] for button in buttons])
        buttons[0].dblclick()
    expect(page.locator(".trials tbody tr")).to_have_count(13)
    assert places == [places[0]] * 13
    for button in buttons:
        expect(button).to_be_in_viewport(ratio=1)
