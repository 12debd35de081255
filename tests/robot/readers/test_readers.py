"""Each reader, through the robot's body, against a byte-level fake."""

import pytest

from animat_desktop.sim.world import Kit
from animat_robot import catalogue
from animat_robot.showings import Showings
from support.bench import bench

KINDS = [kind for kind, _ in catalogue.READERS]
FIVE_BYTES = "tag:0A00123456"
IDS = ["tag:DEADBEEF", "tag:04A1B2C3D4E580", "tag:0400FF00FF0000FF0102"]


def cues(readings):
    showings = Showings()
    return [tag for reading in readings for tag in showings.new(reading.tags, reading.t)]


def choosing(kind):
    """`auto` stops at the RDM6300, so a serial reader that comes after it must be named."""
    after = catalogue.READERS[KINDS.index("rdm6300") + 1 :]
    return {"reader": kind if (kind, "serial") in after else "auto"}


def id_for(kind):
    return IDS[1] if kind in ("pn532", "keyboard") else FIVE_BYTES


@pytest.mark.parametrize(
    ("kind", "tag"),
    [(kind, tag) for kind in ("pn532", "keyboard") for tag in IDS]
    + [("rdm6300", FIVE_BYTES), ("codatex", FIVE_BYTES)],
)
def test_a_reader_is_found_unaided_and_reads_the_whole_id(kind, tag):
    with bench(Kit(), reader=kind) as rig:
        rig.drive(2, 100, -100)
        rig.world.show(tag)
        assert cues(rig.drive(3)) == [tag]
        assert rig.brick.reader.kind == kind
        assert not any(reading.missing for reading in rig.readings)


@pytest.mark.parametrize("kind", KINDS)
def test_one_showing_is_one_cue_however_frames_are_repeated_split_or_garbled(kind):
    with bench(Kit(), reader=kind, settings=choosing(kind), trouble=0.02) as rig:
        rig.drive(3)
        rig.slowest_tick_s = 0
        for seconds in (1, 5, 1, 12) * 3:
            rig.world.show(id_for(kind), seconds)
            assert cues(rig.drive(seconds + 3)) == [id_for(kind)]
        assert not any(reading.missing for reading in rig.readings)
        assert rig.slowest_tick_s < 0.025


@pytest.mark.parametrize("kind", KINDS)
def test_a_lost_reader_is_missed_until_it_is_back_and_then_reads_again(kind):
    with bench(Kit(), reader=kind, settings=choosing(kind)) as rig:
        rig.drive(2)
        rig.kernel.unplug("reader")
        (fault,) = rig.drive(4)[-1].missing
        assert f"Lost the {kind} tag reader on {'port 1' if kind == 'codatex' else 'USB'}" in fault
        assert all(reading.missing for reading in rig.drive(5))
        rig.kernel.plug("reader")
        assert not rig.drive(4)[-1].missing
        rig.world.show(id_for(kind))
        assert cues(rig.drive(3)) == [id_for(kind)]


def test_a_pn532_whose_wire_comes_loose_is_lost_and_not_taken_for_another_kind():
    with bench(Kit()) as rig:
        rig.drive(1)
        rig.kernel.device("reader").wired = False
        assert "four wires" in rig.drive(10)[-1].missing[0]
        rig.kernel.device("reader").wired = True
        assert not rig.drive(3)[-1].missing
        rig.world.show(IDS[0])
        assert cues(rig.drive(3)) == [IDS[0]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_reader_that_robot_ini_names_is_waited_for(kind):
    with bench(reader=kind, settings={"reader": kind}) as rig:
        rig.drive(5)
        assert all(f"No {kind} tag reader" in reading.missing[0] for reading in rig.drive(5))
        rig.kernel.plug("reader")
        assert not rig.drive(10)[-1].missing


def test_a_missing_codatex_is_told_to_need_nine_volts_and_leaves_the_ports_as_they_were():
    with bench(settings={"reader": "codatex"}) as rig:
        assert "9 V" in rig.drive(5)[-1].missing[0]
        rig.brick.close()
        ports = [
            rig.kernel.call("open", f"/sys/class/lego-port/port{n}/mode", "r") for n in range(4)
        ]
        assert {rig.kernel.call("read", port) for port in ports} == {b"auto\n"}


@pytest.mark.parametrize(("port", "works"), [("/dev/ttyUSB0", True), ("/dev/ttyUSB7", False)])
def test_reader_port_says_where_to_look(port, works):
    with bench(Kit(), settings={"reader_port": port}) as rig:
        faults = rig.drive(2)[-1].missing
        assert not faults if works else port in faults[0]


def test_reader_none_leaves_a_keyboard_alone_and_auto_keeps_its_keys_from_the_console():
    for setting, grabbed in (("none", False), ("auto", True)):
        with bench(Kit(), reader="keyboard", settings={"reader": setting}) as rig:
            rig.drive(1)
            assert rig.kernel.grabbed == grabbed


def test_a_phone_with_its_random_id_is_no_cue():
    with bench(Kit()) as rig:
        rig.world.show("tag:08A1B2C3", 2)
        assert cues(rig.drive(3)) == []


def test_a_pn532_that_answers_but_lists_no_tags_is_set_up_again_within_a_second():
    with bench(Kit()) as rig:
        for wait_s in range(10, 20):
            rig.drive(wait_s / 10)
            rig.kernel.device("reader").deaf = True
            rig.world.show(IDS[0], 1)
            assert cues(rig.drive(1.6)) == [IDS[0]]


def test_setting_a_pn532_up_again_loses_no_tag_that_passes_quickly():
    with bench(Kit()) as rig:
        for wait_s in range(10, 20):
            rig.drive(wait_s / 10)
            rig.world.show(IDS[0], 0.21)
            assert cues(rig.drive(1)) == [IDS[0]]


def test_auto_finds_a_codatex_whose_port_a_killed_run_has_left_in_its_mode():
    with bench(Kit(), reader="codatex") as rig:
        rig.drive(2)
        status = rig.kernel.call("open", "/sys/class/lego-port/port0/status", "r")
        assert rig.kernel.call("read", status) == b"no-sensor\n"
        rig.switch_on().drive(2)
        rig.world.show(FIVE_BYTES)
        assert cues(rig.drive(3)) == [FIVE_BYTES]


def test_a_named_reader_is_not_missed_as_it_starts_and_comes_back_while_the_robot_drives():
    with bench(Kit(), settings={"reader": "pn532"}) as rig:
        assert not any(reading.missing for reading in rig.drive(2))
        rig.world.inject("reader:unplugged@3-5")
        readings = rig.drive(6, 100, -100)
        assert readings[25].missing and not readings[-1].missing
        assert not any(reading.faults for reading in readings)


def test_a_lost_reader_halts_the_robot_only_while_it_seeks_food_with_it():
    with bench(Kit(), settings={"task": "forage"}) as rig:
        rig.drive(2)
        rig.kernel.unplug("reader")
        lost = rig.drive(4)[-1]
        assert "tag reader" in lost.faults[0] and not lost.missing
        rig.settings.set("goal", "r0c3")
        spared = rig.drive(1)[-1]
        assert spared.missing == lost.faults and not spared.faults
