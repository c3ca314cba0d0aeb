"""The screens for watchers."""

import asyncio
import re
from dataclasses import replace
from functools import partial

import pytest

from p2pfleet.model.pages.hall import ProjectorPage
from p2pfleet.model.pages.sitting import LobbyPage
from p2pfleet.model.pages.watch import FollowPage
from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import WatchModel
from p2pfleet.start.plans import HostPlan
from p2pfleet.ui.screen.palette import NIGHT
from p2pfleet.ui.screen.widgets.overview import overview
from p2pfleet_protocol.game.presets import CLASSIC
from p2pfleet_protocol.session.effects import Began
from tests.app.model.person import at, options
from tests.app.ui.driving import driving
from tests.support.duel import HOST, SMALL
from tests.support.states import watched


@pytest.mark.parametrize("count", [1, 4, 9, 30])
@pytest.mark.parametrize("room", [(49, 21), (104, 42)])
def test_every_match_shows_within_the_room_that_there_is(count, room):
    odd = watched(0, rules=replace(CLASSIC, rows=7, columns=13))
    matches = [odd, *map(replace, [watched(1)] * (count - 1))]
    lines = overview(dict.fromkeys(matches, "to fire"), count - 1, *room, NIGHT).split("\n")
    assert len(lines) <= room[1]
    assert "\n".join(line.plain[: room[0]] for line in lines).count("Host") == min(count, room[1])
    assert any(f"[{count}]" in line.plain for line in lines)


@pytest.mark.discovery
async def test_a_key_enlarges_a_match_whose_fleets_show_only_once_revealed(home):
    party, now = Projector(home), asyncio.get_running_loop().time()
    for one in (watched(1), replace(watched(2, entries=None), moved_at=now + 1000)):
        party.update(one)
    async with driving(home, partial(ProjectorPage, projector=party)) as eye:
        await eye.until("1 match in play")
        assert eye.shows("Standings")
        await eye.press("1")
        await eye.until("[b]Guest 1 fires here")
        await eye.press("escape")
        await eye.reach("ProjectorPage")
        await eye.press("right", "enter")
        await eye.until("Both players answered truthfully")
        assert eye.shows("Host 2's fleet")


def test_a_lone_match_grows_to_fill_a_projector():
    lines = overview({watched(1): "to fire"}, 0, 104, 42, NIGHT).split("\n")
    assert (lines[-1].cell_len, len(lines)) == (2 * 10 * 5 + 1, 2 + 10 * 3)
    assert re.match(r"Host 1 \d■ +\[b]Guest 1 \d■", lines[1].plain)  # each count by its owner


async def test_a_watcher_who_comes_before_the_guest_is_told_so_and_then_sees_the_match(home):
    async with at(home / "red", HostPlan(SMALL, HOST, None, 0, watchers=True)) as red:
        await red.reach(LobbyPage)
        model = WatchModel(plan := red.invitation, options(home / "eye"))
        async with driving(home / "eye", partial(FollowPage, model=model)) as eye:
            await eye.until("as soon as the host has a guest")
            async with at(home / "blue", plan, name="Blue"):
                await eye.until("Red vs Blue")
                model.take(model.watched, Began(resumed=True))
                await eye.until("The host has taken back a move")
