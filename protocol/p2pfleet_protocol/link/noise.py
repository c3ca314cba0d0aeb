"""The Noise_NNpsk0_25519_ChaChaPoly_SHA256 handshake, with empty payloads.

    -> psk, e
    <- e, ee

Each step works on a fresh or copied state, so junk cannot spoil a handshake in progress.
"""

from copy import copy
from hashlib import sha256
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

PROTOCOL_NAME = b"Noise_NNpsk0_25519_ChaChaPoly_SHA256"
KEY_SIZE = 32


class Keys(NamedTuple):
    sending: bytes
    receiving: bytes


def nonce(counter: int) -> bytes:
    return bytes(4) + counter.to_bytes(8, "little")


class _State:
    """Noise's SymmetricState. In this pattern every key seals one message, with nonce zero."""

    def __init__(self, psk: bytes, prologue: bytes) -> None:
        self._hash = self._chaining_key = sha256(PROTOCOL_NAME).digest()
        self._mix_hash(prologue)
        self._chaining_key, mixed, self._key = self._derive(psk, 3)
        self._mix_hash(mixed)

    def _derive(self, material: bytes, count: int) -> list[bytes]:
        keys = HKDF(SHA256(), count * KEY_SIZE, self._chaining_key, info=b"").derive(material)
        return [keys[start : start + KEY_SIZE] for start in range(0, len(keys), KEY_SIZE)]

    def _mix_hash(self, data: bytes) -> None:
        self._hash = sha256(self._hash + data).digest()

    def mix_ephemeral(self, public: bytes) -> None:
        self._mix_hash(public)
        self._chaining_key, self._key = self._derive(public, 2)

    def mix_exchange(self, ours: X25519PrivateKey, theirs: bytes) -> None:
        shared = ours.exchange(X25519PublicKey.from_public_bytes(theirs))
        self._chaining_key, self._key = self._derive(shared, 2)

    def seal(self) -> bytes:
        tag = ChaCha20Poly1305(self._key).encrypt(nonce(0), b"", self._hash)
        self._mix_hash(tag)
        return tag

    def check(self, tag: bytes) -> None:
        ChaCha20Poly1305(self._key).decrypt(nonce(0), tag, self._hash)
        self._mix_hash(tag)

    def split(self) -> list[bytes]:
        return self._derive(b"", 2)


class Initiator:
    def __init__(self, psk: bytes, prologue: bytes, ephemeral: bytes) -> None:
        self._private = X25519PrivateKey.from_private_bytes(ephemeral)
        public = self._private.public_key().public_bytes_raw()
        self._state = _State(psk, prologue)
        self._state.mix_ephemeral(public)
        self.message = public + self._state.seal()

    def finish(self, reply: bytes) -> Keys | None:
        """None if the reply is not from someone with the same key; another may then be tried."""
        state = copy(self._state)
        try:
            state.mix_ephemeral(reply[:KEY_SIZE])
            state.mix_exchange(self._private, reply[:KEY_SIZE])
            state.check(reply[KEY_SIZE:])
        except (InvalidTag, ValueError):  # X25519 raises ValueError for a point of small order
            return None
        return Keys(*state.split())


def respond(
    psk: bytes, prologue: bytes, ephemeral: bytes, message: bytes
) -> tuple[bytes, Keys] | None:
    """The reply to a first message and the keys; None if it was not made with this `psk`."""
    state = _State(psk, prologue)
    try:
        state.mix_ephemeral(message[:KEY_SIZE])
        state.check(message[KEY_SIZE:])
        private = X25519PrivateKey.from_private_bytes(ephemeral)
        public = private.public_key().public_bytes_raw()
        state.mix_ephemeral(public)
        state.mix_exchange(private, message[:KEY_SIZE])
    except (InvalidTag, ValueError):
        return None
    reply = public + state.seal()
    receiving, sending = state.split()
    return reply, Keys(sending, receiving)
