import sys
from ipaddress import ip_address

import aiohttp
import pytest

from p2pfleet.ui.browser import lan
from tests.app.net.namespaces import two_boxes
from tests.app.ui.browser.driving import Player, chromium
from tests.support.programs import require_program


@pytest.fixture(autouse=True)
def nobody_dawdles(monkeypatch):
    monkeypatch.setattr("p2pfleet.ui.browser.presenter.LAST_SHIP_SINKS", 0)
    monkeypatch.setattr("p2pfleet.ui.browser.server.CLOSE_TIMEOUT", 0.2)
    monkeypatch.setattr("p2pfleet.ui.browser.seat.GONE_AFTER", 1e6)  # however busy the machine


@pytest.fixture(autouse=True)
def each_phone_has_a_port_of_its_own(monkeypatch):
    monkeypatch.setattr("p2pfleet.ui.browser.lan.PORT", 0)


@pytest.fixture
def move_to(monkeypatch):
    """Gives this machine other loopback addresses for phones, the likeliest first."""
    if sys.platform == "darwin":
        pytest.skip("its loopback has only one address")
    monkeypatch.setattr("p2pfleet.ui.browser.lan.LOOK_EVERY", 0.02)

    def move(*ips):
        monkeypatch.setattr(lan, "offered_addresses", lambda _: list(map(ip_address, ips)))

    return move


@pytest.fixture
async def http():
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        yield session


@pytest.fixture
def visit():
    """Opens a page in Chromium. The test fails if it reports an error or asks another origin."""
    players = []
    with chromium() as browser:

        def open_page(*arguments, **options):
            players.append(Player(browser, *arguments, **options))
            return players[-1]

        yield open_page
        for player in players:
            player.close()


@pytest.fixture
def machines(home, tmp_path):
    """Two machines on a cable, and Chromium on the second."""
    with two_boxes(home) as (laptop, handset):
        wrapper = tmp_path / "chromium"
        command = " ".join([*handset.prefix, require_program("chromium")])
        wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n', "utf-8")
        wrapper.chmod(0o700)
        with chromium(wrapper) as browser:
            yield laptop, handset, browser
