"""What has been learned, as records. This is the one stored form.

    "SIGN"         the sign's marks, as a dict that leaves out those which are not set
    "SIGN|ACTION"  [tries, stays, last tried, [link, ...]], where each link is
                   [outcome, delay, Cm, hits, misses, failures, guessed, proven]
    "|heeded"      the elements that are never incidental

SIGN and outcome are keys as `paper.hypotheses` describes them.
"""

from animat import checks
from animat.expectancy.extensions.advice import Advice
from animat.expectancy.extensions.common import HEEDED
from animat.expectancy.paper.hypotheses import Link, Option, Sign
from animat.hints import Any, Mapping
from animat.memory.records import Recorded

LARGEST = 1e15


class Memory(Recorded):
    def __init__(self, model: "Advice") -> None:
        self._model = model
        self._dormant = {}  # type: dict[str, Any]  # Records of actions that the agent has not got.

    def _ready(self, for_change: bool = True) -> "Advice":
        """The model, with any work that was put off done. A change makes its plan out of date."""
        model = self._model
        while model.chores:
            for _ in model.chores[0]:
                pass
            del model.chores[0]
        if for_change:
            model.planning = None
        return model

    def _key(self, part: "Option | Sign | str") -> str:
        if isinstance(part, Option):
            return part.context.key + "|" + self._model.action_keys[part.action]
        return part if isinstance(part, str) else part.key

    def _option(self, key: str) -> Option:
        context, _, action = key.partition("|")
        return self._model.signs[context].options[self._model.action_keys.index(action)]

    def record_keys(self) -> "list[str]":
        self._model.copied = True
        keys = [HEEDED] if self._model.heeded else []
        for sign in self._model.sorted_signs():
            keys.append(sign.key)
            keys += [self._key(o) for o in sign.options if o.links or o.tries or o.last_tried]
        return keys + sorted(self._dormant)

    def record(self, key: str) -> "Any":
        if key == HEEDED:
            return sorted(self._model.heeded) or None
        if "|" not in key:
            sign = self._model.signs.get(key)
            return sign and (dict(sign.marks, aside=True) if sign.aside else dict(sign.marks))
        try:
            option = self._option(key)
        except (KeyError, ValueError):
            return self._dormant.get(key)
        links = [
            [k.outcome.key, k.delay, k.cm, k.hits, k.misses, k.failures, +k.guessed, +k.proven]
            for k in option.links
        ]
        used = links or option.tries or option.last_tried
        return [option.tries, option.stays, option.last_tried, links] if used else None

    def take_changes(self) -> "list[str]":
        model = self._model
        model.copied = True
        if not model.changed:  # As on nearly every tick.
            return []
        changed, model.changed = model.changed, set()
        return sorted(set(map(self._key, changed)))

    def _restore(self, records: "Mapping[str, Any]") -> "list[Link]":
        """Add what the records say, and give the links. The brick waits for this at every start."""
        model, key, links = self._model, None, []  # type: Advice, Any, list[Link]
        signs, actions = model.signs, {name: index for index, name in enumerate(model.action_keys)}
        try:
            # Signs come first, as a link depends on what kind of sign its outcome is.
            for key in sorted(sorted(records.keys()), key=lambda each: "|" in each):
                context, bar, action = key.partition("|")
                if key == HEEDED:
                    model.heeded = set(checks.names(records[key], "sign", 0))
                elif not bar:
                    self._restore_sign(model.sign(key), records[key])
                elif action in actions:
                    sign = signs[context] if context in signs else model.sign(context)
                    self._restore_option(sign.options[actions[action]], records[key], links)
                else:
                    self._dormant[key] = records[key]
        except checks.NONSENSE:
            raise checks.damaged("expectancy", ValueError("see record {!r}".format(key))) from None
        return links

    def _restore_sign(self, sign: Sign, record: "Any") -> None:
        marks = sign.marks = {name: value for name, value in record.items() if value}
        if marks.pop("aside", False) != sign.aside:
            self._model.set_aside(sign, not sign.aside)
        if "endings" in marks:
            marks["endings"] = int(checks.number(marks["endings"], "endings", 0, LARGEST))
        if "qualifiers" in marks:
            marks["qualifiers"] = [checks.name(name, "sign", 0) for name in marks["qualifiers"]]
            if set(marks["qualifiers"]).intersection(sign.elements):
                raise ValueError(record)

    def _restore_option(self, option: Option, record: "Any", links: "list[Link]") -> None:
        model = self._model
        tries, stays, last_tried, rows = record
        if not (0 <= stays <= tries < LARGEST and 0 <= last_tried < LARGEST):
            raise ValueError(record)
        option.tries, option.stays, option.last_tried = int(tries), int(stays), last_tried
        if last_tried > model.now:
            model.now = int(last_tried)
        for outcome, delay, cm, hits, misses, failures, guessed, proven in rows:
            counts = 0.0 <= hits < LARGEST and 0.0 <= misses < LARGEST and 0 <= failures < LARGEST
            if "|" in outcome or not (counts and 1 <= delay <= 100 and 0.0 <= cm <= 1.0):
                raise ValueError(record)
            sign = model.signs[outcome] if outcome in model.signs else model.sign(outcome)
            link = Link(option, sign, delay, cm)
            link.hits, link.misses, link.failures = hits, misses, failures
            link.guessed, link.proven = guessed == 1, proven == 1
            links.append(link)

    def _load(self, records: "Mapping[str, Any]") -> None:
        """Take in records of options that are untried so far, all at once."""
        model, links = self._model, self._restore(records)
        for link in links:
            link.option.links.append(link)
            link.outcome.incoming.append(link)
        model.link_count += len(links)
        model.full = model.link_count >= model.settings.max_links
        model.update_costs()
        model.__class__ = model.forms[1]  # Every extension must see the links.
        model.resume(links if len(links) == model.link_count else model.links())

    def put_back(self, records: "Mapping[str, Any]") -> None:
        """Undo what has been learned under these keys since `record` gave these values."""
        model = self._ready()
        model.interrupt()
        model.doubt_experience()
        model.wake()
        for key in sorted(records):
            self._dormant.pop(key, None)
            if "|" in key and self.record(key) is not None and key != HEEDED:
                model.forget(self._option(key))
        for old in self._restore({k: v for k, v in records.items() if v is not None}):
            link = model.add_link(old.option, old.outcome, old.delay, old.cm)
            for name in ("hits", "misses", "failures", "guessed", "proven"):
                setattr(link, name, getattr(old, name))
        gone = [key for key in sorted(records) if records[key] is None]
        model.heeded = set() if HEEDED in gone else model.heeded
        model.remove_signs([model.signs[key] for key in gone if key in model.signs])
        model.changed.update(records)
