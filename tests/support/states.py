"""The state of a seat for views to read, with no runner behind it."""

from dataclasses import replace

from p2pfleet.play.events import SeatState
from p2pfleet.play.watching import Watched
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.game.rules import Answers
from tests.support.duel import GUEST, HOST, SMALL, Duel, key_from, squares


def state_of(seat, match, **fields):
    """`match` is an audit or a duel."""
    return SeatState(seat, Audit(match.referee), **fields)


def two_counted_salvos(**fields):
    """The guest starts. On turn 2 the host hits once, and on turn 4 sinks the Destroyer."""
    rules = replace(SMALL, shots=3, answers=Answers.COUNT)
    fleet = Fleet((squares("A1 A2 A3"), squares("C1 D1")))
    duel = Duel(rules, first=GUEST, fleets={HOST: fleet, GUEST: fleet}, format=1)
    salvos = iter(map(squares, ["B1 B2 B3", "C1 C2 C3", "C2 C3 C4", "D1 D2 A1"]))
    duel.aim = lambda *_: next(salvos)
    return state_of(HOST, duel.play(14), **fields)


def watched(number, entries=40, rules=CLASSIC, names=None):
    """A match as a watcher has it. It is in format 1, which is quick to make and looks the same."""
    names = names or {HOST: f"Host {number}", GUEST: f"[b]Guest {number}"}
    keys = {seat: key_from(name) for seat, name in names.items()}
    duel = Duel(rules, number, first=HOST, names=names, keys=keys, format=1).play(entries)
    return Watched(Audit(duel.referee))
