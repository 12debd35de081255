"""Turns what the readers report into showings: one showing is one cue."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from animat.tags import Tag
    from animat_robot.tasks.robot import Robot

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

    def sort(
        self, robot: "Robot", on_floor: bool, takes_name: "Callable[[str], bool]"
    ) -> "list[Tag]":
        """Tell the robot what is in view, and give what has newly been shown by hand."""
        reading, tags = robot.reading, robot.mind.tags
        shown, robot.in_hand, robot.underneath = [], [], []
        if reading.tags or robot.cards:
            in_view = [*reading.tags, *robot.cards]
            arrived = self.new(in_view, reading.t)
            for tag_id in in_view:
                if tag_id in arrived and takes_name(tag_id):
                    continue
                faces_floor = robot.settings.faces_floor(tag_id.partition(":")[0], on_floor)
                tag = tags.find(tag_id, faces_floor)
                if tag.role == "place" or (faces_floor and tag.role == "reward"):
                    robot.underneath.append(tag)
                else:
                    robot.in_hand.append(tag)
                    if tag_id in arrived:
                        shown.append(tag)
        for button in reading.buttons:
            shown.append(tags.find("button:" + button))
        return shown
