"""Runs a scene to its end, and says how the robot did."""

from math import inf
from typing import Any

from tqdm import tqdm

from animat_desktop.lab.tasks.setup import Setup
from animat_desktop.sim.experimenters.experimenter import Experimenter
from animat_desktop.sim.experimenters.room import Score
from animat_desktop.sim.judge import Judge
from animat_desktop.sim.scene import Scene
from animat_robot.supervisor import FAILED, FINISHED

MOVES, SECONDS = 200, 600
EXPERIMENT_S = 4 * 3600  # The most that an experimenter is given, unless the time is set.
IDLE_S = 900  # A robot that has not changed cell for this long is not going to.
UNSCORED_S = 1800  # Nor will an experimenter that has not scored for this long end its trial.


class Run:
    """A run that is `watched` has no limit but those that were asked for."""

    def __init__(self, scene: Scene, setup: Setup, watched: bool = False) -> None:
        self._scene, self._setup, self._world = scene, setup, scene.world
        self._endless = watched and not (setup.moves or setup.seconds)
        self._moves, self._seconds = setup.moves, setup.seconds or inf
        task = scene.present_task()
        self._judge: Judge | None = None
        if task.on_floor and (setup.moves or not task.path):
            self._judge = Judge(self._world, scene.telemetry, scene.settings.goal)
        if not (watched or setup.moves or setup.seconds or setup.experimenter):
            self._moves, self._seconds = (MOVES, inf) if self._judge else (None, SECONDS)
        self.stopped_early: str | None = None

    def to_end(self) -> None:
        scene, judge = self._scene, self._judge
        total, unit = (self._moves, " moves") if self._moves else (self._seconds, " s")
        hidden = self._endless or None
        with tqdm(total=total, unit=unit, leave=False, disable=hidden, delay=1) as progress:
            while not self._is_over():
                scene.tick()
                if judge:
                    judge.watch()
                if (judge.moves if judge and self._moves else self._world.t) > progress.n + 1:
                    progress.update()

    def _is_over(self) -> bool:
        own, judge = self._own_experimenter(), self._judge
        if self._endless:
            return bool(own and own.ended and not own.error)
        self.stopped_early = self._why_it_is_stuck()
        mode = self._scene.latest.get("mode", {}).get("mode")
        is_last = mode == FAILED or (mode == FINISHED and not own)
        if is_last and self._scene.telemetry()["state"] != "running":
            return True
        at_limit = self._world.t >= self._seconds or (judge and judge.moves == self._moves)
        return bool(at_limit or self.stopped_early or (own and own.ended))

    def _why_it_is_stuck(self) -> str | None:
        own, t = self._own_experimenter(), self._world.t
        if not own and self._judge and t - self._judge.last_move_t > IDLE_S:
            return f"no move for {IDLE_S} s; the robot is {self._scene.telemetry()['mode']}"
        if not own or self._setup.seconds:
            return None
        if t > EXPERIMENT_S:
            return f"{own.name} has not returned in {EXPERIMENT_S} s; --seconds sets the time"
        if t - float(own.trials[-1]["t"] or 0 if own.trials else 0) > UNSCORED_S:
            return f"{own.name} has scored nothing for {UNSCORED_S} s; give each wait a time"
        return None

    def _experimenter(self) -> Experimenter | None:
        acting = self._scene.experimenter
        return acting if isinstance(acting, Experimenter) else None

    def _own_experimenter(self) -> Experimenter | None:
        return self._experimenter() if self._setup.experimenter else None

    @property
    def mistake(self) -> str | None:
        """What has halted the robot or ended the experimenter, if anything has."""
        own, fault = self._own_experimenter(), self._scene.telemetry()["fault"]
        return fault or (str(own.error) if own and own.error else None)

    def trials(self) -> list[dict[str, Score]]:
        """As the experimenter scored them. With none, each of forage's trips to its goal is one."""
        if (acting := self._experimenter()) and (acting.trials or self._setup.experimenter):
            return acting.trials
        goals = self._judge.goals if self._judge else []
        return [{"t": round(t, 1), "moves": moves} for t, moves in goals]

    @property
    def note(self) -> str:
        """What our own experimenter had to say."""
        return "" if self._setup.experimenter else self._scene.caption

    def report(self) -> dict[str, Any]:
        report = self._judge.report() if self._judge else self._of_trials()
        if self._setup.experimenter:
            trials = self.trials()
            names = dict.fromkeys(name for trial in trials for name in trial if name != "t")
            report["trials"] = len(trials)
            report["scores"] = {name: [trial.get(name) for trial in trials] for name in names}
        told = [each["text"] for each in self._scene.events if each["kind"] in ("notice", "fault")]
        told += filter(None, [self.note])
        return report | {"stopped_early": self.stopped_early, "notices": list(dict.fromkeys(told))}

    def _of_trials(self) -> dict[str, Any]:
        predictions: dict[str, list[float]] = {}
        for event in self._scene.events:
            if event["kind"] == "settled" and event["cues"]:
                trial = f"{'+'.join(event['cues'])} -> {event['outcome']}"
                predictions.setdefault(trial, []).append(event["p_after"])
        telemetry = self._scene.telemetry()
        return {
            "wall_contacts": self._world.chassis.wall_contacts,
            "robot_seconds": round(self._world.t, 1),
            "predictions": predictions,
            **{name: value for name, value in telemetry.items() if name.startswith("plot.")},
        }
