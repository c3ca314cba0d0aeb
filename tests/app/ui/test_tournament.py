"""A tournament in the full screen: its organiser, and a player."""

import re

import pytest

from p2pfleet.computer.levels import Level
from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.play.events import BetweenMatches, Contact, LinkStatus
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.plans import TournamentPlan
from p2pfleet_protocol.tournament.schedule import next_step
from tests.app.ui.driving import driving
from tests.app.ui.typist import Typist, organiser, skip_time
from tests.protocol.tournament.room import entered, founded, write
from tests.support.programs import PATIENCE


@pytest.mark.discovery
async def test_from_the_menu_to_a_champion_by_a_ruling(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with driving(tmp_path / "olga", name="Olga") as desk:
        await desk.choose("Run a tournament")
        await desk.reach("FormPage")
        await desk.press("enter")
        await desk.until("0 players are here")
        plan = parse_invitation(re.search(r"p2pfleet join \S+ --code \S+", desk.text)[0])
        await desk.press("s")
        await desk.until("needs at least two players")
        bo = Typist().sit(plan, tmp_path / "bo", "Bo", auto=Level.EASY, timeout=PATIENCE)
        async with driving(tmp_path / "ann", plan, name="[b]Ann", timeout=PATIENCE) as ann:
            await ann.until("Waiting for Olga's tournament to start")
            await desk.until("2 players are here")
            await desk.press("s")
            await ann.until("Round 1 of 1: you play Bo")
            await desk.until("for [b]Ann to place")
            await desk.press("r")
            await desk.reach("RulingsPage")
            await desk.press("enter")
            await desk.click_on("Award match 1 to [b]Ann")
            await desk.until("The table marks it as your ruling")
            await desk.press("y")
            await ann.until("You are the champion")
            assert ann.shows("1 [b]Ann 1 1 W*")
            await desk.until("[b]Ann is the champion")
            await ann.press("escape")
        assert (await bo).tournament.champion.name == "[b]Ann"
    assert len(list(tmp_path.glob("tournament-*/tournament.html"))) == 1


async def test_a_help_that_is_open_gives_way_to_the_next_match(home):
    async with (
        organiser(home / "olga") as (olga, plan),
        driving(home / "ann", plan, timeout=PATIENCE) as ann,
    ):
        bo = Typist()
        sitting = bo.sit(plan, home / "bo", "Bo", timeout=PATIENCE)
        await ann.until("Waiting for Olga's tournament to start")
        await bo.expect("Waiting for Olga's tournament to start")
        await ann.press("?")
        await ann.reach("HelpPage")
        olga.type("start")
        await ann.reach("PlacingPage")
        bo.type(None)
        await sitting


async def test_in_plain_mode_an_idle_script_is_heard_until_it_says_that_it_is_back(home):
    async with organiser(home / "olga") as (_, plan):
        bo = Typist()
        sitting = bo.sit(plan, home / "bo", "Bo", timeout=PATIENCE)
        await bo.expect("Waiting for Olga's tournament to start")
        wait = bo.navigation.sitting.waiting
        status = LinkStatus(Contact.CONNECTED)
        idle = BetweenMatches(wait.standings.tournament, wait.player, (), status, idle=True)
        bo.navigation.sitting.show(idle)
        await bo.expect("Type back to be paired again")
        bo.type("A1", "I am back")
        await bo.expect("(?s)Type back to be paired again.*Waiting for Olga's tournament to start")
        bo.navigation.quit()
        await sitting


async def test_a_table_that_does_not_fit_turns_its_pages_and_keeps_its_key_in_view(home):
    tournament = founded()
    for number in range(64):
        write(tournament, entered(f"Player {number:02} of a long name"))
    write(tournament, next_step(tournament, tournament.players))

    class Crowded(OrganiserPage):
        async def gather(self, _machine, _network):
            self.model.table = TournamentStandings(tournament)

    async with driving(home, lambda stack: Crowded(stack, TournamentPlan(home)), (120, 40)) as desk:
        await desk.until("Round 1 of 7")
        seen = set()
        for _ in range(12):  # three would do, but real time passes too, and may skip a page
            if len(seen) == 64:
                break
            beside = [line.partition("│")[2] for line in desk.text.splitlines()]
            seen |= set(re.findall(r"(?m)^ 1 +Player (\d\d)", "\n".join(beside)))
            assert desk.shows("(?) playing")
            skip_time(8)
            desk.app.screen.draw()
            await desk.pilot.pause()
        assert len(seen) == 64
