import pytest

from p2pfleet.lookalikes import look_alike, told_apart
from p2pfleet.start.tournament import NAME_POLICY


@pytest.mark.parametrize(
    "other",
    ["ANN", "Ann\u3164", "Ann\u2800", "\u0410nn", "A\u200bnn", "\uff21nn", " Ann ", "\u0391nn"],
)
def test_a_name_that_a_reader_would_take_for_ann_is_alike(other):
    assert look_alike("Ann", other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Ann", "Anna"), ("Bo", "Jo"), ("P1", "P2"), ("李明", "李朋"), ("Оля", "Юля")],
)
def test_names_that_differ_are_not(one, other):
    assert not look_alike(one, other)


@pytest.mark.parametrize(
    "name", ["\u3164", "\u2800\u200b", "Ann (removed)", "Ann (rem\u043eved)", "Bo (Phone)"]
)
def test_nobody_enters_with_no_visible_name_or_with_one_of_the_tables_marks(name):
    assert not NAME_POLICY.admits(name)


@pytest.mark.parametrize("name", ["Ann", "Persephone", "Ann (2)", "🐙", "李明", "Zoë", "?"])
def test_ordinary_names_may_enter(name):
    assert NAME_POLICY.admits(name)


def test_names_that_look_alike_in_one_table_get_a_part_of_their_keys():
    names = {"aaaa11": "Ann", "bbbb22": "\u0410nn", "cccc33": "Bo"}
    assert list(told_apart(names).values()) == ["Ann [aaaa]", "\u0410nn [bbbb]", "Bo"]
