"""WebKit and Firefox, each with a phone's screen and just enough controls to play a match."""

import json
import os
import re
import subprocess
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import websocket
from selenium import webdriver

from tests.support.programs import PATIENCE, Program, require, require_program, wait_until

WIDTH, HEIGHT = 375, 553


class WebKit:
    """The engine of every browser on an iPhone. Its window has a least size, and no touch."""

    def __init__(self, driver):
        self._driver = driver
        driver.set_window_size(WIDTH, HEIGHT + 100)  # with the window's own toolbar
        self.open, self.reload = driver.get, driver.refresh

    def evaluate(self, expression):
        return self._driver.execute_script(f"return ({expression})")

    def tap(self, x, y):
        actions = webdriver.ActionChains(self._driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(x, y).click()
        actions.perform()


@contextmanager
def webkit(folder):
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
            env = os.environ | {"DISPLAY": display, "HOME": str(folder), "no_proxy": "*"}
            service = webdriver.WebKitGTKService(driver, env=env)
            with webdriver.WebKitGTK(options, service) as browser:
                yield WebKit(browser)
        finally:
            screen.terminate()


class Firefox:
    """It is driven over WebDriver BiDi, which it speaks itself. Debian has no geckodriver."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": WIDTH, "height": HEIGHT}
        self._call("browsingContext.setViewport", context=self._tab, viewport=size)

    def open(self, address):
        self._call("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, expression):
        as_json, target = f"JSON.stringify(({expression}) ?? null)", {"context": self._tab}
        answer = self._call(
            "script.evaluate", expression=as_json, target=target, awaitPromise=False
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def tap(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}}
        self._call("input.performActions", context=self._tab, actions=[finger | {"actions": steps}])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def firefox(folder):
    command = [require_program("firefox-esr"), "--headless", "--remote-debugging-port=0"]
    (profile := folder / "profile").mkdir()
    (profile / "user.js").write_text('user_pref("network.proxy.type", 0);', "utf-8")
    browser = Program("--profile", profile, command=command, env={"HOME": str(folder)})
    try:
        address = wait_until(lambda: re.search(r"ws://\S+", browser.err), lambda: browser.err)[0]
        options = {"suppress_origin": True, "http_no_proxy": ["*"]}
        with closing(
            websocket.create_connection(f"{address}/session", PATIENCE, **options)
        ) as socket:
            yield Firefox(socket)
    finally:
        browser.kill()
