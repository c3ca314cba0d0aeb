"""A tournament's phone has no history, so it downloads its own matches from this page."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from p2pfleet.model.blocks import Block, Choices, paragraphs
from p2pfleet.model.command import Command, Prominence
from p2pfleet.model.lines import Line
from p2pfleet.model.match.waiting import Wait
from p2pfleet.model.page import Page, PageStack
from p2pfleet.model.saving import Saver
from p2pfleet.records.tournament import pairing_text
from p2pfleet.store.folder import Store
from p2pfleet.store.records import read_record
from p2pfleet.store.tournament_copies import PlayerCopy
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.tournament.state import Pairing


def _evidence_at(path: Path) -> tuple[Audit, list[bytes]]:
    return audit(record := read_record(path)), [record]


class OwnMatchesPage(Page):
    """Reports wait for the end, since their work would stall the pages of those who still play."""

    def __init__(self, stack: PageStack, home: Path) -> None:
        super().__init__(stack, "your matches")
        self._home, self._saver = home, Saver(self, home)
        self._lines: list[Command] = []
        self._over = False

    def open_command(self, wait: Wait) -> Command:
        def open_page() -> None:
            tournament, self._over = wait.standings.tournament, wait.over
            copy = PlayerCopy.of(Store(self._home), tournament.id, wait.player.key)
            kept = {one: copy.record_path(one.id) for one in tournament.pairings}
            self._lines = [self._line(one, path) for one, path in kept.items() if path.exists()]
            self.stack.open(self)

        does = "download the records of your matches"
        prominence = Prominence.BUTTON if wait.over else Prominence.TOOL
        return Command("matches", "Your matches", open_page, (), does, prominence, icon="download")

    def blocks(self) -> list[Block]:
        if not self._lines:
            return [paragraphs("", ["You have not played a match yet."])]
        later = "" if self._over else "Each has a report too, once the tournament is over."
        return [Choices("Download a record", self._lines), paragraphs("", [Line(later)])]

    def _line(self, pairing: Pairing, path: Path) -> Command:
        evidence, number = partial(_evidence_at, path), pairing.number + 1
        report = replace(
            self._saver.report(evidence), id=f"report {number}", label="Report", keys=()
        )
        return replace(
            self._saver.record(evidence),
            id=f"record {number}",
            label=f"Match {number}",
            keys=(),
            does=pairing_text(pairing),
            beside=report if self._over else None,
        )
