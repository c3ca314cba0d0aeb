"""The terms of a match, and which offers and accepts an honest seat takes."""

from dataclasses import dataclass

from p2pfleet_protocol.fairplay.bodies import FORMAT_VERSION
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.game.rules import MAX_CLOCK, MIN_CLOCK, Rules
from p2pfleet_protocol.link.pairing import pairing_tag


@dataclass(frozen=True, slots=True)
class Terms:
    """What a host offers."""

    rules: Rules
    first: Seat | None = None  # None: the toss decides
    clock: int | None = None  # seconds for a turn
    watchers: bool = False


def check_terms(terms: Terms) -> None:
    """Raise `IllegalRules` for terms that a guest would decline."""
    find_fleet(terms.rules)
    if terms.clock is not None and terms.clock not in range(MIN_CLOCK, MAX_CLOCK + 1):
        raise IllegalRules(f"A clock gives {MIN_CLOCK} to {MAX_CLOCK} seconds, not {terms.clock}.")


def terms_of(audit: Audit) -> Terms:
    return Terms(audit.rules, audit.offer.first, audit.clock, audit.watchers)


def rematch_terms(last: Audit) -> Terms | None:
    """There is a rematch only of a fair match. Its loser starts."""
    if last.verdict is not Verdict.FAIR:
        return None
    assert last.winner
    return Terms(last.rules, last.winner.other, last.clock, last.watchers)


def offer_fault(offered: Audit, pairing: bytes, last: Audit | None) -> str | None:
    """Why a guest declines this offer, if it does. `last` is the match just played, if any."""
    if offered.format != FORMAT_VERSION:
        return "it is in an old record format, which proves less."
    if offered.offer.pairing != pairing_tag(pairing):
        return "it was made for another guest."
    if offered.offer.previous != (last.match if last else None):
        return "it claims to follow a match that was not just played."
    if last and terms_of(offered) != rematch_terms(last):
        return "a rematch keeps the terms, and the loser starts."
    if last and not same_player(Seat.HOST, offered, last):
        return "a rematch must be offered under the same name and key."
    try:
        find_fleet(offered.rules)
    except IllegalRules as error:
        return f"its rules cannot be played. {error}"
    return None


def same_player(seat: Seat, one: Audit, other: Audit) -> bool:
    now, before = one.players[seat], other.players[seat]
    return (now.name, now.key) == (before.name, before.key)
