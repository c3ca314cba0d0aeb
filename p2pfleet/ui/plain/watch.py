"""Watching in lines: one match move by move, or the results of them all."""

from p2pfleet.model.projector import Projector
from p2pfleet.model.watching import WatchModel, event_lines, link_text, outcome_text, players_text
from p2pfleet.play.events import LinkStatus
from p2pfleet.play.watching import Watched, WatchEvent
from p2pfleet.records.findings import heading
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.standings import standings_lines
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn, verdict_line
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.session.effects import Began, Progress


class PlainWatcher:
    def __init__(self, console: Console, model: WatchModel) -> None:
        self._console = console
        model.on_event, model.on_change = self._tell, lambda: console.tell(model.notice)

    def _tell(self, watched: Watched, event: WatchEvent) -> None:
        audit, console = watched.audit, self._console
        for line in event_lines(watched, event):
            console.tell(line)
        if event is Progress.FINISHED:
            drawn = fleets_drawn(audit) if console.draws else []
            console.say(*drawn, *(fleet_line(audit, seat) for seat in Seat), verdict_line(audit))


class PlainProjector:
    """Tells each result, and the standings whenever a result or a count has changed them."""

    def __init__(self, console: Console, projector: Projector) -> None:
        self._console, self._projector = console, projector
        self._told, self._warning = self._decided(), ""
        projector.on_event, projector.on_change = self._tell, self._changed

    def _tell(self, watched: Watched, event: WatchEvent) -> None:
        audit, say = watched.audit, self._console.say
        if event == Began(resumed=False):
            say(f"Watching {heading(audit)}")
        elif event is Progress.FINISHED:
            say(outcome_text(audit))
        elif isinstance(event, LinkStatus) and not audit.over:
            say(f"{players_text(audit)}: {link_text(watched)}")

    def _changed(self) -> None:
        if (warning := self._projector.warning) != self._warning:
            self._warning = warning
            self._console.say(warning or "Every record is saved now.")
        standings, before, self._told = self._projector.standings, self._told, self._decided()
        if before != self._told:
            self._console.say("", *standings_lines(standings, draws=self._console.draws), "")

    def _decided(self) -> object:
        standings = self._projector.standings
        lines = (line for division in standings.divisions for line in division.table.players)
        scores = {(line.player, line.won, line.lost) for line in lines if line.played}
        return "counting" if standings.uncounted else scores
