"""The last order wins, over any mix of orders, delays, cuts and restarts.

The monitor's fleet and the robots are the real ones. The network and the clock are made up, so that
hours of trouble take seconds.
"""

import json
import random
import shutil
from collections import deque
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from animat.errors import AnimatError
from animat_desktop.monitor import fleet, robot, wishes
from animat_desktop.monitor.recording.tap import Tap
from animat_desktop.monitor.web.source import Source
from animat_desktop.monitor.wishes import EVERYONE, OBEYED, STARTED_SINCE, WAITING, Wishes
from animat_robot.body import Body, Reading
from animat_robot.controller import Controller
from animat_robot.link import Link
from animat_robot.loop import Loop
from animat_robot.settings import Settings

DRIVE = "async def main(robot):\n    while True:\n        await robot.wheels(99, 99, 1000)\n"
LONGEST_HOLD_S = 15  # Then the broker drops the connection, with all that it held.
STANDS, DRIVES = "stands", "drives"


class Wire(Tap):
    """One connection to the broker. It keeps messages in order, as TCP does."""

    overflow = 0
    ready = idle = property(lambda self: self.connected)

    def __init__(self):
        super().__init__()
        self.coming, self.arrived = deque(), []
        self.held_until = {"up": 0, "down": 0}

    def publish(self, topic, payload, **_):
        return self.connected and super().publish(topic, payload)

    def take_messages(self):
        taken, self.arrived = self.arrived, []
        return taken

    def cut(self):
        self.connected = False
        self.published.clear()
        self.coming.clear()

    def mend(self):
        self.session += not self.connected
        self.connected, self.held_until = True, {"up": 0, "down": 0}


class Program(Body):
    """One run of a robot."""

    def __init__(self, name, task, paused):
        self.controller = Controller(Settings(name=name, task=task), paused=paused)
        self.wire, self.menu, self.ticks, self.wheels = Wire(), [], 0, 0
        self.loop = Loop(self, self.controller)
        self.link = Link(self.loop.stream, self.wire, serial="77")
        self.loop.observers.append(self.link)
        self.run = name, self.link.boot

    def read(self):
        orders, self.menu, self.ticks = self.menu, [], self.ticks + 1
        return Reading(self.ticks / 10, self.ticks * 10, self.ticks * 10, orders=orders)

    def apply(self, command):
        self.wheels = command.left_dps


class Classroom:
    """`must` holds what each robot must do in the end, where the operator's orders settle that."""

    def __init__(self, folder, clock, chance, released):
        self.clock, self.chance, self.released = clock, chance, released
        self.path, self.task = folder / "orders.json", str(folder / "drive.py")
        Path(self.task).write_text(DRIVE)
        self.programs = {name: Program(name, self.task, False) for name in ("ada", "bob")}
        self.must, self.stopped_at, self.starts = {}, {}, {}
        self.old_wires = []
        self.fleet = fleet.Fleet(Wire(), mock.Mock(), Wishes(self.path))
        self.wait(1)

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.clock.now += 0.1
            for program in self.programs.values():
                program.loop.tick()
            self._carry()
            self.fleet.read_messages()
            for name, program in self.programs.items():
                said = self.fleet.wishes.standing(program.run)
                if said == OBEYED and self.must.get(name) == STANDS:
                    assert program.wheels == 0, "the receipt says more than is so"
                if self.starts.get(name):
                    self._expect_it_to_drive(name, self.starts.pop(name)["ok"])

    def _carry(self):
        desk, robots = self.fleet.connection, {n: p.wire for n, p in self.programs.items()}
        for wire in [*self.old_wires, desk, *robots.values()]:
            while wire.published and self.clock.now >= wire.held_until["up"]:
                topic, payload = wire.published.pop(0)
                _, name, kind = topic.split("/")
                if kind == "command" and self.released:  # It knows nothing of this field.
                    payload = json.dumps(json.loads(payload) | {"given": None}).encode()
                reader = robots[name] if kind == "command" else desk
                if reader.connected:
                    reader.coming.append((topic, payload, False))
        for wire in [desk, *robots.values()]:
            while wire.coming and self.clock.now >= wire.held_until["down"]:
                wire.arrived.append(wire.coming.popleft())

    def _expect_it_to_drive(self, name, started):
        """A Stop is obeyed however late, so one that an old monitor sent may yet come."""
        self.must[name] = DRIVES if started and not self.old_wires else None

    def find(self, name):
        return Source(None, self.fleet.listed).find(name)

    def _wire(self, name):
        return self.chance.choice([self.programs[name].wire] * 2 + [self.fleet.connection])

    # What can happen

    def stop(self, name, key=None):
        self.fleet.stop(key or wishes.key_of(self.programs[name].run))
        for each in self.programs if key else [name]:
            self.must[each], self.stopped_at[each] = STANDS, self.clock.now
            self.starts.pop(each, None)

    def stop_all(self, name):
        self.stop(name, EVERYONE)

    def start(self, name):
        with suppress(AnimatError):
            answer = {}
            self.fleet.give(self.find(name), {"do": "start"}, answer.update)
            self.must[name] = None
            if self.find(name).run == self.programs[name].run:
                self.starts[name] = answer

    def start_all(self, _):
        with suppress(AnimatError):
            self.fleet.lift_stops()
            self.must.clear()
            for name in self.programs:
                self.start(name)

    def start_on_the_brick(self, name):
        program = self.programs[name]
        program.menu.append({"do": "start"})
        said = self.fleet.wishes.standing(program.run)
        self._expect_it_to_drive(name, said in (OBEYED, STARTED_SINCE))

    def other_order(self, name):
        order = self.chance.choice([{"do": "task", "name": "drive.py"}, {"do": "forget"}])
        with suppress(AnimatError):
            self.fleet.give(self.find(name), order, dict)

    def remove(self, name):
        with suppress(AnimatError):
            self.fleet.remove(self.find(name))

    def hold(self, name):
        wire, seconds = self._wire(name), self.chance.choice([0.3, 1.5, 4, LONGEST_HOLD_S])
        for way in self.chance.choice([["up"], ["down"], ["up", "down"]]):
            if wire.held_until[way] < self.clock.now:
                wire.held_until[way] = self.clock.now + seconds

    def cut(self, name):
        self._wire(name).cut()

    def mend(self, name):
        self._wire(name).mend()

    def restart_robot(self, name):
        self.programs[name] = Program(name, self.task, paused=self.chance.random() < 0.3)
        self.starts.pop(name, None)
        if not (self.must.get(name) == STANDS and self.clock.now < self.stopped_at[name] + 10):
            self.must[name] = None

    def restart_monitor(self, _):
        """It is killed. What it had sent may still come, after what the next one sends."""
        if self.fleet.connection.published and not self.released:
            self.old_wires.append(self.fleet.connection)
        self.clock.now += 0.1
        self.fleet = fleet.Fleet(Wire(), mock.Mock(), Wishes(self.path))

    def settle(self):
        self.fleet.connection.mend()
        for program in self.programs.values():
            program.wire.mend()
        self.wait(LONGEST_HOLD_S if self.old_wires else 2)


HAPPENINGS = {
    Classroom.stop: 5,
    Classroom.stop_all: 2,
    Classroom.start: 4,
    Classroom.start_all: 1,
    Classroom.start_on_the_brick: 1,
    Classroom.other_order: 1,
    Classroom.remove: 1,
    Classroom.hold: 4,
    Classroom.cut: 2,
    Classroom.mend: 2,
    Classroom.restart_robot: 1,
    Classroom.restart_monitor: 2,
}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1.8e9, time_ns=int)
    clock.time = clock.monotonic = lambda: clock.now
    for module in (fleet, robot, wishes):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr("os.fsync", lambda _: None)
    return clock


@pytest.mark.parametrize("released", [False, True], ids=["this robot", "a robot of 0.3.0"])
def test_the_last_order_wins_and_no_receipt_says_more_than_is_so(clock, tmp_path, released):
    ends = []
    for seed in range(250):
        (tmp_path / "orders.json").unlink(missing_ok=True)
        chance = random.Random(seed)
        room = Classroom(tmp_path, clock, chance, released)
        for happen in chance.choices([*HAPPENINGS], [*HAPPENINGS.values()], k=2 + seed % 20):
            happen(room, chance.choice(["ada", "bob"]))
            room.wait(chance.choice([0, 0, 0, 0.1, 0.1, 0.5, 1, 4]))
        room.settle()
        for name, program in room.programs.items():
            ends.append(must := room.must.get(name))
            assert must in (None, DRIVES if program.wheels else STANDS), (seed, name)
            assert room.fleet.wishes.standing(program.run) != WAITING, (seed, name)
    assert ends.count(STANDS) > 100 and ends.count(DRIVES) > 20


@pytest.fixture
def room(clock, tmp_path):
    return Classroom(tmp_path, clock, random.Random(0), released=False)


def test_a_start_that_a_stop_has_overtaken_is_refused(room):
    room.fleet.connection.held_until["up"] = room.clock.now + 2
    room.stop("ada")
    room.start("ada")
    room.restart_monitor("ada")
    room.stop("ada")
    room.wait(4)
    assert room.programs["ada"].wheels == 0


def test_a_monitor_whose_clock_is_behind_can_start_a_robot_that_it_has_seen_stop(room):
    room.stop("ada")
    room.wait(1)
    room.path.unlink()
    room.clock.now -= 600
    room.restart_monitor("ada")
    room.wait(1)
    room.start("ada")
    room.wait(1)
    assert room.programs["ada"].wheels


def test_start_all_lifts_stop_all_for_a_robot_that_is_then_removed(room):
    for happen in (room.stop_all, room.start_all, lambda _: room.programs["ada"].wire.cut()):
        happen("ada")
        room.wait(4)
    room.fleet.remove(room.find("ada"))
    room.settle()
    assert room.programs["ada"].wheels and "ada" in room.fleet.listed


def test_a_stop_that_cannot_be_saved_is_obeyed_and_warned_of(room):
    room.path.mkdir()
    room.stop("ada")
    room.wait(1)
    assert room.programs["ada"].wheels == 0 and "Cannot save orders.json" in room.fleet.warning


def test_the_first_format_opens_and_a_damaged_file_is_named(tmp_path):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures/orders-1.json", tmp_path / "o.json")
    runs = [("ada", "77-a"), ("bob", "78-b"), ("cat", "79-c")]
    assert [Wishes(path).standing(run) for run in runs] == [OBEYED, WAITING, None]
    for text in ("", "[]", '{"version": 1, "wishes": {"*": {}}}', '{"version": 2}'):
        path.write_text(text)
        with pytest.raises(AnimatError, match=r"o\.json .*(damaged|newer)"):
            Wishes(path)
