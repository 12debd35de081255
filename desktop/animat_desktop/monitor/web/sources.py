"""What the page is shown: live robots, or recorded runs."""

from collections.abc import Sequence

from animat.errors import AnimatError, unknown
from animat_desktop.monitor.fleet import SILENT_S, Fleet, numbered
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.recording.track import Track


def _entry(robot_id: str, mirror: Mirror, age_s: float | None = None, online: bool = False) -> Json:
    return {
        "id": robot_id,
        "name": mirror.name,
        "online": online,
        "age_s": age_s,
        "simulated": mirror.world is not None,
        "from": mirror.first_t,
        "to": mirror.t,
        "whole": mirror.whole,
        "lost": mirror.lost,
        "status": mirror.status,
        "telemetry": mirror.telemetry,
    }


class Live:
    def __init__(self, fleet: Fleet, title: str | None) -> None:
        self.fleet = fleet
        self.title = title

    def overview(self) -> Json:
        fleet = self.fleet
        robots = [
            _entry(key, r.mirror, round(r.age_s, 1), r.age_s < SILENT_S and not r.gone)
            for key, r in sorted(fleet.listed.items())
        ]
        return {
            "robots": robots,
            "broker": fleet.connection.connected,
            "malformed": fleet.malformed,
            "problem": fleet.recorder.problem,
        }

    def recorded(self, robot_id: object) -> tuple[Recording, Track]:
        mirror = self.fleet.find(robot_id).mirror
        recording, run = self.fleet.recorder.so_far(), (mirror.name, mirror.boot)
        return recording, recording.tracks.get(run) or Track(*run)


class Replay:
    def __init__(self, recordings: Sequence[Recording], title: str) -> None:
        self.title = title
        self._runs: dict[str, tuple[Recording, Track]] = {}
        self._entries = []
        for recording in recordings:
            for track in recording.tracks.values():
                mirror = recording.last_mirror(track)
                if mirror and mirror.telemetry:
                    robot_id = numbered(track.name, self._runs)
                    self._runs[robot_id] = recording, track
                    self._entries.append(_entry(robot_id, mirror))
        if not self._runs:
            raise AnimatError(f"{title} holds no robot's telemetry.")

    def overview(self) -> Json:
        robots = sorted(self._entries, key=lambda entry: str(entry["name"]))
        return {"robots": robots, "broker": False, "malformed": 0, "problem": None}

    def recorded(self, robot_id: object) -> tuple[Recording, Track]:
        if not isinstance(robot_id, str) or robot_id not in self._runs:
            raise unknown("run", robot_id, self._runs)
        return self._runs[robot_id]


Source = Live | Replay
