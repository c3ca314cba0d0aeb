"""Files to and from a page: each seat gets only its own, and only the owner's page may send any."""

import json

import pytest

from p2pfleet.model.pages.check import CheckPage
from p2pfleet.model.pages.history import HistoryPage
from p2pfleet.ui.browser.server import KEY_HEADER
from p2pfleet.ui.browser.transfers import MOST_IN_ALL
from p2pfleet_protocol.fairplay.record import audit
from tests.app.ui.browser.driving import RULES
from tests.app.ui.browser.tab import may_rematch, running, with_phone
from tests.support.duel import HOST
from tests.support.records import json_of, keep, won_by

RECORD = won_by(HOST).record


def listed(name, size, data=b""):
    return json.dumps([[name, size]]).encode() + b"\n" + data


async def status(tab, path, **request):
    async with tab.post(path, **request) as response:
        return response.status


async def test_a_phone_downloads_its_own_match_and_can_reach_nothing_else(http, home):
    keep(home, won_by(HOST))
    async with with_phone(http, home, RULES) as (host, phone):
        await host.place("A1", "C1")
        await phone.place("A1", "C1")
        await host.has_turn()
        await host.confirm("resign")
        await phone.until(may_rematch)
        await host.until(may_rematch)
        await host.wish("record")
        await host.until(lambda scene: scene["download"])
        for name in "record 1", "check", "history":
            await phone.wish(name)
        assert await status(phone, "/download") == 204  # although a file waits for the host
        assert await status(phone, "/download", headers={KEY_HEADER: host.key}) == 403
        assert await status(phone, "/upload", data=listed("a", len(RECORD), RECORD)) == 403
        name, record = await phone.download("record")
        match = phone.scene["match"]
        assert name == f"battleship-Ann-vs-Bo-{match[:8]}.fleet"
        assert (audit(record).verdict, audit(record).match.hex()) == ("fair", match)
        _, report = await phone.download("report")
        assert json_of("verify", "-", input=report)[0]["match"] == match


async def test_the_history_and_the_replay_hand_over_the_stored_record(http, home):
    keep(home, won_by(HOST))
    async with running(http, home, HistoryPage, name=None) as (_, tab):
        await (await tab.open()).until("Replay")
        assert (await tab.download("record 1"))[1] == RECORD
        await tab.wish("replay 1")
        await tab.at("replay")
        assert (await tab.download("record"))[1] == RECORD


@pytest.mark.parametrize(
    ("body", "code", "told"),
    [
        (listed("a.fleet", len(RECORD), RECORD), 204, "Both players told the truth"),
        (listed("a.fleet", len(RECORD), RECORD[:9]), 204, "did not arrive whole"),
        (listed("a.fleet", MOST_IN_ALL + 1), 204, "more than 128 MiB"),
        (listed("a.fleet", None), 204, "The browser could not open a.fleet."),
        (b"[]\n", 204, "no record among these files"),
        (listed("a.fleet", -1), 400, "Did both players"),
        (b"\xff", 400, "Did both players"),
    ],
    ids=["whole", "cut", "too much", "unopened", "none", "negative", "junk"],
)
async def test_an_upload_gets_a_verdict_or_a_reason(http, home, body, code, told):
    async with running(http, home, CheckPage) as (_, tab):
        await (await tab.open()).at("sheet")
        assert await status(tab, "/upload", data=body, headers={KEY_HEADER: "0" * 48}) == 403
        assert await status(tab, "/upload", data=body) == code
        await tab.until(told)
