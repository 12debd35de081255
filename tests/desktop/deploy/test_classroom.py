import shutil

import pytest

from animat_desktop import roster
from animat_desktop.home import home
from animat_desktop.roster import KnownBrick
from animat_robot.storage.settings_file import read_settings


def name_of(brick):
    return read_settings(str(brick.robot)).name


def task_of(brick):
    return read_settings(str(brick.robot)).task


def swap_addresses(one, other):
    for brick in (one, other):
        brick.stop()
    one.port, other.port = other.port, one.port
    for brick in (one, other):
        brick.start()


@pytest.fixture
def pair(new_brick, deploy):
    bricks = [new_brick("001653000001"), new_brick("001653000002")]
    deploy(bricks[0].address, *bricks[1].login)
    return bricks


def test_each_brick_gets_its_own_name_and_one_command_reaches_them_all(pair, deploy, command):
    names = [name_of(brick) for brick in pair]
    assert len({*names, "ev3dev"}) == 3
    deploy("--all", "--set", "task=train")
    assert [(name_of(brick), task_of(brick)) for brick in pair] == [(n, "train") for n in names]
    for line in (["--list"], ["--all", "--stop"]):
        out = command("deploy", *line).out
        assert all(name in out for name in names)


def test_a_brick_that_is_off_does_not_hold_up_the_others(pair, deploy):
    pair[0].stop()
    err = deploy("--all", "--set", "task=train", status=1).err.splitlines()
    assert err[0].startswith(f"{name_of(pair[0])}: No answer")
    assert err[1:] == ["animat: 1 of 2 bricks failed."]
    assert task_of(pair[1]) == "train"


def test_names_follow_the_bricks_when_their_addresses_move(pair, command):
    swap_addresses(*pair)
    assert command("deploy", "--all", "--stop").out.count("not running") == 2
    assert [roster.named(name_of(brick)).address for brick in pair] == [b.address for b in pair]


def test_a_brick_asked_for_by_name_is_never_mistaken_for_the_one_now_at_its_address(pair, deploy):
    swap_addresses(*pair)
    err = deploy(name_of(pair[0]).upper(), "--set", "task=train", status=1).err
    assert f"{name_of(pair[1])} now answers at" in err
    assert [task_of(brick) for brick in pair] == ["condition"] * 2


def test_a_stranger_at_a_known_address_is_left_alone(brick, new_brick, deploy):
    deploy(*brick.login)
    stranger = new_brick("001653000009", blank=True)
    swap_addresses(brick, stranger)
    assert "Another brick now answers" in deploy("--all", status=1).err
    assert list(stranger.home.iterdir()) == []


def test_a_name_outlasts_a_new_card_and_a_new_desktop(brick, deploy):
    deploy(*brick.login, "--name", "Rex; $(reboot) #1")
    (brick.robot / "robot.ini").unlink()
    deploy(*brick.login)
    shutil.rmtree(home())
    deploy(*brick.login)
    assert name_of(brick) == roster.known_bricks()[0].name == "Rex; $(reboot) #1"


def test_a_cloned_card_is_renamed_and_a_taken_name_is_refused(brick, new_brick, deploy):
    deploy(*brick.login)
    clone = new_brick("001653000002")
    shutil.copy(brick.robot / "robot.ini", clone.robot)
    assert "renamed" in deploy(*clone.login).out
    assert name_of(clone) != name_of(brick)
    assert "Another brick is called" in deploy(*clone.login, "--name", name_of(brick), status=1).err


def test_a_brick_given_twice_is_deployed_to_once(brick, deploy):
    deploy(*brick.login)
    assert deploy("--all", brick.address).out.count("copying") == 1


def test_a_board_with_no_serial_number_is_still_known_again(brick, deploy, command):
    brick.board.unlink()
    deploy(*brick.login)
    assert command("deploy", "--all", "--stop").out.startswith(name_of(brick))


def test_names_stay_unique_past_the_list_of_animals():
    for serial in map(str, range(120)):
        roster.remember(KnownBrick(serial, roster.new_name(serial), "127.0.0.1", ""))
        if serial == "29":
            assert len({brick.name.split("-")[0] for brick in roster.known_bricks()}) == 30
    assert len({brick.name for brick in roster.known_bricks()}) == 120


def test_a_misspelt_name_suggests_the_right_one_and_a_brick_can_be_forgotten(command):
    roster.remember(KnownBrick("1", "otter-42", "127.0.0.1", ""))
    for verb in ("--stop", "--forget"):
        assert "Did you mean 'otter-42'?" in command("deploy", verb, "oter-42", status=1).err
    command("deploy", "--forget", "otter-42")
    assert "No brick is known" in command("deploy", "--all", status=1).err


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"version": 2}', "newer")]
)
def test_a_list_of_bricks_that_cannot_be_used_is_named_and_left(command, text, cause):
    (home() / "bricks.json").write_text(text)
    assert cause in command("deploy", "--list", status=1).err
    assert (home() / "bricks.json").read_text() == text
