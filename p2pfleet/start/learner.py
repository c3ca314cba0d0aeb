"""The hard level in a real match: it recalls the opponent as the match begins, and says so."""

import asyncio
from pathlib import Path
from secrets import SystemRandom

from p2pfleet.analysis.history import past_matches
from p2pfleet.analysis.memory import recall
from p2pfleet.analysis.summaries import Summary, summarise
from p2pfleet.background import in_background
from p2pfleet.computer.habits import Habits
from p2pfleet.computer.levels import Level
from p2pfleet.computer.player import ComputerPlayer
from p2pfleet.play.events import Event, Notice, Progress, Seated, View
from p2pfleet.play.table import Table
from p2pfleet.present.sentences import counted
from p2pfleet.store.folder import Store
from p2pfleet.store.records import ID_DIGITS
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

# Records that the history's cache lacks are audited during play, and only the latest few.
_MOST_AUDITS = 10


class Learner:
    """A player, and a view of its own seat. `store` and `person` are those of the person here."""

    _table: Table
    _recalled: asyncio.Future[Habits]

    def __init__(self, store: Store, person: View, *, against_them: bool) -> None:
        self._store, self._person, self._against_them = store, person, against_them
        self._computer = ComputerPlayer(Level.HARD, SystemRandom())
        self._sitting: list[Summary] = []  # its finished matches, which the cache may lack as yet
        self._told: tuple[bytes | None, int] = (None, 0)  # a match, and how many it knew then

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self._table = event.table
            self._recalled = self._recall(audits=0)
        elif event is Progress.FINISHED:
            self._sitting.insert(0, summarise("", self._table.audit))

    async def place(self, rules: Rules) -> Fleet:
        self._computer.habits = await asyncio.shield(self._recalled)
        return await self._computer.place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._computer.habits = await asyncio.shield(self._recalled)
        return await self._computer.shoot(knowledge, allowance)

    def _recall(self, audits: int) -> asyncio.Future[Habits]:
        table, sitting = self._table, list(self._sitting)
        in_play = (table.audit.match or b"").hex()[:ID_DIGITS]
        unaudited: list[Path] = []

        def choose(stale: list[Path]) -> list[Path]:
            unaudited.extend(path for path in stale if not path.name.startswith(in_play))
            return unaudited[:audits]

        def adopt(done: asyncio.Future[Habits]) -> None:
            if table is self._table and not done.exception():
                self._recalled = done
                self._tell(done.result())
                if unaudited and not audits:
                    self._recall(_MOST_AUDITS)

        work = in_background(lambda: recall(table, sitting + past_matches(self._store, choose)))
        work.add_done_callback(adopt)
        return work

    def _tell(self, habits: Habits) -> None:
        table, matches = self._table, len(habits.searches)
        if not matches or table.audit.over or self._told == (table.audit.match, matches):
            return
        self._told = table.audit.match, matches
        whom, whose = ("you", "your") if self._against_them else (table.opponent, "their")
        text = f"The computer has learnt from {counted(matches, 'match', 'matches')} with {whom}: "
        text += f"it hides from {whose} first shots"
        if places := habits.expectations():
            text += f", and expects {whose} ships {' and '.join(places)}"
        else:  # even so, one hit where a ship once lay will send it to the rest of that fleet
            text += f", and will look for {whose} ships where they have been before"
        self._person.show(Notice(f"{text}."))
