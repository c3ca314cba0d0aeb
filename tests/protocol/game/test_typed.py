"""What players type."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2pfleet.wording import fleet_sentence
from p2pfleet_protocol.game import typed
from p2pfleet_protocol.game.answers import MISS, Answer
from p2pfleet_protocol.game.errors import GameError, IllegalName, IllegalSalvo, Unreadable
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.names import UNSAFE
from p2pfleet_protocol.game.presets import CLASSIC
from tests.support.duel import random_rules, squares


@pytest.mark.parametrize(
    "text",
    [
        "B7",
        "b7",
        "B-7",
        "b 7",
        "B,7",
        "7b",
        "B07",
        " b7\r\n",
        "B–7",
        "Ｂ７",
        "(b, 7)",
        "b7.",
        "\u200eB7\u200b",
        "B٧",
    ],
)
def test_every_spelling_of_a_square_is_the_same(text):
    assert typed.parse_square(CLASSIC, text) == (1, 6)


def test_a10_is_never_a1():
    assert typed.parse_square(CLASSIC, "A10") == (0, 9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A0", "A0 is off the grid: columns run from 1 to 10"),
        ("A11", "columns run from 1 to 10"),
        ("K1", "rows run from A to J"),
        ("A", "no column"),
        ("7", "no row"),
        ("", "No square"),
        ("AA1", '"AA" is neither a row'),
        ("А1", '"А" is Cyrillic, not Latin: switch your keyboard layout'),
        ("г4", '"г" is Cyrillic'),
        ("4β", '"β" is Greek'),
        ("ש1", "Hebrew"),
        ("あ1", "not a Latin letter: switch your keyboard layout"),
        ("adiós", "neither a row"),
        ("Bé", "keyboard layout, digits may need Shift"),
        ("a1 b2", "2 squares"),
        ("a" * 1001, "limit of 1,000"),
    ],
)
def test_a_bad_square_gets_a_message_that_names_the_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        typed.parse_square(CLASSIC, text)


@pytest.mark.parametrize("text", ["a1 b2, C-3; d 4 e5", "a1b2c3d4e5", "1a,2b,c,3,4 d,E05,"])
def test_a_salvo_pairs_letters_and_numbers_left_to_right(text):
    assert typed.parse_salvo(Knowledge(CLASSIC), 5, text) == squares("A1 B2 C3 D4 E5")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a1 b2 c", "Row C has no column"),
        ("a1 b2", "takes 3 squares, not 2"),
        ("a1 b2 c3 d4", "takes 3 squares, not 4"),
        ("a1 b2 A-1", "A1 is in the salvo twice"),
        ("a1 b2 j10", "J10 was shot before"),
    ],
)
def test_one_fault_refuses_the_whole_salvo(text, cause):
    known = Knowledge(CLASSIC)
    known.record(squares("J10"), Answer(0, (MISS,), ()))
    with pytest.raises((Unreadable, IllegalSalvo), match=cause):
        typed.parse_salvo(known, 3, text)


@pytest.mark.parametrize("seed", range(20))
def test_ships_read_back_as_they_are_printed(seed):
    rules = random_rules(Random(seed))
    for text in (typed.ships_text(rules.ships), fleet_sentence(rules)):
        assert typed.parse_ships(text) == rules.ships


@pytest.mark.parametrize("text", ["8x12", "8 X 12", "8×12", " 8 by 12", "8,12", "8х12"])
def test_a_grid_is_rows_first(text):
    assert typed.parse_grid(text) == (8, 12)


def test_ships_given_by_length_get_names_of_their_own():
    assert typed.parse_ships("5, 4,3 3;2,") == CLASSIC.ships
    names = [ship.name for ship in typed.parse_ships("5,carrier:2,5,Patrol boat : 1")]
    assert names == ["Carrier 2", "carrier", "Carrier 3", "Patrol boat"]


@pytest.mark.parametrize("name", ["Zoë", "李雷", "می\u200cخواهم", "[/x]", "x" * 24])
def test_a_name_may_be_in_any_script(name):
    assert typed.parse_name(f" {name} ") == name


@pytest.mark.parametrize("name", ["", "  ", "x" * 25, "a\x1b[31m", "a\u202eb", "a\x9b", "\udcff"])
def test_a_name_that_could_disturb_a_screen_is_refused(name):
    with pytest.raises(IllegalName):
        typed.parse_name(name)


@given(st.text() | st.text("abj019 ,;-:x\x1b²½", max_size=30))
def test_any_text_is_read_or_refused_with_a_safe_message(text):
    for parse in (typed.parse_grid, typed.parse_ships, typed.parse_shots, typed.parse_name):
        assert not UNSAFE.search(message_of(parse, text))
    for parse in (typed.parse_squares, typed.parse_fleet):
        assert not UNSAFE.search(message_of(parse, CLASSIC, text))


def message_of(parse, *arguments):
    try:
        parse(*arguments)
    except GameError as error:
        return str(error)
    return ""
