"""Does in a simulated room what the dashboard's user asks, wherever the robot's program runs."""

from collections.abc import Callable, Sequence
from typing import Any

from animat.errors import AnimatError, unknown
from animat.tags import checked_name
from animat_desktop.mazes.notation import CARDS
from animat_desktop.sim.experimenters.choice import experimenter_for
from animat_desktop.sim.experimenters.experimenter import Experimenter
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.floor_tools import FloorTools
from animat_desktop.sim.pace import MAX_SPEED, MIN_SPEED
from animat_desktop.sim.scene import Scene
from animat_robot.devices import hears_remote

_HAND_GONE_S = 0.6
_BUTTONS = ("left", "enter", "right", "down")
_REMOTE_KEYS = ("red up", "red down", "blue up", "blue down")
_TEACHING = ("cue", "outcome", "protocol", "name_tag", "sim.show", "sim.obstacle", "sim.press")
_TEACHERS = ("you", "person")


class Attendant:
    """`teacher` says who gives the trials: "you", at the dashboard, or the simulated "person".

    That person is the `experimenter`: the file at `path`, or else one of ours that suits the task.
    """

    def __init__(self, simulation: Scene, teacher: str, path: str | None = None) -> None:
        self.simulation, self._path = simulation, path
        self.floor = FloorTools(simulation)
        self.orders: dict[str, Callable[[dict[str, Any]], None]] = self.floor.orders | {
            "speed": self._set_speed,
            "teacher": self._set_teacher,
            "show": self._show,
            "obstacle": self._obstacle,
            "press": self._press,
        }
        self._chosen_speed: float | None = None  # The user's, which overrides the scene's.
        self._board: Experimenter | None = None
        self.experimenter: Experimenter | None = None
        self._task = simulation.present_task()
        self._begin(teacher)
        simulation.people.append(self._attend)

    @property
    def speed_now(self) -> float:
        return self._chosen_speed or self.simulation.speed

    def truth(self) -> dict[str, Any]:
        """The `world` message, but for the maze and the robot's place in it."""
        world = self.simulation.world
        obstacle_mm = world.obstacle_mm
        return {
            "caption": self.simulation.caption or self._progress(),
            "speed": self.speed_now,
            "doors": list(world.maze.doors),
            "shut": sorted(world.maze.shut_doors),
            "obstacle": None if obstacle_mm is None else round(obstacle_mm),
            "showing": world.showing,
            "can_show": self._things_to_show(),
            "can_press": self._buttons(),
            "teacher": self.teacher if self.experimenter else None,
            "experimenter": self.experimenter and self.experimenter.name,
        }

    def _progress(self) -> str:
        """Says who acts, if it is the user's own experimenter, and how the last trial went."""
        if not (self._path and self.experimenter and self.teacher == "person"):
            return ""
        name, trials = self.experimenter.name, self.experimenter.trials
        if not trials:
            return f"{name} gives the trials."
        scores = [f"{score} {value}" for score, value in trials[-1].items() if score != "t"]
        return f"{name} gives the trials. Trial {len(trials)}: {', '.join(scores)}."

    def _things_to_show(self) -> list[dict[str, str]]:
        """The tags and cards that the kit can read from a hand."""
        things, world = [], self.simulation.world
        if world.reads_hand("tag"):
            names = sorted({"A", "B", *self.simulation.names_in_hand().values()})
            things += [{"tag": name, "label": f"tag {name}"} for name in names]
        if world.reads_hand("colour"):
            things += [{"tag": f"colour:{card}", "label": f"the {card} card"} for card in CARDS]
        return things

    def _buttons(self) -> tuple[str, ...]:
        world = self.simulation.world
        listening = world.kit.infrared and hears_remote(world.settings.remote, self._task)
        return _BUTTONS + _REMOTE_KEYS if listening else _BUTTONS

    # Orders

    def obey(self, order: dict[str, Any]) -> None:
        """Change the world as the dashboard asks, or raise AnimatError."""
        verb = order["do"].removeprefix("sim.")
        if verb not in self.orders:
            raise unknown("simulator command", verb, self.orders)
        self.orders[verb](order)
        self._obeyed(order)

    def note_orders(self, orders: Sequence[dict[str, Any]], events: list[dict[str, Any]]) -> None:
        """Of a tick. An experimenter's own orders have no id, and so are never acknowledged."""
        obeyed = [event["id"] for event in events if event["kind"] == "ack" and event["ok"]]
        for order in orders:
            if order.get("id") in obeyed:
                self._obeyed(order)

    def _obeyed(self, order: dict[str, Any]) -> None:
        """Two teachers would double the trials, so the simulated one gives way to the user."""
        if order["do"] == "name_tag" and self.teacher == "person":
            self.simulation.world.withdraw()  # Or the name would go to the tag in that hand.
        if order["do"] in _TEACHING:
            self._begin("you")

    def _set_speed(self, order: dict[str, Any]) -> None:
        speed = order.get("speed")
        if not (isinstance(speed, int | float) and MIN_SPEED <= speed <= MAX_SPEED):
            raise AnimatError(f"The speed must be from {MIN_SPEED} to {MAX_SPEED:g}.")
        self._chosen_speed = speed

    def _set_teacher(self, order: dict[str, Any]) -> None:
        self._begin(_one_of("teacher", order.get("who"), _TEACHERS))

    def _show(self, order: dict[str, Any]) -> None:
        scene, name = self.simulation, checked_name(order.get("tag"))
        source = "colour" if name.startswith("colour:") else "tag"
        if not scene.world.reads_hand(source):
            raise AnimatError("No reader for that faces your hand now. Give the cue instead.")
        self._check_running()
        scene.world.show(name if name.startswith(f"{source}:") else scene.in_hand(name) or "")

    def _obstacle(self, order: dict[str, Any]) -> None:
        self._check_running()
        self._board = Experimenter(self.simulation, _raise_board)

    def _press(self, order: dict[str, Any]) -> None:
        button = _one_of("button", order.get("button"), self._buttons())
        self._check_running()
        world = self.simulation.world
        (world.press if button in _BUTTONS else world.press_remote)(button)

    def _check_running(self) -> None:
        if self.simulation.telemetry()["state"] != "running":
            raise AnimatError("The robot notices nothing while it is stopped. Start it first.")

    # The simulated person

    def _begin(self, teacher: str) -> None:
        """Each change of task or of teacher begins the lesson afresh."""
        scene = self.simulation
        if self.experimenter and self.experimenter is scene.experimenter:
            scene.caption = ""
        self.teacher, self.experimenter = teacher, experimenter_for(scene, self._path)
        scene.experimenter = self.experimenter if teacher == "person" else None

    def _attend(self) -> None:
        scene = self.simulation
        tasks = [(event["t"], event["task"]) for event in scene.news if event["kind"] == "task"]
        if tasks not in ([], [(0, self._task.name)]):
            self._task = scene.present_task()
            self._begin(self.teacher)
        if self._board:
            self._board.step()


async def _raise_board(room: Room) -> None:
    """A board that comes up beside the hand with a tag is taken for that hand, so it waits."""
    while room.world.showing:
        await room.wait(until=lambda: not room.world.showing)
        await room.wait(_HAND_GONE_S)
    room.obstacle()


def _one_of(what: str, word: object, words: Sequence[str]) -> str:
    if word not in words:
        raise unknown(what, word, words)
    return str(word)
