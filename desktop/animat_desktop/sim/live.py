"""A simulated robot that runs by the wall clock, on a real MQTT link, for the dashboard."""

import asyncio
from typing import Any

from animat.mind import OBSTACLE
from animat_desktop.sim.attendant import Attendant
from animat_desktop.sim.pace import Pace
from animat_desktop.sim.simulation import Simulation
from animat_robot.body import Reading
from animat_robot.link import Address, Connection, Link
from animat_robot.loop import Observer

MAX_UNSENT = 500  # A sped-up robot ticks in bursts.
_MESSAGE_EVERY_S = 0.1  # Of wall time.


class LiveRobot(Attendant, Observer):
    """`title` is shown above its map."""

    simulation: Simulation

    def __init__(
        self, simulation: Simulation, title: str = "", teacher: str = "you", path: str | None = None
    ) -> None:
        super().__init__(simulation, teacher, path)
        self.title = title
        self._met: str | None = None  # What has startled the robot.
        simulation.loop.observers.append(self)

    def connect(self, connection: Connection, paced: bool = True) -> Link:
        """From now on each tick reports, and takes orders. If not `paced`, as often as a brick."""
        stream = self.simulation.loop.stream
        link = Link(stream, connection)
        link.on_sim_order = self.obey

        def report() -> None:
            if paced:
                stream.interval_s = _MESSAGE_EVERY_S * self.speed_now
            link.publish_world(self.truth())

        self.simulation.people.append(report)
        self.simulation.loop.observers.append(link)
        return link

    async def run(self, broker: Address) -> None:
        """Until cancelled."""
        link = self.connect(Connection(broker, max_unsent=MAX_UNSENT))
        try:
            self.simulation.tick()
            while not link.connection.session:
                await asyncio.sleep(0.02)
            pace = Pace()
            while True:
                await asyncio.sleep(pace.wait_s(self.speed_now))
                self.simulation.tick()
        finally:
            self.simulation.loop.close()

    def truth(self) -> dict[str, Any]:
        """The `world` message."""
        pose = self.simulation.world.grid_pose()
        return {
            **super().truth(),
            **self.floor.layout(),
            "title": self.title,
            "pose": {name: round(value, 2) for name, value in pose.items()},
            "untold": self.floor.untold(),
        }

    def after_tick(self, reading: Reading, events: list[dict[str, Any]]) -> None:
        """To the robot all obstacles are alike, so the simulator adds which one it was."""
        self.note_orders(reading.orders, events)
        world = self.simulation.world
        for event in events:
            if event["kind"] == "mode":
                thing = (
                    "the board" if world.obstacle_mm else "a hand" if world.showing else "a wall"
                )
                self._met = thing if event["mode"] == "reactive" else None
            elif event["kind"] == "outcome" and event["outcome"] == OBSTACLE and self._met:
                event["cause"] = self._met
