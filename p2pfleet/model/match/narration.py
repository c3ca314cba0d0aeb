"""The sentences about a live match, as they are said to the people at one screen."""

from collections.abc import Collection
from math import ceil

from p2pfleet.model.lines import Line, turn_line
from p2pfleet.model.match.keyboard import Keyboard
from p2pfleet.play.events import (
    Contact,
    LinkStatus,
    PhoneStatus,
    Progress,
    RematchWishes,
    SeatState,
)
from p2pfleet.wording import counted, listed, ship_names, turn_noun
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Salvo, square_names
from p2pfleet_protocol.game.typed.fleets import fleet_words
from p2pfleet_protocol.session.clock import Reading


def starter_text(keyboard: Keyboard) -> str:
    """Say who starts and why, or that a toss will decide it."""
    audit = keyboard.state.audit
    first = audit.battle.first if audit.battle else audit.offer.first
    if first is None:
        return "A coin toss decides who starts."
    you, name = keyboard.is_you(first), audit.name(first)
    if audit.offer.first is None:
        return "You start, by the toss." if you else f"{name} starts, by the toss."
    if audit.offer.previous:
        if you:
            return "You start, having lost the last match."
        return f"{name} starts, having lost the last match."
    if keyboard.state.remote:
        return "You start, as the host chose." if you else f"{name} starts, as the host chose."
    return "You start." if you else f"{name} starts."


def terms_text(state: SeatState) -> str:
    """Say what the clock gives and who may watch. Returns nothing if there is neither."""
    audit, terms = state.audit, []
    if audit.clock:
        terms.append(f"The clock gives {counted(audit.clock, 'second')} a turn.")
    if state.organiser:
        terms.append("The organiser's screen shows the shots.")
    elif audit.watchers:
        terms.append("Anyone on the network may watch the shots.")
    return " ".join(terms)


def decided_text(keyboard: Keyboard) -> str:
    """Say what ended the battle: a resignation, or the last sinking."""
    audit = keyboard.state.audit
    if audit.resigned:
        return f"{keyboard.who(audit.resigned)} resigned."
    return keyboard.sunk_sentence(audit.victor or keyboard.seat.other)


def result_text(keyboard: Keyboard) -> str:
    """Return the headline of who won and how. Until the winner reveals, it is `decided_text`."""
    audit = keyboard.state.audit
    if (winner := audit.winner) is None:
        return "Nobody wins" if audit.violations else decided_text(keyboard)
    you, name = keyboard.is_you(winner), audit.name(winner)
    if audit.violations:
        return "You win by forfeit" if you else f"{audit.name_and_seat(winner)} wins by forfeit"
    if audit.resigned:
        return "You win by resignation" if you else f"{name} wins by resignation"
    turns = counted(len(audit.answers(winner.other)), turn_noun(audit.rules))
    return f"You win in {turns}" if you else f"{name} wins in {turns}"


def result_sentence(keyboard: Keyboard) -> str:
    """Return `result_text` with a full stop."""
    return result_text(keyboard).rstrip(".") + "."


def link_text(state: SeatState, link: LinkStatus) -> str:
    """Say whether the other machine can be reached, and if not, why."""
    opponent = state.peer
    match link.contact:
        case Contact.WAITING:
            return f"Waiting for {opponent} to connect."
        case Contact.CONNECTED:
            return f"Connected to {opponent}."
        case Contact.UNHEARD:
            return f"{opponent} has not heard from you for {link.seconds} s."
        case Contact.SILENT:
            return f"Hearing nothing from {opponent} for {link.seconds} s."
        case Contact.TURNED_AWAY:
            return f"Another game answers at {opponent}'s address. Still looking for yours."
        case Contact.LEFT if not state.audit.over:
            return f"{opponent} left. The match goes on if they resume it."
        case Contact.LEFT:
            return f"{opponent} left."


def outage_text(state: SeatState) -> str:
    """Say what it means for the match that the other machine cannot be reached."""
    if state.organiser:
        return (
            "No time passes while the organiser is down. "
            "If it is your own network, you have about two minutes to be back."
        )
    return (
        f"The match is safe, and goes on when {state.opponent}'s computer is awake and on the "
        "network. Wait, or leave and resume it later."
    )


def handicap_text(state: SeatState, hinted: Collection[Seat]) -> str:
    """Say who gets hints as a handicap. Returns nothing if nobody does."""
    names = [state.audit.name(seat) for seat in Seat if seat in hinted]
    if len(names) == 1:
        return f"{names[0]} gets hints."
    return f"{listed(names)} get hints." if names else ""


def rematch_text(state: SeatState, wishes: RematchWishes) -> str:
    """Say who has asked for a rematch. Returns nothing if nobody has."""
    if wishes.ours and wishes.theirs:
        return "The rematch is on."
    if wishes.ours:
        return f"Waiting for {state.opponent} to accept a rematch."
    return f"{state.opponent} offers a rematch." if wishes.theirs else ""


def series_text(keyboard: Keyboard) -> str:
    """Give the score of the series. Returns nothing before its first result."""
    has_score = any(keyboard.state.score.values())
    return f"The series stands at {keyboard.score_text()}." if has_score else ""


def tally_lines(keyboard: Keyboard) -> list[str]:
    """Say how many hits and sinkings each player has, and how the series stands."""
    state, lines = keyboard.state, []
    ships = counted(len(state.rules.ships), "ship")
    for shooter in keyboard.seat, keyboard.seat.other:
        known = state.knowledge(shooter)
        lines.append(
            f"{keyboard.who(shooter)}: {len(known.sunk)} of {ships} sunk, "
            f"with {counted(known.hits, 'hit')} in {counted(len(known.shot), 'shot')}."
        )
    return [*lines, *filter(None, [series_text(keyboard)])]


def status_lines(keyboard: Keyboard, link: LinkStatus) -> list[str]:
    """Say whose turn it is, what is afloat, and how the link and the clock stand."""
    state, audit = keyboard.state, keyboard.state.audit
    if audit.victor or audit.over:
        return [result_sentence(keyboard)]
    lines = ["The ships are being placed."]
    if audit.battle:
        shooter = audit.battle.shooter
        theirs = f"It is {audit.name(shooter)}'s turn to fire."
        lines = ["It is your turn to fire." if keyboard.is_you(shooter) else theirs]
        for seat in keyboard.seat.other, keyboard.seat:
            afloat = afloat_words(state.knowledge(seat.other))
            lines.append(f"{keyboard.whose(seat)} ships afloat: {afloat}.")
    if state.remote:
        lines.append(link_text(state, link))
    return [*lines, time_text(keyboard)] if audit.clock else lines


def afloat_words(known: Knowledge) -> str:
    """Name the ships that those shots have not sunk, or return "none"."""
    return ship_names(known.rules, known.afloat()) if known.afloat() else "none"


def own_fleet_lines(keyboard: Keyboard) -> list[str]:
    """Say where the player's ships are. Returns no lines if the screen may not show them."""
    fleet = keyboard.visible_fleet(keyboard.seat)
    return [f"Your fleet: {fleet_words(keyboard.state.rules, fleet)}."] if fleet else []


def clock_reading(keyboard: Keyboard) -> Reading | None:
    """Return the clock of whoever is awaited. Two at one keyboard are not timed while placing."""
    untimed = keyboard.passes and keyboard.state.audit.battle is None
    return None if untimed else keyboard.state.clock()


def seconds_left(keyboard: Keyboard) -> int | None:
    """Return the whole seconds that the awaited player has left, or None if there is no limit."""
    reading = clock_reading(keyboard)
    if reading is None or reading.limit is None:
        return None
    return max(ceil(reading.limit - reading.spent), 0)


def time_text(keyboard: Keyboard) -> str:
    """Say how long the awaited player has taken, or has left."""
    if (reading := clock_reading(keyboard)) is None:
        return "No clock is running."
    you, name = keyboard.is_you(reading.seat), keyboard.state.audit.name(reading.seat)
    if (left := seconds_left(keyboard)) is None:
        if you:
            return f"You have taken {reading.spent:.0f} s so far. There is no limit."
        return f"{name} has taken {reading.spent:.0f} s so far. There is no limit."
    if reading.overdue:
        return "You have run out of time." if you else f"{name} has run out of time."
    told = f"You have {left} s left." if you else f"{name} has {left} s left."
    return told if reading.running else f"{told} The clock is paused."


def timed_out_text(keyboard: Keyboard, salvo: Salvo) -> str:
    """Say that the clock fired these squares for whoever has the keyboard."""
    squares, whom = square_names(salvo), "you" if keyboard.is_you(keyboard.seat) else keyboard.name
    if len(salvo) == 1:
        return f"Time ran out, so {squares} was fired for {whom}."
    return f"Time ran out, so {squares} were fired for {whom}."


def working_text(state: SeatState, work: Progress) -> str:
    """Say which fleet's proof the program is busy with."""
    if work is Progress.PROVING:
        return "Locking the fleet in place…"
    return f"Checking that {state.opponent}'s fleet keeps to the rules…"


def turn_lines(keyboard: Keyboard, turn: Turn) -> list[Line]:
    """Return the log's line for a turn. After a sinking, a second line lists what is afloat."""
    state, against_us = keyboard.state, turn.by not in keyboard.people
    lines = [turn_line(state.audit, turn, keyboard.who(turn.by), against_us)]
    if (sunk := turn.answer.sunk) and (known := state.knowledge(turn.by)).afloat():
        ships = f"{keyboard.whose(turn.by.other)} {ship_names(state.rules, sunk)}"
        down = f"{ships} goes down." if len(sunk) == 1 else f"{ships} go down."
        lines.append(Line(f"{down} Still afloat: {afloat_words(known)}.", plain_only=True))
    return lines


def last_turn_lines(keyboard: Keyboard) -> list[Line]:
    """Return the line for each player's latest turn, in the order in which they were fired."""
    latest = {turn.by: turn for turn in keyboard.state.audit.turns}.values()
    in_order = sorted(latest, key=lambda turn: turn.number)
    return [turn_lines(keyboard, turn)[0] for turn in in_order]


def phone_lines(phone: PhoneStatus) -> list[str]:
    """Say whether the friend's phone is here, or how to bring it. The first line is a heading."""
    if phone.address:
        return [
            f"{phone.friend}, scan this with your phone's camera.",
            "The phone must be on the same Wi-Fi as this machine. There is nothing to install.",
        ]
    if phone.lacks_result:
        return [f"Waiting for {phone.friend}'s phone to get the result."]
    if phone.present:
        return [f"{phone.friend}'s phone is connected."]
    return [
        f"Waiting for {phone.friend}'s phone.",
        "Its page comes back by itself once it is open. If the page is lost, show a new code.",
    ]


def unanswered_lines(organiser: str) -> list[str]:
    """Say that a tournament is not there, and what a player with a place in it can do."""
    return [
        f"{organiser}'s tournament does not answer.",
        f"It may be over. If {organiser} runs the same command again, you get the result here. "
        "Otherwise you can discard your place.",
    ]
