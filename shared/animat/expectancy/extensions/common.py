"""What the extensions share: how lawful the world is, where trials end, and work put off."""

from animat.expectancy.extensions.evidence import longest_run
from animat.expectancy.paper.goals import Goal
from animat.expectancy.paper.hypotheses import Link, Option, Sign
from animat.expectancy.paper.model import Model, Plan
from animat.expectancy.paper.policy_map import PolicyMap
from animat.hints import Elements, Work

HEEDED = "|heeded"  # The key of the record of heeded elements.
SOUND = 0.25  # A link with a lower Cm is not relied on for getting about.
DEAD_END = 2  # Endings after which a sign is taken to be where trials stop.
MOMENTS = 60  # A run of failures is tested again and again, so it counts as this many ideas.
LEAST_PATIENCE = 2  # Failures in a row that are put down to chance even where nothing slips.
SELDOM = 16  # What works in fewer than one of this many tries is left until last.
MOVES_KEPT = 1000  # Older ones fade from the slip rate.


def way(option: Option) -> "Link | None":
    """The option's best sound link to another context, if it has one."""
    best = None
    for link in option.links:
        if link.moves and link.cm >= SOUND and (best is None or link.cm > best.cm):
            best = link
    return best


def endings(sign: Sign) -> int:
    """How often the agent has been carried off from a sign where it has never acted."""
    return sign.marks.get("endings", 0)  # type: ignore[no-any-return]


def patience(miss_rate: float, tries: int = 0) -> int:
    """The longest run of failures that chance explains, for a link that has held."""
    return max(longest_run(miss_rate, max(MOMENTS, tries)), LEAST_PATIENCE)


class Extended(Model):
    forms = ()  # type: tuple[type, ...]  # The model's class while some extensions sleep, and after.

    def start(self) -> None:
        super().start()
        self.awake = False
        self.version = 0  # Rises whenever a way opens or closes.
        self.slips = self.moves = self.slip_rate = 0.0  # A slip is a move that changes nothing.
        self.bumps = 1  # The tries that show a wall to be one, and not a run of slips.
        self.branching = set()  # type: set[Option]  # Those that have led to several contexts.
        self.repeats = self.surprises = 0.0  # Second tries, and those that led somewhere else.
        self.firsts = (
            {}
        )  # type: dict[int, tuple[int, int]]  # Each action's first tries, and moves.
        self.barred = set()  # type: set[Option]  # Those that the caller does not allow.
        self.incidental = {}  # type: dict[str, Sign]  # Elements that are in no context.
        self.heeded = set()  # type: set[str]  # Elements that matter everywhere.
        self.avoided = {}  # type: dict[Elements, float]  # The cost of meeting each.
        self.risks = {}  # type: dict[tuple[Elements, int], float]  # Each move's chance to fail.
        self.chores = []  # type: list[Work]  # To be finished before anything else changes.

    def resume(self, links: "list[Link]") -> None:
        """Work out what follows from the links, when they have been loaded or learned anew."""
        self.step_cost = min(self.costs)
        self.conjunctions = [s for s in self.sorted_signs() if s.aside and len(s.elements) > 1]
        moves = [link for link in links if link.moves]
        self.branching = {k.option for k in moves if len(k.option.links) > 1 and _forks(k.option)}
        self.moves = float(sum([int(link.hits) for link in moves]))
        slipped = [k for k in moves if 0 < k.misses < k.hits / 2 and k.option not in self.branching]
        self.slips = float(sum([int(link.misses) for link in slipped]))
        self.repeats = len({link.option for link in moves if link.option.tries > 1})
        self.surprises = min(len(self.branching), self.repeats) / 2
        self.version += 1
        self._count_move(0)
        plain = all(len(s.elements) == 1 and not (s.aside or s.depth) for s in self.signs.values())
        self.wake(self.awake or bool(self.branching) or not plain)

    def wake(self, awake: bool = True) -> None:
        """Bring in the extensions that a plain world has no use for. They make a step dearer."""
        self.awake, self.__class__ = awake, self.forms[awake]

    @property
    def variety(self) -> float:
        """The odds that an action's second try has another outcome than its first."""
        return min((self.surprises + 0.5) / (self.repeats - self.surprises + 1), 1.0)

    def went_as_usual(self, present: "Elements") -> bool:
        """Most steps only bear out a proven link of the route. They need little of `cycle`."""
        link, taken = self.following, self.taken
        if self.awake or not (link and link.proven and link.moves and taken) or self.predictions:
            return False
        usual = link.outcome.elements == present and len(link.option.links) == 1 == len(self.goals)
        if not usual or present == self.goals[0].elements or self.full:
            return False
        self.present, self.contexts = present, [link.outcome]
        self.trace = [taken, *self.trace[: self.settings.max_delay - 1]]
        self.taken = self.following = None
        self.confirm(link)
        self.note_trial(taken, self.contexts)
        return True

    def mark(self, sign: Sign, name: str, value: object) -> None:
        sign.marks.pop(name, None)
        if value:
            sign.marks[name] = value
        self.changed.add(sign)

    def general(self, option: Option) -> Option:
        """The same action in the same sign, whatever moves led there."""
        context = option.context
        return self.signs.get(context.key.partition("<")[0], context).options[option.action]

    def share(self, link: Link) -> float:
        """The most that a link's Cm can rise to."""
        return 1.0

    def toll(self, option: Option) -> float:
        """What an option is expected to cost, beyond the effort of the action."""
        return 0.0

    def effort(self, option: Option, delay: int = 1) -> float:
        """The cost of one attempt, with fatigue, toll and risk."""
        return self.costs[option.action] * delay * self.fatigue.get(option.action, 1)

    def searches_left(self, goal: "Goal") -> int:
        """The searches for a way round that are still to come before Ω cancels this goal."""
        return 0

    def best_links(self, policy: "PolicyMap") -> "dict[Sign, Link | None]":
        """The link that the agent would follow from each sign of a map."""
        return {s: None if s in policy.seeds else policy.best([s])[0] for s in policy.values}

    def price(self, option: Option, plan: Plan) -> float:
        """The cost to the plan's goal by way of an option."""
        return plan.policy.policy_value([option])[1] if plan.policy else plan.cost

    def learned_of(self, option: Option, link: "Link | None") -> None:
        """There is news of an option that was not taken."""

    def passed(self, signs: "list[Sign]") -> None:
        """These signs were sensed, and then the present ones, with no action between."""

    def admit(self, present: "Elements") -> None:
        """Look at some elements before a sign is made of them."""

    def heed(self, elements: "list[str]") -> "Work":
        """Make these elements part of every context."""
        return iter(())

    def start_over(self) -> None:
        """Signs have changed their meaning, so draw all conclusions again."""
        self.firsts = {}
        self.resume(self.links())

    def doubt_experience(self) -> None:
        """Some of what the agent remembers of its last steps did not happen."""

    def set_cm(self, link: Link, cm: float) -> None:
        if link.moves and (cm >= SOUND) != (link.cm >= SOUND):
            self.version += 1
        super().set_cm(link, cm)

    def add_link(self, option: Option, outcome: Sign, delay: int, cm: float) -> Link:
        link = super().add_link(option, outcome, delay, cm)
        if link.moves:
            self.version += 1
            if len(option.links) > 1 and _forks(option):
                self.branching.add(option)
                self.wake()
        return link

    def remove_link(self, link: Link) -> None:
        super().remove_link(link)
        self.version += link.moves
        if link.option in self.branching and not _forks(link.option):
            self.branching.remove(link.option)

    def forget(self, option: Option) -> None:
        super().forget(option)
        self.barred.discard(option)
        self.version += 1

    def note_trial(self, taken: "list[Option]", active: "list[Sign]") -> None:
        for option in taken:
            if option.context not in active:
                self.moves += 1
                if option.stays or (self.slips and not self.moves % 8):
                    self._count_move(option.stays)
            if option.tries == SELDOM - 1 and not all(o.links for o in option.context.options):
                self.version += 1
            elif option.tries == 1:
                self.repeats += 1
                stayed = option.context in active
                self.surprises += option in self.branching or stayed != bool(option.stays)
            if not option.tries:
                tries, moves = self.firsts.get(option.action, (0, 0))
                self.firsts[option.action] = tries + 1, moves + (option.context not in active)
                self.mark(option.context, "endings", 0)
        super().note_trial(taken, active)

    def seldom_works(self, option: Option) -> bool:
        """Whether its action's first tries hardly ever work. On a beaten path all are tried."""
        tries, moves = self.firsts.get(option.action, (0, 0))
        rare = tries >= SELDOM * (moves + 0.5)
        return rare and all(each.tries < SELDOM for each in option.context.options)

    def _count_move(self, stays: int) -> None:
        """A move has worked, after this many tries that changed nothing."""
        if stays and stays <= patience(self.slip_rate):
            self.slips += stays
        if self.moves > MOVES_KEPT:
            self.moves, self.slips = MOVES_KEPT / 2, self.slips * MOVES_KEPT / 2 / self.moves
        self.slip_rate = self.slips / (self.slips + self.moves + 5)
        self.bumps = longest_run(self.slip_rate) + 1

    def carried(self) -> None:
        """A sign that the agent is always taken from is a dead end, with no way presumed out."""
        for sign in self.contexts if self.taken is None else ():
            if not any(option.tries for option in sign.options):
                self.mark(sign, "endings", endings(sign) + 1)
                for link in [k for option in sign.options for k in option.links if not k.hits]:
                    self.remove_link(link)
        super().carried()


def _forks(option: Option) -> bool:
    return len([link for link in option.links if link.moves]) > 1
