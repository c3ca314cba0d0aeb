"""Work spread over processes."""

import os

import pytest

from p2pfleet.failure import Failure
from p2pfleet.system import pool


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(pool, "core_count", lambda: 2)


def where(item):
    return item, os.getpid()


def test_little_work_starts_no_process():
    assert list(pool.on_all_cores(where, range(5), long=False)) == [
        (n, os.getpid()) for n in range(5)
    ]


def test_long_work_goes_to_other_processes_and_keeps_its_order():
    items, places = zip(*pool.on_all_cores(where, range(9), long=True), strict=True)
    assert (items, os.getpid() in places) == (tuple(range(9)), False)


def test_a_process_that_dies_is_a_failure_and_not_a_wait():
    with pytest.raises(Failure, match="own processes was ended"):
        list(pool.on_all_cores(os._exit, [1], long=True))
