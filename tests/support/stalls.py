"""A plugin that stalls event loops and threads at random: `pytest -p tests.support.stalls`.

A busy machine does the same, but seldom. A test that depends on what happens first fails here
within a few runs. Programs that a test starts are not stalled, and nor is simulated time.
"""

import time
from asyncio import SelectorEventLoop, get_running_loop
from concurrent.futures import Future
from random import random, uniform
from selectors import DefaultSelector

_select, _begin = DefaultSelector.select, Future.set_running_or_notify_cancel


def _is_a_real_loop():
    try:
        return type(get_running_loop()) is SelectorEventLoop
    except RuntimeError:
        return False


def _select_late(selector, timeout=None):
    if (draw := random()) < 0.02 and _is_a_real_loop():
        time.sleep(uniform(0.2, 0.7) if draw < 0.0006 else uniform(0, 0.04))
    return _select(selector, timeout)


def _begin_late(future):
    if random() < 0.2:
        time.sleep(uniform(0, 0.15))
    return _begin(future)


def pytest_configure():
    DefaultSelector.select = _select_late
    Future.set_running_or_notify_cancel = _begin_late
