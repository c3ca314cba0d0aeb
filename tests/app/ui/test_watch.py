"""The screens for watchers."""

import asyncio
import re
from dataclasses import replace
from ipaddress import ip_address

import pytest

from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import WatchModel
from p2pfleet.play.watching import Watched
from p2pfleet.start.plans import HostPlan, JoinPlan, Options
from p2pfleet.ui.screen.palette import NIGHT
from p2pfleet.ui.screen.screens.projector import ProjectorScreen
from p2pfleet.ui.screen.screens.watch import WatchOneScreen
from p2pfleet.ui.screen.widgets.overview import overview
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.session.effects import Began
from tests.app.ui.driving import driving
from tests.support.duel import GUEST, HOST, SMALL, Duel, key_from


def watched(number, entries=40, rules=CLASSIC, names=None):
    """In format 1, which is quick to make and looks the same."""
    names = names or {HOST: f"Host {number}", GUEST: f"[b]Guest {number}"}
    keys = {seat: key_from(name) for seat, name in names.items()}
    duel = Duel(rules, number, first=HOST, names=names, keys=keys, format=1).play(entries)
    return Watched(Audit(duel.referee))


@pytest.mark.parametrize("count", [1, 4, 9, 30])
@pytest.mark.parametrize("room", [(49, 21), (104, 42)])
def test_every_match_shows_within_the_room_that_there_is(count, room):
    odd = watched(0, rules=replace(CLASSIC, rows=7, columns=13))
    matches = [odd, *[watched(1)] * (count - 1)]
    lines = overview(matches, count - 1, *room, NIGHT).split("\n")
    assert len(lines) <= room[1]
    assert "\n".join(line.plain[: room[0]] for line in lines).count("Host") == min(count, room[1])
    assert any(f"[{count}]" in line.plain for line in lines)


@pytest.mark.discovery
async def test_a_key_enlarges_a_match_whose_fleets_show_only_once_revealed(home):
    party, now = Projector(home), asyncio.get_running_loop().time()
    for one in (watched(1), replace(watched(2, entries=None), moved_at=now + 1000)):
        party.update(one)
    async with driving(home, ProjectorScreen(party)) as eye:
        await eye.until("1 match in play")
        assert eye.shows("Standings")
        await eye.press("1")
        await eye.until("[b]Guest 1 fires here")
        await eye.press("escape")
        await eye.reach("ProjectorScreen")
        await eye.press("right", "enter")
        await eye.until("Both players answered truthfully")
        assert eye.shows("Host 2's fleet")


def test_a_lone_match_grows_to_fill_a_projector():
    lines = overview([watched(1)], 0, 104, 42, NIGHT).split("\n")
    assert (lines[-1].cell_len, len(lines)) == (2 * 10 * 5 + 1, 2 + 10 * 3)
    assert re.match(r"Host 1 \d■ +\[b]Guest 1 \d■", lines[1].plain)  # each count by its owner


async def test_a_watcher_who_comes_before_the_guest_is_told_so_and_then_sees_the_match(home):
    async with driving(home / "red", HostPlan(SMALL, HOST, None, 0, watchers=True)) as red:
        await red.until("p2pfleet join")
        port = int(red.model.hosting.commands[0].split()[2].rpartition(":")[2])
        plan = JoinPlan((("127.0.0.1", port),))
        model = WatchModel(plan, Options(home / "eye", bind=ip_address("127.0.0.1")))
        async with driving(home / "eye", WatchOneScreen(model)) as eye:
            await eye.until("as soon as the host has a guest")
            async with driving(home / "blue", plan, name="Blue"):
                await eye.until("Red vs Blue")
                model.take(model.watched, Began(resumed=True))
                await eye.until("The host has taken back a move")
