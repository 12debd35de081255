"""Why a broker cannot be reached, and the cure."""

import socket

from animat_robot.link.connection import Address, Connection

_MOSQUITTO = "mosquitto needs 'listener {}' and a 'password_file' in its settings."


def diagnose(address: Address, timeout_s: float = 30.0) -> "str | None":
    """Try the broker once. None if it lets us in, or else one line with the cause and the cure."""
    connection = Connection(address)
    connection.start()
    try:
        connection.attempted.wait(timeout_s)
        return None if connection.session else explain(address, connection.failure)
    finally:
        connection.close()


def explain(address: Address, failure: "BaseException | str | None") -> str:
    """A `Connection.failure` in words."""
    import ssl

    if failure == "login":
        return (
            "The broker at {} refused the login. Check the user and password; "
            "'animat deploy' gives a robot the right ones.".format(address)
        )
    if isinstance(failure, (socket.gaierror, ValueError)) and not isinstance(
        failure, (ssl.SSLError, ssl.CertificateError)
    ):
        return "There is no computer called {!r}. Give the broker's IP address.".format(
            address.host
        )
    if isinstance(failure, ConnectionRefusedError):
        return (
            "No broker is listening at {}. Check the address, and that the broker runs; {}".format(
                address, _MOSQUITTO.format(address.port)
            )
        )
    if isinstance(failure, (FileNotFoundError, IsADirectoryError)):
        return "There is no certificate file {}.".format(address.ca_file)
    if isinstance(failure, (ssl.SSLError, ssl.CertificateError)):
        return (
            "TLS with {} failed: {}. Check the port, the certificate file, the name in the "
            "broker's certificate, and the clock.".format(address, failure)
        )
    if isinstance(failure, ImportError):
        return "paho-mqtt is missing. Deploy the robot again."
    if isinstance(failure, (str, ConnectionResetError)):
        return (
            "{} closed the connection. Check that this is an MQTT 3.1.1 broker's port, "
            "and whether it wants TLS.".format(address)
        )
    return (
        "No answer from a broker at {}. Check the address, the network and that computer's "
        "firewall, or use the ssh tunnel.".format(address)
    )
