"""Joining a game from the list, by its name or by an address."""

import asyncio
import socket

import pytest

from p2pfleet.model.navigation import Navigation
from p2pfleet.model.pages.placing import PlacingPage
from p2pfleet.model.pages.players import NamePage
from p2pfleet.model.pages.sitting import LobbyPage
from p2pfleet.net.lan import Lan
from p2pfleet.net.listing import FoundGame, Listing
from p2pfleet.start.plans import HostPlan, JoinPlan
from tests.app.model.person import at
from tests.app.ui.typist import Typist
from tests.support.duel import HOST, SMALL


def game(name, number, **listed):
    listing = Listing(name, "classic", needs_code=True, **listed)
    return FoundGame(number.to_bytes(8), listing, (("127.0.0.1", number),))


AMY, BO, CY = game("Amy", 1, clock=30, watchers=True), game("Bo", 2), game("Cy", 3)


class Room:
    def __init__(self):
        self.games, self.listeners, self.started = [], [], []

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
    return room


@pytest.fixture
def started(monkeypatch):
    plans = []
    monkeypatch.setattr(Navigation, "start", plans.append)
    return plans


def lines(person):
    return {one.label: one.does for id, one in person.commands.items() if id.startswith("game")}


async def test_a_game_that_goes_keeps_its_line_so_that_no_other_moves(home, room, started):
    room.put(AMY, BO, CY, game("Di", 4, guest="Ed"), game("Old", 5, version=1))
    async with at(home, JoinPlan(code="123456")) as blue:
        await blue.is_told("one of 4 games")
        assert lines(blue)["Amy"] == "classic, code, 30 s, watchers, 127.0.0.1:1"
        assert lines(blue)["Old"] == "another release of p2pfleet"
        room.put(BO, CY)
        await blue.is_told("one of 2 games")
        assert (list(lines(blue)), lines(blue)["Amy"]) == (["Amy", "Bo", "Cy", "Old"], "gone")
        blue.press(f"game {AMY.id.hex()}")
        assert (blue.page.message.text, started) == ("That game is no longer waiting.", [])
        blue.press(f"game {CY.id.hex()}")
    assert started == [JoinPlan(CY.addresses, "123456", game=CY.id)]


@pytest.mark.parametrize("name", [None, "aMY"])
async def test_the_only_game_is_taken_and_its_code_may_be_a_whole_command(
    home, room, started, name
):
    room.put(AMY, game("Di", 4, guest="Ed"))
    async with at(home, JoinPlan(name=name)) as blue:
        await blue.is_told("Type the code on Amy's screen")
        assert blue.page.focus.id == "code"
        blue.enter("code", "p2pfleet join 127.0.0.1:1 --code 123-456")
    assert started == [JoinPlan(AMY.addresses, "123456", game=AMY.id)]


async def test_a_wrong_code_is_asked_for_again_and_the_host_is_told(home, room):
    async with at(home / "red", HostPlan(SMALL, HOST, "204718", 0)) as red:
        await red.reach(LobbyPage)
        async with at(home / "blue", name="Blue") as blue:
            blue.press("join")
            blue.enter("address", red.sitting.hosting.commands[0].replace("204-718", "204-717"))
            await asyncio.gather(blue.is_told("code is wrong"), red.is_told("1 try with a wrong"))
            blue.enter("code", "204 718")
            await blue.reach(PlacingPage)
            await red.is_told("You have not played Blue before")


async def test_an_address_that_is_corrected_while_connecting_is_the_one_joined(home, room):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        wrong = JoinPlan((silent.getsockname(),))
        async with (
            at(home / "red", HostPlan(SMALL, HOST, None, 0)) as red,
            at(home / "blue", wrong, name="Blue", timeout=600) as blue,
        ):
            await asyncio.gather(red.reach(LobbyPage), blue.is_told("Connecting to"))
            blue.enter("address", red.sitting.hosting.commands[0])
            await blue.reach(PlacingPage)


async def test_a_join_from_the_command_line_that_fails_ends_the_program_with_the_reason(home):
    async with at(home, JoinPlan((("127.0.0.1", 9),)), timeout=0.3) as blue:
        await blue.navigation.ended
    assert "127.0.0.1, UDP port 9" in blue.navigation.failure.sentence


async def test_a_join_from_the_menu_that_fails_stays_on_its_page(home, room):
    async with at(home, timeout=0.3) as blue:
        blue.press("join")
        page = blue.page
        blue.enter("address", "127.0.0.1:9")
        await blue.is_told("127.0.0.1, UDP port 9")
        await blue.until(lambda: blue.page.message.tone == "bad")
        assert blue.page is page


async def test_going_back_from_the_question_of_a_name_leaves_nothing_connecting(home, room):
    async with at(home, name=None) as blue:
        blue.press("join")
        blue.enter("address", "127.0.0.1:9")
        assert isinstance(blue.page, NamePage)
        blue.press("back")
        assert (blue.sitting, blue.page.message.text) == (None, "")


async def test_with_no_screen_a_join_that_finds_no_game_ends_even_at_a_terminal(home, room):
    outcome = await Typist(interactive=True).sit(JoinPlan(), home, timeout=0.05)
    assert outcome.failure.sentence == "No waiting game was found within 0.05 s."


async def test_a_scripts_fleet_is_not_taken_for_the_name_of_a_game(home, room, started):
    room.put(AMY, BO)
    outcome = await Typist("random", "bo", None).sit(JoinPlan(code="123456"), home)
    assert (outcome.failure.sentence, started) == ("2 games are waiting.", [])
