"""The learners that we are measured against. Each sees cell numbers only, and G ends an episode.

A learner has `choose(state) -> action` and `learn(state, action, after, reached)`.
"""

import heapq
import random
from collections import defaultdict, deque
from functools import partial
from math import sqrt

ACTIONS = range(4)


class QLearner:
    def __init__(self, seed, backups, alpha=1.0, gamma=0.95, epsilon=0.1, initial=0.0):
        self.rng = random.Random(seed)
        self.backups, self.alpha, self.gamma, self.epsilon = backups, alpha, gamma, epsilon
        self.q = defaultdict(lambda: [initial] * len(ACTIONS))
        self.model = {}

    def choose(self, state):
        if self.rng.random() < self.epsilon:
            return self.rng.choice(ACTIONS)
        values = self.q[state]
        best = max(values)
        return self.rng.choice([action for action in ACTIONS if values[action] == best])

    def error(self, state, action, after, reached):
        return (1.0 if reached else self.gamma * max(self.q[after])) - self.q[state][action]


class DynaQ(QLearner):
    """Sutton (1990): replays last-seen outcomes. With `kappa` it is Dyna-Q+."""

    def __init__(self, seed, backups, kappa=0.0, **rates):
        super().__init__(seed, backups, **rates)
        self.kappa, self.time, self.pairs = kappa, 0, []

    def learn(self, state, action, after, reached):
        self.time += 1
        q, model, alpha, gamma, kappa = self.q, self.model, self.alpha, self.gamma, self.kappa
        q[state][action] += alpha * self.error(state, action, after, reached)
        for each in ACTIONS if kappa else [action]:
            if (state, each) not in model:
                self.pairs.append((state, each))
                model[state, each] = (state, False, 0)
        model[state, action] = (after, reached, self.time)
        for pair in self.rng.choices(self.pairs, k=self.backups):
            after, reached, tried = model[pair]
            target = (1.0 if reached else gamma * max(q[after])) + kappa * sqrt(self.time - tried)
            values = q[pair[0]]
            values[pair[1]] += alpha * (target - values[pair[1]])


class Sweeping(QLearner):
    """Prioritized sweeping: backs up the largest errors first."""

    THRESHOLD = 1e-4

    def __init__(self, seed, backups, **rates):
        super().__init__(seed, backups, **rates)
        self.leading_to = defaultdict(dict)
        self.heap, self.queued = [], {}

    def learn(self, state, action, after, reached):
        self.model[state, action] = (after, reached)
        self.leading_to[after][state, action] = True
        self.enqueue((state, action))
        left = self.backups
        while left and self.heap:
            urgency, pair = heapq.heappop(self.heap)
            if self.queued.get(pair) != -urgency:
                continue
            del self.queued[pair]
            left -= 1
            self.q[pair[0]][pair[1]] += self.alpha * self.error(*pair, *self.model[pair])
            for earlier in self.leading_to[pair[0]]:
                self.enqueue(earlier)

    def enqueue(self, pair):
        size = abs(self.error(*pair, *self.model[pair]))
        if size > self.queued.get(pair, self.THRESHOLD):
            self.queued[pair] = size
            heapq.heappush(self.heap, (-size, pair))


class Replanner:
    """In the style of R-max: walks its map to the nearest of G and any unknown move.

    A blocked move is unknown again after `forget` steps, or once no target is in reach. A move
    that has worked counts as blocked after `patience` failures running.
    """

    def __init__(self, seed, forget, patience):
        self.rng = random.Random(seed)
        self.forget, self.patience, self.time = forget, patience, 0
        self.leads_to, self.failures, self.blocked_at = {}, defaultdict(int), {}
        self.goals = set()

    def choose(self, state):
        action = self.first_move(state)
        if action is None:
            self.blocked_at.clear()
            action = self.first_move(state)
        return self.rng.choice(ACTIONS) if action is None else action

    def first_move(self, start):
        order = self.rng.sample(ACTIONS, len(ACTIONS))
        first, queue = {start: None}, deque([start])
        while queue:
            state = queue.popleft()
            for action in order:
                move = action if state == start else first[state]
                after = self.leads_to.get((state, action))
                if after is None:
                    if (
                        self.time - self.blocked_at.get((state, action), -self.forget)
                        >= self.forget
                    ):
                        return move
                elif after in self.goals:
                    return move
                elif after not in first:
                    first[after] = move
                    queue.append(after)
        return None

    def learn(self, state, action, after, reached):
        self.time += 1
        pair = (state, action)
        if reached:
            self.goals.add(after)
        if after != state:
            self.leads_to[pair], self.failures[pair] = after, 0
            return
        self.failures[pair] += 1
        if pair not in self.leads_to or self.failures[pair] >= self.patience:
            self.leads_to.pop(pair, None)
            self.blocked_at[pair] = self.time


TUNED_DYNA_Q_PLUS = partial(DynaQ, backups=150, gamma=0.9, epsilon=0, kappa=1e-3)
DYNA_Q_PLUS_BY_TASK = {
    "blocking": partial(TUNED_DYNA_Q_PLUS, kappa=1e-4),
    "slippery": partial(TUNED_DYNA_Q_PLUS, backups=50, alpha=0.5, kappa=1e-4),
    "jittered": TUNED_DYNA_Q_PLUS,
}
OTHERS = {
    "Dyna-Q": partial(DynaQ, backups=150, epsilon=0, initial=1.0),
    "prioritized sweeping": partial(Sweeping, backups=50, epsilon=0, initial=1.0),
}


def tuned_replanner(score, timers, patiences):
    """The replanner with the timer and the patience that get the highest `score(peer)`."""
    grid = [partial(Replanner, forget=f, patience=k) for f in timers for k in patiences]
    return max(grid, key=score)
