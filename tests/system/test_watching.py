"""`animat sim --watch` and `--record`, as a student runs them."""

import csv
import json
import re
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from animat_desktop.maze import Maze
from animat_robot.storage.memory_store import MemoryStore
from support.browser import acknowledged, chromium, open_panel, press, tab
from support.programs import ANIMAT, animat, need

TASK = '''"""Keep clear of walls"""
async def main(robot):
    agent = robot.agent(["go", "turn"])
    while True:
        near = robot.range_mm is not None and robot.range_mm < 280
        agent.sense(["near" if near else "clear"])
        if agent.act() == "go" and not near:
            await robot.drive(100)
        else:
            await robot.turn(90)
        robot.plot("near", near)
'''
COUNTING = """
async def main(robot):
    for n in range(40):
        robot.plot("n", n)
        await robot.wait(0.5)
    await robot.wait(60)
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def serving(*arguments, port=0, code=130):
    """Gives the address of the command's page."""
    command = [*ANIMAT, *map(str, arguments), "--no-browser", "--port", str(port)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as run:
        try:
            yield run.stdout.readline().split()[1]
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == code
        finally:
            run.kill()


@contextmanager
def watching(browser, *options, code=130):
    with (
        serving("sim", "--watch", *options, code=code) as url,
        tab(browser, url, reduced_motion="reduce") as page,
    ):
        yield page


def table(recording, rows):
    path = recording.with_name(f"{rows}.csv")
    assert animat("export", recording, "--csv", path, "--rows", rows).returncode == 0
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_task_file_is_drawn_explained_and_restarted_when_it_is_saved(browser, tmp_path):
    task, recording = tmp_path / "walls.py", tmp_path / "run.mcap"
    task.write_text(TASK)
    with watching(browser, "box", "--task", task, "--speed", 10, "--record", recording) as page:
        expect(page.locator(".signs .contexts .sign")).to_have_text(["clear", "near"])
        expect(page.locator(".why .sentence")).to_contain_text(
            re.compile("Sensing (near|clear), it chose (go|turn)")
        )
        expect(page.locator("[data-plot='plot.near'] .value")).to_have_text(re.compile("[01]"))
        expect(page.get_by_label("Task", exact=True)).to_contain_text("Keep clear of walls")

        for slip, line, error in [("robot.trun(90)", 10, "trun"), ('f"{near}"', 10, "f-string")]:
            task.write_text(TASK.replace("robot.turn(90)", slip))
            expect(page.locator(".mistake")).to_contain_text(f"walls.py, line {line}")
            expect(page.locator(".mistake")).to_contain_text(error)
            expect(page.locator(".mistake pre")).to_contain_text(slip)
        page.locator(".run-buttons").get_by_title("Start").click()
        expect(page.locator(".receipt.refused")).to_contain_text("f-string")
        expect(page.locator(".mistake")).to_contain_text("f-string")
        task.write_text(TASK.replace('"near", near', '"range", robot.range_mm'))
        expect(page.locator("[data-plot='plot.range']")).to_be_visible()
        expect(page.locator(".mistake")).to_have_count(0)

        page.locator(".run-buttons").get_by_title("Stop").click()
        expect(page.locator(".mode")).to_have_text("paused")
        task.write_text(TASK.replace("Keep clear of walls", "Saved after Stop"))
        expect(page.get_by_label("Task", exact=True)).to_contain_text("Saved after Stop")
        expect(page.locator(".mode")).to_have_text("paused")
    assert {row["plot.near"] for row in table(recording, "telemetry")} >= {"0.0", "1.0"}


def test_a_maze_is_loaded_on_tape_and_the_mind_is_saved(browser, tmp_path):
    memory, file = tmp_path / "rover.animat", tmp_path / "mine.txt"
    file.write_text("G.A\r\n#.S\r\nshut: A\r\n", encoding="utf-16")
    options = "classroom", "--set", "floor=tape", "--speed", 20, "--memory", memory
    with watching(browser, *options) as page:
        page.get_by_label("Maze file").set_input_files(__file__)
        expect(page.locator(".receipt.refused")).to_contain_text("line")
        page.get_by_label("Maze file").set_input_files(file)
        acknowledged(page, "Load mine.txt")
        expect(page.locator(".map .tape")).to_have_attribute("d", "M0 0h1M1 0h1M1 0v1M2 0v1M1 1h1")
        expect(page.locator(".map .wall")).to_have_count(0)
        expect(open_panel(page, "Log")).to_contain_text("Reached")
        open_panel(page, "Teach")
        with page.expect_download() as download:
            press(page, "Save the maze")
        assert Maze.load(download.value.path()).text() == Maze.load(file).text()
    assert "e:r1c1" in MemoryStore(memory).load()


@pytest.mark.parametrize("body", [(), ("--brick",)])
def test_recording_changes_nothing_and_holds_every_trial(tmp_path, body):
    if body:
        need("python3.5")
    options = "sim", "--task", "condition", "--kit", "colour", "--seconds", 50, "--json", *body
    recording = tmp_path / "run.mcap"
    report = animat(*options, "--record", recording).stdout
    assert report == animat(*options).stdout
    trials = [row for row in table(recording, "trials") if row["cues"] == "red"]
    after = [float(row["p_after"]) for row in trials]
    assert after == json.loads(report)["predictions"]["red -> obstacle"]
    assert [float(row["p"]) for row in trials[:4]] == [0, *after[:3]]
    assert "exists" in animat(*options, "--record", recording).stderr


@pytest.mark.parametrize("where", [(), ("--brick",)])
def test_a_run_that_has_ended_stays_open_and_exports_every_plotted_value(browser, tmp_path, where):
    (task := tmp_path / "count.py").write_text(COUNTING)
    options = "--task", task, "--speed", 10, "--seconds", 25, *where
    with watching(browser, *options, code=0) as page:
        expect(page.get_by_text("Its program has ended")).to_be_visible(timeout=60_000)
        page.get_by_text("Export", exact=True).click()
        with page.expect_download() as saving:
            page.get_by_role("button", name="CSV of plots").click()
        with saving.value.path().open(encoding="utf-8-sig") as file:
            assert [float(row["plot.n"]) for row in csv.DictReader(file)] == list(range(40))


def test_an_open_tab_follows_a_second_run_and_then_a_replay(browser, tmp_path):
    recording = tmp_path / "run.mcap"
    with ExitStack() as stack:
        with serving("sim", "--watch", "--set", "name=first", "--record", recording) as url:
            page = stack.enter_context(tab(browser, url, reduced_motion="reduce"))
            expect(page).to_have_url(re.compile("#robot=first"))
        with serving("sim", "--watch", "--task", "condition", port=urlsplit(url).port):
            expect(page.get_by_label("Task", exact=True)).to_have_value("condition")
            page.goto(page.url + "?view")
            expect(page).to_have_url(re.compile(r"\?view#robot="))
            expect(page.locator(".rover")).to_be_visible()
            expect(page.locator(".run-buttons")).to_have_count(0)
        with serving("replay", recording, port=urlsplit(url).port):
            expect(page.get_by_role("heading", name="first")).to_be_visible()


def test_a_virtual_brick_draws_its_own_map_of_tape_and_keeps_a_change(browser):
    need("python3.5")
    maze = Maze.load("classroom")
    with watching(browser, "classroom", "--brick", "--kit", "home", "--speed", 20) as page:
        expect(page.locator(".whereabouts")).to_contain_text("Going home", timeout=90_000)
        lines = re.findall(r"M(\S+) (\S+?)([hv])1", page.locator(".map .tape").get_attribute("d"))
        starts = {(int(row), int(col)) for col, row, _ in lines}
        ends = {(int(row) + (way == "v"), int(col) + (way == "h")) for col, row, way in lines}
        assert {maze.start, maze.goal} <= starts | ends <= set(maze.free_cells())
        expect(page.locator(".map .enclosure, .map .wall")).to_have_count(0)

        speed = open_panel(page, "Settings").get_by_label("speed_mm_s")
        for value, keep in (("120", True), ("90", False)):
            page.get_by_label("Keep my changes").set_checked(keep)
            speed.fill(value)
            speed.press("Enter")
            acknowledged(page, f"speed_mm_s to {value}")
        open_panel(page, "Teach")
        press(page, "Restart its program")
        expect(page.get_by_text("has restarted")).to_be_visible(timeout=90_000)
        open_panel(page, "Settings")
        expect(speed).to_have_value("120")


def test_the_user_names_a_virtual_bricks_tag_and_gives_its_trials(browser):
    need("python3.5")
    with watching(browser, "--task", "condition", "--brick", "--speed", 10) as page:
        page.get_by_label("Name of the tag").fill("bell")
        press(page, "Name")
        expect(page.locator(".screen")).to_contain_text("Show the tag for bell")
        press(page, "Show tag B")
        expect(page.get_by_label("Tag to name")).to_contain_text("bell (cue")

        page.get_by_label("Protocol").fill("2(bell)-")
        press(page, "Load")
        expect(page.locator(".prompt")).to_contain_text("Trial 1 of 2")
        expect(page.get_by_label("Who gives the trials")).to_have_value("you")
        press(page, "Show tag bell")
        expect(page.locator(".trials tbody td:first-child")).to_have_text(["1. bell, no obstacle."])
        expect(page.locator(".prompt")).to_contain_text("Trial 2 of 2")


CARDS = """async def main(room):
    while True:
        await room.show("red")
        room.score(seen=await room.event("cue", within=2) is not None)
"""


def test_an_experimenter_is_named_shows_its_mistake_and_gives_way(browser, tmp_path):
    task, cards = tmp_path / "waits.py", tmp_path / "cards.py"
    task.write_text("async def main(robot):\n    await robot.wait()\n")
    cards.write_text(CARDS.replace("room.show", "room.shoe"))
    with watching(browser, "--task", task, "--experimenter", cards, "--speed", 5) as page:
        expect(page.locator(".mistake")).to_contain_text("cards.py, line 3")
        expect(page.locator(".mistake pre")).to_contain_text("room.shoe")
        cards.write_text(CARDS)
        caption = page.locator(".caption")
        expect(caption).to_contain_text(re.compile(r"cards.py gives the trials. Trial \d+: seen 1"))
        expect(page.locator(".mistake")).to_have_count(0)
        open_panel(page, "Teach")
        press(page, "Hold up an obstacle")
        expect(page.get_by_label("Who gives the trials")).to_have_value("you")
        expect(caption).to_have_count(0)
