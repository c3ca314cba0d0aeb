"""The organiser's log: the facts that it can state, and how they are signed and chained.

Each class is a stored format: its tag, then its fields in order. Players and pairings are known by
their numbers, from 0, in the order in which the log brings them in.
"""

from enum import StrEnum
from typing import Annotated

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Meta

from p2pfleet_protocol.encoding import (
    Bytes32,
    Fields,
    Malformed,
    Natural,
    decode,
    digest,
    encode,
    labelled,
)
from p2pfleet_protocol.fairplay.bodies import Clock, RulesFields, Time
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Signature, is_signed, public_key
from p2pfleet_protocol.game.battle import Seat

LOG_MAGIC = b"p2pfleet tournament"
LOG_FORMAT = 2  # the latest
HEADER_SIZE = len(LOG_MAGIC) + 1
MAX_LOG = 2**21  # bytes; 99 rounds of 64 players take a quarter of that
MAX_PLAYERS = 64
MAX_ROUNDS = 99

Rounds = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]


class Founded(Fields, tag="founded", frozen=True):
    """The first fact. Its hash is the tournament's id."""

    name: str  # the organiser's
    key: Bytes32  # which signs the whole log
    nonce: Bytes32
    time: Time
    rules: RulesFields
    clock: Clock
    rounds: Rounds | None  # None: as many as the number of players calls for


class Format(Fields, tag="format", frozen=True):
    """The entries after this one are in that format.

    Every log begins in format 1. A new one has this as its second entry, and an old one gets it
    when it is taken up, so its earlier entries and the ids of its pairings stay as they were.
    """

    number: Natural


class Entered(Fields, tag="entered", frozen=True):
    name: str
    key: Bytes32
    phone: bool = False  # the organiser's program holds this player's key and fleets


class _EnteredInFormat1(Fields, tag="entered", frozen=True):
    name: str
    key: Bytes32


class Removed(Fields, tag="removed", frozen=True):
    player: Natural


class Round(Fields, tag="round", frozen=True):
    planned: Rounds | None  # the rounds in all, as things stand; None in a play-off
    pairs: tuple[tuple[Natural, Natural], ...]  # host and guest
    bye: Natural | None


class Basis(StrEnum):
    """What a result rests on. A record proves the first two; the rest are the organiser's word."""

    PLAY = "play"
    CONVICTION = "conviction"
    TIME = "time"
    AWAY = "away"  # the loser left three turns in a row to the clock
    WALKOVER = "walkover"  # the loser was absent, so no match began
    AWARD = "award"
    VOID = "void"

    @property
    def proved(self) -> bool:
        return self in (Basis.PLAY, Basis.CONVICTION)

    @property
    def is_ruling(self) -> bool:
        return self in (Basis.AWARD, Basis.VOID)


class Decided(Fields, tag="decided", frozen=True):
    pairing: Natural
    winner: Seat | None
    basis: Basis
    record: Bytes32 | None  # `record_digest` of the match as far as it went, if it had an entry


class Replayed(Fields, tag="replayed", frozen=True):
    """A void pairing is played again, as a new one."""

    pairing: Natural


class Concluded(Fields, tag="ended", frozen=True):
    champion: Natural


_InEveryFormat = Founded | Format | Removed | Round | Decided | Replayed | Concluded
Fact = _InEveryFormat | Entered


class BadFact(ValueError):
    """An entry cannot follow the log. The message completes "entry 7 of the log ..."."""


class _SignedFact(Fields, frozen=True):
    body: bytes
    signature: Signature


def log_header(log_format: int) -> bytes:
    return LOG_MAGIC + bytes([log_format])


def record_digest(record: bytes) -> bytes:
    return digest("record", record)


def sign_fact(key: Ed25519PrivateKey, previous: bytes, fact: Fact) -> bytes:
    body = encode(fact)
    return encode(_SignedFact(body, key.sign(labelled("log-signature", previous, body))))


def read_fact(
    raw: bytes, previous: bytes, key: bytes | None, log_format: int
) -> tuple[Fact, bytes]:
    """Return an entry's fact and its hash. The first brings its own `key`. Raises `BadFact`."""
    try:
        signed: _SignedFact = decode(raw, _SignedFact)
        fact = _decode_fact(signed.body, log_format)
    except Malformed as error:
        raise BadFact("is not in the form of an entry") from error
    if isinstance(fact, Founded) != (previous == NO_ENTRY):
        raise BadFact("is out of place")
    return fact, _checked_hash(signed, previous, fact.key if isinstance(fact, Founded) else key)


def signed_hash(raw: bytes, previous: bytes, key: bytes) -> bytes:
    """Return the hash of an entry that `key` signed, whatever its body says.

    Raises `Malformed` or `BadFact`.
    """
    return _checked_hash(decode(raw, _SignedFact), previous, key)


def _checked_hash(signed: _SignedFact, previous: bytes, key: bytes | None) -> bytes:
    message = labelled("log-signature", previous, signed.body)
    if not (key and is_signed(public_key(key), signed.signature, message)):
        raise BadFact("is not what the organiser signed there")
    return digest("log-entry", previous, signed.body)


def _decode_fact(body: bytes, log_format: int) -> Fact:
    forms = Fact if log_format > 1 else _InEveryFormat | _EnteredInFormat1
    fact: Fact | _EnteredInFormat1 = decode(body, forms)
    return Entered(fact.name, fact.key) if isinstance(fact, _EnteredInFormat1) else fact
