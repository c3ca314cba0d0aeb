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

LOG_MAGIC, LOG_VERSION = b"p2pfleet tournament", 1
LOG_HEADER = LOG_MAGIC + bytes([LOG_VERSION])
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


class Entered(Fields, tag="entered", frozen=True):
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
    AWARD = "award"
    VOID = "void"

    @property
    def proved(self) -> bool:
        return self in (Basis.PLAY, Basis.CONVICTION)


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


Fact = Founded | Entered | Removed | Round | Decided | Replayed | Concluded


class BadFact(ValueError):
    """The message completes "entry 7 of the log ..."."""


class _SignedFact(Fields, frozen=True):
    body: bytes
    signature: Signature


def record_digest(record: bytes) -> bytes:
    return digest("record", record)


def sign_fact(key: Ed25519PrivateKey, previous: bytes, fact: Fact) -> bytes:
    body = encode(fact)
    return encode(_SignedFact(body, key.sign(labelled("log-signature", previous, body))))


def read_fact(raw: bytes, previous: bytes, key: bytes | None) -> tuple[Fact, bytes]:
    """The fact and its hash. The first brings its own `key`. Raises `BadFact`."""
    try:
        signed: _SignedFact = decode(raw, _SignedFact)
        fact: Fact = decode(signed.body, Fact)
    except Malformed as error:
        raise BadFact("is not in the form of an entry") from error
    if isinstance(fact, Founded) != (previous == NO_ENTRY):
        raise BadFact("is out of place")
    signer = fact.key if isinstance(fact, Founded) else key
    message = labelled("log-signature", previous, signed.body)
    if not (signer and is_signed(public_key(signer), signed.signature, message)):
        raise BadFact("is not what the organiser signed there")
    return fact, digest("log-entry", previous, signed.body)
