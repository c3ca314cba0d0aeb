"""A table for views to read, with no runner behind it."""

from p2pfleet.play.events import SeatState
from p2pfleet_protocol.fairplay.verdict import Audit


def state_of(seat, match, **fields):
    """`match` is an audit or a duel."""
    return SeatState(seat, Audit(match.referee), **fields)
