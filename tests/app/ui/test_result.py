"""The ending, and what the screens of a match say of its fairness."""

import gc
import re
import weakref

import pytest
from textual.strip import Strip

from p2pfleet.computer.levels import Level
from p2pfleet.model.match.ending import Part
from p2pfleet.model.pages import result
from p2pfleet.play.participant import Wish
from p2pfleet.start.plans import HostPlan, PlayPlan
from p2pfleet.ui.screen.screens.result import ResultScreen
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.squares import Square
from tests.app.ui.driving import against_a_person, driving, seated_at
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, SMALL, Duel


async def test_the_ending_leads_with_the_winner_and_figures_and_p_writes_the_report(
    home, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(result, "QUIET_AFTER", 0.01)
    duel = Duel(first=HOST).play()
    played = audit(duel.record)
    shots = len(played.answers(GUEST))
    async with seated_at(home, duel) as red:
        won = "You win" if played.winner is HOST else "Blue wins"
        assert red.lines[1].strip() == f"{won} in {len(played.answers(played.winner.other))} shots"
        assert re.search(rf"You (took|made \d hits? in) {shots} shots", red.lines[2])
        await red.until(lambda: red.match.ending.reviewed)
        await red.until(red.match.ending.sections()[Part.LESSONS].lines[0].text)
        assert re.search(r"[Mm]istakes.*luck", red.text)
        await red.press("p")
        await red.until("The report is in")


async def test_a_conviction_stays_loud_and_marks_its_square(home):
    async with seated_at(home, audit((VECTORS / "cheat-liar-wins.fleet").read_bytes())) as red:
        for words in "You win by forfeit", "true count is 1", "caught cheating":
            await red.until(words)
        assert red.glyph(Square(0, 0)) == "!X!"


async def test_one_key_shows_what_is_proved(home):
    duel = Duel(SMALL).play(8)
    key = fingerprint(audit(duel.record).players[GUEST].key)
    async with seated_at(home, duel, fleet=duel.fleets[HOST]) as red:
        assert (red.shows("✓ no cheating"), red.shows(key)) == (True, False)
        await red.press("#")
        await red.until(key)


async def test_typing_at_the_end_of_a_match_commits_to_nothing_and_loses_nothing(home, monkeypatch):
    monkeypatch.setattr(result, "QUIET_BEFORE", 1e9)
    monkeypatch.setattr(result, "QUIET_AFTER", 1e9)
    async with against_a_person(home, HostPlan(SMALL, HOST, None, 0)) as (red, blue):
        await red.press("enter", "/", *"a lu")
        await blue.our_turn()
        blue.press("resign", answer=True)
        await red.reach("ResultPage")
        await red.press(*"cky start", "enter")
        await blue.is_told('Red said: "a lucky start"')
        await red.press(*"rats, great game", "enter")
        await red.until("Press / to say that.")
        await red.press("/", "enter")
        await blue.is_told('Red said: "rats, great game"')


async def test_a_line_that_is_sent_as_the_screen_changes_does_not_come_back(home, monkeypatch):
    async with against_a_person(home, HostPlan(SMALL, HOST, None, 0)) as (red, blue):
        await red.press("enter", "/", *"gg")
        await blue.our_turn()
        chat, make = red.app.focused, ResultScreen.__init__

        def just_after_enter(screen, page):
            chat.post_message(chat.Submitted(chat, chat.value))
            make(screen, page)

        monkeypatch.setattr(ResultScreen, "__init__", just_after_enter)
        blue.press("resign", answer=True)
        await red.reach("ResultPage")
        await blue.is_told('Red said: "gg"')
        assert not red.app.screen.chatting


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_the_log_has_room_and_its_pages_pass_over_no_line(home, size):
    duel = Duel(format=1).play(40)
    async with seated_at(home, duel, fleet=duel.fleets[HOST]) as red:
        await red.pilot.resize_terminal(*size)
        await red.until(lambda: red.app.screen.query_one(MatchLog).size.height >= 4)
        fired = {line.text for line in red.sitting.narrator.log if line.turn}
        for key in "pageup", "pagedown":
            seen, before = set(), None
            while red.text != before:
                before = red.text
                seen |= {text for text in fired if red.shows(text)}
                await red.press(key)
            assert seen == fired


async def test_words_typed_at_the_grid_are_taken_into_the_chat(home):
    async with against_a_person(home, HostPlan(SMALL, HOST, None, 0)) as (red, blue):
        await red.press(*"brb 3", "/", "enter")
        await blue.is_told('Red said: "brb 3"')
        assert (red.player.our_turn, red.state.audit.turns) == (True, [])


async def test_a_finished_match_and_its_screens_are_let_go(home):
    past, lines = [], []
    async with driving(home, PlayPlan(SMALL, HOST, Level.EASY), fleet="random") as red:
        for _ in range(3):
            await red.reach("BattlePage")
            past.append(weakref.ref(red.app.screen))
            red.sitting.controls.send(Wish.RESIGN)
            await red.reach("ResultPage")
            await red.until(lambda: red.match.ending.reviewed)  # its thread holds the match
            past += weakref.ref(red.app.screen), weakref.ref(red.state.audit.referee)
            red.sitting.controls.send(Wish.REMATCH)
            gc.collect()
            lines.append(sum(isinstance(one, Strip) for one in gc.get_objects()))
        assert [one() for one in past[:3]] == [None] * 3
        assert lines[2] < 1.2 * lines[1]
