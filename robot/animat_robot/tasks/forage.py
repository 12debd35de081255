"""The expectancy model on a floor grid: cells are its signs, and moves of one cell its actions."""

import math

from animat.errors import AnimatError
from animat.mind.terms import FEEDER, FOOD
from animat_robot.motion import STILL
from animat_robot.navigation.chart import WALL, cell_named, checked_place, place_name
from animat_robot.navigation.feeding import BY_HAND, ON_FLOOR, Feeding
from animat_robot.navigation.foresight import Foresight
from animat_robot.navigation.geometry import SIDES, beside
from animat_robot.navigation.hindsight import Hindsight
from animat_robot.navigation.itinerary import BE_CARRIED, WAIT, Itinerary
from animat_robot.navigation.landmarks import Landmarks
from animat_robot.navigation.locator import Locator, Lost, Unsure
from animat_robot.navigation.pilot import Pilot
from animat_robot.navigation.search import Search
from animat_robot.settings import BY_NAME
from animat_robot.showings import Showings
from animat_robot.tasks.task import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random
    from typing import Any

    from animat.mind import Mind
    from animat.tags import Tag
    from animat_robot.body import Reading
    from animat_robot.navigation.drive import Move
    from animat_robot.navigation.geometry import Cell
    from animat_robot.settings import Settings

START_NOTE = "start"

_THOUGHT_A_TICK, _THOUGHT_AT_REST = 5, 7  # The second is added while it waits to choose.
_FORESEEN_A_TICK, _UNDONE_A_TICK = 2, 10
_LET_GO_S = 1.5  # For the hand that put the robot down.
_CALL_EVERY_S = 15.0
_SEARCHES_A_MOVE = 3
_REFUSAL_S = 0.3  # The least that a refused move takes.


def _start_cell(settings: "Settings", mind: "Mind") -> "Cell":
    """A mind from the simulator brings its own name for the start, unless one has been set."""
    brought = mind.notes.record(START_NOTE) if settings.start == BY_NAME["start"].default else None
    return cell_named(brought) or cell_named(settings.start) or (0, 0)


def _hundredths(value: float) -> float:
    """`round(value, 2)` goes by way of text, which costs the brick several times as much."""
    return math.floor(value * 100 + 0.5) / 100


class Forage(Task):
    """Its life is one generator of wheel speeds, begun anew whenever something breaks in."""

    ORDERS = ("goal", "carried", "home")

    def __init__(self, settings: "Settings", mind: "Mind", rng: "Random") -> None:
        super().__init__(settings, mind, rng)
        start = _start_cell(settings, mind)
        self._start, self._start_side = start, SIDES.index(settings.heading.upper())
        self._locator = locator = Locator(settings, mind.notes)
        self._pilot = Pilot(locator)
        self._hindsight = hindsight = Hindsight(locator.chart, mind)
        self._landmarks = Landmarks(locator, mind.notes, hindsight, start)
        self._feeding = Feeding(self._pilot, mind.notes, hindsight)
        self._foresight = Foresight(locator.chart, mind, hindsight)
        self._itinerary = Itinerary(settings, mind, start)
        self._passes = Showings()
        self._fed_here = False
        self._busy = False  # This tick has had its share of work.
        self._placed = True  # Whether it knows its place.
        self._searches = self._goals_reached = 0
        self._put_on_start()

    def _begin(self, life: "Move") -> None:
        """The move under way is dropped, and teaches nothing."""
        self.mind.carried()
        self._locator.listening = self._pilot.refusing = False
        self._locator.chart.rub_out()
        self._life = life

    def _put_on_start(self) -> None:
        self._locator.put_on(self._start, self._start_side)
        self._hindsight.confirm()
        self._placed, self.mode = True, "waiting"
        self._begin(self._set_out())

    # Each tick

    def step(self, reading: "Reading", shown: "list[Tag]", floor: "list[Tag]") -> "tuple[int, int]":
        self._locator.sense(reading)
        if floor:
            arrived = self._passes.new([tag.id for tag in floor], reading.t)
            for tag in floor:
                self._pass_over(tag, tag.id in arrived)
        if shown:
            self._heed(shown)
        self._busy = bool(self._hindsight.pending) or self._foresight.pending
        if self._hindsight.pending:
            self._hindsight.undo(_UNDONE_A_TICK)
        elif self._busy:
            self._foresight.tell(_FORESEEN_A_TICK)
        try:
            speeds = next(self._life)
        except Unsure:
            speeds = STILL
            self._searches += 1
            self._begin(
                self._find_itself() if self._searches <= _SEARCHES_A_MOVE else self._be_lost()
            )
        except Lost:
            speeds = STILL
            self._begin(self._be_lost())
        if not self._busy:
            self.mind.think(_THOUGHT_A_TICK)
        self.light = "red" if self._pilot.refusing else "green" if self._placed else "amber"
        return speeds

    def hold(self, reading: "Reading") -> None:
        """The move under way teaches nothing, but is finished: there may be no room to turn."""
        self.mind.carried()
        self._locator.sense(reading, paused=True)

    def obey(self, order: "dict[str, Any]") -> None:
        if order["do"] == "carried":
            self._put_on_start()
        elif order["do"] == "goal":
            goal = checked_place("A goal", order.get("place"), (FOOD,))
            cell = cell_named(goal)
            if cell and self._locator.chart.get(cell) == WALL:
                raise AnimatError("{} is a wall, as far as the robot has seen.".format(goal))
            self._itinerary.order(goal)
        elif self.mode == "lost":
            raise AnimatError("The robot is lost. Put it on the start.")
        else:
            self._itinerary.order_home()
        if self.mode == "wants carrying" and order["do"] != "carried":
            self._begin(self._resume())

    def _pass_over(self, tag: "Tag", new: bool) -> None:
        locator, landmarks = self._locator, self._landmarks
        cell, believed = landmarks.cell_of(tag), landmarks.cell_under_reader
        if new and cell == self._start and (believed != cell or self.mode == "lost"):
            self._put_on_start()
        elif not locator.listening:
            return
        elif cell and cell != believed:
            self._take_back()
            landmarks.overrule(tag, cell)
            self._begin(self._resume())
        else:
            if new:
                landmarks.pass_over(tag)
            if tag.role == "reward":
                self._feeding.find(believed, ON_FLOOR)

    def _heed(self, shown: "list[Tag]") -> None:
        buttons = [tag for tag in shown if tag.id.startswith("button:")]
        if buttons and self.mode in ("lost", "wants carrying"):
            self._put_on_start()
            return
        if any(tag.id and tag not in buttons for tag in shown):
            self._locator.expect_hand()
        rewards = [tag for tag in shown if tag.role == "reward"]
        self.attend([tag for tag in shown if tag not in rewards])
        if rewards and self._placed:
            self._be_rewarded(rewards)

    def _be_rewarded(self, rewards: "list[Tag]") -> None:
        """A reward belongs to the cell that the robot is in, whether or not it has said so yet."""
        cell = self._locator.cell
        if cell == self._start:  # Were the start a feeder, the robot would never leave it.
            self.attend(rewards)
            return
        self._feeding.find(cell, BY_HAND)
        if self.mind.place == place_name(cell):
            self.attend(rewards)
            self._fed_here = True
            if FOOD in self.mind.agent.goals:
                self._feeding.unlinked = cell
                self._begin(self._resume())

    # Its life

    def _set_out(self) -> "Move":
        self.hint = ""
        yield from self._pilot.drive.wait(_LET_GO_S)
        self._locator.put_on(self._start, self._start_side)
        self._feeding.found, self._searches = None, 0
        self._itinerary.placed()
        yield from self._resume()

    def _resume(self, checked: bool = False) -> "Move":
        self.hint = ""
        self._locator.ranging.forget()
        self._locator.listening = True
        yield from self._pilot.settle(checked)
        while self._hindsight.pending:
            yield STILL
        self._placed = True
        while True:
            if self.mind.place is None:
                self._arrive()
            plan = self._itinerary.review(self._feeding.unlinked)
            if plan == BE_CARRIED:
                self._begin(self._be_fetched())
                yield STILL
            elif self.mind.place in self.mind.agent.goals:
                self._arrive()
                yield STILL
            elif plan == WAIT:
                yield from self._wait()
            elif self._foresight.pending or not self._has_a_plan():
                yield STILL
            else:
                yield from self._make_a_move()

    def _has_a_plan(self) -> bool:
        return self.mind.think(_THOUGHT_A_TICK if self._busy else _THOUGHT_AT_REST)

    def _wait(self) -> "Move":
        """People come close to a waiting robot, so the sonar is not believed meanwhile."""
        self.mode, self._locator.listening = "waiting", False
        yield STILL
        self._locator.ranging.forget()
        self._locator.listening = True

    def _make_a_move(self) -> "Move":
        mind, feeding, began = self.mind, self._feeding, self._locator.now
        side, origin = SIDES.index(mind.choose()), self._locator.cell
        self.mode = "going home" if self._itinerary.going_home else mind.decision["period"]
        self._busy = True
        hungry = FOOD in mind.agent.goals or feeding.unlinked is not None
        earnest = mind.decision["reason"] == "route"
        over_tag = feeding.may_lie_in(beside(origin, side), hungry)
        if (yield from self._pilot.move(side, earnest, over_tag)):
            self._searches = 0
            yield from feeding.sniff(hungry)
        elif self._locator.now == began:
            yield from self._pilot.drive.wait(_REFUSAL_S)
        ends = place_name(origin), place_name(self._locator.cell)
        self._hindsight.before_lesson(ends[0], SIDES[side], ends[1])
        self._hindsight.before_lesson(ends[1], SIDES[side - 2], ends[0])  # Presumed: the way back.
        if self._arrive():
            yield STILL  # The next goal's plan begins on a tick of its own.

    def _arrive(self) -> bool:
        """Tell the mind where it is. True if that ends a goal."""
        self._busy = True
        cell, feeding = self._locator.cell, self._feeding
        if feeding.found != cell:
            feeding.found, self._fed_here = None, False
        reached = self.mind.arrive(place_name(cell), feeding.found == cell)
        prizes = self._itinerary.reached(reached)
        self._goals_reached += prizes
        if feeding.found == cell and not self._fed_here:
            self._hindsight.before_note(FEEDER)
            self.mind.outcome(FOOD)
            self._fed_here, self.sound = True, "reward"
        elif prizes:
            self.sound = "reward"
        return bool(reached)

    def _find_itself(self) -> "Move":
        self._placed, self.mode = False, "finding itself"
        self.mind.interrupt()
        yield from Search(self._locator, self._pilot.drive, self.rng).run()
        self._locator.chart.be_wary()
        yield from self._resume(checked=True)

    def _be_lost(self) -> "Move":
        self._placed, self.mode = False, "lost"
        self.mind.interrupt()
        self._take_back()
        self._locator.chart.lost()
        self._landmarks.distrust()
        yield from self._call()

    def _take_back(self) -> None:
        self._hindsight.take_back()
        self._feeding.forget_visits()

    def _be_fetched(self) -> "Move":
        self.mode = "wants carrying"
        yield from self._call()

    def _call(self) -> "Move":
        self.hint = "Put me on the start, then press a button"
        while True:
            self.sound = "help"
            yield from self._pilot.drive.wait(_CALL_EVERY_S)

    def telemetry(self) -> "dict[str, Any]":
        locator, agent = self._locator, self.mind.agent
        x, y, heading = locator.pose.mean[:3]
        return {
            "period": self.mind.decision.get("period"),
            "goal": agent.top_goal,
            "goals": self._goals_reached,
            "place": place_name(locator.cell) if self._placed else None,
            "row": _hundredths(y / locator.cell_mm),
            "col": _hundredths(x / locator.cell_mm),
            "heading": round(math.degrees(heading)) % 360,
            "sure": _hundredths(locator.sure) if self._placed else 0.0,
        }
