"""A paired link under loss, strangers, silence and changes of address."""

import gc
import tracemalloc

import pytest

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link.endpoint import Connected, OtherVersion
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import (
    MAX_DATAGRAM,
    VERSION,
    Hello,
    Knock,
    Pair,
    Reason,
    Refusal,
    Step,
    Transport,
    read_packet,
)
from p2pfleet_protocol.link.stream import CHUNK, MAX_MESSAGE, Segment, Stream
from tests.protocol.link.rig import GUEST_AT, HOST_AT, Rig

ELSEWHERE = ("10.0.0.9", 9)


@pytest.mark.parametrize("seed", range(8))
def test_messages_arrive_whole_once_and_in_order_through_loss_repeats_and_reordering(seed):
    rig = Rig(seed=seed)
    guest, rng, late = rig.paired(), rig.rng, {HOST_AT: [], GUEST_AT: []}

    def rough(source, datagram):
        late[source] += [datagram] * rng.choice([0, 0, 1, 1, 2])
        rng.shuffle(late[source])
        arriving, late[source] = late[source][2:], late[source][:2]
        return arriving

    rig.copies = rough
    sent = [rng.randbytes(size) for size in [0, 1, 986, 987, 988, 7800, 70_000, 5]]
    for message in sent:
        guest.send(message)
        rig.host.send(message[::-1])
    rig.run(8)
    assert rig.received(rig.host) == sent
    assert rig.received(guest) == [message[::-1] for message in sent]
    assert max(len(datagram) for *_, datagram in rig.log) <= MAX_DATAGRAM == 1100
    assert not any(sent[2][:16] in datagram for *_, datagram in rig.log)


def test_a_full_chunk_fits_a_datagram_whatever_its_counters():
    big = 2**63 - 1
    sealed = encode(Segment(big, big, big, True, big, big, big, bytes(CHUNK))) + bytes(16)
    assert len(encode(Transport(bytes(8), big, sealed))) <= MAX_DATAGRAM


def test_a_message_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="at most"):
        Stream(0).send(bytes(MAX_MESSAGE + 1))


@pytest.mark.parametrize("cut", [False, True])
def test_an_idle_or_cut_link_sends_at_most_two_datagrams_a_second_each_way(cut):
    rig = Rig()
    guest = rig.paired()
    if cut:
        rig.copies = lambda source, datagram: []
        for end in (guest, rig.host):
            end.send(bytes(5000))
    rig.run(5)
    rig.log.clear()
    rig.run(30)
    for end in (HOST_AT, GUEST_AT):
        assert 30 <= sum(source == end for source, *_ in rig.log) <= 60


def test_a_replay_from_elsewhere_moves_nothing_and_delivers_nothing():
    rig = Rig()
    rig.paired().send(b"once")
    rig.run(1)
    for source, _, datagram in list(rig.log):
        if source == GUEST_AT:
            rig.replies_to(datagram, ELSEWHERE)
    rig.run(0.1)
    assert (rig.received(rig.host), rig.host.connection.peer) == ([b"once"], GUEST_AT)
    assert len(rig.events(rig.host, Connected)) == 1


def test_a_replayed_knock_does_not_replace_the_live_connection():
    rig = Rig()
    guest = rig.paired()
    old = [datagram for source, _, datagram in rig.log if source == GUEST_AT]
    rig.copies = lambda source, datagram: []
    rig.run(3)
    rig.copies = lambda source, datagram: (
        [datagram] if source == GUEST_AT or datagram[1] == 5 else []
    )
    rig.run(0.6)
    rig.copies = lambda source, datagram: [datagram]
    live = rig.host.connection
    assert len(rig.events(rig.host, Connected)) == 2
    for datagram in old:
        rig.replies_to(datagram, ELSEWHERE)
    guest.send(b"still here")
    rig.run(1)
    assert (rig.host.connection, rig.received(rig.host)) == (live, [b"still here"])


@pytest.mark.parametrize("moved", [HOST_AT, GUEST_AT])
def test_either_end_can_change_address(moved):
    rig = Rig()
    guest = rig.paired()
    rig.ends[ELSEWHERE] = rig.ends.pop(moved)
    guest.send(b"to host")
    rig.host.send(b"to guest")
    rig.run(1)
    assert (rig.received(rig.host), rig.received(guest)) == ([b"to host"], [b"to guest"])


def test_a_restarted_host_is_reached_again_and_told_what_it_may_have_missed():
    rig = Rig()
    guest = rig.paired()
    rig.host = rig.ends[HOST_AT] = HostLink(rig.rng.randbytes, secret=guest.secret)
    guest.send(b"lost")
    rig.run(2.5)
    assert rig.events(guest, Connected)[-1].unconfirmed == (b"lost",)
    assert rig.host.connection


def test_another_host_on_the_old_address_never_ends_the_match():
    rig = Rig()
    guest = rig.paired()
    rig.ends[HOST_AT] = HostLink(rig.rng.randbytes, code="999999")
    rig.run(10)
    assert guest.turned_away
    rig.ends[ELSEWHERE] = HostLink(rig.rng.randbytes, secret=guest.secret)
    guest.also_try([ELSEWHERE])
    rig.run(1)
    assert (guest.connection.peer, guest.turned_away) == (ELSEWHERE, False)


@pytest.mark.parametrize("playing", [False, True])
def test_strangers_do_not_grow_memory(playing):
    rig = Rig()
    guest, rng = rig.paired() if playing else None, rig.rng

    def flood():
        for _ in range(1200):
            source, ticket = (
                (f"10.6.{rng.randrange(256)}.{rng.randrange(256)}", 6),
                rng.randbytes(8),
            )
            cookie = rig.host._cookies.issue(source, rig.now)
            for packet in (
                Hello(ticket, VERSION, bytes(32)),
                Pair(ticket, cookie, b"A" * 33),
                Knock(ticket, rng.randbytes(48)),
                Transport(guest.connection.ticket if guest else ticket, 2**62, bytes(60)),
            ):
                rig.replies_to(encode(packet), source)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = flood(), flood()
    finally:
        tracemalloc.stop()
    assert after - before < 20_000
    if guest:
        guest.send(b"unharmed")
        rig.run(0.1)
        assert rig.received(rig.host) == [b"unharmed"]


def test_a_replay_is_not_taken_for_a_sign_of_life():
    rig = Rig()
    rig.paired()
    rig.run(100, step=0.1)  # more packets than the replay window holds
    replays = [datagram for source, _, datagram in rig.log if source == GUEST_AT]
    del rig.ends[GUEST_AT]
    heard_at = rig.host.connection.stream.heard_at
    rig.run(1)
    for datagram in replays:
        rig.replies_to(datagram, GUEST_AT)
    assert rig.host.connection.stream.heard_at == heard_at


def chunk(number, data):
    return Segment(0, None, 0, False, 0, 0, number, data)


@pytest.mark.parametrize("first", [0, 1], ids=["an endless message", "chunks that are never due"])
def test_a_peer_cannot_fill_memory(first):
    stream = Stream(0)
    tracemalloc.start()
    try:
        for number in range(first, 2000):
            assert stream.receive(chunk(number, bytes([255] * CHUNK)), 0) == []
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()


def test_a_message_that_is_too_long_is_skipped_and_the_next_is_read():
    stream = Stream(0, longest=4)
    assert stream.receive(chunk(0, b"\0\0\4four\0\0\5fi"), 0) == [b"four"]
    assert stream.receive(chunk(1, b"ve!\0\0\2ok"), 0) == [b"ok"]


@pytest.mark.parametrize(("loss", "seconds", "copies"), [(0, 0.02, 1.05), (0.3, 0.3, 2.6)])
def test_the_largest_message_crosses_quickly_with_little_waste(loss, seconds, copies):
    rig = Rig()
    guest, message = rig.paired(), rig.rng.randbytes(MAX_MESSAGE)
    rig.copies = lambda source, datagram: [datagram] * (rig.rng.random() >= loss)
    rig.log.clear()
    guest.send(message)
    rig.run(seconds, step=0.002)
    assert rig.received(rig.host) == [message]
    assert sum(source == GUEST_AT for source, *_ in rig.log) < copies * MAX_MESSAGE / CHUNK


def test_a_genuine_packet_from_port_zero_is_dropped():
    rig = Rig()
    guest = rig.paired()
    guest.send(b"from nowhere")
    for datagram, _ in guest.poll(rig.now):
        rig.host.receive(datagram, (GUEST_AT[0], 0), rig.now)
    assert (rig.host.connection.peer, rig.host.events()) == (GUEST_AT, [])


def test_a_resumed_guest_reports_a_host_of_version_1_once_and_keeps_trying():
    guest = GuestLink(bytes, [HOST_AT], secret=bytes(32))
    for now in range(3):
        ((knock, _),) = guest.poll(now)
        refusal = Refusal(read_packet(knock).ticket, Step.KNOCK, Reason.FULL, 1)
        guest.receive(encode(refusal), HOST_AT, now)
    assert guest.events() == [OtherVersion(1)]
