from math import inf

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link.endpoint import Obstacle
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.hub import SILENCE, ConnectionClosed, ConnectionOpened, Hub
from p2pfleet_protocol.link.packets import Hello, Reason, Welcome, read_packet
from tests.protocol.link.rig import CODE, GAME, HOST_AT, Rig


def with_hub(rig, kept=()):
    rig.host = rig.add(HOST_AT, Hub(rig.rng.randbytes, CODE, GAME, kept))
    return rig.host


def crowd(count):
    hub = with_hub(rig := Rig())
    guests = [rig.guest(at=(f"10.0.1.{n}", 5000)) for n in range(count)]
    rig.run(0.3 * count)
    return rig, hub, guests


def numbers(hub):
    return {
        event.secret: event.number
        for event in hub.hub_events()
        if isinstance(event, ConnectionOpened)
    }


def test_guests_with_the_code_get_in_quickly_and_each_has_its_own_stream():
    rig, hub, guests = crowd(8)
    connection = numbers(hub)
    for number, guest in enumerate(guests):
        guest.send(bytes([number]))
        hub.send_to(connection[guest.secret], bytes([number]) * 2000)
    rig.run(0.1)
    arrived = [(event.number, event.message) for event in hub.hub_events()]
    assert arrived == [(connection[g.secret], bytes([n])) for n, g in enumerate(guests)]
    assert [rig.received(g) for g in guests] == [[bytes([n]) * 2000] for n in range(8)]
    assert {guest.announced_as() for guest in guests} == {GAME}


def test_wrong_codes_are_still_tried_one_a_second():
    hub = with_hub(rig := Rig())
    guests = [rig.guest("654321", at=(f"10.0.1.{n}", 5000)) for n in range(6)]
    rig.run(2.5)
    assert len(hub.events() + rig.seen[hub]) == 3
    assert rig.obstacles(guests[0]) == [Obstacle.WRONG_CODE]


def test_after_a_restart_only_the_guests_that_were_kept_return():
    rig, _, (kept, other) = crowd(2)
    kept.admitted = other.admitted = True
    hub = with_hub(rig, [kept.secret])
    rig.run(4)
    assert (list(numbers(hub)), other.turned_away) == ([kept.secret], True)


def test_a_guest_that_was_not_yet_admitted_pairs_again_after_every_restart():
    rig, _, (guest,) = crowd(1)
    for _ in range(5):
        hub = with_hub(rig)
        rig.run(5)
        assert list(numbers(hub)) == [guest.secret]


def test_a_caller_from_an_older_release_is_refused_with_a_later_version():
    with_hub(rig := Rig())
    (reply,) = map(read_packet, rig.replies_to(encode(Hello(bytes(8), 2, bytes(32)))))
    assert (reply.reason, reply.version) == (Reason.VERSION, 3)


def test_only_a_guest_on_another_machine_shows_that_the_network_works():
    rig, is_own = Rig(), lambda address: address[0] == HOST_AT[0]
    hub = rig.host = rig.add(HOST_AT, Hub(rig.rng.randbytes, CODE, GAME, (), is_own))
    rig.guest(at=(HOST_AT[0], 5000))
    rig.run(2)
    assert (len(numbers(hub)), hub.heard_elsewhere_at) == (1, -inf)
    rig.guest()
    rig.run(2)
    assert hub.heard_elsewhere_at > rig.now - 1


def test_a_guest_that_floods_from_its_opponents_address_uses_up_only_its_own_ration():
    rig, hub, (flooder, other) = crowd(2)
    its_own, others = ("10.0.1.0", 5000), ("10.0.1.1", 5000)
    del rig.ends[its_own]
    for _ in range(3000):
        flooder.send(b"")
        for datagram, _ in flooder.poll(rig.now):
            for _ in range(20):
                hub.receive(datagram, others, rig.now)
    other.send(b"a shot")
    rig.run(0.02)
    assert b"a shot" in [getattr(event, "message", None) for event in hub.hub_events()]
    assert hub.knows(others)


def test_a_connected_guests_knocks_get_no_more_than_a_strangers_ration():
    rig, hub, (guest,) = crowd(1)
    again = GuestLink(rig.rng.randbytes, [HOST_AT], secret=guest.secret, hub=GAME)
    guest.send(b"a shot")
    (knock, _), (transport, _) = again.poll(rig.now)[0], guest.poll(rig.now)[0]
    at = ("10.0.1.0", 5000)
    assert (hub.rations(knock, at), hub.rations(transport, at)) == (False, True)


def test_a_guest_that_restarts_elsewhere_replaces_its_connection():
    rig, hub, (guest,) = crowd(1)
    rig.run(1)
    old = numbers(hub)[guest.secret]
    del rig.ends["10.0.1.0", 5000]
    rig.add(("10.9.9.9", 1), GuestLink(rig.rng.randbytes, [HOST_AT], secret=guest.secret, hub=GAME))
    rig.run(0.2)
    assert hub.hub_events() == [ConnectionClosed(old), ConnectionOpened(old + 1, guest.secret)]


def test_a_silent_guests_connection_is_closed():
    rig, hub, (guest,) = crowd(1)
    connection = numbers(hub)[guest.secret]
    del rig.ends["10.0.1.0", 5000]
    rig.run(SILENCE + 1)
    assert hub.hub_events() == [ConnectionClosed(connection)]


def test_a_guest_that_floods_is_read_only_up_to_its_ration():
    rig, hub, (flooder, other) = crowd(2)
    hub.hub_events()
    for _ in range(20_000):
        flooder.send(b"")
    other.send(b"a shot")
    rig.run(1)
    messages = [event.message for event in hub.hub_events()]
    assert b"a shot" in messages
    assert len(messages) < 2500


def test_one_guests_knocks_are_rationed():
    rig, _, (guest,) = crowd(1)
    rig.run(1)
    replies = []
    for _ in range(50):
        again = GuestLink(rig.rng.randbytes, [HOST_AT], secret=guest.secret, hub=GAME)
        replies += map(read_packet, rig.replies_to(again.poll(rig.now)[0][0]))
    assert sum(isinstance(reply, Welcome) for reply in replies) == 1
