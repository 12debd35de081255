"""What comes back to a sonar or an infrared sensor, before the sensor's own errors.

The sonar's wavelength is 9 mm, so card and wood are mirrors to it (Kuc and Siegel 1987; Leonard
and Durrant-Whyte 1992). A mirror answers at its square distance while its normal is in the beam.
A rough wall scatters, so it answers from its nearest point within a narrower cone.
"""

from math import ceil, cos, floor, hypot, inf, pi, radians, sin

from animat_desktop.sim.physics.boxes import Boxes
from animat_desktop.sim.physics.build import Pose
from animat_desktop.sim.physics.room import Room

_QUARTER = pi / 2
_NORMALS = ((0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0))
_BOARD_HALF_MM = 100.0
_INFRARED_CONE = radians(10)
_INFRARED_REACH_MM = 700.0  # A white board this far away reads 100.


def wall_echo_mm(boxes: Boxes, room: Room, sonar: Pose) -> float:
    """The range of the first echo from the boxes; inf if none comes back."""
    x, y, heading = sonar
    row, col = boxes.cell_at(x, y)
    mirror = room.walls == "mirror"
    half = radians(room.beam_deg if mirror else room.cone_deg)
    nearest = room.reach_mm
    for quarter in range(ceil((heading - half) / _QUARTER), floor((heading + half) / _QUARTER) + 1):
        nearest = min(nearest, boxes.cast(x, y, *_NORMALS[quarter % 4], nearest)[0])
    if not mirror:
        for side in (heading - half, heading + half):
            distance, squareness = boxes.cast(x, y, sin(side), -cos(side), nearest)
            if distance < nearest and squareness > cos(radians(room.glancing_deg)):
                nearest = distance
    # An outer edge sends back little, so only the strong middle of the beam hears it.
    in_beam, in_middle = cos(half), cos(half / 2 if mirror else half)
    edge_mm = room.edge_mm if mirror else inf
    east, south = sin(heading), -cos(heading)
    for corner in boxes.corners_seen_from(row, col):
        least, corner_x, corner_y, inner, _ = corner
        if least >= nearest:
            break
        dx, dy = corner_x - x, corner_y - y
        along = dx * east + dy * south
        if along > 0 and (distance := hypot(dx, dy)) < nearest:
            if inner:
                heard = along > distance * in_beam
            else:
                heard = along > distance * in_middle and distance < edge_mm
            if heard and boxes.sees(x, y, corner):
                nearest = distance
    return nearest if nearest < room.reach_mm else inf


def board_mm(board: Pose, sensor: Pose, half_beam: float) -> float:
    """The range to the nearest point of a held-up board, if that is in the beam; or inf."""
    east, south = sin(board.heading), -cos(board.heading)
    dx, dy = board.x - sensor.x, board.y - sensor.y
    square, aside = dx * east + dy * south, dy * east - dx * south
    aside -= max(-_BOARD_HALF_MM, min(_BOARD_HALF_MM, aside))
    distance, turned = hypot(square, aside), sensor.heading - board.heading
    along = square * cos(turned) + aside * sin(turned)
    return distance if square > 0 and along > distance * cos(half_beam) else inf


def wall_proximity(boxes: Boxes, room: Room, sensor: Pose) -> float:
    x, y, heading = sensor
    nearest = 100.0
    for side in (heading - _INFRARED_CONE, heading, heading + _INFRARED_CONE):
        distance, squareness = boxes.cast(x, y, sin(side), -cos(side), _INFRARED_REACH_MM)
        if squareness:
            nearest = min(nearest, proximity(room, distance, room.wall_albedo * squareness))
    return nearest


def proximity(room: Room, distance_mm: float, albedo: float) -> float:
    """The light that returns falls with the square of the distance, so dark things seem far."""
    seeming_mm = max(0.0, distance_mm) / albedo**0.5
    return float(100 * min(1.0, seeming_mm / _INFRARED_REACH_MM) ** room.infrared_power)
