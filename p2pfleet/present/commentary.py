"""A live match in sentences, as told to someone who watches it."""

from p2pfleet.play.events import Contact
from p2pfleet.play.watching import Watched
from p2pfleet.present.findings import summary
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat


def players_text(audit: Audit) -> str:
    return " vs ".join(map(audit.name, Seat))


def starter_text(audit: Audit) -> str:
    assert audit.battle
    how = "as agreed" if audit.offer.first else "by the toss"
    return f"{audit.name(audit.battle.first)} starts, {how}."


def link_text(watched: Watched) -> str:
    host = watched.audit.name(Seat.HOST)
    if watched.status.contact is Contact.CONNECTED:
        return f"Connected to {host}."
    if watched.status.contact is not Contact.LEFT:
        return f"Hearing nothing from {host}."
    return f"{host} left." + ("" if watched.audit.over else " The match goes on if they resume it.")


def state_text(watched: Watched) -> str:
    """Where the match stands, in a few words."""
    audit = watched.audit
    if audit.violation:
        return f"{audit.name(audit.violation.by)} cheated"
    if audit.victor:
        return f"{audit.name(audit.victor)} {'wins' if audit.winner else 'must reveal'}"
    if watched.status.contact is not Contact.CONNECTED:
        return "stopped" if watched.status.contact is Contact.LEFT else "out of reach"
    if audit.battle is None or audit.waiting_for is None:
        return "placing ships"
    return f"{audit.name(audit.waiting_for)} to {'fire' if audit.phase is Phase.SHOT else 'answer'}"


def result_text(audit: Audit) -> str:
    return f"{players_text(audit)}: {audit.verdict}. {summary(audit)}"
