"""Dishonest peers on a real socket: an honest session, with a hand on what it sends."""

import time
from contextlib import suppress

from p2pfleet_protocol import PlaceFleet, Shoot
from p2pfleet_protocol.fairplay.entries import read_entry
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.session.messages import Signed
from tests.support.cheats import FLEET, SECRET, Rogue
from tests.support.duel import GUEST
from tests.support.programs import PATIENCE

AS_ROGUE = {"entropy": lambda size: SECRET[:size]}  # so that it commits as a `Rogue` does


def cheating(end, cheat, noise=()):
    """A tamper that swaps entries for the cheat's. `noise` is sent before every entry."""

    def tamper(message):
        if not (isinstance(message, Signed) and end.session.match):
            return [message]
        referee = end.session.match.audit.referee
        number, entries = referee.chain.number(read_entry(message.entry).hash), [message.entry]
        if number in cheat.tricks or (number == 3 + (end.seat is GUEST) and cheat.fleet != FLEET):
            entries = Rogue(cheat, end.seat, referee.rewound(number - 1), end.key).entries()
        return list(map(Signed, [*noise, *entries]))

    return tamper


def play_over_udp(end, link, sock, until, shots=1000):
    """Until the opponent leaves. After that many shots it stays connected, but fires no more."""
    session, deadline = end.session, time.monotonic() + 2 * PATIENCE
    sock.settimeout(0.01)
    while not (session.peer_left or until()):
        assert time.monotonic() < deadline
        with suppress(TimeoutError, ConnectionResetError):
            link.receive(*sock.recvfrom(2000), time.monotonic())
        for event in link.events():
            if isinstance(event, Connected):
                end.do(session.connect(event.secret))
            elif isinstance(event, Received):
                end.do(session.receive(event.message))
        match session.question:
            case PlaceFleet():
                end.do(session.place(FLEET))
            case Shoot(knowledge, allowance) if len(knowledge.history) < shots:
                end.do(session.shoot(tuple(knowledge.unshot()[::-1][:allowance])))
        while end.outbox:
            link.send(end.outbox.popleft())
        for datagram in link.poll(time.monotonic()):
            sock.sendto(*datagram)
