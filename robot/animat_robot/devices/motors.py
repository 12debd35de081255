"""The motors. They are only ever told to run for a moment, so they stop if we do."""

from animat_robot.devices.ports import DEVICE_ERRORS, Attributes, Plug, Socket, Survey
from animat_robot.pose import within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat_robot.settings import Settings

#: The kernel brakes a motor this long after its last command, whatever became of the program.
#: A fast wheel needs longer to brake, so it is given less: both stand within half a second.
DEAD_MAN_MS, FAST_DEAD_MAN_MS = 300, 180
FAST_DPS = 380
#: The driver says "stalled" 0.3 s after a jam, but also 0.1 s into a slow start. So the motor must
#: also have been seen still for this long.
STALL_SURE_S = 0.18
#: A motor that stays stalled this long is let go for a while, whatever the task asks.
STALL_LIMIT_S = 0.9
RELEASE_S = 2.0

_LARGE = ("lego-ev3-l-motor", "lego-nxt-motor")


class Motor(Plug):
    def __init__(self, part: str, wanted: str, sign: int) -> None:
        super().__init__(part, wanted)
        self.sign = sign  # -1 if it must run backwards to drive the robot forwards.
        self.degrees = 0
        self.turning = False
        self.stalled_s = 0.0  # How long it has been seen still, if the driver calls that a stall.
        self._still_at = None  # type: float | None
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

    def read(self, t: float) -> None:
        still_at, self._still_at = self._still_at, None
        self.stalled_s, self.turning = 0.0, False
        if self.device is None:
            return
        try:
            position = int(self.device.read_bytes("position"))
            if self._speed and abs(position - self._position) <= 1:
                self._still_at = t if still_at is None else still_at
                if t - self._still_at >= STALL_SURE_S and "stalled" in self.device.read("state"):
                    self.stalled_s = t - self._still_at
        except DEVICE_ERRORS:
            self.device = None
            return
        self.turning = position != self._position
        self.degrees += self.sign * (position - self._position)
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
                    fast = abs(speed_dps) > FAST_DPS
                    if fast != self._fast:
                        motor.write("time_sp", FAST_DEAD_MAN_MS if fast else DEAD_MAN_MS)
                        self._fast = fast
                    motor.write("speed_sp", self.sign * within(speed_dps, self._limit))
                motor.write("command", "run-timed")
        except DEVICE_ERRORS:
            self.device = None
        self._speed = speed_dps


class MotorGroup:
    """Motors that work together. All stop if one is lost, or if one pushes on at a jam."""

    def __init__(self, *motors: Motor) -> None:
        self.motors = motors
        self.stalled = self.powered = False
        self._released_until = 0.0
        self._asked = ()  # type: tuple[int, ...]
        self._jammed = []  # type: list[int]

    def read(self, t: float) -> None:
        self.stalled = t < self._released_until
        for motor in self.motors:
            motor.read(t)
            if motor.stalled_s:
                self.stalled = True
                if motor.stalled_s >= STALL_LIMIT_S:
                    self._released_until, self._jammed = t + RELEASE_S, _directions(self._asked)

    def drive(self, t: float, *speeds_dps: int) -> None:
        """Run until the next tick."""
        self._asked = speeds_dps
        if t < self._released_until and _directions(speeds_dps) != self._jammed:
            self._released_until = 0.0
        powered = any(speeds_dps) and t >= self._released_until
        for motor in self.motors:
            powered &= motor.device is not None
        if powered or self.powered:
            for motor, speed_dps in zip(self.motors, speeds_dps):
                motor.drive(speed_dps if powered else 0)
        self.powered = powered


class Motors:
    """The two wheels, and a third motor for tasks of the user's own."""

    def __init__(self, settings: "Settings") -> None:
        sign = -1 if settings.reversed else 1
        self.left = Motor("left", settings.left, -sign if settings.mirrored == "left" else sign)
        self.right = Motor("right", settings.right, -sign if settings.mirrored == "right" else sign)
        self.third = Motor("arm", settings.arm, 1)
        self.wheels, self.arm = MotorGroup(self.left, self.right), MotorGroup(self.third)
        self._survey = Survey("tacho-motor")

    def find(self) -> None:
        motors = self.left, self.right, self.third
        sockets = self._survey.sockets()
        ports = self._wheel_ports([s for s in sockets if s.port != self._port(self.third)])
        spare = [s.port for s in sockets if s.port not in ports and "auto" not in ports]
        arm_port = self._port(self.third)
        wheels_in = self.left.device is not None and self.right.device is not None
        if arm_port == "auto" and spare and (wheels_in or self.left.socket is None):
            arm_port = spare[0]  # Not while a wheel is lost: it may be back in the wrong port.
        for motor, port in zip(motors, (*ports, arm_port)):
            for socket in sockets:
                if motor.device is None and socket.port == port:
                    motor.attach(socket)

    @staticmethod
    def _port(motor: Motor) -> str:
        """A motor keeps its port, so that a loose cable cannot swap two of them."""
        return motor.socket.port if motor.socket else motor.wanted

    def _wheel_ports(self, sockets: "list[Socket]") -> "list[str]":
        ports = [self._port(self.left), self._port(self.right)]
        motors = [s.port for s in sockets if s.driver in _LARGE] or [s.port for s in sockets]
        spare = [port for port in motors if port not in ports]
        if len(spare) == ports.count("auto"):
            return [spare.pop(0) if port == "auto" else port for port in ports]
        # Too few or too many to tell: LEGO's own convention decides.
        return [
            usual if port == "auto" and usual in spare else port for port, usual in zip(ports, "bc")
        ]


def _directions(speeds_dps: "tuple[int, ...]") -> "list[int]":
    return [(speed > 0) - (speed < 0) for speed in speeds_dps]
