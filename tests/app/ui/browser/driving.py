"""The real program with its page open in Chromium, and what a player does there."""

from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from p2pfleet_protocol.game.presets import CLASSIC, name_ships
from tests.support.programs import PATIENCE, Program, require_program

ROOT = Path(__file__).parents[4]
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SMALL = "--grid", "5x5", "--ships", "3,2"
FLEET, FLEET_SQUARES = "A1 across, C1 across", ["A1", "A2", "A3", "C1", "C2"]
RULES = replace(CLASSIC, rows=5, columns=5, ships=name_ships([3, 2]))  # those of SMALL
STARTS = "A1", "C1"  # of the ships of FLEET
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
NO_BROWSER = {"BROWSER": "true"}  # the program that `webbrowser` runs

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium(path=None):
    """It is kept from every request of its own."""
    path = path or require_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])
        yield browser
        browser.close()


def serve(*arguments, env=None, **options):
    program = Program(*arguments, "--browser", env=NO_BROWSER | (env or {}), **options)
    program.address = program.expect(r"The game is at (\S+)")[1]
    return program


def phone_address(program, number=0):
    """The one that a host in plain mode printed after that many others."""
    return program.expect(r"(?s)" + r"Or open: .*?" * number + r"Or open: (\S+)")[1]


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def swipe(player, start, end):
    session = player.context.new_cdp_session(player.page)
    for step in range(6):
        point = {axis: start[axis] + (end[axis] - start[axis]) * step / 5 for axis in "xy"}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


class Player:
    """`complaints` gathers the page's errors, and whatever it asks of any other origin."""

    def __init__(self, browser, address, device=LAPTOP, prepare=None, **options):
        self.context = browser.new_context(**device | {"reduced_motion": "reduce"} | options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = page = self.context.new_page()
        self.touch, self.complaints = device.get("has_touch"), []
        origin = address.partition("#")[0]
        page.on("pageerror", lambda error: self.complaints.append(error))
        page.on(
            "console",
            lambda m: "Failed to load resource" in m.text or self.complaints.append(m.text),
        )
        page.on("request", lambda r: r.url.startswith(origin) or self.complaints.append(r.url))
        if prepare:
            prepare(page)
        page.goto(address)

    def at(self, screen):
        """Waits until that screen is there, and takes taps."""
        self.page.wait_for_selector(f"#game:not(.settling) main.screen-{screen}")
        return self

    def reads(self, text, within="#game"):
        expect(self.page.locator(within)).to_contain_text(text)

    def press(self, label):
        button = self.page.get_by_role("button", name=label).last
        button.tap() if self.touch else button.click()

    def choose(self, tool, confirm=False):
        self.press("More")
        self.press(tool)
        if confirm:
            self.page.locator("dialog .primary").click()

    def cell(self, name, board=".aim"):
        return self.page.locator(f"{board} [role=gridcell][id$='-{name}']")

    def tap(self, name, board=".aim"):
        self.cell(name, board).tap() if self.touch else self.cell(name, board).click()

    def aim(self, name):
        aimed = self.page.locator(f".aim:not(:has(.spent)) [aria-activedescendant$='-{name}']")
        if not aimed.count():
            self.tap(name)
            aimed.wait_for()

    def has_turn(self):
        """Waits for it. False once the match is decided."""
        return (
            self.page.wait_for_function(
                "() => document.querySelector('.screen-result') ? 'over' "
                ": document.querySelector('.our-turn') && 'turn'"
            ).json_value()
            == "turn"
        )

    def answered(self, name):
        told = ":is([aria-label*=', miss'], [aria-label*=', hit'], [aria-label*=', sunk'])"
        self.page.wait_for_selector(f".screen-result, .aim [id$='-{name}']{told}")

    def fire(self, name):
        assert self.has_turn()
        self.aim(name)
        self.tap(name)
        self.answered(name)

    def squares(self, mark, board):
        cells = self.page.locator(f"{board} [role=gridcell][aria-label*=', {mark}']")
        return cells.evaluate_all("cells => cells.map(cell => cell.id.split('-')[1])")

    def ready(self):
        """Plays with the fleet as it lies, and gives its squares."""
        squares = self.at("placing").squares("ship", ".place")
        self.press("Ready")
        return squares

    def close(self):
        self.context.close()
        assert self.complaints == []
