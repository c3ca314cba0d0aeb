"""A sitting's commands, questions and narration."""

import asyncio
import time
from dataclasses import replace

import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.model.blocks import Paragraphs
from p2pfleet.model.grids import Mark
from p2pfleet.model.match import ending
from p2pfleet.model.match.ending import Part
from p2pfleet.model.page import Page
from p2pfleet.model.pages import result
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.model.pages.help import HelpPage, help_command
from p2pfleet.model.pages.placing import PlacingPage
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.pages.result import ResultPage
from p2pfleet.model.pages.sitting import LobbyPage
from p2pfleet.play.events import Contact, LinkStatus, Progress
from p2pfleet.play.participant import Wish
from p2pfleet.start.plans import HostPlan, PlayPlan, ResumePlan
from p2pfleet.store.folder import Store
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square, square_name
from p2pfleet_protocol.session.clock import Reading
from tests.app.model.person import FLEET, at, seated_at, two_machines, until
from tests.app.ui.typist import skip_time
from tests.support.duel import GUEST, HOST, SMALL, Duel, squares

SOLO = PlayPlan(SMALL, HOST, Level.EASY)


async def resigned(person):
    person.press("resign", answer=True)
    await person.reach(ResultPage)
    await person.until(lambda: person.state.audit.over)


def text_of(page: Page):
    texts = (block for block in page.blocks() if isinstance(block, Paragraphs))
    return " ".join(line.text for block in texts for line in block.lines)


async def test_a_whole_match_and_a_rematch_with_a_new_fleet(home):
    async with at(home, SOLO, fleet=FLEET) as red:
        for square in SMALL.squares():
            if await red.our_turn():
                await red.fire(square_name(square))
        await red.until(lambda: not red.commands["rematch"].refusal)
        won = red.state.audit.victor is HOST
        assert red.page.headline().text.startswith("You win" if won else "Computer (easy) wins")
        red.press("rematch")
        await red.reach(PlacingPage)  # the fleet from the command line is known by now
        assert red.page.title().endswith("1–0" if won else "0–1")
        await red.is_told("having lost the last match")
    verdicts = [audit(path.read_bytes()).verdict for path in Store(home).record_files()]
    assert sorted(verdicts) == ["fair", "incomplete"]


async def test_a_fleet_that_breaks_a_rule_is_refused_with_the_rule(home):
    async with at(home, SOLO) as red:
        draft = (await red.reach(PlacingPage)).draft
        for ship in 0, 1:
            draft.select(ship)
            draft.move(-9, -9)
        red.press("ready")
        assert red.page.message.text == "The Destroyer overlaps the Cruiser at A1."
        assert red.player.confirmed_fleet is None


async def test_dead_water_is_marked_and_a_repeated_shot_costs_nothing(home):
    rules = replace(SMALL, ships=name_ships([4, 4]), touching=False)
    async with at(home, replace(SOLO, rules=rules), fleet="random") as red:
        await red.fire("a1")
        if not (corner := red.state.knowledge(HOST).hits):  # two such ships fill one of the two
            await red.fire("d4")
        await red.our_turn()
        assert red.page.shots(GUEST).chart[Square(1, 1) if corner else Square(2, 2)] is Mark.DEAD
        red.type("\n")
        assert ("was shot before" in red.page.prompt_line().text, red.player.our_turn) == (
            True,
        ) * 2


async def test_hiding_the_fleet_hides_it_and_a_hint_shows_chances(home):
    async with at(home, SOLO, fleet=FLEET) as red:
        await red.our_turn()
        assert len(red.page.shots(HOST).chart) == 5
        red.press("hide")
        red.press("hint")
        assert red.page.shots(HOST).chart == {}
        await red.until(lambda: red.page.with_aim(red.page.shots(GUEST)).legend == "Hint, in %")
        assert len(red.page.with_aim(red.page.shots(GUEST)).heat) == SMALL.area


async def test_resigning_asks_first_and_the_bell_ends_only_a_long_wait(home, monkeypatch):
    async with at(home, SOLO, fleet=FLEET) as red:
        for long_wait, shot, alerts in (1e9, "a1", []), (0, "a2", [True]):
            monkeypatch.setattr("p2pfleet.model.match.grid_player.LONG_WAIT", long_wait)
            await red.fire(shot)
            await red.our_turn()
            assert red.alerts == alerts
        red.press("resign", answer=False)
        assert not red.sitting.controls.pending
        await resigned(red)
        assert red.page.headline().text == "Computer (easy) wins by resignation"


async def test_nobody_resigns_before_both_fleets_are_placed(home):
    async with at(home / "red", HostPlan(SMALL, HOST, None, 0), fleet=FLEET) as red:
        await red.reach(LobbyPage)
        async with at(home / "blue", red.invitation, name="Blue"):
            await red.reach(BattlePage)
            red.press("resign")
            assert red.page.message.text == "That works once both fleets are placed."
            assert not (red.navigation.asking)
            assert not (red.sitting.controls.pending)


async def test_a_question_and_a_help_stay_open_while_the_clock_moves_the_match_on(home):
    async with at(home, replace(SOLO, clock=600)) as red:
        await red.reach(PlacingPage)
        await red.until(lambda: red.player.fleet_wanted)
        red.press("leave")
        skip_time(1800)
        await red.our_turn()
        assert red.navigation.asking.question.text == "Leave the match?"
        red.navigation.answer(False)
        red.navigation.press(red.page, help_command(red.page))
        skip_time(600)
        await red.is_told("was fired for you")
        assert isinstance(red.page, HelpPage)


async def test_the_clock_takes_what_the_player_has_in_hand(home):
    async with at(home, PlayPlan(replace(SMALL, shots=3), HOST, Level.EASY, 600)) as red:
        page = await red.reach(PlacingPage)
        await red.until(lambda: red.player.fleet_wanted)
        assert red.sitting.controls.in_hand() == page.draft.fleet
        red.press("ready")
        await red.our_turn()
        red.type("a1 b2")
        assert red.sitting.controls.in_hand() == squares("A1 B2")


async def test_waiting_can_be_stopped_only_for_an_opponent_who_is_overdue(home, monkeypatch):
    duel, readings, wishes = Duel(first=GUEST, format=1).play(6), [None], []
    async with seated_at(home, duel, fleet=duel.fleets[HOST], clock=lambda: readings[-1]) as red:
        with monkeypatch.context() as patched:
            patched.setattr(red.sitting.controls, "send", wishes.append)
            for overdue in False, True:
                readings.append(Reading(GUEST, 41.2, 30, True, overdue))
                assert red.commands["stop"].offered is overdue
                red.press("stop")
        assert (wishes, red.page.prompt_line().text) == ([Wish.STOP_WAITING], "Blue is overdue")


async def test_words_typed_at_the_grid_fire_nothing_and_begin_the_chat(home):
    async with two_machines(home) as (red, blue):
        red.type("brb 3\n")
        assert "nothing was fired" in red.page.prompt_line().text
        red.type("good luck")
        red.page.say(red.page.take_stray_words())
        await blue.is_told('Red said: "good luck"')
        assert red.page.prompt_line().text.startswith("Your turn")
        await red.fire("a1")


async def test_a_guess_is_not_a_mark(home):
    rules = replace(SMALL, shots=2, answers=Answers.COUNT)
    async with at(home, replace(SOLO, rules=rules), fleet=FLEET) as red:
        await red.our_turn()
        red.type("d4++")
        await red.fire("a1 b2")
        assert red.state.audit.turns[0].salvo == squares("A1 B2")


async def test_on_the_result_only_a_letter_that_stands_alone_is_a_command(home, monkeypatch):
    monkeypatch.setattr(result, "QUIET_BEFORE", 1e9)
    monkeypatch.setattr(result, "QUIET_AFTER", 0)
    async with two_machines(home) as (red, blue):
        await resigned(red)
        page = await blue.reach(ResultPage)
        await blue.until(lambda: not blue.commands["rematch"].refusal)
        for letter in "rats, very poor":
            page.type(letter)
        await asyncio.sleep(0.01)
        assert (blue.page, page.prompt_line().text) == (page, "Press / to say that.")
        assert (page.take_stray_words(), blue.match.wishes.ours) == ("rats, very poor", False)

        red.press("replay")
        page.type("r")
        await red.until(lambda: red.page.news().text == "Blue offers a rematch.")
        assert isinstance(red.page, ReplayPage)
        await blue.until(lambda: blue.commands["rematch"].refusal)  # it has been offered already
        red.press("back")
        red.press("rematch")
        await asyncio.gather(red.reach(PlacingPage), blue.reach(PlacingPage))


async def test_when_the_other_side_resumes_both_logs_say_that_they_are_back(home):
    async with two_machines(home) as (red, blue):
        await red.fire("a1")
        await blue.our_turn()
        blue.press("leave", answer=True)
        await asyncio.gather(blue.navigation.ended, red.is_told("Blue left"))
        async with at(home / "blue", ResumePlan(), name="Blue") as back:
            await back.is_told("You are both back, and the match goes on.")
            await red.until(lambda: red.log[-1] == "Blue is back, and the match goes on.")


async def test_a_silent_opponent_gets_one_word_that_the_match_is_safe(home):
    duel = Duel(SMALL, format=1).play(8)
    async with seated_at(home, duel, fleet=duel.fleets[HOST]) as red:
        red.sitting.show(LinkStatus(Contact.CONNECTED))
        for seconds in 5, 40, 70:
            red.sitting.show(LinkStatus(Contact.SILENT, seconds))
        red.sitting.show(LinkStatus(Contact.CONNECTED))
        safe, back = red.log[-2:]
        assert safe.startswith("The match is safe, and goes on when Blue's computer is awake")
        assert (back, red.log.count(safe)) == ("Blue is back.", 1)


async def test_a_proof_that_takes_time_is_shown_until_it_is_done(home):
    duel = Duel(format=1)
    async with seated_at(home, duel, fleet=duel.fleets[HOST]) as red:
        for begins, words, ends in (
            (Progress.PROVING, "Locking the fleet", Progress.PLACED),
            (Progress.CHECKING, "Checking that Blue's fleet", Progress.OPPONENT_READY),
        ):
            for progress in begins, ends:
                red.sitting.show(progress)
                assert (words in red.page.prompt_line().text) is (progress is begins)


@pytest.mark.parametrize("format", [1, 2])
async def test_one_mark_claims_only_what_is_proved_and_one_command_shows_the_rest(home, format):
    duel = Duel(replace(SMALL, answers=Answers.COUNT, shots=2), format=format).play(8)
    record, key = home / "the.fleet", fingerprint(audit(duel.record).players[GUEST].key)
    async with seated_at(home, duel, fleet=duel.fleets[HOST], record=record) as red:
        mark = red.page.badges()[0].text
        assert mark == ("✓ no cheating" if format == 2 else "… checked at the end")
        red.press("keys")
        text = " ".join(text_of(red.page).split())
        for words in key, "the.fleet", "✓ proved 1" if format == 2 else "at reveal 1":
            assert words in text


async def test_the_result_says_who_has_not_revealed(home):
    rules = replace(SMALL, answers=Answers.COUNT, shots=3)
    entries = len(Duel(rules, format=1).play().raws)
    for cut in 1, 2:
        if (duel := Duel(rules, format=1).play(entries - cut)).referee.owed is GUEST:
            break
    async with seated_at(home, duel) as red:
        (line,) = red.match.ending.sections()[Part.UNCHECKED].lines
        assert line.text.startswith("Blue has not revealed")
        assert red.commands["rematch"].refusal


async def test_a_report_is_saved_once(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with seated_at(home, Duel(SMALL, first=HOST).play()) as red:
        red.press("report")
        await red.is_told("The report is in")
        red.press("report")
        await red.until(lambda: sum("The report is in" in line for line in red.log) == 2)
    assert [page.name[:22] for page in tmp_path.glob("*.html")] == ["battleship-Red-vs-Blue"]


async def test_a_slow_review_stops_when_its_result_is_left(home, monkeypatch):
    reviewed, stopped = [], []

    def slow_review(audit, home, track):
        try:
            for turn in track(range(2000), 2000, "Reviewing"):
                reviewed.append(turn)
                time.sleep(0.005)
        finally:
            stopped.append(True)

    monkeypatch.setattr(ending, "review_match", slow_review)
    async with at(home, PlayPlan(SMALL, HOST, Level.EASY), fleet=FLEET) as red:
        await red.our_turn()
        red.press("resign", answer=True)
        await red.until(lambda: reviewed and red.state.audit.over)
    await until(lambda: stopped)
    assert len(reviewed) < 2000
