"""A connection to a broker that never makes its user wait, on paho 1.6.1 or 2."""

import sys
import threading
from collections import deque

from animat.hints import Any, Callable, Sequence
from animat.messages import MAX_BYTES
from animat_robot.settings import Settings

KEEPALIVE_S = 10
_MAX_RETRY_S = 4
_CLOSE_S = 0.7
_SEND_BUFFER_BYTES = 16 * 1024  # The system's own would hold many minutes of stale telemetry.
_USUAL_BYTES = 2048  # Of a message.


class Address:
    """Where a broker is, and how to log in. With `tls` and no `ca_file`, the system's are used."""

    def __init__(
        self, host: str, port: int, user: str, password: str, tls: bool, ca_file: str
    ) -> None:
        self.host, self.port = host, port
        self.user, self.password = user, password
        self.tls, self.ca_file = tls, ca_file

    @classmethod
    def of(cls, settings: Settings) -> "Address":
        login = settings.user, settings.password
        return cls(settings.broker, settings.port, *login, bool(settings.ca_file), settings.ca_file)

    def __str__(self) -> str:
        return "{}:{}".format(self.host, self.port)


class Connection:
    """Connects in the background, and again whenever the link breaks. Both queues are bounded.

    What is lost stays lost: old telemetry is worth nothing, and deltas are numbered.
    """

    def __init__(self, address: Address, max_unsent: int = 16, max_unread: int = 32) -> None:
        self.address = address
        self.connected = False
        self.session = 0  # Counts the times that the broker has let us in.
        self.failure = None  # type: BaseException | str | None  # Of the last attempt.
        self.attempted = threading.Event()
        self.overflow = 0  # Messages received and thrown away: too long, or too many.
        self.on_arrival = lambda: None  # type: Callable[[], object]  # Called in paho's thread.
        self._unread = deque()  # type: deque[tuple[str, bytes, bool]]
        self._max_unsent, self._max_unread = max_unsent, max_unread
        self._max_bytes = MAX_BYTES + max_unread * _USUAL_BYTES
        self._queued = self._written = 0
        self._bytes_received = self._bytes_taken = 0  # Each is changed by one thread only.
        self._client = None  # type: Any
        self._closing = threading.Event()
        self._thread = None  # type: threading.Thread | None

    def start(self, topics: "Sequence[str]" = (), will: "tuple[str, str] | None" = None) -> None:
        """Returns at once: paho, which takes the brick seconds to import, loads in a thread."""
        self._topics = [(topic, 0) for topic in topics]
        self._thread = threading.Thread(target=self._run, args=(will,), daemon=True)
        self._thread.start()

    @property
    def ready(self) -> bool:
        """Whether a message would be taken now. paho's own limit ignores QoS 0."""
        return self.connected and self._queued - self._written < self._max_unsent

    @property
    def idle(self) -> bool:
        """Whether all has been written, and the broker has confirmed all that it was asked to."""
        return self.connected and self._queued == self._written

    def publish(
        self, topic: str, payload: str, retain: bool = False, confirm: bool = False
    ) -> bool:
        if not self.ready:
            return False
        self._queued += 1
        return bool(self._client.publish(topic, payload, int(confirm), retain).rc == 0)

    def take_messages(self) -> "list[tuple[str, bytes, bool]]":
        """The topic and payload of each message received, and whether it was a retained one."""
        taken = []
        for _ in range(len(self._unread)):
            taken.append(self._unread.popleft())
            self._bytes_taken += len(taken[-1][1])
        return taken

    def close(self) -> None:
        self._closing.set()
        if self._thread and self.connected:
            self._thread.join(_CLOSE_S)

    # From here on, all runs in the background.

    def _run(self, will: "tuple[str, str] | None") -> None:
        try:
            self._client = client = self._make_client()
            if will:
                client.will_set(*will, retain=True)
        except (ImportError, OSError, ValueError) as error:
            self._failed(error)
            return
        serve = client.loop_forever
        client.loop_forever = lambda **_: self._keep_serving(serve)
        client.loop_start()
        self._closing.wait()
        client.disconnect()
        client.loop_stop()

    def _keep_serving(self, serve: "Callable[..., object]") -> None:
        """paho retries after an OSError, but any other, such as a wrong certificate's, ends it."""
        while not self._closing.is_set():
            try:
                self._client.connect_async(self.address.host, self.address.port, KEEPALIVE_S)
                serve(retry_first_connection=True)
            except Exception as error:
                self.connected = False
                self._failed(error)
            self._closing.wait(_MAX_RETRY_S)

    def _make_client(self) -> "Any":
        from paho.mqtt import client as paho

        # With no client id the broker gives a fresh one, so robots never evict each other.
        versions = getattr(paho, "CallbackAPIVersion", None)
        client = paho.Client(versions.VERSION2) if versions else paho.Client()
        if self.address.user:
            client.username_pw_set(self.address.user, self.address.password)
        if self.address.tls:
            client.tls_set(self.address.ca_file or None)
        client.reconnect_delay_set(1, _MAX_RETRY_S)
        client.suppress_exceptions = True
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._failed(sys.exc_info()[1])
        client.on_disconnect = self._on_disconnect
        client.on_message = self._on_message
        client.on_publish = self._on_publish
        return client

    def _failed(self, failure: "BaseException | str | None") -> None:
        self.failure = failure
        self.attempted.set()

    def _on_connect(
        self, client: "Any", _: object, flags: object, code: "Any", *rest: object
    ) -> None:
        import socket

        if code != 0:
            # paho 2 gives MQTT 5's numbers for a bad login and for no authority.
            self._failed("login" if code in (4, 5, 134, 135) else "refused")
            return
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.socket().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        if self._topics:
            client.subscribe(self._topics)
        self._written = self._queued  # paho has emptied its queue.
        self.session += 1
        self.connected, self.failure = True, None
        self.attempted.set()

    def _on_disconnect(self, *_: object) -> None:
        self.connected = False
        self._failed(self.failure or "closed")

    def _on_message(self, client: object, _: object, message: "Any") -> None:
        size, unread = len(message.payload), self._bytes_received - self._bytes_taken
        room = len(self._unread) < self._max_unread and unread < self._max_bytes
        if room and size <= MAX_BYTES:
            self._bytes_received += size
            self._unread.append((message.topic, message.payload, bool(message.retain)))
            self.on_arrival()
        else:
            self.overflow += 1

    def _on_publish(self, *_: object) -> None:
        self._written = min(self._written + 1, self._queued)  # paho resends the unconfirmed.
