"""The EV3's sysfs devices, as ev3dev's drivers present them."""

import errno
import os
from collections.abc import Callable
from random import Random

READ_ONLY, WRITE_ONLY, READ_WRITE = 0o444, 0o220, 0o664
MODE_TIMEOUT_S = 0.5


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

    MAX_SPEED = 1050
    _DEFAULTS = (("speed_sp", 0), ("time_sp", 0), ("stop_action", "coast"))

    def __init__(
        self, port: str, clock: Clock, count: Callable[[], int], stalled: Callable[[], bool]
    ) -> None:
        fixed: dict[str, object] = {
            "address": f"ev3-ports:out{port}",
            "driver_name": "lego-ev3-l-motor",
            "max_speed": self.MAX_SPEED,
            "position": 0,
            "state": "",
        }
        super().__init__(fixed, dict(self._DEFAULTS))
        self.modes["command"] = WRITE_ONLY
        self.wanted_dps = 0
        self.runs_until = float("inf")
        self._clock, self._count, self._stalled = clock, count, stalled
        self._zero = count()

    def read(self, name: str) -> object:
        if name == "position":
            return self._count() - self._zero
        if name == "state" and self.wanted_dps:
            return "running stalled" if self._stalled() else "running"
        return super().read(name)

    def write(self, name: str, text: str) -> None:
        if name == "speed_sp" and abs(int(text)) > self.MAX_SPEED:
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
    """`measures` gives value0 in each mode that is modelled. It wakes in the first."""

    def __init__(
        self,
        address: str,
        driver: str,
        measures: dict[str, Callable[[], int]],
        clock: Clock,
        rng: Random,
        trouble: float,
    ) -> None:
        fixed: dict[str, object] = {"address": address, "driver_name": driver, "value0": 0}
        super().__init__(fixed, {"mode": next(iter(measures))})
        self.connected = True
        self.mode_writes = 0
        self.trouble = trouble
        self._measures, self._clock, self._rng = measures, clock, rng

    def read(self, name: str) -> object:
        if name == "value0" and self.connected:
            if self._rng.random() < self.trouble:
                raise fail(self._rng.choice((errno.ENXIO, errno.EBUSY)))
            self.values[name] = self._measures[str(self.values["mode"])]()
        return super().read(name)

    def write(self, name: str, text: str) -> None:
        self.mode_writes += 1
        if text not in self._measures:
            raise fail(errno.EINVAL)
        if self._rng.random() < 20 * self.trouble:
            self._clock.now += MODE_TIMEOUT_S
            raise fail(errno.ETIMEDOUT)
        super().write(name, text)


class InputPort(Folder):
    def __init__(self, port: str, detected: Callable[[], str]) -> None:
        super().__init__({"address": f"ev3-ports:in{port}", "status": ""}, {"mode": "auto"})
        self._detected = detected

    def read(self, name: str) -> object:
        if name == "status":
            return self._detected() if self.values["mode"] == "auto" else self.values["mode"]
        return super().read(name)
