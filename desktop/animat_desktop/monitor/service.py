"""Starts the parts of the monitor together, and stops them in order."""

import asyncio
import socket
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from animat.errors import AnimatError
from animat.messages import FROM_ROBOT
from animat_desktop.monitor.fleet import MAX_RUNS, Fleet
from animat_desktop.monitor.logins import Logins
from animat_desktop.monitor.recording.opening import open_recording
from animat_desktop.monitor.recording.recorder import FLUSH_EVERY_S, Recorder
from animat_desktop.monitor.running import LOOPBACK, announce, in_thread, listen
from animat_desktop.monitor.web.access import Access
from animat_desktop.monitor.web.server import serving
from animat_desktop.monitor.web.source import Source, replay_of
from animat_desktop.monitor.wishes import Wishes
from animat_robot.link import Address, Connection
from animat_robot.link.diagnosis import explain

PAGE_PORT = 8765
_CONNECT_S = 6.0
_MAX_UNREAD = 10_000


@dataclass
class Dashboard:
    url: str  #: For this computer, with control.
    view_url: str | None  #: For others, read-only; None if only this computer is served.


@dataclass
class Monitor(Dashboard):
    broker: Address
    fleet: Fleet


@asynccontextmanager
async def monitoring(
    port: int | None = None,
    broker: Address | None = None,
    record: Path | None = None,
    host: str = LOOPBACK,
    broker_host: str = LOOPBACK,
    broker_port: int = 0,
    logins: Logins | None = None,
    earlier: Sequence[Path] = (),
    wishes: Path | None = None,
) -> AsyncIterator[Monitor]:
    """Mirror, record and show the robots on `broker`, or on an embedded one.

    With no `port` the page takes its usual one, or any if that is busy. With no `record` the
    recording, which scrubbing reads, is a temporary one. The runs in `earlier` recordings are
    listed too. The latest Start or Stop of each robot is kept in the file `wishes`.
    """
    async with AsyncExitStack() as stack:
        kept = Wishes(wishes)
        listener = stack.enter_context(_page_listener(host, port))
        if broker is None:
            from animat_desktop.monitor.broker import embedded_broker

            mqtt = stack.enter_context(listen(broker_host, broker_port, "--broker-port"))
            await stack.enter_async_context(embedded_broker(mqtt, logins))
            broker = Address(*_own_address(mqtt), *(logins.own if logins else ("", "")), False, "")
        connection = await _connect(stack, broker)
        title = record.name if record else None
        if record is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            record = Path(folder) / "recording.mcap"
        recorder = Recorder(record)
        stack.callback(recorder.close)
        fleet = Fleet(connection, recorder, kept)
        recordings = []
        for path in earlier:
            with suppress(AnimatError, OSError):  # It is only a help.
                recordings.append(stack.enter_context(open_recording(path)))
        fleet.recall(recordings)
        _follow(stack, fleet)
        source = Source(title, fleet.listed, fleet)
        page = await stack.enter_async_context(_showing(listener, source, host))
        yield Monitor(page.url, page.view_url, broker, fleet)


@asynccontextmanager
async def replaying(
    paths: Sequence[Path], port: int | None = None, host: str = LOOPBACK
) -> AsyncIterator[Dashboard]:
    """Show recordings and robots' logs."""
    with _page_listener(host, port) as listener, ExitStack() as files:

        def load() -> Source:
            return replay_of([(p.name, files.enter_context(open_recording(p))) for p in paths])

        async with _showing(listener, await in_thread(load), host) as page:
            yield page


@asynccontextmanager
async def _showing(listener: socket.socket, source: Source, host: str) -> AsyncIterator[Dashboard]:
    def tell() -> None:
        print("The password has changed, and so has the address that gives control.")
        url, view_url = _urls(listener, access)
        announce(url, view_url, browser=False)

    access = Access(host, listener.getsockname()[0])
    async with serving(listener, source, access, tell):
        yield Dashboard(*_urls(listener, access))


def _page_listener(host: str, port: int | None) -> socket.socket:
    if port is None:
        with suppress(AnimatError):
            return listen(host, PAGE_PORT, "--port")
    return listen(host, port or 0, "--port")


def _own_address(listener: socket.socket) -> tuple[str, int]:
    address, port = listener.getsockname()[:2]
    return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(address, address), port


def _urls(listener: socket.socket, access: Access) -> tuple[str, str | None]:
    address, port = _own_address(listener)
    url = f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
    if access.token is None:
        return url, None
    everywhere = address != listener.getsockname()[0]
    machine = socket.gethostname().partition(".")[0].lower()
    return f"{url}?token={access.token}", f"http://{machine}.local:{port}/" if everywhere else url


async def _connect(stack: AsyncExitStack, broker: Address) -> Connection:
    connection = Connection(broker, max_unsent=2 * MAX_RUNS, max_unread=_MAX_UNREAD)
    stack.push_async_callback(in_thread, connection.close)
    connection.start([f"animat/+/{kind}" for kind in FROM_ROBOT])
    await in_thread(lambda: connection.attempted.wait(_CONNECT_S))
    if not connection.session:
        raise AnimatError(explain(broker, connection.failure))
    return connection


def _follow(stack: AsyncExitStack, fleet: Fleet) -> None:
    async def flush_often() -> None:
        while True:
            fleet.read_messages()
            fleet.recorder.flush(time.time_ns())
            fleet.wishes.save()
            await asyncio.sleep(FLUSH_EVERY_S)

    loop, arrived = asyncio.get_running_loop(), fleet.connection.on_arrival
    fleet.connection.on_arrival = lambda: loop.call_soon_threadsafe(fleet.read_messages)
    stack.callback(fleet.wishes.save)
    stack.callback(fleet.read_messages)
    stack.callback(setattr, fleet.connection, "on_arrival", arrived)
    stack.callback(asyncio.create_task(flush_often()).cancel)
