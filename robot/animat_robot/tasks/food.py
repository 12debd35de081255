"""Finding food on the floor, though a reader may miss it and a hand rewards late."""

from animat_robot.places import place_name
from animat_robot.tasks.actions import Action
from animat_robot.tasks.robot import state_of, walker_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.grid import Cell
    from animat_robot.tasks.robot import Robot

_FOOD_NOTE = "food "  # With a cell's name: how food came there.
_ON_FLOOR, BY_HAND = "floor", "hand"
_PASSES = 4  # A reader misses one pass in ten.
_VISITS_A_HUNT = 3  # Food that it has yet to find may have been overlooked.
_HAND_WAIT_S = 5.0


class Food:
    """`found` is the cell where there is food now.

    `unlinked` is a cell whose reward came only after
    the mind had arrived there, so that the mind has yet to learn which move brings it.
    """

    def __init__(self, robot: "Robot") -> None:
        self._robot, self._walker, self._notes = robot, walker_of(robot), state_of(robot).notes
        self._state = state_of(robot)
        self.found = self.unlinked = None  # type: Cell | None
        self.eaten = False
        self._visits = {}  # type: dict[Cell, int]
        self._rollbacks = 0
        self._keys = set(self._notes.keys_from(_FOOD_NOTE))
        # Which sensor must pass over the food: the one that has found it before. Until one has,
        # the pass for a card serves a reader on the axle too.
        tags = self._notes.keys_from("tag ")
        found = [key for key in tags if self._notes.record(key)["role"] == "reward"]
        settings = self._state.settings
        reader_needs_its_own = settings.faces_floor("tag", True) and settings.reader_ahead_mm
        self._is_card = (
            found[0].startswith("tag colour:")
            if found
            else settings.faces_floor("colour", True) and not reader_needs_its_own
        )
        robot.each_tick(self._look)

    def _look(self) -> None:
        walker = self._walker
        if self._rollbacks != walker.rollbacks:
            self._rollbacks, self._visits = walker.rollbacks, {}
            self.found = self.unlinked = None
        for tag in self._state.underneath:
            if tag.role == "reward" and walker.is_ready:
                self._is_card = tag.id.startswith("colour:")
                self.find(walker.floor.cell_under_reader, _ON_FLOOR)

    def find(self, cell: "Cell", how: str) -> None:
        key, self.found = _FOOD_NOTE + place_name(cell), cell
        self._notes.put(key, how)
        self._keys.add(key)
        if not self.eaten:  # The step may take a while yet, but the food counts from now.
            self._robot.mind.hold_traces(True)

    async def sniff(self, hungry: bool) -> None:
        """On arriving in a cell: make sure of it, if food has been here or may be anywhere."""
        walker = self._walker
        cell, upsets = walker.floor.cell, walker.upsets
        key = _FOOD_NOTE + place_name(cell)
        how = self._notes.record(key)

        def is_over() -> bool:
            return self.found == cell or walker.upsets != upsets

        if how == BY_HAND and hungry and not is_over():
            await self._robot.wait(_HAND_WAIT_S, until=is_over)
        hunts, between = divmod(self._visits.get(cell, 0), _VISITS_A_HUNT)
        hunting = hungry and not between and not any(map(self._notes.record, self._keys))
        for attempt in range(_PASSES) if how == _ON_FLOOR else [hunts] * hunting:
            if not is_over():
                await Action(walker.attempt, walker.floor.pass_again(attempt, self._is_card))
        self._visits[cell] = self._visits.get(cell, 0) + 1
        if how and hungry and not is_over():
            self._notes.put(key, None)
            self._visits = {cell: 1}
        if self.unlinked == cell:
            self.unlinked = None
