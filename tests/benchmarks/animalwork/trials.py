"""How a task of trials is written and run.

A task takes a `Random` and returns `trial(number)`. That is a generator: it yields what is sensed,
is sent the action, and returns whether the animal is fed.
"""

from random import Random


def task(actions, trials, best):
    """`best` is the share of trials that the best policy has fed."""

    def describe(function):
        function.actions, function.trials, function.best = list(actions), trials, best
        return function

    return describe


def run(task, learner, seed):
    """Whether each trial was fed, and the steps of all."""
    trial, fed, steps = task(Random(f"{task.__name__} {seed}")), [], 0
    for number in range(task.trials):
        life = trial(number)
        learner.carried()
        learner.sense(next(life))
        learner.set_goal("food")
        try:
            while True:
                steps += 1
                learner.sense(life.send(learner.act()))
        except StopIteration as end:
            fed.append(bool(end.value))
        learner.sense(["food" if fed[-1] else "nothing"])
    return fed, steps
