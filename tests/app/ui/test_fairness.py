"""Trying to cheat and checking a match, in the full screen and in plain mode."""

from functools import partial

import pytest

from p2pfleet.cheat.ways import Way
from p2pfleet.model.pages.cheat import WaysPage
from p2pfleet.model.pages.check import CheckPage
from tests.app.ui.driving import driving
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import squares
from tests.support.programs import run
from tests.support.records import json_of

LIE = VECTORS / "cheat-false-answer.fleet"


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_a_ship_is_moved_by_the_keys_and_the_whole_verdict_fits(home, size):
    async with driving(home, partial(WaysPage, way=Way.SWAP), size) as red:
        await red.reach("AttemptPage")
        await red.click_on("Lock my fleet")
        await red.until("Show the moved fleet")
        for key in "up", "down", "left", "right":
            if red.page.commands()[0].refusal:
                red.page.draft.fleet = red.page.attempt.fleet
                await red.press(key)
        await red.press("c")
        await red.until("Caught!")
        assert red.shows(red.page.footnote())
        assert all(words in red.text for words in ("Locked", "locked.", "Save the record"))


async def test_the_verdict_has_the_answer_at_the_top_and_the_lie_on_its_grid(home):
    async with driving(home, CheckPage) as red:
        await red.reach("CheckPage")
        red.app.focused.value = str(LIE)
        await red.press("enter")
        await red.reach("VerdictPage")
        assert red.lines[1].strip() == "Blue (guest) cheated: they gave a false answer."
        assert "!" in red.glyph(*squares("E3"), "#grid-1")
        await red.press("end")
        await red.until("The players")


def test_plain_mode_takes_typed_ships_and_waits_for_a_file_to_be_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = "overlap", "Cruiser A1 across, Destroyer C1 down", "Destroyer A2 down", "", "record"
    program = run("cheat", stdin="\n".join(lines) + "\n")
    (saved,) = tmp_path.glob("*.fleet")
    assert (program.code, f"The record is in {saved}" in program.out) == (0, True)
    assert f"Verdict: cheated. {json_of('verify', saved)[0]['summary']}" in program.out
