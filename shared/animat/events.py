"""What has happened, for onlookers (docs/telemetry.md)."""

from animat.hints import Any

_KEPT = 10000  # Of those that nobody takes, so many of the first and of the last are kept.


class Events:
    """Each is stamped with `t`, the run's clock. `pending` holds them, oldest first."""

    def __init__(self) -> None:
        self.t = 0.0
        self.pending = []  # type: list[dict[str, Any]]

    def emit(self, kind: str, **fields: "Any") -> None:
        self.pending.append(dict(fields, t=round(self.t, 2), kind=kind))
        del self.pending[_KEPT:-_KEPT]

    def notify(self, text: str) -> None:
        self.emit("notice", text=text)

    def take(self) -> "list[dict[str, Any]]":
        taken, self.pending = self.pending, []
        return taken
