import json
from binascii import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat.memory import memory_file
from animat.memory.memory_file import DamagedMemory, assemble, decode, encode

RECORDS = {"t:tag:04": {"name": "clochette é\n", "role": "cue"}, "n:age": 12.5, "e:a|N": [1, []]}

values = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(st.text(), values, max_size=4))
def test_records_come_back_as_they_went_in(records):
    decoded, lines = decode(encode(records))
    assert decoded == records
    assert assemble(lines.values()) == encode(records)


def test_the_file_is_plain_json_lines_with_a_version_and_a_checksum():
    data = encode(RECORDS)
    header, *records, trailer = map(json.loads, data.splitlines())
    assert header == {"format": "animat memory", "version": 3}
    assert dict(records) == RECORDS
    assert trailer == {"crc32": crc32(data[: data.rindex(b'{"crc32"')])}


def test_a_file_that_has_been_through_a_windows_editor_still_opens():
    assert decode(b"\xef\xbb\xbf" + encode(RECORDS).replace(b"\n", b"\r\n") + b"\r\n")[0] == RECORDS


def test_a_file_cut_anywhere_is_damaged():
    data = encode(RECORDS).rstrip()
    for length in range(len(data)):
        with pytest.raises(DamagedMemory):
            decode(data[:length])


def test_no_flipped_bit_gives_other_records():
    data = encode(RECORDS)
    refused = 0
    for bit in range(8 * len(data)):
        flipped = bytearray(data)
        flipped[bit // 8] ^= 1 << bit % 8
        try:
            assert decode(bytes(flipped))[0] == RECORDS
        except AnimatError:
            refused += 1
    assert refused >= 8 * (len(data) - 1)


def test_a_newer_file_is_refused_and_not_called_damaged():
    with pytest.raises(AnimatError, match="newer animat") as refusal:
        decode(b'{"format":"animat memory","version":4}\nanything at all')
    assert not isinstance(refusal.value, DamagedMemory)


def test_an_oversized_file_is_refused_unread():
    with pytest.raises(AnimatError, match="too large"):
        decode(bytes(memory_file.MAX_BYTES + 1))


@pytest.mark.parametrize(
    "line", [b"3", b'"ab"', b'["a"]', b"[1,2]", b'["a",1],["b",2]', b"[" * 100_000]
)
def test_a_right_checksum_does_not_excuse_a_line_that_is_no_record(line):
    with pytest.raises(DamagedMemory):
        decode(assemble([line]))


@given(st.binary(), st.lists(st.binary() | values.map(lambda v: json.dumps(v).encode())))
def test_any_bytes_give_records_or_our_own_error(noise, lines):
    for data in (noise, assemble(lines), encode(RECORDS) + noise):
        try:
            assert isinstance(decode(data)[0], dict)
        except AnimatError as error:
            assert "\n" not in str(error)
