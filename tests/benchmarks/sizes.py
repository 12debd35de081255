"""What the dashboard and its commands cost, on a usual input and on ten times that.

usage: sizes.py [PART...], where a part is one of mind, robots, lesson, watch, memory (default: all)
Needs chromium, and for `memory` sshd and python3.5. All figures are CPU time on this computer.
"""

import argparse
import sys
import tempfile
import time
from collections import deque
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest import mock

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from brick import learned, maze_of
from monitor import command, cpu_s, laps, monitor

from animat import messages
from animat.memory import memory_file
from animat_robot.journal import Journal
from animat_robot.stream import INTERVAL_S
from support.brokers import Client
from support.browser import chromium, dashboard, open_panel, tab
from support.monitor import LinkedRobot, Page, record
from support.programs import animat
from support.sshd import Sshd

PLACES = 50
ROBOTS = 10
LESSON_S = 60 * 60
WATCH_S = 20
SEEKS = 20
TASK_LINES = 25
TASK = """async def main(robot):
    agent = robot.agent(["go", "turn"])
    while True:
        near = (robot.range_mm or 1000) < 280
        agent.sense(["near" if near else "clear"])
        await (robot.drive(100) if agent.act() == "go" and not near else robot.turn(90))
"""
UNUSED = "async def leg(robot): await robot.drive(min([100, 2 * robot.range_mm]))\n"


def spent_on(*args):
    """The CPU time of one whole command."""
    before = sum(psutil.Process().cpu_times()[2:4])
    animat(*args, check=True)
    return sum(psutil.Process().cpu_times()[2:4]) - before


def forager(times, address=None):
    """A robot that knows a maze of `times` the usual number of places."""
    maze = maze_of(PLACES * times, seed=1)
    return LinkedRobot(address, maze=maze, records=learned(maze))


def costs(what, page, process, work, count):
    """The milliseconds that the page's main thread and the monitor spend on each of `count`."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def spent():
        metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
        return {"page": metrics["ThreadTime"], "monitor": cpu_s(process)}

    before = spent()
    work()
    for who, seconds in spent().items():
        yield f"{what}: {who}, ms", 1000 * (seconds - before[who]) / count


def mind(times, folder):
    def scrub():
        for n in range(SEEKS):
            page.get_by_label("Moment shown").fill(f"{1 - n / 100:g}")
            time.sleep(0.3)

    with monitor("embedded", folder) as (address, process, url), forager(times, address) as robot:
        with Page(url) as listener:
            robot.until(listener.robots)
            state = partial(listener.ask, "state", "state", robot.tick, robot="rover")
            robot.until(lambda: state()["state"]["mind"]["whole"])
        with robot.in_real_time(), dashboard(url) as page:
            open_panel(page, "Links").locator("tbody tr").first.wait_for()
            work = partial(time.sleep, WATCH_S)
            yield from costs(f"{PLACES} places, a second live", page, process, work, WATCH_S)
            yield from costs(f"{PLACES} places, a step of the slider", page, process, scrub, SEEKS)


def robots(times, folder):
    script, count = list(laps(5 + WATCH_S)), ROBOTS * times
    plan = [(t + n * INTERVAL_S / count, n, *rest) for t, *rest in script for n in range(count)]
    plan = deque(sorted(plan, key=lambda step: step[0]))

    def play(until):
        while plan and plan[0][0] < until:
            t, n, kind, message = plan.popleft()
            time.sleep(max(0, began + t - time.monotonic()))
            clients[n].publish(f"animat/r{n}/{kind}", messages.encode(message))

    with monitor("embedded", folder) as (address, process, url), ExitStack() as stack:
        clients = [stack.enter_context(Client(address)) for _ in range(count)]
        page, began = stack.enter_context(dashboard(url)), time.monotonic()
        play(5)
        work = partial(play, 5 + WATCH_S)
        yield from costs(f"{ROBOTS} robots, a second live", page, process, work, WATCH_S)


def lesson(times, folder):
    robot = LinkedRobot()
    robot.loop.observers.append(Journal(str(folder), robot.stream))
    for _ in range(times * LESSON_S // 60):
        robot.pair()
        robot.run(47)
    robot.loop.close()
    record(folder / "lesson.mcap", robot)
    log = min(folder.glob("*.jsonl"))  # A run of more than a few hours goes on in another file.
    for kind, path in (("recording", folder / "lesson.mcap"), ("first log", log)):
        what = f"{LESSON_S // 60} minutes' {kind}"
        with command("replay", path) as (process, url), Page(url) as listener:
            listener.send("watch", robots=["rover"])
            listener.wait("watching")
            yield f"{what}: replay, to the first plot's data, s", cpu_s(process)
        yield f"{what}: export, s", spent_on("export", path, "--csv", folder / "lesson.csv")


def watch(times, folder):
    """A task file of its own in a maze of its own. The page is live once it shows a decision."""
    task, maze = folder / "mine.py", folder / "maze.txt"
    task.write_text(TASK + UNUSED * (TASK_LINES * times - TASK.count("\n")))
    maze.write_text(maze_of(PLACES * times, seed=1).text())
    what = f"{PLACES} places, {TASK_LINES} lines"
    with chromium() as browser:
        began = time.monotonic()
        watching = command("sim", maze, "--task", task, "--watch")
        with watching as (process, url), tab(browser, url) as page:
            page.wait_for_selector(".options .taken")
            yield f"{what}: sim --watch, to a live page, s", cpu_s(process)
            yield f"{what}: the same by the clock, s", time.monotonic() - began
    yield f"{what}: bundle --task, s", spent_on("bundle", folder / "bundle", "--task", task)
    options = "--seconds", LESSON_S * times // 6, "--record", folder / "run.mcap"
    yield f"{LESSON_S // 360} minutes: sim --record, s", spent_on("sim", "--task", task, *options)


def memory(times, folder):
    path = folder / "trained.animat"
    path.write_bytes(memory_file.encode(learned(maze_of(PLACES * times, seed=1))))
    yield f"{PLACES} places: memory show FILE, s", spent_on("memory", "show", path)
    with Sshd(folder, folder.name) as brick:
        animat("deploy", "--no-self-test", "--trust-new-key", *brick.login, check=True)
        for action in (["push", path], ["show"], ["pull", "--out", folder], ["reset"]):
            spent = spent_on("memory", *action, *brick.login)
            yield f"{PLACES} places: memory {action[0]} over ssh, s", spent


def main():
    parts = {part.__name__: part for part in (mind, robots, lesson, watch, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    names = parser.parse_args().parts
    print(f"{'':<64}{'usual':>8}{'10 times':>10}")
    with tempfile.TemporaryDirectory() as home, mock.patch.dict("os.environ", ANIMAT_HOME=home):
        for name in names:
            usual, larger = (
                dict(parts[name](times, Path(tempfile.mkdtemp(dir=home)))) for times in (1, 10)
            )
            for what, figure in usual.items():
                print(f"{what:<64}{figure:>8.3g}{larger[what]:>10.3g}", flush=True)


if __name__ == "__main__":
    main()
