import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.errors import AnimatError
from animat_desktop.maze import Maze
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import BY_NAME, Settings
from animat_robot.storage import ini
from animat_robot.storage.kept_settings import KeptSettings
from animat_robot.storage.settings_file import read_settings, update_settings
from support.brokers import eventually

CLEAN = """\
[robot]
name = Zoë
task = forage

[build]
wheel_mm = 43.2
reversed = yes

[expectancy]
extinction_rate = 0.25
curious = no
"""
MEANT = Settings(
    name="Zoë",
    task="forage",
    wheel_mm=43.2,
    reversed=True,
    expectancy={"extinction_rate": 0.25, "curious": False},
)
FORMS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.upper().replace("ZOË", "Zoë"),
    "colons": CLEAN.replace(" =", ":"),
    "tight": CLEAN.replace(" = ", "=").strip(),
    "loose": "\n\n" + CLEAN.replace(" = ", "\t=\u00a0 ").replace("\n", " \t\n\n   "),
    "remarks": "; mine\n// too\n" + CLEAN.replace("\n", "  # a = b ; c\n"),
    "decimal comma": CLEAN.replace(".", ","),
    "quotes": CLEAN.replace("Zoë", '"Zoë"').replace("forage", "\u201cforage\u201d"),
    "hyphens and spaces": CLEAN.replace("wheel_", "wheel-").replace("_rate", " rate"),
    "no headings": CLEAN.replace("[robot]", "").replace("[build]", ""),
    "added at the end": CLEAN.replace("task = forage", "") + "task = forage",
    "said twice": CLEAN + "[ Build ]\nwheel_mm = 43.20",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_type_it_gives_the_clean_result(form):
    assert vars(ini.parse(FORMS[form].encode())) == vars(MEANT)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[build]\nwhel_mm = 5", "line 2: Unknown setting 'whel_mm'. Did you mean 'wheel_mm'?"),
        ("[biuld]", "Did you mean 'build'?"),
        ("task = forrage", "Did you mean 'forage'?"),
        ("[expectancy]\nextinction_rat = 1", "Did you mean 'extinction_rate'?"),
        ("[robot]\nwindow = 3", "window belongs under [conditioning]"),
        ("[conditioning]\nalpha1 = 7", "alpha1 must be a number from 0 to 1"),
        ("[expectancy]\ncurious = maybe", "curious must be true or false"),
        ("wheel_mm = 56 mm", "wheel_mm must be a number from 20 to 120"),
        ("wheel_mm = nan", "wheel_mm must be a number"),
        ("wheel_mm = 56\n\nwheel_mm = 43", "lines 1 and 3"),
        ("My robot\n[robot]", "line 1: write a setting as name = value"),
        ("[robot] task = train", "a heading stands alone"),
        ('password = "open', "quotes must go around the whole value"),
        ("#" * (ini.MAX_BYTES + 1), "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(AnimatError, match=r"^robot\.ini") as error:
        ini.parse(text.encode())
    assert message in str(error.value)


def test_the_file_of_the_first_release_opens():
    settings = ini.parse((Path(__file__).parents[2] / "fixtures" / "robot-1.ini").read_bytes())
    assert (settings.name, settings.wheel_mm, settings.speed_mm_s) == ("otter-42", 55.5, 200)
    assert settings.expectancy == {"curious": False, "extinction_rate": 0.25, "max_links": 20000}
    assert settings.conditioning == {"window": 4.5}


def test_every_keyword_of_the_first_release_is_still_known():
    path = Path(__file__).parents[2] / "fixtures" / "robot-1-every-keyword.ini"
    settings = ini.parse(path.read_bytes())
    assert (len(settings.expectancy), len(settings.conditioning)) == (20, 15)  # Three are gone.
    assert (settings.expectancy["extinction_rate"], settings.conditioning["alpha3"]) == (0.2, 0.008)


def test_thousands_are_never_read_as_decimals_nor_decimals_written_as_thousands():
    assert ini.parse(b"[expectancy]\nmax_links = 20,000").expectancy == {"max_links": 20000}
    with pytest.raises(AnimatError, match="could mean 20000 or 20"):
        ini.parse(b"[expectancy]\nmax_links = 20.000")
    kept = ini.updated(b"", {"conditioning.window": 1.125})
    assert ini.parse(kept).conditioning == {"window": 1.125}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_it_is_read_as_windows_saves_it(encoding):
    saved = "# Für die Schule\r\nname = Zoë\r\n".encode(encoding)
    assert ini.parse(saved).name == "Zoë"
    assert ini.updated(saved, {}).decode() == "# Für die Schule\nname = Zoë\n"


def test_one_line_from_another_editor_spoils_no_other():
    assert ini.parse("name = Zoë\n".encode() + "# Café".encode("cp1252")).name == "Zoë"


def test_the_new_file_lists_every_setting_at_its_default(tmp_path):
    assert vars(ini.parse(ini.template())) == vars(Settings()) == vars(read_settings(str(tmp_path)))
    assert all(f"\n{name} =".encode() in ini.template() for name in BY_NAME)


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[3] / "docs" / "deploy.md").read_text("utf-8")
    assert [name for name in BY_NAME if f" `{name}`" not in manual] == []


def test_an_update_leaves_the_comments_and_the_order(tmp_path):
    path = tmp_path / "robot.ini"
    path.write_text("# Mine\n[build]\nWheel_mm: 56  # measured\n\n[link]\nuser =  ; nobody\n")
    values = {"wheel_mm": 55.5, "track_mm": 110, "user": "me", "conditioning.window": 4}
    update_settings(str(tmp_path), values)
    assert path.read_text() == (
        "# Mine\n[build]\ntrack_mm = 110\nWheel_mm: 55.5  # measured\n\n"
        "[link]\nuser = me  ; nobody\n\n[conditioning]\nwindow = 4\n"
    )
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_a_refused_update_changes_nothing(tmp_path):
    (tmp_path / "robot.ini").write_bytes(CLEAN.encode())
    with pytest.raises(AnimatError):
        update_settings(str(tmp_path), {"task": "train", "wheel_mm": 1})
    assert (tmp_path / "robot.ini").read_bytes() == CLEAN.encode()


@given(st.text() | st.text(" #;'\"=:[]a\u201c\n"), st.sampled_from(["", " # note", "x ; y"]))
def test_any_password_is_read_back_whole_or_refused(password, before):
    try:
        data = ini.updated(f"password ={before}".encode(), {"password": password})
    except AnimatError:
        assert not password.isprintable() or {"'", '"'} <= set(password)
    else:
        assert ini.parse(data).password == password.strip()


PIECES = [*BY_NAME, "[", "]", "[expectancy]", "curious", "=", ":", " #", '"', "\n", "1", "inf", "."]


@given(st.binary() | st.lists(st.sampled_from(PIECES)).map(lambda p: "".join(p).encode()))
def test_any_file_gives_settings_or_our_own_error(data):
    try:
        ini.parse(data)
    except AnimatError as error:
        assert "\n" not in str(error)
    else:
        assert ini.parse(ini.updated(data, {"task": "train"})).task == "train"


def keeping(home):
    simulation = Simulation(Maze.parse("S."))
    simulation.loop.observers.append(KeptSettings(str(home), simulation.controller.events))
    return simulation


def test_only_what_the_operator_asks_to_keep_is_saved(tmp_path):
    simulation = keeping(tmp_path)
    simulation.order("set", name="speed_mm_s", value=90, keep=True)
    simulation.order("set", name="stay", value=True)
    simulation.tick()
    simulation.order("set", name="expectancy.extinction_rate", value=0.3, keep=True)
    simulation.tick()
    simulation.loop.close()
    saved = Settings(speed_mm_s=90, expectancy={"extinction_rate": 0.3})
    assert vars(read_settings(str(tmp_path))) == vars(saved)


def test_a_setting_that_the_card_refuses_is_reported_and_kept_once_it_can_be(tmp_path):
    (tmp_path / "robot.ini").mkdir()
    simulation = keeping(tmp_path)
    simulation.order("set", name="speed_mm_s", value=90, keep=True)

    def told(text):
        return sum(text in event.get("text", "") for event in simulation.events)

    eventually(lambda: told("Cannot save robot.ini"), simulation.tick)
    simulation.run(10)
    (tmp_path / "robot.ini").rmdir()
    eventually(lambda: told("saved again"), simulation.tick)
    assert (read_settings(str(tmp_path)).speed_mm_s, told("Cannot save")) == (90, 1)
