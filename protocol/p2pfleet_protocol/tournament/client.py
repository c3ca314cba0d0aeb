"""A player's side of a tournament, with no I/O. It follows the log, and passes messages between
the link to the organiser and the ordinary session that plays each pairing."""

from collections.abc import Iterable
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.messages import Message, Signed, Sync
from p2pfleet_protocol.tournament.log import BadFact, Fact
from p2pfleet_protocol.tournament.messages import (
    Admitted,
    Enter,
    FromOrganiser,
    FromPlayer,
    Leave,
    Logged,
    NotAdmitted,
    PairingClosed,
    Relayed,
    entry_form,
)
from p2pfleet_protocol.tournament.relay import is_foreign
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament


class AlreadyBegun:
    """The organiser holds entries of this seat's, for which a new session has no secrets."""


# `Send` is for the organiser; `Connected` and `Received` are for the session of the pairing, which
# has nothing more to wait for after `PairingClosed`.
ClientEffect = Send | Connected | Received | PairingClosed | AlreadyBegun | Admitted | NotAdmitted


class TournamentClient:
    def __init__(self, name: str, key: Ed25519PrivateKey, *, person: bool) -> None:
        self.tournament = Tournament()
        self.player: Competitor | None = None  # from the first admission on
        self.seated: Pairing | None = None  # until the organiser closes it
        self._name, self._key, self._person = name, key, person
        self._public_key = key.public_key().public_bytes_raw()
        self.admitted = False  # on this connection
        self._news: list[Fact] = []
        self._undelivered: list[bytes] = []  # of the seated session's messages
        self._may_have_signed = False  # that session has resumed, or has been sent a `sync`

    @property
    def due(self) -> Pairing | None:
        """The pairing that this player should be playing."""
        mine = (p for p in self.tournament.under_way() if self.player and p.seat_of(self.player))
        return next(mine, None)

    def take_news(self) -> tuple[Fact, ...]:
        """The facts since the last call, less those from before the player was admitted."""
        news, self._news = tuple(self._news), []
        return news

    def connect(self, link_secret: bytes, unconfirmed: Iterable[bytes] = ()) -> list[ClientEffect]:
        """A new stream is up. `unconfirmed` are messages that the last may not have delivered."""
        self.admitted = False
        for lost in (decode(message, FromPlayer) for message in unconfirmed):
            if isinstance(lost, Relayed) and self.seated and lost.pairing == self.seated.number:
                self._undelivered.append(lost.message)
        signature = self._key.sign(entry_form(link_secret, self._name))
        entry = Enter(self._name, self._public_key, signature, self._person, self.tournament.head)
        return [Send(encode(entry))]

    def receive(self, message: bytes) -> list[ClientEffect]:
        """Whatever is malformed or out of place is ignored."""
        with suppress(Malformed, BadFact):
            return self._on_message(decode(message, FromOrganiser))
        return []

    def sit(self, pairing: Pairing, *, resumed: bool = False) -> list[ClientEffect]:
        """A new session is to play this pairing, or to fetch the end of its match."""
        self.seated, self._undelivered, self._may_have_signed = pairing, [], resumed
        return self._connect_session() if self.admitted else []

    def relay(self, message: bytes) -> list[ClientEffect]:
        """From that session. It sends again whatever matters once it is `Connected` anew."""
        if self.seated and self.admitted:
            return [Send(encode(Relayed(self.seated.number, message)))]
        self._undelivered.append(message)
        return []

    def leave(self) -> list[ClientEffect]:
        return [Send(encode(Leave()))]

    def _on_message(self, message: FromOrganiser) -> list[ClientEffect]:
        seated = self.seated
        match message:
            case Logged(position, entry):
                if position == 0 and self.tournament.entries[:1] == [entry]:
                    self._start_again()
                if position == len(self.tournament.entries):
                    fact = self.tournament.take(entry)
                    if self.player:
                        self._news.append(fact)
            case Admitted() if not self.admitted and (player := self._own_entry()):
                self.player, self.admitted = player, True
                return [message, *self._connect_session()]
            case NotAdmitted():
                return [message]
            case Relayed(number, inner) if seated and number == seated.number:
                said = decode(inner, Message)
                if isinstance(said, Sync) and not self._may_have_signed:
                    hosts = seated.players[Seat.HOST].key == self._public_key
                    if said.count > (0 if hosts else 1):  # the offer is the host's
                        self.seated = None
                        return [AlreadyBegun()]
                    self._may_have_signed = True
                if not (isinstance(said, Signed) and is_foreign(seated, said.entry)):
                    return [Received(inner)]
            case PairingClosed(number) if seated and number == seated.number and seated.result:
                self.seated = None
                return [message]
        return []

    def _connect_session(self) -> list[ClientEffect]:
        """If the log has gone back, it may no longer have the pairing, or not yet be playing it."""
        if (seated := self.seated) is None:
            return []
        current = self.tournament.pairing_with_id(seated.id)
        if current is None or not (current.result or current is self.due):
            self.seated = None
            return [PairingClosed(seated.number)]
        self.seated, undelivered, self._undelivered = current, tuple(self._undelivered), []
        return [Connected(current.id, undelivered)]

    def _own_entry(self) -> Competitor | None:
        own = self._name, self._public_key
        return next((one for one in self.tournament.players if (one.name, one.key) == own), None)

    def _start_again(self) -> None:
        """The organiser has gone back to an older copy of its log."""
        self.tournament, self.player, self.admitted, self._news = Tournament(), None, False, []
