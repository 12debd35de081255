"""The conversation with one open page, over its websocket."""

import asyncio
import json
import math
import time
from contextlib import suppress
from functools import partial

from aiohttp import web

from animat import messages
from animat.errors import AnimatError
from animat.version import __version__
from animat_desktop.monitor.digest import NONSENSE, state_of
from animat_desktop.monitor.fleet import Fleet
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.robot import FollowedRobot, OnAnswer
from animat_desktop.monitor.running import in_thread
from animat_desktop.monitor.web.source import Source
from animat_desktop.monitor.web.watch import Watch
from animat_robot.settings import SETTINGS

MAX_WATCHED = 8
_GATHER_S = 0.015
_OVERVIEW_EVERY_S = 1.0
_MAX_BACKLOG = 20_000
_SEND_S = 10.0
_FOLLOW = {"type": "follow"}
_SLOW, _MAX_SLOW_REQUESTS = ("history", "state", "protocol"), 256  # They take turns at a thread.


def _number(request: Json, field: str, default: float) -> float:
    value = request.get(field)
    if value is None:
        return default
    if not (messages.is_number(value) and abs(value) < 1e18):
        raise AnimatError(f"{field} must be a number of seconds.")
    return float(value)


def _trials(text: str) -> list[Json]:
    from animat_desktop.lab.conditioning import robot_trials

    return robot_trials(text)


class Session:
    """A page that falls behind is cut off; it connects again and starts afresh."""

    def __init__(self, socket: web.WebSocketResponse, source: Source, control: bool) -> None:
        self._socket, self._source, self._fleet = socket, source, source.fleet
        self._control = control and self._fleet is not None
        self._watches: dict[str, Watch | None] = {}  # None until that robot is listed.
        self._pulse: Json = {}  # Each robot's latest telemetry, if the page has yet to hear it.
        self._unsent: list[Json] = []
        self._news = asyncio.Event()
        self._slow_requests: asyncio.Queue[Json] = asyncio.Queue(_MAX_SLOW_REQUESTS)

    async def run(self) -> None:
        self._say(
            "hello",
            version=__version__,
            mode="live" if self._fleet else "replay",
            control=self._control,
            recording=self._source.title,
            settings=[vars(setting) for setting in SETTINGS if setting.section != "link"],
        )
        listeners = self._fleet.listeners if self._fleet else set()
        listeners.add(self._note)
        tasks = list(map(asyncio.create_task, (self._tell(), self._listen(), self._take_turns())))
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            listeners.remove(self._note)
            for task in tasks:
                task.cancel()

    # Telling

    def _note(self, robot: FollowedRobot, kind: str, message: Json) -> None:
        if kind == messages.TELEMETRY:
            self._pulse[robot.id] = message
        for watch in self._watches.values():
            if watch and watch.robot is robot:
                watch.note(kind, message)
        self._news.set()

    def _say(self, kind: str, **fields: object) -> None:
        self._unsent.append({"type": kind} | fields)
        self._news.set()

    async def _tell(self) -> None:
        listed, overview_due = None, 0.0
        with suppress(ConnectionError, asyncio.TimeoutError):
            while all(watch.backlog < _MAX_BACKLOG for watch in self._watches.values() if watch):
                now_listed = self._fleet and [
                    (key, robot, self._fleet.wishes.standing(robot.run))
                    for key, robot in self._fleet.listed.items()
                ]
                if now_listed != listed or time.monotonic() >= overview_due:
                    listed, overview_due = now_listed, time.monotonic() + _OVERVIEW_EVERY_S
                    self._say("robots", **self._source.overview())
                    await self._slow_requests.put(_FOLLOW)
                for robot_id, watch in self._watches.items():
                    if watch and watch.begun and (news := watch.take()):
                        self._say("update", robot=robot_id, **news)
                if self._pulse:
                    self._say("pulse", telemetry=self._pulse)
                batch, self._unsent, self._pulse = self._unsent, [], {}
                self._news.clear()
                for message in batch:
                    await asyncio.wait_for(self._socket.send_str(messages.encode(message)), _SEND_S)
                await asyncio.sleep(_GATHER_S)
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._news.wait(), _OVERVIEW_EVERY_S / 4)

    # Listening

    async def _listen(self) -> None:
        async for frame in self._socket:
            request = {}
            with suppress(*NONSENSE):
                request = dict(json.loads(frame.data))
            slow = request.get("type") in _SLOW
            await (self._slow_requests.put(request) if slow else self._answer(request))

    async def _take_turns(self) -> None:
        while True:
            await self._answer(await self._slow_requests.get())

    async def _answer(self, request: Json) -> None:
        """The answer has the request's `ref`. An order, or any refusal, gets an `ack`."""
        ref = request["ref"] if isinstance(request.get("ref"), (str, int)) else None
        acknowledge = partial(self._say, "ack", ref=ref)
        try:
            match request:
                case {"type": "watch", "robots": list(ids)} if len(ids) <= MAX_WATCHED:
                    self._watches = {each: self._watches.get(each) for each in map(str, ids)}
                    await self._slow_requests.put(_FOLLOW)
                case _ if request is _FOLLOW:
                    for robot_id in list(self._watches):
                        await self._follow(robot_id)
                case {"type": "history"}:
                    recording, track = self._source.recorded(request.get("robot"))
                    span = _number(request, "from", -math.inf), _number(request, "to", math.inf)
                    history = await in_thread(lambda: recording.history(track, *span))
                    self._say("history", ref=ref, history=history)
                case {"type": "state"}:
                    t = _number(request, "t", math.inf)
                    self._say("state", ref=ref, state=await self._state(request.get("robot"), t))
                case _ if self._control and self._fleet:
                    await self._carry_out(request, self._fleet, acknowledge)
                case _:
                    raise AnimatError("This view is read-only.")
        except (OSError, *NONSENSE) as error:
            acknowledge(ok=False, error=str(error))

    async def _carry_out(self, request: Json, fleet: Fleet, answer: OnAnswer) -> None:
        """A robot's own answer may come much later, or never.

        A Stop is only taken here, for the robot of a `key` or for all. The list of robots then says
        who has obeyed it.
        """
        find = partial(self._source.find, request.get("robot"))
        match request:
            case {"type": "command", "order": dict(order)}:
                return fleet.give(find(), order, answer)
            case {"type": "protocol", "text": str(text)}:
                order = {"do": "protocol", "trials": await in_thread(lambda: _trials(text))}
                return fleet.give(find(), order, answer)
            case {"type": "stop", "key": str(key)}:
                fleet.stop(key)
            case {"type": "lift_stops"}:
                fleet.lift_stops()
            case {"type": "remove"}:
                fleet.remove(find())
            case _:
                raise AnimatError("This is no request that the monitor knows.")
        return answer(ok=True, given=fleet.wishes.last_given)

    async def _follow(self, robot_id: str) -> None:
        """Begin its watch, if the robot is new to the page or has a new run."""
        robot, watch = self._source.listed.get(robot_id), self._watches.get(robot_id)
        if robot is None or robot_id not in self._watches or (watch and watch.robot is robot):
            return
        watch = self._watches[robot_id] = Watch(robot)
        present, (recording, track) = robot.mirror.copy(), self._source.recorded(robot_id)

        def read() -> tuple[Json, Json]:
            first = present if self._fleet else recording.mirror_at(track, -math.inf)
            return state_of(first), recording.history(track)

        state, history = await in_thread(read)
        if self._watches.get(robot_id) is watch:
            self._say("watching", robot=robot_id, state=state, history=history)
            if self._fleet:
                watch.begin(state["mind"])

    async def _state(self, robot_id: object, t: float) -> Json:
        recording, track = self._source.recorded(robot_id)
        recorder = self._fleet.recorder if self._fleet else None
        if recorder and recorder.problem and recording.path == recorder.path:
            last = await in_thread(lambda: recording.last_mirror(track))
            if last is None or t > last.t:
                raise AnimatError(recorder.problem)
        return await in_thread(lambda: state_of(recording.mirror_at(track, t)))
