"""Check a match: choosing files, the wait, and the pages for several matches or a tournament."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import PurePath
from threading import Event

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import (
    Block,
    Choices,
    Entry,
    FileChooser,
    ProgressBar,
    paragraphs,
)
from p2pfleet.model.command import Command
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout, Page
from p2pfleet.model.pages.verdict import VerdictPage
from p2pfleet.model.saving import Saver
from p2pfleet.model.standings import tournament_table
from p2pfleet.records.checking import (
    Checked,
    CheckedTournament,
    OneMatch,
    Progress,
    SeveralMatches,
    check_files,
    check_named,
    check_records,
)
from p2pfleet.records.findings import tally_text, verdict_text
from p2pfleet.records.inputs import File, GivenRecord
from p2pfleet.system.background import in_background
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.names import printable

_DRAW_PROGRESS_EVERY, _SAY_PROGRESS_EVERY = 0.2, 1.0  # seconds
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
        self._done: float | None = None  # how far the check is, once it is slow enough to show

    async def run(self) -> None:
        try:
            await asyncio.Future()
        finally:
            self._stop_checking()

    def check(self, work: Callable[[Progress], Checked]) -> None:
        self._stop_checking()
        self.busy, self.message = True, Line("")
        self._checking = self.stack.spawn(self._check(work))

    def progress(self) -> ProgressBar:
        return ProgressBar("Checking every signature and proof…", self._done)

    def _stop_checking(self) -> None:
        if self._checking:
            self._checking.cancel()

    async def _check(self, work: Callable[[Progress], Checked]) -> None:
        stopped, done = Event(), 0.0

        def note(share: float) -> None:
            nonlocal done
            if stopped.is_set():
                raise CancelledError
            done = share

        checking, draws = in_background(partial(work, note)), self.stack.front_end.has_screen
        every = _DRAW_PROGRESS_EVERY if draws else _SAY_PROGRESS_EVERY
        try:
            while not (await asyncio.wait([checking], timeout=every))[0]:
                self._done = done
                self.tell(Line("" if draws else f"Checked {done:.0%}."))
            checked = checking.result()
        except Failure as failure:
            self.message = problem(printable(str(failure)))
        else:
            self.message = Line("")
            self.stack.open(self._page_for(checked), over=self)
        finally:
            stopped.set()
            checking.cancel()
        self.busy, self._done = False, None
        self.stack.changed()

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
    """With `records` it begins by checking those, and adds their verdicts to `verdicts`."""

    def __init__(
        self,
        navigator: Navigator,
        records: Sequence[GivenRecord] = (),
        verdicts: list[Verdict] | None = None,
    ) -> None:
        def check_given(progress: Progress) -> Checked:
            checked = check_records(records, progress)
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
        return [paragraphs("", [_ABOUT]), source, self.progress(), Choices("", [last], "check")]

    def take_files(self, files: Sequence[File]) -> None:
        self.check(partial(check_files, files))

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
        return [self.progress(), Choices(self._tally, self._lines, "open")]


class TournamentCheckPage(_CheckingPage):
    layout = Layout.VERDICT

    def __init__(self, navigator: Navigator, checked: CheckedTournament) -> None:
        super().__init__(navigator)
        self._standings, self._records = checked.standings, checked.records
        self._saver = Saver(self, self.profile.options.home)

    def headline(self) -> Line:
        if self._standings.damaged:
            return problem("Some of these files are not as the organiser signed them.")
        return Line("The log is signed, and the records bear out its results.", "good", loud=True)

    def blocks(self) -> list[Block]:
        standings = self._standings
        return [
            paragraphs("", [f"{standings.title}. {standings.headline}", standings.signed_by]),
            self.progress(),
            tournament_table(standings, {}),
            *(paragraphs(name, lines) for name, lines in standings.notes(paths=False).items()),
        ]

    def commands(self) -> list[Command]:
        page = self._saver.tournament_page(self._standings)
        does = "the verdict on each of its records"
        matches = Command("matches", "Its matches", self._opens(self._records), ("m",), does)
        return [matches, page] if self._records else [page]
