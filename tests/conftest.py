"""How the tests are run: the workers, their shortcuts, and which tests are left for later."""

import gc
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from p2pfleet.system.pool import keep_to_one_core
from tests.support.curve_cache import remember_curve_arithmetic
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


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Two to a core, since a test of real programs spends much of its time waiting for them."""
    return min(2 * (os.cpu_count() or 1), 12)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "visit" in item.fixturenames:  # the fixture that opens a page in Chromium
            item.add_marker("long")
