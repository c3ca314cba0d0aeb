"""Every screen of the page, checked for its layout on four phones and by axe."""

import pytest

from tests.app.ui.browser.driving import LAYOUT_FAULTS, ROOT, Player, chromium, serve
from tests.app.ui.browser.gallery import PHONE_SIZES, TOURS, at_each_size
from tests.support.programs import require

pytestmark = pytest.mark.long

AXE = ROOT / ".ci/page/node_modules/axe-core/axe.min.js"
BUT_LATER_ROWS = {"exclude": ["[role=row]:nth-child(n + 3)"]}  # of a grid, which are all alike
PLANTED = """<div id=game style="position: fixed; inset: 0">
  <p style="width: 30px; overflow: hidden">Submarine</p>
  <p style="margin-bottom: -30px">Cruiser</p><p>Carrier</p>
  <p style="font-size: 8px">Destroyer</p>
  <button style="position: absolute; left: 300px; width: 40px; height: 40px">Go</button>
  <div style="height: 30px; overflow: auto"><p style="margin-top: 90px">Scrolled to</p></div>
</div>"""


def serious_violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
        page.evaluate("shapes.remove()")  # axe would go through all its thousands of elements
    options = {"preload": False, "resultTypes": ["violations"]}
    for theme, only in ("dark", {}), ("light", {"runOnly": ["color-contrast"]}):
        page.emulate_media(color_scheme=theme)
        results = page.evaluate(
            "([what, how]) => axe.run(what, how)", [BUT_LATER_ROWS, options | only]
        )
        for violation in results["violations"]:
            if violation["impact"] in ("serious", "critical"):
                yield from (
                    f"{theme}: {violation['id']} {one['html']}" for one in violation["nodes"]
                )


@pytest.mark.parametrize("tour", TOURS)
def test_nothing_is_cut_off_or_overlaps_and_axe_finds_nothing_serious(tour):
    require(AXE.exists(), "`make lint` installs axe-core")
    found = []

    def look(player, name):
        found.extend(f"{name}, {fault}" for fault in serious_violations(player.page))
        for size in at_each_size(player, PHONE_SIZES):
            found.extend(f"{name}, {size}: {one}" for one in player.page.evaluate(LAYOUT_FAULTS))
        assert player.complaints == []

    with chromium() as browser:
        TOURS[tour](browser, look)
    assert not found, "\n".join(found)


def test_the_reason_in_a_disabled_line_is_not_dimmed_with_its_label(home):
    opacity = """function shown(node) {
      return node.matches("li") ? 1 : getComputedStyle(node).opacity * shown(node.parentElement);
    }"""
    with chromium() as browser:
        program = serve("tournament", home / "cup", "--port", 0, "--clock", 600)
        hall = Player(browser, program.address)
        hall.reads("p2pfleet join")
        command = hall.page.locator("code").first.inner_text().split()[1:]
        for name in "Ann", "Bo":
            Player(browser, serve(*command, "--player", name).address)
        hall.reads("2 players are here")
        hall.press("Start")
        hall.reads("Round 1")
        hall.press("Rulings")
        hall.page.locator(".choice:not(:has-text('Match'))", has_text="Bo").click()
        hall.press("Remove")
        hall.page.locator("dialog .primary").click()
        hall.reads("is the champion")
        for label in "Rulings", "Match 1":
            hall.press(label)
        line = hall.page.locator(".choice:disabled", has_text="Bo has been removed.").last
        label, reason = (line.locator(part).evaluate(opacity) for part in ("b", "small"))
    assert label < reason == 1


def test_the_check_of_the_layout_finds_planted_faults():
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 320, "height": 454})
        page.set_content(PLANTED)
        found = page.evaluate(LAYOUT_FAULTS)
    expected = '"Submarine" is cut', '"Cruiser" overlaps', '"Destroyer" is in type', '"Go" is cut'
    assert [sum(words in fault for fault in found) for words in expected] == [1] * len(found)
