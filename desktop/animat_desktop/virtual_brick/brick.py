"""Runs programs on the virtual brick, and serves their calls to its kernel."""

import marshal
import os
import selectors
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from animat.errors import AnimatError
from animat_desktop.sim.world import World
from animat_desktop.virtual_brick.hardware import Hardware
from animat_desktop.virtual_brick.image import find_python, write_image
from animat_robot.body import TICK_S

_PATIENCE_S = 120  # Real seconds for which a program may make no call before it counts as hung.
_REAL_STEP_S = 0.02
_LONGEST_CALL = 120_000


class VirtualBrick:
    """A context manager. In lockstep, time passes only within `run`, and as fast as it can.

    With `real_time` a thread keeps it going; hold `lock` to touch the world or the kernel. Any
    shell with `bin` first on its PATH is then a shell on the brick.
    """

    def __init__(
        self, world: World, hardware: Hardware | None = None, real_time: bool = False
    ) -> None:
        find_python()  # Before the kernel is imported, as that needs Linux.
        from animat_desktop.virtual_brick.kernel import Kernel

        self.world, self.real_time = world, real_time
        self.kernel = Kernel(world, hardware or Hardware())
        self.plug, self.unplug = self.kernel.plug, self.kernel.unplug
        self.lock = threading.RLock()
        self.process: subprocess.Popen[bytes] | None = None
        #: Calls that the kernel does not serve, by name.
        self.services: dict[str, Callable[..., Any]] = {"in_lockstep": lambda: not real_time}
        self._sleepers: dict[socket.socket, float] = {}
        self._selector = selectors.DefaultSelector()
        self._closing = ExitStack()

    def __enter__(self) -> "VirtualBrick":
        closing = self._closing
        closing.callback(self.kernel.close)
        root = Path(closing.enter_context(tempfile.TemporaryDirectory(prefix="brick")))
        self._console, terminal = os.openpty()
        os.set_blocking(self._console, False)
        closing.callback(os.close, self._console)
        closing.callback(os.close, terminal)
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._listener.bind(str(root / "kernel"))
        self._listener.listen()
        self._selector.register(self._listener, selectors.EVENT_READ)
        closing.callback(self._switch_off)
        try:
            self.bin = write_image(root, root / "kernel", os.ttyname(terminal))
        except AnimatError:
            closing.close()
            raise
        self.environment = os.environ | {"PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}"}
        if self.real_time:
            ended = threading.Event()
            thread = threading.Thread(target=self._keep_real_time, args=(ended,), daemon=True)
            thread.start()
            closing.callback(thread.join)
            closing.callback(ended.set)
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    @property
    def screen(self) -> list[str]:
        with self.lock:
            self._read_console()
            return [row for row in self.kernel.panel.rows if row]

    @property
    def light(self) -> str:
        return self.kernel.panel.light

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def start(
        self, folder: Path, *argv: str, output: Path | None = None, watched: bool = False
    ) -> subprocess.Popen[bytes]:
        """Start a bundle as the file browser does, or with `output` as a login would.

        A `watched` robot calls the service "report" after each tick.
        """
        command = [str(folder / "main.py"), *argv]
        if watched:
            command[:0] = ["python3", str(self.bin.with_name("lib") / "watch.py")]
        with (output or folder / "main.py.err.log").open("wb") as log:
            self.process = subprocess.Popen(
                command if output else [str(self.bin / "brickrun"), *command],
                cwd=folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return self.process

    def run(self, seconds: float, until: Callable[[], object] | None = None) -> bool:
        """Let time pass. Returns True, and stops early, once `until()` is true."""
        end = self.kernel.clock.now + seconds
        while self.kernel.clock.now < end - TICK_S / 2:
            if self.real_time:
                time.sleep(_REAL_STEP_S)
            else:
                self.tick()
            if until and until():
                return True
        return False

    def tick(self) -> None:
        """In lockstep: wake the program, and serve it until it sleeps again or ends."""
        self.wait()
        self.kernel.sleep(min(self._sleepers.values(), default=self.kernel.clock.now + TICK_S))
        for line, wakes_at in list(self._sleepers.items()):
            if wakes_at <= self.kernel.clock.now:
                del self._sleepers[line]
                self._answer(line, 0, None)
        self.wait()
        self._read_console()

    def stop(self, ending: int = signal.SIGTERM) -> int:
        """Signal the program that `start` began, and return its exit code."""
        assert self.process
        self.process.send_signal(ending)
        if ending == signal.SIGKILL:
            self.process.wait()
        if not self.run(_PATIENCE_S, until=lambda: not self.running):
            raise AnimatError("The program on the virtual brick does not end.")
        return self.process.returncode

    def wait(self) -> None:
        """In lockstep: serve the program until it sleeps or ends. No time passes but its own."""
        heard_at, running = time.monotonic(), self.running
        while running and not self._sleepers:
            if self._serve(0.01):
                heard_at = time.monotonic()
            elif not self.running:
                return
            elif time.monotonic() > heard_at + _PATIENCE_S:
                raise AnimatError("The program on the virtual brick has hung.")

    def _keep_real_time(self, ended: threading.Event) -> None:
        began = time.monotonic() - self.kernel.clock.now
        stepped = 0.0
        while not ended.is_set():
            self._serve(_REAL_STEP_S, lambda: time.monotonic() - began)
            if time.monotonic() >= stepped + _REAL_STEP_S:
                stepped = time.monotonic()
                with self.lock:
                    self.kernel.sleep(stepped - began)
                    self._read_console()

    def _serve(self, timeout_s: float, real_now: Callable[[], float] | None = None) -> bool:
        ready = self._selector.select(timeout_s)
        for key, _ in ready:
            line = key.fileobj
            assert isinstance(line, socket.socket)
            if line is self._listener:
                self._selector.register(line.accept()[0], selectors.EVENT_READ)
                continue
            request = b""
            with suppress(ConnectionError):
                request = line.recv(_LONGEST_CALL)
            if not request:
                self._selector.unregister(line)
                self._sleepers.pop(line, None)
                line.close()
                continue
            with self.lock:
                if real_now:
                    self.kernel.clock.now = max(self.kernel.clock.now, real_now())
                self._obey(line, *marshal.loads(request))
        return bool(ready)

    def _obey(self, line: socket.socket, name: str, *arguments: float) -> None:
        if name == "sleep":
            self._sleepers[line] = self.kernel.clock.now + arguments[0]
        elif name in self.services:
            self._answer(line, 0, self.services[name](*arguments))
        else:
            try:
                self._answer(line, 0, self.kernel.call(name, *arguments))
            except OSError as error:
                self._answer(line, error.errno or 0, None)

    def _answer(self, line: socket.socket, error: int, result: Any) -> None:
        with suppress(ConnectionError):
            line.send(
                marshal.dumps((self.kernel.clock.now, self.kernel.card_error, error, result), 2)
            )

    def _read_console(self) -> None:
        with suppress(BlockingIOError):
            self.kernel.panel.draw(os.read(self._console, 65536).decode(errors="replace"))

    def _switch_off(self) -> None:
        """Programs that others started end at their next call."""
        if self.process:
            self.process.kill()
            self.process.wait()
        for key in list(self._selector.get_map().values()):
            assert isinstance(key.fileobj, socket.socket)
            key.fileobj.close()
        self._selector.close()
