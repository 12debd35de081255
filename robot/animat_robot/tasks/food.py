"""Finding food on the floor, though a reader may miss it and a hand rewards late."""

from animat_robot.floors.grid import place_name
from animat_robot.tasks.actions import Action

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.floors.grid import Cell
    from animat_robot.tasks.robot import Robot

_FOOD_NOTE = "food "  # With a cell's name: how food came there.
_ON_FLOOR, BY_HAND = "floor", "hand"
_PASSES = 4  # A reader misses one pass in ten.
_HAND_WAIT_S = 5.0


class Food:
    """`found` is the cell where there is food now.

    `unlinked` is a cell whose reward came only after
    the mind had arrived there, so that the mind has yet to learn which move brings it.
    """

    def __init__(self, robot: "Robot") -> None:
        self._robot, self._walker, self._notes = robot, robot.walker, robot.mind.notes
        self.found = self.unlinked = None  # type: Cell | None
        self.eaten = False
        self._sniffed = set()  # type: set[Cell]
        self._rollbacks = 0
        keys = self._notes.record_keys()
        self._keys = {key for key in keys if key.startswith(_FOOD_NOTE)}
        # Which sensor must pass over the food: the one that has found it before.
        self._is_card = not robot.settings.faces_floor("tag", True) or any(
            key.startswith("tag colour:") and self._notes.record(key)["role"] == "reward"
            for key in keys
        )
        robot.each_tick(self._look)

    def _look(self) -> None:
        walker = self._walker
        if self._rollbacks != walker.rollbacks:
            self._rollbacks, self._sniffed = walker.rollbacks, set()
            self.found = self.unlinked = None
        for tag in self._robot.underneath:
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
        hunting = hungry and cell not in self._sniffed
        hunting = hunting and not any(map(self._notes.record, self._keys))
        for attempt in range(_PASSES if how == _ON_FLOOR else 1 if hunting else 0):
            if not is_over():
                await Action(walker.attempt, walker.floor.pass_again(attempt, self._is_card))
        self._sniffed.add(cell)
        if how and hungry and not is_over():
            self._notes.put(key, None)
            self._sniffed = {cell}
        if self.unlinked == cell:
            self.unlinked = None
