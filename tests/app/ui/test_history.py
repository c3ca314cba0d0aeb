"""The history and the replay."""

import os
import shutil
from dataclasses import replace

import pytest

from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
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
    (home / "computer").mkdir()
    (home / "computer" / "identity.key").write_bytes(KEYS[GUEST].private_bytes_raw())
    for at, match in enumerate([("D3 D4", hard), ("A4 B1 D3 D4", easy), ("A4 D3 D4", easy)], 1):
        (path := records / f"{at}-host.fleet").write_bytes(won_with(*match, at))
        os.utime(path, (at * 1e6,) * 2)
    async with driving(home) as red:
        await red.choose("History")
        await red.until("won 3, lost 0")
        await red.press("right")
        await red.until("% of your first 2 shots wasted against Computer (easy)")
        assert red.shows("Computer (easy) custom 4x4 2-0 3.5 3")
        assert red.shows("Computer (hard) custom 4x4 1-0 2.0 2")
        await red.press("down")
        await red.until("% of your first 2 shots wasted against Computer (hard)")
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
    assert [line.rstrip() for line in trend_chart([3, 10], 6, 2, NIGHT).plain.splitlines()] == [
        "  10 ┤       ████",
        "     │ ▅▅▅▅  ████",
        "   0 └────────────",
        "        3     10",
    ]


async def test_the_replay_opens_with_the_viewers_costliest_shots_each_a_key_away(home, records):
    # After the hit on D3, a shot that is not beside it has no chance at all.
    model = ReplayModel(audit(won_with("A4 D3 B2 D4", "Blue")), home)
    async with driving(home, lambda navigator: ReplayPage(navigator, model)) as red:
        await red.until("1 Shot 3: B2 cost 1 shot")
        assert red.shows("check that a ship has room there")
        await red.press("end")
        assert red.shows("You took 4 shots; par is about")
        await red.press("1")
        assert red.shows("Red fired at B2: miss. No ship could be at B2. It cost 1 shot")
        assert red.shows("Shot 3 of 4")
        # The ship goes on to one of three sides, and D4 does not give itself away.
        beside = squares("C3 D2 D4")

        def shown():
            return sorted(red.glyph(square, "#guest").strip(" []") for square in beside)

        await red.until(lambda: shown() == ["33", "33", "◆"])
        await red.press("s")
        assert red.shows("Blue's fleet")
        assert "33" not in red.glyph(beside[2], "#guest")

        await red.press("t")
        assert red.shows("Blue's waters")
        assert red.shows("Where would you fire instead?")
        await red.press("down", "right", "enter")
        assert red.shows("C3 would have cost nothing; B2 cost 1 shot.")
        await red.press("a", "1", "enter")
        assert red.shows("A1 would have cost 1 shot")
        await red.click(Square(0, 3), "#guest")
        assert red.shows("A4 was shot before.")
        await red.press("escape")
        assert red.shows("Red fired at B2")


async def test_history_leads_to_a_replay_that_steps_plays_and_jumps_to_the_lie(home, records):
    shutil.copy(VECTORS / "cheat-false-answer.fleet", records / "aa-host.fleet")
    async with driving(home) as red:
        await red.choose("History")
        await red.until("Blue classic won by forfeit")
        await red.press("enter")
        await red.reach("ReplayPage")
        await red.press("right", "right", "left")
        await red.until("Red fired at J10: miss. It cost")
        assert [red.glyph(Square(9, 9), sea) for sea in ("#guest", "#host")] == ["(○)", " · "]
        await red.press("space")
        await red.until(lambda: red.app.screen.model.position > 1)
        await red.press("l")
        assert red.shows("Turn 11")
        assert red.shows('answered "miss" at E3')
        assert red.glyph(Square(4, 2), "#guest") == "!·!"
        await red.press("end")
        await red.until("The other side cheated")
