"""Both learners, made from the records of a store.

The records' prefixes are "t" for tags, "c" for conditioning, "n" for notes, and "e" for the
expectancy agent. An agent that has a name, such as that of a task file, has "e.NAME".
"""

from _thread import allocate_lock

from animat.conditioning import Conditioner
from animat.errors import unknown
from animat.expectancy.keywords import settings_for, usable
from animat.hints import Any, Callable
from animat.memory.checkpoints import Checkpoint, RecordStore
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


def _prefix(agent_name: str) -> str:
    return "e." + agent_name.replace(":", " ") if agent_name else "e"


class SleepingAgent(Notes):
    """Holds an agent's records until the agent is needed, as the brick takes seconds to make it.

    It answers as an agent does that has done nothing yet. Any other call wakes the real one.
    """

    top_goal, reviewing, started_afresh = None, False, False

    def __init__(self, records: "Any", make: "Callable[[Any], Any]", wake: "Any") -> None:
        super().__init__(records)
        self._make, self._wake, self._made, self._making = make, wake, None, allocate_lock()

    def restored(self) -> "Any":
        """The real agent. This changes nothing else, so another thread may call it beforehand."""
        with self._making:
            self._made = self._made or self._make(self._values)
        return self._made

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._wake(), name)

    def pursuit(self) -> "dict[str, Any]":
        return {}

    def think(self, budget: int) -> bool:
        return True

    def start_afresh(self) -> None:
        self.started_afresh = True

    carried = stand_by = start_afresh


class Learners:
    """`keywords` holds those of "expectancy" and of "conditioning"."""

    def __init__(
        self, store: RecordStore, emit: "Any", preset: str, seed: int, **keywords: "dict[str, Any]"
    ) -> None:
        self.store, self._emit, self._notes = store, emit, store.notes
        self._preset, self._seed, self._keywords = preset, seed, keywords
        self._to_put_back = []  # type: list[tuple[str, Any]]
        store.parts["t"] = self.tags = TagBook(store.records_of("t"))
        migrate(self._notes)
        self._load_conditioner()
        name = self._notes.record(_AGENT) or ""
        self._agent_made_from = name, self.agents[name], {}  # type: tuple[str, Any, Any]
        make = self._maker(*self._agent_made_from)
        sleeper = SleepingAgent(store.records_of(_prefix(name)), make, self.wake)  # type: Any
        sleeper.name = name
        sleeper.parameters = settings_for(preset, self._options(name, self.agents[name]))
        self.agent = sleeper  # type: ReportingAgent
        store.parts[_prefix(name)] = sleeper

    def _load_conditioner(self) -> None:
        records, keywords = self.store.records_of("c"), self._keywords["conditioning"]
        self.conditioner = Conditioner.from_records(records, self._preset, **keywords)
        self.store.replace("c", self.conditioner)

    @property
    def agents(self) -> "dict[str, Any]":
        """The actions of each agent that it has had, by the agent's name."""
        return dict({"": COMPASS}, **self._notes.record(ACTIONS) or {})

    def use_actions(self, actions: "Any", name: str = "", **keywords: "Any") -> ReportingAgent:
        """Go on with the agent of this name, which may have had other actions before."""
        if (name, actions, keywords) != self._agent_made_from:
            self.put_back_all()
            actions = list(actions) if hasattr(actions, "__next__") else actions
            made = self._maker(name, actions, keywords)(self.store.records_of(_prefix(name)))
            self._take_on(made, name, actions, keywords)
        return self.agent

    def wake(self) -> ReportingAgent:
        """The agent, which is made now if it has not been."""
        sleeper = self.agent  # type: Any
        if isinstance(sleeper, SleepingAgent):
            self._take_on(sleeper.restored(), *self._agent_made_from)
            if sleeper.started_afresh:
                self.agent.start_afresh()
        return self.agent

    def _options(self, name: str, actions: "Any") -> "dict[str, Any]":
        usual = _COMPASS_KEYWORDS if (name, actions) == ("", COMPASS) else {}
        return usable(self._preset, dict(usual, **self._keywords["expectancy"]))

    def _maker(self, name: str, actions: "Any", keywords: "Any") -> "Callable[[Any], Any]":
        options = self._options(name, actions)
        options.update({"preset": self._preset, "seed": self._seed}, **keywords)
        return lambda records: ReportingAgent.from_records(records, actions, **options)

    def _take_on(self, agent: ReportingAgent, name: str, actions: "Any", keywords: "Any") -> None:
        self.agent, self._agent_made_from = agent, (name, actions, keywords)
        agent.report_to(self._emit, self._notes, name)
        agent.note_actions(usual=(name, actions) == ("", COMPASS))
        self.store.replace(_prefix(name), agent)
        self._notes.put(_AGENT, name or None)

    def tune(self, learner: str, keyword: str, value: "Any") -> "Any":
        """Change a keyword of "expectancy" or "conditioning". Gives its value as it was taken."""
        tuned = self.wake() if learner == "expectancy" else self.conditioner
        if keyword not in tuned.parameters:
            raise unknown("parameter", keyword, tuned.parameters)
        tuned.tune(**{keyword: value})
        value = self._keywords[learner][keyword] = tuned.parameters[keyword]
        return value

    def records(self) -> "dict[str, Any]":
        """All that is in the store, ready for JSON."""
        return self.store.records()

    # Going back

    def checkpoint(self) -> "Checkpoint":
        self.put_back_all()
        return self.store.checkpoint()

    def _begin_rollback(self, checkpoint: "Checkpoint") -> None:
        """The agent may have much to undo, so that is left to `_catch_up`."""
        self.put_back_all()
        earlier = self.store.earlier(checkpoint)
        notes = earlier.get("n", {})
        self._notes.put_back({key: notes[key] for key in notes if key not in _STATE})
        self._to_put_back = sorted(earlier.get(_prefix(self.agent.name), {}).items())

    def _catch_up(self) -> bool:
        """One tick's share of a rollback or of the agent's review. False if neither is due."""
        if self._to_put_back:
            self.agent.put_back(dict(self._to_put_back[-_PUT_BACK_A_TICK:]))
            del self._to_put_back[-_PUT_BACK_A_TICK:]
        elif self.agent.reviewing:
            self.agent.think(_REVIEWED_A_TICK)
        else:
            self.store.read_changes(_READ_A_TICK)
            return False
        return True

    def put_back_all(self) -> None:
        """Finish a rollback now."""
        while self._to_put_back:
            self._catch_up()

    def _erase(self) -> None:
        self._to_put_back = []
        self.store.erase(keep="t")
        self._load_conditioner()
        self._take_on(self._maker(*self._agent_made_from)({}), *self._agent_made_from)
