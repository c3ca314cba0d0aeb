"""Hundreds of these tests open the same few matches, so each commit is checked only once."""

from functools import lru_cache

import pytest

from p2pfleet_protocol.fairplay import commitments

_remembered = lru_cache(maxsize=256)(commitments.proved_board)


@pytest.fixture(autouse=True)
def each_commit_checked_once(monkeypatch):
    monkeypatch.setattr(commitments, "proved_board", _remembered)
