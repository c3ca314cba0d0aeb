from p2pfleet_protocol.link.endpoint import Obstacle
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.hub import SILENCE, Hub, LineClosed, LineMessage, LineOpened
from p2pfleet_protocol.link.packets import Welcome, read_packet
from tests.protocol.link.rig import CODE, GAME, HOST_AT, Rig


def with_hub(rig, kept=()):
    rig.host = rig.add(HOST_AT, Hub(rig.rng.randbytes, CODE, GAME, kept))
    return rig.host


def crowd(count):
    hub = with_hub(rig := Rig())
    guests = [rig.guest(at=(f"10.0.1.{n}", 5000)) for n in range(count)]
    rig.run(0.3 * count)
    return rig, hub, guests


def lines(hub):
    return {news.secret: news.line for news in hub.news() if isinstance(news, LineOpened)}


def test_guests_with_the_code_get_in_quickly_and_each_has_its_own_stream():
    rig, hub, guests = crowd(8)
    line = lines(hub)
    for number, guest in enumerate(guests):
        guest.send(bytes([number]))
        hub.send_to(line[guest.secret], bytes([number]) * 2000)
    rig.run(0.1)
    assert hub.news() == [LineMessage(line[g.secret], bytes([n])) for n, g in enumerate(guests)]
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
    hub = with_hub(rig, [kept.secret])
    rig.run(4)
    assert (list(lines(hub)), other.turned_away) == ([kept.secret], True)


def test_a_guest_that_restarts_elsewhere_replaces_its_line():
    rig, hub, (guest,) = crowd(1)
    rig.run(1)
    old = lines(hub)[guest.secret]
    del rig.ends["10.0.1.0", 5000]
    rig.add(("10.9.9.9", 1), GuestLink(rig.rng.randbytes, [HOST_AT], secret=guest.secret, hub=GAME))
    rig.run(0.2)
    assert hub.news() == [LineClosed(old), LineOpened(old + 1, guest.secret)]


def test_a_silent_guests_line_is_closed():
    rig, hub, (guest,) = crowd(1)
    line = lines(hub)[guest.secret]
    del rig.ends["10.0.1.0", 5000]
    rig.run(SILENCE + 1)
    assert hub.news() == [LineClosed(line)]


def test_a_guest_that_floods_is_read_only_up_to_its_ration():
    rig, hub, (flooder, other) = crowd(2)
    hub.news()
    for _ in range(20_000):
        flooder.send(b"")
    other.send(b"a shot")
    rig.run(1)
    messages = [news.message for news in hub.news()]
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
