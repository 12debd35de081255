"""The brick's kernel, as far as a robot program meets it: devices that come and go, and time."""

import errno
import stat
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

from animat_desktop.sim.world import World
from animat_desktop.virtual_brick import readers
from animat_desktop.virtual_brick.drivers import Clock, Folder, InputPort, Motor, Sensor, fail
from animat_desktop.virtual_brick.hardware import Hardware
from animat_desktop.virtual_brick.panel import Panel
from animat_desktop.virtual_brick.sensors import Measures

ACCESS_S = 0.0011  # An estimate of one sysfs access on the EV3.
GOES_AFTER_S, COMES_AFTER_S, UDEV_S = 0.1, 0.35, 0.2

_BUTTONS = "/dev/input/by-path/platform-gpio_keys-event"
_BEEPER = "/dev/input/by-path/platform-sound-event"
_KEYBOARD = "/dev/input/by-id/usb-RFID_Reader-event-kbd"
_SERIAL = "/dev/serial/by-id/usb-Silicon_Labs_CP2102-if00-port0"
_LONGEST_STEP_S = 0.1
_MOTORS = ("left", "right", "arm")


@dataclass
class _Plugged:
    path: str
    device: Any
    ours_at: float  # udev gives the files to the robot's group a moment after they appear.


class Kernel:
    """`call` serves the program. The rest is for whoever stands beside the robot."""

    def __init__(self, world: World, hardware: Hardware) -> None:
        self.world, self.hardware = world, hardware
        self.clock = Clock()
        self.clock.now = world.t
        self.panel = Panel(hardware.battery_v)
        self.ports = dict(hardware.ports)
        self.plugged: dict[str, _Plugged] = {}
        self.measures = Measures(world, hardware)
        self.card_error = 0  # Such as errno.ENOSPC or errno.EROFS, for every write to the card.
        self.accesses = 0
        self.grabbed = False
        self._rng = Random(f"brick {hardware.seed}")
        self._numbers, self._handles = count(), count(1)
        self._open: dict[int, tuple[str, Any]] = {}
        self._later: list[tuple[float, Callable[[], None]]] = []
        self._folders: dict[str, Folder] = dict(self.panel.folders)
        for index, port in enumerate("1234"):
            folder = InputPort(port, lambda port=port: self._detected(port))  # type: ignore[misc]
            self._folders[f"/sys/class/lego-port/port{index}"] = folder
        self._pulled_out: set[str] = set()  # By the world's faults.
        for name in (*_MOTORS, "sonar", "infrared", "gyro", "touch", "colour", "reader"):
            if getattr(world.kit, name, True):
                self._attach(name, settled=True)

    # What a person does.

    def device(self, name: str) -> Any:
        """The part of this name in `Hardware.ports`, if it is in."""
        return self.plugged[name].device if name in self.plugged else None

    def unplug(self, name: str) -> None:
        """Until the driver notices, a sensor goes on giving its last value."""
        if isinstance(sensor := self.device(name), Sensor):
            sensor.connected = False
        self._later.append((self.clock.now + GOES_AFTER_S, lambda: self._detach(name)))

    def plug(self, name: str, port: str | None = None) -> None:
        """It comes back under a new name, with its settings forgotten."""
        self.ports[name] = port or self.ports[name]
        self._later.append((self.clock.now + COMES_AFTER_S, lambda: self._attach(name)))

    def button(self, name: str, down: bool) -> None:
        self._send(_BUTTONS, readers.key_events(Panel.BUTTONS[name], int(down)))

    @property
    def powered(self) -> bool:
        return any(motor.wanted_dps for motor in self._motors())

    def close(self) -> None:
        self._detach("reader")

    # Time.

    def pass_time(self, until: float) -> None:
        """Bring the world up to `until`, stopping the motors whose time runs out on the way."""
        self.clock.now = max(self.clock.now, until)
        world = self.world
        while world.t < self.clock.now - 1e-9:
            stops = [motor.runs_until for motor in self._motors()]
            world.advance(
                max(1e-6, min(self.clock.now, world.t + _LONGEST_STEP_S, *stops) - world.t)
            )
            for motor in self._motors():
                if motor.runs_until <= world.t + 1e-9:
                    motor.stop()
                    self._power_motors()

    def sleep(self, until: float) -> None:
        """Pass time while the program is idle, in which the devices do their own work."""
        while True:
            self.pass_time(min(until, self.clock.now + _LONGEST_STEP_S))
            if self.world.faults.now or self._pulled_out:
                self._follow_faults()
            if self._later:
                due = [entry for entry in self._later if entry[0] <= self.clock.now]
                self._later = [entry for entry in self._later if entry not in due]
                for _, action in sorted(due, key=lambda entry: entry[0]):
                    action()
            for name in self.world.take_buttons():
                self.button(name, True)
                self.button(name, False)
            if reader := self.device("reader"):
                reader.work()
            if self.clock.now >= until:
                return

    def _follow_faults(self) -> None:
        out = {name for name in self.ports if f"{name}:unplugged" in self.world.faults.now}
        for name in sorted(out ^ self._pulled_out):
            (self.unplug if name in out else self.plug)(name)
        self._pulled_out = out

    # System calls.

    def call(self, name: str, *arguments: Any) -> Any:
        if name in ("read", "write", "listdir", "open"):
            self.accesses += 1
            self.clock.now += ACCESS_S
        return getattr(self, "_sys_" + name)(*arguments)

    def _sys_listdir(self, path: str) -> list[str]:
        prefix = path.rstrip("/") + "/"
        paths = [*self._folders, *(entry.path for entry in self.plugged.values())]
        names = {other[len(prefix) :] for other in paths if other.startswith(prefix)}
        if not names:
            raise fail(errno.ENOENT)
        return self._rng.sample(sorted(names), len(names))

    def _sys_stat(self, path: str) -> int:
        folder, _, name = path.rpartition("/")
        if path in self._folders or any(other.startswith(path + "/") for other in self._folders):
            return stat.S_IFDIR | 0o755
        if folder not in self._folders or name not in self._folders[folder].modes:
            raise fail(errno.ENOENT)
        early = any(p.path == folder and self.clock.now < p.ours_at for p in self.plugged.values())
        return stat.S_IFREG | self._folders[folder].modes[name] & (0o644 if early else 0o777)

    def _sys_open(self, path: str, mode: str) -> int:
        if path in (_BUTTONS, _BEEPER) or (path == _KEYBOARD and self._reader_at(path)):
            target: Any = deque(maxlen=256)
        elif mode != "r" and not self._sys_stat(path) & stat.S_IWGRP:
            raise fail(errno.EACCES)
        else:
            self._sys_stat(path)
            folder, _, name = path.rpartition("/")
            path, target = folder, (name, mode)
        handle = next(self._handles)
        self._open[handle] = path, target
        return handle

    def _sys_close(self, handle: int) -> None:
        self._open.pop(handle, None)

    def _sys_read(self, handle: int) -> bytes | None:
        path, target = self._opened(handle)
        if isinstance(target, deque):
            return b"".join(target.popleft() for _ in range(min(len(target), 80))) or None
        value = self._folders[path].read(target[0])
        return value if isinstance(value, bytes) else f"{value}\n".encode()

    def _sys_write(self, handle: int, data: bytes) -> int:
        path, target = self._opened(handle)
        if path == _BEEPER:
            self.panel.hear(data, self.clock.now)
        elif target[1] == "r":
            raise fail(errno.EBADF)
        elif target[0] == "command":
            self.pass_time(self.clock.now)
            self._folders[path].write(target[0], data.decode().strip())
            self._power_motors()
        else:
            self._folders[path].write(target[0], data.decode().strip())
        return len(data)

    def _sys_ioctl(self, handle: int, request: int, argument: int) -> None:
        if (self._opened(handle)[0], request) != (_KEYBOARD, 0x40044590):  # EVIOCGRAB
            raise fail(errno.EINVAL)
        self.grabbed = bool(argument)

    def _sys_terminal(self, path: str) -> str:
        """The pseudo-terminal that stands for a serial port."""
        if path not in (_SERIAL, "/dev/ttyUSB0") or not self._reader_at(_SERIAL):
            raise fail(errno.ENOENT)
        return str(self.device("reader").path)

    def _sys_i2c(self, bus: int, address: int, written: bytes, length: int) -> bytes:
        port = self._folders.get(f"/sys/class/lego-port/port{bus - 3}")
        if port is None or not (
            port.read("status") == "nxt-i2c" or port.read("mode") == "other-i2c"
        ):
            raise fail(errno.ENOENT)
        if not self._reader_at(f"/dev/i2c-in{bus - 2}"):
            raise fail(errno.ENXIO)
        reader: readers.Codatex = self.device("reader")
        reader.powered = port.read("mode") == "other-i2c"
        return reader.transfer(address, written, length)

    # Devices.

    def _opened(self, handle: int) -> tuple[str, Any]:
        if handle not in self._open:
            raise fail(errno.ENODEV)
        return self._open[handle]

    def _send(self, path: str, events: bytes) -> None:
        for opened, queue in self._open.values():
            if opened == path:
                queue.append(events)

    def _motors(self) -> list[Motor]:
        return [self.plugged[side].device for side in _MOTORS if side in self.plugged]

    def _power_motors(self) -> None:
        left, right, arm = (m.wanted_dps if m else 0 for m in map(self.device, _MOTORS))
        self.world.set_wheels(left, right)
        self.world.arm.wanted_dps = arm

    def _reader_at(self, path: str) -> bool:
        return "reader" in self.plugged and self.plugged["reader"].path == path

    def _detected(self, port: str) -> str:
        if self._reader_at(f"/dev/i2c-in{port}"):
            return "nxt-i2c"
        sensors = [name for name, entry in self.plugged.items() if isinstance(entry.device, Sensor)]
        return "ev3-uart" if port in [self.ports[name] for name in sensors] else "no-sensor"

    def _detach(self, name: str) -> None:
        entry = self.plugged.pop(name, None)
        if entry:
            self._folders.pop(entry.path, None)
            self._open = {key: at for key, at in self._open.items() if at[0] != entry.path}
            self._power_motors()
            if name == "reader":
                entry.device.close()

    def _attach(self, name: str, settled: bool = False) -> None:
        self._detach(name)
        port = self.ports[name]
        device: Any
        if name == "reader":
            kind = self.hardware.reader
            device = readers.KINDS[kind](self._uid, self.clock, self._rng, self.hardware.trouble)
            path = {"keyboard": _KEYBOARD, "codatex": f"/dev/i2c-in{port}"}.get(kind, _SERIAL)
            if kind == "keyboard":
                device.send = lambda events: self._send(_KEYBOARD, events)
        elif name in _MOTORS:
            device = self._motor(name, port)
            path = f"/sys/class/tacho-motor/motor{next(self._numbers)}"
        else:
            driver, modes = self.measures.modes(name)
            address = f"ev3-ports:in{port}" + (":i2c1" if "nxt" in driver else "")
            device = Sensor(address, driver, modes, self.clock, self._rng, self.hardware.trouble)
            path = f"/sys/class/lego-sensor/sensor{next(self._numbers)}"
            if name == "gyro":
                device.on_mode = self.measures.zero_gyro
                self.measures.zero_gyro()
        if isinstance(device, Folder):
            self._folders[path] = device
        self.plugged[name] = _Plugged(path, device, 0.0 if settled else self.clock.now + UDEV_S)

    def _motor(self, name: str, port: str) -> Motor:
        world, arm, side = self.world, self.world.arm, int(name == "right")
        if name == "arm":
            return Motor(port, False, self.clock, lambda: round(arm.deg), lambda: arm.stalled_s)
        return Motor(
            port,
            True,
            self.clock,
            lambda: world.wheel_counts()[side],
            lambda: world.port_motor(side).stalled_s,
        )

    def _uid(self) -> bytes | None:
        """A World's tag ids must be hex here, such as "tag:04A1B2C3"."""
        tags = self.world.in_field("tag")
        return bytes.fromhex(tags[0].partition(":")[2]) if tags else None
