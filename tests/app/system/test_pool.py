"""Work spread over processes."""

import os
from functools import partial

import pytest

from p2pfleet.failure import Failure
from p2pfleet.system import pool
from tests.support.programs import wait_until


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


def first_waits_for_last(folder, item):
    (folder / str(item)).touch()
    if item == 0:
        wait_until((folder / "8").exists)
    return where(item)


def test_work_begins_without_the_caller_who_then_joins_in_from_the_other_end(tmp_path):
    work = partial(first_waits_for_last, tmp_path)
    with pool.begun_on_all_cores(work, range(9), long=True) as results:
        wait_until((tmp_path / "0").exists)
        items, places = zip(*results, strict=True)
    assert items == tuple(range(9))
    assert places[0] != places[-1] == os.getpid()


def test_a_process_that_dies_is_a_failure_and_not_a_wait():
    with pytest.raises(Failure, match="own processes was ended"):
        list(pool.on_all_cores(os._exit, [1], long=True))
