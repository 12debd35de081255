"""Going over the log, to find what matters. A world with no surprises never calls for it."""

from animat.expectancy.default.contexts import END
from animat.expectancy.default.features import Moment, sensed
from animat.expectancy.default.learner import FIRST_REVIEW
from animat.expectancy.default.relearning import older_moments, relearn
from animat.expectancy.default.relevance import Relevance
from animat.expectancy.default.remembering import Remembering, recollect
from animat.expectancy.default.rules import RESULT, Rules
from animat.expectancy.default.variables import Table, group
from animat.hints import Any, Job, Work

ELEMENTS = 8000  # About so many of the log's are tabulated.
ENOUGH_RESULTS = 3  # After so many, what stays the same all through a trial must prove to matter.
LATER = 1.3  # A review that changes nothing makes the wait for the next so much longer.
SIGNS_PRESUMED = 300
LONG_TRIAL = 5  # Steps.


class Review:
    def __init__(self, model: "Any") -> None:
        self.model, self.contexts, self.network = model, model.situations, model.network
        self.log = self.contexts.log  # type: list[Moment]
        self.alike = any("ambiguous" in sign.marks for sign in self.network.signs.values())

    def run(self) -> "Work":
        learner = self.model.learner
        yield from self._mark_ends() if self.model.counts.rewarded else ()
        yield from self._drop_time_outs()
        changed = yield from self._find_contexts()
        sooner = max(FIRST_REVIEW + len(self.log) / 100, learner.review_at / 2)
        learner.doubts, learner.review_at = 0.0, sooner if changed else learner.review_at * LATER
        if learner.rules and self.model.contexts:
            yield from learner.rules.presume(self.model.contexts[0], self.network, SIGNS_PRESUMED)

    def _find_contexts(self) -> "Job[bool]":
        """True if they have changed. What is sensed is looked at before what is remembered."""
        contexts = self.contexts
        ignored, recalled = set(contexts.ignored), set(contexts.recalled)
        if recalled or any(len(moment.before) > 1 for moment in self.log):
            yield from self._choose_variables()
        if (ignored, recalled) != (contexts.ignored, contexts.recalled):
            return True
        changed = yield from self._remember()
        if recalled != contexts.recalled:
            yield from self._choose_variables()
        return changed and (self.alike or recalled != contexts.recalled)

    def _mark_ends(self) -> "Work":
        """Before the first reward, the agent could not know that an episode's end mattered."""
        first = next((row for row, moment in enumerate(self.log) if moment.reward), 0)
        ends = [m for m in self.log[:first] if m.ended and self.contexts.is_place(m.outcome)]
        for moment in [] if self.model.learner.knows_endings else ends:
            moment.after = END
        self.model.learner.knows_endings = True
        yield from relearn(self.model) if ends else ()

    def _drop_time_outs(self) -> "Work":
        """Where long trials are all lost at the same step, that step was not to blame."""
        log, results = self.log, self._results(self.log)
        ends = [row for row, moment in enumerate(log) if moment.ended]
        lengths = {end: end - start for start, end in zip([-1, *ends], ends)}
        limit, passed = max(lengths.values(), default=0), {m.before for m in log if not m.ended}
        usual = max([0.0] + [moment.reward for moment in log if not moment.ended])
        won = {end for end in ends if results[end][0] or log[end].reward > usual}
        late = [e for e in ends if lengths[e] == limit and e not in won and self._is_over(log[e])]
        again = len(late) > 1 and log[late[-1]].before in passed
        timed = min(map(lengths.__getitem__, won)) < limit - 1 if won else again
        if late and timed and limit > LONG_TRIAL:
            options = {log[end].option for end in late}
            for end in reversed(late):
                log[end - 1].ended = True
                del log[end]
            self.model.counts.cut_short += len(late)
            yield from relearn(self.model, options)

    def _is_over(self, moment: Moment) -> bool:
        return moment.ended and "endings" in self.network.sign(sensed(moment.outcome)).marks

    def _results(self, moments: "list[Moment]") -> "list[Any]":
        """What each step earned: sought elements, a reward's sign and size, and a dead end."""
        rewards, results = sorted([m.reward for m in moments if m.reward]) or [0.0], []
        middle = (rewards[len(rewards) // 10] + rewards[-1 - len(rewards) // 10]) / 2
        for moment in moments:
            prizes, reward = (
                tuple(filter(self.contexts.sought.__contains__, moment.after)),
                moment.reward,
            )
            end = self._is_over(moment) and (bool(prizes) or sensed(moment.outcome))
            results.append((prizes, (reward > 0) - (reward < 0), reward > middle, repr(end)))
        return results

    def _remember(self) -> "Job[bool]":
        settings, results = self.network.settings, self._results(self.log)
        lost = self.model.persistence.is_stuck()
        search = Remembering(
            self.contexts,
            self.model.counts,
            results,
            lost and bool(self.model.goals.queue or self.model.planner.pays),
        )
        search.set_windows()
        if not (settings.differentiate and settings.history_depth and search.cells):
            return False
        splits = yield from search.splits()
        gain, feature = yield from search.feature(self.alike)
        if feature and gain > sum([split[0] for split in splits]) - 1:
            self.contexts.recalled.add(feature)
            self.contexts.on_trial["<" + feature] = None
            return True
        for _, sign, depth, drifts in splits:
            self.network.mark(sign, "ambiguous", depth)
            self.network.mark(self.network.sign(sensed(sign)), "drifts", drifts)
            self.alike = True
        yield from relearn(self.model) if splits else ()
        return bool(splits)

    def _tabulate(self, moments: "list[Moment]", first: int) -> "Job[Table]":
        """`moments` ends with the log from `first`."""
        contexts, shift = self.contexts, len(moments) - len(self.log)
        names, prizes = (yield from group(moments)), contexts.sought & contexts.ignored
        table = Table(moments, {e: "=" + name for e, name in names.items() if e not in prizes})
        known = contexts.ignored.union(names)
        for row, moment in enumerate(moments):
            table.fill(row, moment.before, moment.after)
            unknown = not known.issuperset(moment.after)
            unknown = unknown or (contexts.recalled and row >= first + shift)
            if not (self._is_over(moment) or (unknown and (moment.ended or moment is moments[-1]))):
                table.going.append(row)
            yield
        for row, notes in recollect(contexts, first) if contexts.recalled else ():
            parts = {"<" + notes[f]: "<" + f for f in sorted(contexts.recalled) if notes.get(f)}
            table.names.update(parts)
            if row > first:
                table.fill(row + shift, parts, ())
                table.fill(row + shift - 1, (), parts)
            yield
        return table

    def _choose_variables(self) -> "Work":
        contexts, rows = self.contexts, max(ELEMENTS // (len(self.log[-1].before) + 10), 200)
        first = max(len(self.log) - rows, 0)
        moments = older_moments(contexts) + self.log[first:]
        table, results = (yield from self._tabulate(moments, first)), self._results(moments)
        names, known = table.names, self.network.containing
        relevance = Relevance(table, {names[p] for p in names if p[:1] == "<" or p in known})
        yield from relevance.sort_out(_is_lawful([moments[row] for row in table.going]))
        lone = {moment.before[0] for moment in moments if len(moment.before) == 1}
        settled = contexts.settled(self.network.now)
        kept = relevance.own.union([names.get(part, part) for part in lone | settled]) & set(
            table.before
        )
        kept |= relevance.used.difference(relevance.names)  # What is always there does no harm.
        if relevance.noise <= kept:
            sure = sum(map(_pays, results)) >= ENOUGH_RESULTS
            kept |= relevance.doubtful | (set() if sure else relevance.idle)
        yield from relevance.trace(dict(enumerate(results)), kept)
        needed = {part for part in names if names[part] in relevance.parents}
        self._keep(table, needed, {p for p in needed if names[p] not in kept}, relevance, rows)
        widths = sorted([len(needed.intersection(moment.before)) for moment in moments])
        noisy = relevance.noise.difference(relevance.parents)
        contexts.width = max(widths[len(widths) // 2], 1) if noisy else 0
        contexts.store()
        yield from relearn(self.model)
        self.model.learner.rules = None
        if len(relevance.parents) > 2 and not self.alike:
            results = self._results(moments)
            ends = [(m.outcome.key if self._is_over(m) else None, m.reward) for m in moments]
            rules = Rules({part: names[part] for part in needed}, dict(zip(results, ends)))
            for name, parents in sorted(relevance.parents.items()):
                outcomes = dict(enumerate(results)) if name == RESULT else table.changes(name)
                rules.add(name, parents, table, outcomes)
                yield
            self.model.learner.rules = rules

    def _keep(
        self, table: Table, needed: "set[str]", proven: "set[str]", relevance: Relevance, rows: int
    ) -> None:
        """What evidence has brought in is on trial, until strong evidence has left the log."""
        contexts, trial = self.contexts, self.contexts.on_trial
        elements = {part for part, name in table.names.items() if name[0] == "="}
        features = {"<" + feature for feature in contexts.recalled}
        for part in (proven & elements) | features.intersection(trial):
            strong = table.names.get(part, part) in relevance.strong
            trial[part] = trial.get(part) or (self.network.now + rows // 2 if strong else None)
        dropped = {p for p in trial if table.names.get(p, p) not in relevance.parents}
        dropped &= elements | features
        contexts.on_trial = {part: trial[part] for part in trial if part not in dropped}
        contexts.heeded = (contexts.heeded | (proven & elements)) - dropped
        contexts.recalled -= {part[1:] for part in dropped & features}
        unseen = (
            contexts.ignored if len(contexts.ignored) < rows else contexts.sought & contexts.ignored
        )
        contexts.ignored = (unseen | elements) - needed


def _pays(result: "Any") -> bool:
    return bool(result[0] or result[1] > 0)


def _is_lawful(moments: "list[Moment]") -> bool:
    """No step has ended in two ways, though many have come again or have changed nothing."""
    steps = {(m.before, m.action, m.after) for m in moments if m.before != m.after}
    return len({step[:2] for step in steps}) == len(steps) < 0.85 * len(moments)
