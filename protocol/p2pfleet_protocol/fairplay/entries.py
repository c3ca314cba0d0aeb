"""The signed envelope that links a body into the chain of a match, and the keys that sign it."""

from dataclasses import dataclass
from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Meta

from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, decode, digest, encode, labelled
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.proofs.group import is_on_curve

Signature = Annotated[bytes, Meta(min_length=64, max_length=64)]

_FIELD = 2**255 - 19
_ORDER_EIGHT = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER_Y = {0, 1, _FIELD - 1, _ORDER_EIGHT, _FIELD - _ORDER_EIGHT}


def public_key(key: bytes) -> Ed25519PublicKey | None:
    """Return the key, or None if it is no point of the curve or has small order.

    Anyone can sign for a key of small order, so its owner could disown a move.
    """
    y = int.from_bytes(key, "little") % 2**255
    if y >= _FIELD or y in _SMALL_ORDER_Y or not is_on_curve(key):
        return None
    return Ed25519PublicKey.from_public_bytes(key)


def is_signed(key: Ed25519PublicKey | None, signature: bytes, message: bytes) -> bool:
    if key is None:
        return False
    try:
        key.verify(signature, message)
    except InvalidSignature:
        return False
    return True


def fingerprint(key: bytes) -> str:
    """Return the first 128 bits of the key, in groups that can be read aloud."""
    return key[:16].hex(" ", 2)


MAX_ENTRY = 176_000  # the largest honest entry, a commit to 20 ships on 26x26, is under 175,300
NO_ENTRY = bytes(32)  # what the offer follows


class Unsound(ValueError):
    """Bytes that are not a signed next link of this chain. Anyone could have made them.

    The message completes "entry 7 ...".
    """


class Newer(Unsound):
    """An offer in a format that only a later release can read."""


class _Envelope(Fields, frozen=True):
    seat: Seat
    previous: Bytes32
    body: bytes
    signature: Signature


@dataclass(frozen=True, slots=True)
class Entry:
    raw: bytes  # as sent and stored
    seat: Seat
    previous: bytes
    body: bytes  # not yet decoded: a signature over garbage must still convict
    signature: bytes
    hash: bytes  # leaves out the signature, so a second signature makes no second version

    def is_signed_by(self, key: Ed25519PublicKey) -> bool:
        return is_signed(key, self.signature, _signed_bytes(self.seat, self.previous, self.body))


def _signed_bytes(seat: Seat, previous: bytes, body: bytes) -> bytes:
    return labelled("signature", seat.value, previous, body)


def sign_entry(key: Ed25519PrivateKey, seat: Seat, previous: bytes, body: bytes) -> bytes:
    return encode(_Envelope(seat, previous, body, key.sign(_signed_bytes(seat, previous, body))))


def read_entry(raw: bytes) -> Entry:
    """Open the envelope, checking its form alone. Raises `Unsound`."""
    if len(raw) > MAX_ENTRY:
        raise Unsound("is larger than any entry can be")
    try:
        envelope: _Envelope = decode(raw, _Envelope)
    except Malformed as error:
        raise Unsound("is not in the form of an entry") from error
    seat, previous, body = envelope.seat, envelope.previous, envelope.body
    return Entry(
        raw, seat, previous, body, envelope.signature, digest("entry", seat.value, previous, body)
    )
