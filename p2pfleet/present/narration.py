"""A live match in sentences, as told to the player at the table, or to the two who share it."""

from p2pfleet.play.events import Contact, LinkStatus, Progress, RematchWishes
from p2pfleet.play.table import Table
from p2pfleet.present.sentences import counted, turn_sentence
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn


def is_you(table: Table, seat: Seat) -> bool:
    """Where two share the keyboard, neither is "you"."""
    return seat is table.seat and not table.friend


def who(table: Table, seat: Seat) -> str:
    return "You" if is_you(table, seat) else table.audit.name(seat)


def short_name(table: Table, seat: Seat) -> str:
    """For where there is no room for the computer's level."""
    return "Computer" if table.against_computer and seat is not table.seat else who(table, seat)


def whose(table: Table, seat: Seat) -> str:
    return "Your" if is_you(table, seat) else f"{table.audit.name(seat)}'s"


def turn_text(table: Table, turn: Turn) -> str:
    return turn_sentence(table.rules, turn, who(table, turn.by))


def starter_text(table: Table) -> str:
    """Before the toss, what the offer says; after it, who starts."""
    agreed, battle = table.audit.offer.first, table.audit.battle
    first = battle.first if battle else agreed
    if first is None:
        return "A coin toss decides who starts."
    starts = "You start" if is_you(table, first) else f"{who(table, first)} starts"
    if agreed is None:
        return f"{starts}, by the toss."
    if table.audit.offer.previous:
        return f"{starts}, having lost the last match."
    return f"{starts}, as the host chose."


def terms_text(table: Table) -> str:
    """The clock and watchers, which a player should know of before placing. It may be empty."""
    audit, terms = table.audit, []
    if audit.clock:
        terms.append(f"The clock gives {counted(audit.clock, 'second')} a turn.")
    if audit.watchers:
        terms.append("Anyone on the network may watch the shots.")
    elif not (table.against_computer or table.friend):
        terms.append("Nobody may watch.")
    return " ".join(terms)


def progress_text(table: Table, progress: Progress) -> str:
    """For a wait or a deed of the program's own; empty for any other step."""
    return {
        Progress.PROVING: "Proving that the fleet is legal, without showing it…",
        Progress.CHECKING: f"Checking the proof of {table.opponent}'s fleet…",
        Progress.TIME_UP: "Time is up, so the program chose.",
        Progress.OVERDUE: f"{table.opponent} is overdue.",
    }.get(progress, "")


def proof_text(audit: Audit) -> str:
    """What is certain once both fleets are committed."""
    if not audit.proves_all:
        return "This older match checks the fleets only at the end."
    return "Both fleets are proved legal."


def decided_text(table: Table) -> str:
    audit = table.audit
    if audit.resigned:
        return f"{who(table, audit.resigned)} resigned."
    if table.friend and audit.victor:
        return f"{who(table, audit.victor)} has sunk the whole fleet."
    if audit.victor is table.seat:
        return "You have sunk the whole fleet."
    return "Your whole fleet is sunk."


def result_text(table: Table) -> str:
    """Who won and how, as a headline. Until the winner has revealed, only what happened."""
    audit = table.audit
    if (winner := audit.winner) is None:
        return "Nobody wins" if audit.violations else decided_text(table)
    name = audit.name_and_seat(winner) if audit.violations else audit.name(winner)
    wins = "You win" if is_you(table, winner) else f"{name} wins"
    if audit.violations:
        return f"{wins} by forfeit"
    return f"{wins} by resignation" if audit.resigned else f"{wins} on turn {len(audit.turns)}"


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
    score = f"{table.score[table.seat]}–{table.score[table.seat.other]}"
    return f"{table.audit.name(table.seat)} {score} {table.opponent}" if table.friend else score
