"""Two at one keyboard: names in place of "you", and never a fleet that the other could see."""

from p2pfleet.start.plans import FriendPlan
from p2pfleet.ui.screen.widgets.grid import GridView
from tests.app.ui.driving import driving
from tests.support.duel import GUEST, HOST, SMALL


def no_ship_shows(keyboard):
    seas = keyboard.app.screen.query(GridView)
    glyphs = {keyboard.glyph(at, f"#{sea.id}")[1] for sea in seas for at in SMALL.squares()}
    return "■" not in glyphs and bool(seas or not set("■◆") & set(keyboard.text))


async def place(keyboard, name):
    await keyboard.until(f"Pass the keyboard to {name}")
    await keyboard.press("enter")  # one too many, from the fleet before
    assert keyboard.shows("Pass the keyboard")
    assert no_ship_shows(keyboard)
    await keyboard.press("space")
    await keyboard.until(f"{name}, place your fleet")
    await keyboard.press("enter")


async def test_no_fleet_shows_but_to_its_owner_and_a_hint_lies_on_the_grid_that_is_fired_at(home):
    def hinted(grid):
        return [at for at in SMALL.squares() if "*" in keyboard.glyph(at, grid)]

    async with driving(
        home, FriendPlan(SMALL, HOST, "Blue", hinted=frozenset({GUEST}))
    ) as keyboard:
        for name in "Red", "Blue":
            await place(keyboard, name)
        await keyboard.until("Red fires here")
        await keyboard.press("tab", "*")
        assert (no_ship_shows(keyboard), keyboard.shows("Hints for")) == (True, False)
        await keyboard.press("a", "1", "enter")
        await keyboard.until("Hints for Blue")
        assert (len(hinted("#ours")), hinted("#theirs")) == (5, [])
        await keyboard.press("a", "1", "enter")
        await keyboard.until("Red fires here")
        assert hinted("#ours") + hinted("#theirs") == []
