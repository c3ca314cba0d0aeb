"""A player's side of a tournament, with no I/O. It follows the log, and stands between the link to
the organiser and the ordinary session that plays each pairing."""

from contextlib import suppress
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.messages import Message, Signed
from p2pfleet_protocol.tournament.log import BadFact, Fact
from p2pfleet_protocol.tournament.messages import (
    Admitted,
    Enter,
    FromOrganiser,
    Leave,
    Logged,
    NotAdmitted,
    PairingClosed,
    Relayed,
    entry_form,
)
from p2pfleet_protocol.tournament.relay import is_foreign
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament


@dataclass(frozen=True, slots=True)
class Learnt:
    """A fact has been added to the log. It is `news` unless the player is only catching up."""

    fact: Fact
    news: bool


# `Send` is for the organiser; `Connected` and `Received` are for the session of the pairing.
AttendeeEffect = Send | Connected | Received | Learnt | Admitted | NotAdmitted


class Attendee:
    def __init__(self, name: str, key: Ed25519PrivateKey, *, person: bool) -> None:
        self.tournament = Tournament()
        self.player: Competitor | None = None  # from the first admission on
        self.seated: Pairing | None = None  # until the organiser closes it
        self._name, self._key, self._person = name, key, person
        self._public_key = key.public_key().public_bytes_raw()
        self.admitted = False  # on this connection

    @property
    def due(self) -> Pairing | None:
        """The pairing that this player should be playing."""
        mine = (p for p in self.tournament.under_way() if self.player and p.seat_of(self.player))
        return next(mine, None)

    def connect(self, link_secret: bytes) -> list[AttendeeEffect]:
        """A new stream is up."""
        self.admitted = False
        signature = self._key.sign(entry_form(link_secret, self._name))
        entry = Enter(self._name, self._public_key, signature, self._person, self.tournament.head)
        return [Send(encode(entry))]

    def receive(self, message: bytes) -> list[AttendeeEffect]:
        """Whatever is malformed or out of place is ignored."""
        with suppress(Malformed, BadFact):
            return self._on_message(decode(message, FromOrganiser))
        return []

    def sit(self, pairing: Pairing) -> list[AttendeeEffect]:
        """A new session is to play this pairing, or to fetch the end of its match."""
        self.seated = pairing
        return [Connected(pairing.id, ())] if self.admitted else []

    def relay(self, message: bytes) -> list[AttendeeEffect]:
        """From that session. It sends again whatever matters once it is `Connected` anew."""
        if self.seated and self.admitted:
            return [Send(encode(Relayed(self.seated.number, message)))]
        return []

    def leave(self) -> list[AttendeeEffect]:
        return [Send(encode(Leave()))]

    def _on_message(self, message: FromOrganiser) -> list[AttendeeEffect]:
        seated = self.seated
        match message:
            case Logged(position, entry):
                if position == 0 and self.tournament.entries[:1] == [entry]:
                    self._start_again()
                if position == len(self.tournament.entries):
                    return [Learnt(self.tournament.take(entry), news=self.player is not None)]
            case Admitted() if not self.admitted and (player := self._own_entry()):
                self.player, self.admitted = player, True
                return [message, *(self.sit(seated) if seated else ())]
            case NotAdmitted():
                return [message]
            case Relayed(number, inner) if seated and number == seated.number:
                signed = decode(inner, Message)
                if not (isinstance(signed, Signed) and is_foreign(seated, signed.entry)):
                    return [Received(inner)]
            case PairingClosed(number) if seated and number == seated.number and seated.result:
                self.seated = None
        return []

    def _own_entry(self) -> Competitor | None:
        own = self._name, self._public_key
        return next((one for one in self.tournament.players if (one.name, one.key) == own), None)

    def _start_again(self) -> None:
        """The organiser has gone back to an older copy of its log."""
        self.tournament, self.player, self.seated = Tournament(), None, None
