"""The guest's end of the link: it pairs once, and from then on knocks with the pairing secret."""

from collections.abc import Iterable

from p2pfleet_protocol.link.caller import Caller
from p2pfleet_protocol.link.endpoint import Obstacle, Refused
from p2pfleet_protocol.link.packets import (
    ANY_GAME,
    TICKET_SIZE,
    VERSION,
    Address,
    Cookie,
    Hello,
    Knock,
    Packet,
    Pair,
    Paired,
    Reason,
    Refusal,
    Welcome,
)
from p2pfleet_protocol.link.pairing import OPEN_CODE, Entropy, Exchange, game_id, marked_ticket

MAX_EXCHANGES = 3  # each one lets a false host test one guess at the code


class GuestLink(Caller):
    """A guest's end of the link.

    Give `secret` to return to a host. Otherwise it pairs: by `code`, or with an open game.

    `hub` is the host's id if the host is a `Hub`, which its cookie tells a guest that pairs. A hub
    that restarts knows only the guests whom it had admitted, so until `admitted` is set, a guest
    that it no longer knows pairs again.
    """

    def __init__(
        self,
        entropy: Entropy,
        addresses: Iterable[Address],
        *,
        code: str | None = None,
        game: bytes | None = None,
        secret: bytes | None = None,
        hub: bytes | None = None,
    ) -> None:
        super().__init__(entropy, addresses, game or ANY_GAME, secret)
        self.hub = hub
        self.admitted = secret is not None
        self._code = code or OPEN_CODE
        self._exchanges = 0
        self._exchange: Exchange | None = None
        if secret is None:
            self._greet()

    @property
    def greeted(self) -> bool:
        """Whether the host has answered with its cookie, so that `hub` is known."""
        return self._exchanges > 0 or self.connection is not None

    def announced_as(self) -> bytes | None:
        return self.secret and (self.hub or game_id(self.secret))

    def _call_again(self) -> None:
        assert self.secret
        ticket = self._entropy(TICKET_SIZE)
        self._knock(self.secret, marked_ticket(self.secret, ticket) if self.hub else ticket)

    def _answered(self, reply: Packet, source: Address, now: float) -> None:
        match self._request, reply:
            case Hello() | Pair(), Cookie():
                self._pair(reply, source, now)
            case Pair(), Paired():
                self._finish_exchange(reply)
            case Knock(), Welcome():
                self._connect(reply, source, now)
                if self._request is None:
                    self._exchanges = 0  # the host knew the code, so none of them was a guess

    def _refused(self, refusal: Refusal, source: Address, now: float) -> None:
        if self.secret and self.hub and not self.admitted and refusal.reason is Reason.UNKNOWN:
            self._doubt(Obstacle.UNKNOWN, now)
        else:
            super()._refused(refusal, source, now)

    def _greet(self) -> None:
        self._exchange = None
        self._ask(Hello.to(self._game, self._entropy(TICKET_SIZE), watching=False))

    def _pair(self, cookie: Cookie, source: Address, now: float) -> None:
        if cookie.open != (self._code == OPEN_CODE):
            if cookie.open:
                self._doubt(Obstacle.NO_CODE_NEEDED, now)
            else:
                self._believe(Refused(Obstacle.CODE_NEEDED, VERSION))  # asking does no harm
        elif self._exchange is None:
            self._exchange = Exchange(self._code, self._entropy, guest=True)
            self._exchanges += 1
            self.addresses = [source]
            self.hub = None if cookie.game == ANY_GAME else cookie.game
            self._ask(Pair(cookie.ticket, cookie.cookie, self._exchange.message, self._game))
        elif source in self.addresses:
            self._request = Pair(cookie.ticket, cookie.cookie, self._exchange.message, self._game)

    def _finish_exchange(self, paired: Paired) -> None:
        assert self._exchange
        if secret := self._exchange.finish(paired.spake):
            self._knock(secret, paired.ticket)
        else:
            self._believe(Refused(Obstacle.UNKNOWN, VERSION))

    def _knock(self, secret: bytes, ticket: bytes) -> None:
        self._ask(Knock(ticket, self._begin_handshake(secret, ticket)))

    def _believe(self, refused: Refused) -> None:
        if refused.obstacle is Obstacle.UNKNOWN and self._exchanges < MAX_EXCHANGES:
            if self.secret and self.hub:
                self.secret, self._game = None, self.hub
            self._greet()
        else:
            super()._believe(refused)
