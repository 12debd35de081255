"""From the elements that are sensed to the signs that are active (section 3).

In the paper every element is a sign, and a context for links. With `one_situation` the agent is in
one situation at a time: the conjunction of the elements, less those that have proved incidental.
"""

from animat.expectancy.network import CARRIED, DEAD_END, key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from animat.expectancy.network import Option, Sign
    from animat.expectancy.store import Store

SPREAD_MARGIN = 2


class Perception:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self._settings = store.settings
        self.heeded = set()  # type: set[str]  # Elements that matter everywhere: never incidental.
        self.conjunctions = []  # type: list[Sign]  # Compound goals that are no situation.
        self.present = ()  # type: tuple[str, ...]
        self.bases = []  # type: list[Sign]  # The contexts, before their past is considered.
        self.history = (CARRIED,)  # type: tuple[str, ...]  # The latest moves, as in a sign's key.
        self.contexts = []  # type: list[Sign]

    def carried(self, before_acting: bool) -> None:
        """A sign that the agent is always taken from is a dead end, with no way presumed out."""
        for sign in self.contexts if before_acting else ():
            if not any(option.tries for option in sign.options):
                sign.endings += 1
                self._store.changed.add(sign)
                for option in sign.options if sign.endings == DEAD_END else ():
                    for link in [link for link in option.links if not link.hits]:
                        self._store.remove_link(link)
        self.present = ()
        self.bases = self.contexts = []
        self.history = (CARRIED,)

    def drop_removed(self) -> None:
        self.bases = [sign for sign in self.bases if self._store.holds(sign)]
        self.contexts = [sign for sign in self.contexts if self._store.holds(sign)]
        self.conjunctions = [sign for sign in self.conjunctions if self._store.holds(sign)]

    def perceive(self, present: "tuple[str, ...]", taken: "list[Option] | None") -> "list[Sign]":
        """Set `contexts`, and return every active sign."""
        store, before = self._store, self.bases
        bases, asides = self._recognise(present)
        if bases != before:  # A move that changes nothing pushes nothing out of the history.
            if taken and len(before) == 1:
                move = "<" + before[0].key + ">" + store.action_keys[taken[0].action]
                self.history = (move, *self.history)[: self._settings.history_depth]
            else:
                self.history = (CARRIED,)
        self.present = present
        self.contexts = self.bases = bases
        for base in bases:
            if base.ambiguous or base.qualifiers or not base.visited:
                self.contexts = self._specific(bases)
                if not self._settings.one_situation:  # Each element is still an outcome.
                    asides = [sign for sign in bases if sign not in self.contexts]
                break
        if len(present) > 1:
            asides += [sign for sign in self.conjunctions if set(sign.elements).issubset(present)]
        return self.contexts + asides if asides else self.contexts

    def signs_with(self, elements: "tuple[str, ...]", active: "list[Sign]") -> "list[Sign]":
        """The active signs with all these elements. If they are spread over several, a new one."""
        signs = [sign for sign in active if set(elements).issubset(sign.elements)]
        if not signs and key_of(elements) not in self._store.signs:
            signs = [self._aside(elements)]
            self.conjunctions = sorted(self.conjunctions + signs, key=lambda sign: sign.key)
        return signs

    def imagine(self, scenes: "list[tuple[str, ...]]") -> "list[Sign]":
        """The sign for each set of elements, none of which is being sensed."""
        while True:  # Recognising one scene may generalise the sign of another.
            found = [self._recognise(scene) for scene in scenes]
            signs = [(bases + asides)[0] for bases, asides in found]
            if all(self._store.holds(sign) for sign in signs):
                break
        if self._store.removals and self.present:
            self.perceive(self.present, None)
        return signs

    def drop_family(self, family: "list[str]") -> None:
        """Leave out elements that stand in for one another, and the misses that they caused."""
        store = self._store
        signs = [sign for element in family for sign in store.containing.get(element, [])]
        keys = {key_of(set(sign.elements).difference(family)) for sign in signs}
        for element in family:
            self._generalise(element)
        for key in sorted(keys.intersection(store.signs)):
            for option in store.signs[key].options:
                moves = [link for link in option.links if link.moves and link.hits]
                if len(moves) == 1:
                    moves[0].misses, moves[0].failures = 0.0, 0
                    store.set_corroboration(moves[0], self._settings.initial_corroboration)
                elif not moves and option.stays < option.tries:  # A change of colour was no move.
                    store.forget(option)

    def _recognise(self, present: "tuple[str, ...]") -> "tuple[list[Sign], list[Sign]]":
        """The contexts, and the signs that are only outcomes."""
        store = self._store
        known = store.signs.get(present[0]) if len(present) == 1 else None
        if known is not None and known.elements == present and not (known.aside or known.depth):
            return [known], []
        if not self._settings.one_situation:
            return [self._context(key_of([element])) for element in present], []
        while True:
            own = [store.signs.get(key_of([element])) for element in present]
            asides = [sign for sign in own if sign is not None and sign.aside]
            core = [e for e, sign in zip(present, own) if sign is None or not sign.aside]
            if not core:
                return [], asides
            key = key_of(core)
            needless = None if key in store.signs else self._needless(core)
            if needless is None:
                return [self._context(key)], asides
            self._generalise(needless)

    def _context(self, key: str) -> "Sign":
        sign = self._store.sign(key)
        if sign.aside:
            self._store.remove_sign(sign)
            self.drop_removed()
            sign = self._store.sign(key)
        return sign

    def _needless(self, core: "list[str]") -> "str | None":
        """An element that a novel situation and a known one differ by, and by nothing else."""
        store = self._store
        found = [e for e in core if len(core) > 1 and self._is_situation(set(core) - {e})]
        fewest = min([store.containing.get(element, []) for element in core], key=len)
        for sign in fewest:
            if len(sign.elements) == len(core) + 1 and not sign.aside:
                extra = set(sign.elements).difference(core)
                if len(extra) == 1:
                    found.extend(extra)
        for element in sorted(found):
            # What is left must be the more particular part: the place, and not the lamp.
            rest = min([self._spread(other) for other in core if other != element])
            particular = rest <= self._spread(element) + SPREAD_MARGIN
            if particular and element not in self.heeded and not self._is_situation([element]):
                return element
        return None

    def _spread(self, element: str) -> int:
        """How many situations an element is part of."""
        return len([sign for sign in self._store.containing.get(element, []) if not sign.depth])

    def _is_situation(self, elements: "Iterable[str]") -> bool:
        sign = self._store.signs.get(key_of(elements))
        return sign is not None and not sign.aside

    def _generalise(self, element: str) -> None:
        """Make the contexts that have this element more general, by leaving it out (section 6)."""
        store = self._store
        specific = sorted(store.containing.get(element, []), key=lambda sign: sign.key)
        aside = self._aside([element])
        for old in specific:
            if old.aside:
                continue
            if not old.depth:
                self._merge(old, store.sign(key_of(set(old.elements) - {element})), aside)
            store.remove_sign(old)

    def _merge(self, old: "Sign", new: "Sign", aside: "Sign") -> None:
        store = self._store
        new.visited = new.visited or old.visited
        store.changed.add(new)
        for option, heir in zip(old.options, new.options):
            if not heir.links:
                heir.tries, heir.stays = option.tries, option.stays
                heir.last_tried = option.last_tried
                store.changed.add(heir)
                for link in option.links:
                    store.copy_link(link, heir, link.outcome)
        for link in list(old.incoming):
            store.copy_link(link, link.option, new)
            store.copy_link(link, link.option, aside)

    def _aside(self, elements: "Iterable[str]") -> "Sign":
        sign = self._store.sign(key_of(elements))
        sign.aside = True
        return sign

    def _specific(self, bases: "list[Sign]") -> "list[Sign]":
        contexts = []  # type: list[Sign]
        for sign in map(self._specify, bases):
            if sign not in contexts:  # Two elements may qualify each other.
                contexts.append(sign)
        return contexts

    def _specify(self, sign: "Sign") -> "Sign":
        """The most specific form of a sign that holds now."""
        self._visit(sign)
        for element in sign.qualifiers:
            if element in self.present:
                return self._specify(self._context(key_of((*sign.elements, element))))
        for move in self.history:
            if not sign.ambiguous:
                break
            sign = self._store.sign(sign.key + move)
            self._visit(sign)
        return sign

    def _visit(self, sign: "Sign") -> None:
        if not sign.visited:
            sign.visited = True
            self._store.changed.add(sign)
