"""A LEGO motor under its driver's speed control."""

_LONGEST_START_S = 0.25
_STILL_DPS = 3.0
_SPEED_LAG_S = 0.2  # After a jam, the driver takes this long to find that the speed is 0.


class Motor:
    """`deg` is what its encoder counts. `still_s` is how long it has been powered, and still."""

    def __init__(self, top_dps: float, ramp_dps2: float, stiction_deg: float) -> None:
        self.wanted_dps = self.dps = self.deg = self.still_s = 0.0
        self.held = False  # Something stops its shaft.
        self._lag_s = 0.0
        self._top_dps, self._ramp, self._stiction_deg = top_dps, ramp_dps2, stiction_deg

    def turn(self, dt: float) -> float:
        """The degrees that it would turn in `dt`. Pass what it really turned to `count`."""
        speed, wanted = self.dps, self.wanted_dps
        if self.held:
            self.dps = 0.0
            return 0.0
        if speed == wanted:
            return speed * dt
        if not speed:  # The driver raises the power until the motor breaks free.
            waits_s = min(_LONGEST_START_S, self._stiction_deg / abs(wanted)) - self.still_s
            if waits_s >= dt:
                return 0.0
            dt -= max(0.0, waits_s)
        wanted = max(-self._top_dps, min(self._top_dps, wanted))
        needs_s = abs(wanted - speed) / self._ramp
        if needs_s <= dt:
            self.dps = wanted
            return wanted * dt - (wanted - speed) * needs_s / 2
        self.dps = speed + (wanted - speed) * dt / needs_s
        return (speed + self.dps) / 2 * dt

    def count(self, turned_deg: float, dt: float) -> None:
        self.deg += turned_deg
        slow = abs(turned_deg) < dt * min(_STILL_DPS, abs(self.wanted_dps) / 2)
        self.still_s = self.still_s + dt if slow else 0.0
        if not slow:
            self._lag_s = _SPEED_LAG_S if self.wanted_dps else 0.0

    @property
    def stalled_s(self) -> float:
        """How long the driver has known it to be powered, and still."""
        return max(0.0, self.still_s - self._lag_s)

    def rest(self) -> None:
        self.still_s = self._lag_s = 0.0
