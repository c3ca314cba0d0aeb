"""The bookkeeping under `count` answers."""

from dataclasses import replace

import pytest

from p2pfleet.model.notepad import Guess, Notepad
from p2pfleet.start.plans import ResumePlan
from p2pfleet.store.notes import Notes, load_notes, notes_file, save_notes
from p2pfleet.ui.screen.palette import NIGHT
from p2pfleet.ui.screen.widgets.ledger import ledger
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.app.ui.driving import driving
from tests.app.ui.test_battle import fire_at, plan, to_battle
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares
from tests.support.states import state_of

RULES = replace(SMALL, shots=3, answers=Answers.COUNT)


@pytest.fixture
def table(tmp_path):
    """The guest starts. On turn 2 the host hits once, and on turn 4 sinks the Destroyer."""
    fleet = Fleet((squares("A1 A2 A3"), squares("C1 D1")))
    duel = Duel(RULES, first=GUEST, fleets={HOST: fleet, GUEST: fleet}, format=1)
    salvos = iter(map(squares, ["B1 B2 B3", "C1 C2 C3", "C2 C3 C4", "D1 D2 A1"]))
    duel.aim = lambda *_: next(salvos)
    return state_of(HOST, duel.play(14), record=tmp_path / "match.fleet")


@pytest.mark.parametrize(
    ("presses", "reason"),
    [
        ("C1", None),
        ("C1 C2 C2 C3 C3", None),
        ("C1 C1 C2 C2", None),
        ("C1 C2", "Salvo 1 had 1 hit, but you guess 2 ship squares."),
        ("C1 C2 C2 C2", None),
        ("C1 C1 C2 C2 C3 C3", "Salvo 1 had 1 hit, but your guesses leave room for 0."),
    ],
)
def test_only_guesses_that_cannot_fit_a_count_are_flagged(table, presses, reason):
    notepad = Notepad(table, HOST)
    for square in squares(presses):
        notepad.guess(square)
    assert list(notepad.contradictions().values()) == ([reason] if reason else [])


def test_two_at_one_keyboard_keep_their_own_guesses_and_other_notes_survive(table):
    save_notes(table.record, Notes(pencil={"Z99": "ship", "A4": "?"}, saw_leave=True))
    Notepad(table, HOST).guess(Square(2, 0))
    Notepad(table, GUEST).guess(Square(3, 3))
    assert Notepad(table, HOST).guesses == {Square(2, 0): Guess.SHIP}
    assert Notepad(table, GUEST).guesses == {Square(3, 3): Guess.SHIP}
    assert load_notes(table.record).saw_leave


def test_the_ledger_numbers_ones_own_salvos_names_what_sank_and_keeps_the_salvo_pointed_at(table):
    turns = table.audit.answers(GUEST)

    def words(width, **options):
        return ledger(RULES, turns, width, NIGHT, **options).plain.split()

    assert words(70, doubted=turns[:1]) == ["Salvo", "1!", "2", "Hits", "1", "2", "#Destroyer"]
    assert words(20) == ["Salvo", "2", "Hits", "2", "#Destroyer"]
    assert words(20, current=turns[0]) == ["Salvo", "1", "Hits", "1"]


async def test_guesses_show_on_the_grid_survive_a_resume_and_go_with_the_match(home):
    rules = replace(RULES, ships=name_ships([4, 4]), shots=4)
    async with driving(home, plan(rules)) as red:  # first, as two salvos can sink this fleet
        await to_battle(red)
        await fire_at(red, squares("A1 B2 C3 D4"))  # a diagonal crosses each ship exactly once
        assert (red.shows("Salvo 1 Hits 2"), red.shows("1 You fired")) == (True, True)
        assert red.glyph(Square(0, 0)) == "(1)"
        await red.press("*")
        await red.until("Hint, in %")
        assert (red.glyph(Square(0, 0)), red.glyph(Square(0, 1)).strip().isdecimal()) == (
            "(?)",
            True,
        )
        await red.press("*", "+")
        for square in squares("A1 B2 C3 C3"):
            await red.click(square, button=3)
        await red.until("Salvo 1 had 2 hits, but you guess 3 ship squares.")
        record = red.model.state.record
        await red.press("ctrl+q")
        await red.until(lambda: red.app.sittings.outcome)
    async with driving(home, ResumePlan(record.stem[:16])) as red:
        await red.until("Salvo 1! Hits 2")
        assert [red.glyph(square).strip(" ()") for square in squares("A1 C3")] == ["s1", "w1"]
        await red.press("ctrl+r", "y")
        await red.until(lambda: red.model.state.audit.over)
        assert not notes_file(record).exists()
