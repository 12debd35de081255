"""Tricks taught by reward: a command is shown, the robot tries a trick, the trainer judges it."""

from animat.mind import FOOD, THRESHOLD
from animat.mind.tricks import Tricks
from animat_robot.motion import STILL, Motion
from animat_robot.obstacles import OBSTACLE_MM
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

TRICKS = ("spin", "back up", "come", "wiggle", "beep")
LISTEN_S = 1.5  # For the hand to leave. Food in this time is paired with the cue, not a trick.
HOPE_S = 4.0  # How long after a trick its reward may come.
STEP_MM = 120


class Train(Task):
    def __init__(self, settings: "Settings", mind: "Mind", rng: "Random") -> None:
        super().__init__(settings, mind, rng)
        self._mover = Motion(settings)
        self._tricks = Tricks(mind, TRICKS, rng)
        self._blocked = False
        self._judged_at = -HOPE_S
        self._rest()

    def step(self, reading: "Reading", shown: "list[Tag]", floor: "list[Tag]") -> "tuple[int, int]":
        self._mover.update(reading)
        self._blocked = reading.bumped or (reading.range_mm or OBSTACLE_MM) < OBSTACLE_MM / 2
        cues = cues_of(shown)
        if cues:
            self._heed(cues)
        if any(tag.role == "reward" for tag in shown):
            self._feed()
        self.attend([tag for tag in shown if tag.role == "outcome"])
        return next(self._move, STILL)

    def hold(self, reading: "Reading") -> None:
        self._mover.update(reading)
        self._rest()

    def telemetry(self) -> "dict[str, Any]":
        return self._mover.telemetry()

    def _rest(self) -> None:
        self.mode, self.light, self.hint = "waiting", "green", "Show a command"
        self._heard = []  # type: list[str]  # Cues not yet answered with a trick.
        self._tried = None  # type: tuple[str, str] | None  # The command and trick to be judged.
        self._rewarded = False
        self._move = iter(())  # type: Move

    def _heed(self, cues: "list[str]") -> None:
        """A cue is a command, unless it announces food or comes where a reward would."""
        command = "+".join(cues)
        answering = self._tried is not None and self._tried[0] == command
        if answering and self.mode != "hoping":
            return  # The card was read again as the robot moved under it.
        self.sound = "cue"
        if self.mind.conditioner.predict(cues, FOOD) > THRESHOLD:
            # A clicker stands in for the reward. Nor does a late or a second click wear it out.
            if self._tried or self.mind.t - self._judged_at < HOPE_S:
                self.mind.emit("cue", cue=command)
                self._reward()
            else:
                self.mind.perceive(cues)
        elif self._tried and not answering and not self._tricks.is_command(command):
            self.mind.perceive(cues)  # A click that food follows becomes a clicker.
        else:
            self._judge()
            self.mind.emit("cue", cue=command)
            self._heard, self._move = cues, self._answer(command)

    def _feed(self) -> None:
        if self._heard:
            self.mind.trial(self._heard, {FOOD: True})
            self._rest()
        self.mind.outcome(FOOD)
        self._reward()

    def _reward(self) -> None:
        self.sound = "reward"
        if self._tried and not self._rewarded:
            self._rewarded = True
            self._tricks.learn(*self._tried, rewarded=True)

    def _judge(self) -> None:
        """Only a trick that was finished can have been in vain."""
        if self.mode == "hoping" and self._tried:
            self._judged_at = self.mind.t
            if not self._rewarded:
                self._tricks.learn(*self._tried, rewarded=False)
        self._rest()

    def _answer(self, command: str) -> "Move":
        self.mode, self.light, self.hint = "listening", "amber", ""
        yield from self._mover.wait(LISTEN_S)
        if self.mind.conditioner.predict(self._heard, FOOD) > 0:
            # Or a few rewards that came too early would add up, and make the command a clicker.
            self.mind.trial(self._heard, {FOOD: False})
        trick = self._tricks.choose(command)
        chances = {each: round(self._tricks.chance(command, each), 3) for each in TRICKS}
        self.mind.p_reward = chance = chances[trick]
        if chance > 0 and chance == max(chances.values()):
            why = "{}: after {} it is the trick most likely to bring food, {:.2f}."
        else:
            why = "{}: trying it after {}, as no other trick is paying."
        why = why.format(trick.capitalize(), command, chance)
        self.mind.emit("decision", action=trick, cues=[command], p=chance, tricks=chances, why=why)
        self.mode, self._heard, self._tried = trick, [], (command, trick)
        yield from self._perform(trick)
        self.mode, self.hint = "hoping", "Reward it now"
        hoping = self._mover.wait(HOPE_S)
        while not self._rewarded and next(hoping, None):
            yield STILL
        self._judge()

    def _perform(self, trick: str) -> "Move":
        mover = self._mover
        if trick == "spin":
            yield from mover.turn(360)
        elif trick == "back up":
            yield from mover.drive(-STEP_MM)
        elif trick == "come":
            for speeds in mover.drive(STEP_MM):
                yield STILL if self._blocked else speeds
        elif trick == "wiggle":
            for angle_deg in (20, -40, 40, -20):
                yield from mover.turn(angle_deg)
        else:
            self.sound = "beep"
            yield from mover.wait(1.0)
