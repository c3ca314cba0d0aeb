"""Which Ed25519 public keys may play, and how a key is shown to people."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

_FIELD = 2**255 - 19
_ORDER_EIGHT = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER_Y = {0, 1, _FIELD - 1, _ORDER_EIGHT, _FIELD - _ORDER_EIGHT}


def public_key(key: bytes) -> Ed25519PublicKey | None:
    """None for a key of small order: anyone can sign for one, so its owner could disown a move."""
    y = int.from_bytes(key, "little") % 2**255
    if y >= _FIELD or y in _SMALL_ORDER_Y:
        return None
    return Ed25519PublicKey.from_public_bytes(key)


def fingerprint(key: bytes) -> str:
    """The first 128 bits of the key, in groups that can be read aloud."""
    return key[:16].hex(" ", 2)
