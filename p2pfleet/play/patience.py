"""How long a seat waits: for a match to begin, for its opponent, and for its last words to land."""

from math import inf

from p2pfleet.play.channel import TROUBLE_AFTER, Channel
from p2pfleet.play.context import Side
from p2pfleet.play.events import Contact, LinkStatus
from p2pfleet_protocol.session.clock import TurnClock
from p2pfleet_protocol.session.session import Session

CONFIRM_WAIT = 5.0  # seconds that a finished seat waits to hear that its last entry arrived


class Patience:
    def __init__(self, side: Side, channel: Channel, session: Session, now: float) -> None:
        self.delivering = False  # the match was resumed only to deliver its end
        self.met = False  # the opponent has been there at some time in this run
        self._side, self._channel, self._session = side, channel, session
        self._pairing: bytes | None = None
        self._paired_at: float | None = None
        self._level_at = now
        self._leaving = False
        self._leave_by: float | None = None

    def connected(self, pairing: bytes, now: float) -> None:
        if pairing != self._pairing:
            self._pairing, self._paired_at = pairing, now

    def leave(self) -> None:
        if self._leaving:
            self._leave_by = -inf  # asked twice: wait for nothing
        self._leaving = True

    def status(self, now: float) -> LinkStatus:
        """The link's own, unless the opponent has left, or stalls the comparing of chains."""
        status = self._channel.status()
        if self._session.level:
            self._level_at, self.met = now, True
        if self._session.peer_left:
            return LinkStatus(Contact.LEFT)
        if status.contact is Contact.CONNECTED and now - self._level_at > TROUBLE_AFTER:
            return LinkStatus(Contact.WAITING)
        return status

    def give_up_at(self, clock: TurnClock | None) -> float:
        """Heartbeats do not keep a seat waiting for an offer, an accept or an owed entry."""
        since, timeout = self._channel.heard_at(), self._side.match_timeout
        if self._session.match is None:
            timeout = self._side.lobby_timeout
            since = since if self._paired_at is None else self._paired_at
        elif clock:
            since = min(since, clock.late_since)
        return inf if timeout is None else since + timeout

    def leave_at(self, now: float) -> float:
        match = self._session.match
        settled = match and match.audit.over and not self._session.offering
        if not (match and settled) or (self.delivering and not match.confirmed):
            return now if self._leaving else inf
        if self._side.rematches and not self._leaving:
            return inf
        if match.confirmed or self._session.peer_left:
            return now
        if self._leave_by is None:
            self._leave_by = now + CONFIRM_WAIT
        return self._leave_by
