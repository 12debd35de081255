"""Going over the log, to find what matters. A world with no surprises never calls for it."""

from animat.expectancy.default.learner import FIRST_REVIEW
from animat.expectancy.default.relearning import older_moments, relearn
from animat.expectancy.default.relevance import Relevance
from animat.expectancy.default.remembering import Remembering
from animat.expectancy.default.results import mark_ends, pays, results_of, time_outs
from animat.expectancy.default.rules import RESULT, Rules
from animat.expectancy.default.variables import Table, tabulate
from animat.hints import Any, Job, Work

ELEMENTS = 8000  # About so many of the log's are tabulated.
LATER = 1.3  # A review that changes nothing makes the wait for the next so much longer.
SIGNS_PRESUMED = 300  # In a larger world, rules lure the agent to more signs than they save it.


class Review:
    def __init__(self, model: "Any") -> None:
        self.model, self.contexts, self.network = model, model.situations, model.network
        self.alike = any("ambiguous" in sign.marks for sign in self.network.signs.values())

    def run(self) -> "Work":
        learner, log = self.model.learner, self.contexts.log
        if self.model.counts.rewarded and mark_ends(self.contexts):
            yield from relearn(self.model)
        late = time_outs(log, (yield from results_of(log, self.contexts)))
        for end in reversed(late):
            log[end - 1].ended = True
        if late:
            self.model.counts.cut_short += len(late)
            yield from relearn(self.model, [log.pop(end).option for end in reversed(late)])
        changed = yield from self._find_contexts()
        sooner = max(FIRST_REVIEW + len(log) / 100, learner.review_at / 2)
        learner.doubts, learner.review_at = 0.0, sooner if changed else learner.review_at * LATER
        if learner.rules and self.model.contexts:
            yield from learner.rules.presume(self.model.contexts[0], self.network, SIGNS_PRESUMED)

    def _find_contexts(self) -> "Job[bool]":
        """True if they have changed. What is sensed is looked at before what is remembered."""
        contexts = self.contexts
        ignored, recalled = set(contexts.ignored), set(contexts.recalled)
        if recalled or any(len(moment.before) > 1 for moment in contexts.log):
            yield from self._choose_variables()
        if (ignored, recalled) != (contexts.ignored, contexts.recalled):
            return True
        split = yield from self._remember()
        if recalled != contexts.recalled:
            yield from self._choose_variables()
        return split or recalled != contexts.recalled

    def _remember(self) -> "Job[bool]":
        """Recall one more feature, or split some signs by their past. True for the second."""
        model, settings = self.model, self.network.settings
        stuck = model.persistence.is_stuck() and bool(model.goals.queue or model.planner.pays)
        search = Remembering(self.contexts, stuck)
        yield from search.gather(model.counts)
        if not (settings.differentiate and settings.history_depth and search.cells):
            return False
        splits = yield from search.splits()
        gain, feature = yield from search.feature(self.alike)
        if feature and gain > sum([split[0] for split in splits]) - 1:
            self.contexts.recalled.add(feature)
            self.contexts.on_trial["<" + feature] = None
            return False
        for _, sign, depth, drifts in splits:
            self.contexts.split(sign, depth, drifts)
        yield from relearn(model) if splits else ()
        return bool(splits)

    def _choose_variables(self) -> "Work":
        contexts = self.contexts
        rows = max(ELEMENTS // (len(contexts.log[-1].before) + 10), 200)
        moments = older_moments(contexts) + contexts.log[-rows:]
        results = yield from results_of(moments, contexts)
        table = yield from tabulate(moments, results, contexts, max(len(contexts.log) - rows, 0))
        relevance = Relevance(table, contexts)
        yield from relevance.find(results, sum(map(pays, results)))
        relevance.apply(self.network.now + rows // 2)
        yield from relearn(self.model)
        learner, small = self.model.learner, len(self.network.signs) < SIGNS_PRESUMED
        if len(relevance.parents) > 2 and small and not self.alike:
            learner.rules = yield from self._rules(table, relevance.parents)
        elif learner.rules:
            learner.rules = None
            for link in [link for link in self.network.links() if link.guessed and not link.hits]:
                self.network.remove(link)

    def _rules(self, table: Table, parents: "dict[str, list[str]]") -> "Job[Rules]":
        results = yield from results_of(table.moments, self.contexts)
        ends = {r: (r[3] and m.outcome.key, m.reward) for r, m in zip(results, table.moments)}
        rules = Rules({part: name for part, name in table.names.items() if name in parents}, ends)
        for name in sorted(parents):
            outcomes = dict(enumerate(results)) if name == RESULT else table.changes(name)
            yield from rules.add(name, parents[name], table, outcomes)
        return rules
