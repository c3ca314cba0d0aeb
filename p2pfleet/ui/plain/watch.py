"""Watching in lines: one match move by move, or the results of them all."""

from p2pfleet.model.watching import Projector, link_text, players_text, result_text, starter_text
from p2pfleet.play.events import Answered, Event, LinkStatus, Notice, Progress
from p2pfleet.play.watching import Watched, WatchEvent
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.standings import standings_lines
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn, heading, verdict_line
from p2pfleet.wording import describe_rules, turn_sentence
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.session.effects import Began


class Commentator:
    def __init__(self, console: Console) -> None:
        self.watched: Watched | None = None
        self._console = console

    def show(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._console.say(event.text)

    def tell(self, watched: Watched, event: WatchEvent) -> None:
        self.watched, audit, say = watched, watched.audit, self._console.say
        match event:
            case Began(resumed=True):
                say("The host has taken back a move that its opponent never answered.")
            case Began():
                clock = [f"Each turn has {audit.clock} s."] if audit.clock else []
                say(heading(audit), " ".join([*describe_rules(audit.rules), *clock]))
            case Progress.TOSSED:
                say("Both fleets are proved legal.", starter_text(audit))
            case Answered(turn):
                say(f"Turn {turn.number}: {turn_sentence(audit.rules, turn, audit.name(turn.by))}")
            case Progress.FINISHED:
                drawn = fleets_drawn(audit) if self._console.draws else []
                say(*drawn, *(fleet_line(audit, seat) for seat in Seat), verdict_line(audit))
            case LinkStatus():
                say(link_text(watched))


class Scorekeeper:
    def __init__(self, console: Console, party: Projector) -> None:
        self._console, self._party = console, party

    def tell(self, watched: Watched, event: WatchEvent) -> None:
        self._party.note(watched)
        audit, say = watched.audit, self._console.say
        if event == Began(resumed=False):
            say(f"Watching {heading(audit)}")
        elif event is Progress.FINISHED:
            say(result_text(audit), "", *self.standings(), "")
        elif isinstance(event, LinkStatus) and not audit.over:
            say(f"{players_text(audit)}: {link_text(watched)}")

    def standings(self) -> list[str]:
        return standings_lines(self._party.tournament(), draws=self._console.draws)
