"""A brick at the end of one ssh connection."""

import asyncio
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import asyncssh

from animat.errors import AnimatError
from animat_desktop import roster
from animat_desktop.bundle import ON_BRICK
from animat_desktop.deploy.login import Login, changed_key, connect
from animat_desktop.monitor.running import LOOPBACK
from animat_desktop.roster import STOCK_HOST, KnownBrick, SshAddress

SILENCE_S = 15
_PATIENCE_S = 600  # For one action. Compiling everything is the longest, at a minute or two.


@dataclass
class Brick:
    connection: asyncssh.SSHClientConnection
    address: SshAddress
    login: Login
    serial: str = ""
    desktop_address: str = ""  # As the brick sees it.
    known: KnownBrick | None = None

    @property
    def name(self) -> str:
        return self.known.name if self.known else self.address.host

    @property
    def host_key(self) -> str:
        key = self.connection.get_server_host_key()
        return key.get_fingerprint() if key else ""

    def remember(self, name: str, tunnel: bool) -> None:
        """Put the brick on the roster, at the address where it has just answered."""
        address = self.address
        if address.host == STOCK_HOST:  # Any brick may answer to that next time.
            address = address._replace(host=self.connection.get_extra_info("peername")[0])
        known = KnownBrick(
            self.serial, name, str(address), self.host_key, self.login.key_file, tunnel
        )
        if known != self.known:
            roster.remember(known)
        self.known = known

    async def _begin(self, *action: str) -> asyncssh.SSHClientProcess[bytes]:
        """Start one of the actions in on_brick/actions.sh."""
        script = (ON_BRICK / "actions.sh").read_text("utf-8")
        command = "exec " + shlex.join(["bash", "-c", script, "animat", *action])
        return await self.connection.create_process(command, encoding=None)

    async def do(
        self, *action: str, send: bytes = b"", on_line: Callable[[str], None] | None = None
    ) -> bytes:
        """Carry out an action. Its output is returned, or passed to `on_line` as it comes."""
        process = await self._begin(*action)
        with suppress(BrokenPipeError):  # The action is over already.
            process.stdin.write(send)
            process.stdin.write_eof()

        async def finish() -> asyncssh.SSHCompletedProcess:
            while on_line and (line := await process.stdout.readline()):
                on_line(_printable(line))
            return await process.wait()

        try:
            result = await asyncio.wait_for(finish(), _PATIENCE_S)
        except asyncio.TimeoutError:
            raise AnimatError("The brick has stopped responding. Restart it.") from None
        assert isinstance(result.stdout, bytes) and isinstance(result.stderr, bytes)
        if result.returncode is None:
            raise asyncssh.ConnectionLost("")
        if result.returncode:
            raise AnimatError(_failure(result.stderr, result.returncode))
        return result.stdout

    async def read(self, path: str, limit: int) -> bytes:
        """A file in the robot's folder, to one byte past `limit`. Empty if there is none."""
        return await self.do("read_file", path, str(limit + 1))

    async def open_tunnel(self, host: str, port: int) -> bool:
        """Carry the robot's tunnel port to a broker. False if a tunnel is already open."""
        watcher = await self._begin("watch_link", str(SILENCE_S))
        self._heartbeat = asyncio.create_task(_beat(watcher))
        try:
            await self.connection.forward_remote_port(
                LOOPBACK, roster.tunnel_port(self.serial), host, port
            )
        except asyncssh.ChannelListenError:
            return False
        return True

    async def stop(self) -> bool:
        """End the program, which saves its memory. False if it was not running."""
        return bool(await self.do("stop"))


@asynccontextmanager
async def visit(
    address: SshAddress, login: Login, expected: KnownBrick | None = None
) -> AsyncIterator[Brick]:
    """Connect, and find out which brick has answered."""
    connection, login = await connect(address, login, expected)
    try:
        brick = Brick(connection, address, login)
        words = _printable(await brick.do("identify")).split()
        if len(words) < 2:
            raise AnimatError(f"What answers at {address} is not a brick.")
        brick.desktop_address, brick.serial = words[-2:]
        brick.known = roster.with_serial(brick.serial)
        if brick.known and brick.known.host_key != brick.host_key and not login.trust_new_key:
            raise changed_key(address)
        yield brick
    except (asyncssh.Error, ConnectionError):
        raise AnimatError(f"The link to {address} was lost. Check it, and try again.") from None
    finally:
        connection.abort()  # A polite close would wait for a link that may be dead.


async def _beat(watcher: asyncssh.SSHClientProcess[bytes]) -> None:
    with suppress(BrokenPipeError):
        while True:
            watcher.stdin.write(b"\n")
            await asyncio.sleep(1)


def _printable(output: bytes) -> str:
    text = output.decode("utf-8", "replace")
    return "".join(letter if letter.isprintable() else " " for letter in text).rstrip()


def _failure(stderr: bytes, status: int) -> str:
    if b"No space left" in stderr:
        return "The brick's card is full. Delete some files from it, and try again."
    if b"Read-only file system" in stderr:
        return "The brick's card has become read-only. Restart the brick, or replace the card."
    lines = stderr.strip().splitlines()
    return _printable(lines[-1]) if lines else f"The brick gave up, with exit status {status}."
