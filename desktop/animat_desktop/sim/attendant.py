"""Does in a simulated room what the dashboard's user asks, wherever the robot's program runs."""

from collections.abc import Callable, Sequence
from typing import Any

from animat.errors import AnimatError, unknown
from animat.tags import checked_name
from animat_desktop.sim.floor_tools import FloorTools
from animat_desktop.sim.lessons import lesson_for
from animat_desktop.sim.pace import MAX_SPEED, MIN_SPEED
from animat_desktop.sim.person import CARDS, Script
from animat_desktop.sim.presenter import Presenter
from animat_desktop.sim.scene import Scene
from animat_robot.devices import hears_remote

_HAND_GONE_S = 0.6
_BUTTONS = ("left", "enter", "right", "down")
_REMOTE_KEYS = ("red up", "red down", "blue up", "blue down")
_TEACHING = ("cue", "outcome", "protocol", "name_tag", "sim.show", "sim.obstacle", "sim.press")
_TEACHERS = ("you", "person")


class Attendant:
    """`speed` is robot seconds to a second. `caption` is shown above the robot's map.

    `teacher` says who gives the trials: "you", at the dashboard, or the simulated "person".
    """

    def __init__(self, simulation: Scene, speed: float, teacher: str) -> None:
        self.simulation = simulation
        self.caption, self.speed, self.teacher = "", speed, teacher
        self.presenter = Presenter(simulation)
        self.floor = FloorTools(simulation, self.presenter)
        self.orders: dict[str, Callable[[dict[str, Any]], None]] = self.floor.orders | {
            "speed": self._set_speed,
            "teacher": self._set_teacher,
            "show": self._show,
            "obstacle": self._obstacle,
            "press": self._press,
        }
        self._obstacle_wanted = False
        self._chosen_speed: float | None = None  # The user's, which overrides `speed`.
        self._task = simulation.present_task()
        self._lesson: Script[object] | None = None
        self.presenter.follow(self._teach())
        self.presenter.follow(self._raise_obstacles())

    @property
    def speed_now(self) -> float:
        return self._chosen_speed or self.speed

    def truth(self) -> dict[str, Any]:
        """The `world` message, but for the maze and the robot's place in it."""
        world = self.simulation.world
        obstacle_mm = world.obstacle_mm
        return {
            "caption": self.caption,
            "speed": self.speed_now,
            "doors": list(world.maze.doors),
            "shut": sorted(world.maze.shut_doors),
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
            names = sorted({"A", "B", *self.simulation.tag_names().values()})
            things += [{"tag": name, "label": f"tag {name}"} for name in names]
        if self._reads_hand("colour"):
            things += [{"tag": f"colour:{card}", "label": f"the {card} card"} for card in CARDS]
        return things

    def _buttons(self) -> tuple[str, ...]:
        world = self.simulation.world
        listening = world.kit.infrared and hears_remote(world.settings.remote, self._task)
        return _BUTTONS + _REMOTE_KEYS if listening else _BUTTONS

    def _reads_hand(self, source: str) -> bool:
        world = self.simulation.world
        fitted = world.kit.colour if source == "colour" else world.kit.reader
        return fitted and not world.faces_floor(source)

    # Orders

    def obey(self, order: dict[str, Any]) -> None:
        """Change the world as the dashboard asks, or raise AnimatError."""
        verb = order["do"].removeprefix("sim.")
        if verb not in self.orders:
            raise unknown("simulator command", verb, self.orders)
        self.orders[verb](order)
        self._obeyed(order)

    def note_orders(self, orders: Sequence[dict[str, Any]], events: list[dict[str, Any]]) -> None:
        """Of a tick. A script's own orders have no id, and so are never acknowledged."""
        obeyed = [event["id"] for event in events if event["kind"] == "ack" and event["ok"]]
        for order in orders:
            if order.get("id") in obeyed:
                self._obeyed(order)

    def _obeyed(self, order: dict[str, Any]) -> None:
        """Two teachers would double the trials, so the simulated one gives way to the user."""
        if order["do"] == "name_tag" and self.teacher == "person":
            self.simulation.world.withdraw()  # Or the name would go to the tag in that hand.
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
        if self.simulation.telemetry()["state"] != "running":
            raise AnimatError("The robot notices nothing while it is stopped. Start it first.")

    # The simulated person

    def _teach(self) -> Script[None]:
        """Each change of task or of teacher begins the lesson afresh."""
        scene, begun_by = self.simulation, None
        for news in self.presenter.news():
            tasks = [(event["t"], event["task"]) for event in news if event["kind"] == "task"]
            if self.teacher != begun_by or tasks not in ([], [(0, self._task.name)]):
                begun_by, self._task = self.teacher, scene.present_task()
                self._lesson = lesson_for(scene)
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
