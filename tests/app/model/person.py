"""Someone who uses the model's pages directly, with no front end."""

import asyncio
import time
from contextlib import asynccontextmanager
from ipaddress import ip_address

from p2pfleet.model.blocks import Entry, Fields
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.match.aim import Aim
from p2pfleet.model.navigation import Navigation
from p2pfleet.model.page import every_command
from p2pfleet.model.pages.battle import BattlePage
from p2pfleet.model.pages.sitting import LobbyPage
from p2pfleet.play.events import Seated
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.plans import HostPlan, Options
from p2pfleet.ui.browser.services import MachineServices
from tests.support.duel import GUEST, HOST, SMALL
from tests.support.programs import PATIENCE
from tests.support.states import state_of

FLEET = "A1 across, C1 across"  # under the SMALL rules


def options(home, **more):
    return Options(home, bind=ip_address("127.0.0.1"), **{"name": "Red", **more})


async def until(condition, shown=lambda: ""):
    """Wait until the condition holds. `shown` gives what to report if it never does."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up at {shown()}"
        await asyncio.sleep(0.005)


class AtNavigation:
    """Short ways to reach what a navigation holds, for the drivers of every front end."""

    navigation: Navigation

    @property
    def page(self):
        return self.navigation.top

    @property
    def sitting(self):
        return self.navigation.sitting

    @property
    def match(self):
        return self.sitting.match

    @property
    def state(self):
        return self.match.state

    @property
    def player(self):
        return self.sitting.grid_player

    @property
    def log(self):
        return [line.text for line in self.sitting.narrator.log]

    @property
    def invitation(self):
        """The plan that joins this host."""
        return parse_invitation(self.sitting.hosting.commands[0])

    async def our_turn(self):
        """Wait for it. Returns False if the match is decided instead."""
        await self.until(
            lambda: self.sitting.match and (self.player.our_turn or self.match.decided)
        )
        return self.player.our_turn


class Person(AtNavigation):
    def __init__(self, options, first):
        self.alerts = []
        front_end = FrontEnd(
            MachineServices(),
            changed=lambda: None,
            alert=lambda: self.alerts.append(True),
            settings={"effects": ""},
        )
        self.navigation = Navigation(options, front_end, first)

    @property
    def commands(self):
        return {command.id: command for command in every_command(self.page)}

    @property
    def fields(self):
        return self._block(Fields).fields

    def press(self, id, *, answer=None):
        """`answer` is for the question that the command must then ask."""
        self.navigation.press(self.page, self.commands[id])
        if answer is not None:
            assert self.navigation.asking
            self.navigation.answer(answer)

    def fill(self, **values):
        for id, value in values.items():
            self._block(Fields).put(id, value)

    def enter(self, id, text):
        entry = next(one for one in self.page.blocks() if isinstance(one, Entry) and one.id == id)
        assert entry.shown
        self.navigation.attempt(self.page, lambda: entry.submit(text))

    def type(self, keys):
        """Type at the battle's grid. A new line is Enter."""
        moves = {"\n": Aim.enter, " ": Aim.space, "+": Aim.guess}
        for key in keys:
            self.page.steer(moves.get(key, lambda aim, key=key: aim.type(key)))

    async def fire(self, salvo):
        assert await self.our_turn()
        turns = len(self.state.audit.turns)
        self.type(f"{salvo}\n")
        await self.until(lambda: len(self.state.audit.turns) > turns)

    async def until(self, condition):
        def holds():
            if self.navigation.ended.done():
                self.navigation.ended.result()  # so that a crash is reported as itself
            return condition()

        await until(holds, lambda: f"{self.page}: {self.page.message.text}")

    async def reach(self, kind):
        await self.until(lambda: isinstance(self.page, kind) and not self.page.busy)
        return self.page

    async def is_told(self, words):
        """Wait until the page's message, or the sitting's log, holds these words."""

        def told():
            lines = [self.page.message.text, *(self.log if self.sitting else ())]
            return any(words in line for line in lines)

        await self.until(told)

    def _block(self, kind):
        return next(one for one in self.page.blocks() if isinstance(one, kind))


@asynccontextmanager
async def at(home, first=None, **more):
    """Yields a person at the program, who quits at the end."""
    person = Person(options(home, **more), first)
    person.navigation.open_first_page()
    try:
        yield person
    finally:
        person.navigation.quit()
        await person.navigation.wait_until_ended()


@asynccontextmanager
async def two_machines(home, plan=None):
    """Yields Red, who hosts and has the first turn, and Blue, once their battle has begun."""
    async with at(home / "red", plan or HostPlan(SMALL, HOST, None, 0), fleet=FLEET) as red:
        await red.reach(LobbyPage)
        async with at(home / "blue", red.invitation, name="Blue", fleet=FLEET) as blue:
            await asyncio.gather(red.our_turn(), blue.reach(BattlePage))
            await blue.until(lambda: blue.state.audit.battle)
            yield red, blue


@asynccontextmanager
async def seated_at(home, match, **fields):
    """Yields the host of a match that no runner plays on."""
    async with at(home, HostPlan(SMALL, GUEST, None, 0)) as red:
        await red.reach(LobbyPage)
        red.sitting.show(Seated(state_of(HOST, match, **fields), resumed=True))
        yield red
