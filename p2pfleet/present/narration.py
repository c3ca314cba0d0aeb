"""A live match in sentences, as told to the player at the table."""

from p2pfleet.play.events import Contact, LinkStatus, RematchWishes
from p2pfleet.play.table import Table
from p2pfleet.present.sentences import turn_sentence
from p2pfleet_protocol.game.battle import Seat, Turn


def who(table: Table, seat: Seat) -> str:
    return "You" if seat is table.seat else table.opponent


def turn_text(table: Table, turn: Turn) -> str:
    return turn_sentence(table.rules, turn, who(table, turn.by))


def starter_text(table: Table) -> str:
    """Before the toss, what the offer says; after it, who starts."""
    agreed, battle = table.audit.offer.first, table.audit.battle
    first = battle.first if battle else agreed
    if first is None:
        return "A coin toss decides who starts."
    starts = "You start" if first is table.seat else f"{table.opponent} starts"
    if agreed is None:
        return f"{starts}, by the toss."
    if table.audit.offer.previous:
        return f"{starts}, having lost the last match."
    return f"{starts}, as the host chose."


def decided_text(table: Table) -> str:
    audit = table.audit
    if audit.resigned:
        return f"{who(table, audit.resigned)} resigned."
    if audit.victor is table.seat:
        return "You have sunk the whole fleet."
    return "Your whole fleet is sunk."


def status_text(table: Table, status: LinkStatus) -> str:
    opponent = table.opponent
    match status.contact:
        case Contact.WAITING:
            return f"Waiting for {opponent} to connect."
        case Contact.CONNECTED:
            return f"Connected to {opponent}."
        case Contact.UNHEARD:
            return f"{opponent} has not heard from you for {status.seconds} s."
        case Contact.SILENT:
            return f"Hearing nothing from {opponent} for {status.seconds} s."
        case Contact.TURNED_AWAY:
            return f"Another game answers at {opponent}'s address. Still looking for yours."
        case Contact.LEFT if not table.audit.over:
            return f"{opponent} left. The match goes on if they resume it."
        case Contact.LEFT:
            return f"{opponent} left."


def rematch_text(table: Table, wishes: RematchWishes) -> str:
    if wishes.ours and wishes.theirs:
        return "The rematch is on."
    if wishes.ours:
        return f"Waiting for {table.opponent} to accept a rematch."
    return f"{table.opponent} offers a rematch." if wishes.theirs else ""


def score_text(table: Table) -> str:
    return f"{table.score[table.seat]}–{table.score[table.seat.other]}"
