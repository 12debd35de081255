"""A simulated robot that runs by the wall clock, on a real MQTT link, for the dashboard."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from animat.errors import AnimatError, unknown
from animat.tags import checked_name
from animat_desktop.sim.floor_tools import FloorTools
from animat_desktop.sim.person import CARDS, Script
from animat_desktop.sim.presenter import Presenter
from animat_desktop.sim.simulation import Simulation
from animat_robot.body import TICK_S
from animat_robot.link import Address, Connection, Link

MAX_SPEED = 50.0
_FRAME_S = 0.04
_MESSAGE_EVERY_S = 0.1  # Of wall time.
_MAX_UNSENT = 500  # A sped-up robot ticks in bursts.
_HAND_GONE_S = 0.6
_BUTTONS = ("left", "right", "down", "enter")
_TEACHERS = ("you", "person")


class LiveRobot:
    """`speed` is robot seconds to a second. `title` and `caption` are shown above its map.

    `teacher` says who gives the trials: "you", at the dashboard, or the simulated "person".
    """

    def __init__(self, simulation: Simulation, title: str) -> None:
        self.simulation = simulation
        self.title, self.caption, self.speed = title, "", 1.0
        self.teacher = "you"
        self.presenter = Presenter(simulation)
        self.floor = FloorTools(simulation, self.presenter)
        self._obstacle_wanted = False
        self._chosen_speed: float | None = None  # The user's, which overrides `speed`.
        self.presenter.follow(self._teach())
        self.presenter.follow(self._raise_obstacles())

    def tell(self, caption: str, speed: float) -> None:
        self.caption, self.speed = caption, speed

    async def run(self, broker: Address) -> None:
        """Until cancelled. A computer that falls behind slows the robot, and skips nothing."""
        link = Link(self.simulation.controller, Connection(broker, max_unsent=_MAX_UNSENT))
        link.on_sim_order = self.obey
        self.simulation.loop.observers.append(link)
        try:
            self.simulation.tick()
            while not link.connection.session:
                await asyncio.sleep(_FRAME_S)
            owed_s, before = 0.0, time.monotonic()
            while True:
                await asyncio.sleep(_FRAME_S)
                now = time.monotonic()
                owed_s += min(now - before, 4 * _FRAME_S) * self._speed_now
                before = now
                link.interval_s = _MESSAGE_EVERY_S * self._speed_now
                while owed_s >= TICK_S:
                    owed_s -= TICK_S
                    link.publish_world(self.truth())
                    self.simulation.tick()
        finally:
            self.simulation.loop.close()

    @property
    def _speed_now(self) -> float:
        return self._chosen_speed or self.speed

    def truth(self) -> dict[str, Any]:
        """The `world` message."""
        world = self.simulation.world
        obstacle_mm = world.obstacle_mm
        return self.floor.layout() | {
            "title": self.title,
            "caption": self.caption,
            "speed": self._speed_now,
            "pose": {name: round(value, 2) for name, value in world.grid_pose().items()},
            "untold": self.floor.untold(),
            "obstacle": None if obstacle_mm is None else round(obstacle_mm),
            "showing": world.showing,
            "can_show": self._things_to_show(),
            "teacher": self.teacher if self._can_be_taught() else None,
        }

    def _things_to_show(self) -> list[dict[str, str]]:
        """The tags and cards that the kit can read from a hand."""
        things = []
        if self._reads_hand("tag"):
            names = sorted({"A", "B", *self.presenter.names().values()})
            things += [{"tag": name, "label": f"tag {name}"} for name in names]
        if self._reads_hand("colour"):
            things += [{"tag": f"colour:{card}", "label": f"the {card} card"} for card in CARDS]
        return things

    def _reads_hand(self, source: str) -> bool:
        world = self.simulation.world
        fitted = world.kit.colour if source == "colour" else world.kit.reader
        return fitted and not world.settings.faces_floor(source, world.task)

    # Orders

    def obey(self, order: dict[str, Any]) -> None:
        """Change the world as the dashboard asks, or raise AnimatError."""
        orders = self.floor.orders | {
            "speed": self._set_speed,
            "teacher": self._set_teacher,
            "show": self._show,
            "obstacle": self._obstacle,
            "press": self._press,
        }
        verb = order["do"].removeprefix("sim.")
        if verb not in orders:
            raise unknown("simulator command", verb, orders)
        orders[verb](order)

    def _set_speed(self, order: dict[str, Any]) -> None:
        speed = order.get("speed")
        if not (isinstance(speed, int | float) and 0.25 <= speed <= MAX_SPEED):
            raise AnimatError(f"The speed must be from 0.25 to {MAX_SPEED:g}.")
        self._chosen_speed = speed

    def _set_teacher(self, order: dict[str, Any]) -> None:
        self.teacher = _one_of("teacher", order.get("who"), _TEACHERS)

    def _show(self, order: dict[str, Any]) -> None:
        tag = checked_name(order.get("tag"))
        if not self._reads_hand("colour" if tag.startswith("colour:") else "tag"):
            raise AnimatError("No reader for that faces your hand now. Give the cue instead.")
        self._take_over()
        self.simulation.world.show(self.presenter.tag(tag))

    def _obstacle(self, order: dict[str, Any]) -> None:
        self._take_over()
        self._obstacle_wanted = True

    def _press(self, order: dict[str, Any]) -> None:
        button = _one_of("button", order.get("button"), _BUTTONS)
        self._take_over()
        self.simulation.world.press(button)

    def _take_over(self) -> None:
        """Two teachers would double the trials, so the simulated one gives way."""
        if self.simulation.controller.state != "running":
            raise AnimatError("The robot notices nothing while it is stopped. Start it first.")
        self.teacher = "you"

    # The simulated person

    def _can_be_taught(self) -> bool:
        return "trials" in self.simulation.telemetry()

    def _teach(self) -> Script[None]:
        while True:
            yield from self.presenter.until(lambda: self.teacher == "person")
            lesson = self.presenter.answer_prompts()
            while self.teacher == "person":
                yield next(lesson)

    def _raise_obstacles(self) -> Script[None]:
        """A board that comes up beside the hand with a tag is taken for that hand, so it waits."""
        person = self.presenter
        while True:
            yield from person.until(lambda: self._obstacle_wanted)
            while person.world.showing:
                yield from person.until(lambda: not person.world.showing)
                yield from person.wait(_HAND_GONE_S)
            self._obstacle_wanted = False
            person.hold_obstacle()


def _one_of(what: str, word: object, words: Sequence[str]) -> str:
    if word not in words:
        raise unknown(what, word, words)
    return str(word)
