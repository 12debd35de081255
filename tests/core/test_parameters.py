import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat.parameters import Parameter, resolve

TABLE = {
    "rate": Parameter(0.2, 0.5),
    "steps": Parameter(100, 10, 1, 1000),
    "curious": Parameter(False, True),
}


def test_keywords_override_the_preset():
    assert resolve(TABLE, "paper", {"rate": 1}) == {"rate": 1.0, "steps": 100, "curious": False}
    assert resolve(TABLE, "default", {"steps": 5.0}) == {"rate": 0.5, "steps": 5, "curious": True}


@pytest.mark.parametrize(
    ("preset", "keywords", "message"),
    [
        ("papr", {}, "Did you mean 'paper'"),
        ("paper", {"rat": 0.1}, "Did you mean 'rate'"),
        ("paper", {"rate": 1.5}, "rate must be a number from 0 to 1, not 1.5"),
        ("paper", {"rate": float("nan")}, "rate must be a number"),
        ("paper", {"rate": True}, "rate must be a number"),
        ("paper", {"steps": 2.5}, "steps must be a whole number from 1 to 1000"),
        ("paper", {"curious": "maybe"}, "curious must be true or false"),
    ],
)
def test_a_mistake_is_named(preset, keywords, message):
    with pytest.raises(AnimatError, match=message):
        resolve(TABLE, preset, keywords)


@given(st.sampled_from(sorted(TABLE)), st.none() | st.integers() | st.floats() | st.text())
def test_any_value_is_taken_in_range_or_refused(name, value):
    try:
        taken = resolve(TABLE, "default", {name: value})[name]
    except AnimatError:
        return
    assert taken == value or isinstance(value, str)
    assert type(taken) is type(TABLE[name].default)
    assert TABLE[name].low <= taken <= TABLE[name].high
