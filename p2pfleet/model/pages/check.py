"""Check a match: choosing files, the wait, and the pages for several matches or a tournament."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import (
    Block,
    Choices,
    Entry,
    FileChooser,
    paragraphs,
)
from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout, Page
from p2pfleet.model.pages.verdict import VerdictPage
from p2pfleet.model.saving import Saver
from p2pfleet.model.slow_work import with_progress
from p2pfleet.model.standings import tournament_table
from p2pfleet.records.checking import (
    CHECKING,
    Checked,
    CheckedTournament,
    OneMatch,
    SeveralMatches,
    check_files,
    check_named,
    check_records,
)
from p2pfleet.records.findings import tally_text, verdict_text
from p2pfleet.records.inputs import File, GivenRecord
from p2pfleet.system.progress import Tracker
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import printable

_ICONS = {Verdict.FAIR: "same", Verdict.CHEATED: "different"}
_ABOUT = (
    "Did both players tell the truth? Every match leaves a signed record, and anyone can check it. "
    "Give a record, a report, both players' copies, or a tournament's files. Nothing is kept."
)


class _CheckingPage(OwnPage):
    """Runs one check at a time in a thread, shows how far it is, and then opens what it found."""

    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator, "check a match")
        self._checking: asyncio.Task[None] | None = None

    async def run(self) -> None:
        try:
            await asyncio.Future()
        finally:
            self._stop_checking()

    def check(self, work: Callable[[Tracker], Checked]) -> None:
        self._stop_checking()
        self.busy, self.message = True, Line("")
        self._checking = self.stack.spawn(self._check(work))

    def _stop_checking(self) -> None:
        if self._checking:
            self._checking.cancel()

    async def _check(self, work: Callable[[Tracker], Checked]) -> None:
        try:
            checked = await with_progress(self.stack.front_end, CHECKING, work, self.tell)
        except Failure as failure:
            self.busy = False
            self.tell(problem(printable(str(failure))))
        else:
            self.busy, self.message = False, Line("")
            self.stack.open(self._page_for(checked), over=self)

    def _page_for(self, checked: Checked) -> Page:
        match checked:
            case OneMatch():
                return VerdictPage(self.navigator, checked)
            case SeveralMatches():
                return MatchesPage(self.navigator, checked)
            case CheckedTournament():
                return TournamentCheckPage(self.navigator, checked)

    def _opens(self, copies: Sequence[GivenRecord]) -> Callable[[], None]:
        return partial(self.check, partial(check_records, copies))


class CheckPage(_CheckingPage):
    """Asks for files to check.

    With `records` it begins by checking those, and adds their verdicts to `verdicts`.
    """

    def __init__(
        self,
        navigator: Navigator,
        records: Sequence[GivenRecord] = (),
        verdicts: list[Verdict] | None = None,
    ) -> None:
        def check_given(track: Tracker) -> Checked:
            checked = check_records(records, track)
            if verdicts is not None:
                verdicts.extend(checked.verdicts)
            return checked

        super().__init__(navigator)
        if records:
            self.check(check_given)

    def blocks(self) -> list[Block]:
        does = "the one that was last played here"
        last = Command("last", "Check the last match", partial(self._check_named, "last"), (), does)
        source: Block = (
            FileChooser(self.take_files)
            if self.stack.front_end.is_browser
            else Entry(
                "file",
                "File or match",
                self._check_named,
                "Or type the path of a file or a folder, or the start of a match id.",
                placeholder="type a path or an id, or drag a file here",
                verb="check",
            )
        )
        return [paragraphs("", [_ABOUT]), source, Choices("", [last], "check")]

    def take_files(self, files: Sequence[File]) -> None:
        while (top := self.stack.top) and top is not self:  # they may be dropped on a verdict
            self.stack.close(top)
        self.check(partial(check_files, files, self.profile.options.home))

    def _check_named(self, typed: str) -> None:
        options = self.profile.options
        self.check(partial(check_named, typed, options.home, options.player))


class MatchesPage(_CheckingPage):
    """Lists each file with its verdict. Picking one checks its match again, to show all of it."""

    prompt = "Look at one?"

    def __init__(self, navigator: Navigator, checked: SeveralMatches) -> None:
        super().__init__(navigator)
        files = [
            (match.copies, given, summary)
            for match in checked.matches
            for given, summary in zip(match.copies, match.summaries, strict=True)
        ]
        self._tally = tally_text(checked.verdicts)
        self._lines = [
            Command(
                f"file {number}",
                summary.verdict.value,
                self._opens(copies),
                does=f"{printable(PurePath(given.file).name)}: {verdict_text(summary)}",
                icon=_ICONS.get(summary.verdict, "help"),
            )
            for number, (copies, given, summary) in enumerate(files, 1)
        ]

    def blocks(self) -> list[Block]:
        return [Choices(self._tally, self._lines, "open")]


class TournamentCheckPage(_CheckingPage):
    layout = Layout.VERDICT

    def __init__(self, navigator: Navigator, checked: CheckedTournament) -> None:
        super().__init__(navigator)
        self._standings, self._records = checked.standings, checked.records
        self._saver = Saver(self, self.profile.options.home)

    def headline(self) -> Line:
        if not self._standings.findings.sound:
            return problem("These files are damaged, or do not bear each other out.")
        if not self._standings.findings.has_records:
            return Line(
                "The log is signed, and this player's records bear it out.", "good", loud=True
            )
        return Line("The log is signed, and the records bear out its results.", "good", loud=True)

    def blocks(self) -> list[Block]:
        standings, notes = self._standings, self._standings.notes(paths=False)
        headings = notes if standings.findings.sound else reversed(notes)  # which puts faults first
        return [
            paragraphs("", [f"{standings.title}. {standings.headline}", standings.signed_by]),
            tournament_table(standings, {}),
            paragraphs("", standings.tie_breaks),
            *(paragraphs(heading, notes[heading]) for heading in headings),
        ]

    def commands(self) -> list[Command]:
        page = self._saver.tournament_page(self._standings)
        does = "the verdict on each of its records"
        matches = Command("matches", "Its matches", self._opens(self._records), ("m",), does)
        return [matches, page] if self._records else [page]
