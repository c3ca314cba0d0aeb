"""Tells each event of a match in a line."""

from p2pfleet.play.events import (
    Answered,
    Chatted,
    Contact,
    Event,
    Hosting,
    LinkStatus,
    Notice,
    Progress,
    RematchWishes,
    Seated,
)
from p2pfleet.play.table import Table
from p2pfleet.present import narration
from p2pfleet.present.charts import chart
from p2pfleet.present.sentences import describe_rules, rules_label
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.grids import Drawing, two_grids
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn, verdict_line
from p2pfleet.ui.plain.words import fleet_words

_REMIND_EVERY = 30  # seconds of silence between reminders


class PlainView:
    table: Table  # once seated

    def __init__(self, console: Console) -> None:
        self._console = console
        self._status: tuple[Contact, int] = (Contact.CONNECTED, 0)

    def show(self, event: Event) -> None:
        if lines := [line for line in self._lines(event) if line]:
            self._console.say(*lines)

    def grids(self) -> list[str]:
        table = self.table
        return two_grids(
            table.rules,
            Drawing(f"{table.opponent}'s waters", chart(table.knowledge(table.seat), None)),
            Drawing("Your fleet", chart(table.knowledge(table.seat.other), table.fleet)),
        )

    def _lines(self, event: Event) -> list[str]:
        match event:
            case Hosting():
                code = f"The code is {event.code}." if event.code else "It is open to anyone."
                return [
                    f"Hosting a game of {rules_label(event.rules)} rules. {code}",
                    f"On the other machine, run: {event.commands[0]}",
                    *(f"Or, from another network: {command}" for command in event.commands[1:]),
                    "Waiting for a guest.",
                ]
            case Notice(text):
                return [text]
            case Seated():
                self.table = event.table
                return self._seated(event.resumed)
            case Progress():
                return self._progress(event)
            case Answered(turn):
                return [f"Turn {turn.number}: {narration.turn_text(self.table, turn)}"]
            case LinkStatus():
                status = event.contact, event.seconds // _REMIND_EVERY
                changed, self._status = status != self._status, status
                return [narration.status_text(self.table, event)] if changed else []
            case Chatted(by, text):
                return [f'{narration.who(self.table, by)} said: "{text}"']
            case RematchWishes():
                return [narration.rematch_text(self.table, event)]
        return []

    def _seated(self, resumed: bool) -> list[str]:
        table, audit = self.table, self.table.audit
        assert audit.match
        series = f" The series stands at {narration.score_text(table)}."
        lines = [
            f"{'Resuming match' if resumed else 'Match'} {audit.match.hex()[:16]} "
            f"against {table.opponent}.{series if any(table.score.values()) else ''}",
            f"Rules: {rules_label(table.rules)}. {' '.join(describe_rules(table.rules))}",
            narration.starter_text(table),
        ]
        if table.fleet:
            lines.append(self._own_fleet())
        for turn in audit.battle.turns[-2:] if audit.battle else ():
            lines += self._lines(Answered(turn))
        return lines

    def _progress(self, progress: Progress) -> list[str]:
        table = self.table
        match progress:
            case Progress.PLACED:
                waiting = f"Waiting for {table.opponent} to place their ships."
                return [self._own_fleet(), "" if table.opponent_ready else waiting]
            case Progress.OPPONENT_READY:
                return [f"{table.opponent} is ready."]
            case Progress.TOSSED:
                return [] if table.audit.offer.first else [narration.starter_text(table)]
            case Progress.DECIDED:
                return [narration.decided_text(table)]
            case Progress.FINISHED:
                audit = table.audit
                drawn = fleets_drawn(audit) if self._console.draws else []
                return [
                    *drawn,
                    fleet_line(audit, table.seat.other),
                    verdict_line(audit),
                    f"Record: {table.record}",
                ]
        return []

    def _own_fleet(self) -> str:
        assert self.table.fleet
        return f"Your fleet: {fleet_words(self.table.rules, self.table.fleet)}."
