"""Hundreds of tests play and audit the same few matches. What is pure is worked out once."""

from functools import lru_cache

import pytest
from nacl import bindings as sodium

from p2pfleet_protocol.fairplay import commitments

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


@pytest.fixture(autouse=True)
def each_fleet_proof_is_checked_once(monkeypatch):
    """For tests that are not about that proof."""
    monkeypatch.setattr(commitments, "proved_board", _proved_board)
