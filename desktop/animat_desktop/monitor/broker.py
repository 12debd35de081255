"""The embedded broker: amqtt, behind guards for what it gets wrong."""

import asyncio
import logging
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from amqtt.adapters import ReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker
from amqtt.contexts import Action
from amqtt.mqtt.connack import NOT_AUTHORIZED, ConnackPacket
from amqtt.mqtt.connect import ConnectPacket
from amqtt.mqtt.packet import CONNECT
from amqtt.session import Session

from animat import messages
from animat_desktop.monitor.logins import Logins

MAX_CLIENTS = 500
MAX_PACKET_BYTES = 4 * messages.MAX_BYTES
MAX_RETAINED_BYTES, MAX_RETAINED = 4 << 20, 2000
_LOGIN_S = 10.0
_STALL_BYTES, _STALL_S = 32 * 1024, 2.0
_WATCH_EVERY_S = 0.25


def _may_use(user: str | None, topic: str) -> bool:
    """A robot's login is good for its own topics only."""
    name = messages.robot_of(user or "")
    return not name or any(topic == messages.topic(name, kind) for kind in messages.KINDS)


def _is_let_in(greeting: ConnectPacket, logins: Logins) -> bool:
    if messages.robot_of(greeting.username or ""):
        # With an id of its own choice it could take over another client's connection.
        own = not greeting.will_flag or _may_use(greeting.username, greeting.will_topic)
        if not (own and greeting.client_id_is_random):
            return False
    logins.read_again()
    return logins.allow(greeting.username, greeting.password)


class _Broker(Broker):  # type: ignore[misc]
    async def _topic_filtering(self, session: Session, topic: str, action: Action) -> bool:
        return action == Action.RECEIVE or _may_use(session.username, topic)

    async def _publish_retained_messages_for_subscription(
        self, subscription: tuple[str, int], session: Session
    ) -> None:
        """amqtt would give a new client what is retained for every other client's filters."""
        if any(each is session for each, _ in self._subscriptions.get(subscription[0], ())):
            await super()._publish_retained_messages_for_subscription(subscription, session)

    async def retain_message(
        self, _: Session | None, topic: str, data: bytes, qos: int | None = None
    ) -> None:
        """The oldest make room for the newest."""
        held = self._retained_messages
        held.pop(topic, None)
        await super().retain_message(None, topic, data, qos)
        size = sum(len(message.topic) + len(message.data) for message in held.values())
        while size > MAX_RETAINED_BYTES or len(held) > MAX_RETAINED:
            oldest = held.pop(next(iter(held)))
            size -= len(oldest.topic) + len(oldest.data)


class _Client(ReaderAdapter):  # type: ignore[misc]
    """A connection, which amqtt reads through so that the watchdog knows when it last spoke."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.writer = writer
        self._reader = reader
        self._heard = self._drained = time.monotonic()
        self._patience_s = _LOGIN_S
        self._greeting = bytearray()
        self.login: tuple[str | None, str | None] | None = None  # Once it has been let in.

    async def log_in(self, logins: Logins | None) -> bool:
        """amqtt would drop a live client of the same id before it checked the password."""
        greeting = await ConnectPacket.from_stream(self)
        if logins and not _is_let_in(greeting, logins):
            self.writer.write(ConnackPacket.build(0, NOT_AUTHORIZED).to_bytes())
            self.writer.close()
            return False
        self._patience_s = 1.5 * greeting.keep_alive or float("inf")
        self.login = greeting.username, greeting.password
        return True

    async def read(self, n: int = -1) -> bytes:
        if self.login and self._greeting:  # amqtt reads the greeting again for itself.
            data = bytes(self._greeting[:n])
            del self._greeting[:n]
            return data
        if n > MAX_PACKET_BYTES:
            raise ConnectionAbortedError("The packet is too long.")
        data = await self._reader.readexactly(n)
        self._heard = time.monotonic()
        if not self.login:
            self._greeting += data
            if self._greeting[0] != CONNECT << 4:
                raise ConnectionAbortedError("This is not MQTT.")
        return data

    def feed_eof(self) -> None:
        self._reader.feed_eof()

    def is_lost(self, now: float) -> bool:
        """amqtt sends no will for a silent client, and queues without end for a stalled one."""
        if self.writer.transport.get_write_buffer_size() <= _STALL_BYTES:
            self._drained = now
        return now - self._drained > _STALL_S or now - self._heard > self._patience_s


@asynccontextmanager
async def embedded_broker(listener: socket.socket, logins: Logins | None) -> AsyncIterator[None]:
    """Serve MQTT to those who have one of `logins`, for as long as they have; with None, to all."""
    for noisy in ("amqtt", "transitions"):  # They log a traceback for every lost client.
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
    broker = _Broker(
        {
            "listeners": {"default": {"type": "external"}},
            "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {}},
        }
    )
    clients: set[_Client] = set()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        client = _Client(reader, writer)
        clients.add(client)
        try:
            with suppress(Exception):  # Whatever a client sends ends only its own connection.
                writer.get_extra_info("socket").setsockopt(
                    socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
                )
                if len(clients) <= MAX_CLIENTS and await client.log_in(logins):
                    await broker.external_connected(client, StreamWriterAdapter(writer), "default")
        finally:
            clients.remove(client)
            writer.transport.abort()

    async def watch() -> None:
        while True:
            await asyncio.sleep(_WATCH_EVERY_S)
            now = time.monotonic()
            if logins:
                logins.read_again()
            for client in clients:
                withdrawn = logins and client.login and not logins.allow(*client.login)
                if withdrawn or client.is_lost(now):
                    client.writer.transport.abort()

    await broker.start()
    server = await asyncio.start_server(serve, sock=listener)
    watchdog = asyncio.create_task(watch())
    try:
        yield
    finally:
        watchdog.cancel()
        server.close()
        for client in clients:
            client.writer.transport.abort()
        for _ in range(50):
            if clients:
                await asyncio.sleep(0.01)
        await broker.shutdown()
