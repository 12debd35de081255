"""The embedded broker: amqtt, behind guards for what it gets wrong."""

import asyncio
import hmac
import logging
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from amqtt.adapters import ReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker
from amqtt.mqtt.connack import NOT_AUTHORIZED, ConnackPacket
from amqtt.mqtt.connect import ConnectPacket
from amqtt.mqtt.packet import CONNECT

from animat.messages import MAX_BYTES

MAX_CLIENTS = 500
MAX_PACKET_BYTES = 4 * MAX_BYTES
_LOGIN_S = 10.0
_STALL_BYTES, _STALL_S = 32 * 1024, 2.0
_WATCH_EVERY_S = 0.25


class _Client(ReaderAdapter):  # type: ignore[misc]
    """A connection, which amqtt reads through so that the watchdog knows when it last spoke."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.writer = writer
        self._reader = reader
        self._heard = self._drained = time.monotonic()
        self._patience_s = _LOGIN_S
        self._greeting = bytearray()
        self._admitted = False

    async def log_in(self, login: tuple[str, str] | None) -> bool:
        """amqtt would drop a live client of the same id before it checked the password."""
        greeting = await ConnectPacket.from_stream(self)
        given = f"{greeting.username}\0{greeting.password}"
        if login and not hmac.compare_digest(given.encode(), "\0".join(login).encode()):
            self.writer.write(ConnackPacket.build(0, NOT_AUTHORIZED).to_bytes())
            self.writer.close()
            return False
        self._patience_s = 1.5 * greeting.keep_alive or float("inf")
        self._admitted = True
        return True

    async def read(self, n: int = -1) -> bytes:
        if self._admitted and self._greeting:  # amqtt reads the greeting again for itself.
            data = bytes(self._greeting[:n])
            del self._greeting[:n]
            return data
        if n > MAX_PACKET_BYTES:
            raise ConnectionAbortedError("The packet is too long.")
        data = await self._reader.readexactly(n)
        self._heard = time.monotonic()
        if not self._admitted:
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
async def embedded_broker(
    listener: socket.socket, login: tuple[str, str] | None
) -> AsyncIterator[None]:
    """Serve MQTT on a listening socket, to those who give `login`, or with None to anyone."""
    for noisy in ("amqtt", "transitions"):  # They log a traceback for every lost client.
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
    broker = Broker(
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
                if len(clients) <= MAX_CLIENTS and await client.log_in(login):
                    await broker.external_connected(client, StreamWriterAdapter(writer), "default")
        finally:
            clients.remove(client)
            writer.transport.abort()

    async def watch() -> None:
        while True:
            await asyncio.sleep(_WATCH_EVERY_S)
            now = time.monotonic()
            for client in clients:
                if client.is_lost(now):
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
