"""The link's traffic, the monitor's delay and memory, and the opening of a day's recording.

usage: monitor.py [PART...] [--robots N] [--hours H], where a part is one of
traffic, answers, late, flood, start, demo, kill, delay, soak, day (default: all)
"""

import argparse
import json
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from brick import learned, maze_of

from animat import messages
from animat_desktop.monitor.address import broker_login
from animat_desktop.monitor.fleet import Fleet
from animat_desktop.monitor.recording.opening import open_recording
from animat_desktop.monitor.recording.recorder import FLUSH_EVERY_S, Recorder
from animat_robot.link import Address
from animat_robot.stream import INTERVAL_S
from support.brokers import Broker, Client, Relay, eventually
from support.browser import chromium, dashboard, heap_bytes, tab
from support.monitor import START_NS, LinkedRobot, Page, running_monitor
from support.programs import ANIMAT, animat, free_port

LAP_S = 600
TCP_IP_BYTES = 52
CLASS = 30

# Each robot's mode is the time of publishing. The page draws in an animation frame, so a task
# queued from there runs after the paint.
STOPWATCH = """() => {
  window.delays = [];
  const seen = new Set();
  new MutationObserver(() => {
    const modes = [...document.querySelectorAll(".mode")].map((element) => element.textContent);
    const fresh = modes.filter((text) => /^at /.test(text) && !seen.has(text) && seen.add(text));
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => delays.push(...fresh.map((text) => Date.now() - Number(text.slice(3))));
    port2.postMessage(0);
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""
MOVED = """() => {
  const poses = [...document.querySelectorAll(".rover")].map((rover) => rover.style.transform);
  if (poses.length < 2 || document.querySelectorAll("plot-canvas canvas").length < 2) return false;
  window.first ??= poses.join();
  return poses.join() !== first;
}"""


def report(what, figure):
    print(f"{what:<72}{figure:>24}", flush=True)


def lap(task="forage"):
    """What a simulated robot publishes in LAP_S, with a cue and a reward each minute."""
    robot = LinkedRobot(task=task)
    while robot.mind.t < LAP_S - 60:
        robot.pair()
        robot.run(47)
    robot.run(LAP_S - robot.mind.t - 0.1)
    return robot.link.connection.published


def laps(seconds):
    """A forager's time, kind and message, lap after lap, renumbered as one run."""
    published = [(topic.rpartition("/")[2], payload) for topic, payload in lap()]
    numbers, t = dict.fromkeys(messages.FROM_ROBOT, 0), 0.0
    for offset in range(0, round(seconds), LAP_S):
        for kind, payload in published:
            message = json.loads(payload)
            numbers[kind] += 1
            for timed in message.get("events", [message] if "t" in message else []):
                timed["t"] = round(timed["t"] + offset, 2)
            if kind == "telemetry":
                t = message["t"]
                message.update(seq=numbers[kind], delta=numbers["delta"])
            elif "n" in message:
                message["n"] = numbers[kind]
            if t < seconds:
                yield t, kind, message


@contextmanager
def command(*args):
    """An `animat` command's process and its page's address."""
    words = [*ANIMAT, *map(str, args), "--no-browser", "--port", "0"]
    with psutil.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stdout if line.startswith("Dashboard"))
            yield process, re.search(r"http\S+", line)[0]
        finally:
            if process.poll() is None:
                process.terminate()


@contextmanager
def monitor(kind, folder):
    with ExitStack() as stack:
        if kind == "embedded":
            address = Address("127.0.0.1", free_port(), *broker_login(), False, "")
            options = "--broker-host", address.host, "--broker-port", address.port
        else:
            broker = stack.enter_context(Broker(kind, folder))
            address, options = broker.address, ("--broker", broker.url)
        yield address, *stack.enter_context(command("monitor", *options))


def cpu_s(process):
    return sum(process.cpu_times()[:2])


def megabytes(process):
    return process.memory_info().rss / 2**20


def traffic(args, folder):
    for task in ("forage", "condition", "train"):
        published = lap(task)
        mqtt = sum(len(topic) + len(payload) + 5 for topic, payload in published)
        wire = mqtt + TCP_IP_BYTES * len(published)
        report(f"{task}: bytes a second, MQTT / with TCP/IP", f"{mqtt // LAP_S} / {wire // LAP_S}")


def timed_order(page, robot, order):
    began = time.monotonic()
    page.ask("command", "ack", robot=robot, order=order)
    return time.monotonic() - began


def report_answers(what, seconds):
    figures = statistics.median(seconds) * 1000, max(seconds) * 1000
    report(f"{what}: order to answer, median / worst", "{:.0f} / {:.0f} ms".format(*figures))


def answers(args, folder):
    """Through the page's websocket, to both robots of the demo, at random moments."""
    rng = random.Random(1)
    with command("demo") as (_, url), Page(url.partition("#")[0]) as page:
        eventually(lambda: len(page.robots()) == 2)
        robots = list(page.robots())
        page.send("watch", robots=robots)
        for speed in (0.25, 0.5, 1, 2, 5, 20, 50):
            seconds = []
            for robot in robots:
                timed_order(page, robot, {"do": "sim.speed", "speed": speed})
            for n in range(24):
                time.sleep(rng.uniform(0, 0.4))
                page.received.clear()
                change = {"do": "set", "name": "speed_mm_s", "value": 150 + n}
                order = rng.choice([{"do": "cue", "name": "A"}, change])
                seconds.append(timed_order(page, robots[n % 2], order))
            report_answers(f"demo at {speed:g} times real speed", seconds)


def late(args, folder):
    """A monitor joins a foraging robot that knows 200 places, and orders go on meanwhile."""
    maze = maze_of(200, 1)
    records = learned(maze)
    report("200 places: records, as JSON", f"{len(records)}, {len(json.dumps(records))} B")
    for bytes_a_s in (None, 30_000, 10_000, 4000):
        with ExitStack() as stack:
            broker = stack.enter_context(Broker("embedded", folder))
            relay = stack.enter_context(Relay(broker.address, bytes_a_s))
            robot = stack.enter_context(LinkedRobot(relay.address, maze=maze, records=records))
            with Client(broker.address, "animat/+/delta") as unheeded:  # Its first snapshot.
                stack.enter_context(robot.in_real_time())
                eventually(lambda c=unheeded: any(b'"whole"' in m[1] for m in c.heard()[-3:]))
            began, seconds = time.monotonic(), []
            joined = stack.enter_context(running_monitor(broker=broker.address))
            page = stack.enter_context(Page(joined.url))
            eventually(page.robots)
            while not joined.fleet.listed["rover"].mirror.whole:
                seconds.append(timed_order(page, "rover", {"do": "start"}))
                time.sleep(0.73)
            what = f"200 places over {bytes_a_s or 'any number of'} B/s"
            report(
                f"{what}: monitor's start to the whole mind", f"{time.monotonic() - began:.1f} s"
            )
            report_answers(what, seconds)


def flood(args, folder):
    """Each is sent three times over, with new keys and names."""

    def record(n):
        delta = {"n": n + 1, "t": n, "records": {f"n:{n}": "x" * 250_000}}
        yield "animat/big/telemetry", json.dumps({"t": n, "seq": n}), False
        yield "animat/big/delta", json.dumps(delta), False

    def retained(n):
        yield f"animat/r{n}/world", json.dumps({"caption": "x" * 100_000}), True

    for what, count, make in (("records", 600, record), ("retained messages", 1000, retained)):
        with monitor("embedded", folder) as (address, process, _), Client(address) as client:
            sizes = [megabytes(process)]
            for n in range(3 * count):
                for message in make(n):
                    client.publish(*message)
                if n % 50 == 49:
                    client.sync()
                if n % count == count - 1:
                    sizes.append(megabytes(process))
            figures = " ".join(f"{size:.0f}" for size in sizes)
            report(f"monitor's memory, then after each {count} large {what}", f"{figures} MB")


def start(args, folder):
    began = time.monotonic()
    with monitor("embedded", folder) as (address, process, url), Page(url) as page:
        page.wait("robots")
        wall = time.monotonic() - began
        report("monitor: command to live page, wall / CPU", f"{wall:.2f} / {cpu_s(process):.2f} s")
        with LinkedRobot(address) as robot:
            robot.until(page.robots)
            began = time.monotonic()
            process.send_signal(signal.SIGINT)
            process.wait()
            report("monitor: Ctrl-C to exit", f"{time.monotonic() - began:.2f} s")


def demo(args, folder):
    """The page is live once both robots are drawn and one of them has moved."""
    times = []
    with chromium() as browser:
        for _ in range(5):
            began = time.monotonic()
            with command("demo") as (process, url), tab(browser, url) as page:
                page.wait_for_function(MOVED)
                times.append((time.monotonic() - began, cpu_s(process)))
    wall, spent = map(statistics.median, zip(*times, strict=True))
    report("demo: to a live page in a running Chromium, wall / CPU", f"{wall:.2f} / {spent:.2f} s")
    began = time.monotonic()
    with command("demo") as (_, url), dashboard(url) as page:
        page.wait_for_function(MOVED)
        report(
            "demo: the same, starting Playwright and Chromium too",
            f"{time.monotonic() - began:.2f} s",
        )


def kill(args, folder):
    lost = []
    for n in range(5):
        with monitor("embedded", folder) as (address, process, _), Client(address) as client:
            began = time.monotonic()
            while (t := time.monotonic() - began) < 2 + n * 0.11:
                client.publish("animat/r/telemetry", json.dumps({"t": t, "seq": round(t * 1000)}))
                time.sleep(0.02)
            process.kill()
        with open_recording(max((folder / "recordings").iterdir())) as recording:
            lost.append(t - recording.last_mirror(*recording.tracks.values()).t)
    report("monitor: the most that five kills lost of a recording", f"{max(lost):.2f} s")


def delay(args, folder, seconds=20):
    script = list(laps(2 * seconds + 10))
    for kind in ("embedded", "mosquitto"):
        with monitor(kind, folder) as (address, process, url), ExitStack() as stack:
            clients = [stack.enter_context(Client(address)) for _ in range(CLASS)]
            page = stack.enter_context(dashboard(url))
            plan = [
                (t + n * INTERVAL_S / CLASS, n, *rest) for t, *rest in script for n in range(CLASS)
            ]
            plan.sort(key=lambda step: step[0])
            began = time.monotonic()

            def play(until, plan=plan, began=began, clients=clients):
                while plan and plan[0][0] < until:
                    t, n, topic_kind, message = plan.pop(0)
                    time.sleep(max(0, began + t - time.monotonic()))
                    if topic_kind == "telemetry":
                        message = message | {"mode": f"at {time.time() * 1000:.1f}"}
                    clients[n].publish(f"animat/r{n}/{topic_kind}", messages.encode(message))

            for n, (view, route) in enumerate(
                (("overview", "#classroom"), ("one robot", "#robot=r0"))
            ):
                page.evaluate("route => { location.hash = route; }", route)
                play(n * (seconds + 5) + 5)
                page.evaluate(STOPWATCH if n == 0 else "delays = []")
                spent = cpu_s(process)
                play((n + 1) * (seconds + 5))
                share = (cpu_s(process) - spent) / seconds
                cuts = statistics.quantiles(page.evaluate("delays"), n=20)
                report(
                    f"{CLASS} robots, {kind}, {view}: publish to paint p50 / p95, CPU",
                    f"{cuts[9]:.0f} / {cuts[18]:.0f} ms, {share:.0%}",
                )


def soak(args, folder):
    """One robot's hours, as fast as the real command and a real page take them."""
    with (
        monitor("embedded", folder) as (address, process, url),
        Client(address) as client,
        dashboard(url) as page,
    ):
        sizes = []
        for n, (t, kind, message) in enumerate(laps(args.hours * 3600)):
            client.publish(f"animat/rover/{kind}", messages.encode(message))
            if n % 100 == 0:
                client.sync()
            if t >= (len(sizes) + 1) * args.hours * 3600 / 8 - 1:
                sizes.append((megabytes(process), heap_bytes(page) / 2**20))
        for n, what in enumerate(("monitor's memory", "page's heap")):
            figures = " ".join(f"{size[n]:.0f}" for size in sizes)
            report(f"{what} at each eighth of {args.hours:g} h", f"{figures} MB")


def day(args, folder):
    """Hours are recorded by the monitor's own code on a made-up clock, and left as a kill would."""
    path, connection, sizes = folder / "day.mcap", mock.Mock(), []
    fleet, clock, arrived = Fleet(connection, Recorder(path)), [0.0], []
    connection.take_messages = lambda: arrived
    topics = {k: [f"animat/r{n}/{k}" for n in range(args.robots)] for k in messages.FROM_ROBOT}
    with mock.patch("time.time_ns", lambda: START_NS + round(clock[0] * 1e9)):
        for t, kind, message in laps(args.hours * 3600):
            while t >= clock[0] + FLUSH_EVERY_S:
                clock[0] += FLUSH_EVERY_S
                fleet.recorder.flush(time.time_ns())
            payload = messages.encode(message).encode()
            arrived[:] = [(topic, payload, False) for topic in topics[kind]]
            fleet.read_messages()
            if t >= (len(sizes) + 1) * args.hours * 3600 / 4 - 1:
                sizes.append(f"{megabytes(psutil.Process()):.0f}")
    what = f"{args.robots} robot(s), {args.hours:g} h"
    report(f"{what}: mirror and recorder at each quarter", f"{' '.join(sizes)} MB")
    report(f"{what}: file", f"{path.stat().st_size / 2**20:.0f} MB")
    began = time.monotonic()
    with command("replay", path) as (process, url), Page(url) as page:
        page.send("watch", robots=["r0"])
        page.wait("watching")
        wall, spent = time.monotonic() - began, cpu_s(process)
        report(f"{what}: replay to first plot, wall / CPU", f"{wall:.2f} / {spent:.2f} s")
        page.received.clear()
        for n in range(20):
            page.ask("state", "state", robot="r0", t=args.hours * 3600 * (n * 7 % 20) / 20)
        report(f"{what}: a seek, CPU", f"{(cpu_s(process) - spent) * 50:.0f} ms")
    began = time.monotonic()
    fleet.recorder.close()
    report(f"{what}: finishing the file", f"{time.monotonic() - began:.2f} s")
    spent = sum(psutil.Process().cpu_times()[2:4])
    animat("export", path, "--csv", folder / "day.csv", "--robot", "r0", check=True)
    spent = sum(psutil.Process().cpu_times()[2:4]) - spent
    report(f"{what}: export of one robot, CPU", f"{spent:.1f} s")


def main():
    parts = (traffic, answers, late, flood, start, demo, kill, delay, soak, day)
    parts = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--robots", type=int, default=1, help="in the day's recording")
    parser.add_argument("--hours", type=float, default=8)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict("os.environ", ANIMAT_HOME=folder):
        for name in args.parts:
            parts[name](args, Path(folder))


if __name__ == "__main__":
    main()
