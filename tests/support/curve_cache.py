"""Hundreds of tests play and audit the same few matches. What is pure is worked out once."""

from functools import lru_cache

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from nacl import bindings as sodium
from spake2.ed25519_basic import Element, ElementOfUnknownGroup

from p2pfleet_protocol.fairplay import commitments, entries

_proved_board = lru_cache(maxsize=256)(commitments.proved_board)


def remember_curve_arithmetic():
    for name in (
        "crypto_core_ed25519_add",
        "crypto_core_ed25519_sub",
        "crypto_core_ed25519_is_valid_point",
        "crypto_scalarmult_ed25519_noclamp",
        "crypto_scalarmult_ed25519_base_noclamp",
    ):
        setattr(sodium, name, lru_cache(maxsize=50_000)(getattr(sodium, name)))
    _remember_signatures()
    for kind in Element, ElementOfUnknownGroup:
        _remember_pairing_products(kind)


def _remember_signatures():
    is_signed = entries.is_signed

    @lru_cache(maxsize=5000)
    def by_bytes(key, signature, message):
        return is_signed(Ed25519PublicKey.from_public_bytes(key), signature, message)

    def remembering(key, signature, message):
        if key is None:
            return is_signed(key, signature, message)
        return by_bytes(key.public_bytes_raw(), signature, message)

    entries.is_signed = remembering


def _remember_pairing_products(kind):
    multiply = kind.scalarmult
    by_point = lru_cache(maxsize=5000)(lambda point, number: multiply(kind(point), number))
    kind.scalarmult = lambda element, number: by_point(element.XYTZ, number)


@pytest.fixture(autouse=True)
def each_fleet_proof_is_checked_once(monkeypatch):
    """For tests that are not about that proof."""
    monkeypatch.setattr(commitments, "proved_board", _proved_board)
