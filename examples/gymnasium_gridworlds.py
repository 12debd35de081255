"""The learning core on Gymnasium's grid worlds: pip install gymnasium, then run this file.

The agent never sees a reward's size. It is told to seek "goal", and senses that sign on success.
"""

from typing import Any

import gymnasium

from animat import ExpectancyAgent

WORLDS: dict[str, tuple[str, dict[str, Any]]] = {
    "CliffWalking": ("CliffWalking-v1", {"max_episode_steps": 200}),
    "FrozenLake": ("FrozenLake-v1", {"is_slippery": False}),
    "FrozenLake, slippery": ("FrozenLake-v1", {"is_slippery": True}),
}


def episode(agent: ExpectancyAgent, world: gymnasium.Env[int, int]) -> tuple[bool, int]:
    """Whether the goal was reached, and the steps taken."""
    state, _ = world.reset()
    agent.carried()
    agent.sense([str(state)])
    agent.set_goal("goal")
    steps, won, over = 0, False, False
    while not over:
        state, reward, ended, out_of_time, _ = world.step(int(agent.act()))
        won = ended and reward != 0  # A hole in the ice ends an episode with no reward.
        agent.sense(["goal" if won else str(state)])
        steps, over = steps + 1, ended or out_of_time
    return won, steps


def learn(name: str, seed: int, practice: int = 300, tests: int = 200) -> tuple[float, float]:
    """The share of test episodes that reach the goal, and their mean length."""
    world_id, options = WORLDS[name]
    world = gymnasium.make(world_id, **options)
    world.reset(seed=seed)
    agent = ExpectancyAgent(["0", "1", "2", "3"], seed=seed)
    results = [episode(agent, world) for _ in range(practice + tests)]
    wins = [steps for won, steps in results[practice:] if won]
    return len(wins) / tests, sum(wins) / max(len(wins), 1)


if __name__ == "__main__":
    for name in WORLDS:
        share, steps = learn(name, seed=1)
        print(f"{name}: reaches the goal in {share:.0%} of episodes, in {steps:.1f} steps")
