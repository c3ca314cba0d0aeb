"""Whole tournaments on paper: the results are drawn, and only the pairing is real."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.tournament.log import Basis, Decided, Removed, Round
from p2pfleet_protocol.tournament.schedule import next_step
from p2pfleet_protocol.tournament.table import table
from tests.protocol.tournament.room import entered, founded, rows, write


def enter(tournament, count=1):
    for number in range(len(tournament.players), len(tournament.players) + count):
        write(tournament, entered(f"P{number}"))
    return tournament


def play_round(tournament, winner, present=None):
    step = write(tournament, next_step(tournament, present or tournament.roster))
    for pairing in tournament.under_way():
        write(tournament, Decided(pairing.number, winner(pairing), Basis.AWARD, None))
    return step


def by_chance(rng):
    return lambda _: rng.choice(list(Seat))


def play(players, rounds=None, winner=None):
    tournament, winner = enter(founded(rounds=rounds), players), winner or by_chance(Random(0))
    while not tournament.champion:
        play_round(tournament, winner)
    return tournament


def meetings(tournament):
    return Counter(
        frozenset(player.number for player in pairing.players.values())
        for pairing in tournament.pairings
        if not pairing.play_off
    )


@pytest.mark.parametrize(("players", "rounds"), [(2, 1), (3, 3), (4, 3), (5, 5), (6, 5)])
def test_up_to_six_players_meet_everyone_once(players, rounds):
    tournament = play(players)
    assert meetings(tournament) == Counter(map(frozenset, combinations(range(players), 2)))
    assert [each.planned for each in tournament.rounds if each.planned] == [rounds] * rounds


@pytest.mark.parametrize(("players", "rounds"), [(7, 4), (8, 4), (9, 5), (17, 6), (33, 7), (64, 7)])
def test_more_play_swiss_with_no_repeat_and_no_second_bye(players, rounds):
    tournament = play(players)
    assert tournament.played_rounds == rounds
    assert list(meetings(tournament).values()) == [1] * (players // 2 * rounds)
    assert sum(row.byes == 1 for row in table(tournament)) == players % 2 * rounds


def test_swiss_pairs_winners_with_winners():
    tournament = play(16)
    winners = {pairing.winner for pairing in tournament.pairings[:8]}
    assert all(len(winners & {*each.players.values()}) != 1 for each in tournament.pairings[8:16])


@pytest.mark.parametrize("seed", range(5))
def test_with_many_rounds_swiss_still_goes_by_points_and_the_bye_comes_from_the_bottom(seed):
    tournament, winner = enter(founded(rounds=5), 7), by_chance(Random(seed))
    play_round(tournament, winner)
    for _ in range(2):
        before = {row.player.number: row for row in table(tournament)}
        lowest = min(row.points for row in before.values() if not row.byes)
        assert before[play_round(tournament, winner).bye].points == lowest
    assert set(meetings(tournament).values()) == {1}


def test_the_first_swiss_round_does_not_follow_the_order_of_entry():
    firsts = {next_step(t := enter(founded(rounds=n), 8), t.players).pairs for n in range(1, 6)}
    assert len(firsts) > 2


def test_with_more_rounds_than_opponents_the_repeats_and_byes_are_shared_out():
    tournament = play(3, rounds=6)
    assert [row.byes for row in table(tournament)] == [2, 2, 2]
    assert list(meetings(tournament).values()) == [2, 2, 2]


def most_new_pairs(players, met):
    @cache
    def best(left):
        if len(left) < 2:
            return 0
        first, *rest = left
        new = (other for other in rest if frozenset((first, other)) not in met)
        with_first = (1 + best(tuple(n for n in rest if n != other)) for other in new)
        return max([best(tuple(rest)), *with_first])

    return best(tuple(players))


@pytest.mark.parametrize("seed", range(20))
def test_whoever_comes_and_goes_a_round_has_as_few_repeats_as_can_be(seed):
    rng = Random(seed)
    tournament = enter(founded(rounds=16), 9)
    for _ in range(16):
        enter(tournament, rng.random() < 0.2)
        present, met = rng.sample(tournament.players, rng.choice([4, 6, 8])), meetings(tournament)
        step = play_round(tournament, by_chance(rng), present)
        numbers = sorted(player.number for player in present)
        assert sorted(number for pair in step.pairs for number in pair) == numbers
        assert sum(frozenset(pair) not in met for pair in step.pairs) == most_new_pairs(
            numbers, met
        )


def test_in_a_small_field_a_latecomer_and_an_absentee_still_meet_everyone():
    tournament, winner = enter(founded(), 4), by_chance(Random(1))
    play_round(tournament, winner, tournament.players[:3])
    enter(tournament)
    assert any(4 in pair for pair in play_round(tournament, winner).pairs)
    while not tournament.champion:
        play_round(tournament, winner)
    assert meetings(tournament) == Counter(map(frozenset, combinations(range(5), 2)))


def test_a_latecomer_is_not_given_the_bye():
    tournament = enter(founded(), 8)
    play_round(tournament, by_chance(Random(0)))
    assert play_round(enter(tournament), by_chance(Random(0))).bye not in (8, None)


@pytest.mark.parametrize(("players", "rounds"), [(7, 4), (9, 5)])
def test_a_removal_neither_adds_a_swiss_round_nor_cancels_one(players, rounds):
    tournament, winner = enter(founded(), players), by_chance(Random(0))
    for _ in range(3):
        play_round(tournament, winner)
    write(tournament, Removed(0))
    while not tournament.champion:
        play_round(tournament, winner)
    assert (tournament.all_meet, tournament.played_rounds) == (False, rounds)


def test_a_seventh_player_who_comes_late_does_not_turn_it_into_a_swiss():
    tournament, winner = enter(founded(), 6), by_chance(Random(0))
    play_round(tournament, winner)
    enter(tournament)
    while not tournament.champion:
        play_round(tournament, winner)
    assert meetings(tournament) == Counter(map(frozenset, combinations(range(7), 2)))


def test_a_tie_for_first_is_played_off():
    def in_a_ring(pairing):
        host, guest = (player.number for player in pairing.players.values())
        return Seat.HOST if (host + 1) % 3 == guest else Seat.GUEST

    tournament = play(3, winner=in_a_ring)
    assert tournament.rounds[3:] == [Round(None, ((1, 2),), 0), Round(None, ((0, 1),), None)]
    assert rows(tournament) == [[1, "P0", 1], [2, "P1", 1], [3, "P2", 1]]
