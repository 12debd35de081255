"""The default agent's cycle: `sense`, `work_out` and `perform`, in turn. Each part has one job."""

from importlib import import_module

from animat.expectancy.costs import Costs
from animat.expectancy.default.contexts import END, Contexts
from animat.expectancy.default.counts import Counts
from animat.expectancy.default.explorer import Explorer
from animat.expectancy.default.features import Moment
from animat.expectancy.default.learner import NOVELTY, Learner
from animat.expectancy.default.persistence import Persistence
from animat.expectancy.default.planner import Planner
from animat.expectancy.default.priors import Priors
from animat.expectancy.default.restocking import Restocking
from animat.expectancy.goals import Goal, Goals, Plan
from animat.expectancy.hypotheses import Link, Option, Sign, key_of
from animat.expectancy.policy_map import PolicyMap
from animat.hints import Any, Elements, Work

SIGNS_PRESUMED = 60  # By the rules, on coming to a sign that they have not been asked about.


class Model:
    def __init__(self, costs: Costs, random: "Any") -> None:
        self.network, self.costs, self.random = costs.network, costs, random
        self.goals = Goals(costs)
        self.situations = Contexts(self.network)
        self.counts = Counts(self.network, random)
        self.priors = Priors(self.network)
        self.restocking = Restocking(self.network)
        self.learner = Learner(self.situations, self.counts, self.priors, self.restocking)
        self.planner = Planner(costs, self.counts)
        self.explorer = Explorer(costs, self.counts, self.priors)
        self.persistence = Persistence(self.counts, self.explorer)
        self.present = ()  # type: Elements  # What is sensed.
        self.contexts = []  # type: list[Sign]  # The one sign that it is in, unless it is carried.
        self.taken = None  # type: Option | None  # The action under way.
        self.chores = []  # type: list[Work]  # To be finished before anything else changes.

    def sense(self, present: "Elements", reward: float) -> "list[Goal]":
        situations, learner, option = self.situations, self.learner, self.taken
        if option is not None:
            situations.add(Moment(option, self.present, present, reward))
        elif self.present and self.present != present:
            situations.pass_by(self.present)
        width = len(self.contexts[0].elements) if self.contexts else 1
        sign = situations.recognise(present, width, option is not None)
        if option is not None:
            learner.learn(situations.log[-1], sign)
            self._tried(option)
        elif learner.latest:
            learner.amend(learner.latest, sign, present, reward)
        self.present, self.taken = present, None
        self.enter(sign)
        satisfied, wanted = self.goals.satisfy(present), self.costs.wanted
        if satisfied or reward > 0 or (wanted and any(map(set(present).issuperset, wanted))):
            learner.doubts += self.persistence.losses  # A win after many losses is worth a look.
            self.persistence.win()
        if satisfied:
            self.reconsider()
        return satisfied

    def _tried(self, option: Option) -> None:
        link = self.persistence.following
        if link and not (link.failures and link in option.links):
            link.proven, self.persistence.following = True, None
        self.explorer.tried(option)
        self.planner.tried(option)

    def enter(self, sign: Sign) -> None:
        self.contexts, rules = [sign], self.learner.rules
        if "visited" not in sign.marks:
            self.network.mark(sign, "visited", True)
        if rules and sign not in rules.done:
            list(rules.presume(sign, self.network, SIGNS_PRESUMED))

    def foresee(self, context: "Elements", action: int, outcome: "Elements") -> None:
        start = self.situations.admit(context, 1)
        option = self.network.sign(key_of(start)).options[action]
        self.explorer.hear_of(option)
        end = self.network.sign(key_of(self.situations.admit(outcome, len(start))))
        self.learner.foresee(option, end)

    def work_out(self, plan: Plan) -> "Work":
        """Take the policy map's route, unless the planner or the explorer knows better."""
        here = self.contexts[0] if self.contexts else None
        yield from self.goals.pursue(
            plan, here.options if here else [], self.persistence.extinguish
        )
        if here and (self.planner.pays or (self.counts.forks and plan.goal)):
            yield from self.planner.choose(plan, here, self.explorer.order)
        if here and self.network.settings.curious:
            goal, weighed = plan.goal, plan.expected and plan.option
            if weighed and plan.reason != "reward" and self.persistence.spells() % 4 == 3:
                plan.option = plan.link = None  # Hope may go in circles.
                plan.reason = "random"
            elif not (weighed and plan.expected.hopeful):
                turned = plan.given_up or (goal and goal.resting != self.goals.queue[0].resting)
                yield from self.explorer.choose(plan, here, bool(turned))
        plan.done = True

    def perform(self, plan: Plan) -> int:
        here = self.contexts[0] if self.contexts else None
        action = self.explorer.perform(plan, here, self.random)
        self.taken, self.learner.latest = here.options[action] if here else None, None
        link = plan.link if plan.reason == "route" else None
        if plan.expected:
            self.network.expected = plan.expected
            link = link and plan.policy.best([plan.option])[0]
        self.persistence.following = link
        if plan.goal and (self.counts.forks or self.situations.ignored):
            self._doubt(plan, link)
        if self.learner.doubts >= self.learner.review_at and self.situations.log:
            self.chores.append(self._review())
        return action

    def _review(self) -> "Work":
        """A plain maze never needs these modules. The brick has time to load one in a tick."""
        for name in ("evidence", "variables", "rules", "relevance", "remembering", "review"):
            module = import_module("animat.expectancy.default." + name)
            yield from () if self.learner.reviewed else [None] * 25
        self.learner.reviewed = True
        yield from module.Review(self).run()

    def _doubt(self, plan: Plan, link: "Link | None") -> None:
        """If it is getting nowhere, the cause may be something that it ignores or forgets."""
        failing = self.counts.forks and ((link and link.failures) or self.persistence.spells())
        ignores = not self.situations.ignored <= self.situations.sought
        if failing or (ignores and plan.reason not in ("route", "untried")):
            self.learner.doubts += NOVELTY / 2

    def best_links(self, policy: PolicyMap) -> "dict[Sign, Link | None]":
        return self.planner.best_links(policy) if self.counts.forks else {}

    # What breaks into the cycle

    def set_goal(self, goal: Goal) -> None:
        """To set a goal again restarts its VBP, but does not cut its rests short."""
        top = self.goals.top_name
        for old in [old for old in self.goals.queue if old.name == goal.name]:
            goal = old.but(priority=goal.priority, vbp=old.vbp if old.resting else None)
        self.goals.put(goal)
        self.seek(goal.elements if goal.priority else ())
        if top != self.goals.top_name:
            self.reconsider()

    def seek(self, elements: "Elements") -> None:
        if self.situations.seek(elements):
            from animat.expectancy.default.relearning import relearn

            self.chores.append(relearn(self))

    def reconsider(self) -> None:
        """The goal, the place or the costs have changed, so the way that was followed is over."""
        self.persistence.following = None
        self.explorer.reconsider()

    def interrupt(self) -> None:
        """What comes next is no result of what was done before."""
        self.taken = self.learner.latest = None
        self.situations.end_trial()
        self.reconsider()

    def carried(self) -> None:
        latest, persistence = self.learner.latest, self.persistence
        lost = bool(self.goals.queue or self.planner.pays) and not persistence.won
        if self.contexts and self.taken is None:
            if latest and self.counts.rewarded and self.situations.is_place(self.contexts[0]):
                self.sense(END, 0.0)  # No more rewards come of it, however it looks.
            self.counts.cut_short += not self.situations.ended_in(self.contexts[0]) and lost
        if latest and lost:
            self.counts.fatal += latest.option.tries == 1
            self.learner.doubts += NOVELTY
            persistence.losses += 1
        self.interrupt()
        self.restocking.restock()
        self.present, self.contexts = (), []
        persistence.won, persistence.set_out = False, self.network.now

    def resume(self, options: "list[Option] | None" = None) -> None:
        """These options, or any, have been loaded, put back or removed."""
        self.contexts = list(filter(self.network.holds, self.contexts))
        self.taken, self.learner.latest = self.taken if self.contexts else None, None
        self.situations.resume()
        if options is None:
            self.retune()
        else:  # A rollback comes a few records at a time, and each must be quick.
            self.learner.rules = self.network.expected = None
            self.counts.revise_forks(options)
            self.priors.drop_removed()
            self.explorer.resume(self.random)

    def retune(self, presume: bool = False) -> None:
        self.learner.take_stock(presume)
        self.explorer.resume(self.random)
        self.reconsider()
