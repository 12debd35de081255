"""What both the link and the log work out from the robot's events."""

from animat.hints import Any

#: After an event of one of these kinds, the controller's status may be another.
CHANGE_STATUS = ("task", "setting", "forgot", "state", "prompt", "trial", "fault", "offers")


class Tally:
    """`counts` go into the telemetry."""

    def __init__(self) -> None:
        self.counts = {"moves": 0, "reached": 0, "rewards": 0}

    def note(self, event: "dict[str, Any]") -> None:
        kind = event["kind"]
        if kind == "decision":
            self.counts["moves"] += 1
        elif kind == "outcome":
            self.counts["rewards"] += 1
        elif kind == "goal" and event["what"] == "reached":
            self.counts["reached"] += 1
