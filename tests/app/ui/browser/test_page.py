"""The page itself, in Chromium, against the real program."""

import html
import re
from contextlib import closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from tests.app.ui.browser.driving import (
    FLEET,
    FLEET_SQUARES,
    PHONE,
    ROOT,
    SMALL,
    centre,
    phone_address,
    serve,
    swipe,
)
from tests.app.ui.camera import has_emoji_form
from tests.support.programs import (
    Program,
    assert_fair_and_agreeing,
    every_square,
    linux_only,
)

HOSTILE_NAME, HOSTILE_CHAT = "<img src=x onerror=f()>", "</li><script>f()</script>"
COUNT_SOUNDS = """
window.sounds = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { window.sounds++; start.call(this, at); };
"""
# Keeps the markup of every effect, since each is soon gone.
KEEP_EFFECTS = """
window.effects = document.createElement("div");
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) {
    if (!target.matches?.(".aim .effects, .aim .column")) continue;
    for (const node of addedNodes) effects.append(node.cloneNode(true));
  }
}).observe(document, { subtree: true, childList: true });
"""


def in_view(player, *selectors):
    """Wholly, and with nothing scrolled."""
    size = player.page.viewport_size
    boxes = [player.page.locator(selector).bounding_box() for selector in selectors]
    return all(
        0 <= box["x"] <= size["width"] - box["width"]
        and 0 <= box["y"] <= size["height"] - box["height"]
        for box in boxes
    )


def test_the_files_of_the_pages_hold_no_character_with_an_emoji_form():
    found = set()
    for folder in "ui/browser/page", "report/templates":
        for path in (ROOT / "p2pfleet" / folder).iterdir():
            text = html.unescape(path.read_text("utf-8"))
            escaped = re.findall(r"\\(?:u\{?)?([0-9a-fA-F]{2,5})", text)
            found |= {*text, *(chr(int(code, 16)) for code in escaped)}
    assert "▸" in found
    assert [one for one in found if not one.isascii() and has_emoji_form(one)] == []


def test_a_page_plays_a_terminal_by_mouse_and_keys_and_their_text_stays_text(visit, home):
    program = serve("host", *SMALL, "--port", 0, "--first", "host", "--name", "Ann")
    player = visit(program.address, prepare=lambda page: page.add_init_script(COUNT_SOUNDS))
    page = player.page
    player.reads("p2pfleet join")
    assert "#" not in page.url
    command = page.locator("code").first.inner_text().split()[1:]
    guest = Program(
        *command, "--name", HOSTILE_NAME, "--fleet", FLEET, stdin=None, home=home / "bo"
    )
    player.at("placing")
    water = [name for name in every_square(5, 5) if name not in player.squares("ship", ".place")]
    guest.type("\n".join([f"say {HOSTILE_CHAT}", *water[:4], ""]))
    page.keyboard.press("Enter")
    player.fire("A1")
    player.reads("You fired at A1: hit", "#announcer")
    player.reads(f'{HOSTILE_NAME} said: "{HOSTILE_CHAT}"', ".log")
    assert in_view(player, ".aim .sea", ".side:not(.aim) .sea", ".action.primary")
    page.keyboard.type("good luck/")
    expect(page.get_by_label("Say something")).to_have_value("good luck")
    page.keyboard.press("Enter")
    guest.expect('Ann said: "good luck"')
    assert page.evaluate("sounds") > 0

    player.press("Mute")
    page.reload()
    for name in FLEET_SQUARES[1:]:
        assert player.has_turn()
        page.keyboard.type(f"{name.lower()}\n")
        player.answered(name)
    player.at("result").reads("victory")
    assert page.evaluate("sounds") == 0
    page.set_viewport_size({"width": 1280, "height": 680})
    assert in_view(player, ".log li:first-child")
    assert page.locator("img, body script").count() == 0
    assert player.context.cookies() == []
    player.reads("par is about")  # the review waits for the reveal, before which Escape asks first
    page.keyboard.press("Escape")
    player.reads("You can close this tab")
    assert_fair_and_agreeing(program, guest)


def test_a_phone_places_and_fires_by_touch_with_all_in_view(visit):
    arguments = "--friend", "Bo", "--phone", "--first", "guest", "--ships", "3", "--fleet", "A1-A3"
    host = Program("play", *arguments, stdin="J1\nJ2\n")
    phone = visit(phone_address(host), PHONE, reduced_motion="no-preference")

    def ship_at(*names):
        for name in names:
            phone.page.wait_for_selector(f".place [id$='-{name}'].aboard")

    middle = phone.at("placing").squares("ship", ".place")[1]
    across = len({name[0] for name in phone.squares("ship", ".place")}) == 1
    goal = "G7" if middle == "E5" else "E5"
    swipe(phone, centre(phone.cell(middle, ".place")), centre(phone.cell(goal, ".place")))
    lying = {"E5": (["D5", "F5"], ["E4", "E6"]), "G7": (["F7", "H7"], ["G6", "G8"])}[goal]
    ship_at(goal, *lying[across])
    phone.tap(goal, ".place")
    ship_at(goal, *lying[not across])
    assert in_view(phone, ".place .sea", ".trust", ".action.primary")
    phone.press("Ready")

    phone.fire("A1")
    assert phone.has_turn()
    assert in_view(phone, ".aim .sea", ".prompt", ".action.primary")
    assert phone.cell("J10").bounding_box()["width"] >= 30
    phone.aim("A2")
    phone.press("Fire")
    phone.answered("A2")
    phone.fire("A3")
    phone.reads("You win")
    assert host.finish() == 0


def test_the_shortest_phone_shows_how_to_fire_and_then_the_latest_shot(visit):
    phone = visit(serve("play", "--first", "host", "--fleet", "random").address, PHONE)
    phone.page.set_viewport_size({"width": 320, "height": 454})
    phone.at("battle").page.locator(".deck .input-hint").wait_for()
    phone.fire("A1")
    phone.page.locator(".deck .log li", has_text="fired at").first.wait_for()


def test_a_salvo_whose_hits_are_only_counted_lands_as_smoke_and_tells_the_count(visit):
    rules = *SMALL, "--shots", "3", "--answers", "count", "--first", "guest", "--fleet", FLEET
    host = Program("play", "--friend", "Bo", "--phone", *rules, stdin=None)
    phone = visit(
        phone_address(host),
        PHONE,
        lambda page: page.add_init_script(KEEP_EFFECTS),
        reduced_motion="no-preference",
    )
    phone.ready()
    assert phone.has_turn()
    phone.page.keyboard.type("a1 a2 e5\n")
    phone.reads("2 hits", ".ledger")
    count = "kind => effects.querySelectorAll(`.on:has(${kind})`).length"
    assert [phone.page.evaluate(count, kind) for kind in (".smoke", ".spout")] == [3, 0]
    assert phone.page.evaluate("effects.querySelector('.struck').textContent") == "2 hits"


def test_the_replay_keeps_its_keys_and_back_and_escape_go_back_one_step(visit):
    player = visit(serve("play", *SMALL, "--first", "host", "--fleet", FLEET).address)
    page = player.page
    player.fire("A1")
    assert player.has_turn()
    page.go_back()
    player.reads("Leave the match?", "dialog")
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog", state="hidden")
    player.choose("Resign", confirm=True)
    player.at("result")
    page.keyboard.press("v")
    player.at("replay").page.get_by_role("slider").click()
    page.keyboard.press("s")
    page.wait_for_selector("button[aria-pressed=true]")
    page.keyboard.press("Home")
    player.reads("Start", ".transport")
    player.at("replay").press("Next turn")
    player.press("Try again")
    player.reads("Try it")
    page.keyboard.press("Escape")
    player.reads("Try again")
    page.go_back()
    player.at("result")


def test_enter_continues_an_unfinished_match(visit):
    Program("play", *SMALL, "--first", "host", stdin="\nA1\n").finish()
    player = visit(serve().address)
    player.reads("vs Computer")
    player.page.keyboard.press("Enter")
    player.reads("You fired at A1")


def test_tab_takes_the_ships_in_turn(visit):
    player = visit(serve("play", *SMALL).address).at("placing")
    for _ in range(2):
        player.page.keyboard.press("Tab")
    player.reads("2 long", "button.ship[aria-pressed=true]")


def test_a_second_tab_takes_the_seat_and_the_first_can_take_it_back(visit):
    program = serve()
    player = visit(program.address).at("menu")
    second = player.context.new_page()
    second.goto(program.address)
    player.reads("open in another tab")
    player.press("Play here")
    player.at("menu")
    second.get_by_role("heading", name="open in another tab").wait_for()
    visit(program.address).reads("This page has no seat")
    player.choose("Quit")
    assert program.finish() == 0


@linux_only
@pytest.mark.parametrize(("display", "opened"), [("", False), (":1", True)])
def test_with_no_desktop_no_browser_is_started_in_the_terminal(tmp_path, display, opened):
    (lynx := tmp_path / "lynx").write_text("#!/bin/sh\necho lynx was started\n", "utf-8")
    lynx.chmod(0o700)
    unset = dict.fromkeys(["BROWSER", "WAYLAND_DISPLAY"], "")
    program = serve(env=unset | {"DISPLAY": display, "PATH": str(tmp_path), "TERM": "xterm"})
    if opened:
        program.expect("lynx was started")
    with closing(HTTPConnection(program.address.split("/")[2])) as http:
        http.request("GET", "/")
        assert http.getresponse().status == 200
    program.interrupt()
    program.finish()
    assert ("lynx was started" in program.out) is opened
