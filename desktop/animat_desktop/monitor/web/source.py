"""What the page is shown: live robots, or recorded runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from animat.errors import AnimatError
from animat_desktop.monitor.fleet import Fleet
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.recording.names import free_name, run_names
from animat_desktop.monitor.recording.recording import Recording
from animat_desktop.monitor.recording.track import Track
from animat_desktop.monitor.robot import FollowedRobot


@dataclass
class Source:
    """A replay has no `fleet`."""

    title: str | None
    listed: dict[str, FollowedRobot]
    fleet: Fleet | None = None

    def find(self, robot_id: object) -> FollowedRobot:
        if not isinstance(robot_id, str) or robot_id not in self.listed:
            raise AnimatError(f"No robot called {str(robot_id)[:80]!r} has been heard from.")
        return self.listed[robot_id]

    def recorded(self, robot_id: object) -> tuple[Recording, Track]:
        robot = self.find(robot_id)
        recording = robot.recording or (self.fleet and self.fleet.recorder.so_far())
        assert recording
        return recording, recording.tracks.get(robot.run) or Track(*robot.run)

    def overview(self) -> Json:
        fleet, runs = self.fleet, self.listed.values()
        if fleet is None:
            return {"robots": [run.entry() for run in runs], "malformed": 0, "problem": None}
        return {
            "robots": [
                r.entry() | r.standing() | {"stop": fleet.wishes.standing(r.run)} for r in runs
            ],
            "given": fleet.wishes.last_given,
            "warning": fleet.warning,
            "started": fleet.started,
            "recalled": sorted({run.recording.path.name for run in runs if run.recording}),
            "broker": fleet.connection.connected,
            "malformed": fleet.malformed,
            "problem": fleet.recorder.problem,
        }


def replay_of(files: Sequence[tuple[str, Recording]]) -> Source:
    """Runs are called as they were live. A name that is in several files gets the file's too."""
    found = [
        (file, FollowedRobot(mirror, name, recording=recording))
        for file, recording in files
        for run, name in run_names(recording.tracks.values()).items()
        if (mirror := recording.last_mirror(recording.tracks[run])) and mirror.telemetry
    ]
    source = Source(", ".join(file for file, _ in files), {})
    if not found:
        raise AnimatError(f"{source.title} holds no robot's telemetry.")
    uses = Counter(robot.id for _, robot in found)
    for file, robot in found:
        name = robot.id if uses[robot.id] == 1 else f"{robot.id} ({file})"
        robot.id = free_name(name, source.listed)
        source.listed[robot.id] = robot
    return source
