"""The ending, and what the screens of a match say of its fairness."""

import gc
import re
import weakref
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from textual.strip import Strip

from p2pfleet.computer.levels import Level
from p2pfleet.play.events import Contact, LinkStatus, Progress, Seated
from p2pfleet.play.participant import Wish
from p2pfleet.start.plans import HostPlan, JoinPlan, PlayPlan
from p2pfleet.ui.screen.screens import result
from p2pfleet.ui.screen.widgets.log import MatchLog
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square
from tests.app.ui.driving import driving
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, SMALL, Duel
from tests.support.states import state_of


@asynccontextmanager
async def seated_at(home, match, **fields):
    """The host's screens for a match that no runner plays on."""
    async with driving(home, HostPlan(SMALL, GUEST, None, 0)) as red:
        await red.reach("LobbyScreen")
        red.model.show(Seated(state_of(HOST, match, **fields), resumed=True))
        await red.until("Red vs Blue")
        yield red


@asynccontextmanager
async def two_machines(home, plan):
    async with driving(home / "red", plan, fleet="A1 across, C1 across") as red:
        await red.until("p2pfleet join")
        port = int(red.model.hosting.commands[0].split()[2].rpartition(":")[2])
        async with driving(home / "blue", JoinPlan((("127.0.0.1", port),)), name="Blue") as blue:
            await blue.reach("PlacingScreen")
            yield red, blue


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
        await red.until(lambda: red.model.ending.reviewed)
        await red.until(red.model.ending.lessons[0])
        assert re.search(r"[Mm]istakes.*luck", red.text)
        await red.press("p")
        await red.until("The report is in")
        assert [page.name[:22] for page in tmp_path.glob("*.html")] == ["battleship-Red-vs-Blue"]


async def test_a_conviction_stays_loud_and_marks_its_square(home):
    async with seated_at(home, audit((VECTORS / "cheat-liar-wins.fleet").read_bytes())) as red:
        for words in "You win by forfeit", "true count is 1", "caught cheating":
            await red.until(words)
        assert red.glyph(Square(0, 0)) == "!X!"


async def test_the_result_says_who_has_not_revealed(home):
    rules = replace(SMALL, answers=Answers.COUNT, shots=3)
    entries = len(Duel(rules, format=1).play().raws)
    for cut in 1, 2:
        if (duel := Duel(rules, format=1).play(entries - cut)).referee.owed is GUEST:
            break
    async with seated_at(home, duel) as red:
        await red.until("Blue has not revealed")
        assert not red.shows("fair")


@pytest.mark.parametrize("format", [1, 2])
async def test_one_mark_claims_only_what_is_proved_and_one_key_shows_the_rest(home, format):
    duel = Duel(replace(SMALL, answers=Answers.COUNT, shots=2), format=format).play(8)
    record, key = home / "the.fleet", fingerprint(audit(duel.record).players[GUEST].key)
    async with seated_at(home, duel, fleet=duel.fleets[HOST], record=record) as red:
        assert [red.shows("✓ no cheating"), red.text.count("✓")] == [format == 2] * 2
        assert not red.shows("proved")
        assert not red.shows(key)
        assert not red.shows("the.fleet")
        await red.press("#")
        await red.until(key)
        assert "the.fleet" in "".join(red.text.split())
        assert red.shows("✓ proved 1" if format == 2 else "at reveal 1")


async def test_a_proof_that_takes_time_is_shown_until_it_is_done(home):
    duel = Duel(format=1)
    async with seated_at(home, duel, fleet=duel.fleets[HOST]) as red:
        for begins, words, ends in (
            (Progress.PROVING, "Locking the fleet", Progress.PLACED),
            (Progress.CHECKING, "Checking that Blue's fleet", Progress.OPPONENT_READY),
        ):
            red.model.show(begins)
            await red.until(words)
            red.model.show(ends)
            await red.until(lambda words=words: not red.shows(words))


async def test_typing_at_the_end_of_a_match_commits_to_nothing_and_loses_nothing(home, monkeypatch):
    monkeypatch.setattr(result, "QUIET_BEFORE", 1e9)
    async with two_machines(home, HostPlan(SMALL, HOST, None, 0)) as (red, blue):
        await blue.press("enter")
        await red.until("Your turn")
        await red.press("enter")
        await blue.until("Red fired at")
        await red.press("/", *"a lu")
        await blue.press("?")
        blue.model.controls.send(Wish.RESIGN)
        await red.reach("ResultScreen")
        await red.press(*"cky start", "enter")
        await blue.until(lambda: blue.model.log[-1].text == 'Red said: "a lucky start"')
        await blue.reach("HelpScreen")
        await blue.press("escape")
        await blue.until("Red wins by resignation")

        monkeypatch.setattr(result, "QUIET_AFTER", 1e9)
        await blue.press("r")  # as the start of a word
        monkeypatch.setattr(result, "QUIET_AFTER", 0.01)
        await blue.press(*"ats, great game", "enter")
        await blue.until("Press / to say that.")
        await blue.press("/", "enter")
        await red.until('Blue said: "rats, great game"')
        assert not red.model.wishes.theirs
        await blue.press("r")
        await red.until("Blue offers a rematch.")


async def test_a_line_that_is_sent_as_the_screen_changes_does_not_come_back(home, monkeypatch):
    async with two_machines(home, HostPlan(SMALL, HOST, None, 0)) as (red, blue):
        await blue.press("enter")
        await red.until("Your turn")
        await red.press("enter")
        await blue.until("Red fired at")
        await red.press("/", *"gg")
        chat, make = red.app.focused, result.ResultScreen.__init__

        def just_after_enter(screen, model):
            if model is red.model:
                chat.post_message(chat.Submitted(chat, chat.value))
            make(screen, model)

        monkeypatch.setattr(result.ResultScreen, "__init__", just_after_enter)
        blue.model.controls.send(Wish.RESIGN)
        await red.reach("ResultScreen")
        await blue.until('Red said: "gg"')
        assert not red.app.screen.chatting


async def test_a_silent_opponent_gets_one_word_that_the_match_is_safe(home):
    duel = Duel(SMALL, format=1).play(8)
    async with seated_at(home, duel, fleet=duel.fleets[HOST]) as red:
        for seconds in 5, 40, 70:
            red.model.show(LinkStatus(Contact.SILENT, seconds))
        await red.until("The match is safe, and goes on when Blue's computer is awake")
        red.model.show(LinkStatus(Contact.CONNECTED))
        await red.until("Blue is back.")
        assert red.text.count("The match is safe") == 1


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_the_log_has_room_and_its_pages_pass_over_no_line(home, size):
    duel = Duel(format=1).play(40)
    async with seated_at(home, duel, fleet=duel.fleets[HOST]) as red:
        await red.pilot.resize_terminal(*size)
        await red.until(lambda: red.app.screen.query_one(MatchLog).size.height >= 4)
        fired = {line.text for line in red.model.log if line.turn}
        for key in "pageup", "pagedown":
            seen, before = set(), None
            while red.text != before:
                before = red.text
                seen |= {text for text in fired if red.shows(text)}
                await red.press(key)
            assert seen == fired


async def test_words_typed_at_the_grid_are_refused_or_taken_into_the_chat(home):
    async with two_machines(home, HostPlan(SMALL, HOST, None, 0)) as (red, blue):
        await blue.press("enter")
        await red.until("Your turn")
        await red.press(*"brb 3", "enter")
        await red.until("nothing was fired")
        await red.press(*"brb 3", "/", "enter")
        await blue.until('Red said: "brb 3"')
        assert (red.model.our_turn, red.model.state.audit.turns) == (True, [])


async def test_a_finished_match_and_its_screens_are_let_go(home):
    past, lines = [], []
    async with driving(home, PlayPlan(SMALL, HOST, Level.EASY), fleet="random") as red:
        for _ in range(3):
            await red.reach("BattleScreen")
            past.append(weakref.ref(red.app.screen))
            red.model.controls.send(Wish.RESIGN)
            await red.reach("ResultScreen")
            await red.until(lambda: red.model.ending.reviewed)  # its thread holds the match
            past += weakref.ref(red.app.screen), weakref.ref(red.model.state.audit.referee)
            red.model.controls.send(Wish.REMATCH)
            gc.collect()
            lines.append(sum(isinstance(one, Strip) for one in gc.get_objects()))
        assert [one() for one in past[:3]] == [None] * 3
        assert lines[2] < 1.2 * lines[1]
