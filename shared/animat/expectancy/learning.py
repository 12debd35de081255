"""The activation and prediction traces, and the making of new links from them (sections 3, 6)."""

from animat.expectancy.corroboration import Corroboration
from animat.expectancy.network import SOUND

TYPE_CHECKING = False
if TYPE_CHECKING:
    from random import Random

    from animat.expectancy.chart import Chart
    from animat.expectancy.network import Link, Option, Sign
    from animat.expectancy.store import Store

EXPLAINS = 0.75  # A sign foretold with at least this Cm needs no cause further back.


class Learning:
    def __init__(self, store: "Store", chart: "Chart", random: "Random") -> None:
        self._store = store
        self._settings = store.settings
        self._chart = chart
        self._random = random
        self.corroboration = Corroboration(store)
        # What was done at each recent step, last first.
        self.trace = []  # type: list[list[Option]]
        self.predictions = []  # type: list[tuple[Link, int]]  # Each with its steps to wait.

    def drop_traces(self) -> None:
        self.trace = []
        self.predictions = []

    def learn(
        self, taken: "list[Option]", active: "list[Sign]", reached: "list[Sign]"
    ) -> "list[Link]":
        """Learn from one step. `reached` are the active signs that satisfy a goal.

        Returns the links whose predictions came true.
        """
        self.trace.insert(0, taken)
        del self.trace[self._settings.max_delay :]
        confirmed = self._settle(taken, active)
        for sign in active:
            for link in confirmed:
                if link.outcome is sign:
                    break
            else:
                self._explain(sign, active, confirmed)
        if reached and self._settings.one_situation:
            for sign in reached:
                self._look_back(sign, confirmed)
        for option in taken:
            stayed = option.context in active
            if not stayed:
                self.corroboration.count_move(option.stays)
            self._count(option, stayed)
            if option.context.depth:
                self._count(self._store.general(option), stayed)
        return confirmed

    def _count(self, option: "Option", stayed: bool) -> None:
        option.tries += 1
        option.stays = option.stays + 1 if stayed else 0
        option.last_tried = self._store.now
        self._store.changed.add(option)
        if option.context.endings:
            option.context.endings = 0
            self._store.changed.add(option.context)

    def _settle(self, taken: "list[Option]", active: "list[Sign]") -> "list[Link]":
        """Test the predictions that were open, and one from every link of the options taken."""
        confirmed = []  # type: list[Link]
        if self.predictions:
            waiting, self.predictions = self.predictions, []
            for link, wait in waiting:
                if link in link.option.links:  # It may have been removed since.
                    self._store.changed.add(link.option)
                    self._test(link, wait - 1, active, confirmed)
        for option in taken:
            for link in option.links[:]:
                self._test(link, link.delay - 1, active, confirmed)
        return confirmed

    def _test(self, link: "Link", wait: int, active: "list[Sign]", confirmed: "list[Link]") -> None:
        """Test a prediction that is due in `wait` steps, give or take τ."""
        tolerance = self._settings.delay_tolerance
        if wait <= tolerance and link.outcome in active:
            news = link.cm < SOUND or not link.hits
            self.corroboration.confirm(link)
            confirmed.append(link)
            if news and link.moves:
                self._chart.notice(link)
        elif wait > -tolerance:
            self.predictions.append((link, wait))
        elif link.outcome is link.context and self._settings.count_trials:
            self._store.remove_link(link)  # What a move has got through is no wall.
        elif link.hits or not self._chart.retract(link, link.context in active):
            self.corroboration.refute(link)

    def _explain(self, sign: "Sign", active: "list[Sign]", confirmed: "list[Link]") -> None:
        """Creation by novelty and by unexpected event: link what was done lately to the sign."""
        steps = self.trace[:1] if self._settings.one_situation else self.trace
        for age, options in enumerate(steps):
            for option in options:
                link = self._create(option, sign, age + 1)
                if link is not None:
                    confirmed.append(link)
                    if link.moves and option.context not in active:
                        self._chart.notice(link)

    def _look_back(self, goal: "Sign", confirmed: "list[Link]") -> None:
        """Seek a goal's cause further back, if nothing known brings it reliably.

        Linking every sign to all the trace would fill the map with paths that only restate others.
        """
        for link in confirmed:
            if link.outcome is goal and (link.cm >= EXPLAINS or link.option.varies()):
                return
        for age in range(1, len(self.trace)):
            for option in self.trace[age]:
                self._create(option, goal, age + 1)

    def _create(self, option: "Option", outcome: "Sign", delay: int) -> "Link | None":
        store, settings = self._store, self._settings
        if outcome is option.context and settings.count_trials and option.way() is not None:
            return None  # So far this is only a slip.
        if option.link_to(outcome, delay, settings.delay_tolerance) is not None:
            return None
        if store.link_count >= settings.max_links:
            return None
        chance = settings.learning_probability
        if chance < 1 and self._random.random() >= chance:
            return None
        link = store.add_link(option, outcome, delay, settings.initial_corroboration)
        link.hits = 1.0
        if settings.count_trials and delay == 1:
            # Earlier tries count against a link, or one piece of luck would look like a law.
            # Those that a wall refused do not: it may be a door.
            link.misses = float(option.tries - (option.stays if link.moves else 0))
            store.set_corroboration(link, link.cm * self.corroboration.share(link))
        return link

    def foresee(self, option: "Option", outcome: "Sign") -> None:
        """Learn where an option leads without taking it."""
        store = self._store
        for other in list(option.links):
            if other.moves and other.outcome is not outcome:
                if not other.guessed and (option.tries or other.outcome.visited):
                    return  # One look does not overrule experience: only an attempt does.
                store.remove_link(other)
        option.last_tried = store.now
        store.changed.add(option)
        link = option.link_to(outcome)
        if link is None:
            if store.link_count >= self._settings.max_links:
                return
            link = store.add_link(option, outcome, 1, self._settings.initial_corroboration)
        elif link.hits and not link.failures:
            return
        link.hits = max(link.hits, 1.0)
        link.failures = 0
        link.guessed = False
        store.set_corroboration(link, max(link.cm, self.corroboration.share(link)))
        if link.moves:
            self._chart.notice(link)
