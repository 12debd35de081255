"""Opening an ssh connection, and saying in one line why it could not be opened."""

import asyncio
import os
import socket
from dataclasses import dataclass, replace

import asyncssh

from animat.errors import AnimatError
from animat_desktop.monitor.running import in_thread
from animat_desktop.roster import KnownBrick, SshAddress, known_bricks

PASSWORD_VARIABLE = "ANIMAT_SSH_PASSWORD"
STOCK_PASSWORD = "maker"
TIMEOUT_S = 45.0  # A busy brick can take well over 10 s to log one in.

WHERE_TO_LOOK = "Its address is at the top of its screen: give that, as in robot@10.42.0.7."


@dataclass(frozen=True)
class Login:
    key_file: str | None = None
    password: str | None = None
    timeout_s: float = TIMEOUT_S
    trust_new_key: bool = False


def changed_key(address: SshAddress) -> AnimatError:
    return AnimatError(
        f"The ssh host key at {address} has changed, so this may be another computer. If it is "
        f"a new brick or a new card, run: animat deploy {address} --trust-new-key"
    )


class _HostKeyCheck(asyncssh.SSHClient):
    def __init__(self, fingerprints: set[str]) -> None:
        self._fingerprints = fingerprints

    def validate_host_public_key(
        self, host: str, addr: str, port: int, key: asyncssh.SSHKey
    ) -> bool:
        return not self._fingerprints or key.get_fingerprint() in self._fingerprints


async def connect(
    address: SshAddress, login: Login, expected: KnownBrick | None
) -> tuple[asyncssh.SSHClientConnection, Login]:
    """Log in, if the host key is that of the expected brick, or of one last seen there.

    Gives the login too, as it may have been completed with that brick's key file.
    """

    async def log_in() -> tuple[asyncssh.SSHClientConnection, Login]:
        number = await in_thread(lambda: _look_up(address.host))  # Ctrl-C need not wait for mDNS.
        places = {(address.host, address.port), (number, address.port)}
        seen = [brick for brick in known_bricks() if (brick.ssh.host, brick.ssh.port) in places]
        seen = [expected] if expected else seen
        trusted = set() if login.trust_new_key else {brick.host_key for brick in seen}
        key_file = login.key_file or (seen[0].key_file if seen else None)
        connection = await asyncssh.connect(
            number,
            address.port,
            username=address.user,
            password=login.password or os.environ.get(PASSWORD_VARIABLE) or STOCK_PASSWORD,
            client_keys=[_read_key(key_file)] if key_file else (),
            preferred_auth="publickey,password" if key_file else "password,publickey",
            client_factory=lambda: _HostKeyCheck(trusted),
            known_hosts=([], [], []),
            config=None,
            server_host_key_algs="^ssh-ed25519",  # The cheapest for a 300 MHz processor.
            login_timeout=0,
            keepalive_interval=login.timeout_s / 4,
            keepalive_count_max=3,
        )
        return connection, replace(login, key_file=key_file)

    try:
        return await asyncio.wait_for(log_in(), login.timeout_s)
    except asyncssh.HostKeyNotVerifiable:
        raise changed_key(address) from None
    except asyncssh.PermissionDenied:
        raise AnimatError(
            f"{address} refused the login. If its password is not the stock one, use "
            f"--ask-password, {PASSWORD_VARIABLE} or --key."
        ) from None
    except socket.gaierror:
        raise AnimatError(f"There is no brick called {address.host}. {WHERE_TO_LOOK}") from None
    except (TimeoutError, asyncio.TimeoutError):
        cause = f"within {login.timeout_s:g} s"
    except ConnectionRefusedError:
        cause = "(connection refused)"
    except (OSError, asyncssh.Error) as error:
        cause = f"({error})"
    raise AnimatError(
        f"No answer from {address} {cause}. Is the brick on and connected? {WHERE_TO_LOOK}"
    )


def _look_up(host: str) -> str:
    """IPv4 for a name: the brick calls back at the address it saw, which cannot be link-local."""
    return host if ":" in host else socket.gethostbyname(host)


def _read_key(path: str) -> asyncssh.SSHKey:
    try:
        return asyncssh.read_private_key(path)
    except (OSError, asyncssh.KeyImportError) as error:
        raise AnimatError(f"Cannot use the key {path}: {error}") from None
