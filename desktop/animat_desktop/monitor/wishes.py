"""Whether each robot should run: the operator's latest Start or Stop, and who has obeyed it.

A Stop is owed to every run that it reaches, until that run answers or a later Start lifts it. A
Start is sent only once, because a robot that moved off minutes later would surprise everyone.
"""

import json
import time
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from animat.errors import AnimatError
from animat.messages import START, STOP, serial_of
from animat_desktop.monitor.mirror import Json
from animat_desktop.monitor.recording.names import Run
from animat_robot.storage.card import write_whole

VERSION = 1
EVERYONE = "*"
#: How a run stands with a Stop. One that has obeyed can be started again by other means.
WAITING, OBEYED, STARTED_SINCE = "waiting", "obeyed", "started since"
#: A program whose first tick comes this soon after a Stop may have been launched before it.
LAUNCH_S = 30
_SEND_AGAIN_S = 0.5


def key_of(run: Run) -> str:
    """Which robot it is. The name is part of that, as a brick's login is good for one name only."""
    return f"{serial_of(run[1])}.{run[0]}"


def stop_id(given: int, run: Run) -> str:
    """No other order has it, and it is the same after a restart, so a run obeys it only once."""
    return f"{given}-{run[1][:40]}"


@dataclass
class Wish:
    do: str
    given: int  #: In milliseconds since 1970, and always after the wish before it.
    runs: dict[Run, str] = field(default_factory=dict)  #: Those that a Stop has reached.
    sent: dict[Run, float] = field(default_factory=dict)


class Wishes:
    """With a `path`, they outlast the monitor."""

    def __init__(self, path: Path | None = None) -> None:
        self.problem: str | None = None
        self._path, self._unsaved = path, False
        self._by_key = _load(path) if path else {}
        self.last_given = max((wish.given for wish in self._by_key.values()), default=0)

    def next_given(self) -> int:
        self.last_given = max(self.last_given + 1, round(time.time() * 1000))
        return self.last_given

    def stop(self, key: str, runs: list[Run]) -> None:
        """`key` is a robot's, or EVERYONE. `runs` are those of its runs that are known now."""
        self._replace(key, Wish(STOP, self.next_given(), dict.fromkeys(runs, WAITING)))

    def start(self, key: str) -> None:
        if key == EVERYONE or self._stop_for(key):
            self._replace(key, Wish(START, self.next_given()))

    def _replace(self, key: str, wish: Wish) -> None:
        if key == EVERYONE:
            self._by_key.clear()
        self._by_key[key], self._unsaved = wish, True

    def _stop_for(self, key: str) -> Wish | None:
        wish = self._by_key.get(key) or self._by_key.get(EVERYONE)
        return wish if wish and wish.do == STOP else None

    def standing(self, run: Run) -> str | None:
        """None if no Stop reaches it."""
        stop = self._stop_for(key_of(run))
        return stop.runs.get(run) if stop else None

    def command_due(self, run: Run) -> Json | None:
        """The Stop that it is owed, unless that has only just been sent."""
        stop, now = self._stop_for(key_of(run)), time.monotonic()
        if stop and stop.runs.get(run) == WAITING and now > stop.sent.get(run, -inf):
            stop.sent[run] = now + _SEND_AGAIN_S
            return {"do": STOP, "id": stop_id(stop.given, run), "given": stop.given}
        return None

    # What is heard

    def note_new_run(self, run: Run, age_s: float) -> None:
        """A program that was launched after a Stop was started by someone who meant it to run."""
        stop = self._stop_for(key_of(run))
        if stop and time.time() - age_s <= stop.given / 1000 + LAUNCH_S:
            self._move(stop, run, None, WAITING)

    def note_answer(self, run: Run, command_id: object) -> None:
        if (stop := self._stop_for(key_of(run))) and command_id == stop_id(stop.given, run):
            self._move(stop, run, WAITING, OBEYED)

    def note_running(self, run: Run) -> None:
        if stop := self._stop_for(key_of(run)):
            self._move(stop, run, OBEYED, STARTED_SINCE)

    def _move(self, stop: Wish, run: Run, old: str | None, new: str) -> None:
        if stop.runs.get(run) == old:
            stop.runs[run], self._unsaved = new, True

    def save(self) -> None:
        """Call it at once after a wish. Answers can wait, because a robot gives them again."""
        if not (self._path and self._unsaved):
            return
        wishes = {
            key: {"do": w.do, "given": w.given, "runs": [[*run, w.runs[run]] for run in w.runs]}
            for key, w in self._by_key.items()
        }
        text = json.dumps({"version": VERSION, "wishes": wishes})
        try:
            write_whole(str(self._path), text.encode())
            self.problem, self._unsaved = None, False
        except OSError as error:
            self.problem = (
                f"Cannot save {self._path.name}: {error.strerror}. "
                "If the monitor restarts, give Stop again."
            )


def _load(path: Path) -> dict[str, Wish]:
    try:
        stored = json.loads(path.read_text("utf-8-sig"))
        if stored["version"] <= VERSION:
            return {
                key: Wish(w["do"], int(w["given"]), {(n, boot): s for n, boot, s in w["runs"]})
                for key, w in stored["wishes"].items()
            }
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise AnimatError(f"{path} is damaged. Delete it, and give any Stop again.") from None
    raise AnimatError(f"{path} was saved by a newer animat. Use that version, or delete it.")
