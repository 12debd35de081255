"""Brings the notes of version 0.2.0 up to date. Each learner reads its own older records."""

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
    for key in notes.record_keys():
        if key.startswith(_AVOIDED):
            doubts.append([key[len(_AVOIDED) :], {"": notes.record(key)}])
            notes.put(key, None)
    if doubts:
        notes.put("doubts", doubts)
    if notes.record("feeder"):
        notes.put("sources", {"food": notes.record("feeder")})
        notes.put("feeder", None)
