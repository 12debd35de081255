"""A long run on the virtual brick, with faults at random, and a record of what they did."""

import errno
import re
import signal
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from animat.mind import Mind
from animat_desktop.maze import FOUR_MOVES, place
from animat_desktop.sim.world import Kit
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from support.brokers import Client, link_settings
from support.virtual import ROOM, on_brick

FAULTS = ("unplug", "broker", "kill", "card")
LESSONS = {
    "condition": {"task": "condition", "stay": True},
    "walls": {"task": "forage"},
    "tape": {"task": "forage", "floor": "tape"},
}
MAZE = "S...\n.##.\n...G\n"
TAG = "tag:04A1B2C3"
TRIAL_EVERY_S = 20
SAVED_WITHIN_S = 10


@dataclass
class Outcome:
    faults: Counter = field(default_factory=Counter)
    hours: float = 0.0
    lessons: int = 0  # Ticks in which a learner changed.
    left_running: int = 0  # Wheels turning 0.5 s after a kill, or powered while halted.
    most_lost_s: float = 0.0  # The oldest change that a kill lost, while the card was good.
    taught_by_faults: int = 0  # Ticks that changed a learner while the robot was halted.
    false_facts: int = 0  # Moves believed to lead where they do not, or falls in a sure cue's P.
    unrecovered: int = 0  # Devices, and the link, that did not come back.
    resident_kb: list = field(default_factory=list)  # Sampled each ten minutes of the last life.


class Soak:
    """In `condition` an obstacle always follows the tag. In `forage` the maze stands still."""

    def __init__(self, sim, broker, seed):
        self.sim, self.brick, self.broker = sim, sim.brick, broker
        self.rng, self.outcome = Random(seed), Outcome()
        self.versions = defaultdict(list)  # By key: (when, value), since it was last known saved.
        self.card_good_since = 0.0
        self.next_trial, self.obstacle_at, self.chance = 5.0, None, 0.0
        self.next_sample = 600.0

    @property
    def now(self):
        return self.sim.world.t

    def live(self, seconds):
        sim, outcome = self.sim, self.outcome
        for _ in range(round(seconds * 10)):
            if sim.settings.task == "condition":
                self.teach()
            sim.tick()
            self.note_changes()
            learned = any(key[0] in "ec" for key in sim.changed)
            outcome.lessons += learned
            if sim.telemetry()["state"] == "halted":
                outcome.taught_by_faults += learned
                outcome.left_running += self.brick.kernel.powered
            if self.now >= self.next_sample:
                self.next_sample += 600
                status = Path(f"/proc/{self.brick.process.pid}/status").read_text()
                outcome.resident_kb.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]))

    def note_changes(self):
        for key, value in self.sim.changed.items():
            self.versions[key].append((self.now, value))
            del self.versions[key][:-200]

    def teach(self):
        world = self.sim.world
        if self.now >= self.next_trial:
            self.next_trial = self.now + TRIAL_EVERY_S
            self.obstacle_at = world.show(TAG, in_beam=False) + 2
        elif self.obstacle_at and self.now >= self.obstacle_at:
            self.obstacle_at = None
            world.obstacle(120, 1.5)
        while self.sim.events:
            event = self.sim.events.popleft()
            if event["kind"] == "prediction":
                self.outcome.false_facts += event["p"] < self.chance - 0.001
                self.chance = event["p"]

    def unplug(self):
        name = self.rng.choice(sorted(self.brick.kernel.plugged))
        if self.sim.settings.task == "condition" and self.rng.random() < 0.7:
            while not self.obstacle_at or self.now < self.obstacle_at - 1.2:
                self.live(0.1)  # The worst moment is between a cue and its outcome.
        self.brick.unplug(name)
        self.live(self.rng.uniform(0.2, 20))
        self.brick.plug(name)
        self.live(8)
        self.outcome.unrecovered += self.sim.telemetry()["state"] != "running"

    def restart_broker(self):
        self.broker.close()
        self.live(self.rng.uniform(0, 30))
        self.broker.start()

    def spoil_card(self):
        self.brick.kernel.card_error = self.rng.choice((errno.ENOSPC, errno.EROFS))
        self.live(self.rng.uniform(1, 30))
        self.brick.kernel.card_error, self.card_good_since = 0, self.now

    def kill(self):
        killed_at, chassis = self.now, self.sim.world.chassis
        self.brick.process.send_signal(signal.SIGKILL)
        self.brick.process.wait()
        self.brick.kernel.sleep(killed_at + 0.5)
        self.outcome.left_running += chassis.moving
        saved = self.saved()
        for key, versions in self.versions.items():
            values = [value for _, value in versions]
            lost = values[::-1].index(saved.get(key)) if saved.get(key) in values else len(values)
            if lost:
                since = max(versions[-lost][0], self.card_good_since)
                self.outcome.most_lost_s = max(self.outcome.most_lost_s, killed_at - since)
        self.versions.clear()
        self.outcome.resident_kb.clear()
        self.chance = 0.0
        self.sim.world.carry()
        self.sim.start("--run")
        self.note_changes()

    def saved(self):
        return MemoryStore(self.sim.home / MEMORY_FILE).load()

    def finish(self):
        self.outcome.hours = self.now / 3600
        with Client(self.broker.address, "animat/+/telemetry") as listener:
            back = self.brick.run(20_000, until=listener.heard)
        self.outcome.unrecovered += not back
        self.brick.stop()
        maze, agent = self.sim.world.maze, Mind(records=self.saved()).agent
        true_moves = {
            (place(cell), action, place(to if maze.is_free(to) else cell))
            for cell in maze.free_cells()
            for action, (rows, cols) in FOUR_MOVES.items()
            for to in [(cell[0] + rows, cell[1] + cols)]
        }
        for link in agent.links():
            context, outcome = (
                re.search(r"r-?\d+c-?\d+|$", link[end])[0] for end in ("context", "outcome")
            )
            if link["trials"] and link["cm"] > 0.5 and context and outcome:
                self.outcome.false_facts += (context, link["action"], outcome) not in true_moves


def soak(lesson, seconds, every_s, broker, seed, faults=FAULTS, enough=lambda now: False):
    """Each kind of fault comes in turn, in a shuffled order, `every_s` apart on average."""
    settings = LESSONS[lesson] | link_settings(broker.address)
    maze = MAZE if settings["task"] == "forage" else ROOM
    with on_brick(maze, Kit(gyro=True, colour=True), **settings) as sim:
        run, due = Soak(sim, broker, seed), []
        inflict = dict(
            zip(FAULTS, (run.unplug, run.restart_broker, run.kill, run.spoil_card), strict=True)
        )
        while run.now < seconds and not enough(run.now):
            run.live(run.rng.expovariate(1 / every_s))
            due = due or run.rng.sample(faults, len(faults))
            run.outcome.faults[due[-1]] += 1
            inflict[due.pop()]()
        run.finish()
    return run.outcome
