"""Two people at one keyboard: one player and one view serve both seats."""

import asyncio
from dataclasses import replace

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.failure import Misuse
from p2pfleet.play.context import Machine, Side
from p2pfleet.play.controls import Controls, Wish
from p2pfleet.play.events import Event, Handover, Notice, Progress, RematchWishes, Seated
from p2pfleet.play.keeper import Resumption
from p2pfleet.play.player import Player
from p2pfleet.play.runner import Outcome
from p2pfleet.start.local import play_locally
from p2pfleet.store.folder import Store
from p2pfleet.store.secrets_file import Company
from p2pfleet.store.settings import load_settings
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.session.offers import Terms

_OWNER = "owner"  # a file in the folder of the one name that plays under the data folder's own key


class _Keyboard:
    """Knows whose hands are on it, and passes what they ask for to the right seat."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.controls = {seat: Controls() for seat in Seat}
        self.host_has_placed = asyncio.Event()
        self._holder = Seat.HOST
        for controls in self.controls.values():
            controls.in_hand = lambda: side.controls.in_hand()

    def hand_to(self, seat: Seat) -> None:
        self._holder = seat
        self.side.view.show(Handover(seat))

    async def pass_on(self) -> None:
        asked = self.side.controls
        while True:
            while asked.pending:
                intention = asked.pending.popleft()
                seat = self._holder if intention is Wish.RESIGN else Seat.HOST
                self.controls[seat].send(intention)
            await asked.woken.wait()
            asked.woken.clear()


class _Hands:
    """One seat's player and view. The shared view sees the host's table."""

    def __init__(self, seat: Seat, keyboard: _Keyboard, player: Player) -> None:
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
            keyboard.side.view.show(event)
        if self._seat is Seat.GUEST:
            if isinstance(event, RematchWishes) and event.theirs:
                keyboard.controls[Seat.GUEST].send(Wish.REMATCH)
            elif isinstance(event, Seated) and not event.resumed:
                keyboard.host_has_placed.clear()  # the guest is the first to be seated
        elif event is Progress.PLACED or (isinstance(event, Seated) and event.table.fleet):
            keyboard.host_has_placed.set()


async def play(
    machine: Machine, side: Side, start: Terms | Resumption, friend: str, friends_player: Player
) -> Outcome:
    """`friends_player` is the side's own, less any fleet that was given for the host."""
    store, name = machine.store, side.name
    if isinstance(start, Resumption):
        name = start.stored.audit.players[Seat.HOST].name
    if store.friend(name).home == store.friend(friend).home:
        raise Misuse(f"Both players are called {friend}.", "Give one of them another name.")
    _choose_owner(store, name, friend)
    keyboard = _Keyboard(side)

    def side_of(seat: Seat, name: str, player: Player) -> Side:
        hands, controls = _Hands(seat, keyboard, player), keyboard.controls[seat]
        return Side(name, hands, hands, controls, rematches=True, key=key_of(store, name))

    host = replace(side_of(Seat.HOST, name, side.player), rematches=side.rematches)
    guest = side_of(Seat.GUEST, friend, friends_player)
    passing_on = asyncio.create_task(keyboard.pass_on())
    try:
        company = Company(friend=friend)
        return await play_locally(machine, host, guest, store.friend(friend), start, company)
    finally:
        passing_on.cancel()


def key_of(store: Store, name: str) -> Ed25519PrivateKey:
    """The same for a name every time, whichever seat it takes."""
    own = store.friend(name)
    return (store if (own.home / _OWNER).exists() else own).identity()


def _choose_owner(store: Store, host: str, friend: str) -> None:
    """Once, at the first match: so that the owner's matches count in their own history."""
    usual = store.friend(load_settings(store.home).player_name).home
    if not any(usual.parent.glob(f"*/{_OWNER}")):
        owner = friend if store.friend(friend).home == usual else host
        store.disk.write(store.friend(owner).home / _OWNER, b"")
