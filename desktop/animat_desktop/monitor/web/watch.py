"""Gathers what happens to a live robot into messages for one page."""

import time

from animat.messages import EVENTS, STATUS, TELEMETRY, WORLD
from animat_desktop.monitor.digest import Beliefs, mind_of
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.robot import FollowedRobot

MIND_EVERY_S = 0.3
_MIND_SHARE = 0.05  # Of the time, for each watched robot; a huge mind is worked out less often.


class Watch:
    """What has happened to one robot since the page last heard."""

    def __init__(self, robot: FollowedRobot) -> None:
        self.robot = robot
        self.begun = False  # The page has what came before.
        self._news: Json = {"telemetry": [], "events": []}
        self._row = robot.mirror.telemetry
        self._early: list[Json] = []
        self._beliefs = Beliefs()
        self._version: object = None
        self._mind_due = 0.0
        self._goal: str | None = None

    @property
    def backlog(self) -> int:
        return len(self._news["telemetry"]) + len(self._news["events"])

    def begin(self, mind: Json) -> None:
        self._beliefs.changes(mind["weights"], 0.0)
        self.begun = True

    def note(self, kind: str, message: Json) -> None:
        """Telemetry that counts a decision may overtake it, and then waits for the next message."""
        if kind in (TELEMETRY, EVENTS) and self._early:
            self._news["telemetry"].append(self._early.pop())
        if kind == TELEMETRY:
            before, self._row = self._row or message, message
            heard = self.robot.mirror.last.get("decision", {"t": -1})["t"] > before["t"]
            early = message.get("moves") != before.get("moves") and not heard
            (self._early if early else self._news["telemetry"]).append(message)
        elif kind == EVENTS:
            self._news["events"] += message["events"]
        elif kind in (STATUS, WORLD):
            self._news[kind] = getattr(self.robot.mirror, kind)

    def take(self) -> Json | None:
        mirror, now = self.robot.mirror, time.monotonic()
        version = mirror.delta, mirror.whole, mirror.goal, mirror.status
        if self._version != version and (now >= self._mind_due or self._goal != mirror.goal):
            self._version, self._goal = version, mirror.goal
            self._news["mind"] = mind = mind_of(mirror)
            self._news["events"] += self._beliefs.changes(mind["weights"], mirror.t)
            self._mind_due = now + max(MIND_EVERY_S, (time.monotonic() - now) / _MIND_SHARE)
        if not any(self._news.values()):
            return None
        news, self._news = self._news, {"telemetry": [], "events": []}
        return news | {"lost": mirror.lost}
