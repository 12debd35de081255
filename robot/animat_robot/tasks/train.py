"""Tricks taught by reward: a command is shown, the robot tries a trick, the trainer judges it."""

from animat.mind import FOOD, THRESHOLD
from animat_robot.obstacles import OBSTACLE_MM
from animat_robot.tasks.robot import state_of
from animat_robot.tasks.state import cues_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable

    from animat.tags import Tag
    from animat_robot.tasks.robot import Robot

    Trick = Callable[[Robot], Awaitable[None]]

LISTEN_S = 1.5  # For the hand to leave. Food in this time is paired with the cue, not a trick.
HOPE_S = 4.0  # How long after a trick its reward may come.
STEP_MM = 120


async def spin(robot: "Robot") -> None:
    await robot.turn(360)


async def back_up(robot: "Robot") -> None:
    await robot.drive(-STEP_MM)


async def come(robot: "Robot") -> None:
    await robot.drive(STEP_MM, until=lambda: (robot.range_mm or OBSTACLE_MM) < OBSTACLE_MM / 2)


async def wiggle(robot: "Robot") -> None:
    for angle_deg in (20, -40, 40, -20):
        await robot.turn(angle_deg)


async def beep(robot: "Robot") -> None:
    robot.sound("beep")
    await robot.wait(1.0)


TRICKS = (spin, back_up, come, wiggle, beep)


async def main(robot: "Robot", *more_tricks: "Trick") -> None:
    """A trick goes by its function's name."""
    tricks = {trick.__name__.replace("_", " "): trick for trick in (*TRICKS, *more_tricks)}
    await Pupil(robot, tricks).live()


class Pupil:
    def __init__(self, robot: "Robot", tricks: "dict[str, Trick]") -> None:
        self._robot, self._mind, self._tricks = robot, robot.mind, tricks
        self._state = state_of(robot)
        self._judged_at = -HOPE_S
        self._rest()
        robot.when_shown = self._heed
        robot.when_stopped(self._rest)

    async def live(self) -> None:
        while True:
            if not self._heard:
                await self._robot.wait(until=lambda: self._heard)
            self._interrupted = False
            await self._robot.do(self._answer(), until=lambda: self._interrupted)

    def _rest(self) -> None:
        self._be("waiting", "green", "Show a command")
        self._heard = []  # type: list[str]  # Cues not yet answered with a trick.
        self._tried = None  # type: tuple[str, str] | None  # The command and trick to be judged.
        self._rewarded = False
        self._interrupted = True

    def _be(self, mode: str, light: str, text: str = "") -> None:
        self._robot.mode = mode
        self._robot.light(light)
        self._robot.show(text)

    async def _answer(self) -> None:
        robot, mind, command = self._robot, self._mind, "+".join(self._heard)
        self._be("listening", "amber")
        await robot.wait(LISTEN_S)
        if mind.conditioner.predict(self._heard, FOOD) > 0:
            # Or a few rewards that came too early would add up, and make the command a clicker.
            mind.trial(self._heard, {FOOD: False})
        trick = mind.choose(command, sorted(self._tricks))
        robot.mode, self._heard, self._tried = trick, [], (command, trick)
        await self._tricks[trick](robot)
        self._be("hoping", "amber", "Reward it now")
        await robot.wait(HOPE_S, until=lambda: self._rewarded)
        self._judge()

    def _heed(self, shown: "list[Tag]") -> None:
        cues = cues_of(shown)
        if cues:
            self._hear(cues)
        if any(tag.role == "reward" for tag in shown):
            if self._heard:
                self._mind.trial(self._heard, {FOOD: True})
                self._rest()
            self._mind.outcome(FOOD)
            self._reward()
        self._state.attend([tag for tag in shown if tag.role == "outcome"])

    def _hear(self, cues: "list[str]") -> None:
        """A cue is a command, unless it announces food or comes where a reward would."""
        robot, mind, command = self._robot, self._mind, "+".join(cues)
        answering = self._tried is not None and self._tried[0] == command
        if answering and robot.mode != "hoping":
            return  # The card was read again as the robot moved under it.
        robot.sound("cue")
        if mind.conditioner.predict(cues, FOOD) > THRESHOLD:
            # A clicker stands in for the reward. Nor does a late or a second click wear it out.
            if self._tried or robot.t - self._judged_at < HOPE_S:
                self._state.events.emit("cue", cue=command)
                self._reward()
            else:
                mind.cue(*cues)
        elif self._tried and not answering and not mind.is_command(command):
            mind.cue(*cues)  # A click that food follows becomes a clicker.
        else:
            self._judge()
            self._state.events.emit("cue", cue=command)
            self._heard = cues

    def _reward(self) -> None:
        self._state.outputs.sound = "reward"  # In place of any other.
        if self._tried and not self._rewarded:
            self._rewarded = True
            self._mind.judge(*self._tried, came=True)

    def _judge(self) -> None:
        """Only a trick that was finished can have been in vain."""
        if self._robot.mode == "hoping" and self._tried:
            self._judged_at = self._robot.t
            if not self._rewarded:
                self._mind.judge(*self._tried, came=False)
        self._rest()
