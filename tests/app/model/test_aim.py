"""Aiming and arranging, apart from any screen."""

from dataclasses import replace

import pytest

from p2pfleet.model.match.aim import Aim
from p2pfleet.model.match.draft import Draft
from p2pfleet.model.match.keyboard import keyboard_for
from p2pfleet.play.events import OpponentKind
from p2pfleet_protocol.game.fleet import ship_faults
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from tests.support.duel import HOST, Duel, squares
from tests.support.states import state_of


def typing(text, rules=CLASSIC, **fields):
    duel = Duel(rules, first=HOST).play(6)
    aim = Aim(keyboard_for(state_of(HOST, duel, **fields)), HOST)
    for key in text:
        {" ": aim.space, ",": aim.separate, "\n": aim.enter, "\b": aim.erase}.get(
            key, lambda key=key: aim.type(key)
        )()
    return aim


@pytest.mark.parametrize(
    "text",
    [
        "b7\n",
        "B 7\n",
        "b,7\n",
        "7b\n",
        "b07\n",
        "c3b7\n",
        "k1b7\n",
        "bb\b7\n",
        "brb 5\nb7\n",
        "b8\b7\n",
    ],
)
def test_a_typed_square_is_fired_however_it_is_spelled(text):
    assert typing(text).take() == squares("B7")


def test_a_first_tap_aims_even_where_the_cursor_starts():
    aim = typing("")
    assert (aim.armed, aim.complete) == (False, False)
    aim.click(aim.cursor, secondary=False)
    assert (aim.take(), aim.armed) == (None, True)
    aim.click(aim.cursor, secondary=False)
    assert aim.take() == squares("E5")


@pytest.mark.parametrize(
    ("text", "cause"), [("a11\n", "columns run"), ("k1\n", "rows run"), ("a\n", "no column")]
)
def test_a_mistyped_square_fires_nothing(text, cause):
    aim = typing(text)
    assert (aim.take(), cause in aim.problem) == (None, True)


@pytest.mark.parametrize(
    "text", ["a1 b2 c3 d4 e10\n", "a1, b 2, c3,d4, e10\n", "a1b2c3d4e10\n", "a1\nb2\nc3\nd4\ne10\n"]
)
def test_a_typed_salvo_fires_when_it_is_whole(text):
    assert typing(text[:-1], PRESETS["salvo"]).take() is None
    assert typing(text, PRESETS["salvo"]).take() == squares("A1 B2 C3 D4 E10")


def test_a_salvo_picked_by_cursor_is_marked_unmarked_and_then_confirmed():
    aim = typing("", replace(CLASSIC, shots=2))
    for square in squares("A1 A2 A1 A3 A4"):
        aim.point(square)
        aim.space()
    assert (aim.marks, aim.confirmed) == (list(squares("A2 A3")), None)
    assert "full" in aim.problem
    aim.enter()
    assert aim.take() == squares("A2 A3")


@pytest.mark.parametrize("text", ["a1 b2 c3 d4 \n", "a1 b2 c3 d4\n\n", "a1 b2 c3 d4 d4\n"])
def test_enter_on_the_last_mark_of_a_short_salvo_asks_for_more_and_unmarks_nothing(text):
    aim = typing(text, PRESETS["salvo"])
    assert (tuple(aim.marks), aim.take()) == (squares("A1 B2 C3 D4"), None)
    assert "mark one more" in aim.problem


@pytest.mark.parametrize("text", ["г4\n", "А1\n", "ы\n"])
def test_a_foreign_letter_fires_nothing_and_names_the_layout(text):
    aim = typing(text)
    assert ("keyboard layout" in aim.problem, aim.take()) == (True, None)


@pytest.mark.parametrize("shots", [1, 2])
@pytest.mark.parametrize(
    "text",
    ["brb 5", "brb5", "cb7", "back in a 5", "2nd 5", "i c 2", "gg ", "a1 is bad 2", "ok, b7"],
)
def test_words_typed_at_the_grid_fire_nothing(text, shots):
    aim = typing(text + "\n", replace(CLASSIC, shots=shots))
    assert (aim.take(), "not a square" in aim.problem) == (None, True)


@pytest.mark.parametrize(("shots", "text"), [(1, "b7\n"), (2, "b7 b8\n")])
def test_at_one_keyboard_enter_does_nothing_until_its_player_has_aimed(shots, text):
    rules = replace(CLASSIC, shots=shots)
    aim = typing("\n\n\n", rules, kind=OpponentKind.FRIEND)
    assert (aim.take(), aim.marks, "aim first" in aim.problem) == (None, [], True)
    aim = typing(text, rules, kind=OpponentKind.FRIEND)
    salvo = aim.take()
    assert len(salvo) == shots
    aim.move(1, 0)
    aim.remove_fired(salvo)  # the turn is over
    aim.enter()
    assert (aim.take(), aim.marks) == (None, [])


@pytest.mark.parametrize("preset", PRESETS)
def test_a_shuffle_keeps_the_ships_apart_as_the_advice_says(preset):
    apart, ships = replace(PRESETS[preset], touching=False), range(len(PRESETS[preset].ships))
    for fleet in (Draft(PRESETS[preset]).fleet for _ in range(20)):
        assert [fault for ship in ships for fault in ship_faults(apart, fleet, ship, ships)] == []


def test_ships_with_no_room_to_keep_apart_are_still_shuffled():
    assert Draft(replace(CLASSIC, rows=4, columns=4, ships=name_ships([3, 3, 2]))).faults() == {}


def test_a_ship_stays_on_the_grid_and_turns_only_where_it_fits():
    draft = Draft(replace(CLASSIC, rows=4, ships=name_ships([6])))
    draft.move(-99, 99)
    draft.turn()
    assert draft.held == squares("A5 A6 A7 A8 A9 A10")
