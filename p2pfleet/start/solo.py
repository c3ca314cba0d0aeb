"""Playing the computer: two seats that exchange the same signed entries, in memory."""

import asyncio
from contextlib import closing
from dataclasses import replace
from secrets import SystemRandom

from p2pfleet.computer.levels import Level
from p2pfleet.play.channel import LocalChannel
from p2pfleet.play.context import Machine, Side, Terms
from p2pfleet.play.controls import Controls, Wish
from p2pfleet.play.events import Event, RematchWishes
from p2pfleet.play.player import Player
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.play.series import Series
from p2pfleet.store.folder import Store
from p2pfleet.store.journal import Journal, Secrets
from p2pfleet.store.records import ID_DIGITS, stem_of
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo


def computer_player(level: Level) -> Player:
    from p2pfleet.computer.player import ComputerPlayer  # NumPy loads only for those who need it

    return ComputerPlayer(level, SystemRandom())


class _Opponent:
    """The computer's player and view. It sees nothing, and agrees to every rematch."""

    def __init__(self, level: Level, pause: float) -> None:
        self.controls = Controls()
        self._pause = pause
        self._player = asyncio.ensure_future(asyncio.to_thread(computer_player, level))

    async def place(self, rules: Rules) -> Fleet:
        return await (await asyncio.shield(self._player)).place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        player = await asyncio.shield(self._player)
        salvo, _ = await asyncio.gather(
            player.shoot(knowledge, allowance), asyncio.sleep(self._pause)
        )
        return salvo

    def show(self, event: Event) -> None:
        if isinstance(event, RematchWishes) and event.theirs:
            self.controls.send(Wish.REMATCH)


async def play(
    machine: Machine, side: Side, terms: Terms, level: Level, pause: float = 0
) -> Outcome:
    """`pause` is the least time that the computer takes over a shot, so a person can follow."""
    machine.store.identity()
    series = Series(machine, side, terms, level.value)
    return await _run(machine, side, series, machine.entropy(32), level, pause, None)


async def resume(
    machine: Machine, side: Side, journal: Journal, secrets: Secrets, referee: Referee, pause: float
) -> Outcome:
    series = Series(machine, side, None)
    series.resume(journal, secrets, referee)
    level, match = Level(secrets.level or ""), referee.chain.match
    return await _run(machine, side, series, secrets.pairing, level, pause, match)


async def _run(
    machine: Machine,
    side: Side,
    series: Series,
    pairing: bytes,
    level: Level,
    pause: float,
    resumed: bytes | None,
) -> Outcome:
    opponent = _Opponent(level, pause)
    its_machine = replace(machine, store=machine.store.computer())
    its_side = Side(f"Computer ({level})", opponent, opponent, opponent.controls, rematches=True)
    its_series = Series(its_machine, its_side, None, level.value)
    if resumed:
        journal = its_machine.store.journal(stem_of(resumed, Seat.GUEST))
        its_series.resume(journal, *journal.load())
    ours, theirs = LocalChannel.pair(pairing)
    computer = asyncio.create_task(Runner(its_machine, its_side, theirs, its_series).run())
    computer.add_done_callback(lambda _: side.controls.send(Wish.LEAVE))
    try:
        outcome = await Runner(machine, side, ours, series).run()
    finally:
        opponent.controls.send(Wish.LEAVE)
        failure = (await computer).failure
    tidy_up(machine.store)
    return replace(outcome, failure=outcome.failure or failure)


def tidy_up(store: Store) -> None:
    """The computer keeps its side of a match only as long as the person can resume theirs."""
    its, resumable = store.computer(), {path.stem[:ID_DIGITS] for path in store.secret_files()}
    for stem in {path.stem for path in (*its.secret_files(), *its.record_files())}:
        if stem[:ID_DIGITS] not in resumable and not its.in_use(stem):
            with closing(its.journal(stem)) as journal:
                journal.forget()
                its.disk.remove(journal.record)
