"""The names and roles of tags, coloured cards and buttons."""

from animat.errors import AnimatError, unknown
from animat.memory.records import Notes

ROLES = ("cue", "reward", "place")
MAX_TAGS = 500
MAX_NAME = 40

# A kit has a reward before anything is named.
_REWARDS = ("button:enter", "colour:green")


class Tag:
    """An id is "tag:04A1B2C3", "colour:red" or "button:left". It stands for the `cues`."""

    def __init__(self, tag_id: str, name: str, role: str, cues: "tuple[str, ...]") -> None:
        self.id, self.name, self.role, self.cues = tag_id, name, role, cues


def checked_name(name: object) -> str:
    """A name that a person gave, if it is fit to be one."""
    if not (isinstance(name, str) and 0 < len(name.strip()) <= MAX_NAME and name.isprintable()):
        raise AnimatError("A name must be 1 to {} printable characters.".format(MAX_NAME))
    return name.strip()


def checked_role(role: object) -> str:
    if role not in ROLES:
        raise unknown("role", role, ROLES)
    return str(role)


class TagBook(Notes):
    """Holds only what a person has named, so passing tags cost no memory."""

    def find(self, tag_id: str, on_floor: bool = False) -> Tag:
        """An unknown tag is a new cue in the hand, and a place on the floor."""
        named = self.record(tag_id)
        if named:
            return Tag(tag_id, named["name"], named["role"], tuple(named["cues"]))
        name = tag_id.partition(":")[2] or tag_id
        role = "reward" if tag_id in _REWARDS else "place" if on_floor else "cue"
        return Tag(tag_id, name, role, (name,))

    def name(self, tag_id: str, name: str, role: str) -> Tag:
        name, role = checked_name(name), checked_role(role)
        if self.record(tag_id) is None and len(self.record_keys()) >= MAX_TAGS:
            raise AnimatError("No more than {} tags can be named.".format(MAX_TAGS))
        self.put(tag_id, {"name": name, "role": role, "cues": self.cues_in(name, tag_id)})
        return self.find(tag_id)

    def cues_in(self, name: str, tag_id: str = "") -> "list[str]":
        """The cues of a name: both for "A+B", and for "AB" once other tags are named A and B."""
        others = [self.record(key)["name"] for key in self.record_keys() if key != tag_id]
        parts = list(name) if all(letter in others for letter in name) else name.split("+")
        return sorted({part.strip() for part in parts} - {""}) or [name]
