import pytest

from p2pfleet.ui.screen import sitting


@pytest.fixture(autouse=True)
def a_computer_that_does_not_dawdle(monkeypatch):
    monkeypatch.setattr(sitting, "COMPUTER_PAUSE", 0)
