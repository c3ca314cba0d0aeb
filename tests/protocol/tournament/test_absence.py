"""Ordinary accidents do not decide the title: walkovers, the countdown, idle players, outages."""

import pytest

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.session.clock import GRACE
from p2pfleet_protocol.tournament.log import Basis
from p2pfleet_protocol.tournament.messages import Greeting
from p2pfleet_protocol.tournament.organiser import NotAllowed
from p2pfleet_protocol.tournament.table import table
from tests.protocol.tournament.room import CLOCK, Guest, Room, cut, public, rows
from tests.support.duel import HOST, SMALL, key_from

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
COUNTDOWN = 120


def begun(players, **options):
    """Nobody makes a move until the test lets them."""
    room = Room(NAMES[:players], **options)
    for guest in room.guests:
        guest.idle = True
    room.start()
    return room


def in_order_of_entry(room):
    """Decide each match under way for whoever entered first."""
    for pairing in room.tournament.under_way():
        winner = min(pairing.players, key=lambda seat: pairing.players[seat].number)
        room.do(room.organiser.award(pairing, winner))


def next_round(room, seconds=5000):
    return room.run(seconds, until=room.tournament.under_way)


def finish(room):
    while not next_round(room).tournament.champion:
        assert room.tournament.under_way()
        in_order_of_entry(room)
    return room.tournament


def bases_of(room, name):
    (row,) = (row for row in table(room.tournament) if row.player.name == name)
    return [pairing.result.basis for pairing in row.pairings]


def awaited(room):
    countdown = room.organiser.countdown
    return countdown and [player.name for player in countdown.players]


def before_the_final():
    """Of four who play two Swiss rounds, two have won their first match. Ann's program stops."""
    room = begun(4, rounds=2)
    in_order_of_entry(room)
    room.guest("Ann").disconnect()
    return room


def test_one_who_sits_out_the_first_round_and_shuts_their_lid_still_plays_both_matches():
    room = begun(3)
    (playing,) = room.tournament.pairings
    (sleeper,) = (room.guests[p.number] for p in room.tournament.players if not playing.seat_of(p))
    sleeper.disconnect()
    in_order_of_entry(room)
    assert awaited(next_round(room, COUNTDOWN - 5)) == [sleeper.name]
    sleeper.connect()
    assert rows(finish(room)) == [[1, "Ann", 2], [2, "Bo", 1], [3, "Cy", 0]]


def test_those_who_go_home_lose_by_walkover_and_nobody_waits_for_them():
    room = begun(5)
    in_order_of_entry(room)
    in_order_of_entry(next_round(room))
    room.guest("Di").leave()
    room.guest("Ed").leave()
    assert [row.played for row in table(finish(room))] == [4] * 5
    assert rows(room.tournament)[:3] == [[1, "Ann", 4], [2, "Bo", 3], [3, "Cy", 2]]
    assert Basis.WALKOVER in bases_of(room, "Ed")
    assert room.now < 10


def test_everyone_gets_a_point_for_a_removed_player_and_not_only_those_who_had_met_them():
    room = begun(4)
    room.do(room.organiser.remove(room.tournament.players[0]))
    assert rows(finish(room)) == [[1, "Bo", 3], [2, "Cy", 2], [3, "Di", 1], [4, "Ann", 0]]


@pytest.mark.parametrize("rounds", [2, 3], ids=["the final", "an earlier round"])
def test_a_leader_who_is_back_within_the_countdown_gets_their_match(rounds):
    room = begun(4, rounds=rounds)
    in_order_of_entry(room)
    room.guest("Ann").disconnect()
    assert not next_round(room, COUNTDOWN - 1).tournament.under_way()
    assert (room.guest("Bo").countdown.players, room.guest("Bo").countdown.seconds) == ((0,), 120)
    room.guest("Ann").connect()
    assert (finish(room).champion.name, bases_of(room, "Ann")) == ("Ann", [Basis.AWARD] * rounds)
    assert room.guest("Bo").countdown.players == ()


def test_when_the_countdown_runs_out_the_round_begins_without_them():
    room = next_round(before_the_final())
    assert COUNTDOWN <= room.now <= COUNTDOWN + 2
    assert not any(one.seat_of(room.tournament.players[0]) for one in room.tournament.under_way())


def test_the_organiser_can_hold_the_countdown_and_let_it_run_on():
    room = next_round(before_the_final(), 21)
    room.do(room.organiser.hold_countdown())
    assert not next_round(room, 500).tournament.under_way()
    assert (room.guest("Bo").countdown.held, room.guest("Bo").countdown.seconds) == (True, 100)
    room.do(room.organiser.hold_countdown(held=False))
    assert next_round(room).now == 21 + 500 + 100


def test_the_organiser_can_skip_the_countdown():
    room = next_round(before_the_final(), 5)
    room.do(room.organiser.skip_wait())
    assert next_round(room).now == 6
    for action in (room.organiser.skip_wait, room.organiser.hold_countdown):
        with pytest.raises(NotAllowed):
            action()


def test_nobody_waits_two_minutes_for_one_who_cannot_come_first():
    room = begun(4, rounds=2)
    in_order_of_entry(room)
    in_order_of_entry(next_round(room))
    room.guest("Di").disconnect()
    assert room.run(2).tournament.champion.name == "Ann"


@pytest.mark.parametrize("returns", [True, False])
def test_a_play_off_waits_for_an_absent_leader_and_then_is_a_walkover(returns):
    room = begun(4, rounds=1)
    in_order_of_entry(room)
    room.guest("Ann").disconnect()
    assert awaited(next_round(room, 100)) == ["Ann"]
    if returns:
        room.guest("Ann").connect()
    assert (finish(room).champion.name == "Ann") is returns
    assert bases_of(room, "Ann")[-1] == ("award" if returns else "walkover")


def test_while_the_organiser_hears_no_other_machine_its_own_seat_wins_nothing():
    room = Room(NAMES[1:4])
    room.join("Olga", nearby=True)
    room.start()
    for guest in room.guests[:3]:
        guest.disconnect()
    room.run(1000)
    assert room.organiser.time_stands_still
    assert not any(pairing.result for pairing in room.tournament.pairings)
    for guest in room.guests[:3]:
        guest.connect()
    assert {pairing.result.basis for pairing in room.run().tournament.pairings} == {"play"}


def test_a_restart_does_not_make_the_organiser_forget_who_is_on_other_machines():
    room = Room(["Ann"])
    olga = room.join("Olga", nearby=True)
    room.start()
    room.restart()
    olga.connect()
    assert not room.run(1000).result()


def test_where_all_play_on_the_organisers_machine_time_runs():
    room = Room()
    room.join("Ann", nearby=True)
    room.join("Bo", nearby=True).idle = True
    room.start()
    assert room.run().result() == ("Ann", "time")


def test_a_seat_that_is_away_itself_does_not_win_on_time():
    room = begun(4)
    host, guest = (room.guests[one.number] for one in room.tournament.pairings[0].players.values())
    room.run(5)
    guest.disconnect()
    assert host.idle
    assert room.run(until=room.result).result() == (None, "time")


def test_an_entry_that_needs_no_decision_gets_only_the_grace():
    room = begun(2, rules=SMALL)
    room.settle()
    for guest in room.guests:
        guest.end.decide()
    room.settle()
    shooter, other = sorted(room.guests, key=lambda guest: guest.end.session.question is None)
    other.end.tamper = lambda message: []
    shooter.end.decide()
    room.run(until=room.result)
    assert (room.result(), room.now) == ((shooter.name, "time"), GRACE)


def test_an_idle_player_loses_at_once_and_is_paired_again_only_when_they_are_back():
    room = begun(4)
    (ann := room.guest("Ann")).leave_three_turns_to_the_clock()
    room.run(1)
    assert [player.name for player in room.organiser.idle] == ["Ann"]
    in_order_of_entry(room)
    in_order_of_entry(next_round(room))
    ann.come_back()
    finish(room)
    assert (bases_of(room, "Ann"), room.now < 10) == (["away", "walkover", "award"], True)


def test_no_replay_waits_for_an_idle_player():
    in_order_of_entry(room := begun(3))
    first, second = next_round(room).tournament.pairings
    (in_both,) = set(first.players.values()) & set(second.players.values())
    room.do(room.organiser.replay(first))  # which is to follow the second match
    (guest := room.guest(in_both.name)).leave_three_turns_to_the_clock()
    assert [one.result.basis for one in room.run(2).tournament.pairings[1:3]] == ["away", "away"]
    with pytest.raises(NotAllowed, match=f"{in_both.name} counts as away"):
        room.organiser.replay(second)
    guest.come_back()
    room.do(room.run(1).organiser.replay(second))
    assert second.replayed


def test_a_final_that_was_lost_through_idleness_can_be_replayed():
    (room := begun(2)).guest("Ann").leave_three_turns_to_the_clock()
    (final,) = room.run(1).tournament.pairings
    assert room.tournament.champion.name == "Bo"
    room.do(room.organiser.replay(final))
    assert room.run(1).tournament.pairings[1].result is None


def test_a_move_of_their_own_starts_the_count_of_idle_turns_again():
    ann = (room := begun(2)).guest("Ann")
    for _ in range(3):
        ann.do([*ann.client.clock_fired(), *ann.client.clock_fired(), *ann.client.player_acted()])
    assert not room.run(2).result()


def test_the_organiser_knows_who_holds_up_each_match_and_for_how_long():
    room = begun(2)
    room.guest("Ann").idle = False
    (holdup,) = room.run(CLOCK).organiser.holdups()
    assert ([one.name for one in holdup.players], holdup.waited) == (["Bo"], CLOCK)
    assert (holdup.limit, holdup.loses_in) == (60, 60 + GRACE - CLOCK)


def test_after_the_end_a_ruling_changes_the_champion():
    tournament = finish(room := begun(2))
    room.do(
        room.organiser.award(tournament.pairings[0], tournament.pairings[0].result.winner.other)
    )
    assert (tournament.champion.name, rows(tournament)) == ("Bo", [[1, "Bo", 1], [2, "Ann", 0]])
    assert cut(tournament, len(tournament.entries)).log == room.log


def test_after_the_end_a_replay_opens_the_tournament_again():
    tournament = finish(room := begun(2))
    room.do(room.organiser.replay(tournament.pairings[0]))
    assert tournament.champion is None
    room.do(room.organiser.award(tournament.pairings[1], HOST))
    assert room.run().tournament.champion is tournament.pairings[1].players[HOST]


def test_a_seat_inside_the_organisers_program_is_marked_as_a_phone():
    room = Room(["Ann"])
    room.organiser.phones.add(public(key_from("Bo")))
    room.join("Bo", nearby=True)
    seen = room.guest("Ann").client.tournament
    assert [(one.name, one.phone) for one in seen.players] == [("Ann", False), ("Bo", True)]


def test_a_program_that_cannot_read_the_log_is_turned_away():
    old = Guest(room := Room(), "Ann")
    old.send = lambda said, send=old.send: said == encode(Greeting(2)) or send(said)
    old.connect()
    assert (room.run(2).turned_away, room.tournament.players) == (["Ann"], [])


def test_after_a_restart_an_idle_player_does_not_take_their_opponent_down_with_them():
    room = begun(2)
    room.restart()
    room.guest("Ann").connect().leave_three_turns_to_the_clock()
    room.run(5)
    room.guest("Bo").connect()
    assert room.run().result() == ("Bo", "away")


def test_a_leader_who_comes_back_and_is_cut_off_again_has_a_whole_countdown():
    room = before_the_final()
    (other,) = (one for one in room.tournament.pairings if one.winner.name != "Ann")
    room.guest(other.winner.name).disconnect()
    next_round(room, 100).guest("Ann").connect()
    next_round(room, 5).guest("Ann").disconnect()
    assert next_round(room).now >= 105 + COUNTDOWN
