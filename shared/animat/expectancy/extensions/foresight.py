"""`foresee`: a sensor can show where an action leads, which saves a try. Both presets have it."""

from animat.expectancy.extensions.common import Extended
from animat.expectancy.paper.hypotheses import Option, Sign
from animat.hints import Elements


class Foresight(Extended):
    def imagine(self, scenes: "list[Elements]") -> "list[Sign]":
        """The sign for each set of elements, none of which is being sensed."""
        signs = []  # type: list[Sign]
        if max(map(len, scenes)) > 1:
            self.wake()
        while not signs or not all(map(self.holds, signs)):  # One may make another more general.
            signs = []
            for scene in scenes:
                self.admit(scene)
                core = [element for element in scene if element not in self.incidental]
                signs.append(self.context(core or [*scene]))
        return signs

    def foresee(self, option: Option, outcome: Sign) -> None:
        """Learn where an option leads without taking it."""
        for other in option.links[:]:
            if other.moves and other.outcome is not outcome:
                if not other.guessed and (option.tries or "visited" in other.outcome.marks):
                    return self.learned_of(option, None)  # Only an attempt overrules experience.
                self.remove_link(other)
        option.last_tried = self.now
        self.changed.add(option)
        link = option.link_to(outcome)
        if link is None and self.link_count < self.settings.max_links:
            link = self.add_link(option, outcome, 1, self.settings.initial_corroboration)
        if link is None or (link.hits and not link.failures):
            return self.learned_of(option, None)
        link.hits, link.failures, link.guessed = max(link.hits, 1.0), 0, False
        self.set_cm(link, max(link.cm, self.share(link)))
        return self.learned_of(option, link)
