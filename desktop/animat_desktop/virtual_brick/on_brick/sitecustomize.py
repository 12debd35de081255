"""Python runs this before any program, and so puts the program on the virtual brick."""

import _socket
import _thread
import marshal
import os
import sys
import time

import virtual_calls  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_WRITE_S = 1.0


class Line:
    """To the kernel. Each answer also brings the time, and the state of the card."""

    def __init__(self, address: str) -> None:
        self.now = 0.0
        self.card_error = 0
        self._socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        self._socket.connect(address)

    def call(self, *request: "Any") -> "Any":
        try:
            self._socket.send(marshal.dumps(request, 2))
            self.now, self.card_error, error, result = marshal.loads(self._socket.recv(65536))
        except (ConnectionError, EOFError):
            os._exit(1)  # The brick has been switched off.
        if error:
            raise OSError(error, os.strerror(error))
        return result


def _follow_clock(line: Line) -> None:
    """The program's main thread keeps the brick's time. Threads that wait on a network do not.

    A bare thread is a write to the card. Time waits for one that lasts, so that a slow desktop
    does not look like a slow card.
    """
    main, monotonic, sleep = _thread.get_ident(), time.monotonic, time.sleep
    start_thread = _thread.start_new_thread
    writes = []  # type: list[tuple[float, Any]]

    def start_write(function: "Any", arguments: "Any") -> int:
        if function.__module__ == "threading":
            return start_thread(function, arguments)
        busy = _thread.allocate_lock()
        busy.acquire()
        writes.append((line.now + _LONGEST_WRITE_S, busy))

        def write() -> None:
            try:
                function(*arguments)
            finally:
                busy.release()

        return start_thread(write, ())

    def virtual_monotonic() -> float:
        return line.now if _thread.get_ident() == main else monotonic()

    def virtual_sleep(seconds: "Any") -> None:
        if _thread.get_ident() == main:
            while writes and writes[0][0] < line.now:
                writes.pop(0)[1].acquire()
            line.call("sleep", seconds)
        else:
            sleep(seconds)

    time.monotonic, time.sleep = virtual_monotonic, virtual_sleep
    _thread.start_new_thread = start_write  # type: ignore[assignment]


def _switch_on(line: Line) -> None:
    if line.call("in_lockstep"):
        _follow_clock(line)
    sys.modules["smbus"] = virtual_calls.smbus_module(line.call)
    for module, name, stand_in in virtual_calls.devices(line.call):
        setattr(module, name, stand_in)
    for module, name, stand_in in virtual_calls.card(lambda: line.card_error):
        setattr(module, name, stand_in)


LINE = Line(os.environ["ANIMAT_VIRTUAL_BRICK"])
_switch_on(LINE)
