"""What has been learned, as records. This is the one stored form.

    "SIGN"         the sign's marks, as a dict that leaves out those which are not set
    "SIGN|ACTION"  [tries, stays, last tried, [link, ...]], where each link is
                   [outcome, delay, Cm, hits, misses, failures, guessed, proven],
                   and in the default preset, unless it is plain, its prizes and its reward
    "||NAME"       a fact of no one sign, as `default.contexts` lists them

SIGN and outcome are keys as `hypotheses` describes them.
"""

from animat import checks
from animat.expectancy.hypotheses import Link, Option, Sign
from animat.expectancy.network import Network
from animat.hints import Any, Mapping
from animat.memory.migration import joint_links

LARGEST = 1e15


class Records:
    def __init__(self, network: Network, joint: bool) -> None:
        self.network = network
        self.joint = joint  # A link stands for a whole outcome, as in the default preset.
        self.dormant = {}  # type: dict[str, Any]  # Records of actions that the agent has not got.

    def _key(self, part: "Option | Sign | str") -> str:
        if isinstance(part, Option):
            return part.context.key + "|" + self.network.action_keys[part.action]
        return part if isinstance(part, str) else part.key

    def option(self, key: str) -> "Option | None":
        context, bar, action = key.partition("|")
        if bar and context in self.network.signs and action in self.network.action_keys:
            return self.network.signs[context].options[self.network.action_keys.index(action)]
        return None

    def all_keys(self) -> "list[str]":
        keys = sorted(self.network.facts)
        for sign in self.network.sorted_signs():
            keys.append(sign.key)
            keys += [self._key(o) for o in sign.options if o.links or o.tries or o.last_tried]
        return keys + sorted(self.dormant)

    def get(self, key: str) -> "Any":
        if key in self.network.signs:
            return dict(self.network.signs[key].marks)
        option = self.option(key)
        if option is None:
            return self.network.facts.get(key, self.dormant.get(key))
        trivial = all(k.cm == 1 and not (k.prizes or k.reward) for k in option.links)
        links = [
            [k.outcome.key, k.delay, k.cm, k.hits, k.misses, k.failures, +k.guessed, +k.proven]
            + (
                [list(k.prizes), k.reward]
                if (self.joint and not trivial) or k.prizes or k.reward
                else []
            )
            for k in option.links
        ]
        used = links or option.tries or option.last_tried
        return [option.tries, option.stays, option.last_tried, links] if used else None

    def take_changes(self) -> "list[str]":
        changed, self.network.changed = self.network.changed, set()
        return sorted(set(map(self._key, changed)))

    def open(self, records: "Mapping[str, Any]") -> "set[Any]":
        """Begin with these records. Gives the keys that had to be brought up to date."""
        try:
            changes = joint_links(records) if self.joint else {}
        except checks.NONSENSE as error:
            raise checks.damaged("expectancy", error) from None
        self.load({k: v for k, v in dict(records, **changes).items() if v is not None})
        return set(changes)

    def load(self, records: "Mapping[str, Any]") -> "list[Option]":
        """Add what the records say, and give the options. The brick waits for it at each start."""
        network, key, options = self.network, None, []  # type: Network, Any, list[Option]
        signs, actions = network.signs, {name: a for a, name in enumerate(network.action_keys)}
        try:
            for key in sorted(records):
                context, bar, action = key.partition("|")
                if not bar:
                    marks = {name: value for name, value in records[key].items() if value}
                    sign = network.sign(key)
                    sign.marks = _checked(marks, sign)
                elif action in actions:
                    sign = signs[context] if context in signs else network.sign(context)
                    options.append(sign.options[actions[action]])
                    self._load_option(options[-1], records[key])
                else:
                    if key.startswith("||"):
                        network.facts[key] = _checked_fact(key, records[key])
                    else:
                        self.dormant[key] = records[key]
        except checks.NONSENSE:
            raise checks.damaged("expectancy", ValueError("see record {!r}".format(key))) from None
        network.full = not network.has_room()
        network.version += 1
        return options

    def _load_option(self, option: Option, record: "Any") -> None:
        network = self.network
        tries, stays, last_tried, rows = record
        if not (0 <= stays <= tries < LARGEST and 0 <= last_tried < LARGEST):
            raise ValueError(record)
        option.tries, option.stays, option.last_tried = int(tries), int(stays), last_tried
        if last_tried > network.now:
            network.now = int(last_tried)
        for outcome, delay, cm, hits, misses, failures, guessed, proven, *joint in rows:
            counts = 0.0 <= hits < LARGEST and 0.0 <= misses < LARGEST and 0 <= failures < LARGEST
            if "|" in outcome or not (counts and 1 <= delay <= 100 and 0.0 <= cm <= 1.0):
                raise ValueError(record)
            sign = network.signs[outcome] if outcome in network.signs else network.sign(outcome)
            link = Link(option, sign, delay, cm)
            link.hits, link.misses, link.failures = hits, misses, failures
            link.guessed, link.proven = guessed == 1, proven == 1
            if any(joint):
                link.prizes = tuple(checks.names(joint[0], "sign", 0))
                link.reward = checks.number(joint[1], "A reward", -LARGEST, LARGEST)
                network.prized.update([link] if link.prizes else [])
            option.links.append(link)
            sign.incoming.append(link)
        network.link_count += len(rows)

    def put_back(self, records: "Mapping[str, Any]") -> "list[Option]":
        network = self.network
        for key in sorted(records):
            self.dormant.pop(key, None)
            network.facts.pop(key, None)
            for option in filter(None, [self.option(key)]):
                network.forget(option)
        options = self.load({key: value for key, value in records.items() if value is not None})
        for option in options:
            network.disturb(option.context)
        gone = [key for key in sorted(records) if records[key] is None and key in network.signs]
        network.remove_signs([network.signs[key] for key in gone])
        network.changed.update(records)
        return options


def _checked(marks: "dict[str, Any]", sign: Sign) -> "dict[str, Any]":
    for name in ("endings", "ambiguous"):
        if name in marks:
            marks[name] = max(int(checks.number(+marks[name], name, 0, LARGEST)), 1)
    checks.number(marks.get("window", 1), "window", 1, LARGEST)
    if marks.get("drifts", True) is not True:
        checks.names(marks["drifts"], "action", 0)
    if "qualifiers" in marks:
        marks["qualifiers"] = [checks.name(name, "sign", 0) for name in marks["qualifiers"]]
        if set(marks["qualifiers"]).intersection(sign.elements):
            raise ValueError(marks)
    return marks


def _checked_fact(key: str, fact: "Any") -> "Any":
    if key == "||width":
        return checks.whole(fact, "width", 1, LARGEST)
    if not all(isinstance(name, str) for name in fact):
        raise ValueError(fact)
    return fact
