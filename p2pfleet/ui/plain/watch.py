"""Watching in lines: one match move by move, or the results of them all."""

from p2pfleet.model.navigation import Navigation
from p2pfleet.model.page import Page
from p2pfleet.model.pages.hall import ProjectorPage
from p2pfleet.model.pages.watch import FollowPage
from p2pfleet.model.watching import event_lines, link_text, outcome_text, players_text
from p2pfleet.play.events import LinkStatus
from p2pfleet.play.watching import Watched, WatchEvent
from p2pfleet.records.findings import heading, verdict_line
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.reader import press
from p2pfleet.ui.plain.standings import standings_lines
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.session.effects import Began, Progress


async def _offer_to_stop(console: Console, navigation: Navigation, page: Page, doing: str) -> None:
    """Tell a watcher how to stop. If they came from the menu, go back there at their Enter."""
    if not navigation.has_menu:
        console.say(f"{doing} Ctrl-C stops.")
    elif await console.ask(f"{doing} Enter stops.") is None:
        navigation.quit()
    else:
        await press(console, page, page.back())


class PlainWatcher:
    """Tells one host's matches move by move."""

    def __init__(self, console: Console, navigation: Navigation, page: FollowPage) -> None:
        self._console, self._navigation, self._page = console, navigation, page
        self._model = page.model
        self._notice = page.model.notice
        page.on_event = self._tell

    def changed(self) -> None:
        if self._model.notice is not self._notice and self._model.watched is None:
            self._notice = self._model.notice
            self._console.tell(self._notice)

    async def listen(self) -> None:
        if self._console.interactive:
            await _offer_to_stop(self._console, self._navigation, self._page, "Watching.")

    def _tell(self, watched: Watched, event: WatchEvent) -> None:
        audit, console = watched.audit, self._console
        for line in event_lines(watched, event):
            console.tell(line)
        if event is Progress.FINISHED:
            drawn = fleets_drawn(audit) if console.draws else []
            console.say(*drawn, *(fleet_line(audit, seat) for seat in Seat), verdict_line(audit))


class PlainProjector:
    """Tells each result, and the standings whenever a result or a count has changed them."""

    def __init__(self, console: Console, navigation: Navigation, page: ProjectorPage) -> None:
        self._console, self._navigation, self._page = console, navigation, page
        self._projector = page.projector
        self._told, self._warning = self._decided(), ""
        page.on_event = self._tell

    async def listen(self) -> None:
        doing = "Watching every match that allows it."
        await _offer_to_stop(self._console, self._navigation, self._page, doing)

    def _tell(self, watched: Watched, event: WatchEvent) -> None:
        audit, say = watched.audit, self._console.say
        if event == Began(resumed=False):
            say(f"Watching {heading(audit)}")
        elif event is Progress.FINISHED:
            say(outcome_text(audit))
        elif isinstance(event, LinkStatus) and not audit.over:
            say(f"{players_text(audit)}: {link_text(watched)}")

    def changed(self) -> None:
        if (warning := self._projector.warning) != self._warning:
            self._warning = warning
            self._console.say(warning or "Every record is saved now.")
        standings, before, self._told = self._projector.standings, self._told, self._decided()
        if before != self._told:
            self._console.say("", *standings_lines(standings, draws=self._console.draws), "")

    def _decided(self) -> object:
        """Return a value that changes whenever the standings are worth telling again."""
        standings = self._projector.standings
        lines = (line for division in standings.divisions for line in division.table.players)
        scores = {(line.player, line.won, line.lost) for line in lines if line.played}
        return "counting" if standings.uncounted else scores
