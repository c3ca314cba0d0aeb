"""Watchers on the host's port: who gets in, and how little they can do there."""

from collections import Counter

import pytest

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link.endpoint import Connected, KeptWaiting, Obstacle
from p2pfleet_protocol.link.gallery import ROOM, Arrived, Gone, WatcherCame
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.intake import Intake
from p2pfleet_protocol.link.packets import Transport, read_packet
from p2pfleet_protocol.link.pairing import game_id
from tests.protocol.link.rig import GAME, GUEST_AT, HOST_AT, Rig

WATCHER_AT, ELSEWHERE = ("10.0.1.1", 1), ("10.0.0.9", 9)


@pytest.fixture
def rig():
    rig = Rig(watchers=True)
    rig.paired()
    rig.host.open_gallery()
    rig.seen[rig.host].clear()
    return rig


def watching(rig, count=1):
    watchers = [rig.watcher(number) for number in range(count)]
    rig.run(0.3)
    return watchers


def test_only_a_watchers_first_message_is_read_and_none_reaches_the_players(rig):
    (watcher,) = watching(rig)
    for message in (b"sync", b"more", bytes(100_000)):
        watcher.send(message)
    rig.host.gallery.send(1, bytes(176_000))
    rig.run(2)
    assert rig.seen[rig.host] == [Arrived(1), WatcherCame(1, b"sync")]
    assert (rig.received(watcher), rig.received(rig.ends[GUEST_AT])) == ([bytes(176_000)], [])
    assert (rig.host.gallery.backlog(1), rig.host.gallery.delivered()) == (0, True)


def test_a_game_without_watchers_says_so():
    rig = Rig()
    rig.paired()
    watcher = rig.watcher()
    rig.run(1.5)
    assert rig.obstacles(watcher) == [Obstacle.NO_WATCHERS]


def test_one_who_comes_early_waits_for_the_match_and_never_takes_the_seat():
    rig = Rig(watchers=True)
    watcher = rig.watcher(game=GAME)
    rig.run(20, step=0.1)
    assert (rig.seen[watcher], rig.host.secret) == ([KeptWaiting()], None)
    guest = rig.paired()
    rig.host.open_gallery()
    rig.run(0.3)
    assert watcher.announced_as() == guest.announced_as() == game_id(guest.secret)


def test_the_33rd_is_told_that_it_is_full_until_a_silent_one_is_dropped(rig):
    assert all(watcher.connection for watcher in watching(rig, 32))
    late = rig.watcher(32)
    rig.run(1.5, step=0.05)
    assert rig.obstacles(late) == [Obstacle.FULL]
    del rig.ends[WATCHER_AT]
    rig.run(7, step=0.05)
    assert (rig.events(rig.host, Gone), rig.host.gallery.backlog(1)) == ([Gone(1)], ROOM)
    later = rig.watcher(33)
    rig.run(0.3)
    assert later.connection


def test_a_watcher_that_was_cut_off_takes_its_own_place_again(rig):
    watching(rig)
    rig.copies = lambda source, datagram: (
        [datagram] * (source != HOST_AT or not isinstance(read_packet(datagram), Transport))
    )
    rig.run(2.5)
    events = rig.events(rig.host, Arrived | Gone)
    assert events == [Arrived(1), Gone(1), Arrived(2)]


def test_a_watcher_returns_to_its_restarted_host_and_to_no_other_game(rig):
    (watcher,) = watching(rig)
    for secret, connections in (bytes(32), 1), (rig.host.secret, 2):
        rig.add(HOST_AT, HostLink(rig.rng.randbytes, secret=secret)).open_gallery()
        rig.run(4)
        assert (len(rig.events(watcher, Connected)), rig.obstacles(watcher)) == (connections, [])


def test_nothing_larger_than_it_sent_goes_to_an_address_that_is_not_proved(rig):
    (watcher,) = watching(rig)
    rig.host.gallery.send(1, bytes(50_000))
    watcher.send(b"sync")
    genuine = [datagram for source, _, datagram in rig.log if source == WATCHER_AT]
    for datagram in genuine + [datagram for datagram, _ in watcher.poll(rig.now)]:
        assert sum(map(len, rig.replies_to(datagram, ELSEWHERE))) <= len(datagram)
    rig.run(2)
    assert ELSEWHERE not in {target for _, target, _ in rig.log}
    assert rig.events(rig.host, Arrived) == [Arrived(1)]


def test_watchers_that_all_catch_up_are_served_in_short_slices_and_all_finish(rig):
    watchers = watching(rig, 32)
    for number in range(1, 33):
        rig.host.gallery.send(number, bytes(20_000))
    for _ in range(100):
        rig.log.clear()
        rig.run(0.011, step=0.011)
        assert sum(source == HOST_AT for source, *_ in rig.log) <= 24
    assert all(rig.received(watcher) for watcher in watchers)


def test_a_flood_is_dropped_unread_behind_the_guest_and_starves_no_other_watcher(rig):
    watching(rig, 2)
    intake, honest, taken = Intake(rig.host), ("10.0.1.1", 2), Counter()
    junk = encode(Transport(bytes(8), 1, bytes(60)))
    assert read_packet(junk)
    for tick in range(100):
        for port in range(300):
            intake.add(junk, WATCHER_AT)
            intake.add(junk, (WATCHER_AT[0], 1000 + port))
        intake.add(b"ack", honest)
        intake.add(b"shot", GUEST_AT)
        assert intake.take(tick / 99) == (b"shot", GUEST_AT)
        while datagram := intake.take(tick / 99):
            taken[datagram[1] == honest] += 1
    assert taken.total() <= 1000
    assert taken[True] >= 10
