import pytest

from animat import AnimatError
from animat.tags import MAX_TAGS, Tag, TagBook


def test_an_unknown_tag_is_a_cue_in_the_hand_and_a_place_on_the_floor():
    book = TagBook()
    assert vars(book.find("tag:04A1")) == vars(Tag("tag:04A1", "04A1", "cue", ("04A1",)))
    assert book.find("tag:04A1", on_floor=True).role == "place"
    assert book.records() == {}


def test_a_kit_has_rewards_before_anything_is_named():
    book = TagBook()
    assert {book.find(tag).role for tag in ("button:enter", "colour:green")} == {"reward"}
    assert book.name("colour:green", "go", "cue").role == "cue"


def test_one_tag_can_stand_for_a_compound():
    book = TagBook()
    assert book.name("tag:01", "AB", "cue").cues == ("AB",)
    book.name("tag:02", "A", "cue")
    book.name("tag:03", "B", "cue")
    assert book.name("tag:01", "AB", "cue").cues == ("A", "B")
    assert book.name("tag:04", "tone + light", "cue").cues == ("light", "tone")


@pytest.mark.parametrize("name", ["", "  ", "x" * 41, "two\nlines", None, 3])
def test_an_unfit_name_is_refused(name):
    with pytest.raises(AnimatError, match="printable"):
        TagBook().name("tag:01", name, "cue")


def test_the_book_is_bounded_but_a_named_tag_can_be_renamed():
    record = {"name": "x", "role": "cue", "cues": ["x"]}
    book = TagBook({f"tag:{number}": record for number in range(MAX_TAGS)})
    with pytest.raises(AnimatError, match="No more than"):
        book.name("tag:new", "y", "cue")
    assert book.name("tag:0", "y", "reward").name == "y"
