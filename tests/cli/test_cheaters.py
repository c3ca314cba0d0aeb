"""Dishonest peers against the real command, over real UDP."""

import socket
import time
from contextlib import suppress
from secrets import token_bytes

import pytest

from p2pfleet.net.addresses import parse_address
from p2pfleet_protocol.encoding import decode, encode
from p2pfleet_protocol.fairplay.entries import NO_ENTRY
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.link.pairing import pairing_tag
from p2pfleet_protocol.session.messages import Goodbye, Message, Signed, Sync
from tests.support.cheats import BY_NAME, VICTIM_FLEET, VICTIM_SHOTS, Cheat, Rogue
from tests.support.duel import GUEST, HOST, KEYS, NEW_YEAR
from tests.support.programs import PATIENCE, Program, run, verified

CODE = "123456"
LINES = "\n".join([VICTIM_FLEET, *VICTIM_SHOTS, "resign"]) + "\n"


def play_against_the_command(cheat, seat, answers, noise=()):
    """Returns the victim's program. `noise` is sent before every entry."""
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        sock.settimeout(0.01)
        if seat is HOST:
            link = HostLink(token_bytes, code=CODE)
            victim = Program(
                "join", "{}:{}".format(*sock.getsockname()), "--code", CODE, stdin=LINES
            )
        else:
            terms = ["--answers", answers, "--first", "host", "--code", CODE, "--port", 0]
            victim = Program("host", *terms, stdin=LINES)
            link = GuestLink(token_bytes, [parse_address(victim.join_arguments[1])], code=CODE)
        referee, deadline, parted = Referee(), time.monotonic() + PATIENCE, False
        own, rogue = Signer(seat, KEYS[seat], referee), None
        while not parted and victim.process.poll() is None and time.monotonic() < deadline:
            with suppress(TimeoutError):
                link.receive(*sock.recvfrom(2000), time.monotonic())
            sending = []
            for event in link.events():
                if isinstance(event, Connected):
                    link.send(encode(Sync(0, NO_ENTRY)))
                elif isinstance(event, Received):
                    message = decode(event.message, Message)
                    parted |= isinstance(message, Goodbye)
                    if isinstance(message, Signed) and not referee.violation:
                        referee.take(message.entry)
            if link.connection and own.owes(Phase.OFFER):
                terms = {"time": NEW_YEAR, "pairing": pairing_tag(link.secret), "first": GUEST}
                sending = [
                    own.offer(cheat.rules_under(answers), "Rogue", nonce=bytes(32), **terms).raw
                ]
            elif own.owes(Phase.ACCEPT):
                sending = [own.accept("Rogue", bytes(32)).raw]
            elif referee.owed is seat and referee.chain.match:
                rogue = rogue or Rogue(cheat, seat, referee)
                sending = [*noise, *(referee.take(raw).raw for raw in rogue.entries())]
            for raw in sending:
                link.send(encode(Signed(raw)))
            for datagram in link.poll(time.monotonic()):
                sock.sendto(*datagram)
    return victim


@pytest.mark.parametrize(
    ("name", "answers", "seat"),
    [
        ("false miss", "named", GUEST),
        ("false miss", "count", HOST),
        ("hidden sinking", "plain", GUEST),
        ("two versions of a shot", "named", HOST),
        ("signed deep nesting", "named", GUEST),
        ("overlapping ships", "plain", HOST),
    ],
)
def test_the_command_stops_a_cheat_and_keeps_the_proof(name, answers, seat, home):
    cheat = BY_NAME[name]
    victim = play_against_the_command(cheat, seat, answers)
    assert victim.finish() == 5
    (found,) = verified(victim.record)
    kind, entry = cheat.caught_at(answers, seat)
    assert (found["winner"], found["violation"]["kind"]) == (seat.other, kind)
    # The victim may have answered the first version of a shot before the second came.
    assert found["violation"]["entry"] - entry in ((0, 1, 2) if kind == "two-versions" else (0,))
    assert found["violation"]["message"] in victim.out
    assert list(home.glob("unfinished/*")) == []


def test_unsigned_entries_spoil_nothing_and_a_known_cheat_is_remembered():
    play_against_the_command(BY_NAME["false hit"], Seat.GUEST, "named").finish()
    victim = play_against_the_command(Cheat("none", {}), Seat.GUEST, "named", noise=[b"", b"junk"])
    assert victim.finish() == 0
    assert "Warning: this key has cheated against you 1 time." in victim.out
    assert run("history").out.count("Rogue") == 3
