"""Tasks with sizes of reward. Each gives `(actions, steps, world)` for a seed.

A world is a generator. It yields (signs, reward, ended), and is sent the action. After an episode's
end it is sent None, and begins another. `score` judges the rewards of the last steps.
"""

import math
from random import Random


def near_and_far(rng):
    """A prize of 1 is two steps away, and one of 10 is seven the other way."""
    while True:
        cell = 2
        action = yield [str(cell)], 0, False
        for step in range(40):
            cell += 1 if action == "b" else -1
            over = cell in (0, 9) or step == 39
            action = yield [str(cell)], {0: 1, 9: 10}.get(cell, 0), over
            if over:
                break


def crawler(rng):
    """An arm of two joints drags a body along while its tip is on the ground."""

    def tip(shoulder, elbow):
        one = math.radians(40 - 20 * shoulder)
        two = one - math.radians(20 + 25 * elbow)
        return math.cos(one) + math.cos(two), 0.8 + math.sin(one) + math.sin(two)

    joints, moved = (rng.randrange(4), rng.randrange(4)), 0
    while True:
        action = yield [f"shoulder {joints[0]}", f"elbow {joints[1]}"], moved, False
        turns = {"a": (1, 0), "b": (-1, 0), "c": (0, 1), "d": (0, -1)}[action]
        after = tuple(min(max(j + turn, 0), 3) for j, turn in zip(joints, turns, strict=True))
        (x, height), (next_x, next_height) = tip(*joints), tip(*after)
        joints, moved = after, 10 * (x - next_x) * (max(height, next_height) <= 0)


def cart_pole(rng):
    """Gymnasium's, with each number cut into a few ranges, and 1 for each step survived."""
    import gymnasium

    env = gymnasium.make("CartPole-v1", max_episode_steps=200)
    env.reset(seed=rng.randrange(10**6))
    cuts = ((-0.8, 0.8), (-0.5, 0.5), (-0.105, -0.017, 0, 0.017, 0.105), (-0.87, 0.87))

    def signs(state):
        ranges = [sum(x > cut for cut in each) for x, each in zip(state, cuts, strict=True)]
        return [f"{name} {r}" for name, r in zip(("x", "v", "angle", "spin"), ranges, strict=True)]

    while True:
        action, over = (yield signs(env.reset()[0]), 0, False), False
        while not over:
            state, reward, fell, out_of_time, _ = env.step("ab".index(action))
            over = fell or out_of_time
            action = yield signs(state), reward, over


def shaped_chain(rng, forwards=True):
    """Three actions in order earn 10. At first, one and then two of them at one end are enough."""
    chain = rng.choices("abc", k=3)
    for trial in range(10**6):
        needed, done = min(trial // 30 + 1, 3), []
        action = yield ["box"], 0, False
        for step in range(3):
            done.append(action)
            part = slice(needed) if forwards else slice(-needed, None)
            action = yield ["box"], 10 * (step == 2 and done[part] == chain[part]), step == 2


def shaped_backwards(rng):
    """The same, from the other end."""
    return shaped_chain(rng, False)


def noisy_arms(rng):
    """Four arms pay sizes that vary about their own means."""
    means, reward = dict(zip("abcd", rng.sample([2, 3, 4, 5], 4), strict=True)), 0
    while True:
        reward = rng.gauss(means[(yield ["box"], reward, False)], 1.5)


def cliff(rng):
    """Gymnasium's CliffWalking, with its own rewards."""
    import gymnasium

    env = gymnasium.make("CliffWalking-v1", max_episode_steps=200)
    while True:
        action, over = (yield [str(env.reset()[0])], 0, False), False
        while not over:
            state, reward, ended, out_of_time, _ = env.step("abcd".index(action))
            over = ended or out_of_time
            action = yield [str(state)], reward, over


# Each with its actions, its episodes (or steps, if it has no end), and whether it has an end.
TASKS = {
    near_and_far: ("ab", 100, True),
    crawler: ("abcd", 2000, False),
    cart_pole: ("ab", 150, True),
    shaped_chain: ("abc", 150, True),
    shaped_backwards: ("abc", 150, True),
    noisy_arms: ("abcd", 300, False),
    cliff: ("abcd", 100, True),
}


def earnings(task, learner, seed):
    """The reward of each episode, or of each step."""
    _, count, episodic = TASKS[task]
    world, earned, total, action = task(Random(f"{task.__name__} {seed}")), [], 0, None
    while len(earned) < count:
        signs, reward, over = world.send(action)
        learner.sense(signs, reward)
        total += reward
        if over or (action and not episodic):
            earned.append(total)
            total = 0
        action = learner.carried() if over else learner.act()
    return earned
