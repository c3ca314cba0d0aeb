"""One match from one seat. The order is always the same: judge, store, then send or show."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from p2pfleet.failure import Failure
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.events import Answered, Progress, Seated
from p2pfleet.play.table import Table
from p2pfleet.store.journal import Journal, Secrets
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.entries import Entry, Unsound
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.link.packets import Address
from p2pfleet_protocol.session.messages import Message, Ready, Signed, Stored

T = TypeVar("T")


class _Question(Generic[T]):
    """Something asked of the player, who may take any time while the match goes on around them."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._task: asyncio.Task[T] | None = None

    def answer(self, ask: Callable[[], Coroutine[Any, Any, T]]) -> T | None:
        """None until the player has decided. Asks on the first call."""
        if self._task is None:
            self._task = asyncio.create_task(ask())
            self._task.add_done_callback(lambda _: self._wake())
        if not self._task.done():
            return None
        task, self._task = self._task, None
        return task.result()

    def withdraw(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None


def wrote_the_end(referee: Referee, seat: Seat) -> bool:
    """Whether this seat has a finished match's last entry to deliver."""
    return not referee.violation and referee.chain.entries[-1].seat is seat


class Match:
    def __init__(
        self,
        machine: Machine,
        side: Side,
        table: Table,
        journal: Journal,
        secrets: Secrets,
        send: Callable[[Message], None],
    ) -> None:
        self.table = table
        self.referee = table.referee
        self.journal = journal
        self.secrets = secrets
        self.confirmed = False  # the match is over, and both seats are known to have all of it
        self._seat = Signer(table.seat, machine.store.identity(), table.referee)
        self._side = side
        self._send = send
        self._placing = _Question[Fleet](side.controls.woken.set)
        self._aiming = _Question[Salvo](side.controls.woken.set)

    @property
    def begun(self) -> bool:
        return self.table.record is not None

    @property
    def over(self) -> bool:
        return self.referee.phase is Phase.OVER

    def begin(self) -> None:
        """The accept has been made or has come."""
        self.journal.begin(self.referee, self.table.seat)
        self.table.record = self.journal.record
        self._side.view.show(Seated(self.table, resumed=False))

    def resume(self) -> None:
        if not self.referee.chain.match:
            return
        if self.secrets.berths:
            self._hide(Fleet(self.secrets.berths))
        self.table.record = self.journal.record
        self.table.resigning = self.secrets.resigning
        self.table.opponent_ready = self.table.seat.other in self.referee.defences
        self._side.view.show(Seated(self.table, resumed=True))
        if self.over:
            self._finish()

    def receive(self, raw: bytes) -> None:
        if self.over:
            return
        phase = self.referee.phase
        try:
            entry = self.referee.take(raw)
        except Unsound:
            return  # never stored, so that an opponent cannot spoil the record
        self._aiming.withdraw()
        if len(self.referee.chain) == OPENING:
            self.begin()
        else:
            self.journal.append(entry.raw)
            self._tell(entry, phase)

    def advance(self) -> None:
        """Sign all that the seat owes and can give now."""
        if not self.begun or self.over:
            return
        if not self._seat.can_open_its_commitment():
            raise Failure(
                "The saved fleet is not the one committed to in this match, so nothing was sent.",
                "Was the data folder damaged, or restored from a copy? "
                "`p2pfleet resume --discard` gives the match up.",
            )
        if self.table.fleet is None and not self._place():
            return
        while True:
            phase = self.referee.phase
            if (entry := self._next_entry()) is None:
                return
            self.journal.append(entry.raw)
            self._send(Signed(entry.raw))
            self._tell(entry, phase)

    def restate(self) -> None:
        chain, violation = self.referee.chain, self.referee.violation
        if violation and violation.kind is Kind.TWO_VERSIONS:
            # The peer sent the second version, and may never have seen the first.
            self._send(Signed(chain.entries[chain.number(chain.entries[-1].previous) or 0].raw))
        if self.over:
            self._send(Stored(self.referee.chain.head))
        elif self.table.fleet and self.referee.phase is Phase.COMMIT:
            assert self.referee.chain.match
            self._send(Ready(self.referee.chain.match))

    def opponent_is_ready(self) -> None:
        if not self.table.opponent_ready:
            self.table.opponent_ready = True
            self._side.view.show(Progress.OPPONENT_READY)

    def resign(self) -> None:
        """Takes effect when the seat next owes a shot or an answer."""
        if not self.table.resigning and not self.referee.victor and not self.over:
            self._save(replace(self.secrets, resigning=True))
            self.table.resigning = True
            self._side.view.show(Progress.RESIGNING)

    def remember(self, address: Address) -> None:
        if address != self.secrets.address and not self.confirmed:
            self._save(replace(self.secrets, address=address))

    def confirm(self) -> None:
        if not self.confirmed:
            self.confirmed = True
            self.journal.forget()

    def stop_asking(self) -> None:
        self._placing.withdraw()
        self._aiming.withdraw()

    def close(self) -> None:
        self.stop_asking()
        self.journal.close()

    def _save(self, secrets: Secrets) -> None:
        self.journal.save(secrets)
        self.secrets = secrets

    def _place(self) -> bool:
        fleet = self._placing.answer(lambda: self._side.player.place(self.referee.rules))
        if fleet is None:
            return False
        self._hide(fleet)
        self._save(replace(self.secrets, berths=fleet.berths, offer=None))
        self._side.view.show(Progress.PLACED)
        if self.table.seat is Seat.GUEST:
            self.restate()
        return True

    def _hide(self, fleet: Fleet) -> None:
        self._seat.place(fleet, self.secrets.secret)
        self.table.fleet = fleet

    def _next_entry(self) -> Entry | None:
        seat, battle = self._seat, self.referee.battle
        if self.table.resigning and seat.owes(Phase.SHOT, Phase.ANSWER):
            self._aiming.withdraw()
            return seat.resign()
        if body := seat.routine():
            return seat.sign(body)
        if battle and seat.owes(Phase.SHOT):
            knowledge, player = battle.knowledge[seat.seat], self._side.player
            if salvo := self._aiming.answer(lambda: player.shoot(knowledge, battle.allowance)):
                return seat.shoot(salvo)
        return None

    def _tell(self, entry: Entry, was: Phase) -> None:
        """Show what a stored entry changed."""
        referee, show = self.referee, self._side.view.show
        if self.over:
            self._finish()
        elif was is Phase.COMMIT and entry.seat is not self.table.seat:
            self.opponent_is_ready()
        elif was is Phase.TOSS and referee.battle:
            show(Progress.TOSSED)
        elif referee.phase is Phase.ANSWER:
            show(Progress.FIRED)
        elif was in (Phase.SHOT, Phase.ANSWER) and referee.battle:
            if not referee.resigned:
                show(Answered(referee.battle.turns[-1]))
            if referee.victor:
                show(Progress.DECIDED)

    def _finish(self) -> None:
        self.stop_asking()
        if not wrote_the_end(self.referee, self.table.seat):
            self.confirm()
        if winner := Audit(self.referee).winner:
            self.table.score[winner] += 1
        self.restate()
        self._side.view.show(Progress.FINISHED)
