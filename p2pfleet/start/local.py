"""A match on this machine alone, against the computer or a friend at the same keyboard.

Both seats run in one program, and exchange the same signed entries as on a network.
"""

import asyncio
from contextlib import closing
from dataclasses import replace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.computer.levels import Level
from p2pfleet.play.channel import LocalChannel
from p2pfleet.play.events import (
    Event,
    Handover,
    Notice,
    OpponentKind,
    Progress,
    RematchWishes,
    Seated,
    View,
)
from p2pfleet.play.journal_writer import Resumption
from p2pfleet.play.participant import Controls, Machine, Participant, Player, Wish
from p2pfleet.play.runner import Outcome, Runner
from p2pfleet.start.automatic import computer_opponent
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.store.records import ID_DIGITS, stem_of
from p2pfleet.store.secrets_file import LocalOpponent
from p2pfleet.wording import computer_name
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.session.offers import Terms


async def play_locally(
    machine: Machine,
    host: Participant,
    guest: Participant,
    guests_store: Store,
    start: Terms | Resumption,
    opponent: LocalOpponent,
) -> Outcome:
    """Play both seats on this machine until the host leaves, and return the host's outcome."""
    pairing, guests_start = machine.entropy(32), None
    if isinstance(start, Resumption):
        pairing = start.stored.file.secrets.pairing
        if match := start.stored.audit.match:
            journal = guests_store.journal(stem_of(match, Seat.GUEST))
            try:
                guests_start = Resumption(journal, await machine.aside(journal.load))
            except BaseException:
                journal.close()
                raise
    ours, theirs = LocalChannel.pair(pairing)
    hosts_runner = Runner(machine, host, ours, start, opponent)
    guests_machine = replace(machine, store=guests_store)
    guests_runner = Runner(guests_machine, guest, theirs, guests_start, opponent)
    playing = asyncio.create_task(guests_runner.run())
    playing.add_done_callback(lambda _: host.controls.send(Wish.LEAVE))
    try:
        outcome = await hosts_runner.run()
    finally:
        guest.controls.send(Wish.LEAVE)
        failure = (await playing).failure
    clear_guests(machine.store)
    return replace(outcome, failure=outcome.failure or failure)


def clear_guests(store: Store) -> None:
    """Remove a local guest's side of each match whose host can no longer resume it."""
    resumable = {path.stem[:ID_DIGITS] for path in store.secret_files()}
    for its in (store.computer(), *store.friends()):
        for stem in {path.stem for path in (*its.secret_files(), *its.record_files())}:
            if stem[:ID_DIGITS] not in resumable and not its.in_use(stem):
                with closing(its.journal(stem)) as journal:
                    journal.forget()
                    its.disk.remove(journal.record)


class _ComputerSeat:
    """The computer's player and view. It loads while the person places, and takes any rematch."""

    def __init__(self, loading: asyncio.Future[tuple[Player, View]], pause: float) -> None:
        self.controls = Controls()
        self._loading, self._pause = loading, pause
        self._view: View | None = None
        self._unseen: list[Event] = []

    async def place(self, rules: Rules) -> Fleet:
        return await (await self._player()).place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        player = await self._player()
        salvo, _ = await asyncio.gather(
            player.shoot(knowledge, allowance), asyncio.sleep(self._pause)
        )
        return salvo

    def show(self, event: Event) -> None:
        (self._view.show if self._view else self._unseen.append)(event)
        if isinstance(event, RematchWishes) and event.theirs:
            self.controls.send(Wish.REMATCH)

    async def _player(self) -> Player:
        player, self._view = await asyncio.shield(self._loading)
        while self._unseen:
            self._view.show(self._unseen.pop(0))
        return player


async def play_computer(
    machine: Machine,
    participant: Participant,
    start: Terms | Resumption,
    level: Level,
    pause: float = 0,
) -> Outcome:
    """Play the computer. `pause` is the least time that it takes over a shot, so one can follow."""
    # Not `machine.aside`: a program must not exit while NumPy is half loaded.
    loading = asyncio.to_thread(computer_opponent, level, machine.store, participant.view)
    opponent = _ComputerSeat(asyncio.ensure_future(loading), pause)
    computer = Participant(
        computer_name(level), opponent, opponent, opponent.controls, rematches=True
    )
    its_store = machine.store.computer()
    return await play_locally(
        machine, participant, computer, its_store, start, LocalOpponent(level.value)
    )


class _SharedKeyboard:
    """Knows who has the keyboard, and passes what they ask for to the right seat."""

    def __init__(self, participant: Participant) -> None:
        self.participant = participant
        self.controls = {seat: Controls() for seat in Seat}
        self.host_has_placed = asyncio.Event()
        self._holder = Seat.HOST
        for controls in self.controls.values():
            controls.in_hand = lambda: participant.controls.in_hand()

    def hand_to(self, seat: Seat) -> None:
        self._holder = seat
        self.participant.view.show(Handover(seat))

    async def pass_on(self) -> None:
        asked = self.participant.controls
        while True:
            while asked.pending:
                intention = asked.pending.popleft()
                seat = self._holder if intention is Wish.RESIGN else Seat.HOST
                self.controls[seat].send(intention)
            await asked.woken.wait()
            asked.woken.clear()


class _SeatAtKeyboard:
    """One seat's player and view. The shared view sees the host's state."""

    def __init__(self, seat: Seat, keyboard: _SharedKeyboard, player: Player) -> None:
        self._seat, self._keyboard, self._player = seat, keyboard, player

    async def place(self, rules: Rules) -> Fleet:
        if self._seat is Seat.GUEST:
            await self._keyboard.host_has_placed.wait()
        self._keyboard.hand_to(self._seat)
        return await self._player.place(rules)

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        self._keyboard.hand_to(self._seat)
        return await self._player.shoot(knowledge, allowance)

    def show(self, event: Event) -> None:
        keyboard = self._keyboard
        if self._seat is Seat.HOST or event is Progress.TIME_UP or isinstance(event, Notice):
            keyboard.participant.view.show(event)
        if self._seat is Seat.GUEST:
            if isinstance(event, RematchWishes) and event.theirs:
                keyboard.controls[Seat.GUEST].send(Wish.REMATCH)
            elif isinstance(event, Seated) and not event.resumed:
                keyboard.host_has_placed.clear()  # the guest is the first to be seated
        elif event is Progress.PLACED or (isinstance(event, Seated) and event.state.fleet):
            keyboard.host_has_placed.set()


def _two_players(
    store: Store, start: Terms | Resumption, host: str, friend: str
) -> tuple[Ed25519PrivateKey, Ed25519PrivateKey, Store]:
    """Return the host's key, the friend's key, and where the friend's side of the match is kept."""
    players = Players(store)
    guests_store = store.friend(friend)
    if not isinstance(start, Resumption):
        pair = players.at_keyboard(host, friend)
        hosts_key, guests_key = (player.identity() for player in pair)
    elif guest := start.stored.audit.players.get(Seat.GUEST):
        hosts_key, guests_key = start.key or store.identity(), players.key_of(guest.key)
        stem = stem_of(start.stored.audit.match or b"", Seat.GUEST)  # they may have a new name
        holders = (its for its in store.friends() if stem in {p.stem for p in its.secret_files()})
        guests_store = next(holders, guests_store)
    else:
        hosts_key, guests_key = start.key or store.identity(), players.named(friend).identity()
    return hosts_key, guests_key, guests_store


async def play_friend(
    machine: Machine,
    participant: Participant,
    start: Terms | Resumption,
    friend: str,
    friends_player: Player,
    host: str | None = None,
) -> Outcome:
    """Play at one keyboard. `friends_player` is the participant's own, less any `--fleet`.

    `host` names the player in the host's seat, if the participant is called something else.
    """
    keyboard = _SharedKeyboard(participant)
    hosts_key, guests_key, guests_store = _two_players(
        machine.store, start, host or participant.name, friend
    )

    def seated(seat: Seat, name: str, player: Player, key: Ed25519PrivateKey) -> Participant:
        own = _SeatAtKeyboard(seat, keyboard, player)
        rematches = participant.rematches or seat is Seat.GUEST
        return Participant(name, own, own, keyboard.controls[seat], rematches, key=key)

    hosts = seated(Seat.HOST, participant.name, participant.player, hosts_key)
    guests = seated(Seat.GUEST, friend, friends_player, guests_key)
    passing_on = asyncio.create_task(keyboard.pass_on())
    try:
        opponent = LocalOpponent(friend=friend)
        return await play_locally(machine, hosts, guests, guests_store, start, opponent)
    finally:
        passing_on.cancel()


async def play_phone(
    machine: Machine,
    participant: Participant,
    start: Terms | Resumption,
    friend: str,
    host: str | None = None,
) -> Outcome:
    """Play a friend on their phone. The match is stored and scored as one at the keyboard is."""
    assert participant.seat_phone
    hosts_key, guests_key, guests_store = _two_players(
        machine.store, start, host or participant.name, friend
    )
    record = start.journal.record if isinstance(start, Resumption) else None
    async with participant.seat_phone(participant, friend, record) as guest:
        if guest is None:
            return Outcome(None)
        hosts = replace(
            participant, key=hosts_key, kind=OpponentKind.PHONE, clock_waits=guest.clock_waits
        )
        guests = replace(guest, key=guests_key, kind=OpponentKind.PHONE)
        opponent = LocalOpponent(friend=friend)
        return await play_locally(machine, hosts, guests, guests_store, start, opponent)
