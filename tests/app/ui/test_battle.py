"""Matches against the computer on the full screen."""

from dataclasses import replace

import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.start.plans import PlayPlan
from p2pfleet.store.folder import Store
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Ship
from p2pfleet_protocol.game.squares import Square, square_name
from tests.app.ui.driving import driving
from tests.support.duel import GUEST, HOST, SMALL, squares


def plan(rules=SMALL, first=HOST):
    return PlayPlan(rules, first, Level.EASY)


async def to_battle(red):
    await red.reach("PlacingScreen")
    await red.press("enter")
    await red.reach("BattleScreen")
    await red.our_turn()


async def fire_at(red, salvo):
    turns = len(red.model.state.battle.turns)
    await red.press(*"".join(map(square_name, salvo)), "enter")
    await red.until(lambda: len(red.model.state.battle.turns) > turns)
    await red.our_turn()
    await red.pilot.pause()


def verdicts(home):
    return [audit(path.read_bytes()).verdict for path in Store(home).record_files()]


async def test_a_whole_match_and_a_rematch_by_keyboard(home):
    async with driving(home, plan(), fleet="A1 across, C1 across") as red:
        await red.reach("BattleScreen")
        await red.press("up", "left")
        for at in range(16):  # along each row and back
            if not await red.our_turn():
                break
            await red.press("enter", "down" if at % 4 == 3 else ["right", "left"][at // 4 % 2])
            await red.until(lambda at=at: len(red.model.state.knowledge(HOST).shot) > at)
        await red.reach("ResultScreen")
        await red.until(lambda: red.model.state.audit.over)
        table = red.model.state
        assert red.shows("You win" if table.audit.victor is HOST else "Computer (easy) wins")
        for ship_square in table.audit.revealed(GUEST).ship_at:
            assert red.glyph(ship_square)[1] in "■X#"
        await red.press("r")
        await red.reach("PlacingScreen")  # the fleet from the command line is known by now
        assert red.shows("1–0") or red.shows("0–1")
        assert red.shows("having lost the last match")
    assert sorted(verdicts(home)) == ["fair", "incomplete"]


@pytest.mark.parametrize("shots", [1, 4])
async def test_a_whole_match_by_mouse(home, shots):
    rules = replace(SMALL, shots=shots)
    async with driving(home, plan(rules)) as red:
        await red.reach("PlacingScreen")
        await red.pilot.click("Button")
        await red.reach("BattleScreen")
        while await red.our_turn():
            known = red.model.state.knowledge(HOST)
            salvo = tuple(known.unshot()[:shots])
            for square in salvo:
                await red.click(square)
            assert salvo[0] not in known.shot  # picking a square never fires it
            await (red.click(salvo[0]) if shots == 1 else red.pilot.click("#fire"))
            await red.until(lambda known=known, salvo=salvo: salvo[0] in known.shot)
        await red.reach("ResultScreen")
        await red.until(lambda: red.model.state.audit.over)
        await red.pilot.click("#replay")
        await red.reach("ReplayScreen")
    assert verdicts(home) == ["fair"]


@pytest.mark.parametrize("first", [HOST, GUEST])
async def test_two_keys_fire_the_first_shot(home, first):
    async with driving(home, plan(first=first)) as red:
        await red.reach("PlacingScreen")
        await red.press("enter", "enter")
        await red.until("You fired at B2")


async def test_ships_move_by_keyboard_and_mouse_and_a_bad_position_shows_at_once(home):
    async with driving(home, plan()) as red:
        await red.reach("PlacingScreen")
        screen, sea = red.app.screen, red.app.screen.query_one("#ours")
        for _ in range(2):
            if screen.draft.held[0].row != screen.draft.held[1].row:
                await red.press("space")
            await red.press(*["up", "left"] * 3, "tab")
        assert red.shows("The Cruiser overlaps the Destroyer at A1.")
        assert red.glyph(Square(0, 0), "#ours") == "!◆!"
        await red.press("enter")
        assert red.app.screen is screen
        await red.pilot.mouse_down(sea, sea.offset_of(Square(0, 2)))
        sea.post_message(sea.Dragged(Square(2, 3)))
        await red.pilot.mouse_up(sea, sea.offset_of(Square(2, 3)))
        assert screen.draft.held == squares("C2 C3 C4")
        await red.click(Square(2, 3), "#ours", button=3)
        await red.press("enter")
        await red.until(lambda: red.model.state.fleet)
        assert red.model.state.fleet.berths == (squares("A4 B4 C4"), squares("A1 A2"))


@pytest.mark.parametrize("preset", PRESETS)
async def test_everything_fits_at_80_by_24_and_each_square_shows_the_truth(home, preset):
    rules = PRESETS[preset]
    async with driving(home, plan(rules, GUEST)) as red:
        await to_battle(red)
        table = red.model.state
        await fire_at(red, rules.squares()[: table.battle.allowance])
        assert all(red.text.count(ship.name) >= 2 for ship in rules.ships)
        assert [red.shows(words) for words in ("Your turn", "? help", "fired at", "more")] == [
            True
        ] * 3 + [False]
        shot = table.knowledge(GUEST).shot
        for square in rules.squares():
            expected = [["·", "○"], ["■", "X#"]][square in table.fleet.ship_at][square in shot]
            assert red.glyph(square, "#ours")[1] in expected
        assert red.glyph(table.knowledge(GUEST).history[-1][0][0], "#ours")[::2] == "()"


async def test_dead_water_is_marked_and_a_repeated_shot_costs_nothing(home):
    rules = replace(SMALL, ships=name_ships([4, 4]), touching=False)
    async with driving(home, plan(rules)) as red:
        await to_battle(red)
        known = red.model.state.knowledge(HOST)
        for square in squares("A1 D4"):  # two such ships leave one of these corners taken
            if not known.hits:
                await fire_at(red, [square])
        assert red.glyph(Square(1, 1) if known.results[Square(0, 0)].hit else Square(2, 2)) == " ~ "
        turns = len(red.model.state.battle.turns)
        await red.press("enter")
        assert (red.shows("was shot before"), len(red.model.state.battle.turns)) == (True, turns)


async def test_hiding_the_fleet_hides_it_and_a_hint_shows_chances(home):
    async with driving(home, plan(CLASSIC)) as red:
        await to_battle(red)
        await red.press("tab", "*")
        assert {red.glyph(square, "#ours") for square in CLASSIC.squares()} == {" · "}
        await red.until(lambda: red.glyph(Square(0, 0)) == " 8 ")


async def test_a_large_grid_scrolls_with_its_labels_and_squares_grow_with_the_terminal(home):
    async with driving(home, plan(replace(SMALL, rows=26, columns=26))) as red:
        await to_battle(red)
        assert " 8  9 10 11 12 13 14 15 16 17 " in red.lines[2]  # round the cursor, on M13
        await red.press(*"z26")
        assert red.glyph(Square(25, 25)) == "[·]"
        assert ("25 26" in red.lines[2], red.shows("Z ·"), red.shows("more ← ↑")) == (True,) * 3
        await red.pilot.resize_terminal(280, 64)
        await red.until(lambda: red.app.screen.query_one("#theirs").tile_size == (5, 2))


async def test_too_small_a_terminal_gets_a_message_and_loses_nothing(home):
    async with driving(home, plan()) as red:
        await to_battle(red)
        await red.press(*"d4")
        await red.pilot.resize_terminal(60, 15)
        await red.until("at least 80×24")
        await red.press("enter")
        await red.pilot.resize_terminal(80, 24)
        await red.until("Your turn ▸ D4")
        assert red.model.state.battle.turns == []


async def test_resigning_asks_first_and_the_bell_ends_only_a_long_wait(home, monkeypatch):
    async with driving(home, plan(), fleet="random") as red:
        await red.reach("BattleScreen")
        await red.our_turn()
        rings = []
        monkeypatch.setattr("p2pfleet.model.interactive.LONG_WAIT", 1e9)
        red.model.alert = lambda: rings.append(True)
        await fire_at(red, squares("A1"))
        assert rings == []
        monkeypatch.setattr("p2pfleet.model.interactive.LONG_WAIT", 0)
        await fire_at(red, squares("A2"))
        assert rings == [True]
        await red.press("ctrl+r", "enter")
        assert not red.model.state.resigning
        await red.press("ctrl+r", "y")
        await red.until("Computer (easy) wins by resignation")


@pytest.mark.parametrize("name", ["[/x][bold]", "漢" * 24, "مرحبا שלום"])
async def test_awkward_names_stay_text_on_every_screen_of_a_match(home, name, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    rules = replace(SMALL, ships=(Ship(name, 1),))

    def intact():
        strips = red.strips
        return name[:6] in red.text and {strip.cell_length for strip in strips} == {80}

    async with driving(home, plan(rules), name=name) as red:
        await red.reach("PlacingScreen")
        assert intact()
        await to_battle(red)
        assert intact()
        assert "vs Computer (easy)" in red.lines[0]
        for keys, screen in (
            (["?"], "Help"),
            (["escape", "ctrl+r", "y"], "Result"),
            (["v"], "Replay"),
        ):
            await red.press(*keys)
            await red.reach(f"{screen}Screen")
            assert intact() or screen == "Help"
