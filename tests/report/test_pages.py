"""The report and the paper sheet, in a real browser."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from p2pfleet.analysis.review import review_turns
from p2pfleet.report.match_page import match_page
from p2pfleet.report.sheet_page import sheet_page
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Ship
from tests.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, SMALL, Duel
from tests.support.programs import require_program, run

PHONE = {"width": 320, "height": 640}
HOSTILE = ["<img src=x onerror=f()>", '"></svg><script>{{1}}']


@pytest.fixture(scope="module")
def browser():
    path = require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. The test fails if the page reports an error or asks for anything."""
    complaints, pages = [], []

    def open_page(content, **options):
        (file := tmp_path / "page.html").write_text(content, encoding="utf-8")
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda r: r.url == file.as_uri() or complaints.append(r.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []


def report(record):
    found = audit(record)
    return match_page(found, list(review_turns(found)), record)


def fits_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def pdf_pages(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def test_the_slider_winds_the_match_back_and_the_record_can_be_saved(visit, tmp_path):
    record = VECTORS / "fair-classic.fleet"
    assert run("report", record, "-o", tmp_path / "out.html").code == 0
    page = visit((tmp_path / "out.html").read_text(encoding="utf-8"))
    turns = len(audit(record.read_bytes()).turns)
    assert (page.locator(".ship").count(), page.locator(".shot:visible").count()) == (10, turns)
    page.fill("#slider", "6")
    page.click("#next")
    assert page.locator(".shot:visible").count() == 7
    assert re.match(r"Turn 7: \w+ fired at .* Its chance was \d+%", page.inner_text("#story"))
    assert page.locator("#race .made").count() == 2
    with page.expect_download() as download:
        page.click("#record")
    assert Path(download.value.path()).read_bytes() == record.read_bytes()
    assert page.inner_text("pre") == f"p2pfleet verify {download.value.suggested_filename}"


def test_a_lie_is_ringed_from_the_turn_in_which_it_was_told(visit):
    page = visit(report((VECTORS / "cheat-liar-wins.fleet").read_bytes()))
    page.click("#to-lie")
    assert (page.input_value("#slider"), page.locator("#guest .lie:visible").count()) == ("3", 5)
    page.click("#back")
    assert page.locator(".lie:visible").count() == 0


@pytest.mark.parametrize(
    "name",
    ["cheat-false-answer", "cheat-false-coin", "cheat-illegal-fleet", "incomplete", "invalid-torn"],
)
def test_any_verdict_reads_on_a_phone_without_scripts_and_in_print(visit, name):
    record = (VECTORS / f"{name}.fleet").read_bytes()
    page = visit(report(record), viewport=PHONE)
    assert fits_sideways(page)
    assert page.text_content("#verdict strong") == audit(record).verdict
    page.emulate_media(media="print")
    assert (page.locator("#slider:visible").count(), page.locator(".grid:visible").count()) == (
        0,
        2,
    )
    still = visit(report(record), java_script_enabled=False)
    assert still.locator(".shot:visible").count() == len(audit(record).turns)


def test_players_text_stays_text(visit):
    rules = replace(SMALL, ships=(Ship(HOSTILE[1], 2), Ship("W" * 24, 1)))
    record = Duel(rules, names={HOST: HOSTILE[0], GUEST: HOSTILE[1]}).play().record
    page = visit(report(record), viewport=PHONE)
    assert page.inner_text("h1") == " vs ".join(HOSTILE)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert fits_sideways(page)
    assert visit(sheet_page(rules)).locator("li bdi").first.inner_text() == HOSTILE[1]


LONG = tuple(Ship(f"{n:02}" + "W" * 22, 16) for n in range(20))
SHEETS = {name: (rules, 1) for name, rules in PRESETS.items()} | {
    "crowded": (replace(CLASSIC, rows=15, columns=15, ships=name_ships([11] * 10), shots=2), 2),
    "largest": (replace(CLASSIC, rows=26, columns=26, ships=LONG, shots=2), 2),
    "tall": (replace(CLASSIC, rows=26, columns=4, ships=name_ships([26])), 2),
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_sheet_has_all_that_two_players_need_and_fits_both_papers(visit, name):
    rules, pages = SHEETS[name]
    page = visit(sheet_page(rules))
    assert page.locator("h2").all_inner_texts() == ["My ships", "Enemy ships"] * 2
    assert page.locator(".hull i").count() == 4 * rules.fleet_area
    assert page.locator(".ledger").count() == (0 if rules.shots == 1 else 2)
    assert [pdf_pages(page, paper) for paper in ("A4", "Letter")] == [pages, pages]
    overflowing = "boxes => boxes.filter(b => b.scrollHeight > b.clientHeight + 1).length"
    assert page.locator(".player, .sea, ul").evaluate_all(overflowing) == 0
    square_mm = page.locator(".water").first.bounding_box()["width"] / rules.columns * 25.4 / 96
    assert square_mm > (6 if name in PRESETS else 3)
