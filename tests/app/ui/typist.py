"""Plain mode in this process, with someone to type at it."""

import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import replace

from p2pfleet.play.runner import Outcome
from p2pfleet.start.invitations import parse_invitation
from p2pfleet.start.plans import TournamentPlan
from p2pfleet.ui.plain.app import PlainApp
from p2pfleet.ui.plain.console import Console
from p2pfleet_protocol.game.presets import CLASSIC, name_ships
from tests.app.model.person import options
from tests.support.programs import PATIENCE

TINY = replace(CLASSIC, rows=4, columns=4, ships=name_ships([3, 2]))


class Typist(Console):
    def __init__(self, *lines, interactive=False):
        super().__init__(interactive=interactive, draws=False)
        self.text, self._seen = "", 0
        self._lines = asyncio.Queue()
        self.type(*lines)

    def say(self, *lines):
        self.text += "\n".join(lines) + "\n"

    async def read(self):
        return await self._lines.get()

    def type(self, *lines):
        """None ends the input."""
        for line in lines:
            self._lines.put_nowait(line)

    async def expect(self, pattern):
        """Wait for this, after whatever was last waited for."""
        for _ in range(PATIENCE * 200):
            if found := re.compile(pattern).search(self.text, self._seen):
                self._seen = found.end()
                return found
            await asyncio.sleep(0.005)
        raise AssertionError(f"no {pattern!r} in:\n{self.text}")

    def sit(self, first, home, name="Ann", **more):
        """Start the program. The task that is returned gives the outcome of its last match."""

        async def run():
            await app.run()
            return replace(
                self.navigation.outcome or Outcome(None), failure=self.navigation.failure
            )

        app = PlainApp(self, options(home, name=name, **more), first)
        self.navigation = app.navigation
        return asyncio.ensure_future(run())


def skip_time(seconds):
    loop = asyncio.get_running_loop()
    time = loop.time
    loop.time = lambda: time() + seconds


@asynccontextmanager
async def organiser(home):
    """Yields Olga, who runs a tournament in plain mode, and the plan that joins it.

    Join with `timeout=PATIENCE`. She shares the test's event loop, which stands still while she
    loads the tables of look-alike letters, and on a busy machine that outlasts a join's 10 s.
    """
    olga = Typist(interactive=True)
    running = olga.sit(TournamentPlan(home / "cup", TINY, port=0), home, "Olga")
    try:
        yield olga, parse_invitation((await olga.expect("p2pfleet join .*"))[0])
    finally:
        running.cancel()
        await asyncio.wait([running])
