"""What a player may do during a sitting, besides placing and firing.

To add a command to a match, write a function like these and list it on its page. Every front end
then offers it.
"""

from functools import partial

from p2pfleet.model.command import Command, Prominence, Question, Refused
from p2pfleet.model.lines import Line
from p2pfleet.model.match.sitting import Sitting
from p2pfleet.model.match.state import Match
from p2pfleet.play.events import Contact
from p2pfleet.play.participant import Say, Wish
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import check_text
from p2pfleet_protocol.session.messages import MAX_CHAT

_NO_SUCH_THING = "This match does not have that."


def _if_offered(offered: object, prominence: Prominence) -> Prominence:
    return prominence if offered else Prominence.HIDDEN


def say(sitting: Sitting, match: Match, text: str) -> None:
    """Send a line of chat. Raises `Refused` or `GameError` if it cannot be sent."""
    if not match.state.remote:
        raise Refused("Chat is for matches between two machines.")
    check_text(text := " ".join(text.split()), "What you say", MAX_CHAT)
    sitting.controls.send(Say(text))


def hint(match: Match) -> Command:
    seat, hints = match.keyboard.seat, match.hints
    return Command(
        "hint",
        "Hint",
        partial(hints.toggle, seat),
        keys=("*",),
        does="show where ships are likeliest",
        prominence=_if_offered(not hints.refusal(seat), Prominence.BUTTON),
        refusal=hints.refusal(seat),
        on=hints.are_on(seat),
    )


def hide_fleet(sitting: Sitting, match: Match) -> Command:
    keyboard = match.keyboard

    def toggle() -> None:
        keyboard.fleet_hidden = not keyboard.fleet_hidden
        told = "Your fleet is hidden." if keyboard.fleet_hidden else "Your fleet is shown again."
        sitting.narrator.note(Line(told, plain_only=True))

    return Command(
        "hide",
        "Show my fleet" if keyboard.fleet_hidden else "Hide my fleet",
        toggle,
        keys=("tab",),
        does="hide or show your own fleet",
        prominence=_if_offered(keyboard.may_hide_fleet, Prominence.TOOL),
        refusal="" if keyboard.may_hide_fleet else "This screen shows no fleet.",
    )


def resign(sitting: Sitting, match: Match) -> Command:
    keyboard, audit, asked = match.keyboard, match.state.audit, match.keyboard.seat

    def give_up() -> None:
        if keyboard.seat is not asked:  # the clock passed the keyboard on during the question
            raise Refused("The turn has passed to the other player, so nobody has resigned.")
        sitting.controls.send(Wish.RESIGN)

    refusal = "The match is decided." if match.decided else ""
    if not (audit.battle or match.decided):
        refusal = "That works once both fleets are placed."
    consequence = f"{audit.name(asked.other)} wins, and both fleets are shown."
    if audit.waiting_for is not asked:
        consequence += " It takes effect once they have moved."
    return Command(
        "resign",
        "Resign",
        give_up,
        keys=("ctrl+r",),
        does="give the match up",
        prominence=_if_offered(not match.decided, Prominence.RARE),
        refusal=refusal,
        question=Question(keyboard.resign_question(), consequence, "Resign", "Play on"),
    )


def is_overdue(match: Match) -> bool:
    """Say whether an opponent on the network has used up their time and its grace."""
    return bool(match.state.remote and (clock := match.state.clock()) and clock.overdue)


def stop_waiting(sitting: Sitting, match: Match) -> Command:
    nobody = "Nobody is overdue. To stop, and keep the match for later, leave it."
    return Command(
        "stop",
        "Stop waiting",
        partial(sitting.controls.send, Wish.STOP_WAITING),
        keys=("!",),
        does="stop waiting for an opponent who is overdue",
        prominence=_if_offered(is_overdue(match), Prominence.BUTTON),
        refusal="" if is_overdue(match) else nobody,
    )


def rematch(sitting: Sitting, match: Match) -> Command:
    state, refusal = match.state, ""
    if state.organiser:
        refusal = _NO_SUCH_THING
    elif state.audit.verdict is not Verdict.FAIR:
        refusal = "There is no rematch until both fleets are shown to be honest."
    elif sitting.leaving:
        refusal = "You are leaving."
    elif sitting.link.contact is Contact.LEFT:
        refusal = f"{state.opponent} has left."
    elif match.wishes.ours:
        refusal = "You have asked for a rematch already."
    return Command(
        "rematch",
        "Rematch",
        partial(sitting.controls.send, Wish.REMATCH),
        keys=("r",),
        does="offer or accept one; the loser starts",
        prominence=_if_offered(not state.organiser, Prominence.MAIN),
        refusal=refusal,
    )


def new_code(sitting: Sitting, prominence: Prominence = Prominence.RARE) -> Command:
    """Return the command that gives a phone's seat to whoever scans a new code."""
    if (phone := sitting.phone) is None:
        hidden = Prominence.HIDDEN
        return Command("new code", "New code", lambda: None, (), "", hidden, _NO_SUCH_THING)
    over = "The match is over, so there is no seat for a new code." if phone.lacks_result else ""
    consequence = (
        f"The page on {phone.friend}'s phone loses its seat, and is told so. "
        "If their fleet is placed, no new page is shown it until the match ends."
    )
    return Command(
        "new code",
        "New code",
        phone.new_code,
        keys=("@",),
        does="show a new code, for a phone that has lost its page",
        prominence=_if_offered(not (over or phone.address), prominence),
        refusal=over,
        question=Question("Show a new code?", consequence, "New code"),
    )


def come_back(sitting: Sitting) -> Command:
    """Return the command with which an idle player asks to be paired again."""
    idle = sitting.waiting and sitting.waiting.idle
    return Command(
        "back",
        "I am back",
        partial(sitting.controls.send, Wish.BACK),
        keys=("b", "enter"),
        does="say that you are back, to be paired again",
        prominence=_if_offered(idle, Prominence.MAIN),
        refusal="" if idle else "You do not count as away.",
    )


def discard_place(sitting: Sitting) -> Command:
    """Return the command that gives up a place in a tournament whose organiser does not answer."""

    def discard() -> None:
        sitting.controls.send(Wish.DISCARD_PLACE)
        sitting.leave()

    waiting = sitting.waiting
    unanswered = sitting.missing or (waiting and not (waiting.connected or waiting.over))
    consequence = "Do this if the tournament is over. Your records and your copy of its log stay."
    return Command(
        "discard",
        "Discard my place",
        discard,
        keys=("d",),
        does="give up your place, if the tournament is over",
        prominence=_if_offered(unanswered, Prominence.BUTTON),
        refusal="" if unanswered else "The tournament is running. To stop, leave it.",
        question=Question("Discard your place?", consequence, "Discard it", "Keep it"),
    )


def leave(sitting: Sitting) -> Command:
    """Return the command that ends the sitting. It asks first if something is unfinished."""
    match, waiting, question = sitting.match, sitting.waiting, None
    in_tournament = waiting or (match and match.state.organiser)
    if in_tournament and not (waiting and waiting.over):
        consequence = (
            "You keep your place and can resume later, but no round waits for you. "
            "A match of yours is lost if you stay away for about two minutes."
        )
        question = Question("Leave the tournament?", consequence, "Leave", "Stay")
    elif match and not (in_tournament or match.state.audit.over):
        kept = "It is kept, and you can resume it later."
        question = Question("Leave the match?", kept, "Leave", "Stay")
    does = "stop; your place is kept" if in_tournament else "stop; an unfinished match is kept"
    return Command("leave", "Leave", sitting.leave, ("escape",), does, question=question)
