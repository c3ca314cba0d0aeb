"""What a player in a tournament is told between matches."""

import asyncio
import re

import pytest

from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.match.waiting import Wait
from p2pfleet.model.page import PageStack
from p2pfleet.model.pages.stages import show_stages
from p2pfleet.play.events import BetweenMatches, Contact, LinkStatus, OrganiserMissing
from p2pfleet.play.participant import Wish
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.tournament.countdown import Countdown
from p2pfleet_protocol.tournament.evidence import Proof, ResultDiffers
from p2pfleet_protocol.tournament.log import Basis, Decided, Round
from tests.app.model.person import options
from tests.protocol.tournament.room import entered, founded, write


def test_a_player_hears_of_their_own_match_and_who_is_next():
    tournament, model = founded(rounds=2), None
    for name in ["Ann", "Bo", "Cy", "Di"]:
        write(tournament, entered(name))

    def told(*facts, contact=Contact.CONNECTED):
        nonlocal model
        news = tuple(write(tournament, fact) for fact in facts)
        event = BetweenMatches(tournament, tournament.players[0], news, LinkStatus(contact))
        model = Wait(event, model, first=False)
        return [line.text for line in model.news]

    assert told() == ["Waiting for Olga's tournament to start."]
    assert told(Round(2, ((0, 1), (2, 3)), None)) == ["Round 1 of 2: you play Bo."]
    assert told(Decided(0, Seat.HOST, Basis.TIME, None)) == [
        "Your match in round 1: Ann beat Bo on time.",
        "Waiting for the others to finish this round.",
    ]
    assert (model.still_playing, model.round_ended) == (["Cy vs Di"], False)
    assert told(Decided(1, Seat.GUEST, Basis.AWARD, None)) == [
        "The round is over. If everyone is here, you play Di next."
    ]
    assert (model.own_place, model.round_ended) == ("You are in place 1 of 4, with 1 point.", True)
    assert "Your place is safe" in told(contact=Contact.SILENT)[0]


def test_a_player_who_is_not_paired_is_told_so_and_which_round_it_is():
    tournament = founded()
    for fact in (*map(entered, ["Ann", "Bo", "Cy"]), Round(3, ((1, 2),), None)):
        write(tournament, fact)
    event = BetweenMatches(tournament, tournament.players[0], (), LinkStatus(Contact.CONNECTED))
    wait = Wait(event, None, first=False)
    assert wait.status_line.text == "You have no match this round. Waiting for the others."
    assert wait.title == "Round 1 of 3 · Olga's tournament"


class Waiting:
    """Ann's sitting and its pages, in a tournament of four whose first round has begun."""

    def __init__(self, home):
        self.said, self.tournament = [], founded(rounds=2)
        for fact in (*map(entered, ["Ann", "Bo", "Cy", "Di"]), Round(2, ((0, 1), (2, 3)), None)):
            write(self.tournament, fact)
        front_end = FrontEnd(None, lambda: None, say=lambda line: self.said.append(line.text))
        self.stack, self.sitting = PageStack(front_end), Sitting(options(home), front_end)
        show_stages(self.sitting, self.stack)

    def hear(self, *facts, contact=Contact.CONNECTED, **more):
        news, ann = tuple(write(self.tournament, f) for f in facts), self.tournament.players[0]
        self.sitting.show(BetweenMatches(self.tournament, ann, news, LinkStatus(contact), **more))

    @property
    def shown(self):
        return [line.text for line in self.stack.top.blocks()[0].lines]

    @property
    def offered(self):
        return {command.label: command for command in self.stack.top.commands() if command.offered}


@pytest.fixture
async def ann(home):
    yield (waiting := Waiting(home))
    await waiting.stack.stop_work()


async def test_an_idle_player_is_told_so_and_can_say_that_they_are_back(ann):
    ann.hear(Decided(0, Seat.GUEST, Basis.AWAY, None), idle=True)
    assert "until you say that you are back" in ann.stack.top.headline().text
    ann.stack.press(ann.stack.top, ann.offered["I am back"])
    assert list(ann.sitting.controls.pending) == [Wish.BACK]
    ann.hear()
    assert not ann.offered


async def test_every_player_sees_the_countdown_run(ann):
    began = asyncio.get_running_loop().time() - 30
    countdown = Countdown((ann.tournament.players[2],), 120, began, held=False, running=True)
    for _ in range(2):
        ann.hear(countdown=countdown)
    assert re.fullmatch(
        r"Waiting 1:(30|2\d) more for Cy, who could still come first.", ann.shown[0]
    )
    assert sum("Waiting 2:00 more for Cy" in line for line in ann.said) == 1


async def test_a_result_that_the_players_record_contradicts_stays_on_their_screen(ann):
    found = (ResultDiffers(ann.tournament.pairings[0], Proof(Seat.HOST, Basis.PLAY)),)
    ann.hear(Decided(0, Seat.GUEST, Basis.CONVICTION, bytes(32)), discrepancies=found)
    ann.hear(Decided(1, Seat.HOST, Basis.AWARD, None), discrepancies=found)
    assert "The organiser says: Bo beat Ann, who cheated." in ann.shown
    for lines in ann.shown, ann.said:
        assert sum("but the record proves that Ann beat Bo." in line for line in lines) == 1


@pytest.mark.parametrize("resumed", [True, False])
async def test_a_place_in_a_tournament_that_does_not_answer_can_be_discarded_there(ann, resumed):
    if resumed:
        ann.sitting.show(OrganiserMissing("Olga"))
        assert ann.stack.top.headline().text == "Olga's tournament does not answer."
    else:
        ann.hear(contact=Contact.SILENT)
    ann.stack.press(ann.stack.top, ann.offered["Discard my place"])
    ann.stack.answer(True)
    assert Wish.DISCARD_PLACE in ann.sitting.controls.pending


async def test_between_rounds_a_player_is_told_that_the_next_needs_nothing_from_them(home):
    ann, soon = Waiting(home), "The next round starts by itself."
    ann.hear(Decided(0, Seat.HOST, Basis.AWARD, None))
    assert soon not in ann.shown
    ann.hear(Decided(1, Seat.HOST, Basis.AWARD, None))
    assert soon in ann.shown
    ann.hear(contact=Contact.SILENT)
    assert soon not in ann.shown
