"""Dishonest peers against the real command, over real UDP."""

import socket
import time
from contextlib import suppress
from secrets import token_bytes

import pytest

from p2pfleet.net.addresses import parse_address
from p2pfleet_protocol import PlaceFleet, Shoot, Terms
from p2pfleet_protocol.fairplay.entries import read_entry
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from p2pfleet_protocol.session.messages import Signed
from tests.session.pair import End
from tests.support.cheats import BY_NAME, FLEET, SECRET, VICTIM_FLEET, VICTIM_SHOTS, Cheat, Rogue
from tests.support.duel import GUEST, HOST
from tests.support.programs import PATIENCE, Program, run, verified

CODE = "123456"
LINES = "\n".join([VICTIM_FLEET, *VICTIM_SHOTS, "resign"]) + "\n"


def cheating(cheat, seat, answers, noise):
    """An honest session, whose entries are swapped for the cheat's on their way out."""
    terms = Terms(cheat.rules_under(answers), GUEST) if seat is HOST else None
    end = End(seat, terms, entropy=lambda size: SECRET[:size])

    def tamper(message):
        if not (isinstance(message, Signed) and end.session.match):
            return [message]
        referee = end.session.match.audit.referee
        number = referee.chain.number(read_entry(message.entry).hash)
        entries = [message.entry]
        if number in cheat.tricks or (number == 3 + (seat is GUEST) and cheat.fleet != FLEET):
            entries = Rogue(cheat, seat, referee.rewound(number - 1)).entries()
        return list(map(Signed, [*noise, *entries]))

    end.tamper = tamper
    return end


def play_against_the_command(cheat, seat, answers, noise=()):
    """Returns the victim's program. `noise` is sent before every entry."""
    end = cheating(cheat, seat, answers, noise)
    session, deadline = end.session, time.monotonic() + PATIENCE
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        sock.settimeout(0.01)
        if seat is HOST:
            link, address = HostLink(token_bytes, code=CODE), "{}:{}".format(*sock.getsockname())
            victim = Program("join", address, "--code", CODE, stdin=LINES)
        else:
            terms = ["--answers", answers, "--first", "host", "--code", CODE, "--port", 0]
            victim = Program("host", *terms, stdin=LINES)
            link = GuestLink(token_bytes, [parse_address(victim.join_arguments[1])], code=CODE)
        while not session.peer_left and victim.process.poll() is None:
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
                case Shoot(knowledge, allowance):
                    end.do(session.shoot(tuple(knowledge.unshot()[::-1][:allowance])))
            while end.outbox:
                link.send(end.outbox.popleft())
            for datagram in link.poll(time.monotonic()):
                sock.sendto(*datagram)
    return victim


@pytest.mark.parametrize(
    ("name", "answers", "seat"),
    [
        ("false miss", "count", HOST),
        ("hidden sinking", "plain", GUEST),
        ("signed deep nesting", "named", GUEST),
        ("overlapping ships", "plain", HOST),
    ],
)
def test_the_command_stops_a_cheat_and_keeps_the_proof(name, answers, seat, home):
    cheat = BY_NAME[name]
    victim = play_against_the_command(cheat, seat, answers)
    assert victim.finish() == 5
    (audit,) = verified(victim.record)
    violation = audit["violation"]
    assert audit["winner"] == seat.other
    assert (violation["kind"], violation["entry"]) == cheat.caught_at(answers, seat)
    assert violation["message"] in victim.out
    assert list(home.glob("unfinished/*")) == []


def test_noise_and_second_versions_spoil_nothing_and_a_known_cheat_is_remembered():
    play_against_the_command(BY_NAME["false hit"], GUEST, "named").finish()
    harmless = Cheat("none", {}, BY_NAME["two versions of a shot"].tricks)
    victim = play_against_the_command(harmless, GUEST, "named", noise=[b"", b"junk"])
    assert victim.finish() == 0
    assert "Warning: this key has cheated against you 1 time." in victim.out
    assert run("history").out.count("Blue") >= 3
