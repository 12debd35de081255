"""Checks the parts against one another, so that one that lies is caught on any body.

The robot goes on without a part that it can spare, and halts for one that it needs.
"""

from math import degrees, pi

from animat.hints import Any, Callable, Sequence  # noqa: F401
from animat_robot.body import MOST_RAW, Reading
from animat_robot.devices import NAMES
from animat_robot.settings import Settings

_CARD_S = 0.25  # A colour that is read for less is a misreading, as at the edge of a card.
_STUCK_MM = 500  # No range and no card stays the very same while the wheels go this far.
_FAR = 50  # A greater proximity may stay the same, as it then sees nothing.
_BACK_OFF_MM = 20
_DRIVEN_DPS, _DRIVEN_TICKS = 40, 25
_TURNING_DEG, _JUDGED_DEG = 3, 360  # In a tick, and in all.
_DRIFT_DEG, _DRIFT_DPS, _DRIFT_S = 6, 0.3, 60.0  # At rest.
_SETTLED_S = 0.4

_GO_ON = " The robot goes on without it."
_JAMMED = "The {} does not turn. Free it, and turn it by hand."
_STUCK = "The {} reads the same whatever the wheels do. Check it, and that the rover is free."


class StuckSonar(str):
    """A fault that is caught only after some moves, so what it showed meanwhile is false."""


class Unchanging:
    """How far the wheels have gone since a value last changed."""

    def __init__(self) -> None:
        self._value, self._travel_mm = None, 0.0  # type: object, float

    def is_stuck(self, value: object, travel_mm: float) -> bool:
        same = value is not None and value == self._value
        self._value, self._travel_mm = value, self._travel_mm + travel_mm if same else 0.0
        return self._travel_mm > _STUCK_MM


class WheelCheck:
    """A wheel that turns neither way has failed. One that only stalls has met something."""

    def __init__(self) -> None:
        self._back = self._ahead = 0  # The ticks for which it was driven each way in vain.

    def is_stuck(self, wanted_dps: int, moved_deg: int) -> bool:
        if not -1 <= moved_deg <= 1:
            self._back = self._ahead = 0
            return False
        self._back += wanted_dps <= -_DRIVEN_DPS
        self._ahead += wanted_dps >= _DRIVEN_DPS
        return self._back + self._ahead > _DRIVEN_TICKS and min(self._back, self._ahead) > 3


class GyroCheck:
    """`problem` says what is wrong with the gyro, until it agrees with the wheels again."""

    def __init__(self) -> None:
        self._turns = self._drift = ""
        self._last = None  # type: int | None
        self._way, self._since_turn_s = 0, 0.0
        self._by_wheels = self._by_gyro = self._drifted = self._rest_s = 0.0

    def problem(
        self, gyro_deg: "int | None", turned_deg: float, at_rest: bool, seconds: float
    ) -> str:
        last, self._last = self._last, gyro_deg
        if gyro_deg is not None and last is not None:
            self._since_turn_s += seconds
            if abs(turned_deg) > _TURNING_DEG:
                self._way, self._since_turn_s = 1 if turned_deg > 0 else -1, 0.0
                self._by_wheels += abs(turned_deg)
            if self._since_turn_s < _SETTLED_S:  # The gyro is late.
                self._by_gyro += self._way * (gyro_deg - last)
            else:
                self._judge_turns()
                if at_rest:
                    self._judge_drift(gyro_deg - last, seconds)
        return self._turns or self._drift

    def _judge_turns(self) -> None:
        if self._by_wheels > _JUDGED_DEG:
            share, self._turns = self._by_gyro / self._by_wheels, ""
            if share < -0.5:
                self._turns = "The gyro is upside down, or the motors are swapped. Calibrate."
            elif share < 0.3:
                self._turns = "The gyro does not turn when the wheels do. Calibrate."
            self._by_wheels = self._by_gyro = 0.0

    def _judge_drift(self, change_deg: int, seconds: float) -> None:
        if abs(change_deg) <= 1:  # Any more is a hand.
            self._drifted += change_deg
            self._rest_s += seconds
        drifts = abs(self._drifted) > _DRIFT_DEG + _DRIFT_DPS * self._rest_s
        if drifts or self._rest_s > _DRIFT_S:
            self._drift = "The gyro drifts. Plug it in again while the robot stands." * drifts
            self._drifted = self._rest_s = 0.0


class CardCheck:
    """Passes on a colour once it has been read for longer than any other."""

    def __init__(self) -> None:
        self._lead_s = {}  # type: dict[str, float]
        self._card = None  # type: str | None

    @property
    def is_weighing(self) -> bool:
        return bool(self._lead_s)

    def card(self, colour: "str | None", seconds: float) -> "str | None":
        lead_s = self._lead_s
        for each in list(lead_s):
            lead_s[each] = min(
                2 * _CARD_S, lead_s[each] + (seconds if each == colour else -seconds)
            )
            if lead_s[each] < 0:
                del lead_s[each]
        if colour and lead_s.setdefault(colour, 0.0) >= _CARD_S:
            self._card = colour
        elif self._card not in lead_s:
            self._card = None
        return colour and self._card


class CrossChecks:
    def __init__(self, settings: Settings, notify: "Callable[[str], object]") -> None:
        self._settings, self._notify = settings, notify
        self._mm_per_deg = pi * settings.wheel_mm / 360
        self._last = None  # type: Reading | None
        self._left, self._right = WheelCheck(), WheelCheck()
        self._eye, self._colour = Unchanging(), Unchanging()
        self._gyro, self._cards = GyroCheck(), CardCheck()
        self._pressed_mm = float("inf")  # Backed since the bumper was pressed. Stuck at the start.
        self._told = []  # type: list[str]

    def vet(self, reading: Reading, speeds: "Sequence[int]", on_floor: bool) -> Reading:
        """The Reading without what cannot be so. `speeds` are those of the last Command."""
        last, self._last = self._last or reading, reading
        moved = reading.left_deg - last.left_deg, reading.right_deg - last.right_deg
        travel_mm = max(abs(moved[0]), abs(moved[1])) * self._mm_per_deg
        seconds, settings = reading.t - last.t, self._settings
        changes = {}  # type: dict[str, Any]
        faults, spared = [], []  # type: list[str], list[str]
        if self._left.is_stuck(speeds[0], moved[0]):
            faults.append(_JAMMED.format(NAMES["left"]))
        if self._right.is_stuck(speeds[1], moved[1]):
            faults.append(_JAMMED.format(NAMES["right"]))
        eye, seen = "sonar", reading.range_mm
        if seen is None and reading.proximity is not None and reading.proximity < _FAR:
            eye, seen = "infrared", reading.proximity
        if self._eye.is_stuck(seen, travel_mm):
            on_tape = on_floor and settings.floor == "tape"
            line = _STUCK.format(NAMES[eye])
            (spared if on_tape else faults).append(StuckSonar(line) if eye == "sonar" else line)
            changes.update(range_mm=None, proximity=None)
        if reading.gyro_deg is not None:
            turned = degrees((moved[0] - moved[1]) * self._mm_per_deg / settings.track_mm)
            problem = self._gyro.problem(reading.gyro_deg, turned, not travel_mm, seconds)
            if problem:
                spared.append(problem)
                changes["gyro_deg"] = None
        if not reading.bumped or settings.touch_is == "cue":
            self._pressed_mm = 0.0
        elif self._bumper_is_stuck(moved, travel_mm):
            spared.append("The {} is stuck.".format(NAMES["touch"]))
            changes["bumped"] = False
        rgb = reading.floor_rgb
        if rgb and (min(rgb) < 0 or max(rgb) > MOST_RAW):  # The driver passes on corrupt frames.
            changes["floor_rgb"] = None
        if reading.tags or self._cards.is_weighing:
            colours = [tag for tag in reading.tags if tag.startswith("colour:")]
            card = self._cards.card(colours[0] if colours else None, seconds)
            if self._colour.is_stuck(card, abs(sum(moved)) * self._mm_per_deg / 2):
                spared.append(_STUCK.format(NAMES["colour"]))
                card = None
            if colours and colours != [card]:
                others = [tag for tag in reading.tags if tag not in colours]
                changes["tags"] = [*others, card] if card else others
        spared += reading.missing
        if spared or self._told:
            self._tell(spared)
        if faults:
            changes["faults"] = (*reading.faults, *faults)
        return reading.but(**changes) if changes else reading

    def _bumper_is_stuck(self, moved: "Sequence[int]", travel_mm: float) -> bool:
        """It is if it stays pressed while the robot backs off, or turns far."""
        self._pressed_mm += travel_mm if max(moved) < 0 else travel_mm / 8
        return self._pressed_mm > _BACK_OFF_MM

    def _tell(self, spared: "list[str]") -> None:
        for line in spared:
            if line not in self._told:
                self._notify(line + _GO_ON)
        self._told = spared
