"""A running monitor, simulated robots on real links, and a page's end of the websocket."""

import asyncio
import json
import threading
from contextlib import contextmanager

from websockets.sync.client import connect

from animat import messages
from animat_desktop.maze import FOUR_MOVES, Maze, place
from animat_desktop.monitor import incoming
from animat_desktop.monitor.mirror import Mirror
from animat_desktop.monitor.recording.recorder import Recorder
from animat_desktop.monitor.recording.tap import Tap
from animat_desktop.monitor.service import monitoring, replaying
from animat_desktop.sim.simulation import Simulation
from animat_robot.link import Connection, Link
from animat_robot.settings import Settings
from support.brokers import eventually, in_background

OPEN_FLOOR = ".....\n.....\n..S..\n.....\n....."
START_NS = 1_800_000_000 * 10**9


@contextmanager
def running_monitor(**options):
    """A Monitor in a thread. `ask(function)` and `entered(async_context)` run on its loop."""
    with in_background(monitoring(**{"port": 0, **options})) as (monitor, loop):

        async def call(function):
            return function()

        monitor.ask = lambda f: asyncio.run_coroutine_threadsafe(call(f), loop).result(60)
        monitor.entered = lambda context: _entered(context, loop)
        yield monitor


@contextmanager
def _entered(context, loop):
    asyncio.run_coroutine_threadsafe(context.__aenter__(), loop).result(60)
    try:
        yield
    finally:
        asyncio.run_coroutine_threadsafe(context.__aexit__(None, None, None), loop).result(60)


@contextmanager
def running_replay(*paths):
    with in_background(replaying(paths, port=0)) as (dashboard, _):
        yield dashboard


class LinkedRobot(Simulation):
    """With no address, what it publishes is kept in `link.connection.published`."""

    def __init__(
        self,
        address=None,
        name="rover",
        task="forage",
        seed=1,
        records=None,
        maze=None,
        serial=None,
        **settings,
    ):
        settings = Settings(name=name, task=task, **settings)
        maze = maze or (Maze.load("classroom") if task == "forage" else Maze.parse(OPEN_FLOOR))
        super().__init__(maze, settings, seed, records=records)
        self.mind = self.controller.mind
        self.stream = self.loop.stream
        self.link = Link(self.stream, Connection(address) if address else Tap(), serial=serial)
        self.loop.observers.append(self.link)

    def __enter__(self):
        self.tick()
        eventually(lambda: self.link.connection.connected)
        return self

    def __exit__(self, *_):
        self.loop.close()

    def until(self, condition):
        """Go on, at about twenty times real speed, until `condition()` is true."""
        return eventually(condition, self.tick)

    def run_for(self, seconds):
        end = self.mind.t + seconds
        self.until(lambda: self.mind.t >= end)

    def records(self):
        """What it has learned, as JSON would carry it."""
        return json.loads(json.dumps(self.mind.records()))

    def pair(self, cue="bell", times=1):
        """Teach that `cue` announces food."""
        for _ in range(times):
            self.order("cue", name=cue)
            self.run(1)
            self.order("outcome", name="food")
            self.run(12)

    def sent(self, kind):
        published = self.link.connection.published
        return [json.loads(payload) for topic, payload in published if topic.endswith("/" + kind)]

    @contextmanager
    def in_real_time(self, speed=1.0):
        """Tick in a thread."""
        stop = threading.Event()

        def run():
            while not stop.wait(0.1 / speed):
                self.tick()

        self.stream.interval_s *= speed
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            stop.set()
            thread.join()


def journeys(mind, count):
    """Each decision on trips across `classroom`, where on every third red warns that B is shut."""
    maze = Maze.load("classroom")
    for number in range(count):
        cell, warned = maze.start, number % 3 == 1
        (maze.shut if warned else maze.open)("B")
        mind.carried()
        mind.sense([place(cell)])
        mind.agent.set_goal(place(maze.goal))
        if warned:
            mind.cue("red")
        while mind.agent.top_goal:
            mind.tick(mind.t + 4)
            rows, cols = FOUR_MOVES[mind.act()]
            yield mind.agent.decision
            if maze.is_free(ahead := (cell[0] + rows, cell[1] + cols)):
                cell = ahead
            mind.sense([place(cell)])


def record(path, *robots, finish=True):
    """Write what unconnected robots have published, as a monitor would have."""
    recorder = Recorder(path)
    for robot in robots:
        mirror = Mirror(robot.controller.settings.name, robot.link.boot)
        for topic, payload in robot.link.connection.published:
            kind = incoming.split_topic(topic)[1]
            message = incoming.decode(kind, payload)
            if mirror.apply(kind, message):
                time_ns = START_NS + round(mirror.t * 1e9)
                recorder.add(mirror, kind, message, payload, time_ns)
                if kind == messages.TELEMETRY and message["seq"] % 2:
                    recorder.flush(time_ns)
    if finish:
        recorder.close()
    return recorder


class Page:
    """Speaks to the server as the page does."""

    def __init__(self, url, **options):
        base, _, query = url.partition("?")
        address = f"{base.replace('http', 'ws', 1)}ws?{query}"
        self.socket = connect(address, max_size=None, max_queue=None, proxy=None, **options)
        self.received = []
        self.hello = self.wait("hello")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def all(self, type, **fields):
        """Every message so far with these fields."""
        try:
            while True:
                self.received.append(json.loads(self.socket.recv(0)))
        except TimeoutError:
            wanted = {"type": type, **fields}.items()
            return [message for message in self.received if wanted <= message.items()]

    def wait(self, type, meanwhile=lambda: None, **fields):
        return eventually(lambda: self.all(type, **fields), meanwhile)[-1]

    def ask(self, type, answer, meanwhile=lambda: None, **fields):
        ref = len(self.received)
        self.send(type, ref=ref, **fields)
        return self.wait(answer, meanwhile, ref=ref)

    def robots(self):
        """The latest list, by id."""
        return {robot["id"]: robot for robot in self.wait("robots")["robots"]}
