"""What an untried move should do: undo another, or lead to its neighbour on the chart.

That saves trying every move. A presumed link has no hits, and goes as soon as it is refuted.
"""

from animat.expectancy.default.chart import Chart
from animat.expectancy.hypotheses import SOUND, Link, Option, Sign
from animat.expectancy.network import Network

MOST_TRUST = 5


def _is_seen_move(link: Link) -> bool:
    return bool(link.moves and link.hits) and not (link.context.notes or link.outcome.notes)


class Priors:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.undoing = {}  # type: dict[int, int]  # Which action undoes which.
        self.trust = {}  # type: dict[int, int]  # In each entry of `undoing`.
        self.chart = Chart(0, {})

    def resume(self, links: "list[Link]", presume: bool = False) -> None:
        self.undoing, self.trust, moves = {}, {}, list(filter(_is_seen_move, links))
        for link in moves if self.network.settings.learn_undoing else ():
            if self.trust.get(link.option.action, 0) < MOST_TRUST:
                self._pair(link)
        self._draw(moves, presume)

    def _draw(self, moves: "list[Link]", presume: bool) -> None:
        self.chart, settings = Chart(len(self.network.actions), self.undoing), self.network.settings
        self.network.version += 1
        for link in moves if settings.learn_undoing and settings.learn_commuting else ():
            self.chart.place(link)
        for link in moves if presume else ():
            self._presume(link)

    def drop_removed(self) -> None:
        chart = self.chart
        gone = set(chart.points).difference(self.network.signs.values())
        for sign in gone:
            del chart.at[chart.points.pop(sign)]
        if gone and chart.misfits:  # They may have been the cause.
            self._draw(list(filter(_is_seen_move, self.network.links())), False)

    def notice(self, link: Link) -> None:
        """Draw the conclusions from a move that has been seen to work."""
        if not (_is_seen_move(link) and self.network.settings.learn_undoing):
            return
        if self._pair(link):
            self._draw(list(filter(_is_seen_move, self.network.links())), True)
            return
        if self.network.settings.learn_commuting:
            self.chart.place(link)
        self._presume(link)

    def refuted(self, action: int) -> None:
        """It was presumed to lead back, and has led elsewhere."""
        for either in (action, self.undoing[action]) if action in self.undoing else ():
            self.trust[either] -= 1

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

    def _presume(self, link: Link) -> None:
        here, chart, action = link.outcome, self.chart, link.option.action
        if self.trust.get(action, 0) > 0:
            self._suppose(here.options[self.undoing[action]], link.context, False)
        for option in chart.approaches(here):
            self._suppose(option, here, True)
        for option in here.options:
            there = chart.at.get(chart.point(here, option.action) or 0)
            if there is not None:
                self._suppose(option, there, True)

    def _suppose(self, option: Option, outcome: Sign, guessed: bool) -> None:
        link, marks = option.link_to(outcome), option.context.marks
        if link is not None:
            if not guessed:
                link.guessed = False
                self.network.changed.add(option)
                if link.cm < SOUND and option.stays:  # The door has opened from the other side.
                    self.open(link)
        elif "ambiguous" in outcome.marks or "ambiguous" in marks or "endings" in marks:
            pass
        elif all(k.idle for k in option.links):
            # A guess overrules a wall only if the place behind it has just appeared.
            walled = guessed and option.links and any(other.tries for other in outcome.options)
            if self.network.has_room() and not walled:
                self.open(self.network.add(Link(option, outcome))).guessed = guessed

    def open(self, link: Link) -> Link:
        """Take a link to be a way, whatever its option has run into."""
        for wall in [k for k in link.option.links if k.idle]:
            self.network.remove(wall)
        link.failures, link.misses, link.option.stays = 0, 0.0, 0
        others = sum([k.cm for k in link.option.links if k is not link])
        self.network.set_cm(link, max(1.0 - others, 0.0))
        return link
