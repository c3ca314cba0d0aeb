"""Many matches at a glance, with a table beside them: what a projector shows a room."""

import asyncio
from contextlib import suppress
from functools import partial

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, Row, Table, paragraphs
from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.watch import WatchPage
from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import players_text, state_text
from p2pfleet.net.lan import Lan
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Show, Watched, WatchEvent
from p2pfleet.records.standings import Division
from p2pfleet.store.folder import Store
from p2pfleet.system.awake import staying_awake
from p2pfleet.wording import counted, rules_label

_DRAW_EVERY = 0.2  # seconds, however many matches move
_DRAW_AT_LEAST_EVERY = 0.8  # seconds more, since clocks run and matches leave without any event


class HallPage(OwnPage):
    """A page that shows many matches at once.

    `blocks` stand beside the matches, and `notices` take their place while there are none.
    `on_event` gets every event of every match, for a front end that tells them one by one.
    """

    layout = Layout.HALL
    live = True
    enlarged_gives_way = False  # an enlarged match closes once it has left the view

    def __init__(self, navigator: Navigator, title: str) -> None:
        super().__init__(navigator, title)
        self.on_event: Show = lambda watched, event: None
        self._enlarged: WatchPage | None = None
        self._moved = asyncio.Event()

    async def run(self) -> None:
        options = self.profile.options
        drawing = self.stack.spawn(self._keep_drawing())
        try:
            with staying_awake():  # nobody touches a projector's keys
                await self.gather(Machine(Store(options.home)), Lan(options.bind))
        except Failure as failure:
            drawing.cancel()
            self.navigator.fail(failure)
        except asyncio.CancelledError:
            drawing.cancel()
            raise
        if not self.stack.front_end.has_screen and self in self.stack.pages:
            self.navigator.finish()

    async def gather(self, machine: Machine, network: Lan) -> None:
        """Follow the matches for as long as there may be any. Raises `Failure`."""
        raise NotImplementedError

    def matches(self) -> list[Watched]:
        """Return the matches that are in view now."""
        raise NotImplementedError

    def captions(self) -> dict[Watched, str]:
        """Return the matches that are in view now, each with a few words on where it stands."""
        return {watched: state_text(watched) for watched in self.matches()}

    def notices(self) -> list[Block]:
        return []

    def news(self) -> list[Line]:
        """Return the latest few lines of what has happened."""
        return []

    def latest_of_series(self, watched: Watched) -> Watched:
        """Return the match that should be shown in place of this one, such as its rematch."""
        return watched

    def enlarge_command(self, watched: Watched, number: int) -> Command:
        """Return the command that shows one match on a page of its own. `number` is from 1."""
        id, label = f"match {(watched.audit.match or b'').hex()}", players_text(watched.audit)
        enlarge = partial(self._enlarge, watched)
        return Command(id, label, enlarge, (str(number),), state_text(watched))

    def back(self) -> Command:
        return Command("leave", "Leave", super().back().run, ("escape", "q"))

    def take_event(self, watched: Watched, event: WatchEvent) -> None:
        """Take an event from a watched match, and redraw that match if it is enlarged."""
        self.on_event(watched, event)
        self._moved.set()
        if (enlarged := self._enlarged) and enlarged in self.stack.pages:
            if (latest := self.latest_of_series(enlarged.watched)) is not enlarged.watched:
                self._enlarge(latest)
            elif watched is latest:
                self.stack.changed()

    def _enlarge(self, watched: Watched) -> None:
        self._enlarged = WatchPage(self.stack, watched)
        self.stack.open(self._enlarged, over=self)

    async def _keep_drawing(self) -> None:
        while self in self.stack.pages:
            with suppress(TimeoutError):
                async with asyncio.timeout(_DRAW_AT_LEAST_EVERY):
                    await self._moved.wait()
            await asyncio.sleep(_DRAW_EVERY)
            self._moved.clear()
            enlarged = self._enlarged if self.enlarged_gives_way else None
            if enlarged and enlarged.watched not in self.matches():
                self.stack.close(enlarged)
            self.stack.changed()


class ProjectorPage(HallPage):
    """Every match on the network that allows watchers, with the standings."""

    def __init__(self, navigator: Navigator, projector: Projector | None = None) -> None:
        super().__init__(navigator, "watch")
        self.projector = projector or Projector(self.profile.options.home)
        self.projector.on_event, self.projector.on_change = self.take_event, navigator.changed

    async def gather(self, machine: Machine, network: Lan) -> None:
        await self.projector.run(machine, network)

    def matches(self) -> list[Watched]:
        return self.projector.in_view(asyncio.get_running_loop().time())

    def latest_of_series(self, watched: Watched) -> Watched:
        return self.projector.latest_of_series(watched)

    def badges(self) -> list[Line]:
        playing = sum(not one.audit.over for one in self.matches())
        return [Line(f"{counted(playing, 'match', 'matches')} in play", "good")]

    def notices(self) -> list[Block]:
        how = "To be seen here, host with watchers allowed:", "p2pfleet host --watchers"
        return [
            paragraphs("", [Line("There is no match to watch yet.")]),
            paragraphs("", map(Line, how)),
        ]

    def blocks(self) -> list[Block]:
        standings, uncounted = self.projector.standings, self.projector.standings.uncounted
        counting = Line(f"Still counting {uncounted}…" if uncounted else "", "accent")
        return [
            paragraphs("", [problem(self.projector.warning), counting]),
            *(block for division in standings.divisions for block in _brief_standings(division)),
            paragraphs("Yet to meet", map(Line, self.projector.yet_to_meet)),
        ]


def _brief_standings(division: Division) -> list[Block]:
    """Return one division's table, narrow enough to stand beside the matches, and its cheats."""
    players = division.table.players
    columns, *cells = [
        (place, name, won, lost) for place, name, _, won, lost, *_ in division.rows()
    ]
    rows = [Row(its, loud=division.leads(line)) for line, its in zip(players, cells, strict=True)]
    heading = f"Standings: {rules_label(division.rules)}" if division.rules else "Standings"
    cheats = ", ".join(line.name for line in players if line.forfeits)
    return [
        Table(heading, columns, rows, name_column=1),
        paragraphs("", [problem(f"Cheated: {cheats}")] if cheats else []),
    ]
