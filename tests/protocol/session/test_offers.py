"""Which offers and accepts an honest seat takes."""

from dataclasses import replace

import msgpack
import pytest

from p2pfleet_protocol.fairplay.bodies import RulesFields
from p2pfleet_protocol.fairplay.entries import read_entry, sign_entry
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.presets import name_ships
from p2pfleet_protocol.link.pairing import pairing_tag
from p2pfleet_protocol.session.effects import Began, Cause, Incident, Stopped
from p2pfleet_protocol.session.messages import Signed
from p2pfleet_protocol.session.offers import Terms
from tests.protocol.session.pair import (
    PAIRING,
    End,
    connect,
    exchange,
    introducing_itself,
    play,
    seated,
)
from tests.support.duel import GUEST, HOST, KEYS, SMALL, key_from, offer_in_format_1


def offered(tamper):
    host, guest = End(HOST, Terms(SMALL)), End(GUEST)
    host.tamper = tamper
    connect(host, guest)
    return host, guest


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"rules": replace(SMALL, ships=name_ships([1] * 5), touching=False)}, "without touching"),
        ({"rules": replace(SMALL, shots=16)}, "cannot be played"),
        ({"previous": bytes(32)}, "was not just played"),
        ({"pairing": bytes(32)}, "another guest"),
        ({"name": "\x1b"}, "not a legal offer"),
    ],
)
def test_a_guest_declines_a_bad_offer_and_stores_nothing(changes, reason):
    changes = {name: RulesFields.of(v) if name == "rules" else v for name, v in changes.items()}
    host, guest = offered(introducing_itself(HOST, **changes))
    (stopped,) = guest.told(Stopped)
    assert (stopped.cause, reason in stopped.detail, guest.secrets) == (Cause.BAD_OFFER, True, None)
    assert (host.told(Incident), host.told(Stopped)) == ([Incident.OFFER_DECLINED], [])


def test_an_offer_in_a_later_format_is_called_newer():
    def later(message):
        if not isinstance(message, Signed):
            return [message]
        entry = read_entry(message.entry)
        body = msgpack.packb(["offer", 3, "whatever it will hold"])
        return [Signed(sign_entry(KEYS[HOST], HOST, entry.previous, body))]

    assert offered(later)[1].told(Stopped) == [Stopped(Cause.NEWER_OFFER)]


def test_an_offer_in_the_format_that_proves_less_is_declined():
    terms = {"nonce": bytes(32), "time": 0, "pairing": pairing_tag(PAIRING)}
    old = Signed(offer_in_format_1(KEYS[HOST], SMALL, "Red", **terms))
    _, guest = offered(lambda message: [old if isinstance(message, Signed) else message])
    assert ["old record format" in stopped.detail for stopped in guest.told(Stopped)] == [True]


def after_asking_for_a_rematch(tampering=None, **changes):
    ends = dict(zip((HOST, GUEST), seated(clock=30, watchers=True), strict=True))
    play(*ends.values())
    if tampering:
        if "first" in changes:
            changes["first"] = ends[HOST].audit.winner
        ends[tampering].tamper = introducing_itself(tampering, **changes)
    for end in ends.values():
        end.do(end.session.rematch())
    exchange(*ends.values())
    return ends


def test_a_rematch_keeps_the_terms_and_the_score():
    host, guest = after_asking_for_a_rematch().values()
    assert (guest.audit.clock, guest.audit.watchers, guest.audit.over) == (30, True, False)
    play(host, guest)
    assert sum(guest.session.match.score.values()) == 2


@pytest.mark.parametrize("change", [{"name": "Ann"}, {"key": key_from("another")}])
@pytest.mark.parametrize("seat", [HOST, GUEST])
def test_a_rematch_under_another_name_or_key_does_not_begin(seat, change):
    assert len(after_asking_for_a_rematch(seat, **change)[seat.other].told(Began)) == 1


@pytest.mark.parametrize("change", [{"first": "winner"}, {"clock": None}, {"watchers": False}])
def test_a_guest_declines_a_rematch_on_other_terms(change):
    (stopped,) = after_asking_for_a_rematch(HOST, **change)[GUEST].told(Stopped)
    assert "keeps the terms, and the loser starts" in stopped.detail


def test_an_offer_in_the_middle_of_a_match_is_noise():
    host, guest = seated()
    other = End(HOST, Terms(SMALL), seed=5)
    connect(other, End(GUEST))
    host.outbox += [effect.message for effect in other.effects if hasattr(effect, "message")][:2]
    play(host, guest)
    assert (guest.audit.verdict, len(guest.told(Began))) == ("fair", 1)


@pytest.mark.parametrize("terms", [Terms(SMALL, clock=2), Terms(replace(SMALL, shots=16))])
def test_terms_that_a_guest_would_decline_are_refused_at_once(terms):
    with pytest.raises(GameError):
        End(HOST, terms)
