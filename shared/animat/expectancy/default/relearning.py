"""When contexts change, each option whose steps are now understood otherwise is counted again."""

from animat.expectancy.default.contexts import Contexts
from animat.expectancy.default.features import Moment, sensed
from animat.expectancy.hypotheses import Option, Sign, key_of
from animat.hints import Any, Elements, Iterable, Job, Work


def older_moments(contexts: Contexts) -> "list[Moment]":
    """A made-up step for each option that was learned before the log begins."""
    logged, moments = {moment.option for moment in contexts.log}, []
    for option in contexts.network.options():
        if option.links and option not in logged and not option.context.notes:
            link = max(option.links, key=lambda link: link.cm)
            after = tuple(sorted(link.outcome.elements + link.prizes))
            moment = Moment(option, option.context.elements, after, link.reward)
            moment.outcome, moment.ended = link.outcome, True
            moments += [moment] if link.hits else []
    return moments


def relearn(model: "Any", others: "Iterable[Option]" = ()) -> "Work":
    network, contexts, now = model.network, model.situations, model.network.now
    heeds, log = contexts.ignored.isdisjoint, contexts.log
    older = [
        m
        for m in older_moments(contexts)
        if not heeds(m.option.context.elements + m.outcome.elements)
    ]
    moments = list(enumerate(older + log, -len(older)))
    were = [moment.option for _, moment in moments]
    changed = (yield from _read_again(contexts, moments)).union(others)
    if not changed:
        return
    for option in sorted(changed, key=lambda option: (option.context.key, option.action)):
        network.forget(option)
    for link in [link for link in network.links() if not link.hits]:
        network.remove(link)
    network.remove_signs([sign for sign in network.sorted_signs() if not heeds(sign.elements)])
    for (row, moment), was in zip(moments, were):
        if was in changed:
            network.now = max(now - len(log) + row, 1)
            prizes = contexts.prizes(moment.after, moment.outcome)
            model.counts.learn(moment.option, moment.outcome, prizes, moment.reward)
            network.now = now
            for sign in (moment.option.context, moment.outcome):
                network.mark(sign, "visited", True)
            contexts.acted_in(moment.option.context)
            if moment.ended and row >= 0:
                contexts.ended_in(moment.outcome)
            yield
    model.retune(True)
    model.explorer.firsts = {}
    if model.contexts:
        here = contexts.situation(contexts.admit(model.present, 1), len(log))
        model.enter(here)
        model.taken = model.taken and here.options[model.taken.action]


def _read_again(contexts: Contexts, moments: "list[tuple[int, Moment]]") -> "Job[set[Option]]":
    """Give each moment its option and outcome anew. Gives the old options of those that differ."""
    network, changed = contexts.network, set()
    known = {e for _, moment in moments for e in moment.before}.union(network.containing)
    known -= contexts.ignored
    recall = contexts.recall = contexts.new_recall()

    def plain(scene: "Elements") -> Sign:
        return network.sign(key_of(known.intersection(scene) or contexts.admit(scene, 1)))

    for row, moment in moments:
        option, outcome, ended = moment.option, moment.outcome, moment.ended
        recall.see(moment.passed)
        moment.option = contexts.situation(plain(moment.before).elements, row).options[
            moment.action
        ]
        if contexts.recalled and row >= 0:
            recall.take(moment)
            onward = contexts.log[row + 1] if row + 1 < len(contexts.log) else contexts
            recall.see(() if ended else onward.passed)
        moment.outcome, moment.ended = plain(moment.after), False
        moment.outcome = contexts.situation(moment.outcome.elements, row + 1)
        moment.ended = ended
        if ended and row >= 0:
            recall.restart(moment, sensed(moment.outcome))
        prizes = contexts.prizes(moment.after, outcome)
        missed = prizes and not any(link.prizes == prizes for link in option.links)
        if missed or (option, outcome) != (moment.option, moment.outcome):
            changed.add(option)
        yield
    recall.see(contexts.passed)
    return changed
