"""The one sign that the agent is in: the elements that matter, and what it must remember.

`review` decides what matters, and leaves it in the network, as these facts and marks.

    ||ignored    elements that are in no context
    ||sought     elements that have been goals, wanted or avoided; if ignored, they come as prizes
    ||heeded     elements that have proved to matter
    ||recalled   the features that are remembered everywhere
    ||width      how many elements a situation has, once some are known to be noise
    ambiguous    on a sign: how many more of the moves before it tell its look-alikes apart
    drifts       on a sign: the actions that are moves there even if nothing seems to change
"""

from animat.expectancy.default.features import Moment, Recall, moves_before, sensed
from animat.expectancy.hypotheses import Sign, key_of
from animat.expectancy.network import Network
from animat.hints import Elements, Iterable, Iterator

LISTS = ("ignored", "sought", "heeded", "recalled")
END = ("the end",)  # Where an episode with rewards stops in a sign that is also a place.
MOST_PASSED = 8  # Scenes between two actions.
MOMENTS_KEPT = 2000


class Contexts:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.log = []  # type: list[Moment]
        self.recall = self.new_recall()
        self.passed = ()  # type: tuple[Elements, ...]  # For the next moment.
        self.ignored, self.sought = set(), set()  # type: set[str], set[str]
        self.heeded, self.recalled = set(), set()  # type: set[str], set[str]
        self.width = 0
        # Heeded elements and "<" features that may be dropped again, each with the step until when.
        self.on_trial = {}  # type: dict[str, int | None]

    def resume(self) -> None:
        """Read the facts. What was lived before them may not have happened."""
        for name in LISTS:
            setattr(self, name, set(self.network.facts.get("||" + name, ())))
        self.width, self.log = self.network.facts.get("||width", 0), []
        self.recall = self.new_recall()

    def store(self) -> None:
        for name in LISTS:
            self.network.state("||" + name, sorted(getattr(self, name)))
        self.network.state("||width", self.width)

    def settled(self) -> "set[str]":
        """The heeded elements, and the notes' features after a "<", that are no longer on trial."""
        now = self.network.now
        self.on_trial = {part: end for part, end in self.on_trial.items() if not end or end > now}
        return self.heeded.union(["<" + each for each in self.recalled]).difference(self.on_trial)

    def new_recall(self) -> Recall:
        return Recall(self.network.action_keys, self.network.settings.max_delay)

    def admit(self, scene: "Elements", width: int) -> "list[str]":
        """The elements that say where the agent is. `width` of them did a moment ago.

        A novel one is heeded if it takes another's place, or if nothing says that it is noise.
        """
        known = self.network.containing
        if END[0] in scene:
            return [*END]
        scene = tuple([e for e in scene if e not in self.ignored])
        core = [e for e in scene if e in known or e in self.heeded]
        novel = [e for e in scene if e not in core]
        plain = [e for e in novel if e not in self.sought]
        if not self.width:
            core, novel = core + plain, [e for e in novel if e in self.sought]
        if len(core) < (self.width or width):
            return core + ([e for e in novel if e in self.sought] or novel)
        if not self.sought.isdisjoint(novel):
            self.ignored.update(self.sought.intersection(novel))
            self.store()
        return core

    def recognise(self, scene: "Elements", width: int, moved: bool) -> Sign:
        """The sign that the agent is in. If it has `moved`, the log's last moment led here."""
        sign = self.network.signs.get(scene[0]) if len(scene) == 1 else None
        if sign is None or sign.elements != scene:
            sign = self.network.sign(key_of(self.admit(scene, width)))
        if moved:
            self.log[-1].outcome = sign
        if self.recalled or "ambiguous" in sign.marks:
            return self.situation(sign.elements, len(self.log))
        return sign

    def situation(self, core: "Iterable[str]", end: int) -> Sign:
        """The sign for these elements, after the first `end` moments of the log."""
        network, key = self.network, key_of(core)
        plain = network.signs.get(key)
        marks = plain.marks if plain else {}
        if self.recalled and "endings" not in marks:  # Nothing need be remembered at a dead end.
            notes = {self.recall.notes.get(feature) for feature in self.recalled}
            key = "<".join([key, *sorted(filter(None, notes))])
        sign, depth = network.sign(key), 0
        while "ambiguous" in sign.marks:
            known, depth = depth, depth + sign.marks["ambiguous"]
            moves = moves_before(self.log, end, depth, marks.get("drifts", ()), network.action_keys)
            if len(moves) <= known:
                break
            sign = network.sign("<".join([sign.key, *moves[known:]]))
        return sign

    def split(self, sign: Sign, depth: int, drifts: "list[str]") -> None:
        self.network.mark(sign, "ambiguous", depth)
        self.network.mark(self.network.sign(sensed(sign)), "drifts", drifts)

    def recollect(self, first: int) -> "Iterator[tuple[int, dict[str, str]]]":
        """Each row of the log from `first`, with the notes as they were before that step."""
        log, recall = self.log, self.new_recall()
        while first and not log[first - 1].ended:
            first -= 1
        for row in range(max(first - 1, 0), len(log)):
            recall.see(log[row].passed)
            yield row, recall.notes
            recall.take(log[row])
            if log[row].ended:
                recall.restart(log[row], sensed(log[row].outcome))

    def prizes(self, scene: "Elements", sign: Sign) -> "Elements":
        if scene == sign.elements:
            return ()
        return tuple(sorted(self.sought.intersection(scene).difference(sign.elements)))

    def add(self, moment: Moment) -> None:
        if len(self.log) >= MOMENTS_KEPT:
            del self.log[: MOMENTS_KEPT // 4]
        moment.passed, self.passed = self.passed, ()
        self.log.append(moment)
        if self.recalled:
            self.recall.take(moment)

    def pass_by(self, scene: "Elements") -> None:
        """It was sensed, and now something else is, with no action between."""
        if scene not in self.passed[-1:] and len(self.passed) < MOST_PASSED:
            self.passed += (scene,)
            self.recall.see([scene])

    def end_trial(self) -> None:
        self.passed = ()
        if self.log:
            self.log[-1].ended = True
            self.recall.restart(self.log[-1], sensed(self.log[-1].outcome))
        else:
            self.recall = self.new_recall()

    def seek(self, elements: "Elements") -> bool:
        """These matter as outcomes. True if steps that were lived have overlooked them."""
        news = set(elements) - (self.sought if len(elements) == 1 else self.heeded)
        overlooked = bool(news and self.width) or not self.ignored.isdisjoint(news)
        if news:
            self.sought |= news
            if len(elements) > 1:  # One element of a compound may have to be fetched for another.
                self.heeded, self.ignored = self.heeded | news, self.ignored - news
            self.store()
        return overlooked

    def is_place(self, sign: Sign) -> bool:
        """Whether the agent has ever acted there, whatever it remembered."""
        remembers = sign.notes or self.recalled or "ambiguous" in sign.marks
        forms = self.network.forms(sign) if remembers else [sign]
        return any(option.tries for form in forms for option in form.options)

    def acted_in(self, sign: Sign) -> None:
        self.network.mark(self.network.sign(sensed(sign)), "endings", 0)

    def ended_in(self, sign: Sign) -> bool:
        """A sign that the agent is always taken from is a dead end, with no way presumed out."""
        network, plain = self.network, self.network.sign(sensed(sign))
        network.disturb(sign)
        if self.is_place(sign):
            return False
        network.mark(plain, "endings", plain.marks.get("endings", 0) + 1)
        network.mark(sign, "endings", plain.marks["endings"])
        self.drop_presumed(sign)
        return True

    def drop_presumed(self, sign: Sign) -> None:
        for link in [k for option in sign.options for k in option.links if not k.hits]:
            self.network.remove(link)
