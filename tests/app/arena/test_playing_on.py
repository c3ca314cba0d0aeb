"""A player that is being marked shoots on until it has sunk the fleet, whoever wins."""

from dataclasses import replace

import pytest

from p2pfleet.arena.game import play_game
from p2pfleet.bots.bot import Fault, Seating
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import PER_SHIP
from p2pfleet_protocol.game.typed import parse_fleet
from tests.support.duel import GUEST, HOST, SMALL

# Shots in reading order sink the first fleet with the 6th, and the second with the 14th of 16.
EARLY, LATE = "A1 across, B1 across", "C1 across, D1 across"


class Reader:
    """Shoots in reading order. It fails when it has fired `fails_after` shots, or with no fleet."""

    def __init__(self, fleet, fails_after=None):
        self.fleet, self.fails_after = fleet, fails_after

    def place(self, seating):
        if not self.fleet:
            raise Fault("placed nothing.")
        return parse_fleet(seating.rules, self.fleet)

    def shoot(self, turns, knowledge, allowance):
        assert allowance > 0
        if len(knowledge.shot) == self.fails_after:
            raise Fault("gave up.")
        return tuple(knowledge.unshot()[:allowance])

    def end(self, turns, won, fleet):
        self.told = [turn.by for turn in turns], won


def play(marked, opponent, rules=SMALL, plays_on=HOST):
    seatings = {seat: Seating(rules, seat, "", 1, 1) for seat in Seat}
    return play_game({HOST: marked, GUEST: opponent}, seatings, HOST, plays_on)


def test_a_loser_shoots_on_alone_and_the_game_stays_as_it_was():
    marked, opponent = Reader(EARLY), Reader(LATE)
    game = play(marked, opponent)
    assert (game.winner, game.shots, game.shots_to_sink) == (GUEST, 6, 14)
    assert len(game.battle.turns) == 12
    assert marked.told == ([HOST, GUEST] * 6 + [HOST] * 8, False)
    assert opponent.told == ([HOST, GUEST] * 6, True)


def test_nobody_shoots_on_unless_asked_to():
    marked = Reader(EARLY)
    assert play(marked, Reader(LATE), plays_on=None).shots_to_sink is None
    assert marked.told == ([HOST, GUEST] * 6, False)


def test_a_loser_with_a_shot_for_each_ship_afloat_still_has_one():
    assert play(Reader(EARLY), Reader(LATE), replace(SMALL, shots=PER_SHIP)).shots_to_sink == 14


@pytest.mark.parametrize(
    ("marked", "opponent", "winner", "winners_shots", "forfeit", "to_sink"),
    [
        pytest.param((LATE,), (EARLY,), HOST, 6, False, 6, id="wins"),
        pytest.param((None,), (LATE,), GUEST, None, True, 16, id="places nothing"),
        pytest.param((EARLY, 2), (LATE,), GUEST, None, True, 16, id="fails in the game"),
        pytest.param((EARLY, 9), (LATE,), GUEST, 6, True, 16, id="fails after losing"),
        pytest.param((EARLY,), (LATE, 2), HOST, None, True, 14, id="the opponent fails"),
        pytest.param((EARLY, 9), (LATE, 2), HOST, None, True, 16, id="both fail"),
        pytest.param((EARLY,), (None,), HOST, None, True, None, id="no fleet to sink"),
    ],
)
def test_a_forfeit_counts_as_every_square(
    marked, opponent, winner, winners_shots, forfeit, to_sink
):
    game = play(Reader(*marked), Reader(*opponent))
    assert (game.winner, game.shots, game.shots_to_sink) == (winner, winners_shots, to_sink)
    assert (game.fault is not None) is forfeit
