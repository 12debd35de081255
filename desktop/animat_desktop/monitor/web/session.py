"""The conversation with one open page, over its websocket."""

import asyncio
import json
import math
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from aiohttp import web

from animat import messages
from animat.errors import AnimatError, unknown
from animat.version import __version__
from animat_desktop.monitor.digest import state_of
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.recording.track import Track
from animat_desktop.monitor.robot import FollowedRobot
from animat_desktop.monitor.running import in_thread
from animat_desktop.monitor.web.control import carry_out
from animat_desktop.monitor.web.feed import Feed, Watch
from animat_desktop.monitor.web.sources import Live, Source
from animat_robot.settings import SETTINGS

MAX_WATCHED = 8
MAX_REQUESTS = 256  # Under way at once; more wait their turn.
_GATHER_S = 0.015
_OVERVIEW_EVERY_S = 1.0
_MAX_BACKLOG = 20_000
_SEND_S = 10.0


def _number(request: Json, field: str, default: float) -> float:
    value = request.get(field)
    if value is None:
        return default
    if not (messages.is_number(value) and abs(value) < 1e18):
        raise AnimatError(f"{field} must be a number of seconds.")
    return float(value)


class Session:
    """A page that falls behind is cut off; it connects again and starts afresh."""

    def __init__(self, socket: web.WebSocketResponse, source: Source, control: bool) -> None:
        self._socket, self._source = socket, source
        self._fleet = source.fleet if isinstance(source, Live) else None
        self._control = control and self._fleet is not None
        self._feed = Feed()
        self._watched: list[str] = []
        self._news = asyncio.Event()
        self._reading = asyncio.Lock()  # A page gets one thread at a time.
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        await self._send(
            type="hello",
            version=__version__,
            mode="live" if self._fleet else "replay",
            control=self._control,
            recording=self._source.title,
            settings=[vars(setting) for setting in SETTINGS if setting.section != "link"],
        )
        listeners = self._fleet.listeners if self._fleet else set()
        listeners.add(self._note)
        halves = [asyncio.create_task(half) for half in (self._listen(), self._tell())]
        try:
            await asyncio.wait(halves, return_when=asyncio.FIRST_COMPLETED)
        finally:
            listeners.remove(self._note)
            for task in [*halves, *self._tasks]:
                task.cancel()

    async def _send(self, **message: Any) -> None:
        await self._socket.send_str(messages.encode(message))

    # Telling

    def _note(self, robot: FollowedRobot, kind: str, message: Json) -> None:
        self._feed.note(robot, kind, message)
        self._news.set()

    async def _tell(self) -> None:
        listed, overview_due = None, 0.0
        with suppress(ConnectionError, asyncio.TimeoutError):
            while all(watch.backlog < _MAX_BACKLOG for watch in self._feed.watches.values()):
                self._news.clear()
                batch = []
                now_listed = self._fleet and [
                    (key, robot, self._fleet.wishes.standing(robot.run))
                    for key, robot in self._fleet.listed.items()
                ]
                if now_listed != listed or time.monotonic() >= overview_due:
                    listed, overview_due = now_listed, time.monotonic() + _OVERVIEW_EVERY_S
                    batch.append({"type": "robots"} | self._source.overview())
                    self._follow_restarts()
                for message in [*batch, *self._feed.take()]:
                    await asyncio.wait_for(self._send(**message), _SEND_S)
                await asyncio.sleep(_GATHER_S)
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._news.wait(), _OVERVIEW_EVERY_S / 4)

    def _follow_restarts(self) -> None:
        """Begin each watch of a live robot that is new, or that has a new run."""
        for robot_id in self._watched:
            robot = self._fleet.listed.get(robot_id) if self._fleet else None
            watch = self._feed.watches.get(robot_id)
            if robot and (watch is None or watch.robot is not robot):
                watch = self._feed.watches[robot_id] = Watch(robot)
                past = robot.mirror.copy(), *self._source.recorded(robot_id)
                self._start(self._begin_watch(robot_id, watch, *past), {})

    async def _begin_watch(
        self, robot_id: str, watch: Watch, mirror: Mirror, recording: Recording, track: Track
    ) -> None:
        async with self._reading:
            state, history = await in_thread(lambda: (state_of(mirror), recording.history(track)))
        if self._feed.watches.get(robot_id) is watch:
            await self._send(type="watching", robot=robot_id, state=state, history=history)
            watch.begin(state["mind"])

    # Listening

    async def _listen(self) -> None:
        async for frame in self._socket:
            try:
                request = json.loads(frame.data)
            except (TypeError, ValueError, RecursionError):
                request = None
            request = request if isinstance(request, dict) else {}
            if not isinstance(request.get("ref"), (str, int)):
                request["ref"] = None
            while len(self._tasks) >= MAX_REQUESTS:
                await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
            self._start(self._answer(request), request)

    def _start(self, work: Coroutine[Any, Any, None], request: Json) -> None:
        async def guarded() -> None:
            with suppress(ConnectionError):
                try:
                    await work
                except (AnimatError, OSError) as error:
                    await self._send(type="error", ref=request.get("ref"), error=str(error))

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())

    async def _answer(self, request: Json) -> None:
        answers = {
            "watch": self._watch,
            "history": self._history,
            "state": self._state,
            "command": self._order,
            "protocol": self._order,
        }
        kind = str(request.get("type"))
        if kind not in answers:
            raise unknown("request", kind, answers)
        await answers[kind](request)

    async def _watch(self, request: Json) -> None:
        wanted = request.get("robots")
        if not (isinstance(wanted, list) and len(wanted) <= MAX_WATCHED):
            raise AnimatError(f"A page can watch a list of up to {MAX_WATCHED} robots.")
        before, self._watched = self._watched, list(dict.fromkeys(map(str, wanted)))
        self._feed.watches = {k: v for k, v in self._feed.watches.items() if k in self._watched}
        if self._fleet:
            self._follow_restarts()
            return
        for robot_id in self._watched:
            if robot_id not in before:
                state = await self._read_state(robot_id, -math.inf)
                history = await self._read_history(robot_id, -math.inf, math.inf)
                await self._send(type="watching", robot=robot_id, state=state, history=history)

    async def _history(self, request: Json) -> None:
        robot_id = request.get("robot")
        span = _number(request, "from", -math.inf), _number(request, "to", math.inf)
        history = await self._read_history(robot_id, *span)
        await self._send(type="history", ref=request["ref"], robot=robot_id, history=history)

    async def _state(self, request: Json) -> None:
        robot_id = request.get("robot")
        state = await self._read_state(robot_id, _number(request, "t", math.inf))
        await self._send(type="state", ref=request["ref"], robot=robot_id, state=state)

    async def _order(self, request: Json) -> None:
        ack = await carry_out(request, self._fleet if self._control else None)
        await self._send(type="ack", ref=request["ref"], **ack)

    async def _read_history(self, robot_id: object, since: float, until: float) -> Json:
        async with self._reading:
            recording, track = self._source.recorded(robot_id)
            return await in_thread(lambda: recording.history(track, since, until))

    async def _read_state(self, robot_id: object, t: float) -> Json:
        async with self._reading:
            recording, track = self._source.recorded(robot_id)
            recorder = self._fleet.recorder if self._fleet else None
            if recorder and recorder.problem and recording.path == recorder.path:
                last = await in_thread(lambda: recording.last_mirror(track))
                if last is None or t > last.t:
                    raise AnimatError(recorder.problem)
            return await in_thread(lambda: state_of(recording.mirror_at(track, t)))
