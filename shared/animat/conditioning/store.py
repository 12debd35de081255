"""Everything learned, within fixed bounds. It is held as the records in which it is saved.

A record has a kind and names, such as "link" and ("food", "bell"), which make its key:
`link:food|bell`. A list or dict inside a record is replaced, and never changed in place.
"""

from animat.hints import Elements, Record

MAX_OUTCOMES = 64
MAX_PATTERNS = 64
MAX_ERRORS = 256

#: Stands for every outcome that has not come yet. A cue that was followed by nothing was not
#: followed by those either, so a new outcome's links begin as copies of the links to this one.
UNMET = ""


def key_of(kind: str, names: "Elements") -> str:
    return kind + ":" + "|".join([name.replace("%", "%25").replace("|", "%7C") for name in names])


def parts_of(key: str) -> "tuple[str, Elements]":
    kind, _, text = key.partition(":")
    names = text.split("|")
    if "%" in text:
        names = [name.replace("%7C", "|").replace("%25", "%") for name in names]
    return kind, tuple(names)


def blank(kind: str, names: "Elements") -> "Record":
    """A record of which nothing is known yet. Its `at` is when it was last used."""
    if kind == "outcome":
        return {"outcome": names[0], "at": 0.0, "awaited": False}
    if kind == "cue":  # Of one cue, or of a pattern of several that acts as one.
        return {"cues": list(names), "at": 0.0}
    values = {"link": {"h1": 0.0, "h2": 0.0}, "error": {"mean": 0.0}}[kind]
    return dict(values, outcome=names[0], cues=list(names[1:]), at=0.0)


class Store:
    def __init__(self) -> None:
        kinds = ("cue", "outcome", "link", "error")
        self.tables = {kind: {} for kind in kinds}  # type: dict[str, dict[Elements, Record]]
        self.links, self.outcomes = self.tables["link"], self.tables["outcome"]
        self.patterns = set()  # type: set[Elements]  # The "cue" records that have several names.
        self.changed = set()  # type: set[tuple[str, Elements]]
        self.copied = set()  # type: set[tuple[str, Elements]]  # A copy elsewhere may hold these.
        # If this is set, it is given the old value of each record before that changes.
        self.journal = None  # type: dict[tuple[str, Elements], Record | None] | None

    def awaited(self) -> "list[str]":
        return sorted([name for (name,), outcome in self.outcomes.items() if outcome["awaited"]])

    def find_link(self, cues: "Elements", outcome: str) -> "Record | None":
        """The link to read, if anything is known."""
        link = self.links.get((outcome, *cues))
        if link is None:
            known = self.outcomes.get((outcome,))
            if known is None or known["awaited"]:
                return self.links.get((UNMET, *cues))
        return link

    def write_link(self, cues: "Elements", outcome: str, at: float) -> "Record":
        unit, names = self.tables["cue"].get(cues), (outcome, *cues)
        if unit is None or unit["at"] < at:
            self.write("cue", cues, at)
        if names not in self.links:
            self.put("link", names, self.find_link(cues, outcome) or blank("link", names))
        return self.write("link", names)

    def write(self, kind: str, names: "Elements", at: float = 0.0) -> "Record":
        """The record to change, new if need be."""
        table = self.tables[kind]
        if names not in table:
            self.put(kind, names, blank(kind, names))
        self._will_change(kind, names)
        record = table[names]
        if at > record["at"]:
            record["at"] = at
        return record

    def put(self, kind: str, names: "Elements", record: "Record | None") -> None:
        """Store a copy of a record under these names. None removes it."""
        self._will_change(kind, names)
        if kind == "cue" and len(names) > 1:
            (self.patterns.add if record else self.patterns.discard)(names)
        if record:
            self.tables[kind][names] = copy = dict(record)
            if kind == "link":
                copy["outcome"] = names[0]
        else:
            self.tables[kind].pop(names, None)
            if (kind, names) not in self.copied:
                self.changed.discard((kind, names))

    def put_all(self, records: "dict[tuple[str, Elements], Record | None]") -> None:
        for (kind, names), record in records.items():
            self.put(kind, names, record)

    def _will_change(self, kind: str, names: "Elements") -> None:
        parts = kind, names
        self.changed.add(parts)
        if self.journal is not None and parts not in self.journal:
            old = self.tables[kind].get(names)
            self.journal[parts] = old and old.copy()

    def trim(self, max_cues: int) -> None:
        """Forget whatever is over the bounds. A tenth more goes, so that this is seldom done."""
        units, errors = self.tables["cue"], self.tables["error"]
        if len(units) - len(self.patterns) > max_cues:
            self._forget_weakest([unit for unit in units if len(unit) == 1], max_cues)
        if len(self.patterns) > MAX_PATTERNS:
            self._forget_weakest(list(self.patterns), MAX_PATTERNS)
        if len(errors) > MAX_ERRORS:
            for names in self._by_age("error", list(errors))[: -MAX_ERRORS * 9 // 10]:
                self.put("error", names, None)
        if len(self.outcomes) > MAX_OUTCOMES:
            for outcome in self._by_age("outcome", list(self.outcomes))[:-MAX_OUTCOMES]:
                self.put("outcome", outcome, None)
                for unit in units:
                    self.put("link", outcome + unit, None)

    def _by_age(self, kind: str, names: "list[Elements]") -> "list[Elements]":
        return [each for _, each in sorted([(self.tables[kind][n]["at"], n) for n in names])]

    def _forget_weakest(self, units: "list[Elements]", limit: int) -> None:
        """Those that predict least go. The newer half is spared: it has had no time to learn."""
        outcomes, count = [(UNMET,), *self.outcomes], len(units) - limit + limit // 10

        def strength(unit: "Elements") -> float:
            links = filter(None, [self.links.get(outcome + unit) for outcome in outcomes])
            return round(max([0.0] + [max(k["h1"], k["h2"], k.get("saved", 0)) for k in links]), 1)

        older = self._by_age("cue", units)[: max(count, len(units) // 2)]
        for unit in sorted(older, key=strength)[:count]:
            self.put("cue", unit, None)
            for outcome in outcomes:
                self.put("link", outcome + unit, None)
