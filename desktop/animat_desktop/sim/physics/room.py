"""An everyday room: all that differs from one classroom and one rover to the next.

docs/simulator.md says which ranges others have measured, and which are our assumptions.
"""

from dataclasses import dataclass, field, fields
from random import Random
from typing import Any


def _error(low: float, high: float, most: float, meaning: str) -> Any:
    """Something that is 0 in a perfect world, so noise scales it. `most` limits its size."""
    limits = -most if low < 0 else 0, most
    return field(metadata={"drawn": (low, high), "limits": limits, "error": 1, "meaning": meaning})


def _trait(low: float, high: float, limits: tuple[float, float], meaning: str) -> Any:
    return field(metadata={"drawn": (low, high), "limits": limits, "meaning": meaning})


def _choice(words: str, meaning: str) -> Any:
    """A word that is listed twice is drawn twice as often."""
    return field(metadata={"choices": words.split(), "meaning": meaning})


@dataclass
class Room:
    """`sd` is a standard deviation. A share is a number from 0 to 1."""

    walls: str = _choice("rough mirror", "how the walls return sound")
    beam_deg: float = _trait(25, 50, (5, 80), "a mirror is heard this far off the sonar's axis")
    cone_deg: float = _trait(10, 22, (0, 45), "a rough wall is heard this far off that axis")
    glancing_deg: float = _trait(35, 60, (0, 90), "a rough wall is silent at a greater slant")
    edge_mm: float = _trait(250, 600, (0, 3000), "an outer edge is heard within this distance")
    box_off_mm: float = _error(10, 10, 60, "each box is up to this far off its cell, each way")
    wall_friction: float = _trait(0.2, 0.9, (0, 2), "between the rover and a box")

    near_offset_mm: float = _error(-10, 35, 200, "is added to ranges under 30 cm")
    offset_ends_mm: float = _trait(500, 1000, (301, 5000), "that offset fades to 0 by this range")
    sonar_sd_mm: float = _error(3, 10, 100, "the scatter of ranges")
    sonar_skew_deg: float = _error(-2, 2, 30, "the sonar points this far to the right")
    wild_share: float = _error(0.02, 0.02, 1, "of pings give any range at all")
    stray_share: float = _error(0, 0, 1, "of pings are cut short by another robot's sonar")
    ping_s: float = _trait(0.05, 0.1, (0.01, 1), "from one ping to the next")
    sonar_late_s: float = _error(0.02, 0.05, 1, "from a ping until its range can be read")
    reach_mm: float = _trait(1600, 2500, (100, 2550), "the sonar is deaf beyond this")
    wall_albedo: float = _trait(0.2, 1, (0.02, 1), "the share of infrared that a box returns")
    board_albedo: float = _trait(0.2, 1, (0.02, 1), "the same for the board that a person holds")
    infrared_power: float = _trait(0.8, 1.2, (0.3, 3), "proximity grows as this power of range")
    infrared_sd: float = _error(0.5, 1.5, 20, "the scatter of proximity")

    ruler_mm: float = _error(2, 2, 10, "the rover's true sizes are up to this far from those told")
    wheel_error: float = _error(-0.01, 0.01, 0.5, "the wheels are larger than told by this share")
    wheel_mismatch: float = _error(-0.005, 0.005, 0.2, "the left is larger than the right by this")
    turn_bias: float = _error(-0.08, 0.08, 0.5, "turns go further than the wheels say by this")
    turn_sd_deg: float = _error(1.5, 1.5, 20, "the slip in a quarter turn")
    run_sd_mm: float = _error(3, 3, 50, "the slip in a run of 30 cm")
    backlash_deg: float = _error(0, 5, 45, "a motor turns this far before its wheel turns back")
    stiction_deg: float = _error(0, 8, 45, "a motor at rest starts once it lags by this")
    top_dps: float = _trait(550, 850, (100, 1050), "the slower motor's top speed")
    ramp_dps2: float = _trait(2000, 5000, (200, 50000), "the motors' acceleration")
    jam: str = _choice("slips slips slips stalls", "what a wheel does when the rover is held")
    placing_sd_mm: float = _error(15, 15, 100, "of a rover put down by hand; half on tape")
    placing_sd_deg: float = _error(3, 3, 45, "of its heading")

    gyro_short: float = _error(-0.04, 0.04, 0.5, "lost of clockwise turns; if negative, of others")
    gyro_drift_dps: float = _error(-0.02, 0.02, 20, "the gyro's drift")
    sensor_late_s: float = _error(0.02, 0.07, 1, "the age of all readings but sonar and wheels")
    tick_late_s: float = _error(0.015, 0.015, 0.1, "a tick is this late on average")
    missed_share: float = _error(0.1, 0.1, 0.9, "of passes and showings of a tag are not read")

    tape: str = _choice("dark dark dark light", "dark tape on a light floor, or light on dark")
    tape_mm: float = _trait(15, 50, (5, 100), "the tape's width")
    crossing_off_mm: float = _error(10, 10, 60, "each crossing is up to this far off, each way")
    bow_mm: float = _error(4, 4, 40, "a strip bows up to this far from straight")
    overlap_mm: float = _error(20, 20, 100, "a strip runs up to this far past its crossing")
    gap_share: float = _error(0.05, 0.05, 1, "of strips have a gap")
    gap_mm: float = _trait(20, 20, (0, 100), "the longest gap")
    glare_share: float = _error(0.1, 0.1, 1, "of cells have a patch of glare")
    glare: float = _trait(0.2, 0.4, (0, 1), "glare adds this share of the light level")
    spot_mm: float = _trait(10, 10, (1, 40), "the width of the colour sensor's spot")
    light_raw: float = _trait(140, 330, (0, 800), "the raw red of the lighter of floor and tape")
    dark_raw: float = _trait(20, 45, (0, 800), "the raw red of the darker")
    white_green: float = _trait(1, 1.6, (0.3, 3), "the sensor's green over its red, on white")
    white_blue: float = _trait(0.4, 0.6, (0.1, 2), "its blue over its green, on white")
    wood: float = _trait(0, 1, (0, 2), "the lighter surface is white at 0, and pale wood at 1")
    uneven: float = _error(0.12, 0.12, 0.9, "the light varies over the floor by this share")
    daylight: float = _error(0.1, 0.1, 0.9, "the light varies over minutes by this share")
    raw_sd: float = _error(1, 3, 50, "the scatter of raw light")
    card_mm: float = _trait(80, 80, (10, 250), "the side of a card on the floor")
    door_mm: float = _trait(120, 220, (50, 250), "the side of the box that shuts a door on tape")

    @classmethod
    def draw(cls, seed: int, noise: float = 1.0, **given: Any) -> "Room":
        """Each value has its own random numbers, so giving one leaves the others as they were."""
        values: dict[str, Any] = {}
        for each in fields(cls):
            rng, about = Random(f"{each.name} {seed}"), each.metadata
            if "choices" in about:
                values[each.name] = rng.choice(about["choices"])
            else:
                value = rng.uniform(*about["drawn"]) * (noise if "error" in about else 1)
                values[each.name] = min(max(value, about["limits"][0]), about["limits"][1])
        return cls(**values | given)
