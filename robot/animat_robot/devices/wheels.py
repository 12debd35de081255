"""The two motors. They are only ever told to run for a moment, so they stop if we do."""

from animat_robot.devices.ports import DEVICE_ERRORS, Attributes, Plug, Socket, Survey

#: The kernel brakes a motor this long after its last command, whatever became of the program.
#: A fast wheel needs longer to brake, so it is given less: both stand within half a second.
DEAD_MAN_MS, FAST_DEAD_MAN_MS = 300, 180
FAST_DPS = 380
#: A wheel that stays stalled this long is let go for a while, whatever the task asks.
STALL_LIMIT_S = 1.0
RELEASE_S = 2.0

_LARGE = ("lego-ev3-l-motor", "lego-nxt-motor")


class Wheel(Plug):
    def __init__(self, name: str, wanted: str, sign: int) -> None:
        super().__init__(name, wanted, required=True)
        self.degrees = 0
        self.stalled = False
        self._sign = sign
        self._position = 0
        self._speed = self._limit = 0
        self._fast = False

    def open(self, socket: Socket) -> Attributes:
        motor = Attributes("tacho-motor", socket.folder)
        motor.write("command", "reset")  # Another program may have left it ramped or running.
        motor.write("stop_action", "brake")
        motor.write("time_sp", DEAD_MAN_MS)
        self._limit = int(motor.read("max_speed"))
        self._position, self._speed, self._fast = int(motor.read("position")), 0, False
        return motor

    def read(self) -> None:
        self.stalled = False
        if self.device is None:
            return
        try:
            position = int(self.device.read("position"))
            if self._speed and abs(position - self._position) <= 1:
                self.stalled = "stalled" in self.device.read("state")
        except DEVICE_ERRORS:
            self.device = None
            return
        self.degrees += self._sign * (position - self._position)
        self._position = position

    def drive(self, speed_dps: int) -> None:
        motor = self.device
        if motor is None or speed_dps == self._speed == 0:
            return
        try:
            if speed_dps == 0:
                motor.write("command", "stop")
            else:
                if speed_dps != self._speed:
                    fast, limit = abs(speed_dps) > FAST_DPS, self._limit
                    if fast != self._fast:
                        motor.write("time_sp", FAST_DEAD_MAN_MS if fast else DEAD_MAN_MS)
                        self._fast = fast
                    motor.write("speed_sp", max(-limit, min(limit, self._sign * speed_dps)))
                motor.write("command", "run-timed")
        except DEVICE_ERRORS:
            self.device = None
        self._speed = speed_dps


class Wheels:
    def __init__(self, left_port: str, right_port: str, reversed_build: bool) -> None:
        sign = -1 if reversed_build else 1
        self.left = Wheel("left motor", left_port, sign)
        self.right = Wheel("right motor", right_port, sign)
        self.stalled = False
        self.moving = False
        self._survey = Survey("tacho-motor")
        self._free_at = 0.0  # When no wheel was last stalled.
        self._released_until = 0.0
        self._asked = self._jammed = (0, 0)

    def find(self) -> None:
        missing = [wheel for wheel in (self.left, self.right) if wheel.device is None]
        if not missing:
            return
        sockets = self._survey.sockets()
        ports = self._ports(sockets)
        for wheel in missing:
            for socket in sockets:
                if socket.port == ports[wheel is self.right]:
                    wheel.attach(socket)

    def _ports(self, sockets: "list[Socket]") -> "list[str]":
        """Left and right. A wheel keeps its port, so that a loose cable cannot swap the two."""
        ports = [w.socket.port if w.socket else w.wanted for w in (self.left, self.right)]
        if "auto" not in ports:
            return ports
        motors = [s.port for s in sockets if s.driver in _LARGE] or [s.port for s in sockets]
        spare = [port for port in motors if port not in ports]
        if len(spare) == ports.count("auto"):
            return [spare.pop(0) if port == "auto" else port for port in ports]
        # Too few or too many to tell: LEGO's own convention decides.
        return [
            usual if port == "auto" and usual in spare else port for port, usual in zip(ports, "bc")
        ]

    def read(self, t: float) -> None:
        self.left.read()
        self.right.read()
        stalled = self.left.stalled or self.right.stalled
        if not stalled:
            self._free_at = t
        elif t - self._free_at >= STALL_LIMIT_S:
            self._released_until, self._jammed = t + RELEASE_S, _directions(*self._asked)
        self.stalled = stalled or t < self._released_until

    def drive(self, left_dps: int, right_dps: int, t: float) -> None:
        """Run until the next tick, unless that would push on at a jam or with one wheel."""
        self._asked = (left_dps, right_dps)
        if t < self._released_until:
            if _directions(left_dps, right_dps) == self._jammed:
                left_dps = right_dps = 0
            else:
                self._released_until = 0.0
        if self.left.device is None or self.right.device is None:
            left_dps = right_dps = 0
        self.left.drive(left_dps)
        self.right.drive(right_dps)
        self.moving = bool(left_dps or right_dps)


def _directions(left_dps: int, right_dps: int) -> "tuple[int, int]":
    return (left_dps > 0) - (left_dps < 0), (right_dps > 0) - (right_dps < 0)
