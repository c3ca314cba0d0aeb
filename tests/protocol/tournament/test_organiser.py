import pytest
from msgspec.structs import replace as amended

from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.bodies import Accept, Offer, Shot
from p2pfleet_protocol.fairplay.entries import sign_entry
from p2pfleet_protocol.fairplay.record import audit, record_of
from p2pfleet_protocol.link.hub import ConnectionClosed, MessageArrived
from p2pfleet_protocol.session.clock import GRACE
from p2pfleet_protocol.session.effects import Chatted
from p2pfleet_protocol.session.messages import Chat, Goodbye, Parting, Signed, Sync
from p2pfleet_protocol.tournament.admission import NamePolicy
from p2pfleet_protocol.tournament.evidence import check_record
from p2pfleet_protocol.tournament.intermission import BREAK
from p2pfleet_protocol.tournament.log import Entered
from p2pfleet_protocol.tournament.messages import NotAdmitted, Objection, Relayed
from p2pfleet_protocol.tournament.organiser import NotAllowed
from p2pfleet_protocol.tournament.relay import RESERVE
from p2pfleet_protocol.tournament.state import read_log
from tests.protocol.session.pair import End, introducing_itself
from tests.protocol.tournament.room import CLOCK, Guest, Room, rows
from tests.support.duel import GUEST, HOST, SMALL, key_from

PLACING = 60


def record_fault(pairing, record):
    return check_record(pairing, record)[1]


def two(rules=SMALL, **options):
    room = Room(["Ann", "Bo"], rules, **options)
    room.start()
    return room, *room.guests


def until_a_shot_is_owed(room):
    """Returns who owes it, and then their opponent. Neither decides any more."""

    for guest in room.guests:
        guest.idle = True
    room.settle()
    for guest in room.guests[:2]:
        guest.end.decide()
    room.settle()
    return sorted(room.guests[:2], key=lambda guest: guest.end.session.question is None)


def test_everyone_sees_the_table_that_the_files_give():
    room = Room(["Ann", "Bo", "Cy", "Di"], start_at=4).run()
    stored, damage = read_log(room.log)
    assert (damage, stored.champion.name) == (None, rows(stored)[0][1])
    assert all(rows(guest.client.tournament) == rows(stored) for guest in room.guests)
    assert room.slow_checks == 2 * len(stored.pairings)
    for pairing in stored.pairings:
        assert record_fault(pairing, room.records[pairing.number]) is None
        for player in pairing.players.values():
            end = room.guests[player.number].ends[pairing.number]
            assert end.record == room.records[pairing.number]
            assert end.session.match.confirmed


def test_people_get_a_break_between_rounds():
    room = Room(["Ann", "Bo"])
    room.join("Cy", person=True)
    room.start()
    ended = room.run(until=room.result).now
    assert room.run(until=lambda: len(room.tournament.rounds) == 2).now == ended + BREAK


@pytest.mark.parametrize(
    ("name", "key", "refusal"),
    [
        ("ANN", "other", NotAdmitted(Objection.NAME_TAKEN, "Ann")),
        ("Bo", "Ann", NotAdmitted(Objection.KEY_TAKEN, "Ann")),
        ("Ann", "Ann", NotAdmitted(Objection.KEY_TAKEN, "Ann")),
        ("\x1b[2J", "other", NotAdmitted(Objection.BAD_NAME)),
        ("Computer", "other", NotAdmitted(Objection.BAD_NAME)),
    ],
)
def test_an_entrant_is_told_what_stands_in_the_way(name, key, refusal):
    room = Room(["Ann"], names=NamePolicy(admits=lambda name: name != "Computer"))
    second = room.join(name, key=key_from(key))
    room.run(15)
    assert (second.refusal, len(room.tournament.players)) == (refusal, 1)


def test_a_player_whose_program_crashed_can_join_again():
    room = Room(["Ann"])
    again = room.join("Ann")
    room.run(5).guests[0].disconnect()
    room.run(6)
    assert (again.refusal, again.client.player.number) == (None, 0)


def test_a_proof_of_a_key_is_of_no_use_on_another_link():
    room = Room()
    thief = Guest(room, "Ann")
    thief.client.connect = lambda *_, real=thief.client.connect: real(bytes(32))
    thief.connect()
    assert not room.run(2).tournament.players


def test_the_player_after_the_last_is_told_that_it_is_full(monkeypatch):
    monkeypatch.setattr("p2pfleet_protocol.tournament.admission.MAX_PLAYERS", 2)
    room = Room(["Ann", "Bo", "Cy"])
    assert room.guests[2].refusal == NotAdmitted(Objection.FULL)


def test_a_staller_loses_when_the_clock_and_the_grace_are_up():
    room, *_ = two()
    _, waiting = until_a_shot_is_owed(room)
    room.run(until=room.result)
    assert (room.result(), room.now) == ((waiting.name, "time"), CLOCK + GRACE)


def test_reconnecting_again_and_again_buys_only_the_reserve():
    room, *_ = two()
    staller, waiting = until_a_shot_is_owed(room)
    while not room.result():
        staller.connect()
        room.run(5, until=room.result)
    assert (room.result(), room.now) == ((waiting.name, "time"), CLOCK + GRACE + RESERVE)


def test_walking_away_is_a_loss_and_the_tournament_still_ends():
    room, ann, _ = two()
    until_a_shot_is_owed(room)
    ann.disconnect()
    room.guests[1].idle = False
    assert (room.run().result(), room.tournament.champion.name) == (("Bo", "time"), "Bo")


def test_if_neither_comes_both_lose():
    room = Room(["Ann", "Bo", "Cy", "Di"])
    room.start()
    for player in room.tournament.pairings[0].players.values():
        room.guests[player.number].disconnect()
    assert room.run(until=room.result).result() == (None, "time")


def test_a_player_who_restarts_gets_a_whole_turn_again():
    room, *_ = two()
    slow, _ = until_a_shot_is_owed(room)
    room.run(CLOCK - 1)
    slow.disconnect()
    room.run(60)
    slow.end = slow.end.copy()
    slow.connect()
    room.run(CLOCK)
    room.guests[0].idle = room.guests[1].idle = False
    assert room.run().result()[1] == "play"


def test_a_host_that_commits_at_the_last_moment_costs_the_guest_nothing():
    room, host, guest = two()
    host.idle = guest.idle = True
    room.run(PLACING + GRACE - 1)
    host.idle = False
    room.run(PLACING)
    guest.idle = False
    assert room.run().result()[1] == "play"


@pytest.mark.parametrize("seat", [HOST, GUEST])
@pytest.mark.parametrize(
    "tamper",
    [
        lambda message: [] if isinstance(message, Sync) else [message],
        lambda message: [Sync(999, bytes([7] * 32))] if isinstance(message, Sync) else [],
        lambda message: [message, Goodbye(Parting.DECLINED), Signed(b"junk")],
        lambda message: [message, *(Chat(n, "x" * 900) for n in range(50))],
    ],
    ids=["no sync", "false sync", "goodbye and junk", "chat"],
)
def test_nothing_that_an_opponent_says_makes_a_player_lose_on_time(seat, tamper):
    room = Room(["Ann", "Bo"], start_at=2)
    rogue, honest = room.guests[:: 1 if seat is HOST else -1]
    rogue.on_seat = lambda end: setattr(end, "tamper", tamper)
    winner, basis = room.run().result()
    assert basis == "play" or winner == honest.name
    assert len(honest.end.told(Chatted)) <= 10


@pytest.mark.parametrize(
    ("seat", "change"),
    [
        (HOST, {"key": key_from("other")}),
        (GUEST, {"key": key_from("other")}),
        (GUEST, {"name": "Ann"}),
        (HOST, {"first": HOST}),
        (HOST, {"clock": None}),
        (HOST, {"pairing": bytes(32)}),
    ],
)
def test_only_the_match_of_the_pairing_counts(seat, change):
    room = Room(["Ann", "Bo"], start_at=2)
    rogue, honest = room.guests[:: 1 if seat is HOST else -1]
    tamper = introducing_itself(seat, **{"key": rogue.key, **change})
    rogue.on_seat = lambda end: setattr(end, "tamper", tamper)
    assert room.run().result() == (honest.name, "time")


def test_a_player_does_not_play_someone_whom_the_organiser_slips_in():
    room, ann, bo = two()
    ann.disconnect()
    room.settle()
    stranger = End(HOST, room.tournament.terms, key=key_from("other"), name="Ann")
    stranger.do(stranger.session.connect(room.tournament.pairings[0].id))
    stranger.do(stranger.session.receive(encode(Sync(0, bytes(32)))))
    assert not bo.client.receive(encode(Relayed(0, stranger.outbox[-1])))


def test_a_cheat_loses_by_conviction():
    room = Room(["Ann", "Bo"], start_at=2)
    room.guests[0].cheat()
    assert room.run().result() == ("Bo", "conviction")


def test_a_loser_who_does_not_reveal_has_still_lost_by_play():
    room, *_ = two()

    until_a_shot_is_owed(room)
    for guest in room.guests:
        guest.idle, end = False, guest.end
        end.tamper = lambda message, end=end: (
            []
            if end.session.match.audit.over and message == Signed(end.audit.entries[-1].raw)
            else [message]
        )
    assert (room.run().result()[1], audit(room.records[0]).verdict) == ("play", "incomplete")


def test_time_stands_still_while_nobody_can_reach_the_organiser():
    room, *_ = two()
    until_a_shot_is_owed(room)
    for guest in room.guests:
        guest.disconnect()
    room.run(1000)
    for guest in room.guests:
        guest.connect().idle = False
    assert room.run().result()[1] == "play"


def test_the_organiser_can_crash_after_any_message_and_tear_a_record():
    room = Room(["Ann", "Bo", "Cy"], start_at=3)
    for crashes in range(1000):
        handled = iter(range(14 + crashes % 5))
        room.run(until=lambda handled=handled: next(handled, None) is None)
        if room.tournament.champion:
            break
        for pairing in room.tournament.under_way():
            if crashes % 4 == 0 and pairing.number in room.records:
                room.records[pairing.number] += b"\x94\xa4ho"
        room.restart()
        for guest in room.guests:
            guest.connect()
    assert crashes > 10
    for pairing in room.tournament.pairings:
        assert pairing.result.basis == "play"
        assert record_fault(pairing, room.records[pairing.number]) is None


def test_a_player_who_missed_the_end_of_a_match_is_sent_it():
    room, *_ = two()
    away, cheat = until_a_shot_is_owed(room)[::-1]
    away.disconnect()
    junk = sign_entry(cheat.key, cheat.end.seat, cheat.end.audit.entries[-1].hash, b"junk")
    cheat.do(cheat.client.relay(encode(Signed(junk))))
    room.run(until=room.result)
    away.connect()
    room.settle()
    assert (away.end.record, away.client.seated) == (room.records[0], None)


def test_rulings_change_the_table_and_a_replay_waits_for_the_match_in_hand():
    room = Room(["Ann", "Bo", "Cy", "Di"], start_at=4)
    room.run(until=lambda: len(room.tournament.rounds) == 2)
    first, second = room.tournament.pairings[:2]
    room.do(room.organiser.award(first, (winner := first.result.winner.other)))
    room.do(room.organiser.replay(second))
    assert [pairing.number for pairing in room.tournament.under_way()] == [2, 3]
    with pytest.raises(NotAllowed):
        room.organiser.award(second, HOST)
    room.run()
    assert room.result(0) == (first.players[winner].name, "award")
    assert (room.result(1), room.result(4)[1]) == ((None, "void"), "play")
    assert sum(points for *_, points in rows(room.tournament)) == 6


def test_a_removed_player_loses_the_match_in_hand_and_cannot_return():
    room, ann, _ = two()
    until_a_shot_is_owed(room)
    room.do(room.organiser.remove(room.tournament.players[0]))
    ann.connect()
    assert (room.run().result(), ann.refusal) == (("Bo", "award"), NotAdmitted(Objection.REMOVED))
    assert rows(room.tournament) == [[1, "Bo", 1], [2, "Ann", 0]]


def test_an_older_log_leaves_the_matches_in_hand_as_they_are():
    room, ann, bo = two()
    until_a_shot_is_owed(room)
    older, ends = room.log, (ann.end, bo.end)
    room.join("Cy").disconnect()
    room.log = older
    room.restart()
    for guest in (ann, bo):
        guest.connect().idle = False
    room.settle()
    assert [fact for fact in ann.client.take_news() if isinstance(fact, Entered)] == []
    assert (room.run().result()[1], (ann.end, bo.end)) == ("play", ends)


@pytest.mark.parametrize("kept", [0, 1, 6])
def test_after_an_older_record_a_second_version_does_not_win_on_time(kept):
    room, *guests = two()
    room.settle(until=lambda: len(audit(room.records.get(0, b"")).entries) == 7)
    entries = audit(room.records[0]).entries
    first = entries[kept]
    cheat, honest = sorted(guests, key=lambda guest: guest.end.seat is not first.seat)
    honest.idle, cheat.act = True, lambda: None
    body = decode(first.body, Offer | Accept | Shot)
    if isinstance(body, Shot):
        body = Shot((next(one for one in SMALL.squares() if one not in body.squares),))
    else:
        body = amended(body, nonce=bytes(32))
    second = sign_entry(cheat.key, first.seat, first.previous, encode(body))
    room.records = {0: record_of(entry.raw for entry in entries[:kept])} if kept else {}
    room.restart()
    cheat.connect()
    room.settle()
    for message in Sync(kept, first.previous), Signed(second):
        cheat.do(cheat.client.relay(encode(message)))
    room.settle()
    assert audit(room.records[0]).entries[-1].raw == second
    honest.connect().idle = False
    assert room.run().result()[0] == honest.name
    assert audit(room.records[0]).entries[kept] == first
    assert record_fault(room.tournament.pairings[0], room.records[0]) is None


def test_nor_does_one_that_is_sent_while_the_opponent_repairs_the_record():
    room, *guests = two()
    room.settle(until=lambda: len(audit(room.records.get(0, b"")).entries) == 11)
    entries = audit(room.records[0]).entries
    cheat, honest = sorted(guests, key=lambda guest: guest.end.seat is not entries[6].seat)
    honest.idle, cheat.act = True, lambda: None
    fired = {square for at in (6, 10) for square in decode(entries[at].body, Shot).squares}
    other = encode(Shot((next(one for one in SMALL.squares() if one not in fired),)))

    def send_another(at):
        raw = sign_entry(cheat.key, entries[at].seat, entries[at].previous, other)
        cheat.do(cheat.client.relay(encode(Signed(raw))))
        return lambda: audit(room.records[0]).entries[-1].raw == raw

    room.records = {0: record_of(entry.raw for entry in entries[:6])}
    room.restart()
    cheat.connect()
    room.settle()
    cheat.do(cheat.client.relay(encode(Sync(6, entries[6].previous))))
    room.settle(until=send_another(6))
    honest.connect().idle = False
    room.settle(until=lambda: audit(room.records[0]).entries[-1] == entries[9])
    is_taken = send_another(10)
    room.to_organiser.rotate(1)  # ahead of the honest seat's copy
    room.settle(until=is_taken)
    assert is_taken()
    assert room.run().result()[0] == honest.name
    assert audit(room.records[0]).entries[:11] == entries


def test_a_pairing_that_an_older_log_lacks_is_closed():
    older = (room := Room(["Ann", "Bo"])).log
    room.start()
    ann, _ = until_a_shot_is_owed(room)
    room.log = older
    room.restart()
    ann.connect()
    room.settle()
    assert (ann.client.admitted, ann.client.seated) == (True, None)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda record: record[:900] + bytes([record[900] ^ 1]) + record[901:],
        lambda _: Room(["Cy", "Di"], start_at=2).run().records[0],
    ],
    ids=["a bad byte", "another match"],
)
def test_a_stored_record_that_does_not_fit_is_kept_aside_and_the_seats_restore_it(spoil):
    room, *_ = two()
    until_a_shot_is_owed(room)
    room.records[0] = spoilt = spoil(room.records[0])
    room.restart()
    for guest in room.guests:
        guest.connect().idle = False
    assert (room.run().result()[1], room.set_aside) == ("play", [spoilt])
    assert record_fault(room.tournament.pairings[0], room.records[0]) is None


@pytest.mark.parametrize("pairing", [0, 99])
def test_a_commit_is_checked_beforehand_only_if_it_will_be_taken(pairing):
    room, ann, _ = two()
    held = []
    ann.idle = True
    room.settle()
    ann.end.tamper = lambda message: held.append(message) or []
    ann.end.decide()
    room.settle()
    (commit,) = (message for message in held if isinstance(message, Signed))
    for _ in range(3):
        ann.send(encode(Relayed(pairing, encode(commit))))
    room.guests.clear()
    room.settle()
    assert room.slow_checks == (1 if pairing == 0 else 0)


def test_the_organisers_own_delay_uses_up_no_reserve():
    room, *_ = two()
    prompt, other = until_a_shot_is_owed(room)
    prompt.end.decide()
    prompt.act()
    room.now += CLOCK + GRACE + RESERVE  # its shot has arrived, and waits to be handled
    room.settle()
    other.end.decide()
    prompt.disconnect()
    began = room.now
    assert room.run(until=room.result).now - began == GRACE + RESERVE  # for its answer


def test_no_time_counts_while_the_network_comes_back_after_a_sleep():
    room, *_ = two(paused_until=lambda: 15)
    until_a_shot_is_owed(room)
    assert room.run(until=room.result).now == 15 + CLOCK + GRACE


def test_chat_outlasts_either_players_outage_and_is_shown_once():
    room, ann, bo = two()
    until_a_shot_is_owed(room)
    bo.disconnect()
    ann.end.do(ann.end.session.say("while Bo is away"))
    room.settle()
    ann.connect([encode(Relayed(0, encode(Chat(1, "unacknowledged"))))])
    ann.end.do(ann.end.session.say("before the admission"))
    for _ in range(2):
        room.settle()
        bo.connect()
    room.settle()
    heard = [chat.text for chat in bo.end.told(Chatted)]
    assert heard == ["while Bo is away", "unacknowledged", "before the admission"]


def test_a_sync_that_comes_late_from_a_replaced_connection_seats_nobody():
    """It waited behind the check of a proof, while its player connected again and left."""
    room, ann, _ = two()
    old = ann.line
    del room.lines[old]  # so that the organiser has not yet heard that it closed
    ann.connect().leave()
    sync = encode(Relayed(0, encode(Sync(0, bytes(32)))))
    room.to_organiser.extend([MessageArrived(old, sync, room.now), ConnectionClosed(old)])
    assert room.run().result() == ("Bo", "time")
