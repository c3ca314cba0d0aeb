import gc

import pytest
from textual import constants


@pytest.fixture(autouse=True)
def the_same_palette_on_any_terminal(monkeypatch):
    monkeypatch.setattr(constants, "COLOR_SYSTEM", "truecolor")
    monkeypatch.delenv("COLORFGBG", raising=False)


@pytest.fixture(autouse=True)
def garbage_is_collected_once_a_test():
    """A screen makes so many objects that the collector would otherwise take much of the time."""
    gc.freeze()
    gc.disable()
    yield
    gc.collect()
    gc.unfreeze()
    gc.enable()
