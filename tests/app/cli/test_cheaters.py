"""Dishonest peers against the real command, over real UDP."""

import socket
from secrets import token_bytes

import pytest

from p2pfleet.net.addresses import parse_address
from p2pfleet_protocol import Terms
from p2pfleet_protocol.link.guest import GuestLink
from p2pfleet_protocol.link.host import HostLink
from tests.protocol.session.pair import End
from tests.support.cheats import BY_NAME, VICTIM_FLEET, VICTIM_SHOTS, Cheat
from tests.support.duel import GUEST, HOST
from tests.support.peers import AS_ROGUE, cheating, play_over_udp
from tests.support.programs import Program, run, verified

CODE = "123456"
LINES = "\n".join([VICTIM_FLEET, *VICTIM_SHOTS, "resign"]) + "\n"


def play_against_the_command(cheat, seat, answers, noise=()):
    """Returns the victim's program. `noise` is sent before every entry."""
    end = End(seat, Terms(cheat.rules_under(answers), GUEST) if seat is HOST else None, **AS_ROGUE)
    end.tamper = cheating(end, cheat, noise)
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        if seat is HOST:
            link, address = HostLink(token_bytes, code=CODE), "{}:{}".format(*sock.getsockname())
            victim = Program("join", address, "--code", CODE, stdin=LINES)
        else:
            terms = ["--answers", answers, "--first", "host", "--code", CODE, "--port", 0]
            victim = Program("host", *terms, stdin=LINES)
            link = GuestLink(token_bytes, [parse_address(victim.join_arguments[1])], code=CODE)
        play_over_udp(end, link, sock, until=lambda: victim.process.poll() is not None)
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
