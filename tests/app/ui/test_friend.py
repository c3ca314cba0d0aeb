"""Two at one keyboard: names in place of "you", and never a fleet that the other could see."""

from dataclasses import replace

from p2pfleet.start.plans import FriendPlan, ResumePlan
from p2pfleet.ui.screen.widgets.grid import GridView
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.squares import square_name
from tests.app.ui.driving import driving
from tests.support.duel import GUEST, HOST, SMALL, squares


def no_ship_shows(keyboard):
    seas = keyboard.app.screen.query(GridView)
    glyphs = {keyboard.glyph(at, f"#{sea.id}")[1] for sea in seas for at in SMALL.squares()}
    return "■" not in glyphs and (seas or not set("■◆") & set(keyboard.text))


async def place(keyboard, name):
    await keyboard.until(f"Pass the keyboard to {name}")
    await keyboard.press("enter")  # one too many, from the fleet before
    assert keyboard.shows("Pass the keyboard")
    assert no_ship_shows(keyboard)
    await keyboard.press("space")
    await keyboard.until(f"{name}, place your fleet")
    fleet = keyboard.model.draft.fleet
    await keyboard.press("enter")
    return fleet


async def test_a_whole_match_left_twice_and_resumed_then_a_rematch(home):
    async with driving(home, FriendPlan(SMALL, HOST, "Blue")) as keyboard:
        fleets = {HOST: await place(keyboard, "Red")}
        await keyboard.until("Pass the keyboard to Blue")
        match = keyboard.model.state.audit.match.hex()[:16]
        await keyboard.press("ctrl+q")
        await keyboard.until(lambda: keyboard.app.sittings.outcome)
    async with driving(home, ResumePlan(match)) as keyboard:
        fleets[GUEST] = await place(keyboard, "Blue")
        await keyboard.until("Red's turn")
        assert no_ship_shows(keyboard)
        await keyboard.press(*square_name(fleets[GUEST].berths[0][0]), "enter")
        await keyboard.until("Blue's turn")
        await keyboard.press("ctrl+q")
        await keyboard.until(lambda: keyboard.app.sittings.outcome)
    async with driving(home, ResumePlan(match)) as keyboard:
        await keyboard.until("Blue's turn")
        await keyboard.press("tab", "*")
        assert no_ship_shows(keyboard)
        assert (keyboard.shows("Red fired at"), keyboard.shows("You")) == (True, False)
        for blues, reds in zip(fleets[HOST].ship_at, list(fleets[GUEST].ship_at)[1:], strict=False):
            for name, square in ("Blue", blues), ("Red", reds):
                await keyboard.until(f"{name}'s turn")
                await keyboard.press(*square_name(square), "enter")
        await keyboard.reach("ResultScreen")
        await keyboard.until("Red wins in 5 shots")
        await keyboard.until("Red 1–0 Blue")
        await keyboard.pilot.click("#rematch")
        await keyboard.until("Pass the keyboard to Red")
        assert no_ship_shows(keyboard)


async def test_enter_twice_fires_once_and_a_hint_shows_only_for_its_player(home):
    plan = FriendPlan(SMALL, HOST, "Blue", hinted=frozenset({GUEST}))

    def percentages(grid):
        return [at for at in SMALL.squares() if keyboard.glyph(at, grid).strip(" []").isdecimal()]

    async with driving(home, plan, fleet="random") as keyboard:
        await place(keyboard, "Blue")
        await keyboard.until("Red fires here")
        await keyboard.press("*")
        assert (keyboard.model.hinting, keyboard.shows("Hint for")) == (False, False)
        await keyboard.press("a", "1", "enter")
        await keyboard.until("Hint for Blue")
        await keyboard.press("enter")
        await keyboard.until("Blue, aim first")
        assert (len(keyboard.model.state.audit.turns), keyboard.shows("Blue fires here")) == (
            1,
            True,
        )
        assert (len(percentages("#ours")), percentages("#theirs")) == (SMALL.area, [])
        await keyboard.press("a", "1", "enter")
        await keyboard.until("Red fires here")
        assert percentages("#ours") + percentages("#theirs") == []


async def test_keys_typed_between_turns_go_to_the_next_player_who_may_resign(home):
    rules = replace(SMALL, ships=name_ships([4]))
    async with driving(home, FriendPlan(rules, HOST, "Blue"), fleet="random") as keyboard:
        await place(keyboard, "Blue")
        await keyboard.until("Red's turn")
        screen = keyboard.app.screen
        for square in "a1", "b2", "c3":  # with no pause in which a turn could pass
            for character in square:
                screen.take_character(character)
            screen.action_fire()
        await keyboard.until("Red fired at C3")
        turns = keyboard.model.state.audit.turns
        assert [(turn.by, turn.salvo) for turn in turns[:2]] == [
            (HOST, squares("A1")),
            (GUEST, squares("B2")),
        ]
        await keyboard.until("Blue's turn")
        await keyboard.press("ctrl+r")
        await keyboard.until("Blue, resign?")
        await keyboard.press("y")
        await keyboard.until("Red wins by resignation")
