"""What has followed each option, how often and how lately. A link's Cm is its share of the tries.

Section 5.1 says that eqn. 3 is the true cost when Cm is that share. Eqn. 2 is kept for a run of
failures that chance does not explain. So the agent gives up a shut door soon, but not a slippery
floor or a lever that pays half the time.
"""

from math import fsum, log

from animat.expectancy.default.features import sensed
from animat.expectancy.hypotheses import Link, Option, Sign
from animat.expectancy.network import Network
from animat.hints import Any, Elements

TRIES_KEPT = 400  # Older ones fade. A sign whose chances drift has a shorter `window`.
STALING = 0.3  # There, the options that are not taken fade at this share of the rate.
REWARDS_KEPT = 10  # A link's reward is about the mean of so many.
LEAST_WEIGHT = 1.0  # In tries.
MOVES_KEPT = 1000  # Older ones fade from the slip rate.
LEAST_PATIENCE = 2  # Failures in a row that are put down to chance even where nothing slips.
RARE_RUN = 1800  # A run of failures that is rarer than one in so many shuts a link.
RARE_CHANGE = 300  # Or this, for a link with rivals that had never failed.
RARE_BUMPS = 30  # And this shows a wall, where the move has never worked.
GRAIN = 0.03  # A Cm that is within this share of its counts stays, and so does the policy map.
TRIAL_WORTH = 30.0  # A trial is worth losing to save so many steps on each of the others.
FEW_SIGNS = 8  # Among so few, the usual slip may be one link's own odds, and have a cause.


def longest_run(rate: float, odds: float) -> int:
    """The most failures in a row that are no rarer than 1 in `odds`."""
    return min(int(log(odds) / -log(min(rate, 0.999))), 100) if rate else 0


class Counts:
    def __init__(self, network: Network, random: "Any") -> None:
        self.network, self.random = network, random
        self.forks = set()  # type: set[Option]  # Those that have done several things.
        self.moves = self.slips = self.slip_rate = 0.0  # A slip is a move that changes nothing.
        self.usual_slip = 0.0  # The slip rate, as the links show it.
        self.repeats = self.surprises = 0.0  # Second tries, and those that went otherwise.
        self.firsts = self.fatal = 0  # First tries, and those after which the trial was lost.
        self.cut_short = 0  # Trials that ended on the way to a goal, and not in a dead end.
        self.best_reward = 0.0
        self.rewarded = False
        self.before = 0.0, 0.0, 0.0  # What `take_back` needs.

    def resume(self, options: "list[Option]") -> None:
        self.forks = {option for option in options if len(option.links) > 1 and _forks(option)}
        self.moves = self.slips = self.repeats = self.surprises = 0.0
        for option in options:
            self.repeats += option.tries > 1
            for link in option.links:
                if link.reward:
                    self.rewarded, self.best_reward = True, max(self.best_reward, link.reward)
                if link.moves and option not in self.forks:
                    self.moves += int(link.hits)
                    self.slips += int(link.misses) * (link.misses < link.hits / 2)
        self.surprises = min(len(self.forks), self.repeats) / 2
        self._count_move(0)

    @property
    def variety(self) -> float:
        """The chance that an option's second try goes otherwise than its first."""
        return (self.surprises + 0.5) / (self.repeats + 1.5)

    @property
    def danger(self) -> float:
        """What a first try is expected to lose, in steps."""
        return TRIAL_WORTH * self.fatal / (self.firsts + 5)

    @property
    def bumps(self) -> int:
        """The tries that show a wall to be one, and not a run of slips."""
        return longest_run(self.slip_rate, RARE_BUMPS) + 1

    def learn(self, option: Option, outcome: Sign, prizes: "Elements", reward: float) -> float:
        """Count one try. Gives how much cause it is to look for what else might matter."""
        links, idle = option.links, outcome is option.context and not (prizes or reward)
        link = None
        for each in links:
            alike = each.reward == reward or each.reward * reward > 0
            if each.outcome is outcome and each.prizes == prizes and alike:
                link = each
        self.before = self.repeats, self.surprises, 0.0
        if option.tries == 1:
            self.repeats += 1
            self.surprises += link is None or not link.hits
        self.moves += not idle
        self.firsts += not option.tries
        if self.slips and not self.moves % 8:
            self._count_move(0)
        if link and self._is_as_usual(link) and not reward:
            link.hits, link.guessed = link.hits + 1, False
        else:
            new = Link(option, outcome, 1, self.network.settings.initial_corroboration)
            new.prizes, new.reward = prizes, reward
            self.before = (*self.before[:2], self._revise(option, link, new))
        self.network.note_try(option, idle)
        shared = self.shared(option.context)
        if shared:
            stayed = outcome.elements == option.context.elements
            self.network.note_try(shared[option.action], stayed)
        return self.before[2]

    def shared(self, sign: Sign) -> "list[Option]":
        """Look-alikes also count their tries together, so that each need not try every wall."""
        if not sign.notes:
            return []
        plain = self.network.signs.get(sensed(sign), sign)
        return plain.options if "ambiguous" in plain.marks else []

    def _is_as_usual(self, link: Link) -> bool:
        """A hit would change nothing but its count, as on nearly every step of a maze."""
        if link.failures or link.hits >= TRIES_KEPT * 2 or link.option in self.forks:
            return False
        return link.cm == (1 - self.usual_slip if link.moves else 1) and not link.reward

    def only_slips(self, option: Option) -> bool:
        usual = 1 - self.usual_slip
        return usual < 1 and any(link.moves and link.cm == usual for link in option.links)

    def take_back(self, option: Option, outcome: Sign, prizes: "Elements") -> float:
        """Undo the last `learn`, as nearly as matters. Gives the doubt that it gave."""
        self.repeats, self.surprises, doubt = self.before
        for link in option.links[:]:
            if link.outcome is outcome and link.prizes == prizes and not link.failures:
                link.hits -= 1
                if link.hits < 0.01:
                    self.network.remove(link)
            link.failures = max(link.failures - 1, 0)
        option.tries, option.stays = option.tries - 1, max(option.stays - 1, 0)
        self.revise_forks([option])
        return doubt

    def revise_forks(self, options: "list[Option]") -> None:
        self.forks = set(filter(_forks, self.forks.union(options)))

    def _revise(self, option: Option, link: "Link | None", new: Link) -> float:
        """`link` is the one that is like `new`, if the option has one."""
        network, chance = self.network, self.network.settings.learning_probability
        flipped, doubt = bool(option.tries and (link is None or link.failures)), float(not new.idle)
        for other in [k for k in option.links if k is not link]:
            # A presumed way may only have slipped, or be shut. A sensor may not have shown a prize.
            doubted = not new.idle or (other.guessed and other.failures + 1 >= self.bumps)
            if (doubted and not other.hits) or (other.outcome is new.outcome and not option.tries):
                network.remove(other)
        if option.stays and not new.idle:
            doubt = self._end_stays(option, link)
        if link is None and network.has_room() and (chance == 1 or self.random() < chance):
            link = network.add(new)
        window = option.context.marks.get("window")
        total = fsum([k.hits for k in option.links]) or 1
        self._fade(option, min((window or TRIES_KEPT) / total, 1.0))
        for rival in [o for o in option.context.options if o is not option] if window else ():
            self._fade(rival, 1 - STALING / (window or 1))
        for each in option.links:
            each.failures += 1
        if link is not None:
            self._confirm(link, new.reward)
        self.publish(option, link)
        return flipped * (1.0 if option in self.forks else doubt)

    def _confirm(self, link: Link, reward: float) -> None:
        link.misses = fsum([k.hits for k in link.option.links if k is not link])
        link.hits, link.failures, link.guessed = link.hits + 1, 0, False
        if abs(reward - link.reward) > abs(reward) * GRAIN or _forks(link.option):
            self.forks.add(link.option)
        link.reward += (reward - link.reward) / min(link.hits, REWARDS_KEPT)
        self.rewarded, self.best_reward = self.rewarded or reward != 0, max(
            self.best_reward, reward
        )

    def _fade(self, option: Option, share: float) -> None:
        if fsum([link.hits for link in option.links]) > LEAST_WEIGHT:
            self.network.changed.add(option)
            for link in [link for link in option.links if link.hits > 0.001]:
                link.hits, link.misses = link.hits * share, link.misses * share

    def _end_stays(self, option: Option, link: "Link | None") -> float:
        """A run of tries that did nothing is over. It was slips, a door, or the link's odds."""
        if option.stays <= (self.patience(link) if link else self.bumps - 1):
            self._count_move(option.stays)
            return float(len(self.network.signs) <= FEW_SIGNS)
        if link is None or (link.hits != 1 and self.network.now - option.last_tried > 1):
            for wall in [k for k in option.links if k.idle]:  # A door says nothing of odds.
                wall.hits -= option.stays
                if wall.hits < 1:
                    self.network.remove(wall)
        return 1.0

    def _count_move(self, stays: int) -> None:
        self.slips += stays
        if self.moves > MOVES_KEPT:
            self.moves, self.slips = MOVES_KEPT / 2, self.slips * MOVES_KEPT / 2 / self.moves
        self.slip_rate = self.slips / (self.slips + self.moves + 5)
        if abs(self.slip_rate - self.usual_slip) > GRAIN and len(self.network.signs) > FEW_SIGNS:
            self.usual_slip = round(self.slip_rate, 2)

    def patience(self, link: Link) -> int:
        """The longest run of failures that chance explains."""
        usual = self.variety if link.option in self.forks else self.slip_rate
        tries = link.hits + link.misses
        rate = max((link.misses + usual) / (tries + 1), 0 if link.option in self.forks else usual)
        odds = RARE_RUN * max(link.hits / 20, 1) ** 2  # The more runs, the rarer one must be.
        if link.option in self.forks and not link.misses:  # A law that breaks has likely changed.
            return max(longest_run(rate, RARE_CHANGE), 1)
        return max(longest_run(rate, odds if link.misses else RARE_RUN), LEAST_PATIENCE)

    def publish(self, option: Option, held: "Link | None" = None) -> None:
        """Set each link's Cm from the counts. They add up to 1 at most."""
        settings, links = self.network.settings, option.links
        shares, shut = self._shares(option), {}
        for link, share in zip(links, shares):
            excess = link.failures > 1 and link.failures - self.patience(link)
            if excess > 0 and not link.idle:  # Eqn. 2.
                before = (link.hits or 1) / ((link.hits or 1) + link.misses)
                shut[link] = min(share, before * (1 - settings.extinction_rate) ** excess)
        if shut:
            expected = self.network.expected
            if expected and not expected.hopeful and max([k.cm for k in shut]) > 1e-6:
                self.network.expected = None  # To begin again from Pv is quicker than to count up.
            live = fsum([share for link, share in zip(links, shares) if link not in shut])
            scale = (1 - fsum(shut.values())) / (live or 1)
            shares = [shut.get(k, min(share * scale, 1.0)) for k, share in zip(links, shares)]
        if any(abs(share - link.cm) > GRAIN * share for link, share in zip(links, shares)):
            for link, share in zip(links, shares):
                lag = (1 - settings.reinforcement_rate) * (link is held)  # Eqn. 1.
                self.network.set_cm(link, share - lag * max(share - link.cm, 0.0))

    def _shares(self, option: Option) -> "list[float]":
        """A move that slips about as often as all moves do is taken to be just like them."""
        total, stays = 0.0, 0.0
        for link in option.links:
            total, stays = total + (link.hits or 1), stays + link.idle * link.hits
        usual = self.usual_slip * total
        like = abs(stays - usual) < 1 + 2 * (usual * (1 - self.usual_slip)) ** 0.5
        if like and usual and stays < total and option not in self.forks:
            return [self.usual_slip if k.idle else 1 - self.usual_slip for k in option.links]
        return [(link.hits or 1) / total for link in option.links]


def _forks(option: Option) -> bool:
    return len([link for link in option.links if not link.idle]) > 1
