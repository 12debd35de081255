"""Everything learned, within fixed bounds, and as records."""

from animat.conditioning import checks
from animat.conditioning.links import Link, Outcome, Unit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

MAX_OUTCOMES = 64
MAX_PATTERNS = 64

#: Stands for every outcome that has not come yet. A cue that was followed by nothing was not
#: followed by those either, so a new outcome's links begin as copies of the links to this one.
UNMET = ""


class Store:
    def __init__(self) -> None:
        self.cues = {}  # type: dict[tuple[str, ...], Unit]
        self.patterns = {}  # type: dict[tuple[str, ...], Unit]
        self.outcomes = {}  # type: dict[str, Outcome]
        self.by_key = {}  # type: dict[str, Link | Unit | Outcome]
        self.changed = set()  # type: set[str]
        self._copied = set()  # type: set[str]  # The keys that a copy of the records may hold.
        self.journal = None  # type: dict[str, Any] | None  # If set, gets what `revert` needs.

    def find(self, cue: str, outcome: str) -> "Link | None":
        """The link to read, if anything is known."""
        unit = self.cues.get((cue,))
        return (unit.links.get(outcome) or self._inherited(unit, outcome)) if unit else None

    def _inherited(self, unit: Unit, outcome: str) -> "Link | None":
        known = self.outcomes.get(outcome)
        return unit.links.get(UNMET) if known is None or known.awaited else None

    def matching(self, cues: "list[str]", outcome: str) -> "list[Link]":
        """The links of the patterns that are complete among these cues."""
        if len(cues) < 2 or not self.patterns:
            return []
        complete = sorted(filter(set(cues).issuperset, self.patterns))
        units = [self.patterns[pattern] for pattern in complete]
        return [unit.links[outcome] for unit in units if outcome in unit.links]

    # Each of these three gives something to write to, new if need be.

    def unit(self, cues: "tuple[str, ...]", at: float) -> Unit:
        units = self.cues if len(cues) == 1 else self.patterns
        unit = units.get(cues)
        if unit is None:
            unit = units[cues] = Unit(cues)
            self.by_key[unit.key] = unit
        unit.at = max(unit.at, at)
        self.changed.add(unit.key)
        return unit

    def link(self, cues: "tuple[str, ...]", outcome: str, at: float) -> Link:
        unit = self.unit(cues, at)
        link = unit.links.get(outcome)
        if link is None:
            link = unit.links[outcome] = Link(cues, outcome)
            self.by_key[link.key] = link
            inherited = self._inherited(unit, outcome)
            if inherited:
                link.restore(inherited.record())
            if self.journal is not None:
                self.journal.setdefault(link.key, None)
        self.will_change(link)
        return link

    def outcome(self, name: str, at: float, awaited: bool) -> Outcome:
        outcome = self.outcomes.get(name)
        if outcome is None:
            outcome = self.outcomes[name] = Outcome(name)
            self.by_key[outcome.key] = outcome
        outcome.at = max(outcome.at, at)
        outcome.awaited = outcome.awaited or awaited
        self.changed.add(outcome.key)
        return outcome

    def will_change(self, link: Link) -> None:
        self.changed.add(link.key)
        if self.journal is not None and link.key not in self.journal:
            self.journal[link.key] = link.record()

    # Forgetting

    def revert(self, journal: "dict[str, Any]") -> None:
        """Put links back as the journal has them, and remove those that were new."""
        for key, record in journal.items():
            link = self.by_key.get(key)
            if not isinstance(link, Link):
                continue  # It has been forgotten since.
            if record is not None:
                link.restore(record)
                self.changed.add(key)
                continue
            unit = (self.cues if len(link.cues) == 1 else self.patterns)[link.cues]
            self._drop(unit.links.pop(link.outcome).key)
            if len(unit.cues) > 1 and not unit.links:
                self._drop(self.patterns.pop(unit.cues).key)

    def trim(self, max_cues: int) -> None:
        """Forget whatever is over the bounds."""
        for units, limit in ((self.cues, max_cues), (self.patterns, MAX_PATTERNS)):
            if len(units) > limit:
                # A tenth more goes than must, so that the search is seldom made.
                for unit in _least_useful(list(units.values()), len(units) - limit + limit // 10):
                    del units[unit.cues]
                    self._drop(unit.key, *(link.key for link in unit.links.values()))
        while len(self.outcomes) > MAX_OUTCOMES:
            stalest = min(self.outcomes.values(), key=lambda outcome: (outcome.at, outcome.name))
            self._drop(self.outcomes.pop(stalest.name).key)
            for unit in list(self.cues.values()) + list(self.patterns.values()):
                if stalest.name in unit.links:
                    self._drop(unit.links.pop(stalest.name).key)

    def _drop(self, *keys: str) -> None:
        for key in keys:
            del self.by_key[key]
            (self.changed.add if key in self._copied else self.changed.discard)(key)

    # Records

    def record(self, key: str) -> "Any":
        if key not in self.by_key:
            return None
        self._copied.add(key)
        return self.by_key[key].record()

    def take_changes(self) -> "list[str]":
        if not self.changed:
            return []
        changed, self.changed = sorted(self.changed), set()
        for key in changed:
            (self._copied.add if key in self.by_key else self._copied.discard)(key)
        return changed

    def restore(self, records: "Mapping[str, Any]") -> float:
        """Take in records, which may be of mixed age. Gives the latest time in them."""
        latest = 0.0
        for key in sorted(records):
            record = records[key]
            at = checks.seconds(record["at"])
            latest = max(latest, at)
            if key.startswith("outcome:"):
                self.outcome(checks.name(record["outcome"]), at, bool(record["awaited"]))
                continue
            cues = tuple(checks.names(record["cues"]))
            checks.name(cues[0])
            if key.startswith("cue:"):
                self.unit(cues, at).evokes.restore(record["evokes"])
                continue
            outcome = record["outcome"]
            if outcome != UNMET:
                self.outcome(checks.name(outcome), 0.0, False)
            self.link(cues, outcome, 0.0).restore(record)
        self.take_changes()
        return latest


def _least_useful(units: "list[Unit]", count: int) -> "list[Unit]":
    """Those that predict least. The newer half is spared: it has had no time to learn."""
    units.sort(key=lambda unit: (unit.at, unit.cues))
    older = units[: max(count, len(units) // 2)]
    return sorted(older, key=_strength)[:count]


def _strength(unit: Unit) -> float:
    links = unit.links.values()
    return round(max([0.0] + [max(link.h1, link.h2, link.saved) for link in links]), 1)
