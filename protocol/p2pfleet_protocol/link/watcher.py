"""A watcher's end of the link. The game's public id stands in for a pairing secret."""

from collections.abc import Iterable

from p2pfleet_protocol.link.caller import Caller
from p2pfleet_protocol.link.packets import (
    ANY_GAME,
    TICKET_SIZE,
    Address,
    Cookie,
    Hello,
    Packet,
    Refusal,
    Watch,
    Welcome,
)
from p2pfleet_protocol.link.pairing import Entropy


class WatcherLink(Caller):
    """Once connected it keeps to that game, whatever else comes to answer at its address."""

    def __init__(
        self, entropy: Entropy, addresses: Iterable[Address], game: bytes | None = None
    ) -> None:
        super().__init__(entropy, addresses, game or ANY_GAME, None)
        self._call_again()

    def announced_as(self) -> bytes | None:
        return self.secret

    def _call_again(self) -> None:
        self._ask(Hello.to(self.secret or self._game, self._entropy(TICKET_SIZE), watching=True))

    def _answered(self, reply: Packet, source: Address, now: float) -> None:
        match self._request, reply:
            case Hello(), Cookie() if self.secret in (None, reply.game):
                handshake = self._begin_handshake(reply.game, reply.ticket)
                self.addresses = list(dict.fromkeys([source, *self.addresses]))
                self._ask(Watch(reply.ticket, reply.cookie, handshake))
            case Watch(noise=handshake), Cookie():
                self._request = Watch(reply.ticket, reply.cookie, handshake)
            case Watch(), Welcome():
                self._connect(reply, source, now)

    def _refused(self, refusal: Refusal, source: Address, now: float) -> None:
        super()._refused(refusal, source, now)
        if self.secret and isinstance(self._request, Watch):
            self._request = Hello.to(self.secret, self._entropy(TICKET_SIZE), watching=True)
