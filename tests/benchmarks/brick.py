"""What the whole program costs the brick, by instruction counts on the virtual brick.

usage: python tests/benchmarks/brick.py [ticks] [start] [memory] [--floor F] [--seconds S] ...

It has a reader, a colour sensor, a broker, its log and its memory file. While its ticks are
counted, a monitor asks for snapshots, cues and goals are given, boxes are moved, and the rover is
moved in secret. Needs python3.5, mosquitto, and what counting.py needs. Times are estimates, good
to a factor of two.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter as Tally
from pathlib import Path
from statistics import mean
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from counting import ARM, INSTRUCTION_S, OLD, OUR_SHARE, X86, Counter

from animat import messages
from animat.mind import Mind
from animat_desktop.maze import FOUR_MOVES, Maze, place
from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick.image import find_python
from animat_desktop.virtual_brick.kernel import ACCESS_S
from animat_desktop.virtual_brick.simulation import BrickSimulation
from animat_robot.settings import Settings
from animat_robot.storage import LOGS_FOLDER, MEMORY_FILE
from animat_robot.storage.memory_store import PARAMETERS_KEY, MemoryStore
from support.brokers import Broker, Client, link_settings

EV3DEV2 = "import ev3dev2.motor, ev3dev2.sensor.lego"
# A new count begins as the screen is set up, and as each sleep begins and ends.
MARKS = """
import sys, time
sleep, system = time.sleep, os.system
time.sleep = lambda seconds: (os.getppid(), sleep(seconds), os.getppid())
time.counted = time.monotonic
os.system = lambda command: (os.getppid(), system(command))[1]
"""
# The robot puts off its chores by this clock, so it must show what a tick has cost so far.
CLOCK = """
total = os.open({path!r}, os.O_RDONLY)
time.counted = lambda: (
    int.from_bytes(os.pread(total, 8, 0), "little") * {per_count} + time.monotonic() * {per_access}
)
"""
USUAL_ARM_RATIO = 1.4
READ_BATTERY = """
import os, ev3dev2
battery, file = ev3dev2.Device("power_supply"), None
os.getppid()
for _ in range(200):
    file, _ = battery.get_attr_string(file, "voltage_now")
os.getppid()
"""
REPLAY = """
import gc, json, os, sys
gc.disable()
from animat_robot import imports
imports.lighten()
from animat_robot.body import Reading
from animat_robot.controller import Controller
from animat_robot.settings import Settings
with open(sys.argv[1]) as file:
    settings, seed, records, readings = json.load(file)
controller, life = Controller(Settings(**settings), seed, records), []
for fields in readings:
    reading = Reading(**fields)
    os.getppid()
    command = controller.step(reading)
    os.getppid()
    controller.store.take_changes()
    kinds = sorted({event["kind"] for event in controller.take_events()})
    life.append([controller.robot.mode, kinds])
print(json.dumps(life))
"""
BOXES, SAMPLE_S = 15, 20


class Step(NamedTuple):
    ms: float  # On the ARM926, without the drivers' share of it.
    plain_ms: float  # By x86 counts, with the whole CPU.
    tick: int
    mode: str
    events: list


def maze_of(places, seed):
    side = round((places / 0.75) ** 0.5)
    while len((maze := Maze.generate(side, side, seed)).distances([maze.start])) < places:
        side += 1
    return maze


def learned(maze):
    """The records of a robot that has been everywhere, and found the food."""
    mind, cell = Mind(), maze.start
    for _ in range(12 * len(maze.free_cells())):
        mind.sense([place(cell), *["food"] * (cell in maze.goals)])
        mind.store.notes.put("cell " + place(cell), "free")
        rows, cols = FOUR_MOVES[mind.act()]
        ahead = cell[0] + rows, cell[1] + cols
        if maze.is_free(ahead):
            cell = ahead
        else:
            mind.store.notes.put("cell " + place(ahead), "wall")
    return json.loads(json.dumps(mind.records()))


def settings_of(args, **more):
    faces = "hand" if args.floor == "walls" else "auto"
    return Settings(
        task=args.task, floor=args.floor, cell_mm=args.cell_mm, colour_faces=faces, **more
    )


def disturb(world, order, second, rng, boxes):
    """Call this each second. `boxes` holds the cells that it has shut."""
    if second % 15 == 2:
        order("cue", name=rng.choice(["red", "blue"]))
    if second % 10 or not world.on_floor:
        return
    maze = world.maze
    away = maze.distances([world.cell])
    cells = sorted(set(away) - {maze.start, *maze.goals}, key=lambda cell: (away[cell], cell))
    if second % 60 == 10:
        for cell in boxes:
            maze.set_wall(cell, False)
        clear = [cell for cell in cells if away[cell] > 2]
        boxes[:] = rng.sample(clear[:12], min(1, len(clear))) + clear[12 :: 200 // BOXES]
        for cell in boxes:
            maze.set_wall(cell, True)
    elif second % 60 == 20 and cells:
        order("goal", place=place(rng.choice(cells[:10])))
    elif second % 300 == 120 and cells:
        world.carry(rng.choice(cells), rng.choice("NESW"))


def replay(python, life, folder):
    """The instructions of each of the controller's steps, and what happened in them."""
    (folder / "life.json").write_text(json.dumps(life))
    counter = Counter(python, folder)
    happened = json.loads(counter.run(REPLAY, folder / "life.json"))
    return counter.counts()[1::2], happened


def count_steps(life, folder, share=OUR_SHARE):
    """`life` is the settings, the seed, the records and the Readings."""
    (old, happened), (x86, on_x86), (arm, on_arm) = (
        replay(python, life, folder) for python in (OLD, X86, ARM)
    )
    if not happened == on_x86 == on_arm:
        sys.exit("The replays went different ways, so their steps cannot be compared.")
    plain_ms = [1000 * count * INSTRUCTION_S for count in old]
    return [
        Step(ms * arm[n] / x86[n] / share, ms, n, *happened[n]) for n, ms in enumerate(plain_ms)
    ]


def peak_mb(status):
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000


def edit(path, old, new):
    assert old in path.read_text(), path
    path.write_text(path.read_text().replace(old, new))


def is_busy(thread):
    try:
        return (thread / "stat").read_text().rpartition(")")[2].split()[0] != "S"
    except OSError:  # It has just ended.
        return True


def show(what, value, unit, target, reference=None):
    ratio = f", {value / reference:.2f} of the reference's {reference:.1f}" if reference else ""
    print(f"{what}: {value:.1f} {unit}{ratio} (target {target})", flush=True)


class Rig:
    """The robot on the virtual brick, and a monitor that listens."""

    def __init__(self, sim, listener, args, folder):
        self.sim, self.brick, self.listener, self.args = sim, sim.brick, listener, args
        self.folder, self.orders = folder, 0
        self.brick.stop()
        records = MemoryStore(sim.home / MEMORY_FILE).load() | learned(sim.world.maze)
        self.records = records
        # A robot saves these with its memory, and makes a backup if they are not the same.
        parts = Mind(records=records).store.parts.items()
        own = {prefix: part.parameters for prefix, part in parts if hasattr(part, "parameters")}
        self.parameters = {PARAMETERS_KEY: own}
        self.memories = {"nothing learned": {}, f"{args.places} places": records}
        self.counters = {python: Counter(python, folder) for python in (OLD, X86, ARM)}
        edit(sim.home / "animat_robot/run.py", "clock = time.monotonic", "clock = time.counted")
        self.launcher = (sim.home / "main.py").read_text()
        # Our kernel's events are 64-bit.
        edit(sim.home / "animat_robot/devices/input_events.py", "llHHi", "qqHHi")
        (sim.home / "main.py").write_text(self.launcher.replace("import sys\n", MARKS))
        library = self.brick.bin.parent / "lib" / "ev3dev2"  # The brick has it compiled.
        source = library.resolve()
        library.unlink()
        shutil.copytree(source, library)
        for python in (OLD, X86):
            compiling = [self.counters[python].program, "-m", "compileall", "-q", sim.home, library]
            subprocess.run(compiling, check=True)
        self.brick.environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def plain(self, script, *wrapper):
        """Run a script with the brick's libraries, but not on the virtual brick."""
        with tempfile.TemporaryDirectory() as folder:
            for library in (self.brick.bin.parent / "lib" / "ev3dev2", self.sim.home / "paho"):
                Path(folder, library.name).symlink_to(library)
            command = [*wrapper, find_python(), "-c", script]
            return subprocess.check_output(
                command, cwd=folder, env={"PATH": "/usr/bin"}, text=True, stderr=subprocess.DEVNULL
            )

    def count_plain(self, script):
        self.plain(script, self.counter.wrapper)
        return sum(self.counter.counts())

    def count_virtual(self, script):
        brick = self.brick
        brick.process = subprocess.Popen(["python3", "-c", script], env=brick.environment)
        brick.run(600, until=lambda: not brick.running)
        return self.counter.counts()

    def count_on(self, python, clocked=False):
        self.counter = self.counters[python]
        self.brick.environment["ANIMAT_PYTHON_WRAPPER"] = str(self.counter.wrapper)
        self.an_access = self.count_virtual(READ_BATTERY)[1] / 200
        slower, uncounted = (
            USUAL_ARM_RATIO / self.args.share,
            1 - self.an_access * INSTRUCTION_S / ACCESS_S,
        )
        rates = {"per_count": slower * INSTRUCTION_S, "per_access": slower * uncounted}
        marks = MARKS + clocked * CLOCK.format(path=str(self.counter.total), **rates)
        (self.sim.home / "main.py").write_text(self.launcher.replace("import sys\n", marks))

    def own(self, instructions, accesses):
        """Without the virtual brick's part. Sleeping, here, costs as much as an access."""
        return instructions - (accesses + 1) * self.an_access

    def start(self, records):
        """Run to the end of the first tick. Gives the device accesses."""
        MemoryStore(self.sim.home / MEMORY_FILE).replace(records | self.parameters)
        shutil.rmtree(self.sim.home / LOGS_FOLDER)
        self.sim.world.carry()
        before = self.brick.kernel.accesses
        self.brick.start(self.sim.home, "--run", "--seed", str(self.args.seed))
        self.brick.wait()
        self.accesses = [self.brick.kernel.accesses - before]  # Those of each tick.

    def tick(self):
        """A tick is charged with all that its threads do, so they are left to finish first."""
        threads = Path(f"/proc/{self.brick.process.pid}/task")
        while any(map(is_busy, threads.iterdir())) or any(map(is_busy, threads.iterdir())):
            time.sleep(0.001)
        before = self.brick.kernel.accesses
        self.sim.tick()
        self.accesses.append(self.brick.kernel.accesses - before)

    def order(self, do, **arguments):
        """Gives the robot's time."""
        latest, self.orders = json.loads(self.listener.heard("telemetry")[-1][1]), self.orders + 1
        order = dict(arguments, do=do, id=self.orders, boot=latest["boot"], t=latest["t"])
        self.listener.publish(messages.topic("ev3dev", messages.COMMAND), json.dumps(order))
        return latest["t"]

    def live(self, seconds, snapshot_every_s=1000):
        """From the first telemetry. The monitor asks for a snapshot as it joins."""
        before = len(self.listener.heard("telemetry"))
        while len(self.listener.heard("telemetry")) == before:
            self.tick()
        self.first_heard, self.first_delta = (len(self.listener.heard(k)) for k in ("", "delta"))
        self.asked_at = self.order(messages.SNAPSHOT)
        rng, boxes = random.Random(self.args.seed), []
        for second in range(1, seconds + 1):
            for _ in range(10):
                self.tick()
            disturb(self.sim.world, self.order, second, rng, boxes)
            if second % snapshot_every_s == 0:
                self.order(messages.SNAPSHOT)

    def snapshot_s(self):
        """From the monitor's first asking to the snapshot's end, on the robot's clock."""
        deltas = [json.loads(m[1]) for m in self.listener.heard("delta")[self.first_delta :]]
        begun = min(n for n, delta in enumerate(deltas) if delta.get("reset"))
        ends = [delta["t"] for delta in deltas[begun:] if delta.get("whole")]
        return min(ends, default=float("inf")) - self.asked_at

    def count_ticks(self, python, seconds):
        """For each tick of a life, its instructions and its accesses. Also gives the life."""
        self.count_on(python, clocked=python == OLD)
        self.start(self.records)
        self.live(seconds, snapshot_every_s=45)
        counts = self.counter.counts()[1:]
        counts = [sum(counts[n : n + 2]) for n in range(0, len(counts), 2)]
        self.brick.stop()
        ticks = [(self.own(*tick), tick[1]) for tick in zip(counts, self.accesses, strict=True)]
        (log,) = (self.sim.home / LOGS_FOLDER).iterdir()
        heading, *lines = map(json.loads, log.read_text().splitlines())
        rows = [line for line in lines if type(line) is list and type(line[0]) is not str]
        readings = [dict(zip(heading["fields"], row, strict=True)) for row in rows]
        return ticks, (
            self.sim.settings.public(),
            self.args.seed,
            self.records,
            readings[: len(ticks)],
        )

    def rest_of_a_tick(self, python):
        """The mean instructions of all but the controller's step, during a snapshot."""
        ticks, life = self.count_ticks(python, SAMPLE_S)
        steps, last = replay(python, life, self.folder)[0], slice(-10 * SAMPLE_S, None)
        return mean(count for count, _ in ticks[last]) - mean(steps[last])


def ticks(rig):
    """The controller's step is scaled to ARM tick by tick, and the rest by one ratio."""
    share = rig.args.share
    rest_ratio = rig.args.rest_ratio or rig.rest_of_a_tick(ARM) / rig.rest_of_a_tick(X86)
    counted, life = rig.count_ticks(OLD, rig.args.seconds)
    show("snapshot", rig.snapshot_s(), "s", 20)
    steps = count_steps(life, rig.args.keep or rig.folder, share)[-10 * rig.args.seconds :]
    rows, plain_ms = [], []
    for step in steps:
        count, accesses = counted[step.tick]
        plain_ms.append(1000 * (count * INSTRUCTION_S + accesses * ACCESS_S))
        rest_ms = (plain_ms[-1] - step.plain_ms) * rest_ratio / share
        rows.append((step.ms + rest_ms, step, accesses))
    if rig.args.keep:
        (rig.args.keep / "ticks.json").write_text(json.dumps(rows))
    step_ratio = share * sum(step.ms for step in steps) / sum(step.plain_ms for step in steps)
    print(f"ARM over x86: {step_ratio:.2f} in steps, {rest_ratio:.2f} in the rest.")
    print(f"Ticks by mode: {dict(Tally(step.mode for step in steps))}")
    show("tick, mean, by x86 counts and with the whole CPU", mean(plain_ms), "ms", "none")
    show("tick, mean", mean(row[0] for row in rows), "ms", 45)
    rows.sort(reverse=True)
    show("tick, 99th percentile", rows[len(rows) // 100][0], "ms", 100)
    show("tick, worst", rows[0][0], "ms", 100)
    print(f"{sum(row[0] > 100 for row in rows)} of {len(rows)} ticks are over. The longest:")
    for ms, step, accesses in rows[:8]:
        what = f"tick {step.tick}, {accesses} accesses, {step.mode} {step.events}"
        print(f"{ms:5.0f} ms, of which the step is {step.ms:.0f}; {what}")


def start(rig):
    """By x86 counts and with the whole CPU, as is the reference."""
    rig.count_on(OLD)
    reference_s = rig.count_plain(EV3DEV2) * INSTRUCTION_S
    rigging = sum(rig.count_virtual("pass")) - rig.count_plain("pass")
    for label, records in rig.memories.items():
        rig.start(records)
        (life, ready), (accesses,) = rig.counter.counts(), rig.accesses
        rig.brick.stop()
        ready_s = rig.own(life + ready - rigging, accesses) * INSTRUCTION_S + accesses * ACCESS_S
        show(f"ready to move, {label}", ready_s, "s", 1.5, reference_s)
    show("sign of life", (life - rigging) * INSTRUCTION_S, "s", 1, reference_s)


def memory(rig):
    rig.brick.environment.pop("ANIMAT_PYTHON_WRAPPER", None)
    script = f"{EV3DEV2}, paho.mqtt.client; print(open('/proc/self/status').read())"
    reference_mb, seconds = peak_mb(rig.plain(script)), 180
    for label, records in rig.memories.items():
        rig.start(records)
        rig.live(seconds)
        ours_mb = peak_mb(Path(f"/proc/{rig.brick.process.pid}/status").read_text())
        rig.brick.stop()
        heard = rig.listener.heard()[rig.first_heard :]
        sent = sum(len(topic) + len(data) + 5 for topic, data, _ in heard)
        show(f"peak memory, {label}", ours_mb, "MB", 1.25, reference_mb)
        show(f"telemetry, {label}", sent / seconds / 1000, "KB/s", 2)


def measure(args, folder):
    maze = maze_of(args.places, args.seed)
    with Broker("mosquitto", folder) as broker, Client(broker.address, "animat/#") as listener:
        settings = settings_of(args, **link_settings(broker.address))
        with BrickSimulation(maze, settings, args.seed, kit=Kit(colour=True)) as sim:
            rig = Rig(sim, listener, args, folder)
            for part in (memory, start, ticks):
                if part.__name__ in args.parts:
                    part(rig)


def add_options(parser):
    parser.add_argument("--places", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--task", default="forage")
    parser.add_argument("--floor", default="walls")
    parser.add_argument("--cell-mm", type=int, default=300)
    parser.add_argument("--keep", type=Path, help="a folder for the life and each tick's cost")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["memory", "start", "ticks"])
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--share", type=float, default=OUR_SHARE, help="what the drivers leave")
    parser.add_argument("--rest-ratio", type=float, help="as an earlier run found, to save time")
    add_options(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(args, Path(folder))


if __name__ == "__main__":
    main()
