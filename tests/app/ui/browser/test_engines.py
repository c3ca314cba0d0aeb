"""A whole match on a phone, in the two engines that the other tests do not use."""

import json

import pytest

from tests.app.ui.browser.driving import FLEET, FLEET_SQUARES, LAYOUT_FAULTS, phone_address
from tests.app.ui.browser.engines import firefox, webkit
from tests.support.programs import Program, every_square, verified, wait_until

pytestmark = pytest.mark.long


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_a_friend_plays_a_whole_match(engine, tmp_path):
    def find(selector, wanted="textContent"):
        found = f"document.querySelector({json.dumps(f'body:not(:has(.settling)) {selector}')})"
        return wait_until(
            lambda: phone.evaluate(f"{found} && [{found}.{wanted}]"),
            lambda: f"{selector} in {phone.evaluate('document.body.innerText')}",
        )[0]

    def tap(selector):
        box = find(selector, "getBoundingClientRect().toJSON()")
        phone.tap(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

    def check_layout(selector):
        find(selector)
        wait_until(lambda: not faults(), faults)  # an effect may move a grid for a moment

    def faults():
        return phone.evaluate(f"({LAYOUT_FAULTS})()")

    rules = "--ships", "3,2", "--first", "guest", "--fleet", FLEET
    host = Program("play", "--friend", "Bo", "--phone", *rules, stdin=None)
    with engine(tmp_path) as phone:
        phone.open(phone_address(host))
        check_layout(".place .aboard")
        ids = phone.evaluate("[...document.querySelectorAll('.aboard')].map((cell) => cell.id)")
        water = [name for name in every_square() if f"draft-{name}" not in ids]
        host.type("\n".join(water[:4]) + "\n")
        tap(".action.primary")
        for name in FLEET_SQUARES:
            if name == "A3":
                phone.reload()  # the seat is kept
                check_layout(".our-turn")
            find(".our-turn")
            phone.evaluate("void (onerror = (message) => document.body.replaceChildren(message))")
            tap(f"#host-{name}")
            find(f"[aria-activedescendant=host-{name}]")
            tap(f"#host-{name}")
            find(f"#host-{name}:is([aria-label*=hit], [aria-label*=sunk])")
        assert "you win" in find(".banner.victory").lower()
        check_layout(".screen-result")
        assert host.finish() == 0
    (match,) = verified(host.record)
    fired = [turn["squares"][0] for turn in match["turns"] if turn["by"] == "guest"]
    assert (match["verdict"], fired) == ("fair", FLEET_SQUARES)
