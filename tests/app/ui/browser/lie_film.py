"""`python -m tests.app.ui.browser.lie_film docs/lie.gif` films a lie being caught, in the page.

The film begins with its last frame, so that it says the same where it is shown standing still.
"""

import io
import os
import sys
import tempfile

from PIL import Image

from tests.app.ui.browser.driving import Player, chromium, serve
from tests.support.programs import Program

WINDOW = {"viewport": {"width": 1060, "height": 620}}
POINTED_AT = "button => (button.style.outline = '5px solid #fff')"


def shoot(browser):
    player = Player(browser, serve("cheat", "lie").address, WINDOW, color_scheme="dark")
    frames = []

    def hold(seconds):
        picture = Image.open(io.BytesIO(player.page.screenshot())).convert("RGB")
        frames.append((picture, round(seconds * 1000)))

    def press(label):
        player.page.get_by_role("button", name=label).evaluate(POINTED_AT)
        hold(0.7)
        player.press(label)

    player.reads("First, lock your fleet")
    hold(3.5)
    press("Lock my fleet")
    player.reads("The computer fires at")
    hold(2.5)
    press("Lie")
    player.reads("Verdict: cheated")
    hold(5)
    return [frames[-1], *frames[:-1]]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["P2PFLEET_HOME"], chromium() as browser:
        try:
            (first, *rest), durations = zip(*shoot(browser), strict=True)
        finally:
            Program.running.pop().kill()
    first.save(sys.argv[1], save_all=True, append_images=rest, duration=durations, loop=0)
