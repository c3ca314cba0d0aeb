"""The organiser's page, over a simulated network, so that minutes pass in no time."""

import asyncio
from random import Random

from p2pfleet.model.blocks import Banner
from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.model.pages.setup import TournamentForm
from p2pfleet.model.pages.watch import WatchPage
from tests.app.model.person import Person, at, options
from tests.app.simulation.network import Air, simulate
from tests.app.simulation.party import Entering, Host


async def until(condition):
    while not condition():
        await asyncio.sleep(0.1)


def at_the_desk(home, size, scene, idle=False, **plan):
    """Give `scene` the organiser, their page and the players, once the first round has begun."""

    async def run():
        host = Host(air := Air(Random(1)), home, players=size, **plan)

        class SimulatedPage(OrganiserPage):
            async def gather(self, _machine, _network):
                await super().gather(host.machine, host.card)

        olga = Person(options(home, name="Olga"), lambda stack: SimulatedPage(stack, host.plan))
        olga.navigation.open_first_page()
        page, players = olga.page, [Entering(air, home, number) for number in range(size)]
        if idle:
            players[0].walk_off()
        tasks = [asyncio.ensure_future(player.attend(host)) for player in players]
        try:
            await until(page.matches)
            await scene(olga, page, players)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait([*tasks, *(player.program for player in players)])
            await olga.navigation.stop_work()

    simulate(run(), limit=2000)


def test_the_countdown_is_shown_held_let_run_and_skipped(tmp_path):
    async def scene(olga, page, players):
        assert not olga.commands["hold"].offered
        await until(lambda: not page.model.tournament.under_way())
        players[3].card.air.cut.add(players[3].card.ip)
        await until(page.headline)
        await asyncio.sleep(30.5)
        assert page.headline().text == "Waiting 1:30 more for honest 3, who could still come first."
        assert (page.matches(), page.notices()[0]) == ([], Banner("1:30"))
        olga.press("hold")
        await asyncio.sleep(300)
        assert page.headline().text == "The organiser holds the countdown for honest 3 at 1:30."
        assert olga.commands["hold"].label == "Run on"
        olga.press("hold")
        await asyncio.sleep(10.5)
        assert page.notices()[0] == Banner("1:20")
        olga.press("skip", answer=True)
        await asyncio.sleep(1)
        assert len(page.model.tournament.rounds) == 2

    at_the_desk(tmp_path, 4, scene, rounds=2)


def test_the_room_sees_the_clock_and_who_holds_it_up(tmp_path):
    async def scene(_olga, page, _players):
        await asyncio.sleep(20.2)
        assert page.headline().text == "The round is waiting for honest 0."
        assert list(page.captions().values()) == ["0:40 for honest 0 to place"]

    at_the_desk(tmp_path, 2, scene, idle=True)


def test_the_organiser_is_told_when_time_stands_still(tmp_path):
    async def scene(_olga, page, players):
        players[0].host.card.isolated = True
        await asyncio.sleep(200)
        assert "time stands still" in page.headline().text

    at_the_desk(tmp_path, 2, scene)


def test_an_enlarged_match_gives_way_to_the_champion_and_one_escape_does_not_quit(tmp_path):
    async def scene(olga, page, _players):
        olga.navigation.press(page, page.enlarge_command(page.matches()[0], 1))
        assert isinstance(olga.page, WatchPage)
        await until(lambda: page.model.over)
        await asyncio.sleep(2)
        assert (olga.page, Banner("honest 1") in page.notices()) == (page, True)
        olga.press("leave", answer=False)
        assert not olga.navigation.ended.done()

    at_the_desk(tmp_path, 2, scene)


def test_a_ruling_that_is_confirmed_after_the_last_match_has_ended_is_carried_out(tmp_path):
    async def scene(olga, page, players):
        olga.press("rulings")
        olga.press("subject 1")
        olga.press(f"award {players[0].state.seat}")
        await until(lambda: page.model.over)
        await asyncio.sleep(60)
        olga.navigation.answer(True)
        assert Banner("honest 0") in page.notices()

    at_the_desk(tmp_path, 2, scene)


def test_a_ruling_that_cannot_be_made_is_refused_before_its_question_is_asked(tmp_path):
    async def scene(olga, page, _players):
        await until(lambda: page.model.presence.idle)
        (idler,) = page.model.presence.idle
        replay = page.rulings.replay(page.rulings.latest_match_of(idler))
        olga.navigation.press(page, replay)
        assert olga.navigation.asking is None
        assert page.message.text == "honest 0 counts as away. Wait until they are back."

    at_the_desk(tmp_path, 4, scene, idle=True)


async def test_the_form_estimates_the_length_from_the_rules_the_clock_and_the_players(home):
    async with at(home, TournamentForm) as olga:
        assert olga.page.explain("").text.startswith("For 6 players that is 5 rounds: about 50 min")
        olga.fill(players=8, preset="quick", clock=10)
        assert "For 8 players that is 4 rounds" in olga.page.explain("clock").text
        olga.fill(grid="nonsense")
        assert olga.page.explain("").tone == "bad"
