"""A player's side of a tournament, with no I/O. It follows the log, and passes messages between
the link to the organiser and the ordinary session that plays each pairing."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.link.endpoint import Connected, Received
from p2pfleet_protocol.session.effects import Send
from p2pfleet_protocol.session.messages import Message, Signed, Sync
from p2pfleet_protocol.session.offers import Terms, check_terms
from p2pfleet_protocol.tournament.log import LOG_FORMAT, BadFact, Fact, Founded
from p2pfleet_protocol.tournament.messages import (
    Admitted,
    Attention,
    Enter,
    FromOrganiser,
    FromPlayer,
    Greeting,
    Leave,
    Logged,
    NotAdmitted,
    PairingClosed,
    Relayed,
    Waiting,
    entry_form,
)
from p2pfleet_protocol.tournament.relay import is_foreign
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament

IDLE_TURNS = 3  # in a row that the clock fires, after which a player counts as away


class AlreadyBegun:
    """The organiser holds entries of this seat's, for which a new session has no secrets."""


class NotInTheLog:
    """The organiser has admitted the player, but its log lacks their name under their key."""


@dataclass(frozen=True, slots=True)
class UnsoundEntry:
    """The organiser has sent an entry that cannot follow the log so far."""

    entry: bytes
    fault: str  # completes "entry 7 of the log ..."


# `Send` is for the organiser; `Connected` and `Received` are for the session of the pairing, which
# has nothing more to wait for after `PairingClosed`.
ClientEffect = (
    Send
    | Connected
    | Received
    | PairingClosed
    | AlreadyBegun
    | Admitted
    | NotAdmitted
    | NotInTheLog
    | UnsoundEntry
    | Waiting
)


def _can_be_played(terms: Terms) -> bool:
    """Whether a fleet fits the rules. This needs a search, so a log is sound without it."""
    try:
        check_terms(terms)
    except IllegalRules:
        return False
    return True


class TournamentClient:
    def __init__(self, name: str, key: Ed25519PrivateKey, *, person: bool) -> None:
        self.tournament = Tournament()
        self.player: Competitor | None = None  # from the first admission on
        self.seated: Pairing | None = None  # until the organiser closes it
        self.admitted = False  # on this connection
        self._name, self._key, self._person = name, key, person
        self._public_key = key.public_key().public_bytes_raw()
        self._news: list[Fact] = []
        self._undelivered: list[bytes] = []  # of the seated session's messages
        self._may_have_signed = False  # that session has resumed, or has been sent a `sync`
        self._idle_turns = 0

    @property
    def idle(self) -> bool:
        """Whether the player counts as away, until they say that they are back."""
        return self._idle_turns >= IDLE_TURNS

    @property
    def due(self) -> Pairing | None:
        """The pairing that this player should be playing."""
        mine = (p for p in self.tournament.under_way() if self.player and p.seat_of(self.player))
        return next(mine, None)

    def take_news(self) -> tuple[Fact, ...]:
        """Return the log's facts since the last call, less any from before the player entered."""
        news, self._news = tuple(self._news), []
        return news

    def connect(self, link_secret: bytes, unconfirmed: Iterable[bytes] = ()) -> list[ClientEffect]:
        """Begin a new stream. `unconfirmed` are messages that the last may not have delivered."""
        self.admitted = False
        for lost in (decode(message, FromPlayer) for message in unconfirmed):
            if isinstance(lost, Relayed) and self.seated and lost.pairing == self.seated.number:
                self._undelivered.append(lost.message)
        signature = self._key.sign(entry_form(link_secret, self._name))
        entry = Enter(self._name, self._public_key, signature, self._person, self.tournament.head)
        opening = Greeting(LOG_FORMAT), Attention(self.idle), entry
        return [Send(encode(message)) for message in opening]

    def receive(self, message: bytes) -> list[ClientEffect]:
        """Take the organiser's message, ignoring one that is malformed or out of place."""
        with suppress(Malformed):
            return self._on_message(decode(message, FromOrganiser))
        return []

    def sit(self, pairing: Pairing, *, resumed: bool = False) -> list[ClientEffect]:
        """Give a new session this pairing to play, or to fetch the end of its match."""
        self.seated, self._undelivered, self._may_have_signed = pairing, [], resumed
        return self._connect_session() if self.admitted else []

    def relay(self, message: bytes) -> list[ClientEffect]:
        """Send the seated session's message to the organiser, or hold it while the link is down.

        The session repeats what matters when it is `Connected` anew.
        """
        if self.seated and self.admitted:
            return [Send(encode(Relayed(self.seated.number, message)))]
        self._undelivered.append(message)
        return []

    def stand_up(self) -> list[ClientEffect]:
        """Close the seated pairing without waiting for the organiser to do so."""
        seated, self.seated = self.seated, None
        return [PairingClosed(seated.number)] if seated else []

    def clock_fired(self) -> list[ClientEffect]:
        """Note that the clock has fired a salvo for the player."""
        self._idle_turns += 1
        return [] if self._idle_turns % IDLE_TURNS else [Send(encode(Attention(idle=True)))]

    def player_acted(self) -> list[ClientEffect]:
        """Note that the player has made a move of their own, or has said that they are back."""
        was_idle, self._idle_turns = self.idle, 0
        return [Send(encode(Attention(idle=False)))] if was_idle else []

    def leave(self) -> list[ClientEffect]:
        return [Send(encode(Leave()))]

    def _on_message(self, message: FromOrganiser) -> list[ClientEffect]:
        seated = self.seated
        match message:
            case Logged(position, entry):
                return self._on_entry(position, entry)
            case Admitted() if not self.admitted and self.tournament.entries:
                player = self.tournament.player_with_key(self._public_key)
                if player is None or player.name != self._name:
                    return [NotInTheLog()]
                self.player, self.admitted = player, True
                return [message, *self._connect_session()]
            case NotAdmitted() | Waiting():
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
                return self.stand_up()
        return []

    def _on_entry(self, position: int, entry: bytes) -> list[ClientEffect]:
        if position == 0:  # the organiser does not know our head, so its log has gone back
            self.tournament, self.player, self.admitted, self._news = Tournament(), None, False, []
        if position == len(self.tournament.entries):
            try:
                fact = self.tournament.take(entry)
            except BadFact as fault:
                return [UnsoundEntry(entry, str(fault))]
            if isinstance(fact, Founded) and not _can_be_played(self.tournament.terms):
                self.tournament = Tournament()
                return [UnsoundEntry(entry, "has rules under which no fleet can be placed")]
            if self.player:
                self._news.append(fact)
        return []

    def _connect_session(self) -> list[ClientEffect]:
        """Connect the seated session, or close it if a log that went back no longer has it due."""
        if (seated := self.seated) is None:
            return []
        current = self.tournament.pairing_with_id(seated.id)
        if current is None or not (current.result or current is self.due):
            return self.stand_up()
        self.seated, undelivered, self._undelivered = current, tuple(self._undelivered), []
        return [Connected(current.id, undelivered)]
