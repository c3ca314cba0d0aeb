"""What a player is told when a session meets trouble."""

from p2pfleet.failure import Failure
from p2pfleet.play.events import Notice
from p2pfleet_protocol.session.effects import Cause, Incident, Stopped

TORN = Notice(
    "The last entry of the record was only partly written, and was dropped. "
    "If it had been sent, your opponent's copy brings it back.",
    warning=True,
)

_GAVE_WAY = "This match went on from another copy of your data folder, so that move stands"
_INCIDENTS = {
    Incident.GAVE_WAY: f"{_GAVE_WAY}, and the one made here is dropped.",
    Incident.GAVE_WAY_AFTER_REVEAL: (
        f"{_GAVE_WAY}. You have revealed your fleet here, so you resign at your next move."
    ),
    Incident.PARTED: (
        "Your opponent holds another version of one of your moves, which this copy of the match "
        "cannot follow. Resume from the data folder in which that move was made."
    ),
    Incident.OFFER_DECLINED: "The guest declined the offer.",
}


def notice_of(incident: Incident) -> Notice:
    return Notice(_INCIDENTS[incident], warning=True)


def failure_of(stopped: Stopped) -> Failure:
    match stopped.cause:
        case Cause.BAD_OFFER:
            return Failure(
                f"The host's offer was declined: {stopped.detail}", "Ask them to host again."
            )
        case Cause.NEWER_OFFER:
            return Failure(
                "The host's offer comes from a newer p2pfleet.", "Upgrade this one, and join again."
            )
        case Cause.GUEST_GONE:
            return Failure("The guest left without accepting this match.", "Host a new one.")
        case Cause.OTHER_FLEET:
            return Failure(
                "The saved fleet is not the one committed to in this match, so nothing was sent.",
                "Was the data folder damaged, or restored from a copy? "
                "`p2pfleet resume --discard` gives the match up.",
            )
