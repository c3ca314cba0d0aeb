"""One seat's whole side of the protocol, with no I/O: messages and decisions in, effects out."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.encoding import Malformed, decode
from p2pfleet_protocol.fairplay.chain import OPENING, Chain
from p2pfleet_protocol.fairplay.entries import Newer
from p2pfleet_protocol.fairplay.referee import SlowWork
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.names import check_name, printable
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.link.pairing import Entropy
from p2pfleet_protocol.session.effects import (
    Cause,
    Chatted,
    Effect,
    Incident,
    PlaceFleet,
    Question,
    RematchWishes,
    Secrets,
    Shoot,
    Stopped,
)
from p2pfleet_protocol.session.match import Match
from p2pfleet_protocol.session.messages import (
    MAX_CHAT,
    Chat,
    Goodbye,
    Message,
    Parting,
    Ready,
    Rematch,
    Signed,
    Stored,
    Sync,
    sending,
    slow_work_for,
)
from p2pfleet_protocol.session.offers import Terms, check_terms
from p2pfleet_protocol.session.series import BadOffer, SeatSetup, Series
from p2pfleet_protocol.session.sync import CatchingUp


class NotWanted(RuntimeError):
    """A decision was given that the session had not asked for, or no longer wants."""


class Session:
    """A host if it is given `terms`, and otherwise a guest. Every method returns effects.

    `entropy` gives so many secret random bytes, and `date` the seconds since 1970. `taken` says
    whether storing a match with that id would overwrite another, and `admits` whether an opponent
    may have that name. Raises `GameError` for a name or terms that cannot be offered.
    """

    def __init__(
        self,
        name: str,
        key: Ed25519PrivateKey,
        terms: Terms | None = None,
        *,
        entropy: Entropy,
        date: Callable[[], float],
        taken: Callable[[bytes], bool] = lambda _: False,
        admits: Callable[[str], bool] = lambda _: True,
    ) -> None:
        check_name(name)
        if terms:
            check_terms(terms)
        self.peer_left = False  # they said goodbye, and have not connected since
        self._effects: list[Effect] = []
        self._series = Series(
            SeatSetup(name, key, entropy, date, taken, admits), terms, self._effects.append
        )
        self._entropy = entropy
        self._pairing: bytes | None = None
        self._sync = CatchingUp()
        self._chats_held: list[Chat] = []  # until the entries that they may follow have been sent
        self._chats_seen: deque[int] = deque(maxlen=256)
        self._closed = False

    @property
    def match(self) -> Match | None:
        """The last match that has begun."""
        return self._series.latest

    @property
    def offering(self) -> bool:
        """Whether an offer waits for its accept."""
        return self._series.current is not self._series.latest

    @property
    def in_sync(self) -> bool:
        """Whether the seats have compared chains on this connection, so that this one may sign."""
        return self._sync.in_sync

    @property
    def question(self) -> Question | None:
        """The decision that is wanted. The match can move on without it, as when it is forfeit."""
        return self.match.question if self.match and not self._closed else None

    def resume(
        self, audit: Audit, secrets: Secrets, score: Mapping[Seat, int] | None = None
    ) -> list[Effect]:
        """Take up a stored match, before connecting. `score` is of the series before it."""
        self._series.resume(audit.referee, secrets, dict(score or dict.fromkeys(Seat, 0)))
        return self._advance()

    def confirm(self) -> list[Effect]:
        """The opponent's own record of the finished match has been seen, so they have all of it."""
        if self.match and self.match.audit.over:
            self.match.confirm()
        return self._advance()

    def connect(self, pairing: bytes, unconfirmed: Iterable[bytes] = ()) -> list[Effect]:
        """A new stream is up. `unconfirmed` are messages that the last may not have delivered."""
        current = self._series.current
        if current and current.secrets.pairing != pairing:
            self._withdraw_offer()  # another guest has taken the seat of a silent one
        self._pairing, self.peer_left = pairing, False
        self._sync.reconnected()
        self._send(Sync(len(self._chain), self._chain.head))
        lost = (decode(message, Message) for message in unconfirmed)
        self._chats_held[:0] = (message for message in lost if isinstance(message, Chat))
        return self._advance()

    def receive(self, message: bytes) -> list[Effect]:
        """Whatever is malformed or out of place is ignored."""
        if self._pairing and not self._closed:
            with suppress(Malformed):
                self._on_message(decode(message, Message), self._pairing)
        return self._advance()

    def slow_work(self, coming: bytes | Fleet) -> SlowWork | None:
        """What would make `receive` of this message, or `place` of this fleet, slow."""
        if isinstance(coming, Fleet):
            return partial(self._asked(PlaceFleet).prove, coming)
        match = self.match if self._sync.peer else None  # before their sync, entries are ignored
        return slow_work_for(match.audit.referee, coming) if match else None

    def place(self, fleet: Fleet) -> list[Effect]:
        """Raises `IllegalFleet`, changing nothing."""
        self._asked(PlaceFleet).place(fleet)
        return self._advance()

    def shoot(self, salvo: Salvo) -> list[Effect]:
        """Raises `IllegalSalvo`, changing nothing."""
        self._asked(Shoot).shoot(salvo)
        return self._advance()

    def resign(self) -> list[Effect]:
        """Takes effect when this seat next owes a shot or an answer."""
        if self.match:
            self.match.resign()
        return self._advance()

    def rematch(self, wanted: bool = True) -> list[Effect]:
        """It begins when both seats want it, after a fair match."""
        if not self.peer_left:
            self._series.wish(RematchWishes(wanted, self._series.wishes.theirs))
        return self._advance()

    def say(self, text: str) -> list[Effect]:
        if self.match:
            chat = Chat(int.from_bytes(self._entropy(7)), printable(text[:MAX_CHAT]))
            (self._send if self._sync.peer else self._chats_held.append)(chat)
            self._effects.append(Chatted(self.match.seat, chat.text))
        return self._advance()

    def leave(self) -> list[Effect]:
        """Say goodbye. An unfinished match can be resumed by a new session."""
        self._close(Parting.LEFT)
        return self._advance()

    @property
    def _chain(self) -> Chain:
        current = self._series.current
        return current.audit.referee.chain if current else Chain()

    def _asked(self, kind: type[Question]) -> Match:
        if self.match is None or not isinstance(self.question, kind):
            raise NotWanted(f"the session is not asking for {kind.__name__}")
        return self.match

    def _send(self, message: Message) -> None:
        self._effects.append(sending(message))

    def _advance(self) -> list[Effect]:
        """Sign whatever has become due, and hand over all the effects so far."""
        self._sync.compare(self._chain, parted=bool(self.match and self.match.corrected))
        if self.in_sync and self._pairing and not self._closed:
            if not self.peer_left:
                self._series.offer_if_due(self._pairing)
            if (match := self.match) and not match.audit.over:
                if match.can_open_its_commitment:
                    match.advance()
                else:
                    self._stop(Cause.OTHER_FLEET)
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def _on_message(self, message: Message, pairing: bytes) -> None:
        series, current, chain = self._series, self._series.current, self._chain
        match message:
            case Sync() if self._sync.peer is None:
                self._on_sync(message)
            case Signed(raw) if self._sync.peer:
                try:
                    series.receive(raw, pairing)
                except Newer:
                    self._stop(Cause.NEWER_OFFER)
                except BadOffer as fault:
                    self._stop(Cause.BAD_OFFER, str(fault))
            case Ready(match_id) if current and match_id == chain.match:
                current.opponent_is_ready()
            case Stored(head) if current and current.audit.over and head == chain.head:
                current.confirm()
            case Rematch(match_id) if match_id == chain.match:
                series.wish(RematchWishes(series.wishes.ours, True))
            case Chat() if self.match and message.id not in self._chats_seen:
                self._chats_seen.append(message.id)
                self._effects.append(Chatted(series.seat.other, printable(message.text[:MAX_CHAT])))
            case Goodbye(reason):
                self._on_goodbye(reason)

    def _on_sync(self, peer: Sync) -> None:
        """Entries go first: the rest means nothing to a peer that lacks them."""
        self._sync.peer = peer
        if current := self._series.current:
            current.catch_up(peer)
        self._series.restate()
        while self._chats_held:
            self._send(self._chats_held.pop(0))

    def _on_goodbye(self, reason: Parting) -> None:
        self.peer_left, peer = True, self._sync.peer
        accepted = peer and peer.count == OPENING  # and left before it could send us the accept
        if not accepted and self._withdraw_offer() and reason is Parting.DECLINED:
            self._effects.append(Incident.OFFER_DECLINED)
        self._series.wish(RematchWishes(False, False))

    def _withdraw_offer(self) -> bool:
        withdrawn = self._series.withdraw_offer()
        if not self._series.can_go_on:
            self._stop(Cause.GUEST_GONE)
        return withdrawn

    def _stop(self, cause: Cause, detail: str = "") -> None:
        declining = cause in (Cause.BAD_OFFER, Cause.NEWER_OFFER)
        self._close(Parting.DECLINED if declining else Parting.LEFT)
        self._effects.append(Stopped(cause, detail))

    def _close(self, reason: Parting) -> None:
        if not self._closed:
            self._closed = True
            self._send(Goodbye(reason))
