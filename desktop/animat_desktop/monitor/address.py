"""Brokers' addresses, and the embedded broker's logins."""

import hmac
import os
import secrets
from urllib.parse import unquote, urlsplit

from animat.errors import AnimatError
from animat.messages import ROBOT_USER
from animat_desktop.home import home
from animat_robot.link import Address

MQTT_PORT, MQTTS_PORT = 1883, 8883
USER = "animat"
PASSWORD_VARIABLE = "ANIMAT_BROKER_PASSWORD"
PASSWORD_FILE = "broker-password"


def broker_login() -> tuple[str, str]:
    """The operator's user and password, made on first use and kept for this user alone."""
    path = home() / PASSWORD_FILE
    with open(path, "a+", encoding="utf-8", opener=lambda p, f: os.open(p, f, 0o600)) as file:
        file.seek(0)
        if not file.read().split():
            file.write(secrets.token_hex(16) + "\n")
            file.flush()
        file.seek(0)
        return USER, file.read().split()[0]  # If two commands raced, both take the first.


def derived_secret(password: str, purpose: str) -> str:
    """A secret that needs no storing, and tells nothing of the password that it is made from."""
    return hmac.new(password.encode(), purpose.encode(), "sha256").hexdigest()[:32]


def robot_login(name: str, serial: str, operator_password: str) -> tuple[str, str]:
    """A brick's own user and password, which are good for the topics of this name only."""
    return ROBOT_USER + name, derived_secret(operator_password, f"brick {serial}")


def chosen_broker(url: str | None, ca_file: str = "") -> Address | None:
    """What --broker and --ca-file name, or None for the embedded broker."""
    if ca_file and not url:
        raise AnimatError("--ca-file goes with --broker mqtts://HOST.")
    return parse_broker(url, ca_file) if url else None


def parse_broker(url: str, ca_file: str = "") -> Address:
    """Read mqtt://USER:PASSWORD@HOST:PORT or mqtts://..., where only HOST is needed."""
    wrong = AnimatError(
        "A broker's address is mqtt://HOST, or in full mqtts://USER:PASSWORD@HOST:PORT."
    )
    try:
        parts = urlsplit(url.strip() if "://" in url else "mqtt://" + url.strip())
        host, port = parts.hostname, parts.port
    except ValueError:
        raise wrong from None
    if parts.scheme not in ("mqtt", "mqtts") or not host or port == 0 or parts.path.strip("/"):
        raise wrong
    tls = parts.scheme == "mqtts"
    if ca_file and not tls:
        raise AnimatError("A certificate file needs a broker whose address starts with mqtts://.")
    password = unquote(parts.password or "") or os.environ.get(PASSWORD_VARIABLE, "")
    port = port or (MQTTS_PORT if tls else MQTT_PORT)
    return Address(host, port, unquote(parts.username or ""), password, tls, ca_file)
