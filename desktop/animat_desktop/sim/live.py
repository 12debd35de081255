"""A simulated robot that runs by the wall clock, on a real MQTT link, for the dashboard."""

import asyncio
from collections.abc import Sequence
from typing import Any

from animat.errors import AnimatError, unknown
from animat.tags import checked_name
from animat_desktop.sim.floor_tools import FloorTools
from animat_desktop.sim.lessons import lesson_for
from animat_desktop.sim.pace import MAX_SPEED, MIN_SPEED, Pace
from animat_desktop.sim.person import CARDS, Script
from animat_desktop.sim.presenter import Presenter
from animat_desktop.sim.simulation import Simulation
from animat_robot.body import Reading
from animat_robot.devices import hears_remote
from animat_robot.link import Address, Connection, Link
from animat_robot.loop import Observer

MAX_UNSENT = 500  # A sped-up robot ticks in bursts.
_MESSAGE_EVERY_S = 0.1  # Of wall time.
_HAND_GONE_S = 0.6
_BUTTONS = ("left", "enter", "right", "down")
_REMOTE_KEYS = ("red up", "red down", "blue up", "blue down")
_TEACHING = ("cue", "outcome", "protocol", "sim.show", "sim.obstacle", "sim.press")
_TEACHERS = ("you", "person")


class LiveRobot(Observer):
    """`speed` is robot seconds to a second. `title` and `caption` are shown above its map.

    `teacher` says who gives the trials: "you", at the dashboard, or the simulated "person".
    """

    def __init__(
        self, simulation: Simulation, title: str = "", speed: float = 1.0, teacher: str = "you"
    ) -> None:
        self.simulation = simulation
        self.title, self.caption, self.speed, self.teacher = title, "", speed, teacher
        self.presenter = Presenter(simulation)
        self.floor = FloorTools(simulation, self.presenter)
        self._obstacle_wanted = False
        self._chosen_speed: float | None = None  # The user's, which overrides `speed`.
        self._lesson: Script[object] | None = None
        self.presenter.follow(self._teach())
        self.presenter.follow(self._raise_obstacles())
        simulation.loop.observers.append(self)

    def tell(self, caption: str, speed: float) -> None:
        self.caption, self.speed = caption, speed

    @property
    def speed_now(self) -> float:
        return self._chosen_speed or self.speed

    def connect(self, connection: Connection, paced: bool = True) -> Link:
        """From now on each tick reports, and takes orders. If not `paced`, as often as a brick."""
        link = Link(self.simulation.controller, connection)
        link.on_sim_order = self.obey

        def report() -> None:
            if paced:
                link.interval_s = _MESSAGE_EVERY_S * self.speed_now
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
        world = self.simulation.world
        obstacle_mm = world.obstacle_mm
        return self.floor.layout() | {
            "title": self.title,
            "caption": self.caption,
            "speed": self.speed_now,
            "pose": {name: round(value, 2) for name, value in world.grid_pose().items()},
            "untold": self.floor.untold(),
            "obstacle": None if obstacle_mm is None else round(obstacle_mm),
            "showing": world.showing,
            "can_show": self._things_to_show(),
            "can_press": self._buttons(),
            "teacher": self.teacher if self._lesson else None,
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

    def _buttons(self) -> tuple[str, ...]:
        world = self.simulation.world
        task = self.simulation.controller.task
        listening = world.kit.infrared and hears_remote(world.settings.remote, task)
        return _BUTTONS + _REMOTE_KEYS if listening else _BUTTONS

    def _reads_hand(self, source: str) -> bool:
        world = self.simulation.world
        fitted = world.kit.colour if source == "colour" else world.kit.reader
        return fitted and not world.faces_floor(source)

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
        self._obeyed(order)

    def after_tick(
        self, reading: Reading, events: list[dict[str, Any]], changed: list[str]
    ) -> None:
        """A script's own orders have no id, and so are never acknowledged."""
        obeyed = [event["id"] for event in events if event["kind"] == "ack" and event["ok"]]
        for order in reading.orders:
            if order.get("id") in obeyed:
                self._obeyed(order)

    def _obeyed(self, order: dict[str, Any]) -> None:
        """Two teachers would double the trials, so the simulated one gives way to the user."""
        if order["do"] in _TEACHING:
            self.teacher = "you"

    def _set_speed(self, order: dict[str, Any]) -> None:
        speed = order.get("speed")
        if not (isinstance(speed, int | float) and MIN_SPEED <= speed <= MAX_SPEED):
            raise AnimatError(f"The speed must be from {MIN_SPEED} to {MAX_SPEED:g}.")
        self._chosen_speed = speed

    def _set_teacher(self, order: dict[str, Any]) -> None:
        self.teacher = _one_of("teacher", order.get("who"), _TEACHERS)

    def _show(self, order: dict[str, Any]) -> None:
        tag = checked_name(order.get("tag"))
        if not self._reads_hand("colour" if tag.startswith("colour:") else "tag"):
            raise AnimatError("No reader for that faces your hand now. Give the cue instead.")
        self._check_running()
        self.simulation.world.show(self.presenter.tag(tag))

    def _obstacle(self, order: dict[str, Any]) -> None:
        self._check_running()
        self._obstacle_wanted = True

    def _press(self, order: dict[str, Any]) -> None:
        button = _one_of("button", order.get("button"), self._buttons())
        self._check_running()
        world = self.simulation.world
        (world.press if button in _BUTTONS else world.press_remote)(button)

    def _check_running(self) -> None:
        if self.simulation.controller.state != "running":
            raise AnimatError("The robot notices nothing while it is stopped. Start it first.")

    # The simulated person

    def _teach(self) -> Script[None]:
        """Each change of task or of teacher begins the lesson afresh."""
        simulation, begun = self.simulation, None
        while True:
            now = simulation.controller.runner, self.teacher
            if now != begun:
                begun, self._lesson = now, lesson_for(simulation, simulation.controller.seed)
            if self._lesson and self.teacher == "person":
                try:
                    next(self._lesson, None)
                except AnimatError as trouble:
                    self.teacher, self.caption = "you", str(trouble)
            yield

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
