"""The commands that hand the player a file: a record, a report or a tournament's page.

A browser downloads the file. A terminal writes it in the current folder, and says where.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.model.command import Command, Prominence, Refused
from p2pfleet.model.front_end import FrontEnd
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.page import Page
from p2pfleet.model.slow_work import with_progress
from p2pfleet.records.checking import OneMatch
from p2pfleet.records.copies import parting_records
from p2pfleet.records.inputs import File
from p2pfleet.records.outputs import match_stem, save_here
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.store.records import SUFFIX
from p2pfleet.system.background import in_background
from p2pfleet.system.progress import Tracker
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.names import printable

Evidence = Callable[[], tuple[Audit, Sequence[bytes]]]
"""Returns a match's audit and the records that its verdict rests on, the one that counts first.
It may be slow, and may raise `Failure`."""
Maker = Callable[[Tracker], File]
Waiter = Callable[[FrontEnd, str, Maker], Awaitable[File]]

# A phone is told this in place of the cause, which would name a path of another's machine.
_NO_FILE = "That file could not be made. Ask whoever runs p2pfleet for it."


def evidence_in(match: Audit | OneMatch) -> Evidence:
    if isinstance(match, Audit):
        return lambda: (match, [record_in(match)])
    return lambda: (match.audit, parting_records(match.copies, match.judged))


class Saver:
    """Gives a page its commands for files, and makes one file at a time.

    The page's message says how that goes, unless `tell` is given for the news and `wait` for
    showing the progress.
    """

    def __init__(
        self,
        page: Page,
        home: Path,
        tell: Callable[[Line], None] | None = None,
        wait: Waiter | None = None,
    ) -> None:
        self._page, self._stack, self._home, self._tell = page, page.stack, home, tell or page.tell
        self._wait = wait or partial(with_progress, show=page.tell)
        self._downloads = page.stack.front_end.is_browser
        self._working = False
        self.written: dict[File, Path] = {}  # so that asking twice makes no second copy

    def record(self, evidence: Evidence, prominence: Prominence = Prominence.TOOL) -> Command:
        def make(track: Tracker) -> File:
            audit, records = evidence()
            return File(match_stem(audit) + SUFFIX, records[0])

        return Command(
            "record",
            "Download the record" if self._downloads else "Save the record",
            partial(self._begin, make, "Saving the record", "The record is in {}"),
            keys=("d",),
            does="the signed moves, which anyone can check",
            prominence=prominence,
            icon="download",
        )

    def report(self, evidence: Evidence, prominence: Prominence = Prominence.TOOL) -> Command:
        def make(track: Tracker) -> File:
            audit, records = evidence()
            page = self._stack.front_end.services.report_page(audit, self._home, records, track)
            return File(f"{match_stem(audit)}.html", page.encode())

        return Command(
            "report",
            "Download a report" if self._downloads else "Save a report",
            partial(self._begin, make, "Writing the report", "The report is in {}"),
            keys=("p",),
            does="the match as a page to share",
            prominence=prominence,
            icon="download",
        )

    def tournament_page(self, standings: TournamentStandings) -> Command:
        def make(track: Tracker) -> File:
            page = self._stack.front_end.services.tournament_page(standings)
            return File("tournament.html", page.encode())

        return Command(
            "page",
            "Download the table" if self._downloads else "Save the table",
            partial(self._begin, make, "Writing the page", "The page is in {}"),
            keys=("p",),
            does="the table and the results as a page to share",
            icon="download",
        )

    def _begin(self, make: Maker, doing: str, saved: str) -> None:
        if self._working:
            raise Refused("One file is still being made. Ask again when it is done.")
        self._working = self._page.busy = True
        self._tell(Line(f"{doing}…"))
        self._stack.spawn(self._hand_over(make, doing, saved))  # it goes on even if the page closes

    async def _hand_over(self, make: Maker, doing: str, saved: str) -> None:
        try:
            file = await self._wait(self._stack.front_end, doing, make)
            if self._downloads:
                # However often a page asks without fetching, only one copy waits.
                others = [one for one in self._stack.downloads if one.name != file.name]
                self._stack.downloads = [*others, file]
                told = f"Look for {file.name} among your downloads."
            else:
                if not (file in self.written and self.written[file].exists()):
                    self.written[file] = await in_background(partial(save_here, file, self._home))
                told = saved.format(self.written[file])
        except Failure as failure:
            self._tell(problem(_NO_FILE if self._stack.front_end.is_phone else failure))
        else:
            self._tell(Line(printable(told), "accent"))
        finally:
            self._working = self._page.busy = False
            self._stack.changed()
