"""Keeps avoidance open to evidence."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.memory.records import Notes


class Doubt:
    """An avoided outcome is never met, so it teaches nothing. Now and then it is put to the test.

    Testing goes on until the outcome is met again, or is no longer expected.
    """

    def __init__(self, notes: "Notes", outcome: str, every: int) -> None:
        self._notes = notes
        self._key = "avoided:" + outcome
        self._every = every

    def avoids(self) -> bool:
        """Whether to avoid the announced outcome this time, rather than test it."""
        avoided = self._notes.record(self._key) or 0
        if avoided >= self._every - 1:
            return False
        self._notes.put(self._key, avoided + 1)
        return True

    def confirm(self) -> None:
        """The outcome was met."""
        self._notes.put(self._key, None)
