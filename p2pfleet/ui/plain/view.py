"""Tells each event of a match in a line."""

from p2pfleet.app import narration
from p2pfleet.app.charts import chart
from p2pfleet.app.sentences import describe_rules, rules_label
from p2pfleet.player import (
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
    Table,
)
from p2pfleet.ui.plain.console import Console
from p2pfleet.ui.plain.grids import Drawing, two_grids
from p2pfleet.ui.plain.verdicts import fleet_line, fleets_drawn, verdict_line
from p2pfleet.ui.plain.words import fleet_words
from protocol.fairplay.verdict import Audit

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

    def _seated(self, resumed: bool) -> list[str]:
        table, referee = self.table, self.table.referee
        assert referee.chain.match
        series = f" The series stands at {narration.score_text(table)}."
        lines = [
            f"{'Resuming match' if resumed else 'Match'} {referee.chain.match.hex()[:16]} "
            f"against {table.opponent}.{series if any(table.score.values()) else ''}",
            f"Rules: {rules_label(table.rules)}. {' '.join(describe_rules(table.rules))}",
            narration.starter_text(table),
        ]
        if table.fleet:
            lines.append(self._own_fleet())
        for turn in referee.battle.turns[-2:] if referee.battle else ():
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
                return [] if table.referee.offer.first else [narration.starter_text(table)]
            case Progress.FIRED | Progress.RESIGNING:
                return []
            case Progress.DECIDED:
                return [narration.decided_text(table)]
            case Progress.FINISHED:
                found = Audit(table.referee)
                drawn = fleets_drawn(found) if self._console.draws else []
                return [
                    *drawn,
                    fleet_line(found, table.seat.other),
                    verdict_line(found),
                    f"Record: {table.record}",
                ]

    def _own_fleet(self) -> str:
        assert self.table.fleet
        return f"Your fleet: {fleet_words(self.table.rules, self.table.fleet)}."
