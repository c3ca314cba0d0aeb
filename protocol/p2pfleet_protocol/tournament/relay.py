"""One pairing at the organiser: it judges each entry, passes it on, and times the next.

Each seat compares its chain with the organiser's, and never with its opponent's. All that reaches
it from the opponent is sound entries and a little chat, so the opponent cannot hold it up.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

from p2pfleet_protocol.encoding import Malformed, decode
from p2pfleet_protocol.fairplay.bodies import Accept, Offer
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound, public_key, read_entry
from p2pfleet_protocol.fairplay.record import audit, is_torn, record_in
from p2pfleet_protocol.fairplay.referee import Phase, Referee, SlowWork
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import placing_time
from p2pfleet_protocol.session.clock import GRACE
from p2pfleet_protocol.session.effects import Answered, Progress, progress
from p2pfleet_protocol.session.messages import (
    MAX_CHAT,
    Chat,
    Message,
    Ready,
    Signed,
    Sync,
    slow_work_for,
)
from p2pfleet_protocol.session.sync import lacking
from p2pfleet_protocol.tournament.evidence import is_match_of, proof_in
from p2pfleet_protocol.tournament.log import Basis, Decided, record_digest
from p2pfleet_protocol.tournament.state import Competitor, Pairing

RESERVE = 90  # seconds in a match that a seat may overrun by, if its link or program has failed
_CHAT_EVERY, _CHAT_BURST = 1.0, 10


@dataclass(frozen=True, slots=True)
class AppendEntry:
    pairing: int
    entry: bytes


@dataclass(frozen=True, slots=True)
class WriteRecord:
    """Begin the pairing's record, or replace it."""

    pairing: int
    record: bytes


@dataclass(frozen=True, slots=True)
class SetRecordAside:
    """The pairing's file is damaged, or holds another match. Keep it under another name."""

    pairing: int


@dataclass(frozen=True, slots=True)
class Moved:
    """For the projector: a pairing's match has a new entry."""

    pairing: Pairing
    audit: Audit
    events: tuple[Progress | Answered, ...]


@dataclass(frozen=True, slots=True)
class Holdup:
    """For the projector: who a match is waiting for, and for how long."""

    pairing: Pairing
    players: tuple[Competitor, ...]  # both, while both are still placing their fleets
    phase: Phase
    waited: float  # seconds
    limit: int | None  # the seconds on their clock; None if only their program has to act
    loses_in: float  # seconds until the match is decided against them
    connected: bool


RelayEffect = AppendEntry | WriteRecord | SetRecordAside | Moved


def is_foreign(pairing: Pairing, raw: bytes) -> bool:
    """Whether this entry is an offer or accept that does not fit the pairing."""
    with suppress(Unsound):
        body = read_entry(raw).body
        # The msgpack tag after the array header, so that any format's offer matches.
        if body[1:].startswith((b"\xa5offer", b"\xa6accept")):
            with suppress(Malformed):
                return not pairing.admits(decode(body, Offer | Accept))
            return True
    return False


@dataclass(slots=True)
class _SeatStatus:
    since: float  # when it came or went, or else when the relay was opened
    here: bool = False  # it has sent its `sync` on a connection that is still up
    reserve: float = RESERVE
    ready: bool = False
    idle: bool = False  # its player has left three turns in a row to the clock
    corrected_to: int = 0  # the last entry of its opponent's for which it sent another version
    chats: deque[Chat] = field(default_factory=lambda: deque(maxlen=_CHAT_BURST))  # its latest
    chat_spent_until: float = -inf

    def may_chat(self, now: float) -> bool:
        return self.chat_spent_until < now + _CHAT_EVERY * (_CHAT_BURST - 1)


class Relay:
    """Judges, passes on and times the entries of one match.

    `record` is what was stored before a restart. Times are the stopwatch's readings.
    """

    def __init__(
        self,
        pairing: Pairing,
        record: bytes | None,
        now: float,
        emit: Callable[[RelayEffect], None],
        send: Callable[[Seat, Message], None],
    ) -> None:
        self.pairing = pairing
        self._referee = audit(record).referee if record else Referee()
        if not is_match_of(pairing, Audit(self._referee)):
            self._referee = Referee()
        self._emit, self._send = emit, send
        self._seats = {seat: _SeatStatus(now) for seat in Seat}
        self._owed_since = self._phase_since = now
        if record is not None:
            self._repair(record)
        if self._referee.chain.match:
            emit(Moved(pairing, Audit(self._referee), ()))

    @property
    def head(self) -> bytes:
        return self._referee.chain.head

    def attach(self, seat: Seat, peer: Sync, now: float) -> None:
        """Answer the `sync` with which a seat begins a connection."""
        chain = self._referee.chain
        self._seats[seat].here, self._seats[seat].since = True, now
        # No sync can say that the chains part at the offer or the accept, so it asks for all.
        unknown = len(chain) <= OPENING and chain.number(peer.head) is None
        self._send(seat, Sync(0, NO_ENTRY) if unknown else Sync(len(chain), chain.head))
        for entry in lacking(chain, peer):
            self._send(seat, Signed(entry.raw))
        if chain.match and self._seats[seat.other].ready:
            self._send(seat, Ready(chain.match))
        for chat in self._seats[seat.other].chats:  # a seat shows each only once
            self._send(seat, chat)

    def detach(self, seat: Seat, now: float) -> None:
        if self._seats[seat].here:
            self._seats[seat].here, self._seats[seat].since = False, now

    def is_attached(self, seat: Seat) -> bool:
        return self._seats[seat].here

    def receive(self, seat: Seat, message: Message, arrived_at: float, now: float) -> None:
        """Take a seat's message. A goodbye or a wish for a rematch goes no further."""
        sender = self._seats[seat]
        match message:
            case Signed(raw):
                self._drop_other_version(seat, raw)
                self._take(seat, raw, arrived_at, now)
            case Ready(match) if match == self._referee.chain.match and not sender.ready:
                sender.ready = True
                self._pass_on(seat, message)
            case Chat() if sender.may_chat(now):
                sender.chat_spent_until = max(sender.chat_spent_until, now) + _CHAT_EVERY
                sender.chats.append(chat := Chat(message.id, message.text[:MAX_CHAT]))
                self._pass_on(seat, chat)

    def slow_work(self, message: bytes) -> SlowWork | None:
        return slow_work_for(self._referee, message)

    def forfeit(self, seat: Seat) -> None:
        """End the match against a player who has left their seat to the clock."""
        self._seats[seat].idle = True

    def due(self) -> float:
        """Return when the match is to be decided, unless something arrives before then."""
        if (late := self._late_seat()) is None:
            return -inf
        waiting = self._seats[late.other]
        if waiting.here or self.proved_result():
            return self._out_of_time_at(late)
        # A seat that is away cannot win on time, so it has its reserve in which to come back.
        return max(self._out_of_time_at(late), waiting.since + waiting.reserve)

    def result(self) -> Decided:
        """Return the result, once it is `due`."""
        if proved := self.proved_result():
            return proved
        late = self._late_seat()
        assert late
        waiting = self._seats[late.other]
        winner = late.other if waiting.here and not waiting.idle else None
        return self.ruling(winner, Basis.AWAY if self._seats[late].idle else Basis.TIME)

    def proved_result(self) -> Decided | None:
        """Return any result that the record proves. It stands though the loser never reveals."""
        proof = proof_in(Audit(self._referee))
        return self.ruling(proof.winner, proof.basis) if proof else None

    def ruling(self, winner: Seat | None, basis: Basis) -> Decided:
        record = record_digest(self._record()) if self._referee.chain else None
        return Decided(self.pairing.number, winner, basis, record)

    def holdup(self, now: float) -> Holdup | None:
        """Return who the match is waiting for, or None if it is over."""
        if (late := self._late_seat()) is None:
            return None
        phase, seats = self._referee.phase, [late]
        if phase is Phase.COMMIT and late is Seat.HOST and not self._seats[Seat.GUEST].ready:
            seats.append(Seat.GUEST)
        return Holdup(
            self.pairing,
            tuple(self.pairing.players[seat] for seat in seats),
            phase,
            now - self._phase_since,
            self._thinking_time(),
            max(self.due() - now, 0),
            all(map(self.is_attached, seats)),
        )

    def _late_seat(self) -> Seat | None:
        """Return the seat that loses if nothing more arrives.

        Once a fleet is sunk, an idle player's program still ends the match by itself.
        """
        idle = (seat for seat in Seat if self._seats[seat].idle and not self._referee.victor)
        return self._referee.owed and next(idle, self._referee.owed)

    def _out_of_time_at(self, late: Seat) -> float:
        seat, allowed = self._seats[late], self._allowance()
        if seat.idle and not self._referee.victor:
            return -inf
        at_most = self._owed_since + allowed + seat.reserve
        # A program that has restarted gives its player the whole turn again.
        return min(max(self._owed_since, seat.since) + allowed, at_most) if seat.here else at_most

    def _allowance(self) -> float:
        """Return the seconds for the entry that is owed, which count from when it became owed."""
        return GRACE + (self._thinking_time() or 0)

    def _thinking_time(self) -> int | None:
        """Return the seconds that the player has for the entry, or None if it needs no decision."""
        clock = self.pairing.terms.clock
        assert clock
        return {Phase.COMMIT: placing_time(clock), Phase.SHOT: clock}.get(self._referee.phase)

    def _repair(self, stored: bytes) -> None:
        """Cut the stored record back to what is sound. The seats send again whatever it lacks."""
        number, sound = self.pairing.number, self._record()
        if sound and stored == sound:
            return
        if not (sound and is_torn(stored[len(sound) :])):
            self._emit(SetRecordAside(number))
        if sound:
            self._emit(WriteRecord(number, sound))

    def _drop_other_version(self, sender: Seat, raw: bytes) -> None:
        """Of two versions of an entry, keep the one that the signer's opponent holds.

        After an older record was put back, the signer could otherwise send a second version, which
        the opponent would not follow, and so win on time. A seat's corrections only go forward,
        so two seats that agree to cheat cannot keep a match alive with them.
        """
        chain, status = self._referee.chain, self._seats[sender]
        if self._referee.violation:
            return
        try:
            entry = read_entry(raw)
        except Unsound:
            return
        kept = chain.number(entry.previous)
        if entry.seat is sender or kept is None or chain.number(entry.hash):
            return
        if kept < status.corrected_to or {one.seat for one in chain.entries[kept:]} != {entry.seat}:
            return
        key = public_key(self.pairing.players[entry.seat].key)
        if key and entry.is_signed_by(key) and not is_foreign(self.pairing, raw):
            status.corrected_to, self._referee = kept + 1, self._referee.rewound(kept)
            if kept:
                self._emit(WriteRecord(self.pairing.number, self._record()))

    def _take(self, sender: Seat, raw: bytes, arrived_at: float, now: float) -> None:
        referee = self._referee
        owed, was, allowed = referee.owed, referee.phase, self._allowance()
        if owed is None or (len(referee.chain) < OPENING and is_foreign(self.pairing, raw)):
            return
        try:
            referee.take(raw)
        except Unsound:
            return
        seat = self._seats[owed]
        seat.reserve = max(seat.reserve - max(arrived_at - self._owed_since - allowed, 0), 0)
        self._owed_since = now
        if referee.phase is not was:
            self._phase_since = now
        number, first = self.pairing.number, was is Phase.OFFER
        self._emit(WriteRecord(number, self._record()) if first else AppendEntry(number, raw))
        self._pass_on(sender, Signed(raw))
        if not first:
            self._emit(Moved(self.pairing, Audit(referee), tuple(progress(referee, was))))

    def _pass_on(self, sender: Seat, message: Message) -> None:
        if self._seats[sender.other].here:
            self._send(sender.other, message)

    def _record(self) -> bytes:
        """Return the match's record, which is empty until it has an entry."""
        return record_in(Audit(self._referee)) if self._referee.chain else b""
