"""Every test of the application gets a data folder of its own, and stays on loopback."""

import logging
import os
import sys
import threading
from contextlib import nullcontext

import pytest

from p2pfleet.cli.crash import CrashGuard
from tests.support.commands import command  # noqa: F401 - a fixture
from tests.support.isolation import enter_own_network, turn
from tests.support.programs import Program

TAKING_TURNS = not enter_own_network() and "PYTEST_XDIST_WORKER" in os.environ


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("P2PFLEET_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("P2PFLEET_BIND", "127.0.0.1")
    monkeypatch.setenv("P2PFLEET_TRACEBACK", "1")
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")  # no test asks the desktop to stay awake
    for name in ("P2PFLEET_PLAIN", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def main_leaves_this_process_as_it_was(monkeypatch):
    """Or after one call of it, pytest would hear of no other test's failed thread."""
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    monkeypatch.setattr("p2pfleet.cli.main.hide_arguments", lambda _title: None)
    yield
    for handler in logging.root.handlers.copy():
        if isinstance(handler, CrashGuard):
            logging.root.removeHandler(handler)


@pytest.fixture(autouse=True)
def no_program_outlives_its_turn(request, tmp_path_factory):
    alone = request.node.get_closest_marker("discovery")
    with turn(tmp_path_factory.getbasetemp().parent, alone) if TAKING_TURNS else nullcontext():
        yield
        while Program.running:
            Program.running.pop().kill()


@pytest.fixture(autouse=True)
def a_computer_that_does_not_dawdle(monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.launch.COMPUTER_PAUSE", 0)
