"""The bookkeeping under `count` answers."""

from dataclasses import replace

import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.model.match.notepad import Guess, Notepad
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.start.plans import PlayPlan, ResumePlan
from p2pfleet.store.notes import Notes, load_notes, notes_file, save_notes
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.app.model.person import at
from tests.support.duel import GUEST, HOST, SMALL, squares
from tests.support.states import two_counted_salvos


@pytest.fixture
def table(tmp_path):
    return two_counted_salvos(record=tmp_path / "match.fleet")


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


async def test_guesses_survive_a_resume_and_go_with_the_match(home):
    rules = replace(SMALL, ships=name_ships([4, 4]), shots=4, answers=Answers.COUNT)
    async with at(home, PlayPlan(rules, HOST, Level.EASY), fleet="random") as red:
        await red.fire("a1 b2 c3 d4")  # a diagonal crosses each ship exactly once
        await red.our_turn()
        red.type("a1+b2+c3++d4+")
        assert red.page.prompt_line().text == "Salvo 1 had 2 hits, but you guess 3 ship squares."
        record = red.state.record
    async with at(home, ResumePlan(record.stem[:16])) as red:
        page = await red.reach(BattlePage)
        labels = page.with_aim(page.shots(GUEST)).labels
        assert [labels[square] for square in squares("A1 C3")] == ["s1", "w1"]
        red.press("resign", answer=True)
        await red.until(lambda: red.state.audit.over)
        assert not notes_file(record).exists()
