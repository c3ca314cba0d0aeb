"""The hard level in a real match. It learns its opponent from their records, and says so."""

import asyncio
from collections.abc import Iterable
from itertools import islice
from secrets import SystemRandom

from p2pfleet.computer.habits import Habits
from p2pfleet.computer.levels import REMEMBERED, Level
from p2pfleet.computer.player import ComputerPlayer
from p2pfleet.play.events import Event, Notice, Progress, Seated, SeatState, View
from p2pfleet.records.history import past_matches, unaudited
from p2pfleet.records.meetings import remembered
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.system.background import in_background
from p2pfleet.wording import counted
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

# Records that the history's cache lacks are audited during play, and only the latest few.
_MOST_AUDITS = 10


class Learner:
    """A player, and a view of its own seat. `store` and `person` are those of the person here."""

    _state: SeatState
    _recalled: asyncio.Future[Habits]

    def __init__(self, store: Store, person: View, *, against_them: bool) -> None:
        self._store, self._person, self._against_them = store, person, against_them
        self._computer = ComputerPlayer(Level.HARD, SystemRandom())
        self._sitting: list[Summary] = []  # its finished matches, which the cache may lack as yet
        self._told: tuple[bytes | None, int] = (None, 0)  # a match, and how many it knew then

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self._state = event.state
            self._recalled = self._recall(audits=0)
        elif event is Progress.FINISHED:
            self._sitting[:] = [summarise(self._state.audit), *self._sitting[: REMEMBERED - 1]]

    async def place(self, rules: Rules) -> Fleet:
        self._computer.habits = await asyncio.shield(self._recalled)
        return await self._computer.place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._computer.habits = await asyncio.shield(self._recalled)
        return await self._computer.shoot(knowledge, allowance)

    def _recall(self, audits: int) -> asyncio.Future[Habits]:
        state, sitting = self._state, list(self._sitting)

        def habits() -> Habits:
            local = Players(self._store).keys()
            own = (local[one.key] for one in state.audit.players.values() if one.key in local)
            others = (one.match for one in unaudited(self._store) if one.match != state.audit.match)
            earlier = past_matches(self._store, next(own, None), list(islice(others, audits)))
            return recall(state, [*sitting, *(past.summary for past in earlier)])

        def adopt(done: asyncio.Future[Habits]) -> None:
            if state is self._state and not done.exception():
                self._recalled = done
                self._tell(done.result())
                if not audits:
                    self._recall(_MOST_AUDITS)

        work = in_background(habits)
        work.add_done_callback(adopt)
        return work

    def _tell(self, habits: Habits) -> None:
        state, matches = self._state, len(habits.searches)
        if not matches or state.audit.over or self._told == (state.audit.match, matches):
            return
        self._told = state.audit.match, matches
        whom, whose = ("you", "your") if self._against_them else (state.opponent, "their")
        text = f"The computer has learnt from {counted(matches, 'match', 'matches')} with {whom}: "
        text += f"it hides from {whose} first shots"
        if places := habits.expectations():
            text += f", and expects {whose} ships {' and '.join(places)}"
        else:  # even so, one hit where a ship once lay will send it to the rest of that fleet
            text += f", and will look for {whose} ships where they have been before"
        self._person.show(Notice(f"{text}."))


def recall(state: SeatState, matches: Iterable[Summary]) -> Habits:
    """Return the habits of this seat's opponent. `matches` has the latest first."""
    computer = Seat.GUEST if state.against_computer else None
    return Habits.after(state.rules, remembered(state.audit, state.seat.other, matches, computer))
