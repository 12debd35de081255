"""The store of signs and links, and the removal of useless ones (Witkowski, sections 6 and 10)."""

from animat.expectancy.hypotheses import SOUND, Link, Option, Sign, key_of
from animat.hints import Any, Elements, Iterable


class Network:
    """Every change goes through these methods, so that the policy maps and records hear of it."""

    def __init__(self, actions: "list[str]", settings: "Any") -> None:
        self.settings = settings
        self.actions = actions
        self.action_keys = [key_of([name]) for name in actions]
        self.signs = {}  # type: dict[str, Sign]
        self.containing = {}  # type: dict[str, list[Sign]]  # By element.
        self.prized = set()  # type: set[Link]  # Those that have prizes.
        self.facts = {}  # type: dict[str, Any]  # Of no one sign. Each key begins with "||".
        self.now = 0  # Steps taken.
        self.link_count = 0
        self.version = 0  # Rises whenever a way opens or closes.
        self.full = False  # The cap has been reached since useless links were last removed.
        self.changed = set()  # type: set[Option | Sign | str]  # Since records were last copied.
        self.copied = False  # Someone has records, and needs to hear of those that go.
        self.barred = set()  # type: set[Option]  # Those that were not allowed when last met.
        self.spent = set()  # type: set[Option]  # Those whose prize is used up for this trial.
        self.maps = []  # type: list[Any]  # The policy maps that are kept up to date.
        self.expected = None  # type: Any  # The default planner's costs, if it keeps any.

    def sign(self, key: str) -> Sign:
        """The sign with this key, made if it is novel."""
        sign = self.signs.get(key)
        if sign is None:
            self.full = self.full or len(self.signs) > 2 * self.settings.max_links
            sign = self.signs[key] = Sign(key, len(self.actions))
            for element in sign.elements:
                self.containing.setdefault(element, []).append(sign)
            self.changed.add(sign)
            self.disturb(sign)
        return sign

    def holds(self, sign: Sign) -> bool:
        return self.signs.get(sign.key) is sign

    def forms(self, sign: Sign) -> "list[Sign]":
        """The signs with just its elements, whatever is remembered in them."""
        others = self.containing[sign.elements[0]] if sign.elements else [sign]
        return [other for other in others if other.elements == sign.elements]

    def sorted_signs(self) -> "list[Sign]":
        return [self.signs[key] for key in sorted(self.signs)]

    def options(self) -> "list[Option]":
        return [option for sign in self.sorted_signs() for option in sign.options]

    def links(self) -> "list[Link]":
        return [link for option in self.options() for link in option.links]

    def bringing(self, elements: "Elements") -> "set[Link]":
        links = {link for sign in self.containing.get(elements[0], ()) for link in sign.incoming}
        return {link for link in links | self.prized if link.brings(elements)}

    def mark(self, sign: Sign, name: str, value: object) -> None:
        if sign.marks.pop(name, None) != (value or None):
            self.changed.add(sign)
        if value:
            sign.marks[name] = value

    def state(self, key: str, fact: object) -> None:
        if self.facts.pop(key, None) != (fact or None):
            self.changed.add(key)
        if fact:
            self.facts[key] = fact

    def disturb(self, sign: Sign) -> None:
        """The sign's policy value may have changed."""
        for policy in self.maps:
            policy.stale.add(sign)
        if self.expected:
            self.expected.stale.add(sign)

    def drop_maps(self) -> None:
        """So much has changed that new maps are quicker than repairs."""
        self.maps, self.expected = [], None
        self.version += 1

    def has_room(self) -> bool:
        return self.link_count < self.settings.max_links  # type: ignore[no-any-return]

    def add(self, link: Link) -> Link:
        link.option.links.append(link)
        link.outcome.incoming.append(link)
        self.prized.update([link] if link.prizes else [])
        self.link_count += 1
        self.full = self.full or not self.has_room()
        self.version += link.moves
        self.changed.add(link.option)
        self.disturb(link.context)
        return link

    def set_cm(self, link: Link, cm: float) -> None:
        if cm != link.cm:
            self.version += link.moves and (cm >= SOUND) != (link.cm >= SOUND)
            link.cm = cm
            self.changed.add(link.option)
            self.disturb(link.context)

    def remove(self, link: Link) -> None:
        link.option.links.remove(link)
        link.outcome.incoming.remove(link)
        self.prized.discard(link)
        self.link_count -= 1
        self.version += link.moves
        self.changed.add(link.option)
        self.disturb(link.context)

    def note_try(self, option: Option, stayed: bool) -> None:
        option.tries += 1
        option.stays = option.stays + 1 if stayed else 0
        option.last_tried = self.now
        self.changed.add(option)

    def forget(self, option: Option) -> None:
        """Make an option untried again."""
        for link in option.links[:]:
            self.remove(link)
        option.tries = option.stays = option.last_tried = 0
        self.version += 1
        self.changed.add(option)

    def remove_signs(self, signs: "Iterable[Sign]") -> None:
        for sign in signs:
            for link in sign.incoming[:]:
                self.remove(link)
            for option in sign.options:
                self.forget(option)
            for element in sign.elements:
                self.containing[element].remove(sign)
                if not self.containing[element]:
                    del self.containing[element]
            del self.signs[sign.key]
            self.barred.difference_update(sign.options)
            self.changed.add(sign)
            if not self.copied:  # Or an agent that nobody copies would hold on to it for ever.
                self.changed.difference_update([sign], sign.options)
            self.drop_maps()

    def remove_useless(self, in_use: "list[Sign]") -> None:
        """Free a tenth of the cap, the weakest links first, and then the signs left without any.

        The best link between two signs stays if it has ever worked on the way to a goal.
        """

        def usefulness(link: Link) -> "tuple[bool, float, int]":
            return link.moves, link.cm * link.hits, link.option.last_tried

        chains = set()  # type: set[tuple[Sign, Sign]]
        spare = []
        for link in sorted(self.links(), key=usefulness, reverse=True):
            if link.proven and (link.context, link.outcome) not in chains:
                chains.add((link.context, link.outcome))
            else:
                spare.append(link)
        for link in spare[max(0, self.settings.max_links * 9 // 10 - len(chains)) :]:
            self.remove(link)
        self.full = False
        kept = {end for link in self.links() for end in (link.context, link.outcome)}.union(in_use)
        self.remove_signs([sign for sign in self.sorted_signs() if sign not in kept])
