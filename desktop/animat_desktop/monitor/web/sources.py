"""What the page is shown: live robots, or recorded runs."""

from collections import Counter
from collections.abc import Sequence

from animat.errors import AnimatError, unknown
from animat_desktop.monitor.fleet import Fleet
from animat_desktop.monitor.mirror import Json, Mirror
from animat_desktop.monitor.recording.names import free_name, run_names
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.recording.track import Track


def _entry(robot_id: str, mirror: Mirror) -> Json:
    return {
        "id": robot_id,
        "key": robot_id,
        "name": mirror.name,
        "boot": mirror.boot,
        "online": False,
        "simulated": mirror.world is not None,
        "from": mirror.first_t,
        "to": mirror.t,
        "whole": mirror.whole,
        "lost": mirror.lost,
        "telemetry": mirror.telemetry,
    }


class Live:
    def __init__(self, fleet: Fleet, title: str | None) -> None:
        self.fleet = fleet
        self.title = title

    def overview(self) -> Json:
        fleet, runs = self.fleet, self.fleet.listed.values()
        return {
            "robots": [
                _entry(key, r.mirror) | r.standing() | {"stop": fleet.wishes.standing(r.run)}
                for key, r in fleet.listed.items()
            ],
            "given": fleet.wishes.last_given,
            "warning": fleet.warning,
            "started": fleet.started,
            "recalled": sorted({r.recording.path.name for r in runs if r.recording}),
            "broker": fleet.connection.connected,
            "malformed": fleet.malformed,
            "problem": fleet.recorder.problem,
        }

    def recorded(self, robot_id: object) -> tuple[Recording, Track]:
        robot = self.fleet.find(robot_id)
        recording = robot.recording or self.fleet.recorder.so_far()
        return recording, recording.tracks.get(robot.run) or Track(*robot.run)


class Replay:
    """Runs are called as they were live. A name that is in several files gets the file's too."""

    def __init__(self, files: Sequence[tuple[str, Recording]]) -> None:
        self.title = ", ".join(file for file, _ in files)
        self._runs: dict[str, tuple[Recording, Track]] = {}
        self._entries = []
        found = [
            (file, recording, recording.tracks[run], name, mirror)
            for file, recording in files
            for run, name in run_names(recording.tracks.values()).items()
            if (mirror := recording.last_mirror(recording.tracks[run])) and mirror.telemetry
        ]
        uses = Counter(name for _, _, _, name, _ in found)
        for file, recording, track, name, mirror in found:
            label = free_name(name if uses[name] == 1 else f"{name} ({file})", self._runs)
            self._runs[label] = recording, track
            self._entries.append(_entry(label, mirror))
        if not self._runs:
            raise AnimatError(f"{self.title} holds no robot's telemetry.")

    def overview(self) -> Json:
        return {"robots": self._entries, "broker": False, "malformed": 0, "problem": None}

    def recorded(self, robot_id: object) -> tuple[Recording, Track]:
        if not isinstance(robot_id, str) or robot_id not in self._runs:
            raise unknown("run", robot_id, self._runs)
        return self._runs[robot_id]


Source = Live | Replay
