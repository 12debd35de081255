"""The readers' parsers, against the makers' own frames and against any bytes at all."""

from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from animat_desktop.sim.world import Kit
from animat_robot.readers import pn532, rdm6300
from support.bench import bench

ACK = bytes.fromhex("0000FF00FF00")
DEADBEEF = bytes.fromhex("0000FF0CF4D54B010100040804DEADBEEF9600")
EM4100 = bytes.fromhex("0230413030313233343536374103")
NOISE = st.lists(st.sampled_from(b"\x00\xff\x02\x03\xd5\x4b0A") | st.integers(0, 255)).map(bytes)


def pn532_ids(data):
    replies, tail = pn532.split_replies(data)
    return [uid for reply in replies for uid in pn532.listed_ids(reply)], tail


PARSERS = st.sampled_from(
    [
        SimpleNamespace(split=pn532_ids, frame=ACK + DEADBEEF, id="DEADBEEF"),
        SimpleNamespace(split=rdm6300.split_ids, frame=EM4100, id="0A00123456"),
    ]
)


def fed(parser, pieces):
    ids, tail = [], b""
    for piece in pieces:
        found, tail = parser.split(tail + piece)
        ids += found
        assert len(tail) < 110
    return ids


def test_pn532_commands_are_framed_as_the_chip_expects():
    assert pn532.frame(b"\x4a\x01\x00") == bytes.fromhex("0000FF04FCD44A0100E100")
    assert pn532.frame(b"\x14\x01\x00\x00") == bytes.fromhex("0000FF05FBD4140100001700")


def test_a_pn532_reply_with_no_tag_or_an_error_gives_no_id():
    assert pn532_ids(bytes.fromhex("0000FF03FDD54B00E000" "0000FF01FF7F8100"))[0] == []


@given(PARSERS, st.lists(st.integers(0, 50)))
def test_frames_are_read_wherever_they_are_cut(parser, cuts):
    data = parser.frame * 2
    cuts = [0, *sorted(cuts), len(data)]
    pieces = [data[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007
    assert fed(parser, pieces) == [parser.id] * 2


@given(PARSERS, st.lists(NOISE))
def test_any_noise_is_survived_and_reading_goes_on(parser, noise):
    assert fed(parser, [*noise, *[parser.frame] * 6])[-1] == parser.id


@given(PARSERS, st.integers(0, 8 * 14 - 1))
def test_a_flipped_bit_never_gives_another_id(parser, bit):
    data = bytearray(parser.frame)
    data[-1 - bit // 8] ^= 1 << bit % 8
    assert set(fed(parser, [bytes(data)])) <= {parser.id}


@given(st.binary(max_size=30))
def test_any_reply_gives_whole_ids_or_none(reply):
    assert all(len(uid) in (8, 14, 20) for uid in pn532.listed_ids(b"\x4b" + reply))


@given(
    st.lists(st.lists(st.tuples(st.integers(0, 110), st.integers(0, 2)), max_size=20), max_size=6)
)
def test_any_typing_gives_plausible_ids_or_none_and_does_not_spoil_the_next(bursts):
    from animat_desktop.virtual_brick.readers import key_events

    with bench(Kit(), reader="keyboard") as rig:
        for burst in bursts:
            rig.kernel.device("reader").send(b"".join(key_events(*key) for key in burst))
            for tag in rig.drive(0.1)[0].tags:
                assert len(tag) >= 10 and int(tag[4:], 16) >= 0
        rig.drive(0.7)
        rig.world.show("tag:0001193046")
        assert [tag for reading in rig.drive(1) for tag in reading.tags] == ["tag:0001193046"]
