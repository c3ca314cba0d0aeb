"""A seat with two copies of its files is never made a cheat, and a cheat gains nothing by it."""

import pytest

from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.session.effects import Cause, Incident, Secrets, Send, Shoot, Stopped
from p2pfleet_protocol.session.messages import Message, Signed
from tests.protocol.session.pair import PAIRING, End, connect, exchange, play, seated
from tests.support.duel import GUEST, HOST, KEYS, Duel, squares


def in_format_1(seat):
    duel = Duel(first=seat, format=1).play(6)
    ends = {each: End(each) for each in KEYS}
    for each, end in ends.items():
        end.record = duel.record
        end.secrets = Secrets(each, PAIRING, duel.secrets[each], None, duel.fleets[each].berths)
    own, other = ends[seat].copy(), ends[seat.other].copy()
    connect(own, other)
    return own, other


def in_format_2(seat, **options):
    host, guest = seated(first=seat, **options)
    own, other = (host, guest) if seat is HOST else (guest, host)
    play(host, guest, until=lambda: isinstance(own.session.question, Shoot))
    return own, other


def fire(end, square):
    end.do(end.session.shoot(squares(square)))
    return end.audit.entries[-1].raw


def versions_of_a_shot(original, opponent):
    """The original fires D4, and a copy fires B2. Neither has been delivered."""
    copy = original.copy()
    connect(copy, opponent)
    return copy, fire(original, "D4"), fire(copy, "B2")


def show(end, raw):
    end.do(end.session.receive(encode(Signed(raw))))


def entries_sent(end):
    sent = (decode(effect.message, Message) for effect in end.told(Send))
    return [message.entry for message in sent if isinstance(message, Signed)]


@pytest.mark.parametrize("begin", [in_format_1, in_format_2])
@pytest.mark.parametrize("seat", [HOST, GUEST])
@pytest.mark.parametrize("restarted", [False, True])
def test_the_original_gives_way_to_its_copy_and_the_match_ends_fair(begin, seat, restarted):
    original, opponent = begin(seat)
    copy, *_ = versions_of_a_shot(original, opponent)
    exchange(copy, opponent)
    original = original.copy() if restarted else original
    connect(original, opponent)
    play(original, opponent)
    assert original.told(Incident) == [Incident.GAVE_WAY]
    assert original.audit.turns[0].salvo == squares("B2")
    audits = compare([original.audit, opponent.audit])
    assert [(audit.verdict, audit.agrees) for audit in audits] == [("fair", True)] * 2


@pytest.mark.parametrize("begin", [in_format_1, in_format_2])
def test_an_opponent_stores_no_second_version_and_answers_with_the_first(begin):
    original, opponent = begin(GUEST)
    _, first, second = versions_of_a_shot(original, opponent)
    for raw in (first, second, second):
        show(opponent, raw)
    assert (second in opponent.record, opponent.audit.verdict) == (False, "incomplete")
    assert entries_sent(opponent).count(first) == 1


def test_the_rematch_of_a_resumed_format_1_match_is_in_format_2():
    ends = in_format_1(HOST)
    play(*ends)
    for end in ends:
        end.do(end.session.rematch())
    play(*ends)
    assert [(end.audit.format, end.audit.verdict) for end in ends] == [(2, "fair")] * 2


def test_a_copy_that_is_the_longer_gives_way_too():
    shooter, original = in_format_2(HOST)
    copy = original.copy()
    copy.do(copy.session.resign())
    show(original, fire(shooter, "A1"))
    original.decide()  # it has now answered and fired
    connect(copy, shooter)
    connect(original, shooter)
    assert (original.audit.resigned, original.audit.verdict) == (GUEST, "fair")


def test_an_opponent_cannot_make_a_seat_go_back_to_what_it_dropped_even_after_a_restart():
    original, opponent = in_format_2(GUEST)
    _, first, second = versions_of_a_shot(original, opponent)
    show(original, second)
    restarted = original.copy()
    connect(restarted, End(HOST))
    show(restarted, first)
    assert (restarted.audit.salvo, restarted.told(Incident)) == (squares("B2"), [Incident.PARTED])


def test_an_opponent_cannot_take_back_its_own_moves_by_showing_a_second_version():
    original, opponent = in_format_2(GUEST)
    _, first, second = versions_of_a_shot(original, opponent)
    connect(original, opponent)
    before = original.record
    show(original, second)
    assert (original.record, original.told(Incident)) == (before, [Incident.PARTED])
    original.effects.clear()
    connect(original, End(HOST))
    assert first not in entries_sent(original)


def test_a_seat_does_not_give_way_where_the_opponent_holds_its_key():
    original, opponent = in_format_2(GUEST, keys=dict.fromkeys(KEYS, KEYS[HOST]))
    _, _, second = versions_of_a_shot(original, opponent)
    show(original, second)
    assert original.audit.salvo == squares("D4")


def test_a_seat_that_drops_a_reveal_resigns_at_its_next_turn():
    original, opponent = in_format_2(GUEST, rules=CLASSIC)
    copy = original.copy()
    connect(copy, opponent)
    fire(copy, "B2")
    exchange(copy, opponent)
    original.do(original.session.resign())
    connect(original, opponent)
    play(original, opponent)
    assert original.told(Incident) == [Incident.GAVE_WAY_AFTER_REVEAL]
    assert (opponent.audit.verdict, opponent.audit.resigned) == ("fair", GUEST)
    assert len(opponent.audit.turns) == 1


def test_a_commitment_to_another_fleet_is_not_taken_over():
    original, guest = seated()
    copy = original.copy()
    connect(copy, guest)
    for end in (original, copy):
        end.decide()
    exchange(copy, guest)
    before = original.record
    connect(original, guest)
    assert (original.record, original.told(Incident)) == (before, [Incident.PARTED])
    assert guest.audit.verdict == "incomplete"


def test_a_copy_made_before_placing_signs_nothing():
    original, guest = seated()
    copy = original.copy()
    play(original, guest, until=lambda: original.audit.turns)
    connect(copy, guest)
    assert (copy.told(Stopped), entries_sent(copy)) == ([Stopped(Cause.OTHER_FLEET)], [])


def test_an_opponent_who_restarts_meanwhile_does_not_wait_for_entries_that_give_way():
    shooter, original = in_format_2(HOST)
    copy = original.copy()
    copy.do(copy.session.resign())
    shot = fire(shooter, "A1")
    show(original, shot)
    original.decide()
    connect(copy, shooter)
    shooter.record = record_of(entry.raw for entry in shooter.audit.entries[:-1])  # it crashed
    connect(original, shooter := shooter.copy())
    assert (original.audit.verdict, shooter.audit.verdict) == ("fair", "fair")
