"""A robot that is moved without being told takes some moves to notice. Their lessons are undone."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.mind import Mind
    from animat_robot.navigation.chart import Chart


class Hindsight:
    """Holds the mind's records as they were before each move that the chart may yet disown."""

    def __init__(self, chart: "Chart", mind: "Mind") -> None:
        self._chart, self._mind = chart, mind
        self._before = {}  # type: dict[int, dict[str, Any]]  # By the chart's count of moves.
        self.pending = []  # type: list[tuple[str, Any]]  # Records still to be put back.

    def before_lesson(self, place: str, action: str, outcome: str) -> None:
        self._hold("e:" + place, "e:" + outcome, "e:" + place + "|" + action)

    def before_note(self, key: str) -> None:
        self._hold("n:" + key)

    def note(self, key: str, value: "Any") -> None:
        self.before_note(key)
        self._mind.notes.put(key, value)

    def _hold(self, *keys: str) -> None:
        moves = self._chart.moves
        if moves not in self._before:
            self._drop_old()
            self._before[moves] = {}
        records = self._before[moves]
        for key in keys:
            if key not in records:
                records[key] = self._mind.record(key)

    def _drop_old(self) -> None:
        since = self._chart.suspect_since
        self._before = {moves: held for moves, held in self._before.items() if moves >= since}

    def is_sure_of(self, note: str) -> bool:
        return not any("n:" + note in records for records in self._before.values())

    def confirm(self) -> None:
        """The robot is where it thinks, so all that it has learned stands."""
        self._before = {}
        self._chart.confirm()

    def take_back(self) -> None:
        """The robot was not where it thought."""
        self._drop_old()
        earliest = {}  # type: dict[str, Any]
        for moves in sorted(self._before, reverse=True):
            earliest.update(self._before[moves])
        self._mind.put_back({key: earliest.pop(key) for key in list(earliest) if key[0] == "n"})
        moves_first = sorted(earliest, key=lambda key: ("|" not in key, key))
        self.pending += [(key, earliest[key]) for key in moves_first]
        self._chart.take_back()
        self._before = {}

    def undo(self, most: int) -> None:
        """Put back up to `most` of the pending records."""
        self._mind.put_back(dict(self.pending[:most]))
        del self.pending[:most]
