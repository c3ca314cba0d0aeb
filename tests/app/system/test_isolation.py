"""Where workers share a network, a test that searches for games runs alone."""

import pytest
from filelock import FileLock, Timeout

from tests.support.isolation import turn


@pytest.mark.parametrize(("alone", "held_up"), [(False, ["gw1"]), (True, ["gw0", "gw1", "gw2"])])
def test_a_turn_holds_up_other_workers_only_if_it_is_taken_alone(
    tmp_path, monkeypatch, alone, held_up
):
    def must_wait(worker):
        try:
            with FileLock(tmp_path / f"{worker}.lock", timeout=0):
                return False
        except Timeout:
            return True

    monkeypatch.setenv("PYTEST_XDIST_WORKER_COUNT", "3")
    monkeypatch.setenv("PYTEST_XDIST_WORKER", "gw1")
    with turn(tmp_path, alone):
        assert list(filter(must_wait, ["gw0", "gw1", "gw2"])) == held_up
    assert not any(map(must_wait, held_up))
