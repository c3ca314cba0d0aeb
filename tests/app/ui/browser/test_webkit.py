"""A short match in WebKit, the engine of every browser on an iPhone."""

import os
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

from tests.app.ui.browser.driving import FLEET, FLEET_SQUARES, SMALL, phone_address
from tests.support.programs import PATIENCE, Program, every_square, require, require_program

pytestmark = pytest.mark.long_in_a_browser


@pytest.fixture
def webkit(tmp_path):
    driver, xvfb = require_program("WebKitWebDriver"), require_program("Xvfb")
    browsers = sorted(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    require(browsers, "WebKit's MiniBrowser is not installed")
    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(browsers[-1])
            options.add_argument("--automation")
            env = os.environ | {"DISPLAY": display, "HOME": str(tmp_path), "no_proxy": "*"}
            service = webdriver.WebKitGTKService(driver, env=env)
            with webdriver.WebKitGTK(options, service) as browser:
                yield browser
        finally:
            screen.terminate()


def test_a_friend_plays_a_whole_match(webkit, tmp_path):
    def find(selector):
        waiting = WebDriverWait(webkit, PATIENCE, 0.1, [WebDriverException])
        return waiting.until(lambda _: webkit.find_element("css selector", selector), selector)

    arguments = "--friend", "Bo", "--phone", "--first", "guest", "--fleet", FLEET, *SMALL
    host = Program("play", *arguments, stdin=None)
    webkit.set_window_size(460, 800)
    webkit.get(phone_address(host))
    find(".place .aboard")
    ships = [cell.get_attribute("id")[-2:] for cell in webkit.find_elements("class name", "aboard")]
    host.type("\n".join([name for name in every_square(5, 5) if name not in ships][:4]) + "\n")
    find(".action.primary").click()
    for name in FLEET_SQUARES:
        if name == "A3":
            webkit.refresh()  # the seat is kept
        find(".our-turn")
        webkit.execute_script("onerror = (message) => { document.body.replaceChildren(message) }")
        sea, page = find(".aim .sea").rect, find("#game").rect
        assert sea["width"] == pytest.approx(sea["height"], abs=1)
        assert page["width"] / 2 < sea["width"] < page["width"]
        find(f"#host-{name}").click()
        find(f"[aria-activedescendant=host-{name}]")
        webkit.save_screenshot(str(tmp_path / "battle.png"))  # kept if the test fails
        find(f"#host-{name}").click()
        find(f"#host-{name}:is([aria-label*=hit], [aria-label*=sunk])")
    assert "you win" in find(".banner.victory").get_attribute("textContent").lower()
    assert host.finish() == 0
