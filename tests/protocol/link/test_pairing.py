"""Getting in with the code, and being kept out without it."""

import pytest

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.link.endpoint import Connected, GuessFailed, KeptWaiting, Obstacle
from p2pfleet_protocol.link.guest import MAX_EXCHANGES
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.packets import (
    VERSION,
    Hello,
    Pair,
    Paired,
    Reason,
    Refusal,
    Step,
    Transport,
    read_packet,
)
from p2pfleet_protocol.link.pairing import OPEN_CODE, Exchange
from tests.protocol.link.rig import CODE, GAME, GUEST_AT, HOST_AT, Rig

OTHER_AT = ("10.0.0.3", 5000)


@pytest.mark.parametrize(("hosted", "typed"), [(CODE, CODE), (OPEN_CODE, None)])
def test_both_ends_come_to_one_secret_that_is_never_sent(hosted, typed):
    rig = Rig(hosted)
    guest = rig.guest(typed)
    rig.run(0.2)
    (ours,), (theirs,) = rig.events(guest, Connected), rig.events(rig.host, Connected)
    assert ours.secret == theirs.secret
    assert not any(ours.secret in d or CODE.encode() in d for *_, d in rig.log)


def test_after_a_wrong_code_the_guest_is_told_and_the_code_still_works():
    rig = Rig()
    wrong = rig.guest("654321")
    rig.run(1.5)
    assert rig.obstacles(wrong) == [Obstacle.WRONG_CODE]
    assert rig.seen[rig.host] == [GuessFailed(1)]
    right = rig.guest()
    rig.run(0.3)
    assert right.connection


@pytest.mark.parametrize(
    ("hosted", "typed", "obstacle"),
    [(CODE, None, Obstacle.CODE_NEEDED), (OPEN_CODE, CODE, Obstacle.NO_CODE_NEEDED)],
)
def test_a_guest_with_a_code_never_falls_back_to_the_public_one(hosted, typed, obstacle):
    rig = Rig(hosted)
    guest = rig.guest(typed)
    rig.run(1.5)
    assert (rig.obstacles(guest), guest.connection) == ([obstacle], None)


def test_a_spent_code_seats_nobody_else_even_when_the_guest_is_away():
    rig = Rig()
    secret = rig.paired().secret
    del rig.ends[GUEST_AT]
    rig.run(20, step=0.5)
    late = rig.guest(at=OTHER_AT)
    rig.run(1.5)
    assert (rig.obstacles(late), rig.host.secret) == ([Obstacle.FULL], secret)


def test_until_the_code_is_spent_only_a_silent_guest_loses_the_seat():
    rig = Rig()
    first = rig.guest()
    rig.run(1.2)
    early = rig.guest(at=OTHER_AT)
    rig.run(1.5)
    assert rig.obstacles(early) == [Obstacle.FULL]
    replays = [datagram for source, _, datagram in rig.log if source == GUEST_AT]
    del rig.ends[GUEST_AT]
    rig.run(3.5)
    second = rig.guest(at=OTHER_AT)
    rig.run(0.3)
    assert rig.host.secret == second.secret != first.secret
    del rig.ends[OTHER_AT]
    rig.run(3.5)
    for datagram in replays:
        rig.replies_to(datagram, GUEST_AT)
    assert rig.host.secret == second.secret


def test_another_version_is_told_so_by_a_reply_no_larger_than_its_hello():
    hello = encode(Hello(bytes(8), VERSION - 1, bytes(32)))
    (reply,) = Rig().replies_to(hello)
    assert read_packet(reply) == Refusal(bytes(8), Step.HELLO, Reason.VERSION, 2)
    assert len(reply) <= len(hello)


def test_a_forged_refusal_is_overtaken_by_the_real_reply():
    rig = Rig()
    guest = rig.guest()

    def forged_first(source, datagram):
        ticket = read_packet(datagram).ticket
        forged = [encode(Refusal(ticket, step, Reason.FULL)) for step in Step]
        return [*forged, datagram] if source == HOST_AT else [datagram]

    rig.copies = forged_first
    rig.run(3)
    assert rig.obstacles(guest) == []
    assert guest.connection


def test_a_false_host_gets_three_guesses_at_a_typed_code():
    rig = Rig()
    guest = rig.guest()

    def forgetting(source, datagram):
        packet = read_packet(datagram)
        if source == HOST_AT and isinstance(packet, Paired):
            rig.host._gate.guesses.clear()
        return [datagram]

    rig.copies = forgetting
    rig.run(15, step=0.05)
    sent = {p.spake for *_, d in rig.log if isinstance(p := read_packet(d), Pair)}
    assert (len(sent), rig.obstacles(guest)) == (MAX_EXCHANGES, [Obstacle.UNKNOWN])


@pytest.mark.parametrize("spake", [b"A" + bytes(32), b"A" + b"\xff" * 32, b"B" * 33, b"\0" * 33])
def test_a_bad_point_is_no_secret_and_no_crash(spake):
    assert Exchange(CODE, Rig().rng.randbytes, guest=False).finish(spake) is None


class Guesser:
    """Asks for exchanges as fast as it can, from many ports of a few addresses."""

    def __init__(self, rig, ips):
        self.rig, self.ips, self.exchanges = rig, ips, 0
        self.spake = Exchange("000000", rig.rng.randbytes, guest=True).message

    def press(self, seconds):
        rig = self.rig
        for _ in range(round(seconds / 0.05)):
            for ip in self.ips:
                source, ticket = (ip, rig.rng.randrange(1024, 65536)), rig.rng.randbytes(8)
                cookie = rig.host._cookies.issue(source, rig.now)
                rig.host.receive(encode(Pair(ticket, cookie, self.spake)), source, rig.now)
            rig.run(0.05, step=0.05)
        self.exchanges = sum(
            isinstance(read_packet(datagram), Paired) and target[0] in self.ips
            for _, target, datagram in rig.log
        )


def test_guessing_is_held_to_one_code_a_second():
    guesser = Guesser(Rig(), [f"10.6.6.{n}" for n in range(10)])
    guesser.press(20)
    assert 18 <= guesser.exchanges <= 20


def test_a_guesser_with_a_few_addresses_cannot_keep_the_guest_out():
    rig = Rig()
    guesser = Guesser(rig, [f"10.6.6.{n}" for n in range(5)])
    guesser.press(6)
    guest = rig.guest()
    guesser.press(1.5)
    assert guest.connection


def test_an_address_that_cannot_receive_gets_no_exchange():
    rig = Rig()
    spake = Exchange(CODE, rig.rng.randbytes, guest=True).message
    cookie = read_packet(*rig.replies_to(encode(Hello(bytes(8), VERSION, bytes(32))))).cookie
    rig.replies_to(encode(Pair(bytes(8), cookie, spake)), OTHER_AT)
    rig.run(2)
    assert rig.log == []


def test_no_request_gets_a_larger_reply_or_more_than_one():
    recorded = Rig()
    recorded.paired()
    requests = {d for s, _, d in recorded.log if s == GUEST_AT and read_packet(d)}
    requests = [d for d in requests if not isinstance(read_packet(d), Transport)]
    assert len(requests) == 3
    replies = [d for s, _, d in recorded.log if s == HOST_AT][:3]
    assert all(
        map(int.__le__, map(len, replies), [len(d) for s, _, d in recorded.log if s == GUEST_AT])
    )
    for rig in (Rig(seed=1), recorded):
        for request in requests:
            replies = rig.replies_to(request)
            assert sum(map(len, replies)) <= len(request)
            assert len(replies) <= 1


def rival(rig, code=CODE):
    """Another game, which answers at one of the chosen game's addresses."""
    return rig.add(OTHER_AT, HostLink(rig.rng.randbytes, code=code, game=b"thatgame"))


@pytest.mark.parametrize("code", [CODE, "999999", OPEN_CODE])
def test_only_the_chosen_game_can_answer_however_slow_it_is(code):
    rig = Rig()
    other, host = rival(rig, code), rig.ends.pop(HOST_AT)
    guest = rig.guest(addresses=[OTHER_AT, HOST_AT], game=GAME)
    rig.run(5, step=0.05)
    assert (rig.seen[guest], rig.seen[other]) == ([], [])
    rig.ends[HOST_AT] = host
    rig.run(0.3)
    assert guest.secret == host.secret is not None


def test_a_game_that_replaces_the_chosen_one_mid_pairing_does_not_seat_its_guest():
    rig = Rig()
    guest = rig.guest(game=GAME)
    rig.run(0.02)
    other = rig.add(HOST_AT, HostLink(rig.rng.randbytes, code=CODE, game=b"thatgame"))
    rig.run(3, step=0.05)
    assert (rig.obstacles(guest), other.secret) == ([Obstacle.OTHER_GAME], None)


@pytest.mark.parametrize("crowd_at", ["10.0.0.2", "10.0.5.{}"])
def test_the_right_code_among_twenty_wrong_ones_is_told_to_wait_and_gets_in(crowd_at):
    rig = Rig()
    for number in range(1, 21):
        rig.guest("654321", at=(crowd_at.format(number), number))
    guest = rig.guest()
    rig.run(24, step=0.125)
    assert rig.seen[guest] == [KeptWaiting(), Connected(rig.host.secret, ())]


def test_guests_that_have_stopped_asking_hold_nobody_up():
    rig = Rig()
    for number in range(1, 7):
        rig.guest("654321", at=(GUEST_AT[0], number))
    rig.run(0.1)
    rig.ends = {HOST_AT: rig.host}
    guest = rig.guest()
    rig.run(3.3, step=0.05)
    assert guest.connection
