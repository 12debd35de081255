"""How a robot's telemetry is to reach a broker."""

import re
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

from animat.errors import AnimatError
from animat.messages import robot_of
from animat_desktop import roster
from animat_desktop.deploy.brick import Brick
from animat_desktop.monitor.address import MQTT_PORT, USER, broker_login, robot_login
from animat_desktop.monitor.logins import Logins
from animat_desktop.monitor.running import LOOPBACK, listen
from animat_robot.link import Address
from animat_robot.settings import Settings


@dataclass(frozen=True)
class Route:
    """What the user asked for. Where that is nothing, a robot keeps the way that it has."""

    broker: Address | None = None
    port: int | None = None  # Of the embedded broker.
    tunnel: bool | None = None

    def __post_init__(self) -> None:
        if self.broker and self.broker.tls and not self.broker.ca_file:
            raise AnimatError("For mqtts:// the robots need the broker's certificate: --ca-file.")
        if self.broker and self.broker.tls and self.tunnel:
            raise AnimatError("A tunnel is encrypted already. Use mqtt:// with --tunnel.")
        if self.port is not None and not 0 < self.port < 65536:
            raise AnimatError("--broker-port must be from 1 to 65535.")

    def uses_tunnel(self, brick: Brick) -> bool:
        if self.tunnel is None:
            return bool(brick.known and brick.known.tunnel and not self.broker)
        return self.tunnel

    def settings(self, brick: Brick, old: Settings) -> dict[str, Any]:
        """The [link] settings to change."""
        login = robot_login(brick.name, brick.serial, broker_login()[1])
        if self == Route() and old.broker and not _set_by_deploy(old):
            return {"user": login[0], "password": login[1]} if _has_our_login(old) else {}
        tunnel_port = roster.tunnel_port(brick.serial)
        port = self.port or (_set_by_deploy(old) and old.port != tunnel_port and old.port)
        broker = self.broker or Address(LOOPBACK, port or MQTT_PORT, *login, False, "")
        host, port, user, password = broker.host, broker.port, broker.user, broker.password
        if self.uses_tunnel(brick):
            host, port = LOOPBACK, tunnel_port
        elif host in (LOOPBACK, "localhost"):
            host = brick.desktop_address
        return {"broker": host, "port": port, "user": user, "password": password, "ca_file": ""}


def _has_our_login(settings: Settings) -> bool:
    """Whether it logs in to some desktop's embedded broker. 0.2.0 gave out the operator's login."""
    generated = settings.password == broker_login()[1] or re.fullmatch(
        "[0-9a-f]{32}", settings.password
    )
    return bool(generated and (settings.user == USER or robot_of(settings.user)))


def _set_by_deploy(settings: Settings) -> bool:
    """Whether the link is to some desktop's embedded broker, by a number that may have moved."""
    return _has_our_login(settings) and bool(re.fullmatch(r"[\d.]+", settings.broker))


class Reception:
    """Stands in for `animat monitor`, so that a self-test tries the whole way to the desktop."""

    def __init__(self, stack: AsyncExitStack, route: Route) -> None:
        self._stack = stack
        self._route = route

    async def expect(self, brick: Brick, link: dict[str, Any]) -> None:
        """Be ready for a robot that has just been given these settings."""
        broker, tunnel = self._route.broker, self._route.uses_tunnel(brick)
        if broker and tunnel:
            await brick.open_tunnel(broker.host, broker.port)
        elif "port" in link and tunnel:
            await brick.open_tunnel(LOOPBACK, await self._serve(LOOPBACK, 0))
        elif "port" in link and not broker:
            await self._serve(LOOPBACK if link["broker"] == LOOPBACK else "0.0.0.0", link["port"])

    async def _serve(self, host: str, port: int) -> int:
        try:
            listener = self._stack.enter_context(listen(host, port, "--broker-port"))
        except AnimatError:
            return port  # A monitor has it, or we do for another brick.
        from animat_desktop.monitor.broker import embedded_broker  # Slow to import.

        await self._stack.enter_async_context(embedded_broker(listener, Logins(broker_login)))
        return int(listener.getsockname()[1])
