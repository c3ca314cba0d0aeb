"""A session's effects, and their order."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.game.errors import IllegalFleet, IllegalSalvo
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.session import effects
from p2pfleet_protocol.session.effects import Chatted, Progress, Shoot
from p2pfleet_protocol.session.messages import Message, Signed, Sync
from p2pfleet_protocol.session.session import NotWanted
from tests.protocol.session.pair import PAIRING, connect, exchange, play, seated
from tests.support.duel import GUEST, HOST, Duel, squares


def at_the_first_shot():
    host, guest = seated(first=HOST)
    play(host, guest, until=lambda: isinstance(host.session.question, Shoot))
    return host, guest


def test_two_sessions_play_a_fair_match_and_keep_no_secret():
    host, guest = seated()
    play(host, guest)
    assert (host.audit.verdict, host.record) == ("fair", guest.record)
    for end in (host, guest):
        assert end.told(effects.Storing)[-1] == effects.DeleteSecrets()
        assert [event.turn for event in end.told(effects.Answered)] == host.audit.turns


def test_every_entry_is_stored_before_it_is_sent_and_after_the_secrets_behind_it():
    host, guest = seated()
    play(host, guest)
    for end in (host, guest):
        disk, fleet_saved, sent = b"", False, 0
        for effect in end.effects:
            match effect:
                case effects.SaveSecrets(secrets):
                    disk += secrets.offer or b""
                    fleet_saved = bool(secrets.berths)
                case effects.SaveRecord(_, data) | effects.Append(data):
                    disk += data
                case effects.Send(data) if isinstance(message := decode(data, Message), Signed):
                    sent += 1
                    assert message.entry in disk
                    assert fleet_saved or sent == 1
        assert sent == sum(entry.seat is end.seat for entry in end.audit.entries)


@pytest.mark.parametrize("salvo", ["", "A1 A2", "A9"])
def test_an_illegal_salvo_is_refused_before_anything_is_signed(salvo):
    host, guest = at_the_first_shot()
    with pytest.raises(IllegalSalvo):
        host.session.shoot(squares(salvo))
    assert len(host.session.match.audit.entries) == 6
    play(host, guest)
    assert host.audit.verdict == "fair"


def test_an_illegal_fleet_is_refused_and_can_be_placed_again():
    host, guest = seated()
    with pytest.raises(IllegalFleet):
        host.session.place(Fleet((squares("A1 A2 A3"), squares("A3 A4"))))
    play(host, guest)
    assert host.audit.verdict == "fair"


def test_a_decision_that_was_not_asked_for_is_refused():
    _, guest = at_the_first_shot()
    with pytest.raises(NotWanted):
        guest.session.shoot(squares("A1"))


def test_a_shot_chosen_while_reconnecting_is_signed_only_after_the_sync():
    host, guest = at_the_first_shot()
    host.do(host.session.connect(PAIRING))
    assert host.session.shoot(squares("A1")) == []
    connect(host, guest)
    assert guest.audit.turns[0].salvo == squares("A1")


def test_a_false_claim_to_be_ahead_holds_up_only_a_seat_that_came_from_disk():
    host, guest = at_the_first_shot()
    guest.tamper = lambda m: [Sync(10**6, bytes([1]) * 32) if isinstance(m, Sync) else m]
    copy = host.copy()
    for end in (host, copy):
        connect(end, guest)
    assert (host.session.in_sync, copy.session.in_sync) == (True, False)


def test_a_session_that_has_left_signs_nothing_more():
    host, guest = at_the_first_shot()
    guest.do(guest.session.leave())
    host.decide()
    exchange(host, guest)
    assert (host.session.peer_left, len(guest.audit.entries)) == (True, 6)


def test_chat_that_may_not_have_arrived_is_sent_again_and_shown_once():
    host, guest = seated()
    guest.do(guest.session.say("ahoy\x1b" + "!" * 300))
    unconfirmed = list(guest.outbox)
    exchange(host, guest)
    guest.do(guest.session.connect(PAIRING, unconfirmed))
    host.do(host.session.connect(PAIRING))
    exchange(host, guest)
    assert host.told(Chatted) == [Chatted(GUEST, "ahoy\ufffd" + "!" * 195)]


@given(st.lists(st.binary(max_size=80), max_size=4))
def test_junk_has_no_effect(messages):
    host, _ = seated()
    for junk in messages:
        assert host.session.receive(junk) + host.session.receive(encode(Signed(junk))) == []


def test_the_host_hears_that_the_guest_is_ready_before_any_commitment():
    host, guest = seated()
    guest.decide()
    exchange(host, guest)
    assert (Progress.OPPONENT_READY in host.effects, len(host.audit.entries)) == (True, 2)


def test_slow_work_changes_nothing_that_a_view_reads_and_is_not_done_twice(monkeypatch):
    duel = Duel().play(2)
    commit = duel.forge(HOST, duel.seats[HOST].hidden.commit)
    referee, forged = duel.referee.rewound(2), commit[:-1] + bytes([commit[-1] ^ 1])
    assert [referee.slow_work(raw) for raw in (forged, bytes(5000))] == [None, None]
    referee.slow_work(commit)()
    assert (len(referee.chain), referee.commitments) == (2, {})
    monkeypatch.setattr("p2pfleet_protocol.fairplay.commitments.proved_board", None)
    referee.take(commit)
    assert (referee.committed(HOST), referee.violation) == (True, None)
