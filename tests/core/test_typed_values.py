import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat.typed_values import as_typed, read_number, read_switch, read_whole, split_values


@pytest.mark.parametrize(
    "text", ["20000", " 20,000", "20 000", "20\u202f000", "20'000", "20_000", "2e4", "20,000.0"]
)
def test_twenty_thousand_is_read_however_it_is_grouped(text):
    assert read_whole("n", text) == 20000


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0,5", 0.5),
        (".5", 0.5),
        ("0,125", 0.125),
        ("\u221220", -20),
        ("12,5 %", 0.125),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1.234.567", 1234567),
        ("1234,567", 1234.567),
        ("1,5E-03", 0.0015),
    ],
)
def test_either_decimal_mark_is_read(text, number):
    assert read_number("x", text) == number


def test_three_digits_after_a_mark_are_refused_unless_thousands_make_no_sense():
    for read, text in [(read_whole, "20.000"), (read_number, "20.000"), (read_number, "1,250")]:
        with pytest.raises(AnimatError, match="could mean"):
            read("x", text, 0, 1000 if read is read_whole else 10**6)
    with pytest.raises(AnimatError, match=r"2000 or 2\."):
        read_number("x", "2,000", 0, 1000)
    assert read_number("wheel_mm", "55,875", 20, 120) == 55.875


@pytest.mark.parametrize(
    "value", ["", "1 2", "1,2,3", "1.2.3", "12,34.5", "nan", "inf", "1e999", "--1", "5 mm", True]
)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(AnimatError, match="x must be a number"):
        read_number("x", value)


def test_a_switch_is_a_word_or_0_or_1():
    assert [read_switch("x", v) for v in ("Yes", "off", "1", 0, True)] == [1, 0, 1, 0, 1]


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e30, max_value=1e30))
def test_what_we_write_is_read_back(number):
    for each in (number, round(number % 1000, 3)):
        assert read_number("x", as_typed(each)) == each


@given(st.text("0123456789.,_ -+e%\u0663\u00b2"))
def test_any_text_gives_a_number_in_range_or_our_error(text):
    for read in (read_number, read_whole):
        try:
            assert -5 <= read("x", text, -5, 5000) <= 5000
        except AnimatError as error:
            assert str(error).startswith("x")


def test_a_list_is_split_only_where_its_commas_are_plain():
    assert split_values("0,0.5,1") == split_values("0, 0.5; 1") == ["0", "0.5", "1"]
    assert split_values("0,1 0,2") == ["0,1", "0,2"]
    assert split_values("0,1", whole=True) == ["0", "1"]
    assert split_values("50,100,200", whole=True) == ["50", "100", "200"]
    for text, whole in [("0,1", False), ("0,1,0,2", False), ("1,500", True), ("1,000,5", True)]:
        with pytest.raises(AnimatError, match="Is each comma"):
            split_values(text, whole)
