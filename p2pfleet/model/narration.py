"""A live match in sentences, as told to the player in one seat, or to two who share a keyboard."""

from collections.abc import Collection
from math import ceil

from p2pfleet.model.lines import Line, turn_line
from p2pfleet.model.lobby import Lobby
from p2pfleet.play.events import (
    Contact,
    Hosting,
    LinkStatus,
    PhoneStatus,
    Progress,
    RematchWishes,
    SeatState,
)
from p2pfleet.records.findings import checks, honesty_text
from p2pfleet.wording import (
    counted,
    describe_rules,
    listed,
    play_sentences,
    rules_label,
    ship_names,
    turn_noun,
    turn_sentence,
)
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.names import printable
from p2pfleet_protocol.game.typed.fleets import fleet_words

PROVED = "✓ proved"


def is_you(state: SeatState, seat: Seat) -> bool:
    """Where two share the keyboard, neither is "you"."""
    return seat is state.seat and not state.shared


def who(state: SeatState, seat: Seat) -> str:
    return "You" if is_you(state, seat) else state.audit.name(seat)


def short_name(state: SeatState, seat: Seat) -> str:
    """For where there is no room for the computer's level."""
    return "Computer" if state.against_computer and seat is not state.seat else who(state, seat)


def whose(state: SeatState, seat: Seat) -> str:
    return "Your" if is_you(state, seat) else f"{state.audit.name(seat)}'s"


def shots_title(shooter: str, *, to_fire: bool) -> str:
    """Over a grid that both players look at. It names who fires there, since it lights for them."""
    return f"{shooter} fires here" if to_fire else f"{shooter}'s shots"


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
    return f"{starts}, as the host chose." if state.remote else f"{starts}."


def terms_text(state: SeatState) -> str:
    """The clock and watchers, which a player should know of before placing. It may be empty."""
    audit, terms = state.audit, []
    if audit.clock:
        terms.append(f"The clock gives {counted(audit.clock, 'second')} a turn.")
    if state.organiser:
        terms.append("The organiser's screen shows the shots.")
    elif audit.watchers:
        terms.append("Anyone on the network may watch the shots.")
    return " ".join(terms)


def proof_sections(state: SeatState) -> dict[str, list[str]]:
    """What stands behind a match's mark of fairness, by heading. A section may be empty."""
    audit, found = state.audit, []
    if audit.over:
        found = [f"{audit.name(seat)}: {honesty_text(audit, seat)}." for seat in Seat]
    elif audit.battle and audit.proves_all:
        found = ["Both fleets are proved legal."]
    elif audit.battle:
        found = ["This older match checks the fleets only at the end."]
    return {
        "Checked": [*found, *checks(audit)],
        "Keys": [f"{audit.name_and_seat(s)}: {fingerprint(audit.players[s].key)}" for s in Seat],
        "Record": [printable(str(state.record))] if state.record else [],
    }


def proved_answers(audit: Audit) -> list[tuple[str, str]]:
    """The latest first: how far each answer is checked, and what it was."""
    return [
        (
            PROVED if audit.proved(turn) else "… at reveal",
            f"{turn.number:>4} {turn_sentence(audit.rules, turn, audit.name(turn.by))}",
        )
        for turn in reversed(audit.turns)
    ]


def decided_text(state: SeatState) -> str:
    audit = state.audit
    if audit.resigned:
        return f"{who(state, audit.resigned)} resigned."
    if state.shared and audit.victor:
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
    if audit.resigned:
        return f"{wins} by resignation"
    return f"{wins} in {counted(len(audit.answers(winner.other)), turn_noun(state.rules))}"


def status_text(state: SeatState, status: LinkStatus) -> str:
    opponent = state.peer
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


def outage_text(state: SeatState) -> str:
    """What it means that the opponent cannot be reached, and what to do."""
    if state.organiser:
        return (
            "No time passes while the organiser is down. "
            "If it is your own network, you have about two minutes to be back."
        )
    return (
        f"The match is safe, and goes on when {state.opponent}'s computer is awake and on the "
        "network. Wait, or leave and resume it later."
    )


def hinted_text(state: SeatState, hinted: Collection[Seat]) -> str:
    """Who has the handicap at one keyboard. It may be empty."""
    names = [state.audit.name(seat) for seat in Seat if seat in hinted]
    return f"{listed(names)} {'gets' if len(names) == 1 else 'get'} hints." if names else ""


def rematch_text(state: SeatState, wishes: RematchWishes) -> str:
    if wishes.ours and wishes.theirs:
        return "The rematch is on."
    if wishes.ours:
        return f"Waiting for {state.opponent} to accept a rematch."
    return f"{state.opponent} offers a rematch." if wishes.theirs else ""


def score_text(state: SeatState) -> str:
    score = f"{state.score[state.seat]}–{state.score[state.seat.other]}"
    return f"{state.audit.name(state.seat)} {score} {state.opponent}" if state.shared else score


def tally_words(state: SeatState, seat: Seat) -> list[str]:
    """How far each has got, that seat first, and the series if there is one."""
    rules, lines = state.rules, []
    for shooter in seat, seat.other:
        known = state.knowledge(shooter)
        lines.append(
            f"{who(state, shooter)}: {len(known.sunk)} of {counted(len(rules.ships), 'ship')} "
            f"sunk, with {counted(known.hits, 'hit')} in {counted(len(known.shot), 'shot')}."
        )
    return [*lines, *filter(None, [series_text(state)])]


def series_text(state: SeatState) -> str:
    return f"The series stands at {score_text(state)}." if any(state.score.values()) else ""


def afloat_words(known: Knowledge) -> str:
    return ship_names(known.rules, known.afloat()) if known.afloat() else "none"


def own_fleet(state: SeatState) -> list[str]:
    """Nothing where two share the screen."""
    fleet = shown_fleet(state)
    return [f"Your fleet: {fleet_words(state.rules, fleet)}."] if fleet else []


def shown_fleet(state: SeatState) -> Fleet | None:
    return None if state.shared else state.fleet


def time_left(state: SeatState) -> int | None:
    """Whole seconds, for whoever is awaited. None without a clock."""
    reading = state.clock()
    if reading is None or reading.limit is None or (state.shared and state.audit.battle is None):
        return None
    return max(ceil(reading.limit - reading.spent), 0)


def time_words(state: SeatState) -> str:
    if (reading := state.clock()) is None or (state.shared and state.audit.battle is None):
        return "No clock is running."
    who = "You have" if is_you(state, reading.seat) else f"{state.audit.name(reading.seat)} has"
    if (left := time_left(state)) is None:
        return f"{who} taken {reading.spent:.0f} s so far. There is no limit."
    if reading.overdue:
        return f"{who} run out of time."
    return f"{who} {left} s left.{'' if reading.running else ' The clock is paused.'}"


def working_text(state: SeatState, work: Progress) -> str:
    if work is Progress.PROVING:
        return "Locking the fleet in place…"
    return f"Checking that {state.opponent}'s fleet keeps to the rules…"


def turn_lines(state: SeatState, turn: Turn) -> list[Line]:
    against_us = turn.by is not state.seat and not state.shared
    lines = [turn_line(state.audit, turn, who(state, turn.by), against_us)]
    if (sunk := turn.answer.sunk) and (known := state.knowledge(turn.by)).afloat():
        text = (
            f"{whose(state, turn.by.other)} {ship_names(state.rules, sunk)} "
            f"{'goes' if len(sunk) == 1 else 'go'} down. Still afloat: {afloat_words(known)}."
        )
        lines.append(Line(text, plain_only=True))
    return lines


def opening_lines(state: SeatState, *, resumed: bool, placing: bool) -> list[Line]:
    """What is said as a match begins. Someone who is `placing` sees the terms beside the ships."""
    audit, rules = state.audit, state.rules
    players = f"between {audit.name(state.seat)} and" if state.shared else "against"
    begins = "Resuming the match" if resumed else "A match"
    return [
        Line(f"{begins} {players} {state.opponent}. {series_text(state)}".strip(), plain_only=True),
        Line(f"Rules: {rules_label(rules)}. {' '.join(play_sentences(rules))}", plain_only=placing),
        Line(" ".join(describe_rules(rules)[:2]), plain_only=True),
        Line(terms_text(state), "accent", plain_only=placing),
        Line(starter_text(state), "text", plain_only=not (audit.offer.first or audit.battle)),
        *(Line(text, plain_only=True) for text in own_fleet(state)),
    ]


def lobby_lines(hosting: Hosting) -> list[Line]:
    lobby = Lobby(hosting)
    texts = [
        f"Hosting a game of {rules_label(hosting.rules)} rules. {lobby.code_sentence}",
        f"The clock gives {counted(hosting.clock, 'second')} a turn." if hosting.clock else "",
        "Anyone on the network may watch, with: p2pfleet watch" if hosting.watchers else "",
        *lobby.command_sentences,
        "Waiting for a guest.",
    ]
    return [Line(text, plain_only=True) for text in texts]


def phone_lines(phone: PhoneStatus) -> list[str]:
    """A heading, and what to say under it."""
    if phone.address:
        return [
            f"{phone.friend}, scan this with your phone's camera.",
            "The phone must be on the same Wi-Fi as this machine. There is nothing to install.",
            f"Or open: {phone.address}",
        ]
    if phone.lacks_result:
        return [f"Waiting for {phone.friend}'s phone to get the result."]
    if phone.present:
        return [f"{phone.friend}'s phone is connected."]
    return [
        f"Waiting for {phone.friend}'s phone.",
        "Its page comes back by itself once it is open. If the page is lost, show a new code.",
    ]
