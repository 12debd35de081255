"""Real brokers on loopback, and the means to spoil the way to them."""

import asyncio
import concurrent.futures
import getpass
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

from animat_desktop.monitor.broker import embedded_broker
from animat_desktop.monitor.logins import Logins
from animat_desktop.monitor.running import LOOPBACK, listen
from animat_robot.link import Address, Connection
from support.programs import free_port, need

LOGIN = ("animat", "secret")


def eventually(condition, meanwhile=lambda: None, seconds=60):
    """Wait until `condition()` is true, and return what it gave."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        meanwhile()
        time.sleep(0.004)
    return value


@contextmanager
def in_background(context):
    """Enter an async context manager on a loop of its own. Gives its value and the loop."""
    entered = concurrent.futures.Future()

    async def hold():
        try:
            leave = asyncio.Event()
            async with context as value:
                entered.set_result((value, asyncio.get_running_loop(), leave))
                await leave.wait()
        except Exception as error:
            entered.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(hold(),), daemon=True)
    thread.start()
    value, loop, leave = entered.result(60)
    try:
        yield value, loop
    finally:
        loop.call_soon_threadsafe(leave.set)
        thread.join(60)
        assert not thread.is_alive()


def altered(address, **changes):
    return Address(**vars(address) | changes)


def link_settings(address):
    """The robot's settings for this broker."""
    names = ("port", "user", "password", "ca_file")
    return {"broker": address.host, **{name: getattr(address, name) for name in names}}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


class Broker(ExitStack):
    """`kind` is "embedded" or "mosquitto". It wants a login, and keeps its port over restarts."""

    def __init__(self, kind, folder, mosquitto_lines=""):
        super().__init__()
        self.kind, self._folder, self._lines = kind, folder, mosquitto_lines
        self.address = Address(LOOPBACK, free_port(), *LOGIN, False, "")
        self.url = f"mqtt://{':'.join(LOGIN)}@{self.address}"
        self.start()

    def start(self):
        port = self.address.port
        if self.kind == "embedded":
            broker = embedded_broker(listen(LOOPBACK, port, ""), Logins(lambda: LOGIN))
            self.enter_context(in_background(broker))
            return
        passwords, settings = self._folder / "passwords", self._folder / "mosquitto.conf"
        passwords.unlink(missing_ok=True)
        subprocess.run([need("mosquitto_passwd"), "-b", "-c", passwords, *LOGIN], check=True)
        settings.write_text(
            f"user {getpass.getuser()}\nlistener {port} {LOOPBACK}\nset_tcp_nodelay true\n"
            f"password_file {passwords}\n{self._lines}"
        )
        command = [need("mosquitto"), "-c", settings]
        process = self.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        self.callback(process.kill)
        eventually(lambda: is_listening(port))

    def restart(self):
        self.close()
        self.start()


def tls_broker(folder):
    """A mosquitto that wants TLS. Its address trusts its certificate."""
    key, certificate = folder / "broker.key", folder / "broker.pem"
    request = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=animat -addext subjectAltName=IP:127.0.0.1"
    )
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([need("openssl"), *request.split(), *files], check=True, capture_output=True)
    broker = Broker("mosquitto", folder, f"certfile {certificate}\nkeyfile {key}\n")
    broker.address = altered(broker.address, tls=True, ca_file=str(certificate))
    return broker


class Client(Connection):
    """Another program on the broker. `heard` gives all that has come on its topics."""

    def __init__(self, address, *topics):
        super().__init__(address, max_unsent=100_000, max_unread=100_000)
        self._heard = []
        self._echo = f"test/{id(self)}"
        self.start([*topics, self._echo])
        eventually(lambda: self.connected)
        self.sync()

    def sync(self):
        """Return once the broker has dealt with all that this client sent."""
        word = str(time.monotonic_ns())
        self.publish(self._echo, word)
        eventually(lambda: (self._echo, word.encode(), False) in self._all())

    def _all(self):
        self._heard += self.take_messages()
        return self._heard

    def heard(self, ending=""):
        return [m for m in self._all() if m[0] != self._echo and m[0].endswith(ending)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Relay(ExitStack):
    """A network between clients and a broker, which can be slow, freeze or be cut."""

    def __init__(self, address, bytes_a_s=None):
        super().__init__()
        self._bytes_a_s = bytes_a_s
        self.flowing = threading.Event()
        self.flowing.set()
        self._sockets = []
        listener = socket.create_server((LOOPBACK, 0))
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.address = altered(address, port=listener.getsockname()[1])
        threading.Thread(target=self._accept, args=(listener, address), daemon=True).start()
        self.callback(self.flowing.set)
        self.callback(self.cut)
        self.callback(_shut, listener)

    def cut(self):
        while self._sockets:
            _shut(self._sockets.pop())

    def _accept(self, listener, address):
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection((address.host, address.port))
                self._sockets += ends
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(4096)) and self.flowing.wait():
                time.sleep(len(data) / self._bytes_a_s if self._bytes_a_s else 0)
                sink.sendall(data)
        _shut(sink)


def _shut(connection):
    with connection, suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
