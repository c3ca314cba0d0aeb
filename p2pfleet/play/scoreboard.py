"""Keeps a seat's table and clock current, and tells its view what no effect of the session does."""

from collections.abc import Callable
from math import inf
from pathlib import Path

from p2pfleet.play.context import Side
from p2pfleet.play.events import Contact, LinkStatus, Progress, Seated
from p2pfleet.play.patience import Patience
from p2pfleet.play.table import Table
from p2pfleet.store.secrets_file import Company
from p2pfleet_protocol.session.clock import TurnClock
from p2pfleet_protocol.session.session import Session


class Scoreboard:
    def __init__(
        self,
        side: Side,
        session: Session,
        patience: Patience,
        company: Company,
        now: Callable[[], float],
    ) -> None:
        self.table: Table | None = None  # these two from the first match on
        self.clock: TurnClock | None = None
        self.overdue = False
        self._side, self._session, self._patience = side, session, patience
        self._company, self._now = company, now
        self._status: LinkStatus | None = None

    @property
    def time_is_up(self) -> bool:
        """For this seat's own player."""
        return bool(self.clock and self._session.question and self._now() >= self.clock.due())

    def seat(self, record: Path, resumed: bool) -> None:
        """A match has begun."""
        match, company = self._session.match, self._company
        assert match
        self.clock = clock = TurnClock(match.seat)
        self.table = Table(
            match.seat,
            match.audit,
            against_computer=bool(company.level),
            friend=bool(company.friend),
            record=record,
            clock=lambda: clock.read(self._now()),
        )
        self.update()
        self._side.view.show(Seated(self.table, resumed))

    def update(self) -> None:
        """After the session has changed, and before the view is told."""
        session, table, now = self._session, self.table, self._now()
        match = session.match
        if not (self.clock and table and match and table.audit is match.audit):
            return  # `seat` is about to be called
        table.fleet, table.score = match.fleet, match.score
        table.opponent_ready, table.resigning = match.opponent_ready, match.secrets.resigning
        up = session.level and self._patience.status(now).contact is Contact.CONNECTED
        running = up and not (table.friend and match.audit.battle is None)  # friends place in turn
        self.clock.follow(match.audit, now, deciding=bool(session.question), connected=running)

    def keep_time(self) -> float:
        """Show the link's state and an overdue opponent. Returns when to look again."""
        match, status = self._session.match, self._patience.status(now := self._now())
        if match is None or self.clock is None:
            return inf
        self.update()
        if status != self._status and (self._side.rematches or not match.confirmed):
            self._status = status
            self._side.view.show(status)
        theirs = self._session.question is None
        due = inf if theirs and self._company.local else self.clock.due()
        was_overdue, self.overdue = self.overdue, theirs and now >= due
        if self.overdue and not was_overdue:
            self._side.view.show(Progress.OVERDUE)
        return inf if self.overdue else due
