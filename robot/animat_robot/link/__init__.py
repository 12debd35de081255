"""The MQTT link: telemetry, events and learning go out, and the operator's commands come in."""

from animat_robot.link.connection import Address, Connection
from animat_robot.link.link import Link

__all__ = ["Address", "Connection", "Link"]
