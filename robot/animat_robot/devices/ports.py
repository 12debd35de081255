"""Finds what is plugged in, and finds it again after its cable was out."""

import os

from ev3dev2 import Device, DeviceNotFound

from animat.hints import Any
from animat_robot.devices import NAMES

#: ev3dev2 turns ENODEV into DeviceNotFound and EINVAL into ValueError, and passes on the rest.
DEVICE_ERRORS = (DeviceNotFound, OSError, ValueError)


class Attributes(Device):  # type: ignore[misc]
    """An ev3dev2 device whose attributes are named as in the drivers' own documentation.

    ev3dev2's Motor would serve too, but its module imports logging: over a second on the brick.
    """

    def __init__(self, class_name: str, folder: str) -> None:
        super().__init__(class_name, folder, name_exact=True)
        self._files = {}  # type: dict[str, Any]

    def _open(self, name: str) -> "Any":
        file = self._files[name] = self._attribute_file_open(name)
        return file

    def read(self, name: str) -> str:
        return self.read_bytes(name).strip().decode()

    def read_bytes(self, name: str, size: int = 256) -> bytes:
        """With a size, a read is one system call. ev3dev2's own takes four."""
        try:
            file = self._files.get(name) or self._open(name)
            file.seek(0)
            return file.read(size)  # type: ignore[no-any-return]
        except OSError as error:
            raise self._raise_friendly_access_error(error, name, None) from None

    def write(self, name: str, value: "str | int") -> None:
        try:
            file = self._files.get(name) or self._open(name)
            file.seek(0)
            file.write(str(value).encode())
        except OSError as error:
            raise self._raise_friendly_access_error(error, name, value) from None


class Socket:
    """`port` is "a" to "d" or "1" to "4". `folder` is the kernel's name, new at every plugging."""

    def __init__(self, class_name: str, folder: str) -> None:
        device = Attributes(class_name, folder)
        self.folder, self.driver = folder, device.read("driver_name")
        self.port = device.read("address").split(":")[1][-1].lower()  # As in "ev3-ports:in4:i2c1".


def input_port(port: str) -> Attributes:
    return Attributes("lego-port", "port{}".format(int(port) - 1))


def listed(folder: str) -> "list[str]":
    """What is in a folder of devices, which may come into being only with its first."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


class Survey:
    """The devices of one sysfs class. Looking again costs one listing while nothing changes."""

    def __init__(self, class_name: str) -> None:
        self._class_name = class_name
        self._known = {}  # type: dict[str, Socket]

    def sockets(self) -> "list[Socket]":
        known, self._known = self._known, {}
        for folder in listed(Device.DEVICE_ROOT_PATH + "/" + self._class_name):
            try:
                self._known[folder] = known.get(folder) or Socket(self._class_name, folder)
            except DEVICE_ERRORS:
                continue  # It is coming or going; the next survey will tell.
        return sorted(self._known.values(), key=lambda socket: socket.port)


class Plug:
    """A device at the end of a cable. `device` is None while it is missing."""

    def __init__(self, part: str, wanted: str) -> None:
        self.part, self.name = part, NAMES[part]
        self.wanted = wanted  # A port, "auto" or "none".
        self.expected = wanted not in ("auto", "none")  # robot.ini names it, or it has been seen.
        self.socket = None  # type: Socket | None  # Where it was last found.
        self.device = None  # type: Attributes | None

    def attach(self, socket: Socket) -> None:
        self.socket, self.expected = socket, True
        try:
            self.device = self.open(socket)
        except DEVICE_ERRORS:
            self.device = None  # udev may not have given us its files yet.

    def open(self, socket: Socket) -> Attributes:
        raise NotImplementedError

    def trouble(self) -> str:
        """What to tell the user while it is missing."""
        if self.socket:
            return "Lost the {} on port {}. Check its cable.".format(
                self.name, self.socket.port.upper()
            )
        if self.wanted == "none":
            return "This needs the {}, but robot.ini turns it off.".format(self.name)
        if self.wanted == "auto":
            return "No {} found. Check its cable.".format(self.name)
        return "No {} on port {}. Check its cable, or [ports] in robot.ini.".format(
            self.name, self.wanted.upper()
        )
