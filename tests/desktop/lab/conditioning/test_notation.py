import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat_desktop.lab.conditioning import robot_trials
from animat_desktop.lab.conditioning.design import label, schedule
from animat_desktop.lab.conditioning.notation import DIALECTS
from animat_desktop.lab.conditioning.protocol_file import read_protocol


def steps(text, dialect=None, seed=0):
    (group,) = read_protocol([text], dialect).groups.values()
    return [step for _, step in schedule(group, seed)]


def order(text, dialect=None, seed=0):
    return " ".join(
        label(step.cues) + "+-"[not step.outcomes] for step in steps(text, dialect, seed)
    )


def test_a_robot_gets_plain_trials():
    assert robot_trials("A>(bell)+@2 | BA- | rest 1 min | #A | ()+") == [
        {"cues": [["A", 0], ["bell", 1]], "outcome_at": 3, "probe": False},
        {"cues": [["A", 0], ["B", 0]], "outcome_at": None, "probe": False},
        {"rest": 60},
        {"cues": [["A", 0]], "outcome_at": None, "probe": True},
        {"cues": [], "outcome_at": 0, "probe": False},
    ]


def test_a_robot_is_not_sent_what_it_cannot_give():
    with pytest.raises(AnimatError, match="one outcome"):
        robot_trials("A+(food) | B+(water)")


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        ("animat", "2A+/4B-", "B- A+ B- B- A+ B-"),
        ("animat", "2A+/2B-", "A+ B- A+ B-"),
        ("calmr", "2A>(US)/4B", "A+ B- B- A+ B- B-"),
        ("calmr", "1a(US)/1A/1(A_2)(tone)", "a+ A- (A_2)(tone)-"),
        ("palms", "2A+/2B-", "A+ A+ B- B-"),
        ("palms", "2a/A'B^2++/beta=0.3", "A- A- (A')(B^2)+"),
    ],
)
def test_each_dialect_has_its_own_order_names_and_rewards(dialect, text, expected):
    assert order(text, dialect) == expected


def test_calmr_shuffles_within_blocks_and_we_shuffle_the_whole_phase():
    def pairs(text, dialect):
        return {order(text, dialect, seed)[:5] for seed in range(30)}

    assert pairs("!5A(US)/5B", "calmr") == {"A+ B-", "B- A+"}
    assert pairs("rand/5A+/5B-", "animat") == {"A+ B-", "B- A+", "A+ A+", "B- B-"}


def test_in_calmr_the_outcome_may_come_first():
    (step,) = steps("1(US)>A")
    assert (step.outcomes[0].at, step.onsets) == (0, (("A", 1),))


@pytest.mark.parametrize(
    "typed",
    ["“2AB+@2.5/2C-”", "2ab+@2,5/2c-", " 2 BA + @ 2.5s / 2C \u2013 ", "2(A)(b)+@2.5/2C\u2212/"],
)
def test_case_spaces_and_dashes_mean_nothing(typed):
    assert steps(typed) == steps("2AB+@2.5/2C-")


@pytest.mark.parametrize(
    "word", ["red", "Red", "RED", "go", "box", "air", "arm", "dry", "bell", "TONE", "grün", "CS"]
)
@pytest.mark.parametrize("design", ["10 {}+", "10a+ | rand/5 {}>b-/rest 1 day", "10 {}"])
def test_a_word_is_never_taken_for_so_many_cues(word, design):
    with pytest.raises(AnimatError, match=rf"phase \d: .* Write \({word}\) for one cue"):
        steps(design.format(word))


@pytest.mark.parametrize(
    "typed",
    [
        "10abc+/10 abx-/10axy+/10bcde-/10 XYZ+/10tln+/10 ba-",
        "10a+ | 10xab+ | #b",
        "10 I+ | 10 IJ+",
        "10RED+ | #RED | 10 (r)(e)(d)+",
        "10C+ | 10CS+",
        "rand/2a+@2 s | rest 10 minutes",
    ],
)
def test_a_compound_is_not_taken_for_a_word(typed):
    assert steps(typed) == steps(typed.upper().replace(" ", "").replace("2S", "2"))


def test_a_names_first_spelling_stands():
    assert order("(Big Bell)+ | (big bell)-") == "(Big Bell)+ (Big Bell)-"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10A", "--dialect palms or --dialect calmr"),
        ("10A+/10B", "'10B': With no"),
        ("10A+10B-", "Is a / missing"),
        ("10Tone+", r"Write \(Tone\)"),
        ("10AA+", "twice"),
        ("10A>+", "missing"),
        ("10(A+", "bracket"),
        ("10A*+", "'\\*' is not a cue"),
        ("1 0A+", "not a cue"),
        ("A+(food)(Food)", "each outcome only once"),
        ("A+*2*3", "each outcome only once"),
        ("A+*1.2.3", "size"),
        ("A+(food)B-", "Is a / missing"),
        ("A-@2", "no delay"),
        ("A+@soon", "0 to 600"),
        ("#A+", "probe"),
        ("rest", "needs its length"),
        ("rest 3,600", "could mean 3600 or 3.6"),
        ("0A+", "from 1 to"),
        ("9" * 4500 + "A+", "from 1 to 100,000"),
        ("60000A+ | 60000A-", "phase 2: .* 100,000 trials"),
        ("/".join(f"(c{k})+" for k in range(501)), "500 cues"),
        ("rand/", "no trials"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(AnimatError, match=cause):
        steps(text)


PIECES = [*"AaB+-#/>@!()'^|.,_=* \né²٣", "2", "0", "(US)", "rand", "rest", "lambda=", "min"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(DIALECTS))
def test_any_phase_gives_trials_or_our_error(text, dialect):
    with contextlib.suppress(AnimatError):
        assert steps(text, dialect)
