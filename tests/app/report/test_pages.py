"""The report and the paper sheet, in a real browser."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from p2pfleet.records.coach import review_match
from p2pfleet.records.inputs import File
from p2pfleet.records.outputs import match_stem, save_here
from p2pfleet.report.match_page import match_page
from p2pfleet.report.sheet_page import sheet_page
from p2pfleet.store.settings import data_folder
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.battle import Battle
from p2pfleet_protocol.game.presets import CLASSIC, PRESETS, name_ships
from p2pfleet_protocol.game.rules import Ship
from p2pfleet_protocol.game.typed import parse_squares
from tests.app.ui.browser.driving import chromium
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, SMALL, Duel
from tests.support.records import invoke, keys_of, party, won_by

PHONE = {"width": 320, "height": 640}
SHOTS = ".grid :is(.miss, .hit, .sunk, .untold):visible"
HOSTILE = ["<img src=x onerror=f()>", '"></svg><script>{{1}}']


@pytest.fixture(scope="module")
def window():
    """One with scripts and one without, since a new window costs more than the page in it."""
    with chromium() as browser:

        @cache
        def opened(scripts):
            context = browser.new_context(offline=True, java_script_enabled=scripts)
            context.new_page()  # which keeps it open
            return context

        yield opened


@pytest.fixture
def visit(window, tmp_path):
    """Opens a page. The test fails if the page reports an error or asks for anything."""
    complaints, pages = [], []

    def open_page(content, viewport=None, scripts=True):
        (file := tmp_path / "page.html").write_text(content, encoding="utf-8")
        pages.append(page := window(scripts).new_page())
        if viewport:
            page.set_viewport_size(viewport)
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
    return match_page(found, review_match(found, data_folder()), [record])


def fits_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def pdf_pages(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def test_the_slider_winds_the_match_back_and_the_record_can_be_saved(visit, tmp_path):
    record = VECTORS / "fair-classic.fleet"
    assert invoke("report", record, "-o", tmp_path / "out.html").code == 0
    page = visit((tmp_path / "out.html").read_text(encoding="utf-8"))
    turns = len(audit(record.read_bytes()).turns)
    assert (page.locator(".ship").count(), page.locator(SHOTS).count()) == (10, turns)
    page.fill("#slider", "6")
    page.click("#next")
    assert page.locator(SHOTS).count() == 7
    assert re.match(r"Shot 4: \w+ fired at .* (was better|good choice)", page.inner_text("#story"))
    assert page.locator("#race .made").count() == 2
    with page.expect_download() as download:
        page.click("#record")
    assert Path(download.value.path()).read_bytes() == record.read_bytes()
    assert page.inner_text("pre") == f"p2pfleet verify {download.value.suggested_filename}"


def test_picture_key_and_text_agree_at_every_step(visit):
    page = visit(report((VECTORS / "cheat-false-answer.fleet").read_bytes()))
    at_each_step = """() => [...Array(13).keys()].map((step) => {
        show(step);
        const seen = (selector) => [...document.querySelectorAll(selector)]
            .filter((element) => getComputedStyle(element).display !== "none");
        return [
            seen(".grid use").map((shape) => shape.classList[0]),
            seen("#key li").map((item) => item.dataset.shape),
            story.textContent,
        ];
    })"""
    drawn, keys, stories = zip(*page.evaluate(at_each_step), strict=True)
    assert list(map(set, drawn)) == list(map(set, keys))
    assert [shapes.count("sunk") for shapes in drawn[6:8]] == [0, 2]
    assert "Destroyer sunk." in stories[7]
    assert [step for step, shapes in enumerate(drawn) if "lie" in shapes] == [11, 12]
    assert stories[11].startswith('Turn 11: Red fired at E3. Blue (guest) answered "miss" at E3')
    assert page.locator("tr.offence td").first.inner_text() == "11"


def test_the_lessons_and_costliest_shots_are_a_click_away(visit):
    page = visit(report((VECTORS / "fair-classic.fleet").read_bytes()))
    assert (page.locator(".costliest a").count(), page.locator(".score").count()) == (6, 2)
    title = page.locator(".costliest a").first.inner_text()
    page.locator(".costliest a").first.click()
    assert page.inner_text("#story").startswith(f"{title}: Red fired at")
    count, square = re.search(
        r"shot (\d+), \w+ was better than (\w+)", page.inner_text(".lesson")
    ).groups()
    page.locator(".lesson a").first.click()
    assert page.inner_text("#story").startswith(f"Shot {count}: Red fired at {square}")


def test_no_salvo_is_cut_short_on_a_phone_and_the_chart_is_in_sight_on_a_laptop(visit):
    record = (VECTORS / "fair-salvo-fixed.fleet").read_bytes()
    page = visit(report(record), viewport={"width": 390, "height": 750})
    at_each_step = """() => [...Array(end + 1).keys()].map((step) => {
        show(step);
        return [story.scrollHeight - story.clientHeight, slider.getBoundingClientRect().top];
    })"""
    cut, slider_tops = zip(*page.evaluate(at_each_step), strict=True)
    assert max(cut) <= 0
    assert max(slider_tops) - min(slider_tops) < 30  # at most a line of text
    page.set_viewport_size({"width": 1280, "height": 800})
    boxes = [one.bounding_box() for one in page.locator(".grid, #slider, #race").all()]
    assert all(box["y"] + box["height"] <= 800 for box in boxes)


def test_on_a_phone_the_grids_and_controls_share_one_screen(visit):
    page = visit(report((VECTORS / "cheat-false-answer.fleet").read_bytes()))
    for width, height in [(320, 568), (390, 750), (667, 340)]:
        page.set_viewport_size({"width": width, "height": height})
        page.click("#to-lie")
        boxes = [one.bounding_box() for one in page.locator(".grid, #controls").all()]
        assert all(box["y"] >= -1 and box["y"] + box["height"] <= height + 1 for box in boxes)
        assert page.locator(".water").first.bounding_box()["width"] > 140
    assert "uv tool install" in page.inner_text("#about")


def test_a_saved_report_replaces_no_file_and_a_name_cannot_steer_its_path(home, monkeypatch):
    (folder := home / "here").mkdir(parents=True)
    monkeypatch.chdir(folder)
    found = audit(won_by(HOST, **keys_of("../Zoë", "C:\\*")).record)
    stem = f"battleship-Zoë-vs-C-{found.match.hex()[:8]}"
    report = File(f"{match_stem(found)}.html", b"<html>")
    paths = [save_here(report, home) for _ in range(2)]
    assert paths == [folder / f"{stem}.html", folder / f"{stem}-2.html"]
    monkeypatch.setattr(Path, "cwd", lambda: folder / "gone")
    assert save_here(report, home) == home / "reports" / f"{stem}.html"


def test_the_standings_page_has_both_tables_and_keeps_names_as_text(visit, tmp_path):
    folder = party(tmp_path / "party")
    (folder / "hostile.fleet").write_bytes(won_by(HOST, 9, **keys_of(*HOSTILE)).record)
    invoke("standings", folder, "-o", tmp_path / "out.html")
    page = visit((tmp_path / "out.html").read_text(encoding="utf-8"), viewport=PHONE)
    names = ["Ann", HOSTILE[0], "Bo", HOSTILE[1], "Cy", "Di"]
    assert page.locator(".table bdi").all_inner_texts() == names
    assert page.locator(".cross tbody tr").first.inner_text().split()[2:] == [
        ".",
        "1-0",
        ".",
        "1-0",
        ".",
    ]
    assert (page.locator("img, script").count(), fits_sideways(page)) == (0, True)


def test_the_standings_page_keeps_a_name_whole_and_names_no_folder(visit, tmp_path):
    (tmp_path / "a.fleet").write_bytes(won_by(HOST, **keys_of("Wolfeschlegelstein", "Bo")).record)
    (tmp_path / "junk.fleet").write_bytes(b"junk")
    invoke("standings", tmp_path, "-o", tmp_path / "out.html")
    page = visit((tmp_path / "out.html").read_text(encoding="utf-8"), viewport=PHONE)
    lines = page.locator(".table bdi").first.evaluate("name => name.getClientRects().length")
    assert (lines, fits_sideways(page)) == (1, True)
    assert "junk.fleet: This is not" in page.content()
    assert tmp_path.name not in page.content()


def test_the_standings_fill_a_projector_fit_a_phone_and_mark_a_cheat(visit, tmp_path):
    (tmp_path / "a.fleet").write_bytes(won_by(HOST, **keys_of("W" * 24, "Bo")).record)
    (tmp_path / "b.fleet").write_bytes((VECTORS / "cheat-false-answer.fleet").read_bytes())
    invoke("standings", tmp_path, "-o", tmp_path / "out.html")
    html = (tmp_path / "out.html").read_text(encoding="utf-8")
    page = visit(html, viewport=PHONE)
    scrolling = "boxes => boxes.filter(b => b.scrollWidth > b.clientWidth).length"
    assert page.locator(".wide:has(.table)").evaluate_all(scrolling) == 0
    assert page.locator(".table .cheated bdi").all_inner_texts() == ["Blue"]
    page = visit(html, viewport={"width": 1920, "height": 1080})
    row = page.locator(".table tbody tr").first.bounding_box()
    assert (row["width"] > 1600, row["height"] > 40) == (True, True)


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
    still = visit(report(record), scripts=False)
    assert still.locator(SHOTS).count() == len(audit(record).turns)


def test_players_text_stays_text(visit):
    rules = replace(SMALL, ships=(Ship(HOSTILE[1], 2), Ship("W" * 24, 1)))
    record = Duel(rules, names={HOST: HOSTILE[0], GUEST: HOSTILE[1]}, format=1).play().record
    page = visit(report(record), viewport=PHONE)
    assert page.inner_text("h1") == " vs ".join(HOSTILE)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert fits_sideways(page)
    assert visit(sheet_page(rules)).locator("li bdi").first.inner_text() == HOSTILE[1]


LONG = tuple(Ship(f"{n:02}" + "W" * 22, 16) for n in range(20))
SHEETS = {name: (rules, 1) for name, rules in PRESETS.items()} | {
    "crowded": (replace(CLASSIC, rows=15, columns=15, ships=name_ships([11] * 10), shots=2), 2),
    "largest": (replace(CLASSIC, rows=26, columns=26, ships=LONG, shots=2), 4),
    "wide": (replace(CLASSIC, rows=12, columns=26), 2),
    "tall": (replace(CLASSIC, rows=26, columns=4, ships=name_ships([26])), 2),
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_sheet_has_all_that_two_players_need_and_fits_both_papers(visit, name):
    rules, pages = SHEETS[name]
    page = visit(sheet_page(rules))
    assert page.locator("h2").all_inner_texts() == ["My ships", "Enemy ships"] * 2
    assert page.locator(".hull i").count() == 4 * rules.fleet_area
    assert page.locator(".tally").count() == (0 if rules.shots == 1 else 2)
    assert [pdf_pages(page, paper) for paper in ("A4", "Letter")] == [pages, pages]
    overflowing = "boxes => boxes.filter(b => b.scrollHeight > b.clientHeight + 1).length"
    assert page.locator(".player, .sea, ul").evaluate_all(overflowing) == 0
    text = page.inner_text("body")
    assert ("in the table below" in text, "Cut here" in text) == (rules.shots != 1, pages == 1)
    assert all(rule in text for rule in ("who starts", "sinks when all its squares are hit"))
    assert ("not overlap" if rules.touching else "may not touch") in text
    example = parse_squares(rules, re.search(r"(?:such as|at once:) (.*?)\.", text)[1])
    assert len(set(example)) == Battle(rules, HOST).allowance
    square_mm = page.locator(".water").first.bounding_box()["width"] / rules.columns * 25.4 / 96
    assert square_mm >= 5
