"""Check a match, the commitments during one, and saving its files."""

import errno
import shlex
from itertools import count
from threading import Event

import pytest

from p2pfleet.model.blocks import Grids, Sum, Table
from p2pfleet.model.pages.check import CheckPage, MatchesPage, TournamentCheckPage
from p2pfleet.model.pages.history import HistoryPage
from p2pfleet.model.pages.menu import MenuPage
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.pages.result import ResultPage
from p2pfleet.model.pages.verdict import VerdictPage
from p2pfleet.records.inputs import File
from tests.app.model.person import at, two_machines, until
from tests.protocol.fairplay.make_vectors import VECTORS
from tests.support.duel import GUEST, HOST, squares
from tests.support.records import json_of, keep, scripted, won_by

LIE = VECTORS / "cheat-false-answer.fleet"


def blocks(page, kind):
    return [block for block in page.blocks() if isinstance(block, kind)]


async def test_the_answer_comes_first_then_the_grids_with_the_lie_and_the_replay_is_next(home):
    async with at(home) as red:
        red.press("check")
        red.enter("file", str(LIE))
        page = await red.reach(VerdictPage)
        assert page.headline().text == "Blue (guest) cheated: they gave a false answer."
        verdict, grids, checked, *_ = page.blocks()
        assert verdict.lines[0].text == f"Verdict: cheated. {json_of('verify', LIE)[0]['summary']}"
        assert [set(one.wrong) for one in grids.pictures.values()] == [set(), set(squares("E3"))]
        assert checked.heading == "What was checked"
        red.press("replay")
        assert isinstance(red.page, ReplayPage)


@pytest.mark.parametrize(
    "form", [str, shlex.quote, '"{}" '.format, lambda p: p.replace(" ", "\\ ")]
)
async def test_a_path_is_read_however_a_terminal_quotes_it(form, home, tmp_path):
    (path := tmp_path / "from Bo.fleet").write_bytes(won_by(GUEST).record)
    async with at(home, CheckPage) as red:
        red.enter("file", form(str(path)))
        assert (await red.reach(VerdictPage)).audit.winner is GUEST


async def test_what_cannot_be_found_is_said_and_the_last_match_is_one_step_away(home):
    keep(home, won_by(HOST))
    async with at(home, CheckPage) as red:
        for typed, told in ("no such.fleet", "called no such.fleet"), (" ", "Give the path"):
            red.enter("file", typed)
            await red.is_told(told)
        red.press("last")
        assert (await red.reach(VerdictPage)).audit.winner is HOST


async def test_a_file_that_holds_no_match_has_a_verdict_and_nothing_to_do(home):
    async with at(home, CheckPage) as red:
        red.page.take_files([File("holiday\x1b[2J.jpg", b"\xff\xd8")])
        page = await red.reach(VerdictPage)
        assert (page.audit.verdict, page.commands(), blocks(page, Grids)) == ("invalid", [], [])
        assert "\x1b" not in page.blocks()[-1].lines[0].text
        red.navigation.pages[0].take_files([])
        await red.is_told("no record among these files")


async def test_a_tournament_leads_to_its_matches_and_each_to_its_verdict(home):
    async with at(home, CheckPage) as red:
        red.enter("file", str(VECTORS / "tournament-1"))
        page = await red.reach(TournamentCheckPage)
        assert (page.headline().tone, blocks(page, Table)[0].rows[0].cells[1]) == ("good", "Ann")
        red.press("matches")
        await red.reach(MatchesPage)
        assert red.commands["file 5"].label == "cheated"
        red.press("file 5")
        assert (await red.reach(VerdictPage)).audit.verdict == "cheated"


async def test_a_slow_check_shows_its_progress_and_stops_when_the_page_is_left(home):
    stopped = Event()

    def endless(track):
        try:
            for _ in track(count(), 10**9, "Checking"):
                stopped.wait(0.01)
        finally:
            stopped.set()

    async with at(home) as red:
        red.press("check")
        red.page.check(endless)
        await red.is_told("Checking: 0%")
        red.press("back")
        await until(stopped.is_set)
        assert isinstance(red.page, MenuPage)


async def test_a_report_that_is_saved_from_a_check_keeps_both_copies(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copies = [File(shots, scripted(shots).record) for shots in ("A1 D4 A2", "A1 A1 D3 A2")]
    async with at(home, CheckPage) as red:
        red.page.take_files(copies)
        await red.reach(VerdictPage)
        for _ in range(2):
            red.press("report")
            await red.is_told("The report is in")
    (report,) = tmp_path.glob("*.html")
    assert [one["parts_at"] for one in json_of("verify", report)] == [9, 9]


async def test_both_players_are_told_both_hashes_and_can_see_them_opened(home):
    async with two_machines(home) as (red, blue):
        audit = red.state.audit
        mine, theirs = (audit.commitment(seat)[:4].hex(" ", 2) for seat in (HOST, GUEST))
        assert [line for line in red.log if "locked" in line] == [
            f"Your fleet is locked. Its hash is {mine}…",
            f"Blue's fleet is locked. Its hash is {theirs}…",
        ]
        assert f"Your fleet is locked. Its hash is {theirs}…" in blue.log
        red.press("keys")
        assert [len(one.working.figures) for one in blocks(red.page, Sum)] == [1, 1]
        red.press("close")
        red.press("resign", answer=True)
        await red.reach(ResultPage)
        await red.until(lambda: audit.over)
        red.press("keys")
        assert [one.working.holds for one in blocks(red.page, Sum)] == [True, True]


async def test_the_history_says_fair_or_cheated(home):
    keep(home, won_by(HOST, 1))
    keep(home, won_by(HOST)).write_bytes(LIE.read_bytes())
    async with at(home, HistoryPage, name=None) as red:
        matches = blocks(await red.reach(HistoryPage), Table)[-1]
        assert sorted(row.cells[-2:] for row in matches.rows) == [
            ("won", "fair"),
            ("won by forfeit", "cheated"),
        ]


async def test_a_file_that_the_system_refuses_is_said_and_the_page_stays(home):
    def refused(track):
        raise PermissionError(errno.EACCES, "Permission denied", "Downloads")

    async with at(home, CheckPage) as red:
        red.page.check(refused)
        await red.is_told("Permission denied (Downloads)")
        assert not red.page.busy
