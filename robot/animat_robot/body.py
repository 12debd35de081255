"""What passes between a body and the controller, once a tick.

Wheels count forward as positive. Angles are compass-wise: clockwise from above is positive.
"""

from collections import namedtuple

TICK_S = 0.1

#: Everything that the controller knows of the world. Every field is ready for JSON.
#:
#: t          monotonic seconds since the run began
#: left_deg   wheel counts, which go on unbroken when a motor is plugged in again
#: right_deg
#: range_mm   the sonar's latest value, which may be a repeat; None for no echo or a bad read
#: gyro_deg   degrees turned since the run began; None with no gyro
#: bumped     the touch sensor is pressed
#: stalled    a wheel is powered and does not turn
#: tags       what the readers see now, repeats and all: "tag:04A1B2C3", "colour:green"
#: buttons    buttons that went down this tick: "up", "down", "left", "right", "enter"
#: orders     operator commands, each a dict with "do" and its arguments
#: faults     a line for each lost device, naming its port
#: battery_v  volts; None where unknown
Reading = namedtuple(
    "Reading",
    "t left_deg right_deg range_mm gyro_deg bumped stalled tags buttons orders faults battery_v",
)

#: What the body does until the next tick. A body stops the wheels if no next command comes.
#:
#: left_dps   wheel speeds in degrees a second; both 0 is a stop
#: right_dps
#: light      "off", "green", "amber" or "red"
#: sound      a sound to start: "cue", "alert", "reward", "beep" or "help"; or None
#: screen     a tuple of short lines
Command = namedtuple("Command", "left_dps right_dps light sound screen")


class Body:
    """The brick, the virtual brick or the simulated rover."""

    def read(self) -> Reading:
        raise NotImplementedError

    def apply(self, command: Command) -> None:
        raise NotImplementedError
