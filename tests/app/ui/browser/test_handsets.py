"""What fingers, and the browsers on people's phones, do to the page."""

import io

from PIL import Image
from playwright.sync_api import expect

from tests.app.ui.browser.driving import FLEET, PHONE, SMALL, centre, phone_address, serve, swipe
from tests.support.programs import Program, every_square, wait_until

# Says whether a tap would reach anything, at the moment when each screen or dialog appears.
NOTE_ARRIVALS = """
window.arrivals = {};
new MutationObserver(() => {
  const shown = document.querySelector("dialog[open]") ? "dialog" : document.body?.classList[0];
  const reached = document.elementFromPoint(innerWidth / 2, innerHeight - 30);
  if (shown) arrivals[shown] ||= [reached !== document.documentElement];
}).observe(document, { subtree: true, childList: true, attributes: true });
"""
# As Chrome does, it puts elements of its own in place of each text, now and whenever one comes.
TRANSLATE = """() => {
  function translate() {
    const [texts, all] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
    while (texts.nextNode()) all.push(texts.currentNode);
    for (const text of all.filter((one) => !one.parentElement.closest("font, [translate=no]"))) {
      const font = document.createElement("font");
      font.textContent = text.data.replace(/[a-zA-Z]/g, "x");
      text.replaceWith(font);
    }
  }
  new MutationObserver(translate).observe(document.body, { subtree: true, childList: true });
  translate();
}"""


def host_of_a_phone(*options):
    arguments = "--friend", "Bo", "--phone", "--name", "Ann", "--first", "guest", "--fleet", FLEET
    return Program("play", *arguments, *SMALL, *options, stdin=None)


def test_a_new_screen_takes_no_tap_at_first_and_then_a_first_tap_only_aims(visit):
    address = serve("play", *SMALL, "--first", "host").address
    phone = visit(address, PHONE, lambda page: page.add_init_script(NOTE_ARRIVALS))
    phone.ready()
    assert phone.has_turn()
    phone.aim("C3")  # where the cursor starts
    assert phone.page.locator(".aim .last").count() == 0
    phone.choose("Resign", confirm=True)
    phone.at("result").press("Rematch")
    phone.at("placing")
    arrivals = phone.page.evaluate("arrivals")
    assert [arrivals[one] for one in ("at-battle", "dialog", "at-result")] == [[False]] * 3


def test_a_translated_page_has_each_text_once_and_keeps_names_and_squares(visit):
    host = host_of_a_phone()
    phone = visit(phone_address(host), PHONE)
    phone.at("placing").page.evaluate(TRANSLATE)
    ships = phone.squares("ship", ".place")
    reply = next(name for name in every_square(5, 5) if name not in ships)
    host.type(f"{reply}\n")
    phone.page.locator(".action.primary").tap()
    phone.fire("E5")
    phone.aim("D2")
    expect(phone.page.locator(".our-turn .prompt")).to_have_text("xxxx xxxx ▸ D2")
    expect(phone.page.locator(".action.primary")).to_have_text("xxxx")
    expect(phone.page.locator(".log li").first).to_have_text(f"1Ann xxxxx xx {reply}: xxxx.")
    expect(phone.page.locator(".aim .letters")).to_have_text("ABCDE")


def test_the_seat_follows_the_address_into_another_browser(visit):
    scanner = visit(phone_address(host_of_a_phone()), PHONE)
    ships = scanner.at("placing").squares("ship", ".place")
    safari = visit(scanner.page.url.replace("127.0.0.1", "localhost"), PHONE)
    assert safari.at("placing").squares("ship", ".place") == ships
    scanner.reads("open in another tab")


def test_forced_colours_leave_the_grid_as_it_is_drawn(visit):
    phone = visit(phone_address(host_of_a_phone()), PHONE)
    phone.ready()
    phone.fire("E5")
    phone.reads("Ann's turn")

    def grid():
        return Image.open(io.BytesIO(phone.page.locator(".aim .sea").screenshot())).resize((20, 20))

    usual = grid().tobytes()
    phone.page.emulate_media(forced_colors="active")
    assert max(abs(a - b) for a, b in zip(usual, grid().tobytes(), strict=True)) < 40


def test_a_large_grid_shows_where_it_goes_on_and_pans_under_a_finger(visit):
    def edges():
        marks = phone.page.locator(".aim .more:visible")
        return marks.evaluate_all("marks => marks.map((mark) => mark.classList[1])")

    rules = "--grid", "26x26", "--ships", "2", "--first", "host", "--fleet", "random"
    phone = visit(serve("play", *rules).address, PHONE).at("battle")
    assert phone.has_turn()
    expect(phone.cell("M13")).to_be_in_viewport(ratio=1)
    wait_until(lambda: edges() == ["left", "right", "up", "down"], edges)
    before = centre(phone.cell("M13"))
    swipe(phone, before, {"x": before["x"] - 150, "y": before["y"] - 100})
    wait_until(lambda: centre(phone.cell("M13"))["x"] < before["x"] - 50)
    phone.fire("Z26")
    assert phone.page.locator(".aim .last").count() == 1
    wait_until(lambda: edges() == ["left", "up"], edges)


def test_the_ledger_scrolls_to_the_salvo_that_is_pointed_at(visit):
    rules = "--shots", "2", "--answers", "count", "--first", "host", "--fleet", "random"
    phone = visit(serve("play", *rules, "--level", "easy").address, PHONE)
    for row in "ABCDEFGH":
        assert phone.has_turn()
        phone.page.keyboard.type(f"{row}1 {row}10\n")
        phone.page.wait_for_selector(
            f".aim [id$='-{row}1'][aria-label*=',']:not([aria-label*=marked])"
        )
    first, last = (phone.page.locator(".ledger li", has_text=f"Salvo {n}") for n in (1, 8))
    expect(first).not_to_be_in_viewport()
    phone.tap("A1")
    expect(first).to_be_in_viewport(ratio=0.95)
    phone.tap("E5")
    expect(last).to_be_in_viewport(ratio=0.95)
