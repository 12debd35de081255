"""What robots and their runs are called: the same live, in a replay and in an export."""

from collections.abc import Container, Iterable
from itertools import count

from animat.messages import serial_of
from animat_desktop.monitor.recording.track import Track

Run = tuple[str, str]  # A robot's own name, and the run's boot.


def free_name(name: str, taken: Container[str]) -> str:
    """For a robot, which may have namesakes: rover, rover #2."""
    names = (f"{name} #{n}" if n > 1 else name for n in count(1))
    return next(each for each in names if each not in taken)


def earlier_name(name: str, taken: Container[str]) -> str:
    """For a run that a later one of the same robot has followed: rover (run 1)."""
    return next(each for n in count(1) if (each := f"{name} (run {n})") not in taken)


def robot_names(tracks: Iterable[Track]) -> dict[Run, str]:
    """The robot of each recorded run."""
    robots: dict[tuple[str, str], str] = {}
    names = {}
    for track in tracks:
        robot = track.name, serial_of(track.boot)
        if robot not in robots:
            robots[robot] = free_name(track.called or track.name, robots.values())
        names[track.name, track.boot] = robots[robot]
    return names


def run_names(tracks: Iterable[Track]) -> dict[Run, str]:
    """A robot's last run has its plain name."""
    robots = robot_names(tracks)
    last = {robot: run for run, robot in robots.items()}
    names: dict[Run, str] = {}
    for run, robot in robots.items():
        names[run] = robot if last[robot] == run else earlier_name(robot, {*last, *names.values()})
    return names
