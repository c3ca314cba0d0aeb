"""The menu and the screens that it leads to."""

import secrets
import shutil
from dataclasses import replace

from p2pfleet.net.addresses import parse_address
from p2pfleet.play.controls import Wish
from p2pfleet.play.events import Seated
from p2pfleet.play.table import Table
from p2pfleet.start.plans import HostPlan, JoinPlan
from p2pfleet.store.folder import Store
from p2pfleet.ui.screen.screens.result import ResultScreen
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, SMALL
from tests.ui.driving import driving


async def test_rules_are_described_adjusted_and_remembered_with_the_name(home):
    async with driving(home, name=None) as red:
        await red.press("enter")
        await red.reach("PlayScreen")
        await red.press("left")
        assert red.shows("‹ russian ›")
        assert red.shows("Ships may not touch")
        await red.press("down", *"3x3")
        assert red.shows("4 to 26 rows")
        await red.press("enter", "ctrl+u", *"12x9", *["up"] * 4, *"Zoë", "enter")
        await red.reach("PlacingScreen")
        assert red.shows("Zoë vs Computer (medium) · custom 12x9")
    async with driving(home, name=None) as red:
        await red.press("2")
        await red.reach("HostScreen")
        assert [red.shows(words) for words in ("Zoë", "12x9", "‹ custom ›", "keep apart")] == [
            True
        ] * 4


async def test_every_screen_of_the_menu_has_help_and_a_way_back(home):
    async with driving(home) as red:
        for key, screen in enumerate(["Play", "Host", "Join", "Resume", "History"], 1):
            await red.press(str(key))
            await red.reach(f"{screen}Screen")
            await red.press("?")
            await red.reach("HelpScreen")
            assert red.shows("ctrl+q quit")
            await red.press("left")
            await red.until("salted hash")
            await red.press("escape", "escape")
            await red.reach("MenuScreen")


async def test_the_menu_and_the_bar_of_keys_take_clicks(home):
    async with driving(home) as red:
        await red.click_on("Host a game")
        await red.reach("HostScreen")
        await red.click_on("esc back")
        await red.reach("MenuScreen")


async def test_leaving_keeps_the_match_to_resume_or_discard(home):
    async with driving(home) as red:
        await red.press("1", "enter")
        await red.reach("PlacingScreen")
        await red.press("enter", "enter")
        await red.until("You fired at E5")
        for keys, then in ((["enter"], "You fired at E5"), (["d", "y"], "no unfinished match")):
            await red.press("escape", "y")
            await red.until("The match is kept")
            await red.press("4")
            await red.until("vs Computer (medium), classic")
            await red.press(*keys)
            await red.until(then)
    assert len(Store(home).record_files()) == 1


async def test_a_guest_picks_a_game_retypes_a_wrong_code_chats_and_leaves(home):
    name = f"[b]{secrets.token_hex(4)}"
    async with driving(home / "red", HostPlan(SMALL, HOST, "204718", 0), name=name) as red:
        await red.until("--code 204-718")
        async with driving(home / "blue", name="Blue") as blue:
            await blue.press("3")
            await blue.until(name)
            games = blue.app.screen.query_one("OptionList")
            games.highlighted = [game.listing.name for game in blue.app.screen._games].index(name)
            await blue.press("enter", *"204717", "enter")
            await blue.until("That code is wrong")
            await red.until("1 try with a wrong code")
            await blue.press(*"204 718", "enter")
            await blue.reach("PlacingScreen")
            await blue.press("/", *"[/x] rs?", "enter", "enter")
            await red.until("Blue: [/x] rs?")
            await red.until("Blue is ready")
            assert red.shows("You have not met this key before")
            assert red.shows("● connected")
            await blue.reach("BattleScreen")
            await blue.press("escape", "y")
            await red.until("they left")


async def test_a_join_from_the_command_line_that_fails_ends_the_program_with_the_reason(home):
    async with driving(home, JoinPlan((("127.0.0.1", 9),)), timeout=0.3) as blue:
        await blue.until(lambda: blue.app.outcome)
    assert "127.0.0.1, UDP port 9" in blue.app.outcome.failure.sentence


async def test_history_leads_to_a_replay_that_steps_plays_and_jumps_to_the_lie(home):
    (home / "records").mkdir(parents=True)
    shutil.copy(VECTORS / "cheat-false-answer.fleet", home / "records" / "aa-host.fleet")
    async with driving(home) as red:
        await red.press("5")
        await red.until("Blue classic won cheated")
        await red.press("enter")
        await red.reach("ReplayScreen")
        await red.press("right", "right", "left")
        await red.until("Red fired at J10: miss. Its chance was 8%")
        assert (red.glyph(Square(9, 9), "#guest"), red.glyph(Square(9, 9), "#host")) == (
            "(○)",
            " · ",
        )
        await red.press("space")
        await red.until(lambda: red.app.screen.position > 1)
        await red.press("l")
        assert red.shows('Blue answered "miss" at E3')
        assert red.glyph(Square(4, 2), "#guest") == "!·!"
        await red.until("Red: accuracy")


async def shown_result(red, record):
    await red.reach("LobbyScreen")
    table = Table(HOST, audit(record).referee, record=red.app.options.home / "Record: ")
    red.live.show(Seated(table, resumed=True))
    await red.reach(ResultScreen.__name__)


async def test_the_result_marks_a_caught_lie_on_its_square(home):
    async with driving(home, HostPlan(SMALL, GUEST, None, 0)) as red:
        await shown_result(red, (VECTORS / "cheat-liar-wins.fleet").read_bytes())
        assert [
            red.shows(words) for words in ("You win by forfeit", "true count is 1", "Record: ")
        ] == [True] * 3
        assert (red.glyph(Square(0, 0)), red.shows("Series")) == ("!✖!", True)


async def test_the_result_counts_the_answers_of_someone_who_never_revealed(home):
    whole = audit((VECTORS / "fair-salvo-advanced.fleet").read_bytes())
    cut = b"p2pfleet\1" + b"".join(entry.raw for entry in whole.referee.chain.entries[:-2])
    answers = len(whole.answers(GUEST))
    async with driving(home, HostPlan(SMALL, GUEST, None, 0)) as red:
        await shown_result(red, cut)
        assert red.shows(
            f"Blue: has not revealed, which leaves the fleet unchecked and {answers} of"
        )


async def test_a_half_typed_chat_and_an_open_help_outlast_the_end_of_the_match(home):
    rules = replace(SMALL, answers=Answers.COUNT)
    async with driving(home / "red", HostPlan(rules, HOST, None, 0), fleet="random") as red:
        await red.until("p2pfleet join")
        address = parse_address(red.live.hosting.commands[0].split()[-1])
        async with driving(
            home / "blue", JoinPlan((address,)), name="Blue", fleet="random"
        ) as blue:
            await red.until("Your turn")
            await red.press("enter")
            await blue.until("at reveal")
            await red.press("/", *"a lu")
            await blue.press("?")
            blue.live.controls.send(Wish.RESIGN)
            await red.reach("ResultScreen")
            await red.press(*"cky start", "enter")
            await blue.until(lambda: blue.live.log[-1].text == "Red: a lucky start")
            assert blue.shows("Keys")
            await blue.press("escape")
            await blue.until("Red wins by resignation")
            assert (blue.live.wishes.theirs, blue.shows("at reveal")) == (False, False)
