"""Tabular Q(λ), behind the agent's calls. Food is a reward of 1."""

from collections import defaultdict
from random import Random

GRID = {
    "alpha": (0.1, 0.3, 1.0),
    "epsilon": (0.0, 0.05),
    "initial": (0.0, 1.0),
    "memory": ("none", "last step", "first signs", "actions"),
}
GRID_FOR_SIZES = GRID | {"initial": (0.0, 10.0, 20.0), "memory": ("none", "actions")}
USUAL = {"alpha": 0.3, "epsilon": 0.1, "initial": 0.0, "memory": "none"}


class QLambda:
    """`initial` is every value at first, and `memory` says what of the trial is in its state."""

    GAMMA, LAMBDA = 0.95, 0.8

    def __init__(self, actions, seed, alpha, epsilon, initial, memory):
        self.actions, self.rng = list(actions), Random(seed)
        self.alpha, self.epsilon, self.memory = alpha, epsilon, memory
        self.q = defaultdict(lambda: dict.fromkeys(self.actions, initial))
        self.past, self.trace, self.reward = [], [], 0.0

    def set_goal(self, sign):
        pass

    def sense(self, signs, reward=0):
        self.signs, self.reward = tuple(sorted(signs)), self.reward + reward + ("food" in signs)

    def _learn(self, onward):
        if self.trace:
            values, action = self.trace[0]
            error = self.alpha * (self.reward + self.GAMMA * onward - values[action])
            for age, (values, action) in enumerate(self.trace):
                values[action] += error * (self.GAMMA * self.LAMBDA) ** age
        self.reward = 0.0

    def act(self):
        recalled = {
            "none": (),
            "last step": self.past[-1:],
            "first signs": [signs for signs, _ in self.past[:1]],
            "actions": [action for _, action in self.past[-6:]],
        }[self.memory]
        values = self.q[(self.signs, *recalled)]
        self._learn(max(values.values()))
        best = [action for action in self.actions if values[action] == max(values.values())]
        action = self.rng.choice(self.actions if self.rng.random() < self.epsilon else best)
        earlier = [each for each in self.trace[:10] if each[0] is not values or each[1] != action]
        self.trace = [(values, action), *(earlier if action in best else [])]
        self.past = [*self.past[:1], *self.past[1:][-6:], (self.signs, action)]
        return action

    def carried(self):
        self._learn(0.0)
        self.past, self.trace = [], []
