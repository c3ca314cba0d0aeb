"""Work in other processes, collected in batches."""

import itertools
import os
import signal
import threading
import time

import pytest

from p2pfleet.arena.workers import start_workers
from p2pfleet.failure import Failure
from tests.support.programs import posix_only, wait_until


def count_then_divide(divisor, _children):
    yield from range(3)
    yield 6 // divisor


def test_all_that_came_before_an_error_is_kept():
    found = []
    with pytest.raises(ZeroDivisionError), start_workers(1) as workers:
        found.extend(workers.run(count_then_divide, [1, 0, 2]))
    assert found == [0, 1, 2, 6, 0, 1, 2]


def die(code, _children):
    os._exit(code)


def test_a_worker_that_dies_is_a_failure_and_not_a_wait():
    with pytest.raises(Failure, match="own processes was ended"), start_workers(1) as workers:
        list(workers.run(die, [1]))


def count_on_when_told(folder, _children):
    yield os.getpid()
    while not (folder / "go").exists():
        time.sleep(0.01)
    yield from range(3)
    (folder / "counted").touch()
    time.sleep(600)


@pytest.mark.parametrize("worker_too", [False, pytest.param(True, marks=posix_only)])
def test_a_signal_keeps_what_was_finished_and_starts_nothing_more(tmp_path, worker_too):
    with start_workers(1) as workers:
        values = workers.run(count_on_when_told, [tmp_path, tmp_path])
        worker = next(values)
        (tmp_path / "go").touch()
        wait_until((tmp_path / "counted").exists)
        if worker_too:
            os.kill(worker, signal.SIGTERM)
        signal.raise_signal(signal.SIGTERM)
        assert list(values) == [0, 1, 2]
        assert list(workers.run(count_then_divide, [1])) == []


def count_for_ever(start, _children):
    for number in itertools.count(start):
        yield number
        time.sleep(0.001)


def test_ctrl_c_stops_work_that_never_ends():
    with start_workers(1) as workers:
        for value in workers.run(count_for_ever, [0]):
            if value == 0:
                threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    assert workers.stopped
