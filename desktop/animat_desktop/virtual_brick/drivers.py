"""The EV3's sysfs devices, as ev3dev's drivers present them."""

import errno
import os
import struct
from collections.abc import Callable, Sequence
from random import Random

READ_ONLY, WRITE_ONLY, READ_WRITE = 0o444, 0o220, 0o664
MODE_TIMEOUT_S = 0.5
STALLED_S = 0.1  # At a measured speed of 0, at any power: so also in a slow start.


def fail(number: int) -> OSError:
    return OSError(number, os.strerror(number))


class Clock:
    """The brick's time. Whatever takes the brick a while adds to it."""

    now = 0.0


class Folder:
    """A device's attributes. Unless a subclass says otherwise, each holds what was written."""

    def __init__(self, fixed: dict[str, object], settable: dict[str, object]) -> None:
        self.values = fixed | settable
        self.modes = dict.fromkeys(fixed, READ_ONLY) | dict.fromkeys(settable, READ_WRITE)

    def read(self, name: str) -> object:
        return self.values[name]

    def write(self, name: str, text: str) -> None:
        try:
            self.values[name] = type(self.values[name])(text)  # type: ignore[call-arg]
        except ValueError:
            raise fail(errno.EINVAL) from None


class Motor(Folder):
    """`wanted_dps` changes only on a command, or when a timed run is over, at `runs_until`."""

    _DEFAULTS = (("speed_sp", 0), ("time_sp", 0), ("stop_action", "coast"))

    def __init__(
        self,
        port: str,
        large: bool,
        clock: Clock,
        count: Callable[[], int],
        stalled_s: Callable[[], float],
    ) -> None:
        self._max_speed = 1050 if large else 1560
        fixed: dict[str, object] = {
            "address": f"ev3-ports:out{port}",
            "driver_name": "lego-ev3-l-motor" if large else "lego-ev3-m-motor",
            "max_speed": self._max_speed,
            "position": 0,
            "state": "",
        }
        super().__init__(fixed, dict(self._DEFAULTS))
        self.modes["command"] = WRITE_ONLY
        self.wanted_dps = 0
        self.runs_until = float("inf")
        self._clock, self._count, self._stalled_s = clock, count, stalled_s
        self._zero = count()

    def read(self, name: str) -> object:
        if name == "position":
            return self._count() - self._zero
        if name == "state" and self.wanted_dps:
            return "running stalled" if self._stalled_s() > STALLED_S else "running"
        return super().read(name)

    def write(self, name: str, text: str) -> None:
        if name == "speed_sp" and abs(int(text)) > self._max_speed:
            raise fail(errno.EINVAL)
        if name != "command":
            return super().write(name, text)
        if text not in ("run-timed", "run-forever", "stop", "reset"):
            raise fail(errno.EINVAL)
        self.stop()
        if text == "reset":
            self.values.update(self._DEFAULTS)
            self._zero = self._count()
        elif text != "stop":
            self.wanted_dps = int(str(self.values["speed_sp"]))
        if text == "run-timed":
            self.runs_until = self._clock.now + int(str(self.values["time_sp"])) / 1000
        return None

    def stop(self) -> None:
        self.wanted_dps, self.runs_until = 0, float("inf")


class Sensor(Folder):
    """`measures` gives the values in each mode that is modelled. It wakes in the first.

    For `settle_s` after a change of mode, its values are nonsense.
    """

    def __init__(
        self,
        address: str,
        driver: str,
        measures: dict[str, Callable[[], Sequence[int]]],
        clock: Clock,
        rng: Random,
        trouble: float,
    ) -> None:
        fixed: dict[str, object] = {"address": address, "driver_name": driver}
        fixed |= {f"value{index}": 0 for index in range(4)} | {"bin_data": bytes(32)}
        super().__init__(fixed, {"mode": next(iter(measures))})
        self.connected = True
        self.mode_writes = 0
        self.trouble = trouble
        self.settle_s = 1.0 if driver == "lego-ev3-ir" else 0.05
        self.on_mode: Callable[[], None] = lambda: None
        self._measures, self._clock, self._rng = measures, clock, rng
        self._settles_at = 0.0

    def read(self, name: str) -> object:
        if name == "bin_data" and self.connected:
            values = self._measure()
            self.values[name] = struct.pack(f"<{len(values)}h", *values).ljust(32, b"\0")
        elif name.startswith("value") and self.connected:
            values, index = self._measure(), int(name[-1])
            if index >= len(values):
                raise fail(errno.ENXIO)
            self.values[name] = values[index]
        return super().read(name)

    def _measure(self) -> Sequence[int]:
        if self._rng.random() < self.trouble:
            raise fail(self._rng.choice((errno.ENXIO, errno.EBUSY)))
        if self._clock.now < self._settles_at:
            return [self._rng.randrange(12)] * 4
        return self._measures[str(self.values["mode"])]()

    def write(self, name: str, text: str) -> None:
        self.mode_writes += 1
        if text not in self._measures:
            raise fail(errno.EINVAL)
        if self._rng.random() < 20 * self.trouble:
            self._clock.now += MODE_TIMEOUT_S
            raise fail(errno.ETIMEDOUT)
        if text != self.values["mode"]:
            self._settles_at = self._clock.now + self.settle_s
            self.on_mode()
        super().write(name, text)


class InputPort(Folder):
    """Its mode outlives the program that set it. In `other-i2c` it looks for no sensor."""

    def __init__(self, port: str, detected: Callable[[], str]) -> None:
        super().__init__({"address": f"ev3-ports:in{port}", "status": ""}, {"mode": "auto"})
        self._detected = detected

    def read(self, name: str) -> object:
        if name == "status":
            return self._detected() if self.values["mode"] == "auto" else "no-sensor"
        return super().read(name)
