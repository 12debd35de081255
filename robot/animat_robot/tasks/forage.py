"""The expectancy model on a floor grid: cells are its signs, and moves of one cell its actions."""

from animat.errors import AnimatError
from animat.learners import COMPASS
from animat.mind import FOOD, WORTH
from animat_robot.floors.chart import FREE, WALL
from animat_robot.floors.grid import SIDES, beside
from animat_robot.places import cell_named, checked_place, place_name
from animat_robot.tasks.actions import Action
from animat_robot.tasks.food import BY_HAND, Food
from animat_robot.tasks.robot import state_of, walker_of
from animat_robot.tasks.state import cues_of
from animat_robot.tasks.walker import LOST, WANTS_CARRYING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.reporting import ReportingAgent
    from animat.tags import Tag
    from animat_robot.floors.grid import Cell
    from animat_robot.tasks.robot import Robot

# The goals' priorities. A dinner bell's comes between the last two.
_ORDERED, _STANDING, _HOMEWARD = 2 * WORTH[FOOD], WORTH[FOOD], 0.1

# Units of thought in a tick: on the move, at rest, and beside the making of a choice.
_THOUGHT_A_TICK, _THOUGHT_AT_REST, _THOUGHT_ON_CHOOSING = 4, 6, 2
_IDLE_TICKS = 5  # With nothing left to think of, it asks again after these.
_FORESEEN_A_TICK = 2
_REFUSAL_S = 0.3  # The least that a refused move takes.


async def main(robot: "Robot") -> None:
    await Forager(robot).live()


def _around(cell: "Cell") -> "list[Cell]":
    return [beside(cell, side) for side in range(4)]


class Forager:
    """The standing goal is set on each return to the start, until the mind gives it up."""

    def __init__(self, robot: "Robot") -> None:
        self._robot, self._mind, self._walker = robot, robot.mind, walker_of(robot)
        self._state = state_of(robot)
        self._floor = self._walker.floor
        self._mind.use_actions(COMPASS)
        self._mind.set_out()
        self._home = place_name(self._walker.start)
        self._standing = self._state.settings.goal
        self._pursued = self._ordered = None  # type: str | None
        self._door = None  # type: Cell | None  # An ordered goal that was shut when last seen.
        self._due = self._homing = self._given_up = self._stepping = False
        self._goals_reached = self._placings = self._thinks_at = 0
        self._food = Food(robot)
        self._unforeseen = []  # type: list[tuple[Cell, int]]
        robot.mode, robot.when_shown = "waiting", self._heed
        robot.each_tick(self._work)
        robot.on_order("goal", self._order_goal)
        robot.on_order("home", self._order_home)
        self._state.outputs.telemetry.append(lambda: {"goals": self._goals_reached})

    @property
    def _agent(self) -> "ReportingAgent":
        return self._mind.agent

    async def live(self) -> None:
        robot, mind, walker = self._robot, self._mind, self._walker
        await robot.wait(0)
        while True:
            await Action(walker.ready)
            if self._placings != walker.placings:
                self._placings, self._due, self._given_up = walker.placings, True, False
                self._food.found = None
            self._thinks_at = self._state.ticks + 2  # At rest, this loop does the thinking.
            if self._state.slack.taken:
                await robot.wait(0)
                continue
            if mind.place is None:
                self._arrive()
            self._set_goals()
            if self._door and self._door in _around(self._floor.cell):
                await self._try_door(self._door)
            elif mind.place in self._agent.goals:
                self._arrive()
                await robot.wait(0)
            elif mind.waiting or not (
                self._agent.goals or self._state.settings.after_goal == "roam"
            ):
                await self._wait()
            elif self._unforeseen or self._floor.chart.news:
                await robot.wait(0)
            elif self._agent.think(_THOUGHT_ON_CHOOSING):
                await self._make_a_move()
            else:
                self._agent.think(_THOUGHT_AT_REST)
                await robot.wait(0)

    async def _wait(self) -> None:
        if self._mind.waiting or self._mind.place == self._home:
            self._robot.mode = "waiting"
            self._agent.stand_by()
            await self._robot.wait(0)
        else:  # It is set to be fetched, or it has given up the way home.
            self._robot.mode, self._homing = "waiting", False
            await self._robot.be_carried()

    async def _make_a_move(self) -> None:
        robot, walker, food = self._robot, self._walker, self._food
        hungry = FOOD in self._agent.goals or food.unlinked is not None
        going_home = self._homing and self._agent.top_goal == self._home
        side, began, upsets = self._mind.act(), robot.t, walker.upsets
        decision = self._agent.decision or {}
        resting = decision["period"] == "unvalenced"
        robot.mode = "going home" if going_home and not resting else decision["period"]
        self._stepping = True
        moved = await robot.step(side, insist=decision["reason"] == "route")
        self._stepping = False
        if moved:
            await food.sniff(hungry)
        elif robot.t < began + _REFUSAL_S:
            await robot.wait(began + _REFUSAL_S - robot.t)
        if walker.upsets == upsets and self._arrive():
            await robot.wait(0)  # The next goal's plan begins on a tick of its own.

    async def _try_door(self, door: "Cell") -> None:
        """Only a try tells a wall from a door that has been opened since."""
        upsets, side = self._walker.upsets, SIDES[_around(self._floor.cell).index(door)]
        self._mind.carried()  # The move is not the mind's own.
        moved = await self._robot.step(side, insist=True)
        if self._door == door and self._walker.upsets == upsets:
            self._door = None
            if moved:
                self._aim_at(place_name(door))
            else:
                text = "The robot has given up on {}. It is a wall, or a shut door."
                self._state.events.notify(text.format(place_name(door)))

    def _arrive(self) -> bool:
        """Tell the mind where it is. True if that ends a goal."""
        food, cell = self._food, self._floor.cell
        if food.found != cell:
            food.found, food.eaten = None, False
        if self._door and self._door in _around(cell):
            self._aim_at(None)
        reached = self._mind.sense([place_name(cell), FOOD] if food.found else [place_name(cell)])
        prizes = len(reached)
        if self._pursued in reached:
            self._pursued = None
        if self._ordered in reached:
            self._ordered = None
        if self._homing and self._home in reached:
            self._homing, self._due, prizes = False, self._due or not self._given_up, prizes - 1
        self._goals_reached += prizes
        if food.found and not food.eaten:
            self._mind.outcome(FOOD)
            food.eaten, prizes = True, 1
        self._mind.hold_traces(False)
        if prizes:
            self._robot.sound("reward")
        return bool(reached)

    # Goals

    def _set_goals(self) -> None:
        mind, goal, feeder = self._mind, self._state.settings.goal, self._food.unlinked
        if self._ordered or self._door:
            self._head_for_door()
        if goal != self._standing:
            if self._pursued:
                self._agent.cancel_goal(self._pursued)
            self._standing, self._pursued, self._due, self._given_up = goal, None, True, False
        if self._pursued and self._pursued not in self._agent.goals:
            self._pursued, self._given_up = None, True
        if self._due and goal not in ("none", self._home) and not self._pursued:
            self._pursued = place_name(feeder) if feeder and goal == FOOD else goal
            self._agent.set_goal(self._pursued, _STANDING)
        self._due = False
        idle = not (self._agent.goals or mind.waiting or self._homing or mind.place == self._home)
        if idle and not self._door and self._state.settings.after_goal == "home":
            self._head_home()

    def _head_home(self) -> None:
        self._homing = True
        self._agent.head_home(self._home, _HOMEWARD)

    def _head_for_door(self) -> None:
        """No route leads into a cell that is charted as a wall, so it goes to one beside it."""
        chart, here, cell = self._floor.chart, self._floor.cell, cell_named(self._ordered)
        if self._ordered and self._ordered not in self._agent.goals:
            self._ordered = self._door = None  # The mind has given it up.
        elif cell and chart.get(cell) == WALL:
            beside_it = [each for each in _around(cell) if chart.get(each) == FREE]
            beside_it.sort(key=lambda each: abs(each[0] - here[0]) + abs(each[1] - here[1]))
            if beside_it:
                text = "{} was blocked when last seen. The robot goes beside it, to try it."
                self._state.events.notify(text.format(self._ordered))
                self._door = cell
                self._aim_at(None if here in beside_it else place_name(beside_it[0]))
        elif self._door and not cell and self._door not in _around(here):  # It has been carried.
            door, self._door = self._door, None
            self._aim_at(place_name(door))

    def _aim_at(self, goal: "str | None") -> None:
        """Put this in the place of the ordered goal."""
        if self._ordered:
            self._agent.cancel_goal(self._ordered)
        if goal == self._home and self._homing:
            self._agent.cancel_goal(self._home)
            self._homing = False
        self._ordered = goal
        if goal:
            self._agent.set_goal(goal, _ORDERED)

    def _order_goal(self, order: "dict[str, Any]") -> None:
        self._aim_at(checked_place("A goal", order.get("place"), (FOOD,)))
        self._door = None
        self._stop_calling()

    def _order_home(self, order: "dict[str, Any]") -> None:
        if self._walker.calling == LOST:
            raise AnimatError("The robot is lost. Put it on the start.")
        for goal in sorted(self._agent.goals):
            self._agent.cancel_goal(goal)
        self._pursued, self._ordered, self._door, self._given_up = None, None, None, False
        self._head_home()
        self._stop_calling()

    def _stop_calling(self) -> None:
        if self._walker.calling == WANTS_CARRYING:
            self._walker.interrupt()

    def _heed(self, shown: "list[Tag]") -> None:
        """A reward belongs to the cell that the robot is in, whether or not it has said so yet."""
        cell, food = self._walker.here, self._food
        # Were the start a feeder, the robot would never leave it.
        feeds = self._floor.is_sure and cell != self._walker.start and not self._walker.calling
        if feeds and any(tag.role == "reward" for tag in shown):
            food.find(cell, BY_HAND)
            if self._mind.place != place_name(cell):
                self._state.attend([tag for tag in shown if tag.role != "reward"])
                return
            self._state.attend(shown)
            food.eaten = True
            if FOOD in self._agent.goals:
                food.unlinked = cell
                self._walker.interrupt()
        else:
            self._state.attend(shown)
            if self._stepping and self._walker.is_ready and cues_of(shown):
                # A step may stop to look at the walls. The cue still announces what it leads to.
                self._mind.hold_traces(True)

    # Work that is spread over ticks

    def _work(self) -> None:
        if self._state.slack.taken:
            return
        if self._unforeseen or self._floor.chart.news:
            self._foresee()
        elif self._state.ticks >= self._thinks_at and self._agent.think(_THOUGHT_A_TICK):
            self._thinks_at = self._state.ticks + _IDLE_TICKS

    def _foresee(self) -> None:
        """What the floor has shown need not be tried: it becomes the mind's expectations."""
        chart, moves = self._floor.chart, self._unforeseen
        while chart.news and len(moves) < _FORESEEN_A_TICK:
            cell, before = chart.news.pop(0)
            if chart.get(cell) == WALL and before:
                continue  # A door that has shut is given up by trying it, as an animal does.
            for side in range(4):
                for move in ((cell, side), (beside(cell, side), (side + 2) % 4)):
                    if (
                        chart.get(move[0]) == FREE
                        and chart.get(beside(*move))
                        and move not in moves
                    ):
                        moves.append(move)
        for cell, side in moves[:_FORESEEN_A_TICK]:
            beyond = beside(cell, side)
            if chart.get(cell) and chart.get(beyond):  # A rollback may have taken them away.
                outcome = cell if chart.get(beyond) == WALL else beyond
                self._agent.foresee(place_name(cell), SIDES[side], place_name(outcome))
        del moves[:_FORESEEN_A_TICK]
