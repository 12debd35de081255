"""Steps on a floor, for any task. When the robot is lost or carried, this puts things right."""

from animat.errors import unknown
from animat_robot.cross_checks import StuckSonar
from animat_robot.floors.floor import Lost, Relocated
from animat_robot.floors.grid import SIDES, cell_at
from animat_robot.floors.kinds import floor_class
from animat_robot.motion import STILL
from animat_robot.places import cell_named, place_name
from animat_robot.settings import BY_NAME
from animat_robot.tasks.actions import cut_short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from animat.memory.checkpoints import Checkpoint  # noqa: F401
    from animat.tags import Tag
    from animat_robot.floors.grid import Cell
    from animat_robot.tasks.actions import Move
    from animat_robot.tasks.state import TaskState

START_NOTE = "start"
LOST, WANTS_CARRYING, SEARCHING = "lost", "wants carrying", "finding itself"

_LET_GO_S = 1.5  # For the hand that put the robot down.
_CALL_EVERY_S = 15.0
_STRAY_MM, _STRAY_RADIANS = 40.0, 0.3  # More than it rolls on after a move.


class Walker:
    """`placings` counts the times that it was put on the start, and `upsets` all interruptions."""

    def __init__(self, state: "TaskState") -> None:
        self._state, self._outputs, self._mind = state, state.outputs, state.mind
        settings, notes = state.settings, state.notes
        self.floor = floor_class(settings)(settings, state.motion, notes, state.events.notify)
        # A mind from the simulator brings its own name for the start, unless one has been set.
        brought = notes.record(START_NOTE) if settings.start == BY_NAME["start"].default else None
        self.start = cell_named(brought) or cell_named(settings.start) or (0, 0)
        self._start_side = SIDES.index(settings.heading.upper())
        self.placings = self.upsets = self.rollbacks = 0
        self._steps, self._stepping = 0, False  # A call to be carried counts as a step.
        self.calling = ""  # Why it calls for a hand, if it does.
        self.tags_here = set()  # type: set[str]  # A sensor ahead of the axle stops beyond them.
        self._tags_cell = self.start
        self._light, self._own_mode = "green", None  # type: str, str | None
        self._checkpoints = {}  # type: dict[int, Checkpoint]  # By the floor's count of moves.
        self._remedy = None  # type: Callable[[], Any] | None  # To be done before any step.
        self._stood_at = state.motion.odometer
        self.put_on_start()
        state.takes_as_answer = self._takes_as_answer
        state.outputs.each_tick.append(self._sense)
        state.outputs.orders["carried"] = lambda order: self.put_on_start()
        state.outputs.when_stopped.append(self._distrust_a_stuck_sonar)
        state.outputs.telemetry.append(self._telemetry)

    @property
    def place(self) -> "str | None":
        return place_name(self.here) if self.floor.is_sure else None

    @property
    def here(self) -> "Cell":
        """The cell that it is over. `floor.cell` is the one that it last stepped to."""
        return cell_at(self.floor.pose.x, self.floor.pose.y, self.floor.cell_mm)

    @property
    def is_ready(self) -> bool:
        return self._remedy is None and self.floor.placed

    def _telemetry(self) -> "dict[str, Any]":
        fields = self.floor.telemetry()
        if self._stepping:
            fields["step"] = self._steps
        return fields

    # Moves

    def counted(self, move: "Callable[..., Move]", *arguments: "Any") -> "Move":
        """One of the two moves below, which onlookers can then see begin and end."""
        self._steps, self._stepping = self._steps + 1, True
        try:
            return (yield from move(*arguments))
        except GeneratorExit:  # The task has cut it short. A call stands, as a hand may yet come.
            if self.is_ready:
                self.interrupt()
            raise
        finally:
            self._stepping = False

    def step(self, side: str, insist: bool) -> "Move":
        """True only if it is now in the next cell, with nothing gone wrong on the way."""
        if str(side).upper() not in tuple(SIDES):
            raise unknown("side", side, SIDES)
        if self._has_strayed():
            self._remedy = self._remedy or self.floor.settle
        yield from self.ready()
        self._checkpoint()
        moved = yield from self.attempt(self.floor.step(SIDES.index(side.upper()), insist))
        yield from self.ready()
        return bool(moved)

    def be_carried(self) -> "Move":
        self._call_for_a_hand(WANTS_CARRYING)
        yield from self.ready()

    def ready(self) -> "Move":
        """Ends once the robot stands in a cell that it knows."""
        while self._remedy:
            upsets = self.upsets
            yield from self.attempt(self._remedy())
            if self.upsets == upsets:
                self._remedy = None

    def attempt(self, move: "Move") -> "Move":
        """One of the floor's moves. Gives None if something upset it; `ready` must follow."""
        upsets = self.upsets
        try:
            result = yield from cut_short(move, lambda: self.upsets != upsets)
            self._stood_at = self._state.motion.odometer
            return result
        except Relocated:
            self._roll_back()
            self.interrupt()
        except Lost:
            self._roll_back()
            self._call_for_a_hand(LOST)
        yield STILL
        return None

    def _has_strayed(self) -> bool:
        """Whether the task has driven or turned by itself, since the floor's last move."""
        (then_mm, then), (now_mm, now) = self._stood_at, self._state.motion.odometer
        return abs(now_mm - then_mm) > _STRAY_MM or abs(now - then) > _STRAY_RADIANS

    def _set_out(self) -> "Move":
        yield from self._state.motion.wait(_LET_GO_S)
        self.floor.put_on(self.start, self._start_side)
        self._checkpoint()
        yield from self.floor.settle()

    def _find_bearings(self) -> "Move":
        yield from self._state.motion.wait(_LET_GO_S)
        yield from self.floor.find_bearings()

    def _call(self) -> "Move":
        while True:
            self._outputs.sound = "help"
            yield from self._state.motion.wait(_CALL_EVERY_S)

    # Upsets

    def put_on_start(self) -> None:
        self.floor.put_on(self.start, self._start_side)
        state = self._state  # A card is known a tick late, so it lay where the robot was before.
        state.underneath = [tag for tag in state.underneath if tag.id not in state.cards]
        self.placings += 1
        self._checkpoints = {}
        self._upset(self._set_out)

    def _obey_tag(self, cell: "Cell") -> None:
        """A tag shows that the robot is in another cell than it thought."""
        if self.calling == WANTS_CARRYING and cell == self.start:
            self.put_on_start()
            return
        if self.calling:
            self._checkpoints = {}
        else:
            self._roll_back()
        self.floor.put_on_tag(cell)
        self.placings += cell == self.start
        self._upset(self._find_bearings)

    def interrupt(self) -> None:
        """Drop the step under way, or the call for a hand, and go on from the present cell."""
        self._upset(self.floor.settle)

    def _distrust_a_stuck_sonar(self) -> None:
        faults = self._state.reading.faults
        if any(isinstance(fault, StuckSonar) for fault in faults) and not self.calling:
            self._roll_back()
            self.interrupt()

    def _call_for_a_hand(self, why: str) -> None:
        self._upset(self._call)
        self.calling = why
        self._mind.agent.stand_by()
        self._outputs.text = "Put me on the start, then press a button"
        self._show_state()

    def _upset(self, remedy: "Callable[[], Any]") -> None:
        self._remedy = remedy
        self.upsets += 1
        self.tags_here = set()
        self._mind.carried()
        if self.calling:
            self.calling = ""
            self._outputs.text = ""
            self._show_state()

    def _checkpoint(self) -> None:
        floor, kept = self.floor, self._checkpoints
        if floor.moves not in kept:
            self._checkpoints = {at: kept[at] for at in kept if at >= floor.doubted_since}
            self._checkpoints[floor.moves] = self._mind.checkpoint()

    def _roll_back(self) -> None:
        """The robot was not where it thought, so what it learned of places meanwhile is false."""
        doubted = [moves for moves in self._checkpoints if moves >= self.floor.doubted_since]
        if doubted:
            checkpoint = self._checkpoints[min(doubted)]
            self._mind.unlearn_places(checkpoint)
            self._checkpoints = {self.floor.moves: checkpoint}  # Its new belief may be false too.
        self.rollbacks += 1

    def _takes_as_answer(self, shown: "list[Tag]") -> bool:
        """While it calls for a hand, any button says that it has been put on the start."""
        pressed = [tag for tag in shown if tag.id.startswith("button:")]
        if pressed and self.calling:
            self.put_on_start()
            return True
        if any(tag.id and tag not in pressed for tag in shown):
            self._state.motion.expect_hand()
        return False

    # Each tick

    def _sense(self) -> None:
        self.floor.sense(self._state.reading, self._state.underneath)
        self._state.cards = self.floor.cards
        if self.floor.tagged:
            self._obey_tag(self.floor.tagged)
        self._note_tags()
        self._show_state()

    def _note_tags(self) -> None:
        underneath = self._state.underneath
        if underneath or self.tags_here:
            cell = self.here
            if cell != self._tags_cell:
                self._tags_cell, self.tags_here = cell, set()
            self.tags_here.update([tag.name for tag in underneath])

    def _show_state(self) -> None:
        """The task's own light and mode are left alone while all is well."""
        floor, outputs = self.floor, self._outputs
        light = "red" if floor.refusing else "green" if floor.is_sure else "amber"
        if light != self._light:
            self._light = outputs.light = light
        mode = self.calling or (None if floor.is_sure else SEARCHING)
        if mode:
            self._own_mode, outputs.mode = self._own_mode or outputs.mode, mode
        elif self._own_mode:
            outputs.mode, self._own_mode = self._own_mode, None
