"""A fixture for tests that audit one match many times over, and are not about its proofs."""

from functools import lru_cache

import pytest

from p2pfleet_protocol.fairplay import commitments

_proved_board = lru_cache(maxsize=16)(commitments.proved_board)


@pytest.fixture(autouse=True)
def each_fleet_proof_is_checked_once(monkeypatch):
    """The check is a pure function of the commit and its match."""
    monkeypatch.setattr(commitments, "proved_board", _proved_board)
