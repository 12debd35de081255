"""The real robot as a Body."""

import math
import time

from animat_robot.body import Body, Command, Reading
from animat_robot.devices.cards import Cards
from animat_robot.devices.panel import Battery, Beeper, Buttons, Lights
from animat_robot.devices.ports import Survey
from animat_robot.devices.sensors import Colour, Gyro, Sonar, Touch
from animat_robot.devices.wheels import Wheels
from animat_robot.readers.finder import ReaderFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.devices.screen import Screen
    from animat_robot.settings import Settings

_FIND_EVERY_S = 0.5


class BrickBody(Body):
    """No read waits. Opening a device can be slow, so that is done only while the wheels rest."""

    def __init__(self, settings: "Settings", screen: "Screen") -> None:
        self.screen = screen
        self.lights, self.beeper = Lights(), Beeper()
        self.lights.show("amber")
        self.buttons, self.battery = Buttons(), Battery()
        self.wheels = Wheels(settings.left, settings.right, settings.reversed)
        self.sonar = Sonar("ultrasonic sensor", settings.sonar, required=True)
        self.gyro = Gyro("gyro", settings.gyro, required=False)
        self.touch = Touch("touch sensor", settings.touch, required=False)
        self.colour = Colour("colour sensor", settings.colour, required=False)
        self.sensors = (self.sonar, self.gyro, self.touch, self.colour)
        self.plugs = (self.wheels.left, self.wheels.right, *self.sensors)
        self.reader = ReaderFinder(settings.reader, settings.reader_port)
        self.cards = Cards()
        self.colour_faces_floor = False
        self._um_per_degree = round(1000 * math.pi * settings.wheel_mm / 360)
        self._survey = Survey("lego-sensor")
        self._t = 0.0
        self._find()
        self._began = time.monotonic()

    def _find(self) -> None:
        self.wheels.find()
        sockets = self._survey.sockets()
        for sensor in self.sensors:
            if sensor.device is None:
                sensor.find(sockets)
        self.reader.find([socket.port for socket in sockets])
        self._find_at = self._t + _FIND_EVERY_S

    def read(self) -> Reading:
        wheels = self.wheels
        if self._t >= self._find_at and not wheels.moving:
            self._find()
        self._t = t = int((time.monotonic() - self._began) * 1000) / 1000
        wheels.read(t)
        left_deg, right_deg = wheels.left.degrees, wheels.right.degrees
        gyro_deg = self.gyro.degrees() if self.gyro.socket else None
        bumped = self.touch.socket is not None and self.touch.value() == 1
        range_mm = self.sonar.range_mm()
        tags = self.reader.poll(t)
        if self.colour.socket:
            travel_mm = (left_deg + right_deg) * self._um_per_degree // 2000
            tags += self.cards.see(self.colour.value(), travel_mm, self.colour_faces_floor)
        faults = [self.reader.fault] if self.reader.fault else []
        for plug in self.plugs:
            if plug.required and plug.device is None:
                faults.append(plug.fault())
        return Reading(
            t,
            left_deg,
            right_deg,
            range_mm,
            gyro_deg,
            bumped,
            wheels.stalled,
            tags,
            self.buttons.pressed(),
            (),
            tuple(faults),
            self.battery.read(t),
        )

    def apply(self, command: Command) -> None:
        self.act(command.left_dps, command.right_dps, command.light, command.sound)
        self.screen.show(command.screen)

    def act(self, left_dps: int, right_dps: int, light: str, sound: "str | None") -> None:
        """All of a Command but its screen."""
        self.wheels.drive(left_dps, right_dps, self._t)
        self.lights.show(light)
        self.beeper.play(sound)

    def close(self) -> None:
        self.wheels.drive(0, 0, self._t)
        self.beeper.hush()
        self.lights.show("green")
        self.reader.close()
