"""A tournament with phones in this process, and guests who play on pages with no browser."""

import asyncio
from contextlib import asynccontextmanager

from p2pfleet.model.pages.organiser import OrganiserPage
from p2pfleet.start.plans import TournamentPlan
from tests.app.model.person import at
from tests.app.ui.browser.driving import FLEET_SQUARES, RULES, STARTS
from tests.app.ui.browser.tab import Tab

MISSES = ["E1", "E2", "E3", "E4", "E5", "D1", "D2"]  # of a fleet at STARTS


class Party:
    def __init__(self, http, person):
        self.http, self.person, self.model = http, person, person.page.model
        self.room, self.tournament = self.model.phones.room, self.model.tournament

    async def scan(self, http=None):
        """Return a page that has opened the projector's code."""
        return await (await Tab(http or self.http, self.room.invitation).open()).until("Your name")

    async def enter(self, name, http=None):
        tab = await self.scan(http)
        await give_name(tab, name)
        return await tab.until(f"as {name}.")

    async def started(self, *names, http=None):
        """Enter these guests and start. Returns their pages by name."""
        tabs = {name: await self.enter(name, http) for name in names}
        await self.person.until(lambda: len(self.model.presence.present) >= len(names))
        self.person.press("start")
        return tabs

    def pairs(self, tabs):
        """Return the pages of each match under way, the host's first."""
        pairings = self.tournament.under_way()
        return [[tabs[player.name] for player in one.players.values()] for one in pairings]

    async def new_code(self, name):
        """Show a code for that seat, and return its address."""
        self.person.press("new code")
        self.person.press(
            next(id for id, one in self.person.commands.items() if one.label == name), answer=True
        )
        return self.person.page.blocks()[0].address


@asynccontextmanager
async def party(http, home, rules=RULES, *, phones=True, clock=600, **more):
    """Yields Olga's tournament, which is kept in the folder `cup` beside her data folder."""
    plan = TournamentPlan(home.parent / "cup", rules, clock, port=0, phones=phones, **more)
    async with at(home, plan, name="Olga") as person:
        await person.reach(OrganiserPage)
        await person.until(lambda: person.page.model.table)
        yield Party(http, person)


async def give_name(tab, name):
    await tab.wish("input:name", text=name)


def has_turn(tab):
    return any(board["active"] for board in tab.scene["boards"])


async def in_battle(one, other, starts=(STARTS, STARTS)):
    """Place both fleets, and return the two pages, with the one that fires first in front."""
    await one.place(*starts[0])
    await other.place(*starts[1])
    waits = [asyncio.ensure_future(tab.has_turn()) for tab in (one, other)]
    done, waiting = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    for wait in waiting:
        wait.cancel()
    done.pop().result()
    for tab in one, other:
        await tab.at("battle")
    return (one, other) if has_turn(one) else (other, one)


async def first_wins(first, second):
    """Play a battle out, from the start."""
    for hit, miss in zip(FLEET_SQUARES, MISSES, strict=False):
        await first.fire(hit)
        if hit != FLEET_SQUARES[-1]:
            await second.fire(miss)


def own_ships(tab):
    return sorted(name for name, mark in tab.board("")["chart"].items() if mark == "ship")
