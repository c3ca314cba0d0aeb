"""A live match in sentences, as told to the player at the table, or to the two who share it."""

from dataclasses import dataclass
from typing import Literal

from p2pfleet.play.events import Contact, LinkStatus, Progress, RematchWishes, SeatState
from p2pfleet.wording import counted, turn_sentence
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.rules import Rules

Tone = Literal["text", "muted", "primary", "accent", "good", "bad"]


_SQUARES_LOGGED = 5  # a longer list would push the turn before out of sight


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    tone: Tone = "muted"
    turn: int | None = None
    loud: bool = False


def turn_line(rules: Rules, turn: Turn, shooter: str, against_us: bool = False) -> Line:
    tone: Tone = "text" if not turn.answer.hits else "bad" if against_us else "good"
    text = turn_sentence(rules, turn, shooter, _SQUARES_LOGGED)
    return Line(text, tone, turn.number, loud=bool(turn.answer.sunk))


def is_you(state: SeatState, seat: Seat) -> bool:
    """Where two share the keyboard, neither is "you"."""
    return seat is state.seat and not state.friend


def who(state: SeatState, seat: Seat) -> str:
    return "You" if is_you(state, seat) else state.audit.name(seat)


def short_name(state: SeatState, seat: Seat) -> str:
    """For where there is no room for the computer's level."""
    return "Computer" if state.against_computer and seat is not state.seat else who(state, seat)


def whose(state: SeatState, seat: Seat) -> str:
    return "Your" if is_you(state, seat) else f"{state.audit.name(seat)}'s"


def turn_text(state: SeatState, turn: Turn) -> str:
    return turn_sentence(state.rules, turn, who(state, turn.by))


def starter_text(state: SeatState) -> str:
    """Before the toss, what the offer says; after it, who starts."""
    agreed, battle = state.audit.offer.first, state.audit.battle
    first = battle.first if battle else agreed
    if first is None:
        return "A coin toss decides who starts."
    starts = "You start" if is_you(state, first) else f"{who(state, first)} starts"
    if agreed is None:
        return f"{starts}, by the toss."
    if state.audit.offer.previous:
        return f"{starts}, having lost the last match."
    return f"{starts}, as the host chose."


def terms_text(state: SeatState) -> str:
    """The clock and watchers, which a player should know of before placing. It may be empty."""
    audit, terms = state.audit, []
    if audit.clock:
        terms.append(f"The clock gives {counted(audit.clock, 'second')} a turn.")
    if audit.watchers:
        terms.append("Anyone on the network may watch the shots.")
    elif not (state.against_computer or state.friend):
        terms.append("Nobody may watch.")
    return " ".join(terms)


def progress_text(state: SeatState, progress: Progress) -> str:
    """For a wait or a deed of the program's own; empty for any other step."""
    return {
        Progress.PROVING: "Proving that the fleet is legal, without showing it…",
        Progress.CHECKING: f"Checking the proof of {state.opponent}'s fleet…",
        Progress.TIME_UP: "Time is up, so the program chose.",
        Progress.OVERDUE: f"{state.opponent} is overdue.",
    }.get(progress, "")


def proof_text(audit: Audit) -> str:
    """What is certain once both fleets are committed."""
    if not audit.proves_all:
        return "This older match checks the fleets only at the end."
    return "Both fleets are proved legal."


def decided_text(state: SeatState) -> str:
    audit = state.audit
    if audit.resigned:
        return f"{who(state, audit.resigned)} resigned."
    if state.friend and audit.victor:
        return f"{who(state, audit.victor)} has sunk the whole fleet."
    if audit.victor is state.seat:
        return "You have sunk the whole fleet."
    return "Your whole fleet is sunk."


def result_text(state: SeatState) -> str:
    """Who won and how, as a headline. Until the winner has revealed, only what happened."""
    audit = state.audit
    if (winner := audit.winner) is None:
        return "Nobody wins" if audit.violations else decided_text(state)
    name = audit.name_and_seat(winner) if audit.violations else audit.name(winner)
    wins = "You win" if is_you(state, winner) else f"{name} wins"
    if audit.violations:
        return f"{wins} by forfeit"
    return f"{wins} by resignation" if audit.resigned else f"{wins} on turn {len(audit.turns)}"


def status_text(state: SeatState, status: LinkStatus) -> str:
    opponent = state.opponent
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
        case Contact.LEFT if not state.audit.over:
            return f"{opponent} left. The match goes on if they resume it."
        case Contact.LEFT:
            return f"{opponent} left."


def rematch_text(state: SeatState, wishes: RematchWishes) -> str:
    if wishes.ours and wishes.theirs:
        return "The rematch is on."
    if wishes.ours:
        return f"Waiting for {state.opponent} to accept a rematch."
    return f"{state.opponent} offers a rematch." if wishes.theirs else ""


def score_text(state: SeatState) -> str:
    score = f"{state.score[state.seat]}–{state.score[state.seat.other]}"
    return f"{state.audit.name(state.seat)} {score} {state.opponent}" if state.friend else score
