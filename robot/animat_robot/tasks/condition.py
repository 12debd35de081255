"""Salotti's rover (section 4): it wanders, reacts to obstacles, and learns what announces them."""

from animat.mind import OBSTACLE, THRESHOLD
from animat.tags import Tag
from animat_robot.obstacles import OBSTACLE_MM, Eye, ObstacleWatch
from animat_robot.tasks.actions import Action, held_while
from animat_robot.tasks.robot import Robot, state_of
from animat_robot.tasks.state import cues_of

STEP_MM = 200
VEER_DEG = 45
STARTLE_S = 2.0
SLOW_HAND_S = 1.5  # A tag read this far into the startle shows that the obstacle was a hand.
# A smooth wall is silent at a slant. So among walls it glances to each side before a step.
WALLS_WITHIN_MM, WALLS_FOR_S = 700, 30.0
ROOM_FOR_A_STEP_MM = 270


async def main(robot: Robot) -> None:
    await Rover(robot).live()


class Rover:
    """Each mode is a behaviour, which an obstacle, a cue or a pause can cut short."""

    def __init__(self, robot: Robot) -> None:
        self.robot, self.mind = robot, robot.mind
        self._state = state_of(robot)
        self._settings = self._state.settings
        self._eye = Eye()
        self.watch = ObstacleWatch(self._eye)
        self._wall_ticks, self._among_walls_until = 0, 0.0
        self._newly_shown = False
        self._enter("normal")
        robot.when_shown = self.heed
        robot.each_tick(self.look)
        robot.when_stopped(self.calm_down)

    async def live(self) -> None:
        behaviours = {
            "normal": self._wander,
            "reactive": self._startle,
            "conditioning": self._approach,
            "avoiding": self._turn_away,
        }
        await self.robot.wait(0)
        while True:
            self._interrupted = False
            await self.robot.do(behaviours[self.robot.mode](), until=lambda: self._interrupted)
            if not self._interrupted:
                self._enter("normal")

    def _enter(self, mode: str) -> None:
        self.robot.mode = mode
        self.robot.light("green" if mode == "normal" else "red")
        self._interrupted, self._turning_away, self._met = True, False, False

    # What changes the mode

    def look(self) -> None:
        robot, watch = self.robot, self.watch
        newly_shown, self._newly_shown = self._newly_shown, False
        self._eye.see(self._state.reading)
        wall_in_view = OBSTACLE_MM < (self._eye.range_mm or 0) < WALLS_WITHIN_MM
        self._wall_ticks = self._wall_ticks + 1 if wall_in_view else 0
        if self._wall_ticks > 2:  # Any fewer may be a wild reading.
            self._among_walls_until = robot.t + WALLS_FOR_S
        if not self._turning_away:
            if watch.sees_obstacle(self._state.reading, bool(self._state.in_hand), newly_shown):
                self._enter("reactive")
            self.mind.hold_traces(watch.unsure or (robot.mode == "reactive" and not self._met))

    def calm_down(self) -> None:
        self.watch = ObstacleWatch(self._eye)
        self._enter("normal")

    def heed(self, shown: "list[Tag]") -> None:
        cues = cues_of(shown)
        if cues or any(tag.id in self._state.reading.tags for tag in shown):
            self._newly_shown = True
        chance = self.mind.expect(OBSTACLE, cues) if cues else 0.0
        self._state.attend(shown)
        if cues:
            self.mind.report(cues, OBSTACLE)
            if not self._turning_away:
                self._respond(cues, chance)

    def _respond(self, cues: "list[str]", chance: float) -> None:
        if chance <= THRESHOLD:
            if self.robot.mode != "normal":  # An inhibitor came, or the obstacle was a hand.
                self._enter("normal")
            action = "carry on"
        else:
            avoids = self._settings.response == "avoid" and self.mind.avoids(OBSTACLE)
            self._enter("avoiding" if avoids else "conditioning")
            self.robot.sound("alert")
            if self._settings.response == "avoid":
                return  # The mind has said why.
            action = "wait for the obstacle"
        why = "{}: after {} an obstacle has chance {:.2f}, {} {}.".format(
            action.capitalize(),
            " and ".join(cues),
            chance,
            "above" if chance > THRESHOLD else "not above",
            THRESHOLD,
        )
        self._state.events.emit("decision", action=action, cues=cues, p=round(chance, 4), why=why)

    def meet_obstacle(self, appeared_at: float) -> None:
        self.mind.outcome(OBSTACLE)

    # The behaviours. Anything near stops the wheels, until it has gone or is an obstacle.

    def _with_care(self, action: Action) -> Action:
        return Action(held_while, action.__await__(), lambda: self.watch.near)

    async def _wander(self) -> None:
        robot = self.robot
        if self._settings.stay:
            await robot.wait(1.0)
        else:
            veer_deg = (0, VEER_DEG, -VEER_DEG)[int(robot.random.random() * 3)]
            if veer_deg:
                await self._with_care(robot.turn(veer_deg))
            elif robot.t >= self._among_walls_until or await self._has_room():
                await self._with_care(robot.drive(STEP_MM))

    async def _has_room(self) -> bool:
        """Veer to each side and back. It gives up its step if a wall is near on either."""
        robot, ranges = self.robot, []
        for veer_deg in (VEER_DEG, -2 * VEER_DEG):
            await self._with_care(robot.turn(veer_deg))
            ranges.append(await robot.listen() or self._eye.range_mm or ROOM_FOR_A_STEP_MM)
        await self._with_care(robot.turn(VEER_DEG))
        return bool(min(ranges) >= ROOM_FOR_A_STEP_MM)

    async def _startle(self) -> None:
        appeared_at = self.watch.since
        await self.robot.wait(SLOW_HAND_S)
        self._met = True
        self.meet_obstacle(appeared_at)
        await self.robot.wait(STARTLE_S - SLOW_HAND_S)
        if not self._settings.stay:
            await self._turn_away()

    async def _turn_away(self) -> None:
        self._turning_away, self.watch = True, ObstacleWatch(self._eye)
        self.mind.hold_traces(False)
        await self.robot.turn(180)

    async def _approach(self) -> None:
        """Forward for as long as the cue's trace lasts."""
        robot = self.robot
        end = robot.t + self.mind.window_s
        reach_mm = 2 * self._settings.speed_mm_s * self.mind.window_s
        if not self._settings.stay:
            await robot.do(self._with_care(robot.drive(reach_mm)), until=lambda: robot.t >= end)
        await robot.wait(max(0.0, end - robot.t))
