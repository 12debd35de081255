"""The present instant, within which the order of events means nothing.

An outcome is learned from at once. If a cue then comes at the same time, that lesson is taken back
and given again, as though the cue had come first.
"""

from animat.conditioning import checks
from animat.conditioning.departures import Patterns
from animat.conditioning.links import Link
from animat.conditioning.traces import Traces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from animat.conditioning.network import Network


class Checkpoint:
    """How things stood before the outcomes of this instant."""

    def __init__(self, traces: Traces, patterns: Patterns) -> None:
        self._traces = traces.dump()
        self._errors = patterns.dump()
        self.links = {}  # type: dict[str, Any]  # The old record of each that changed, or None.

    def undo(self, network: "Network") -> Traces:
        """Put the network back, and give the traces as they were."""
        network.store.revert(self.links)
        network.patterns, traces = Patterns(), Traces()
        network.patterns.restore(self._errors)
        traces.restore(self._traces)
        return traces

    def dump(self) -> "list[Any]":
        return [self._traces, self._errors, dict(self.links)]

    @classmethod
    def load(cls, dumped: "list[Any]") -> "Checkpoint":
        traces, patterns = Traces(), Patterns()
        traces.restore(dumped[0])
        patterns.restore(dumped[1])
        checkpoint = cls(traces, patterns)
        for key, record in dumped[2].items():
            if record is not None:  # Refuse nonsense now, and not when it is put back.
                Link(tuple(checks.names(record["cues"])), "").restore(record)
            checkpoint.links[key] = record
        return checkpoint
