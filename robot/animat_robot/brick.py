"""The real robot as a Body."""

import math
import time

from animat_robot import catalogue, tasks
from animat_robot.body import Body, Command, Reading
from animat_robot.devices import gives_raw_light, hears_remote, needed
from animat_robot.devices.cards import Cards
from animat_robot.devices.motors import Motors
from animat_robot.devices.panel import Battery, Beeper, Buttons, Lights
from animat_robot.devices.ports import Survey
from animat_robot.devices.sensors import Colour, Gyro, Infrared, Sonar, Touch
from animat_robot.readers.finder import ReaderFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.devices.screen import Screen
    from animat_robot.settings import Settings

_FIND_LOST_EVERY_S, _FIND_NEW_EVERY_S = 0.5, 3.0


class BrickBody(Body):
    """No read waits. Opening a sensor can be slow, so that is done only while the wheels rest."""

    def __init__(self, settings: "Settings", screen: "Screen") -> None:
        self.screen = screen
        self.lights, self.beeper = Lights(), Beeper()
        self.lights.show("amber")
        self.buttons, self.battery = Buttons(), Battery()
        self.pressed = ()  # type: tuple[str, ...]  # This tick's buttons, without the remote's.
        self.motors = motors = Motors(settings)
        self.sonar = Sonar("sonar", settings.sonar)
        self.infrared = Infrared("infrared", settings.infrared)
        self.gyro = Gyro("gyro", settings.gyro)
        self.touch = Touch("touch", settings.touch)
        self.colour = Colour("colour", settings.colour)
        self.sensors = (self.sonar, self.infrared, self.gyro, self.touch, self.colour)
        self.plugs = (motors.left, motors.right, motors.third, *self.sensors)
        self.reader = ReaderFinder(settings.reader, settings.reader_port)
        self.cards = Cards()
        self._settings = settings
        self._um_per_degree = round(1000 * math.pi * settings.wheel_mm / 360)
        self._survey = Survey("lego-sensor")
        self._t, self._lacks_a_part = 0.0, True
        self.prepare(tasks.find(settings.task))
        self._began = time.monotonic()

    def prepare(self, task: catalogue.Task) -> None:
        """Put the sensors in the modes that a task needs."""
        self.colour_faces_floor = self._settings.faces_floor("colour", task.on_floor)
        self._on_tape = gives_raw_light(self._settings, task)
        self._task = task
        self._listening = hears_remote(self._settings.remote, task)
        self.colour.use(Colour.RAW if self._on_tape else Colour.NAMED)
        self.infrared.use(Infrared.REMOTE if self._listening else Infrared.PROXIMITY)
        self.motors.wheels.drive(self._t, 0, 0)
        self._find()

    def _find(self) -> None:
        self._found_at = self._t
        if self.motors.wheels.powered:
            if self.reader.place:  # One that has worked before is quick to open.
                self.reader.find([])
            return
        self.motors.find()
        sockets = self._survey.sockets()
        for sensor in self.sensors:
            if sensor.device is None:
                sensor.find(sockets)
        self.reader.find([socket.port for socket in sockets])
        self._kit = ["reader", *[plug.part for plug in self.plugs if plug.expected]]
        self._watched = [plug for plug in self.plugs if plug.expected or self._needs(plug.part)]

    def _needs(self, part: str) -> bool:
        return needed(part, self._settings, self._task, self._kit)

    def read(self) -> Reading:
        motors, wheels = self.motors, self.motors.wheels
        every_s = _FIND_LOST_EVERY_S if self._lacks_a_part else _FIND_NEW_EVERY_S
        if self._t - self._found_at >= every_s and (self.reader.fault or not wheels.powered):
            self._find()
        self._t = t = int((time.monotonic() - self._began) * 1000) / 1000
        wheels.read(t)
        left, right = motors.left, motors.right
        reading = Reading(t, left.degrees, right.degrees, stalled=wheels.stalled)
        if self.gyro.device:
            resting = not (wheels.powered or left.turning or right.turning)
            reading.gyro_deg = self.gyro.degrees(resting)
        reading.bumped = self.touch.value() == 1
        reading.range_mm = self.sonar.range_mm()
        reading.tags = self.reader.poll(t)
        if self._on_tape:
            reading.floor_rgb = self.colour.rgb()
        elif self.colour.device:
            travel_mm = (left.degrees + right.degrees) * self._um_per_degree // 2000
            reading.tags += self.cards.see(self.colour.code(), travel_mm, self.colour_faces_floor)
        reading.buttons = self.pressed = self.buttons.pressed()
        if self.infrared.device and self._listening:
            reading.buttons += self.infrared.pressed(self._settings.remote_channel)
        elif self.infrared.device:
            reading.proximity = self.infrared.proximity()
        if motors.third.device:
            motors.arm.read(t)
            reading.arm_deg = motors.third.degrees
        reading.battery_v = self.battery.read(t)
        self._report_lost(reading)
        return reading

    def _report_lost(self, reading: Reading) -> None:
        self._lacks_a_part = False
        for plug in self._watched:
            if plug.device is None:
                self._report(reading, plug.part, plug.trouble())
        if self.reader.fault and self.reader.missing:
            self._report(reading, "reader", self.reader.fault)

    def _report(self, reading: Reading, part: str, trouble: str) -> None:
        self._lacks_a_part = True
        if self._needs(part):
            reading.faults = (*reading.faults, trouble)
        else:
            reading.missing = (*reading.missing, trouble)

    def apply(self, command: Command) -> None:
        self.act(command, command.sound)
        self.screen.show(command.screen)

    def act(self, command: Command, sound: "str | None") -> None:
        """All of a Command but its screen, and with this sound."""
        self.motors.wheels.drive(self._t, command.left_dps, command.right_dps)
        if self.motors.third.device:
            self.motors.arm.drive(self._t, command.arm_dps)
        self.lights.show(command.light)
        self.beeper.play(sound)

    def close(self) -> None:
        self.motors.wheels.drive(self._t, 0, 0)
        self.motors.arm.drive(self._t, 0)
        self.beeper.hush()
        self.lights.show("green")
        self.reader.close()
