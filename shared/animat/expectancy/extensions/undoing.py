"""`learn_undoing`: the agent learns which action undoes which, and presumes the way back.

That saves trying every move in both directions. A presumed link is removed as soon as it fails.
"""

from animat.expectancy.extensions.common import SOUND, Extended, endings
from animat.expectancy.paper.hypotheses import Link, Option, Sign

MOST_TRUST = 5


def seen_moves(links: "list[Link]") -> "list[Link]":
    return [k for k in links if k.moves and k.hits and not (k.context.depth or k.outcome.depth)]


class Undoing(Extended):
    def start(self) -> None:
        super().start()
        self.undoing = {}  # type: dict[int, int]
        self.trust = {}  # type: dict[int, int]  # In each entry of `undoing`.

    def resume(self, links: "list[Link]") -> None:
        super().resume(links)
        self.undoing, self.trust, moves = {}, {}, seen_moves(links)
        for link in moves:
            if self.trust.get(link.option.action, 0) < MOST_TRUST:
                self._pair(link)
        self.draw(moves)

    def start_over(self) -> None:
        for link in self.links():
            if not link.hits:
                self.remove_link(link)
        super().start_over()
        for link in seen_moves(self.links()):
            self.presume(link)

    def draw(self, moves: "list[Link]") -> None:
        """The pairs of actions have changed."""

    def confirm(self, link: Link) -> None:
        news = link.cm < SOUND or not link.hits
        super().confirm(link)
        if news:
            self._notice(link)

    def create(self, option: Option, outcome: Sign, delay: int) -> "Link | None":
        link = super().create(option, outcome, delay)
        if link is not None and option.context not in self.contexts[1:]:
            self._notice(link)
        return link

    def learned_of(self, option: Option, link: "Link | None") -> None:
        super().learned_of(option, link)
        if link is not None:
            self._notice(link)

    def refute(self, link: Link, active: "list[Sign]") -> None:
        """A presumed link goes, unless it may only have slipped, or be a way back that is shut."""
        doubted = link.guessed and link.failures + 1 >= self.bumps
        if link.hits or (link.context in active and not doubted):
            return super().refute(link, active)
        action = link.option.action
        for either in (action, self.undoing[action]) if action in self.undoing else ():
            self.trust[either] -= not link.guessed
        return self.remove_link(link)

    def _notice(self, link: Link) -> None:
        """Draw the conclusions from a move that has been seen to work."""
        moves = seen_moves([link])
        if moves and self._pair(link):
            moves = seen_moves(self.links())
            self.draw(moves)
        elif moves:
            self.place(link)
        for move in moves:
            self.presume(move)

    def place(self, link: Link) -> None:
        """One more move has been seen."""

    def _pair(self, link: Link) -> bool:
        """Note the action that leads back along this link. True if that is news."""
        action = link.option.action
        for option in link.outcome.options:
            back, other = option.link_to(link.context), option.action
            if back is not None and back.hits:
                if self.undoing.get(action) == other:
                    self.trust[action] = self.trust[other] = min(self.trust[action] + 1, MOST_TRUST)
                elif action not in self.undoing and other not in self.undoing:
                    self.undoing[action], self.undoing[other] = other, action
                    self.trust[action] = self.trust[other] = 1
                    return True
        return False

    def presume(self, link: Link) -> None:
        action = link.option.action
        if self.trust.get(action, 0) > 0:
            self.suppose(link.outcome.options[self.undoing[action]], link.context, False)

    def suppose(self, option: Option, outcome: Sign, guessed: bool) -> None:
        link = option.link_to(outcome)
        if link is not None:
            if not guessed:
                link.guessed = False
                self.changed.add(option)
                if link.cm < SOUND and option.stays:  # The door has opened from the other side.
                    link.failures = 0
                    self.set_cm(link, 1.0)
            return
        alike = "ambiguous" in outcome.marks or "ambiguous" in option.context.marks
        if alike or endings(option.context) or any(k.moves for k in option.links):
            return
        if guessed and option.links and any(other.tries for other in outcome.options):
            return  # A guess overrules a wall only if the place behind it has just appeared.
        if self.link_count < self.settings.max_links:
            self.add_link(option, outcome, 1, 1.0).guessed = guessed
