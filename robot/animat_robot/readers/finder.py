"""Finds the tag reader, and finds it again after it was lost, without ever holding up a tick."""

import importlib
from contextlib import suppress

from animat_robot.catalogue import READERS
from animat_robot.devices.ports import DEVICE_ERRORS, input_port, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.readers.reader import Reader

_KEYBOARDS = "/dev/input/by-id"
_SERIAL_ADAPTERS = "/dev/serial/by-id"


def reader_class(kind: str) -> "type[Reader]":
    module = importlib.import_module("animat_robot.readers." + kind)  # Only the one in use.
    for name, value in vars(module).items():
        if isinstance(value, type) and name.lower() == kind.replace("_", ""):
            return value
    raise ImportError("readers/{0}.py has no class called {0}, in any letter case.".format(kind))


class ReaderFinder:
    """A reader that robot.ini names, or that has once worked, has a `fault` while it is missing."""

    def __init__(self, kind: str, place: str) -> None:
        self.kind = kind  # "auto" until a reader has answered.
        self.place = ""  # Where it last answered.
        self.fault = None  # type: str | None
        self._wanted_place = "auto" if place.lower() in ("auto", "") else place
        self._reader = None  # type: Reader | None
        self._working = False
        self._trying = ("", "")
        self._untried = []  # type: list[tuple[str, str]]
        self._searches = 0
        cure = "" if kind in ("auto", "none") else " " + reader_class(kind).CURE
        if kind != "none" and self._wanted_place != "auto":
            self.fault = "No tag reader at {}, which robot.ini names.{}".format(
                port_name(place), cure
            )
        elif cure:
            self.fault = "No {} tag reader found.{}".format(kind, cure)

    @property
    def searching(self) -> bool:
        return self._reader is not None and not self._working

    @property
    def missing(self) -> "str | None":
        """The fault, but not while the first search may yet find the reader."""
        return None if self._searches == 1 and self.searching and not self.place else self.fault

    def find(self, sensor_ports: "list[str]") -> None:
        """Begin to try all that may be the reader. LEGO's own sensors are on `sensor_ports`."""
        if self._reader is None and self.kind != "none":
            self._untried = [
                (kind, place)
                for kind, connection in READERS
                if self.kind in ("auto", kind)
                for place in self._places(connection, sensor_ports)
            ]
            self._searches += 1
            self._try_next()

    def poll(self, t: float) -> "tuple[str, ...]":
        reader = self._reader
        if reader is None:
            return ()
        try:
            ids = reader.poll(t)
        except OSError:
            if self._working:
                self.fault = "Lost the {} tag reader on {}. {}".format(
                    self.kind, port_name(self.place), reader.CURE
                )
            self.close()
            self._try_next()
            return ()
        if reader.answered and not self._working:
            self.kind, self.place = self._trying
            self._working, self._untried, self.fault = True, [], None
        return tuple(["tag:" + uid for uid in sorted(set(ids))]) if ids else ()

    def close(self) -> None:
        if self._reader is not None:
            self._reader.close()
        self._reader, self._working = None, False

    def _try_next(self) -> None:
        while self._untried and self._reader is None:
            self._trying = kind, place = self._untried.pop(0)
            with suppress(*DEVICE_ERRORS):
                self._reader = reader_class(kind)(place)

    def _places(self, connection: str, sensor_ports: "list[str]") -> "list[str]":
        wanted = self._wanted_place
        if wanted != "auto":
            implied = "i2c" if wanted.isdecimal() else "keys" if "/input/" in wanted else "serial"
            return [wanted] if connection == implied else []
        if connection == "serial":
            return _paths(_SERIAL_ADAPTERS, "")
        if connection == "keys":
            return _paths(_KEYBOARDS, "-event-kbd")
        if self.place:
            return [self.place]
        if self.kind == "auto" and self._searches:
            return []
        # Trying a port takes it over and powers it, so a port with a known sensor is left alone.
        # A port that a killed run took over stays in its mode, and then says "no-sensor".
        likely = ("nxt-i2c",) if self.kind == "auto" else ("nxt-i2c", "no-sensor")
        free = [(port, input_port(port)) for port in "1234" if port not in sensor_ports]
        return [
            port
            for port, folder in free
            if folder.read("status") in likely or folder.read("mode") == "other-i2c"
        ]


def port_name(place: str) -> str:
    return "port " + place if place.isdecimal() else place if "/by-" not in place else "USB"


def _paths(folder: str, ending: str) -> "list[str]":
    return [folder + "/" + name for name in listed(folder) if name.endswith(ending)]
