"""Stand-ins for the calls by which a program reaches the EV3's drivers, its clock and its card.

Each takes `kernel`, a function that makes one call to the virtual brick's kernel.
"""

import builtins
import fcntl
import io
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Call = Callable[..., Any]
    Replacements = list[tuple[object, str, object]]

# Nothing under these ever reaches the desktop's own devices.
_DEVICES = ("/sys/class/", "/dev/input/", "/dev/serial/", "/dev/tty", "/dev/i2c")
_WRITING = os.O_WRONLY | os.O_RDWR


class DeviceFile:
    """As much of io.FileIO as is used on a device."""

    _handle = 0

    def __init__(self, kernel: "Call", path: str, mode: str) -> None:
        self._kernel = kernel
        self._handle = kernel("open", path, mode)

    def read(self, size: int = -1) -> "Any":
        return self._kernel("read", self._handle)

    def write(self, data: bytes) -> "Any":
        return self._kernel("write", self._handle, data)

    def ioctl(self, request: int, argument: int) -> None:
        self._kernel("ioctl", self._handle, request, argument)

    def seek(self, offset: int) -> None:
        """An attribute is always read and written whole."""

    def flush(self) -> None:
        """Nothing is buffered."""

    def close(self) -> None:
        self._kernel("close", self._handle)

    def __enter__(self) -> "DeviceFile":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class SMBus:
    """As much of python-smbus as the robot uses."""

    kernel = None  # type: Any

    def __init__(self, bus: int) -> None:
        self._bus = bus

    def read_i2c_block_data(self, address: int, register: int, length: int) -> "list[int]":
        return list(SMBus.kernel("i2c", self._bus, address, bytes([register]), length))

    def read_byte_data(self, address: int, register: int) -> int:
        return self.read_i2c_block_data(address, register, 1)[0]

    def write_byte(self, address: int, value: int) -> None:
        SMBus.kernel("i2c", self._bus, address, bytes([value]), 0)

    def write_byte_data(self, address: int, register: int, value: int) -> None:
        SMBus.kernel("i2c", self._bus, address, bytes([register, value]), 0)

    def close(self) -> None:
        """No file is held."""


def smbus_module(kernel: "Call") -> "Any":
    SMBus.kernel = kernel
    module = type(os)("smbus")  # type: Any
    module.SMBus = SMBus
    return module


def _diverted(real: "Call", virtual: "Call") -> "Call":
    def call(path: "Any" = ".", *arguments: "Any", **keywords: "Any") -> "Any":
        if isinstance(path, str) and path.startswith(_DEVICES):
            return virtual(path, *arguments)
        return real(path, *arguments, **keywords)

    return call


def devices(kernel: "Call") -> "Replacements":
    """Each (module, name, stand-in) that sends device files to the kernel."""
    real_open, real_ioctl = os.open, fcntl.ioctl

    def device_file(path: str, mode: str = "r") -> DeviceFile:
        return DeviceFile(kernel, path, mode)

    def ioctl(file: "Any", *arguments: "Any") -> "Any":
        return (
            file.ioctl(*arguments) if isinstance(file, DeviceFile) else real_ioctl(file, *arguments)
        )

    stand_ins = [
        (io, "FileIO", device_file),
        (os, "listdir", lambda path: kernel("listdir", path)),
        (os, "stat", lambda path: os.stat_result((kernel("stat", path),) + (0,) * 9)),
        (os, "open", lambda path, flags: real_open(kernel("terminal", path), flags)),
    ]  # type: list[tuple[object, str, Call]]
    diverted = [
        (module, name, _diverted(getattr(module, name), virtual))
        for module, name, virtual in stand_ins
    ]  # type: Replacements
    return [*diverted, (fcntl, "ioctl", ioctl)]


def card(error: "Callable[[], int]") -> "Replacements":
    """Each (module, name, stand-in) that makes writing fail while `error()` is an errno."""

    def guarded(real: "Call", writes: "Call") -> "Call":
        def call(*arguments: "Any", **keywords: "Any") -> "Any":
            number = error()
            if number and writes(*arguments, **keywords):
                raise OSError(number, os.strerror(number))
            return real(*arguments, **keywords)

        return call

    def opens_to_write(path: "Any", mode: str = "r", *_: object, **__: object) -> bool:
        return bool(set(mode) & set("wax+")) and not str(path).startswith("/dev/")

    def creates(path: "Any", flags: int, *_: object, **__: object) -> bool:
        return bool(flags & _WRITING) and not str(path).startswith("/dev/")

    tests = [(builtins, "open", opens_to_write), (os, "open", creates)]  # type: list[Any]
    tests += [(os, name, lambda *_, **__: True) for name in ("fsync", "replace", "rename", "mkdir")]
    return [(module, name, guarded(getattr(module, name), test)) for module, name, test in tests]
