import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat_robot.devices.screen import COLUMNS, wrap
from support.bench import bench


@pytest.mark.parametrize("light", ["off", "green", "amber", "red"])
def test_the_lights_stop_blinking_and_show_each_colour(light):
    with bench() as rig:
        rig.drive(0.1, light=light)
        assert rig.kernel.panel.light == light


def test_each_sound_is_its_own_short_tune_and_ends_in_silence():
    tunes = set()
    with bench() as rig:
        for sound in ("cue", "alert", "reward", "beep", "help"):
            rig.kernel.panel.tones.clear()
            rig.drive(0.6, sound=sound)
            tune = tuple(hertz for _, hertz in rig.kernel.panel.tones)
            assert tune[0] > 0 and tune[-1] == 0
            tunes.add(tune)
    assert len(tunes) == 5


def test_a_press_between_two_ticks_counts_once_and_so_does_a_long_one():
    with bench() as rig:
        rig.world.press("left")
        rig.kernel.button("enter", down=True)
        assert [button for r in rig.drive(2) for button in r.buttons] == ["enter", "left"]
        assert rig.brick.buttons.held == {"enter"}


@given(st.text(alphabet="ab ", max_size=120))
def test_wrapping_fits_the_screen_and_loses_no_letter(line):
    rows = wrap(line)
    assert max(map(len, rows)) <= COLUMNS
    assert "".join(rows).replace(" ", "") == line.replace(" ", "")
