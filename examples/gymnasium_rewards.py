"""Any small discrete Gymnasium task, by its own rewards: python gymnasium_rewards.py Taxi-v4 300"""

import sys
from typing import Any

import gymnasium

from animat import ExpectancyAgent


def learn(name: str = "CliffWalking-v1", episodes: str = "100") -> None:
    world: Any = gymnasium.make(name, max_episode_steps=200)
    agent = ExpectancyAgent([str(action) for action in range(world.action_space.n)], seed=1)
    earned = []
    for episode in range(1, int(episodes) + 1):
        agent.carried()
        agent.sense(str(world.reset(seed=episode)[0]))
        total, over = 0.0, False
        while not over:
            state, reward, ended, out_of_time, _ = world.step(int(agent.act()))
            agent.sense("the end" if ended else str(state), reward=reward)
            total, over = total + reward, ended or out_of_time
        earned.append(total)
        if episode % 20 == 0:
            print(f"Episodes {episode - 19} to {episode} earned {sum(earned[-20:]) / 20:.2f} each.")


if __name__ == "__main__":
    learn(*sys.argv[1:])
