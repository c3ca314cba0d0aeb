"""What lets an ordinary `Runner` play one pairing of a tournament."""

from collections.abc import Callable

from p2pfleet.play.channel import ChannelEvent
from p2pfleet.play.events import Event, LinkStatus, Progress, Seated, SeatState
from p2pfleet.play.participant import Participant
from p2pfleet.play.wire import Wire
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.link.gallery import Gallery
from p2pfleet_protocol.link.packets import Address


class Observer:
    """Stands between a runner and its player and view, to see who fires each salvo."""

    def __init__(
        self, participant: Participant, acted: Callable[[], None], clock_fired: Callable[[], None]
    ) -> None:
        self.state: SeatState | None = None  # once the match has begun
        self._player, self._view = participant.player, participant.view
        self._acted, self._clock_fired = acted, clock_fired

    async def place(self, rules: Rules) -> Fleet:
        fleet = await self._player.place(rules)
        self._acted()
        return fleet

    async def shoot(self, knowledge: Knowledge, allowance: int) -> Salvo:
        salvo = await self._player.shoot(knowledge, allowance)
        self._acted()
        return salvo

    def show(self, event: Event) -> None:
        if isinstance(event, Seated):
            self.state = event.state
        elif event is Progress.TIME_UP and self.state and self.state.audit.battle:
            self._clock_fired()
        self._view.show(event)


class PairingChannel:
    """The link to the organiser, as one pairing's runner sees it."""

    def __init__(self, wire: Wire, read: Callable[[], None], send: Callable[[bytes], None]) -> None:
        self.wake: Callable[[], None] = lambda: None
        self.gallery: Gallery | None = None
        self.unread: list[ChannelEvent] = []
        self._wire, self._read, self._send = wire, read, send

    def events(self) -> list[ChannelEvent]:
        self._read()
        events, self.unread = self.unread, []
        return events

    def send(self, message: bytes) -> None:
        self._send(message)

    async def flush(self) -> None:
        await self._wire.flush()

    def due(self) -> float:
        return self._wire.due()

    def delivered(self) -> bool:
        return True  # the link outlasts the runner

    def heard_at(self) -> float:
        return self._wire.heard_at()

    def status(self) -> LinkStatus:
        return self._wire.status()

    def address(self) -> Address | None:
        return self._wire.address()

    def seat_taken(self) -> None:
        pass
