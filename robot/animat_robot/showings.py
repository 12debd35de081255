"""Turns what the readers report into showings: one showing is one cue."""

from animat.hints import Sequence

#: A tag is gone after this long unseen. The slowest reader answers twice a second, and a resting
#: tag may miss every second poll.
GONE_AFTER_S = 1.2


class Showings:
    def __init__(self) -> None:
        self._last_seen = {}  # type: dict[str, float]

    def new(self, tag_ids: "Sequence[str]", t: float) -> "list[str]":
        """Those of the tags in view now that have just arrived."""
        self._last_seen = {
            tag_id: seen for tag_id, seen in self._last_seen.items() if t - seen <= GONE_AFTER_S
        }
        arrived = sorted(set(tag_ids).difference(self._last_seen))
        self._last_seen.update(dict.fromkeys(tag_ids, t))
        return arrived
