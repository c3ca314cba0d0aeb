"""Every test gets a data folder of its own, and stays on loopback."""

import gc
import logging
import os
import signal
import sys
import threading
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, settings

from p2pfleet.cli.crash import CrashGuard
from p2pfleet.system.pool import keep_to_one_core
from tests.support.commands import command  # noqa: F401 - a fixture
from tests.support.curve_cache import remember_curve_arithmetic
from tests.support.isolation import enter_own_network, turn
from tests.support.programs import Program
from tests.support.shortcuts import leave_out_syncs, remember_par

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
keep_to_one_core()  # the workers already fill the cores
gc.set_threshold(20_000)  # or the collector goes through every test and module again and again
remember_curve_arithmetic()
remember_par()
leave_out_syncs()
# A run in the background ignores Ctrl-C, and so would every program that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Under `.ci/run` every program starts from nothing, as it does for a user.
Program.forks = sys.platform == "linux" and not os.environ.get("P2PFLEET_TEST_EVERYTHING")

TAKING_TURNS = not enter_own_network() and "PYTEST_XDIST_WORKER" in os.environ


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Two to a core, since a test of real programs spends much of its time waiting for them."""
    return min(2 * (os.cpu_count() or 1), 12)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "visit" in item.fixturenames:  # the fixture that opens a page
            item.add_marker("in_a_browser")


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
