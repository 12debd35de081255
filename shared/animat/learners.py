"""Both learners and the tags, with one stored form and one rollback.

The records' prefixes are "t" for tags, "c" for conditioning, "n" for notes, and "e" for the
expectancy agent. An agent that has a name, such as that of a task file, has "e.NAME".
"""

from animat.conditioning import Conditioner
from animat.errors import unknown
from animat.events import Events
from animat.expectancy.keywords import usable
from animat.hints import Any
from animat.memory.checkpoints import Checkpoint, Parts
from animat.memory.migration import migrate
from animat.memory.records import Notes
from animat.reporting import ACTIONS, AVOIDED, FATIGUE, RISKS, ReportingAgent
from animat.tags import TagBook

#: The actions of a mind that has been given none: one cell in each direction.
COMPASS = ("N", "E", "S", "W")
# Such a move's outcome is the next cell. Longer delays would only make superstitions of a food tag
# that was missed once.
_COMPASS_KEYWORDS = {"max_delay": 1}  # type: dict[str, Any]

AGE, _AGENT = "age", "agent"
# These notes say how things stand, not what has been learned, so a rollback leaves them alone.
_STATE = (AGE, _AGENT, ACTIONS, RISKS, AVOIDED, FATIGUE)
_READ_A_TICK, _PUT_BACK_A_TICK, _REVIEWED_A_TICK = 3, 5, 10


class Learners(Parts):
    """`keywords` holds those of "expectancy" and of "conditioning"."""

    def __init__(self, records: "Any", events: Events, **keywords: "dict[str, Any]") -> None:
        super().__init__(records)
        self._keywords, self._events = keywords, events
        self._to_put_back = []  # type: list[tuple[str, Any]]
        stored = self.last_read
        # What no learner takes up, such as another task's agent, is kept as it is.
        self.parts.update((prefix, Notes(stored[prefix])) for prefix in stored)
        self.parts["t"] = self.tags = TagBook(stored.get("t"))
        self.parts["n"] = self.notes = Notes(stored.get("n"))
        migrate(self.notes)
        self.conditioner = Conditioner.from_records(stored.get("c", {}), **keywords["conditioning"])
        self.parts["c"] = self.conditioner
        name = self.notes.record(_AGENT) or ""
        self._load_agent(name, self.agents[name], {})

    @property
    def agents(self) -> "dict[str, Any]":
        """The actions of each agent that it has had, by the agent's name."""
        return dict({"": COMPASS}, **self.notes.record(ACTIONS) or {})

    def use_actions(self, actions: "Any", name: str = "", **keywords: "Any") -> ReportingAgent:
        """Go on with the agent of this name, which may have had other actions before."""
        if (name, actions, keywords) != self._agent_made_from:
            self.put_back_all()
            self._load_agent(name, actions, keywords)
        return self.agent

    def _load_agent(self, name: str, actions: "Any", keywords: "dict[str, Any]") -> None:
        actions = list(actions) if hasattr(actions, "__next__") else actions
        prefix = "e." + name.replace(":", " ") if name else "e"
        on_compass = not name and actions == COMPASS
        options = dict(_COMPASS_KEYWORDS if on_compass else {}, **self._keywords["expectancy"])
        options = dict(usable(options["preset"], options), **keywords)
        part = self.parts.get(prefix, Notes())
        if isinstance(part, Notes) and part.record_keys():
            records = self.last_read[prefix]  # Quicker than reading them one by one.
        else:
            records = part.records()
        made = ReportingAgent.from_records(records, actions, **options)  # type: Any
        self.agent = made  # type: ReportingAgent
        self.agent.report_to(self._events.emit, self.notes, name)
        self.agent.note_actions(usual=on_compass)
        self.replace(prefix, self.agent)
        self._agent_prefix, self._agent_made_from = prefix, (name, actions, keywords)
        self.notes.put(_AGENT, name or None)

    def tune(self, learner: str, keyword: str, value: "Any") -> "Any":
        """Change a keyword of "expectancy" or "conditioning". Gives its value as it was taken."""
        tuned = self.agent if learner == "expectancy" else self.conditioner
        if keyword not in tuned.parameters:
            raise unknown("parameter", keyword, tuned.parameters)
        tuned.tune(**{keyword: value})
        value = self._keywords[learner][keyword] = tuned.parameters[keyword]
        return value

    # Going back

    def checkpoint(self) -> "Checkpoint":
        self.put_back_all()
        return super().checkpoint()

    def _restore(self, checkpoint: "Checkpoint", cues_too: bool) -> None:
        """The agent may have much to undo, so that is left to `_catch_up`."""
        earlier = self.earlier(checkpoint)
        notes = earlier.get("n", {})
        self.notes.put_back({key: notes[key] for key in notes if key not in _STATE})
        self._to_put_back = sorted(earlier.get(self._agent_prefix, {}).items())
        if cues_too:
            self.conditioner.put_back(earlier.get("c", {}))

    def _catch_up(self) -> None:
        """One tick's share of a rollback, of the agent's review, or else of the next checkpoint."""
        if self._to_put_back:
            self.agent.put_back(dict(self._to_put_back[-_PUT_BACK_A_TICK:]))
            del self._to_put_back[-_PUT_BACK_A_TICK:]
        elif self.agent.reviewing:
            self.agent.think(_REVIEWED_A_TICK)
        elif self._unread:
            self.read_changes(_READ_A_TICK)

    def put_back_all(self) -> None:
        """Finish a rollback now."""
        while self._to_put_back:
            self._catch_up()

    def _erase(self) -> None:
        for prefix in sorted(self.parts):
            if prefix != "t":
                self.replace(prefix, Notes(), emptied=True)
        self._to_put_back = []
        self.parts["n"] = self.notes = Notes()
        self.parts["c"] = self.conditioner = Conditioner(**self._keywords["conditioning"])
        self._load_agent(*self._agent_made_from)
