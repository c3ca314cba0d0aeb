import pytest


@pytest.fixture(autouse=True)
def a_computer_that_does_not_dawdle(monkeypatch):
    monkeypatch.setattr("p2pfleet.model.match.launch.COMPUTER_PAUSE", 0)
