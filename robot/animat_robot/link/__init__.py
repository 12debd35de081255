"""The MQTT link: telemetry, events and learning go out, and the operator's commands come in."""

from animat_robot.link.connection import Address, Connection
from animat_robot.link.link import Link, serial_of_brick

__all__ = ["Address", "Connection", "Link", "serial_of_brick"]
