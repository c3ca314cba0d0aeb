"""Matches against the computer on the full screen."""

from dataclasses import replace

import pytest

from p2pfleet.store.folder import Store
from p2pfleet.ui.screen.palette import NIGHT
from p2pfleet.ui.screen.widgets.ledger import ledger
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Answers, Ship
from p2pfleet_protocol.game.squares import Square
from tests.app.ui.driving import driving, fire_at, plan, to_battle
from tests.support.duel import GUEST, HOST, SMALL, squares
from tests.support.states import two_counted_salvos
from tests.support.sweeps import sampled


def verdicts(home):
    return [audit(path.read_bytes()).verdict for path in Store(home).record_files()]


async def test_a_whole_match_and_a_rematch_by_keyboard(home):
    async with driving(home, plan(), fleet="A1 across, C1 across") as red:
        await red.reach("BattlePage")
        await red.press("up", "left")
        for at in range(16):  # along each row and back
            if not await red.our_turn():
                break
            await red.press("enter", "down" if at % 4 == 3 else ["right", "left"][at // 4 % 2])
            await red.until(lambda at=at: len(red.state.knowledge(HOST).shot) > at)
        await red.reach("ResultPage")
        await red.until(lambda: red.state.audit.over)
        table = red.state
        assert red.shows("You win" if table.audit.victor is HOST else "Computer (easy) wins")
        for ship_square in table.audit.revealed(GUEST).ship_at:
            assert red.glyph(ship_square)[1] in "■X#"
        await red.press("r")
        await red.reach("PlacingPage")  # the fleet from the command line is known by now
        assert red.shows("1–0") or red.shows("0–1")
        assert red.shows("having lost the last match")
    assert sorted(verdicts(home)) == ["fair", "incomplete"]


@pytest.mark.parametrize("shots", [1, 4])
async def test_a_whole_match_by_mouse(home, shots):
    rules = replace(SMALL, shots=shots)
    async with driving(home, plan(rules)) as red:
        await red.reach("PlacingPage")
        await red.pilot.click("Button")
        await red.reach("BattlePage")
        while await red.our_turn():
            known = red.state.knowledge(HOST)
            salvo = tuple(known.unshot()[:shots])
            for square in salvo:
                await red.click(square)
            assert salvo[0] not in known.shot  # picking a square never fires it
            await (red.click(salvo[0]) if shots == 1 else red.pilot.click("#fire"))
            await red.until(lambda known=known, salvo=salvo: salvo[0] in known.shot)
        await red.reach("ResultPage")
        await red.until(lambda: red.state.audit.over)
        await red.pilot.click("#replay")
        await red.reach("ReplayPage")
    assert verdicts(home) == ["fair"]


@pytest.mark.parametrize("first", [HOST, GUEST])
async def test_two_keys_fire_the_first_shot(home, first):
    async with driving(home, plan(first=first)) as red:
        await red.reach("PlacingPage")
        await red.press("enter", "enter")
        await red.until("You fired at B2")


async def test_ships_move_by_keyboard_and_mouse_and_a_bad_position_shows_at_once(home):
    async with driving(home, plan()) as red:
        await red.reach("PlacingPage")
        screen, sea = red.app.screen, red.app.screen.query_one("#ours")
        for _ in range(2):
            if red.player.draft.held[0].row != red.player.draft.held[1].row:
                await red.press("space")
            await red.press(*["up", "left"] * 3, "tab")
        assert red.shows("The Cruiser overlaps the Destroyer at A1.")
        assert red.glyph(Square(0, 0), "#ours") == "!◆!"
        await red.press("enter")
        assert red.app.screen is screen
        await red.pilot.mouse_down(sea, sea.offset_of(Square(0, 2)))
        sea.post_message(sea.Dragged(Square(2, 3)))
        await red.pilot.mouse_up(sea, sea.offset_of(Square(2, 3)))
        assert red.player.draft.held == squares("C2 C3 C4")
        await red.click(Square(2, 3), "#ours", button=3)
        await red.press("enter")
        await red.until(lambda: red.state.fleet)
        assert red.state.fleet.berths == (squares("A4 B4 C4"), squares("A1 A2"))


@pytest.mark.parametrize("preset", sampled(PRESETS, "classic", "salvo-advanced", "russian"))
async def test_everything_fits_at_80_by_24_and_each_square_shows_the_truth(home, preset):
    rules = PRESETS[preset]
    async with driving(home, plan(rules, GUEST)) as red:
        await to_battle(red)
        table = red.state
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
        assert red.state.battle.turns == []


async def test_a_question_takes_enter_for_no_and_y_for_yes(home):
    async with driving(home, plan(), fleet="random") as red:
        await red.until("Your turn")
        await red.press("ctrl+r")
        await red.until("Resign?")
        await red.press("enter")
        assert not (red.navigation.asking)
        assert not (red.state.resigning)
        await red.press("ctrl+r", "y")
        await red.until("Computer (easy) wins by resignation")


async def test_the_ledger_and_the_guesses_are_drawn(home):
    rules = replace(SMALL, ships=name_ships([4, 4]), shots=4, answers=Answers.COUNT)
    async with driving(home, plan(rules)) as red:  # first, as two salvos can sink this fleet
        await to_battle(red)
        await fire_at(red, squares("A1 B2 C3 D4"))  # a diagonal crosses each ship exactly once
        assert (red.shows("Salvo 1 Hits 2"), red.glyph(Square(0, 0))) == (True, "(1)")
        await red.press("*")
        await red.until("Hint, in %")
        assert red.glyph(Square(0, 0)) == "(?)"
        await red.press("*", "+")
        for square in squares("A1 B2 C3 C3"):
            await red.click(square, button=3)
        await red.until("Salvo 1! Hits 2")
        assert [red.glyph(square).strip(" ()[]") for square in squares("A1 C3")] == ["s1", "w1"]


def test_the_ledger_names_what_sank_and_keeps_the_salvo_that_is_pointed_at():
    state = two_counted_salvos()
    turns = state.audit.answers(GUEST)

    def words(width, **options):
        return ledger(state.rules, turns, width, NIGHT, **options).plain.split()

    assert words(70, doubted=turns[:1]) == ["Salvo", "1!", "2", "Hits", "1", "2", "#Destroyer"]
    assert words(20) == ["Salvo", "2", "Hits", "2", "#Destroyer"]
    assert words(20, current=turns[0]) == ["Salvo", "1", "Hits", "1"]


@pytest.mark.parametrize("name", ["[/x][bold]", "漢" * 24, "مرحبا שלום"])
async def test_awkward_names_stay_text_on_every_screen_of_a_match(home, name, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    rules = replace(SMALL, ships=(Ship(name, 1),))

    def intact():
        strips = red.strips
        return name[:6] in red.text and {strip.cell_length for strip in strips} == {80}

    async with driving(home, plan(rules), name=name) as red:
        await red.reach("PlacingPage")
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
            await red.reach(f"{screen}Page")
            assert intact() or screen == "Help"
