"""Follow a maze schedule

The task of the simulated rover in `animat maze --rover`: it makes each move that it is sent.
"""

from animat_robot.tasks.robot import Robot


async def main(robot: Robot) -> None:
    orders = []  # type: list[dict[str, str]]
    robot.on_order("step", orders.append)
    while True:
        robot.mode = "waiting"
        await robot.wait(until=lambda: orders)
        robot.mode = "moving"
        await robot.step(orders.pop()["side"], insist=True)
