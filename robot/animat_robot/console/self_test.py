"""`main.py --self-test`: checks all that a run needs, and names the cure for each fault."""

import os
import time

from animat.errors import AnimatError
from animat_robot.body import TICK_S, Command
from animat_robot.controller import Controller
from animat_robot.devices.brick import BrickBody
from animat_robot.readers import KINDS
from animat_robot.readers.finder import port_name, reader_class
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from animat_robot.storage.settings_file import read_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from animat_robot.body import Reading
    from animat_robot.devices.screen import Screen
    from animat_robot.settings import Settings

    Finding = tuple[str, str]

OK, NOTE, FAIL = "ok", "note", "FAIL"
_TICKS = 15
_SEARCH_TICKS = 100
_MOVE_DPS, _MOVE_TICKS = 150, 8
_LOW_SPACE_MB = 100


def self_test(home: str, screen: "Screen", move: bool) -> int:
    faults = 0
    for verdict, text in _findings(home, screen, move):
        faults += verdict == FAIL
        print("{:<4} {}".format(verdict, text).encode("ascii", "replace").decode(), flush=True)
    print("{} to put right.".format(faults) if faults else "All is well.")
    return 1 if faults else 0


def _findings(home: str, screen: "Screen", move: bool) -> "Iterator[Finding]":
    try:
        settings = read_settings(home)
        store = MemoryStore(os.path.join(home, MEMORY_FILE))
        records = store.load()
        controller = Controller(settings, 0, records)  # It is never saved.
    except AnimatError as error:
        yield FAIL, str(error)
        return
    yield OK, "{} has {} records in its memory.".format(settings.name, len(records))
    yield from ((NOTE, notice) for notice in store.notices)
    brick = BrickBody(settings, screen)
    try:
        started_s = _age_s()
        readings, ticks_s = _watch(brick, controller)
        yield from _devices(brick, readings)
        yield from _reader(brick, settings)
        if move and not readings[-1].faults:
            yield from _wheels(brick)
    finally:
        brick.close()
    if brick.battery.low:
        yield FAIL, "The battery is low, at {} V. Charge or replace it.".format(brick.battery.volts)
    else:
        yield OK, "The battery has {} V.".format(brick.battery.volts)
    yield _card(home)
    yield _broker(settings)
    yield OK, "Start-up took {:.1f} s. A tick took {:.1f} ms on average, {:.1f} ms at most.".format(
        started_s, 1000 * sum(ticks_s) / len(ticks_s), 1000 * max(ticks_s)
    )


def _age_s() -> float:
    """Since this process was made, so Python's own start counts."""
    with open("/proc/self/stat") as stat, open("/proc/uptime") as uptime:
        born = int(stat.read().rpartition(")")[2].split()[19]) / os.sysconf("SC_CLK_TCK")
        return float(uptime.read().split()[0]) - born


def _watch(brick: BrickBody, controller: Controller) -> "tuple[list[Reading], list[float]]":
    """Time some ticks with the wheels held still, going on while a reader is being tried."""
    readings, ticks_s = [], []  # type: tuple[list[Reading], list[float]]
    while len(readings) < (_SEARCH_TICKS if brick.reader.searching else _TICKS):
        began = time.perf_counter()
        readings.append(brick.read())
        command = controller.step(readings[-1])
        brick.apply(Command(0, 0, command.light, None, command.screen))
        ticks_s.append(time.perf_counter() - began)
        time.sleep(TICK_S)
    return readings, ticks_s


def _devices(brick: BrickBody, readings: "list[Reading]") -> "Iterator[Finding]":
    for plug in brick.plugs:
        fault = plug.fault()
        if fault:
            yield FAIL, fault
        elif plug.socket:
            yield OK, "The {} is on port {}.".format(plug.name, plug.socket.port.upper())
    ranges = sorted(reading.range_mm for reading in readings if reading.range_mm)
    if len(ranges) > len(readings) // 2:
        yield OK, "The nearest thing ahead is {} cm away.".format(ranges[len(ranges) // 2] // 10)
    elif brick.sonar.device:
        yield NOTE, "The ultrasonic sensor hears no echo. To check it, face a wall within 1 m."
    angles = [reading.gyro_deg for reading in readings if reading.gyro_deg is not None]
    if angles and abs(angles[-1] - angles[0]) > 1:
        yield FAIL, "The gyro drifts. Plug it in again while the robot stands quite still."
    if all(reading.bumped for reading in readings):
        yield FAIL, "The touch sensor is pressed all the time. Free its bumper."


def _reader(brick: BrickBody, settings: "Settings") -> "Iterator[Finding]":
    reader = brick.reader
    if reader.fault:
        kinds = ", ".join(sorted(kind for kind, _ in KINDS))
        yield FAIL, "{} The readers that work are {}.".format(reader.fault, kinds)
    elif reader.kind == "rdm6300" and settings.reader == "auto":
        yield NOTE, (
            "No PN532 answers on the serial adapter, so it is taken for an RDM6300. If it is a "
            "PN532, check its four wires, and that its switches are set to HSU."
        )
    elif (reader.kind, "serial") in KINDS and reader_class(reader.kind).answered:
        yield NOTE, (
            "There is a serial adapter, but the {} reader cannot be asked if it is on it. "
            "Start the robot and show it a tag: it should beep.".format(reader.kind)
        )
    elif reader.place:
        yield OK, "The {} reader is on {}.".format(reader.kind, port_name(reader.place))
    else:
        cues = "Coloured cards and the" if brick.colour.device else "The"
        yield NOTE, "There is no tag reader. {} brick's buttons serve as cues.".format(cues)


def _wheels(brick: BrickBody) -> "Iterator[Finding]":
    """Turn each wheel forward in turn."""
    for wheel, side in ((brick.wheels.left, 1), (brick.wheels.right, -1)):
        before, began_deg = brick.read(), wheel.degrees
        for tick in range(_MOVE_TICKS + 3):
            speed = _MOVE_DPS if tick < _MOVE_TICKS else 0
            brick.apply(Command(speed * (side > 0), speed * (side < 0), "amber", None, ()))
            time.sleep(TICK_S)
            after = brick.read()
        swing_deg = (after.gyro_deg or 0) - (before.gyro_deg or 0)
        if wheel.degrees - began_deg < _MOVE_DPS * _MOVE_TICKS * TICK_S / 2:
            yield FAIL, "The {} hardly turns. Free its wheel, or change its cable.".format(
                wheel.name
            )
        elif before.gyro_deg is not None and swing_deg * side < -5:
            yield FAIL, (
                "The {} swings the robot the wrong way. Swap the motors' cables, set reversed in "
                "robot.ini, or turn the gyro's arrows up.".format(wheel.name)
            )
        else:
            yield OK, "The {} turns. It should have driven its own side forward.".format(wheel.name)


def _card(home: str) -> "Finding":
    import tempfile

    try:
        with tempfile.TemporaryFile(dir=home, buffering=0) as probe:
            probe.write(b"animat")
            os.fsync(probe.fileno())
    except OSError as error:
        return (
            FAIL,
            "The card cannot be written: {}. Free some space, or restart the brick.".format(
                error.strerror
            ),
        )
    space = os.statvfs(home)
    free_mb = space.f_bavail * space.f_frsize // 1000000
    return NOTE if free_mb < _LOW_SPACE_MB else OK, "The card has {} MB free.".format(free_mb)


def _broker(settings: "Settings") -> "Finding":
    if not settings.broker:
        return NOTE, "robot.ini names no broker, so the robot works alone."
    from animat_robot.link import Address
    from animat_robot.link.diagnosis import diagnose

    address = Address.of(settings)
    trouble = diagnose(address)
    return (FAIL, trouble) if trouble else (OK, "The broker at {} lets us in.".format(address))
