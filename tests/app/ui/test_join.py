"""The join screen and the lobby."""

import asyncio
import socket

import pytest

from p2pfleet.net.lan import Lan
from p2pfleet.net.listing import FoundGame, Listing
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.plans import HostPlan, JoinPlan
from p2pfleet.ui.screen.app import FleetApp
from tests.app.ui.driving import driving
from tests.support.duel import HOST, SMALL


def game(name, number, **listed):
    listing = Listing(name, "classic", needs_code=True, **listed)
    return FoundGame(number.to_bytes(8), listing, (("127.0.0.1", number),))


AMY, BO, CY = game("Amy", 1, clock=30, watchers=True), game("Bo", 2), game("Cy", 3)


class Room:
    def __init__(self):
        self.games, self.listeners, self.begun = [], [], []

    async def browse(self, on_change):
        self.listeners.append(on_change)
        on_change(self.games)
        try:
            await asyncio.Event().wait()
        finally:
            self.listeners.remove(on_change)

    def put(self, *games):
        self.games = list(games)
        for listener in self.listeners:
            listener(self.games)


@pytest.fixture
def room(monkeypatch):
    room = Room()
    monkeypatch.setattr(Lan, "browse", room.browse)
    monkeypatch.setattr(FleetApp, "begin", room.begun.append)
    return room


async def test_a_game_that_goes_does_not_put_another_under_the_cursor(home, room):
    room.put(AMY, BO, CY, game("Di", 4, guest="Ed"), game("Old", 5, version=1))
    async with driving(home, JoinPlan(code="123456")) as blue:
        await blue.until("Amy classic, code, 30 s, watchers 127.0.0.1:1")
        assert (blue.shows("one of 4 games"), blue.shows("Old another release")) == (True, True)
        room.put(BO, CY)
        await blue.until("Amy gone")
        await blue.press("enter", "down", "down", "enter")
        await blue.until(lambda: room.begun)
        assert room.begun == [JoinPlan(CY.addresses, "123456", game=CY.id)]


async def test_a_name_from_the_command_line_is_found_and_its_code_may_be_a_whole_command(
    home, room
):
    room.put(game("Amy", 1))
    async with driving(home, JoinPlan(name="amy")) as blue:
        await blue.until("Type the code on Amy's screen")
        blue.app.screen.field("code").value = "p2pfleet join 127.0.0.1:1 --code 123-456"
        await blue.press("enter")
        assert room.begun == [JoinPlan(AMY.addresses, "123456", game=AMY.id)]


@pytest.mark.discovery
async def test_the_lobby_shows_the_terms_and_its_command_joins_from_the_address_field(home):
    async with driving(home / "red", HostPlan(SMALL, HOST, "123456", 0, 30, True)) as red:
        await red.until("30 s a turn · watchers allowed")
        async with driving(home / "blue", name="Blue") as blue:
            await blue.choose("Join a game")
            await blue.until("Red custom 4x4, code, 30 s, watchers")
            blue.app.screen.field("address").focus().value = red.model.hosting.commands[0]
            await blue.press("enter")
            await blue.reach("PlacingScreen")


async def test_a_name_that_is_typed_at_once_is_kept(home, room):
    room.put(AMY, BO)
    async with driving(home) as blue:
        await blue.choose("Join a game")
        await blue.until("one of 2 games")
        await blue.press(*"amy")
        assert blue.app.screen.field("address").value == "amy"


@pytest.mark.discovery
async def test_an_address_that_is_corrected_while_connecting_is_the_one_joined(home):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        wrong = JoinPlan((silent.getsockname(),))
        async with (
            driving(home / "red", HostPlan(SMALL, HOST, None, 0)) as red,
            driving(home / "blue", wrong, name="Blue", timeout=600) as blue,
        ):
            await red.until("p2pfleet join")
            await blue.until("Connecting to")
            blue.app.screen.field("address").focus().value = red.model.hosting.commands[0]
            await blue.press("enter")
            await blue.reach("PlacingScreen")


async def test_nobody_resigns_before_both_fleets_are_placed(home):
    async with driving(home / "red", HostPlan(SMALL, HOST, None, 0), fleet="random") as red:
        await red.until("p2pfleet join")
        async with driving(home / "blue", parse_invitation(red.model.hosting.commands[0])):
            await red.reach("BattleScreen")
            await red.press("ctrl+r")
            await red.until("That works once")
            red.model.resign(HOST)
            red.model.rematch()
            assert not red.model.controls.pending
