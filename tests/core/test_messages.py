import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat import messages
from animat.errors import AnimatError
from animat_desktop.monitor import incoming

KINDS = st.sampled_from([*messages.FROM_ROBOT, messages.COMMAND])


@given(st.text(st.characters(codec="utf-8"), min_size=1, max_size=messages.MAX_NAME))
def test_any_name_is_one_topic_level_and_comes_back(name):
    topic = messages.topic(name, "status")
    assert topic.count("/") == 2 and topic.isprintable() and not set("+#") & set(topic)
    assert incoming.split_topic(topic) == (name, "status")


def test_an_ordinary_name_is_left_as_it_is():
    assert messages.topic("Zoë's rover", "telemetry") == "animat/Zoë's rover/telemetry"


@pytest.mark.parametrize("topic", ["", "animat//status", "other/a/status", "animat/a/b/status"])
def test_a_foreign_topic_is_refused(topic):
    with pytest.raises(AnimatError):
        incoming.split_topic(topic)


@given(KINDS, st.binary() | st.text().map(lambda text: text.encode("utf-8", "replace")))
def test_any_bytes_give_a_message_or_our_error(kind, payload):
    try:
        message = incoming.decode(kind, payload)
    except AnimatError:
        return
    assert isinstance(message["boot"], str)


@pytest.mark.parametrize(
    "payload",
    [
        b'{"t": NaN, "seq": 1}',
        b'{"t": 1, "seq": 1, "cost": 1e999}',
        b'{"t": 1, "seq": 1, "cost": 1%s}' % (b"0" * 400),
        b'{"t": true, "seq": 1}',
        b'{"t": 1, "seq": -1}',
        b'{"t": 1, "seq": 1, "boot": []}',
        b'{"t": 1, "seq": 1, "pose": {"row": 1}}',
        b'{"seq": 1}',
        b"[1]",
        b"[" * 100_000,
        b'{"t": 1, "seq": 1, "mode": "%s"}' % (b"x" * messages.MAX_BYTES),
    ],
    ids=lambda payload: payload[:40].decode(),
)
def test_malformed_or_oversized_telemetry_is_refused(payload):
    with pytest.raises(AnimatError):
        incoming.decode("telemetry", payload)


def test_a_well_formed_message_is_given_as_it_was_sent():
    message = {"t": 1.5, "seq": 3, "cost": None, "boot": "ab"}
    assert incoming.decode("telemetry", json.dumps(message).encode()) == message
