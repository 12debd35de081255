"""Salotti's rover (section 4): it wanders, reacts to obstacles, and learns what announces them."""

from animat.mind import OBSTACLE, THRESHOLD
from animat_robot.motion import STILL, Motion
from animat_robot.obstacles import ObstacleWatch
from animat_robot.tasks.task import Task, cues_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any

    from animat.mind import Mind
    from animat.tags import Tag
    from animat_robot.body import Reading
    from animat_robot.motion import Move
    from animat_robot.settings import Settings

STEP_MM = 200
VEER_DEG = 45
STARTLE_S = 2.0
SLOW_HAND_S = 1.5  # A tag read this far into the startle shows that the obstacle was a hand.


class Condition(Task):
    def __init__(self, settings: "Settings", mind: "Mind", rng: "Random") -> None:
        super().__init__(settings, mind, rng)
        self._mover = Motion(settings)
        self._watch = ObstacleWatch()
        self._turning_away = self._met = False
        self._move = iter(())  # type: Move

    def step(self, reading: "Reading", shown: "list[Tag]", floor: "list[Tag]") -> "tuple[int, int]":
        self._mover.update(reading)
        if shown:
            self._heed(shown)
        if not self._turning_away:
            in_hand = len(reading.tags) > len(floor)
            newly_shown = any(tag.role == "cue" or tag.id in reading.tags for tag in shown)
            if self._watch.sees_obstacle(reading, in_hand, newly_shown):
                self._enter("reactive", "red", self._startle(self._watch.since))
            self.mind.glimpse(self._watch.unsure or (self.mode == "reactive" and not self._met))
            if self._watch.near and self.mode in ("normal", "conditioning"):
                return STILL
        speeds = next(self._move, None)
        if speeds is None:
            self._enter("normal", "green", self._wander())
            speeds = next(self._move)
        return speeds

    def hold(self, reading: "Reading") -> None:
        self._mover.update(reading)
        self._watch = ObstacleWatch()
        self._enter("normal", "green", iter(()))

    def telemetry(self) -> "dict[str, Any]":
        return self._mover.telemetry()

    def _enter(self, mode: str, light: str, move: "Move") -> None:
        self.mode, self.light, self._move = mode, light, move
        self._turning_away = self._met = False

    def _heed(self, shown: "list[Tag]") -> None:
        cues = cues_of(shown)
        chance = self.mind.expect(cues, OBSTACLE) if cues else 0.0
        self.attend(shown)
        if cues:
            self.mind.report(cues, OBSTACLE)
            if not self._turning_away:
                self._respond(cues, chance)

    def _respond(self, cues: "list[str]", chance: float) -> None:
        if chance <= THRESHOLD:
            if self.mode != "normal":  # An inhibitor came, or the obstacle was this tag's hand.
                self._enter("normal", "green", iter(()))
            action = "carry on"
        elif self.settings.response == "avoid" and self.mind.avoids(OBSTACLE):
            self._enter("avoiding", "red", self._turn_away())
            self.sound, action = "alert", "turn away"
        else:
            self._enter("conditioning", "red", self._approach())
            self.sound, action = "alert", "wait for the obstacle"
        why = "{}: after {} an obstacle has chance {:.2f}, {} {}.".format(
            action.capitalize(),
            " and ".join(cues),
            chance,
            "above" if chance > THRESHOLD else "not above",
            THRESHOLD,
        )
        self.mind.emit("decision", action=action, cues=cues, p=round(chance, 4), why=why)

    def _meet_obstacle(self, appeared_at: float) -> None:
        self.mind.outcome(OBSTACLE)

    # The modes' moves

    def _wander(self) -> "Move":
        if self.settings.stay:
            return self._mover.wait(1.0)
        draw = int(self.rng.random() * 3)
        if draw == 0:
            return self._mover.drive(STEP_MM)
        return self._mover.turn(VEER_DEG if draw == 1 else -VEER_DEG)

    def _startle(self, appeared_at: float) -> "Move":
        yield from self._mover.wait(SLOW_HAND_S)
        self._met = True
        self._meet_obstacle(appeared_at)
        yield from self._mover.wait(STARTLE_S - SLOW_HAND_S)
        if not self.settings.stay:
            yield from self._turn_away()

    def _turn_away(self) -> "Move":
        self._turning_away = True
        self._watch = ObstacleWatch()
        self.mind.glimpse(False)
        yield from self._mover.turn(180)

    def _approach(self) -> "Move":
        """Forward for as long as the cue's trace lasts."""
        until = self.mind.t + self.mind.window_s
        reach_mm = self.settings.speed_mm_s * self.mind.window_s
        forward = iter(()) if self.settings.stay else self._mover.drive(2 * reach_mm)
        while self.mind.t < until:
            yield next(forward, STILL)
