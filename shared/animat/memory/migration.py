"""Brings up to date the notes of 0.2.0, and the agents of 0.2.0 and 0.3.0."""

from animat import checks
from animat.hints import Any, Mapping
from animat.memory.records import Notes

_TRICKS = ("spin", "back up", "come", "wiggle", "beep")  # Their counts were kept in this order.
_AVOIDED = "avoided:"


def migrate(notes: "Notes") -> None:
    """The old notes are removed, so this changes nothing the second time."""
    doubts = [
        [command, {trick: count for trick, count in zip(_TRICKS, counts) if count}]
        for command, counts in notes.record("commands") or []
    ]
    notes.put("commands", None)
    for key in notes.keys_from(_AVOIDED):
        doubts.append([key[len(_AVOIDED) :], {"": notes.record(key)}])
        notes.put(key, None)
    if doubts:
        notes.put("doubts", doubts)
    if notes.record("feeder"):
        notes.put("sources", {"food": notes.record("feeder")})
        notes.put("feeder", None)


def state_from_version_1(dump: "Any") -> "dict[str, Any]":
    """What was under way in an agent's dump of version 1, in the form of version 2."""
    actions = [name for name, _ in dump["actions"]]

    def option(key: str) -> "list[Any]":
        context, _, action = key.partition("|")
        return ["Option", context, actions.index(unquote(action))]

    def link(name: "Any") -> "Any":
        return name and ["Link", option(name[0]), int(name[1])]

    def goal(fields: "Any") -> "list[Any]":
        elements = checks.names(fields["elements"], "sign", 0)
        numbers = ("priority", "rests", "rest_steps", "rest_began", "cost_at_break")
        pairs = [[name, checks.number(fields[name], name, 0, 1e300)] for name in numbers]
        pairs += [
            ["vbp", fields["vbp"] and float(fields["vbp"])],
            ["resting", bool(fields["resting"])],
        ]
        named = [
            ["elements", ["tuple", *elements]],
            ["name", " & ".join(elements)],
            ["cancelled", ""],
        ]
        return ["Goal", *pairs, *named]

    tired = enumerate([checks.number(level, "Fatigue", 1, 1e15) for level in dump["fatigue"]])
    risks = [(option(key), checks.probability(risk)) for key, risk in dump["risks"].items()]
    return {
        "now": int(dump["store"]["now"]),
        "fatigue": ["dict", *[[action, level] for action, level in tired if level > 1]],
        "risks": [
            "dict",
            *[[["tuple", ["tuple", *map(unquote, o[1].split("&"))], o[2]], p] for o, p in risks],
        ],
        "present": ["tuple", *checks.names(dump["present"], "sign", 0)],
        "contexts": ["list", *[["Sign", key] for key in dump["contexts"]]],
        "taken": None if dump["taken"] is None else ["list", *map(option, dump["taken"])],
        "trace": ["list", *[["list", *map(option, keys)] for keys in dump["trace"]]],
        "predictions": ["list", *[["tuple", link(k), int(t)] for k, t in dump["predictions"]]],
        "following": link(dump["following"]),
        "goals": ["list", *map(goal, dump["goals"])],
    }


def unquote(text: str) -> str:
    """A name, from its part of a record's key."""
    for mark in "|><&%":
        text = text.replace("%{:X}".format(ord(mark)), mark)
    return text


def joint_links(records: "Mapping[str, Any]") -> "dict[str, Any]":
    """The changes that make records of 0.3.0, or of the paper preset, those of today's default.

    Such records have a link for each sign that may follow, even for one set `aside` from every
    context. Now a link stands for a whole outcome, and the links of an option share its tries.
    """
    signs = {key: marks for key, marks in records.items() if "|" not in key}
    aside = {key for key in signs if signs[key].get("aside")}
    changes = dict.fromkeys(aside)  # type: dict[str, Any]
    heeded, sought = set(records.get("|heeded", ())), set()  # type: set[str], set[str]
    options = {k: v for k, v in records.items() if "|" in k and k[:2] != "||" and k != "|heeded"}
    ends = [row[0] for record in options.values() for row in record[3]] if aside else []
    local = {key for key in aside if ends.count(key) * 10 < len(options)}  # So it is no noise.
    for key, record in options.items():
        context, rows = key.partition("|")[0], record[3]
        if context in aside:
            changes[key] = None
        elif (
            rows
            and len(rows[0]) == 8
            and (rows[1:] or rows[0][0] in aside or rows[0][1:3] != [1, 1])
        ):
            changes[key] = [*record[:3], _joint_rows(context, rows, aside, local)]
            sought.update([element for row in changes[key][3] for element in row[8]])
    for key, marks in signs.items():
        if key not in aside and (marks.get("drifts") is True or "qualifiers" in marks):
            own = [k for k in options if k.startswith(key + "|") and options[k][1] < options[k][0]]
            drifts = marks.get("drifts") and sorted([k.partition("|")[2] for k in own])
            changes[key] = dict(marks, qualifiers=None, drifts=drifts)
    heeded.update([element for marks in signs.values() for element in marks.get("qualifiers", ())])
    ignored = {unquote(key) for key in aside if "&" not in key} - heeded
    for name, elements in (("||ignored", ignored), ("||sought", sought), ("||heeded", heeded)):
        if elements:
            changes[name] = sorted(elements.union(records.get(name, ())))
    return dict(changes, **{"|heeded": None} if "|heeded" in records else {})


def _joint_rows(
    context: str, rows: "list[Any]", aside: "set[str]", local: "set[str]"
) -> "list[Any]":
    """Staying put takes the tries that are left. What served a goal from aside becomes a prize."""
    main = [row for row in rows if row[0] not in aside and row[0] != context and row[1] == 1]
    total = sum([row[2] for row in main])
    joint = [[k[0], 1, k[2] / max(total, 1), *k[3:], [], 0.0] for k in main]  # type: list[Any]
    if total < 1:
        stays = [row[3] for row in rows if row[:2] == [context, 1]]
        missed = max([1, *stays, *[row[4] + row[5] for row in main]])
        joint.append([context, 1, 1 - total, missed, 0, 0, 0, 0, [], 0.0])
    prizes = [r for r in rows if (r[7] or r[0] in local) and (r[0] in aside or r[1] > 1)]
    for prize in sorted(prizes, key=lambda row: (row[7], row[2]))[-1:]:
        way = max(joint, key=lambda row: row[2])
        elements = sorted(map(unquote, prize[0].partition("<")[0].split("&")))
        share = min(prize[2] / way[2], 1.0) if way[2] else 1.0
        joint.append([way[0], 1, way[2] * share, *prize[3:8], elements, 0.0])
        way[2:4] = way[2] * (1 - share), max(prize[4] + prize[5], 1)
        joint = [row for row in joint if row is not way or share < 1]
    return joint
