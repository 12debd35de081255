"""`main.py --self-test`: checks all that a run needs, and names the cure for each fault."""

import os
import time

from animat.errors import AnimatError
from animat_robot.body import TICK_S, Command, Reading
from animat_robot.brick import BrickBody
from animat_robot.catalogue import READERS
from animat_robot.console.guide import Guide
from animat_robot.console.wiring import Wiring
from animat_robot.controller import Controller
from animat_robot.readers.finder import port_name, reader_class
from animat_robot.storage import MEMORY_FILE
from animat_robot.storage.memory_store import MemoryStore
from animat_robot.storage.settings_file import read_settings, update_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from animat_robot.console.guide import Step
    from animat_robot.devices.screen import Screen
    from animat_robot.settings import Settings

    Finding = tuple[str, str]

OK, NOTE, ASK, FAIL = "ok", "note", "?", "FAIL"
_TICKS = 15
_SEARCH_TICKS = 100
_PATIENCE_S = 15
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
            yield from _wiring(home, brick, settings)
        else:
            yield NOTE, "The motors{} can be checked only by moving. Add --move.".format(
                " and the gyro" if brick.gyro.device else ""
            )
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
        if plug.trouble() in (*readings[-1].faults, *readings[-1].missing):
            yield FAIL, plug.trouble()
        elif plug.socket:
            yield OK, "The {} is on port {}.".format(plug.name, plug.socket.port.upper())
    ranges = sorted(reading.range_mm for reading in readings if reading.range_mm)
    if len(ranges) > len(readings) // 2:
        yield OK, "The nearest thing ahead is {} cm away.".format(ranges[len(ranges) // 2] // 10)
    elif brick.sonar.device:
        yield NOTE, "The ultrasonic sensor hears no echo. To check it, face a wall within 1 m."
    if readings[-1].proximity is not None:
        yield OK, "The infrared sensor reads {}, where 100 is far.".format(readings[-1].proximity)
    if readings[-1].floor_rgb:
        yield OK, "The floor's red, green and blue are {}, {} and {}.".format(
            *readings[-1].floor_rgb
        )
    angles = [reading.gyro_deg for reading in readings if reading.gyro_deg is not None]
    if angles and abs(angles[-1] - angles[0]) > 1:
        yield FAIL, "The gyro drifts. Plug it in again while the robot stands quite still."
    if all(reading.bumped for reading in readings):
        yield FAIL, "The touch sensor is pressed all the time. Free its bumper."


def _reader(brick: BrickBody, settings: "Settings") -> "Iterator[Finding]":
    reader = brick.reader
    if reader.fault:
        kinds = ", ".join(sorted(kind for kind, _ in READERS))
        yield FAIL, "{} The readers that work are {}.".format(reader.fault, kinds)
    elif reader.kind == "rdm6300" and settings.reader == "auto":
        yield NOTE, (
            "No PN532 answers on the serial adapter, so it is taken for an RDM6300. If it is a "
            "PN532, check its four wires, and that its switches are set to HSU."
        )
    elif (reader.kind, "serial") in READERS and reader_class(reader.kind).answered:
        yield NOTE, (
            "There is a serial adapter, but the {} reader cannot be asked if it is on it. "
            "Start the robot and show it a tag: it should beep.".format(reader.kind)
        )
    elif reader.place:
        yield OK, "The {} reader is on {}.".format(reader.kind, port_name(reader.place))
    else:
        cues = "Coloured cards and the" if brick.colour.device else "The"
        yield NOTE, "There is no tag reader. {} brick's buttons serve as cues.".format(cues)


def _wiring(home: str, brick: BrickBody, settings: "Settings") -> "Iterator[Finding]":
    """Make two small moves, and put right in robot.ini what they show."""
    guide, asking = Guide(), False
    wiring = Wiring(guide, settings.wheel_mm, _PATIENCE_S)
    guide.steps = wiring.check()

    def next_step() -> "Step | None":
        return guide.step(brick.read().but(buttons=brick.pressed), brick.buttons.held)

    try:
        for left_dps, right_dps, lines in iter(next_step, None):
            asks, asking = len(lines) > 1 and not asking, len(lines) > 1
            brick.apply(Command(left_dps, right_dps, "amber", "cue" if asks else None, lines))
            if asks:
                yield ASK, "{} Press on the brick. {}.".format(lines[0], "; ".join(lines[1:]))
            time.sleep(TICK_S)
    except AnimatError as error:
        yield FAIL, str(error)
        return
    finally:
        brick.apply(Command(0, 0, "amber", None, ()))
    changes = wiring.settings(brick.motors)
    if changes:
        update_settings(home, changes)
        yield NOTE, " ".join([*wiring.faults(), "That is now put right in robot.ini."])
    else:
        yield OK, "Both motors turn."
    if wiring.gyro_trouble:
        yield FAIL, wiring.gyro_trouble
    if wiring.unchecked:
        yield NOTE, "Nobody answered, so it is not checked {}.".format(
            " or ".join(wiring.unchecked)
        )


def _card(home: str) -> "Finding":
    import tempfile  # Not before the start-up has been timed.

    try:
        with tempfile.TemporaryFile(dir=home, buffering=0) as probe:
            probe.write(b"animat")
            os.fsync(probe.fileno())
    except OSError as error:
        text = "The card cannot be written: {}. Free some space, or restart the brick."
        return FAIL, text.format(error.strerror)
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
