"""The history and the replay."""

import os
import shutil
from dataclasses import replace

import pytest

from p2pfleet.ui.screen.palette import NIGHT
from p2pfleet.ui.screen.screens.history import trend_chart
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.squares import Square
from tests.app.ui.driving import driving
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, KEYS, SMALL, Duel, squares

ONE_SHIP = replace(SMALL, ships=name_ships([2]))


def won_with(shots, opponent, seed=0):
    """Red's ship is on A1 and A2, the other on D3 and D4; the opponent fires along the bottom."""
    fleets = {HOST: Fleet((squares("A1 A2"),)), GUEST: Fleet((squares("D3 D4"),))}
    duel = Duel(ONE_SHIP, seed, first=HOST, fleets=fleets, names={HOST: "Red", GUEST: opponent})
    replies = squares("D1 D2 D3 D4 C1 C2")
    salvos = (square for pair in zip(squares(shots), replies, strict=False) for square in pair)
    duel.aim = lambda *_: (next(salvos),)
    return duel.play().record


@pytest.fixture
def records(home):
    (home / "records").mkdir(parents=True)
    (home / "identity.key").write_bytes(KEYS[HOST].private_bytes_raw())
    return home / "records"


async def test_history_shows_each_level_its_trend_and_the_habits(home, records):
    easy, hard = "Computer (easy)", "Computer (hard)"
    for at, match in enumerate([("D3 D4", hard), ("A4 B1 D3 D4", easy), ("A4 D3 D4", easy)], 1):
        (path := records / f"{at}-host.fleet").write_bytes(won_with(*match, at))
        os.utime(path, (at * 1e6,) * 2)
    async with driving(home) as red:
        await red.choose("History")
        await red.until("won 3, lost 0")
        await red.press("right")
        await red.until("Your accuracy against Computer (easy)")
        assert red.shows("Computer (easy) custom 4x4 2-0 3.5 3")
        assert red.shows("Computer (hard) custom 4x4 1-0 2.0 2")
        await red.press("down")
        await red.until("Your accuracy against Computer (hard)")
        await red.press("right")
        await red.until("Where you put ships: most often A1 (3), A2 (3)")
        assert [red.glyph(square, "#map-0") for square in squares("A2 A3")] == [" 3 ", " · "]
        assert [red.glyph(square, "#map-1") for square in squares("A4 B1")] == [" 2 ", " 1 "]


async def test_an_empty_history_says_what_each_page_waits_for(home):
    async with driving(home) as red:
        await red.choose("History")
        for words in ("No match has been played", "No opponent yet", "After three finished"):
            await red.until(words)
            await red.press("enter", "down", "right")


def test_the_bars_of_the_trend_are_to_scale():
    assert [line.rstrip() for line in trend_chart([0.5, 0.8], 6, 2, NIGHT).plain.splitlines()] == [
        " 80% ┤       ████",
        "     │ ▄▄▄▄  ████",
        " 40% └────────────",
        "       50%   80%",
    ]


async def test_the_replay_opens_with_the_viewers_costliest_shots_each_a_key_away(home, records):
    # After the hit on D3, a shot that is not beside it has no chance at all.
    async with driving(home, audit(won_with("A4 D3 B2 D4", "Blue"))) as red:
        await red.until("Your costliest shots")
        assert red.shows("1 Turn 5: B2 had a chance of 0%")
        assert red.shows("2 Turn 1: A4 had a chance of 8%")
        await red.press("1")
        assert red.shows("Red fired at B2: miss. Its chance was 0%; the best was 33%")
        beside = [red.glyph(square, "#guest") for square in squares("C3 D2 D4")]
        assert sum("◆" in glyph for glyph in beside) == 1
        await red.press("2")
        assert red.shows("Turn 1 of 7")


async def test_history_leads_to_a_replay_that_steps_plays_and_jumps_to_the_lie(home, records):
    shutil.copy(VECTORS / "cheat-false-answer.fleet", records / "aa-host.fleet")
    async with driving(home) as red:
        await red.choose("History")
        await red.until("Blue classic won cheated")
        await red.press("enter")
        await red.reach("ReplayScreen")
        await red.press("right", "right", "left")
        await red.until("Red fired at J10: miss. Its chance was 8%")
        assert [red.glyph(Square(9, 9), sea) for sea in ("#guest", "#host")] == ["(○)", " · "]
        await red.press("space")
        await red.until(lambda: red.app.screen.position > 1)
        await red.press("l")
        assert red.shows("Turn 11")
        assert red.shows('answered "miss" at E3')
        assert red.glyph(Square(4, 2), "#guest") == "!·!"
        await red.until("Red: accuracy")
