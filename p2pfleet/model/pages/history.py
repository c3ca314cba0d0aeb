"""Past matches, how the player is coming on against each opponent, and their habits."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from threading import Lock

from p2pfleet.failure import Failure
from p2pfleet.model.blocks import Block, Choices, Grids, Row, Table, paragraphs
from p2pfleet.model.command import Command
from p2pfleet.model.history import (
    LISTED_COLUMNS,
    NO_MATCHES,
    OPPONENT_COLUMNS,
    PROGRESS_COLUMNS,
    PROGRESS_KEY,
    audit_again,
    habit_lines,
    habit_pictures,
    history_title,
    listed_row,
    match_sentence,
    needs_sentence,
    opponent_row,
    pair_sentence,
    progress_row,
    result_tone,
)
from p2pfleet.model.lines import Line, problem
from p2pfleet.model.navigator import Navigator, OwnPage
from p2pfleet.model.page import Layout
from p2pfleet.model.pages.replay import ReplayPage
from p2pfleet.model.replay import ReplayModel
from p2pfleet.model.saving import Saver, evidence_in
from p2pfleet.model.slow_work import with_progress
from p2pfleet.records.history import History, PastMatch, read_history
from p2pfleet.store.folder import Store
from p2pfleet.system.background import in_background
from p2pfleet.system.progress import Tracker
from p2pfleet.wording import date_text
from p2pfleet_protocol.fairplay.verdict import Audit

_FIRST_LISTED = 8  # matches
# A page that is opened again waits for the last one's audit to stop, and then finds it cached.
_READING = Lock()


class HistoryPage(OwnPage):
    layout = Layout.HISTORY
    prompt = "Replay a match?"

    def __init__(self, navigator: Navigator) -> None:
        super().__init__(navigator)
        self.history = History(None, [], [], [], None)
        self.message, self.busy = Line("Reading the records…"), True
        self._saver = Saver(self, self.profile.options.home)
        self._listed = _FIRST_LISTED
        self._opening: asyncio.Task[None] | None = None

    async def run(self) -> None:
        """Read the history, and show how far any audit has got. Closing the page stops it."""
        try:
            self.history = await with_progress(
                self.stack.front_end, "Reading the records", self._read, self._show_progress
            )
        except Failure as failure:
            self.busy = False
            self.tell(problem(failure))
        else:
            self.busy = False
            self.tell(Line("" if self.history.matches else NO_MATCHES, "text"))

    def title(self) -> str:
        return history_title(self.history)

    def badges(self) -> list[Line]:
        won = sum(opponent.won for opponent in self.history.opponents)
        lost = sum(opponent.lost for opponent in self.history.opponents)
        return [Line(f"won {won}, lost {lost}", "text")] if won or lost else []

    def blocks(self) -> list[Block]:
        history, listed = self.history, self.history.matches[: self._listed]
        opponents = history.opponents
        matches = [
            Row(
                listed_row(past),
                "bad" if result_tone(past) == "bad" else "text",
                command=self.replay_command(past, number),
                downloads=self._downloads(past, number),
            )
            for number, past in enumerate(listed, 1)
        ]
        remarks = (f"{date_text(p.time)}: {match_sentence(p)}" for p in listed if needs_sentence(p))
        older = Command("older", "Older matches", self._list_more)
        blocks: list[Block] = [
            Table("Opponents", OPPONENT_COLUMNS, [Row(opponent_row(one)) for one in opponents]),
            Table(
                "Progress",
                PROGRESS_COLUMNS,
                [Row(progress_row(o)) for o in opponents],
                PROGRESS_KEY,
            ),
            paragraphs("", map(pair_sentence, history.pairs)),
            Table("Matches", LISTED_COLUMNS, matches),
            paragraphs("", remarks),
            Choices("", [older] if len(history.matches) > len(listed) else []),
        ]
        if habits := history.tendencies:
            blocks += [
                Grids("Habits", *habit_pictures(habits)),
                paragraphs("", habit_lines(habits)),
            ]
        return blocks

    def replay_command(self, past: PastMatch, number: int = 0) -> Command | None:
        """Return the command that replays a past match, or None for a file that holds none."""
        if not past.summary.match:
            return None
        does = ", ".join(listed_row(past))
        return Command(f"replay {number}", "Replay", partial(self._replay, past), does=does)

    def _downloads(self, past: PastMatch, number: int) -> list[Command]:
        """Return a browser's buttons for a match's files. A terminal saves them from the replay."""
        if not (past.summary.match and self.stack.front_end.is_browser):
            return []

        def evidence() -> tuple[Audit, Sequence[bytes]]:
            return evidence_in(audit_again(self.profile.options.home, past))()

        files = {"Record": self._saver.record(evidence), "Report": self._saver.report(evidence)}
        return [
            replace(one, id=f"{one.id} {number}", label=label, keys=())
            for label, one in files.items()
        ]

    def _list_more(self) -> None:
        self._listed *= 3

    def _read(self, track: Tracker) -> History:
        options = self.profile.options
        with _READING:
            return read_history(Store(options.home), options.player, track)

    def _show_progress(self, progress: Line) -> None:
        if progress != self.message:
            self.tell(progress)

    def _replay(self, past: PastMatch) -> None:
        if self._opening:
            self._opening.cancel()
        self.busy = True
        self.tell(Line("Checking the record…"))
        self._opening = self.stack.spawn(self._open_replay(past))

    async def _open_replay(self, past: PastMatch) -> None:
        home, told = self.profile.options.home, Line("")
        try:
            match = await in_background(partial(audit_again, home, past))
        except Failure as failure:
            told = problem(failure.sentence)
        else:
            if match.audit.match and self.stack.top is self:
                model = ReplayModel(match.audit, home)
                self.stack.open(ReplayPage(self.stack, model, evidence=evidence_in(match)))
        self.busy = False
        self.tell(told)
