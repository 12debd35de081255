"""A grid world in which the simulated rover makes the moves, and says where it believes it is."""

from pathlib import Path
from typing import Any

from animat import ExpectancyAgent
from animat.errors import AnimatError
from animat_desktop.lab.grid.world import GridWorld
from animat_desktop.maze import Maze, place
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings
from animat_robot.tasks.robot import walker_of

TASK = Path(__file__).with_name("rover_task.py")
LONGEST_MOVE_S = 600  # With any search for its place, and the wait to be fetched.


class RoverWorld(GridWorld):
    """`position` is the true cell, by which trials are scored. The animat never senses it.

    The schedule's apparatus stays as it is in the grid world: food, levers and the lamp.
    """

    def __init__(self, maze: Maze, seed: int, has_lever: bool, floor: str, preset: str) -> None:
        self._built = False
        super().__init__(maze, seed, has_lever=has_lever)
        marked, maze.start = maze.start, self.position  # A maze may have no S.
        self._rover = Simulation(maze, Settings(task=str(TASK), floor=floor, preset=preset), seed)
        maze.start, self._built = marked, True
        self._rover.world.floor_tags.clear()
        self._rover.tick()
        self._robot = self._rover.controller.robot
        self._walker = walker_of(self._robot)

    def agent(self, costs: dict[str, float], **keywords: Any) -> ExpectancyAgent:
        """The robot's own, so that what it learns while it is lost is taken back."""
        agent: ExpectancyAgent = self._robot.agent(costs, **keywords)
        return agent

    def signs(self) -> list[str]:
        true, believed = place(self.position), str(self._robot.place)
        return [believed if sign == true else sign for sign in super().signs()]

    def carry(self, where: str | None = None) -> None:
        """The rover can be told only of its start, so the start is moved to the trial's cell."""
        super().carry(where)
        if self._built:
            self._rover.world.start = self._walker.start = self.position
            self._rover.world.carry()
            self._walker.put_on_start()

    def _move(self, action: str) -> None:
        rover, robot, origin = self._rover, self._robot, self.position
        if not self.maze.is_free(origin):  # A door has been shut on it.
            return self.carry()
        rover.order("step", side=action)
        rover.run(LONGEST_MOVE_S, until=lambda: robot.mode != "waiting")
        if not rover.run(LONGEST_MOVE_S, until=lambda: robot.mode == "waiting"):
            why = rover.controller.fault or f"It has been {robot.mode} for {LONGEST_MOVE_S} s."
            raise AnimatError(f"The rover cannot go on. {why}")
        robot.mind.put_back_all()
        self.position = rover.world.cell
        if self.position == origin:
            down, right = self.moves[action]
            self.bumped = (origin[0] + down, origin[1] + right)
        return None
