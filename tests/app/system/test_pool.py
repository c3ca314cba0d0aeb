"""Work spread over processes."""

import multiprocessing
import os

from p2pfleet.system import pool


def where(item):
    return item, os.getpid()


def dying_elsewhere(item):
    if multiprocessing.parent_process():
        os._exit(1)
    return item


def test_little_work_starts_no_process(monkeypatch):
    monkeypatch.setattr(pool, "_TRIAL", 3600)
    assert list(pool.on_all_cores(where, range(5))) == [(n, os.getpid()) for n in range(5)]


def test_long_work_moves_to_other_processes_and_keeps_its_order(monkeypatch):
    for name, value in {"_TRIAL": -1, "_WORTH": -1, "core_count": lambda: 2}.items():
        monkeypatch.setattr(pool, name, value)
    items, places = zip(*pool.on_all_cores(where, range(9)), strict=True)
    assert items == tuple(range(9))
    assert [place == os.getpid() for place in places] == [True] + [False] * 8


def test_the_work_of_a_process_that_dies_is_done_here():
    assert list(pool.in_processes(dying_elsewhere, [1], 1)) == [1]
