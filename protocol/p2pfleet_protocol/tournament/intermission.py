"""The wait between one round and whatever follows it. Times are the stopwatch's readings."""

from math import inf
from typing import NamedTuple

from p2pfleet_protocol.tournament.attendance import Attendance
from p2pfleet_protocol.tournament.log import Concluded, Round
from p2pfleet_protocol.tournament.schedule import contenders, has_rounds_left, next_step
from p2pfleet_protocol.tournament.state import Competitor, Tournament

BREAK = 15.0  # seconds between rounds, if any player is a person
RETURN_WAIT = 30.0  # seconds that any round waits for someone who has only just lost their link
COUNTDOWN = 120.0  # seconds for an absent player who is about to lose their chance of the title


class _Outlook(NamedTuple):
    """What follows from one log and one attendance. It takes too long to work out at every tick."""

    depends_on: object
    step: Round | Concluded | None
    contenders: list[Competitor]
    has_rounds_left: bool


class Intermission:
    """One wait, from the moment when the last pairing of a round is decided."""

    def __init__(self, tournament: Tournament, attendance: Attendance, time: float) -> None:
        self.held = False  # the organiser has stopped the countdown
        self.awaited: list[Competitor] = []  # by the countdown, if there is one
        self._tournament, self._attendance = tournament, attendance
        self._began_at = self._looked_at = time
        self._held_for = 0.0
        self._runs_out_at: dict[Competitor, float] = {}  # not counting the time held
        self._skipped = False
        self._outlook: _Outlook | None = None

    @property
    def seconds_left(self) -> float:
        """How long the countdown has to run."""
        ends_at = max((self._runs_out_at[player] for player in self.awaited), default=-inf)
        return max(ends_at + self._held_for - self._looked_at, 0)

    def skip(self) -> None:
        """Wait no longer for those who are absent."""
        self._skipped, self.held = True, False

    def due_step(self, time: float, *, rest: bool) -> Round | Concluded | None:
        """Return the next step once the wait is over. With `rest`, people get a break first."""
        outlook = self._look()
        self._held_for += time - self._looked_at if self.held else 0
        self._looked_at, self.awaited = time, outlook.contenders
        afresh = time - self._held_for + COUNTDOWN
        self._runs_out_at = {one: self._runs_out_at.get(one, afresh) for one in self.awaited}
        if self.awaited and (self._skipped or not (self.held or self.seconds_left)):
            self._attendance.give_up_on(self.awaited)
            self.awaited, outlook = [], self._look()
        if self.awaited:
            return None
        self.held = False
        if not self._skipped and time < self._waits_until(outlook, rest):
            return None
        return outlook.step

    def _waits_until(self, outlook: _Outlook, rest: bool) -> float:
        until = -inf
        if outlook.has_rounds_left:
            until = min(self._attendance.last_gone_at, self._began_at) + RETURN_WAIT
        if rest and isinstance(outlook.step, Round):
            here = {player.number for player in self._attendance.present}
            if any(map(here.issuperset, outlook.step.pairs)):  # walkovers need no break
                until = max(until, self._began_at + BREAK)
        return until

    def _look(self) -> _Outlook:
        tournament, attendance = self._tournament, self._attendance
        present, missing, idle = attendance.present, attendance.missing, attendance.idle
        depends_on = tournament.head, set(present), missing, idle
        if self._outlook is None or self._outlook.depends_on != depends_on:
            self._outlook = _Outlook(
                depends_on,
                next_step(tournament, present, missing),
                contenders(tournament, present, missing, idle),
                has_rounds_left(tournament, present),
            )
        return self._outlook
