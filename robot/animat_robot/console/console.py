"""Puts a person between the brick and the controller: buttons become orders, under a title line."""

import sys

from animat.errors import AnimatError
from animat_robot import tasks
from animat_robot.body import Body, Command
from animat_robot.console.menu import CALIBRATE, QUIT, SHOW_CARDS, Menu
from animat_robot.devices.screen import COLUMNS
from animat_robot.loop import Observer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from animat_robot.body import Reading
    from animat_robot.brick import BrickBody
    from animat_robot.console.guide import Guide
    from animat_robot.controller import Controller

MENU_BUTTON = "up"
_NOTICE_S = 4.0
_PAUSE = {"do": "pause"}


class Console(Body, Observer):
    """Steers the controller only through the Reading, so that a run's log can be replayed."""

    def __init__(self, brick: "BrickBody", controller: "Controller") -> None:
        self.finished = False  # Someone has chosen to quit, or pressed Back.
        self.linked = False  # To a broker.
        self.measured = {}  # type: dict[str, Any]  # By a guide, which ends the run.
        self.verdict = ""  # What to say of it.
        self._brick, self._controller = brick, controller
        self._menu = None  # type: Menu | None
        self._guide = None  # type: Guide | None
        self._if_not = ""  # What to say if the guide fails.
        self._guided = None  # type: Command | None
        self._click = False
        self._notice, self._notice_until = "", 0.0
        self._shown = None  # type: object  # All that the screen was last drawn from.

    def calibrate(self) -> None:
        from animat_robot.console.calibration import calibrate

        guide, settings = self._begin_guide("Not calibrated."), self._controller.settings
        guide.steps = calibrate(guide, self._brick.motors, settings.wheel_mm, settings.track_mm)

    def _show_cards(self) -> None:
        from animat_robot.console.card_showing import show_cards

        self._brick.prepare(tasks.find("forage"))
        guide = self._begin_guide("The cards are as they were.")
        guide.steps = show_cards(guide, self._controller.settings)

    def _begin_guide(self, if_not: str) -> "Guide":
        from animat_robot.console.guide import Guide

        self._guide, self._if_not = Guide(), if_not
        return self._guide

    def _end_guide(self) -> None:
        if self._guide:
            self._guide = self._guided = None
            self._brick.prepare(self._controller.task)

    def read(self) -> "Reading":
        reading = self._brick.read()
        if self._controller.paused:  # Another class's remote must not work the menu.
            reading.buttons = self._brick.pressed
        orders = self._orders(reading)
        if orders is not None:
            reading.buttons, reading.orders = (), orders
        return reading

    def _orders(self, reading: "Reading") -> "Sequence[dict[str, Any]] | None":
        """What the buttons ask for, or None while they serve as cues and rewards."""
        controller = self._controller
        if "back" in reading.buttons:
            self.finished = True
            return (_PAUSE,)
        if not controller.paused:
            self._menu = None
            self._end_guide()
            if MENU_BUTTON not in reading.buttons:
                return None
            self._click = True
            return (_PAUSE,)
        self._brick.cards.begin()
        if self._menu is None or self._menu.task != controller.task_name:
            orders_offered = list(controller.outputs.orders)
            tape = controller.settings.floor == "tape"
            self._menu = Menu(controller.task_name, controller.choices, orders_offered, tape)
        orders = ()  # type: Sequence[dict[str, Any]]
        if self._guide:
            self._be_guided(self._guide, reading)
        elif reading.buttons:
            self._click, self._notice = True, ""
            if controller.naming:
                orders = ({"do": "stop"},)
            elif not controller.faults:  # They have taken the menu's place on the screen.
                orders = self._menu.press(reading.buttons[0])
        if CALIBRATE in orders:
            self.calibrate()
        elif SHOW_CARDS in orders:
            self._show_cards()
        elif QUIT in orders:
            self.finished = True
        else:
            return orders
        return ()

    def _be_guided(self, guide: "Guide", reading: "Reading") -> None:
        try:
            step = guide.step(reading, self._brick.buttons.held)
        except AnimatError as error:
            step, guide.findings = None, [self._if_not, str(error), *guide.findings]
        if step:
            self._guided = Command(step[0], step[1], "amber", None, step[2])
        else:
            self._end_guide()
            self.measured, self.verdict = guide.measured, " ".join(filter(None, guide.findings))
            self.tell(self.verdict, reading.t)

    def apply(self, command: Command) -> None:
        command = self._guided or command
        sound, lines = command.sound, command.screen
        if self._click:
            sound, self._click = sound or "beep", False
        self._brick.act(command, sound)
        shown = (
            lines,
            self._menu and self._menu.lines,
            self._notice,
            self._brick.battery.volts,
            self.linked,
        )
        if shown != self._shown:  # The controller's lines change with its state and its naming.
            self._shown = shown
            self._brick.screen.show(
                (self._title(), *(lines if self._guided else self._page(lines)))
            )

    def _page(self, lines: "tuple[str, ...]") -> "tuple[str, ...]":
        controller = self._controller
        if controller.state == "paused" and self._menu:
            lines = (lines[-1], "Any button cancels.") if controller.naming else self._menu.lines
        elif not controller.faults:
            lines = (*lines, "UP: menu")
        return (self._notice, *lines) if self._notice else lines

    def after_tick(self, reading: "Reading", events: "list[dict[str, Any]]") -> None:
        if reading.orders and self._guide:  # The dashboard's Stop must stop these wheels too.
            self._end_guide()
            self.tell(self._if_not + " A command came.", reading.t)
        if self._notice and reading.t > self._notice_until:
            self._notice = ""
        for event in events:
            if event["kind"] == "notice":
                self.tell(event["text"], reading.t)
            elif event["kind"] == "fault" and "file" in event:
                print("animat:", event["text"], file=sys.stderr)
            elif event["kind"] == "forgot":
                self.tell("All is forgotten.", reading.t)
            elif event["kind"] == "task":
                self._brick.prepare(self._controller.task)

    def tell(self, text: str, t: float = 0.0) -> None:
        self._notice, self._notice_until = text, t + _NOTICE_S + len(text) / 10

    def _title(self) -> str:
        battery = self._brick.battery
        charge = "LOW BAT" if battery.low else "{:.1f}V".format(battery.volts)
        charge = "*" + charge if self.linked else charge
        room = COLUMNS - len(charge) - 1
        return "{} {}".format(self._controller.settings.name[:room].ljust(room), charge)
