"""What the robot costs the brick: instructions counted by callgrind on the virtual brick.

usage: python tests/benchmarks/brick.py [--places N] [--seconds S] [--seed N] [--task T]
Needs python3.5, valgrind and mosquitto. Times are estimates, good to a factor of two.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).parents[1]))

from animat import messages
from animat.mind import Mind
from animat_desktop.lab.report.results import Table
from animat_desktop.lab.report.text import table_text
from animat_desktop.maze import FOUR_MOVES, Maze, place
from animat_desktop.sim.world import Kit
from animat_desktop.virtual_brick.image import find_python
from animat_desktop.virtual_brick.kernel import ACCESS_S
from animat_desktop.virtual_brick.simulation import BrickSimulation
from animat_robot.settings import Settings
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from support.brokers import Broker, Client, link_settings

INSTRUCTION_S = 35e-9
EV3DEV2 = "import ev3dev2.motor, ev3dev2.sensor.lego"
# A new count starts at each getppid, which only our marks call, and as the screen is set up.
CALLGRIND = (
    "valgrind -q --tool=callgrind --dump-before=getppid --dump-before=system --combine-dumps=yes"
    " --callgrind-out-file="
)
MARK_TICKS = """
import sys, time
sleep = time.sleep
time.sleep = lambda seconds: (os.getppid(), sleep(seconds))
"""
READ_BATTERY = """
import os, ev3dev2
battery, file = ev3dev2.Device("power_supply"), None
os.getppid()
for _ in range(200):
    file, _ = battery.get_attr_string(file, "voltage_now")
os.getppid()
"""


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
        mind.notes.put("cell " + place(cell), "free")
        rows, cols = FOUR_MOVES[mind.act()]
        ahead = cell[0] + rows, cell[1] + cols
        if maze.is_free(ahead):
            cell = ahead
        else:
            mind.notes.put("cell " + place(ahead), "wall")
    return json.loads(json.dumps(mind.records()))


def counts(path):
    return [int(count) for count in re.findall(r"^totals: (\d+)", path.read_text(), re.M)]


def peak_mb(status):
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000


class Rig:
    """The robot with a reader, a colour sensor and a broker, and a monitor that listens."""

    def __init__(self, sim, listener, records, args):
        self.sim, self.brick, self.listener = sim, sim.brick, listener
        self.records, self.args = records, args
        self.counts = sim.home / "counts"
        self.callgrind = CALLGRIND + str(self.counts)
        self.brick.stop()
        subprocess.run([find_python(), "-m", "compileall", "-q", sim.home], check=True)

    def plain(self, script, wrapper=""):
        """Run a script on Python 3.5 with the brick's libraries, but not on the virtual brick."""
        with tempfile.TemporaryDirectory() as folder:
            for library in (self.brick.bin.parent / "lib" / "ev3dev2", self.sim.home / "paho"):
                Path(folder, library.name).symlink_to(library)
            command = [*wrapper.split(), find_python(), "-c", script]
            return subprocess.check_output(
                command, cwd=folder, text=True, stderr=subprocess.DEVNULL
            )

    def count_plain(self, script):
        self.plain(script, self.callgrind)
        return sum(counts(self.counts))

    def count_virtual(self, script):
        brick = self.brick
        brick.process = subprocess.Popen(["python3", "-c", script], env=brick.environment)
        brick.run(600, until=lambda: not brick.running)
        return counts(self.counts)

    def tick(self):
        """Gives the number of device accesses that it made."""
        before = self.brick.kernel.accesses
        self.brick.tick()
        return self.brick.kernel.accesses - before

    def start(self, records):
        """Run to the end of the first tick. Gives the accesses."""
        MemoryStore(self.sim.home / MEMORY_FILE).replace(records)
        self.sim.world.carry()
        before = self.brick.kernel.accesses
        self.brick.start(self.sim.home, "--run", "--seed", str(self.args.seed))
        self.brick.wait()
        return self.brick.kernel.accesses - before

    def connect(self):
        before = len(self.listener.heard("telemetry"))
        assert self.brick.run(3600, until=lambda: len(self.listener.heard("telemetry")) > before)

    def live(self):
        """Run, with a cue now and then. The monitor asks for a snapshot as it joins."""
        latest = json.loads(self.listener.heard("telemetry")[-1][1])
        ask = {"do": messages.SNAPSHOT, "id": 1, "boot": latest["boot"], "t": latest["t"]}
        self.listener.publish(messages.topic("ev3dev", messages.COMMAND), json.dumps(ask))
        accesses, self.asked_at = [], latest["t"]
        self.heard_before = len(self.listener.heard("delta"))
        for tick in range(self.args.seconds * 10):
            if tick % 150 == 20:
                self.sim.world.show("colour:red")
            accesses.append(self.tick())
        return accesses

    def snapshot_s(self):
        """From the monitor's asking to the snapshot's end, on the robot's clock."""
        deltas = [json.loads(m[1]) for m in self.listener.heard("delta")[self.heard_before :]]
        begun = max(n for n, delta in enumerate(deltas) if delta.get("reset"))
        ends = [delta["t"] for delta in deltas[begun:] if delta.get("whole")]
        return min(ends, default=float("inf")) - self.asked_at

    def memory_and_bytes(self):
        script = f"{EV3DEV2}, paho.mqtt.client; print(open('/proc/self/status').read())"
        libraries_mb = peak_mb(self.plain(script))
        for label, records in self.memories():
            self.start(records)
            self.connect()
            first = len(self.listener.heard())
            self.live()
            ours_mb = peak_mb(Path(f"/proc/{self.brick.process.pid}/status").read_text())
            self.brick.stop()
            sent = sum(
                len(topic) + len(data) + 5 for topic, data, _ in self.listener.heard()[first:]
            )
            yield f"peak memory, {label}, MB", ours_mb, libraries_mb, 1.25
            yield f"telemetry, {label}, KB/s", sent / self.args.seconds / 1000, 2, 1

    def memories(self):
        return ("nothing learned", {}), (f"{self.args.places} places", self.records)

    def instructions(self):
        self.brick.environment["ANIMAT_PYTHON_WRAPPER"] = self.callgrind
        libraries_s = self.count_plain(EV3DEV2) * INSTRUCTION_S
        rigging = sum(self.count_virtual("pass")) - self.count_plain("pass")
        an_access = self.count_virtual(READ_BATTERY)[1] / 200

        def seconds(instructions, accesses):
            """An access costs what it would on the brick. Sleeping, here, costs as much as one."""
            return (instructions - (accesses + 1) * an_access) * INSTRUCTION_S + accesses * ACCESS_S

        launcher = self.sim.home / "main.py"
        launcher.write_text(launcher.read_text().replace("import sys\n", MARK_TICKS))
        for label, records in self.memories():
            at_start = self.start(records)
            if records:
                self.connect()
                accesses = self.live()
            self.brick.stop()
            life, ready, *ticks, _ = counts(self.counts)
            yield f"ready, {label}, s", seconds(life + ready - rigging, at_start), libraries_s, 1.5
        yield "sign of life, s", (life - rigging) * INSTRUCTION_S, libraries_s, 1
        ticks_ms = [
            1000 * seconds(*tick) for tick in zip(ticks[-len(accesses) :], accesses, strict=True)
        ]
        if self.args.ticks:
            self.args.ticks.write_text("".join(f"{ms:.0f}\n" for ms in ticks_ms))
        yield "snapshot, s", (snapshot_s := self.snapshot_s()), 20, 1
        during = ticks_ms[: round(10 * min(snapshot_s, self.args.seconds))]
        yield "tick, mean during the snapshot, ms", mean(during), 100, 1
        yield "tick, worst during the snapshot, ms", max(during), 100, 1
        yield "tick, mean, ms", mean(ticks_ms), 35, 1
        yield "tick, mean of the first third, ms", mean(ticks_ms[: len(ticks_ms) // 3]), 35, 1
        yield "tick, mean of the last third, ms", mean(ticks_ms[len(ticks_ms) * 2 // 3 :]), 35, 1
        yield "tick, worst, ms", max(ticks_ms), 100, 1


def measure(args, folder):
    maze = maze_of(args.places, args.seed)
    with Broker("mosquitto", folder) as broker, Client(broker.address, "animat/#") as listener:
        settings = Settings(task=args.task, colour_faces="hand", **link_settings(broker.address))
        with BrickSimulation(maze, settings, args.seed, kit=Kit(colour=True)) as sim:
            records = MemoryStore(sim.home / MEMORY_FILE).load() | learned(maze)
            rig = Rig(sim, listener, records, args)
            return [*rig.memory_and_bytes(), *rig.instructions()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--places", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--task", default="forage")
    parser.add_argument("--ticks", type=Path, help="write each tick's milliseconds here")
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(parser.parse_args(), Path(folder))
    rows = [
        [what, *(f"{value:.2f}" for value in (ours, against, ours / against, target))]
        for what, ours, against, target in rows
    ]
    print(table_text(Table("On the brick", ["", "ours", "against", "ratio", "target"], rows)))


if __name__ == "__main__":
    main()
