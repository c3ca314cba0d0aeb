"""The subgroup of edwards25519 of prime order, with libsodium's arithmetic."""

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

ORDER = 2**252 + 27742317777372353535851937790883648493
WORD = 32  # the bytes in a point, and in a scalar

Point = bytes

IDENTITY: Point = b"\x01" + bytes(31)

# H("generator"), mapped to the curve. Being a hash, it is no multiple of B that anyone knows.
G: Point = bytes.fromhex("94a70f2343935f933fa4608e643fa1c280323bb2984d529707ffd168a760d9c9")


def is_point(word: bytes) -> bool:
    """Whether this is the one encoding of a point of the subgroup, other than the identity."""
    return sodium.crypto_core_ed25519_is_valid_point(word)


def is_on_curve(word: bytes) -> bool:
    """Whether this encodes a point of any order. libsodium adds all such points, and no others."""
    try:
        add(word, IDENTITY)
    except CryptoError:
        return False
    return True


def add(p: Point, q: Point) -> Point:
    return sodium.crypto_core_ed25519_add(p, q)


def subtract(p: Point, q: Point) -> Point:
    return sodium.crypto_core_ed25519_sub(p, q)


def times(n: int, p: Point) -> Point:
    """Return the point P multiplied by n.

    libsodium raises where the product is the identity, and a cheat can bring that about.
    """
    if n % ORDER == 0 or p == IDENTITY:
        return IDENTITY
    return sodium.crypto_scalarmult_ed25519_noclamp(scalar_word(n), p)


def times_base(n: int) -> Point:
    """Return the standard base point B multiplied by n."""
    if n % ORDER == 0:
        return IDENTITY
    return sodium.crypto_scalarmult_ed25519_base_noclamp(scalar_word(n))


def scalar_word(n: int) -> bytes:
    return (n % ORDER).to_bytes(WORD, "little")


def reduced(wide: bytes) -> int:
    """Return a scalar made from 64 bytes of hash, which are enough to make it uniform."""
    return int.from_bytes(wide, "little") % ORDER
