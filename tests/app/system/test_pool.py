"""Work spread over processes."""

import itertools
import os
import signal
import threading
import time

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


def test_a_process_that_dies_is_a_failure_and_not_a_wait():
    with pytest.raises(Failure, match="own processes was ended"):
        list(pool.on_all_cores(os._exit, [1], long=True))


def count_then(last):
    yield from range(3)
    if last == "die":
        os._exit(1)
    time.sleep(600 if last == "hang" else 1 / last)


@pytest.mark.parametrize(("last", "error"), [("die", Failure), (0, ZeroDivisionError)])
def test_a_stream_gives_all_that_came_before_an_error(last, error):
    found = []
    with pytest.raises(error), pool.streaming(1) as stream:
        found.extend(stream.run(count_then, [1000, last]))
    assert found == [0, 1, 2] * 2


def test_a_signal_stops_a_stream_without_waiting_for_its_work():
    with pool.streaming(1) as stream:
        for value in stream.run(count_then, ["hang"]):
            if value == 2:
                signal.raise_signal(signal.SIGTERM)
    assert (value, stream.stopped) == (2, True)


def test_ctrl_c_stops_a_stream_that_is_waiting():
    with pool.streaming(1) as stream:
        ctrl_c = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
        for value in stream.run(count_then, ["hang"]):
            if value == 2:
                ctrl_c.start()
    assert (value, stream.stopped) == (2, True)


def count_and_tell(path):
    yield from range(3)
    path.touch()
    time.sleep(600)


def test_a_stopped_stream_gives_what_was_made_before_and_starts_nothing_more(tmp_path):
    found = []
    with pool.streaming(1) as stream:
        for value in stream.run(count_and_tell, [tmp_path / "counted"]):
            found.append(value)
            wait_until((tmp_path / "counted").exists)
            signal.raise_signal(signal.SIGTERM)
        found += stream.run(range, [5])
    assert found == [0, 1, 2]


def test_a_stream_stops_though_its_work_never_pauses():
    with pool.streaming(2) as stream:
        for _ in stream.run(itertools.count, [0, 0]):
            signal.raise_signal(signal.SIGTERM)
    assert stream.stopped
