"""What has been learned, as records.

    "SIGN"         the sign's flags, as a dict that leaves out those which are not set
    "SIGN|ACTION"  [tries, stays, last tried, [link, ...]], where each link is
                   [outcome, delay, Cm, hits, misses, failures, guessed, proven]
    "|heeded"      the elements that are never incidental

SIGN and outcome are keys as `network` describes them.
"""

from animat.errors import AnimatError
from animat.expectancy.network import Sign

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from animat.expectancy.network import Option
    from animat.expectancy.perception import Perception
    from animat.expectancy.store import Store

HEEDED = "|heeded"
LARGEST = 1e15
MALFORMED = (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError)


def number(value: "Any", low: float = 0, high: float = LARGEST) -> float:
    if not low <= value <= high:
        raise ValueError(value)
    return float(value)


def texts(values: "Any") -> "tuple[str, ...]":
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError(values)
    return tuple(values)


class Memory:
    def __init__(self, store: "Store", perception: "Perception") -> None:
        self._store = store
        self._perception = perception
        self._heeded_count = 0  # When changes were last taken.

    def key(self, part: "Option | Sign") -> str:
        if isinstance(part, Sign):
            return part.key
        return part.context.key + "|" + self._store.action_keys[part.action]

    def option(self, key: str) -> "Option":
        context, _, action = key.partition("|")
        return self._store.signs[context].options[self._store.action_keys.index(action)]

    def record_keys(self) -> "list[str]":
        self._store.copied = True
        keys = [HEEDED] if self._perception.heeded else []
        for sign in self._store.sorted_signs():
            keys.append(sign.key)
            keys += [self.key(option) for option in sign.options if _has_record(option)]
        return keys

    def record(self, key: str) -> "Any":
        if key == HEEDED:
            return sorted(self._perception.heeded) or None
        try:
            return (
                _option_record(self.option(key)) if "|" in key else _flags(self._store.signs[key])
            )
        except (KeyError, ValueError):
            return None

    def take_changes(self) -> "list[str]":
        store, keys = self._store, []
        store.copied = True
        if store.changed:
            keys = sorted({self.key(part) for part in store.changed})
            store.changed.clear()
        if self._heeded_count != len(self._perception.heeded):
            self._heeded_count = len(self._perception.heeded)
            keys = sorted([*keys, HEEDED])
        return keys

    def restore(self, records: "Mapping[str, Any]") -> None:
        """Fill an empty store. The brick waits for this at every start, so it makes few calls."""
        store, key = self._store, None
        signs, actions = store.signs, {name: index for index, name in enumerate(store.action_keys)}
        try:
            # Signs come first, as a link depends on what kind of sign its outcome is.
            for key in sorted([key for key in records if "|" not in key]):
                self._restore_sign(store.sign(key), records[key])
            for key, record in records.items():
                context, bar, action = key.partition("|")
                if key == HEEDED:
                    self._perception.heeded = set(texts(record))
                elif bar:
                    sign = signs[context] if context in signs else store.sign(context)
                    _restore_option(store, sign.options[actions[action]], record)
        except MALFORMED:
            message = "The memory's record {!r:.80} makes no sense. Restore a copy, or reset it."
            raise AnimatError(message.format(key)) from None
        store.changed.clear()
        store.copied = True
        self._heeded_count = len(self._perception.heeded)

    def put_back(self, records: "Mapping[str, Any]") -> None:
        """Return options to earlier records, and remove the signs that then had none."""
        store = self._store
        for key in sorted(records):
            if "|" in key and key.partition("|")[0] in store.signs:
                option = self.option(key)
                store.forget(option)
                if records[key] is not None:
                    _restore_option(store, option, records[key])
        for key in sorted(records):
            if records[key] is None and key in store.signs:
                store.remove_sign(store.signs[key])

    def _restore_sign(self, sign: Sign, flags: "Any") -> None:
        if flags == {"visited": True}:
            sign.visited = True
            return
        sign.visited = bool(flags.get("visited"))
        sign.ambiguous = bool(flags.get("ambiguous"))
        sign.aside = bool(flags.get("aside"))
        if sign.aside and len(sign.elements) > 1:
            self._perception.conjunctions.append(sign)
        sign.endings = int(number(flags.get("endings", 0)))
        sign.qualifiers = texts(flags.get("qualifiers", []))
        if set(sign.qualifiers).intersection(sign.elements):
            raise ValueError(sign.qualifiers)


def _restore_option(store: "Store", option: "Option", record: "Any") -> None:
    tries, stays, last_tried, links = record
    if not (0 <= stays <= tries < LARGEST and 0 <= last_tried < LARGEST):
        raise ValueError(record)
    option.tries, option.stays, option.last_tried = tries, stays, last_tried
    if last_tried > store.now:
        store.now = int(last_tried)
    signs = store.signs
    for outcome, delay, cm, hits, misses, failures, guessed, proven in links:
        counts = 0.0 <= hits < LARGEST and 0.0 <= misses < LARGEST and 0 <= failures < LARGEST
        if "|" in outcome or not (counts and 1 <= delay <= 100 and 0.0 <= cm <= 1.0):
            raise ValueError(record)
        sign = signs[outcome] if outcome in signs else store.sign(outcome)
        link = store.add_link(option, sign, delay, cm)
        link.hits = hits
        if misses or failures or guessed:
            link.misses, link.failures, link.guessed = misses, failures, guessed == 1
        if proven:
            link.proven = proven == 1


def _flags(sign: Sign) -> "dict[str, Any]":
    flags = {
        "visited": sign.visited,
        "ambiguous": sign.ambiguous,
        "aside": sign.aside,
        "endings": sign.endings,
        "qualifiers": list(sign.qualifiers),
    }
    return {name: value for name, value in flags.items() if value}


def _has_record(option: "Option") -> bool:
    return bool(option.links or option.tries or option.last_tried)


def _option_record(option: "Option") -> "list[Any] | None":
    links = [
        [k.outcome.key, k.delay, k.cm, k.hits, k.misses, k.failures, int(k.guessed), int(k.proven)]
        for k in option.links
    ]
    return [option.tries, option.stays, option.last_tried, links] if _has_record(option) else None
