import pytest

from animat_desktop.sim.world import Kit
from animat_robot.devices.cards import Cards
from support.bench import bench

NOTHING, BLACK, BLUE, GREEN, YELLOW, RED, WHITE, BROWN = range(8)
FLOORS = ["black", "blue", "green", "yellow", "red", "white", "brown"]


def seen(*stretches, faces_floor=True, cards=None):
    """The cards reported over (colour, millimetres driven) stretches, of five ticks at least."""
    cards, travel_mm, found = cards or Cards(), 0, []
    for code, length_mm in stretches:
        reported = set()
        for tick in range(max(5, length_mm // 15)):
            travel_mm += 15 if tick < length_mm // 15 else 0
            reported.update(cards.see(code, travel_mm, faces_floor))
        found += [card.partition(":")[2] for card in reported]
    return found


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("task", ["forage", "condition"])
def test_bare_floor_of_any_colour_is_no_cue_but_a_card_on_it_is(floor, task):
    card = "colour:blue" if floor == "red" else "colour:red"
    settings = {"task": task, "colour_faces": "floor"}
    with bench(Kit(reader=False, colour=True), settings=settings, floor_colour=floor) as rig:
        rig.brick.colour_faces_floor = task == "forage"  # Or robot.ini has the mounting wrong.
        rig.world.floor_tags[4, 3] = card
        assert {tag for reading in rig.drive(7, 300, 300) for tag in reading.tags} == {card}


def test_a_card_held_to_a_sensor_that_faces_the_air_is_a_cue():
    with bench(Kit(reader=False, colour=True)) as rig:
        rig.drive(1)
        rig.world.show("colour:green")
        assert {tag for reading in rig.drive(2) for tag in reading.tags} == {"colour:green"}


@pytest.mark.parametrize("faces_floor", [True, False])
def test_the_floor_that_the_robot_is_lifted_on_to_is_no_cue(faces_floor):
    trip = (BROWN, 300), (NOTHING, 0), (GREEN, 600), (RED, 60)
    assert seen(*trip, faces_floor=faces_floor) == ["red"]


def test_a_robot_started_in_the_hand_takes_what_it_lands_on_for_floor():
    assert seen((NOTHING, 0), (GREEN, 600), (RED, 60)) == ["red"]


def test_the_floor_at_the_start_button_counts_not_the_desk_before_it():
    cards = Cards()
    seen((WHITE, 0), (GREEN, 0), cards=cards)
    cards.begin()
    assert seen((GREEN, 100), (RED, 60), cards=cards) == ["red"]


def test_a_card_that_the_robot_started_on_is_a_card_once_it_has_seen_the_floor():
    assert seen((RED, 40), (BROWN, 600), (RED, 60)) == ["red"]


def test_a_second_floor_is_learned_and_the_first_is_not_forgotten():
    assert seen((BLUE, 600), (RED, 600), (BLUE, 600), (RED, 600), (GREEN, 60)) == ["red", "green"]


def test_a_floor_that_flickers_between_two_colours_is_learned():
    assert len(seen(*[(BROWN, 45), (YELLOW, 45)] * 20)) <= 3


def test_a_floor_too_dark_to_see_does_not_hide_its_cards():
    assert seen((NOTHING, 300), (RED, 60), (NOTHING, 240), (GREEN, 60)) == ["red", "green"]


def test_a_card_that_a_hand_carries_along_is_still_a_card_next_time():
    trip = (NOTHING, 0), (RED, 700), (NOTHING, 150), (RED, 0)
    assert seen(*trip, faces_floor=False) == ["red", "red"]


def test_one_stray_reading_is_no_card():
    cards = Cards()
    assert not any(cards.see(code, 0, True) for code in (BROWN, BROWN, GREEN, BROWN, BROWN))
