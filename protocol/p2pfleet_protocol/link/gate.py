"""The host's side of pairing: address cookies, and a ration of one guess at the code a second."""

import hmac
from dataclasses import dataclass
from math import inf
from typing import Any

from p2pfleet_protocol.encoding import labelled
from p2pfleet_protocol.link.packets import COOKIE_SIZE, Address, Cookie, Pair, Paired
from p2pfleet_protocol.link.pairing import OPEN_CODE, Entropy, Exchange

EXCHANGE_EVERY = 1.0  # seconds
_COOKIE_PERIOD = 30.0  # a cookie is good in its own period and the next
_MAX_WAITING, _MAX_EXCHANGES, _MAX_COUNTED = 256, 64, 1024


@dataclass(slots=True)
class Guess:
    """A finished exchange. Its secret equals the guest's only if the guest had the code."""

    request: Pair
    reply: Paired
    secret: bytes
    failed: bool = False


class Gate:
    def __init__(self, code: str, entropy: Entropy) -> None:
        self.guesses: dict[bytes, Guess] = {}  # by ticket
        self._code = code
        self._entropy = entropy
        self._cookie_key = entropy(32)
        # By IP address, since ports cost a guesser nothing.
        self._waiting: dict[str, tuple[Pair, Address]] = {}
        self._attempts: dict[str, int] = {}
        self._next_at = -inf

    def cookie(self, ticket: bytes, source: Address, now: float) -> Cookie:
        """Whoever returns this can receive at that address. Issuing one stores nothing."""
        period = int(now // _COOKIE_PERIOD)
        mac = hmac.digest(self._cookie_key, labelled("cookie", source, period), "sha256")
        return Cookie(ticket, mac[:COOKIE_SIZE], self._code == OPEN_CODE)

    def request(self, pair: Pair, source: Address, now: float) -> Cookie | Paired | None:
        """The reply, or None while the request waits for `serve`."""
        cookies = [self.cookie(pair.ticket, source, at) for at in (now, now - _COOKIE_PERIOD)]
        if not any(hmac.compare_digest(pair.cookie, good.cookie) for good in cookies):
            return cookies[0]
        if guess := self.guesses.get(pair.ticket):
            return guess.reply if guess.request.spake == pair.spake else None
        self._waiting.setdefault(source[0], (pair, source))
        if len(self._waiting) > _MAX_WAITING:
            del self._waiting[max(reversed(self._waiting), key=self._attempts_of)]
        return None

    def due(self) -> float:
        return self._next_at if self._waiting else inf

    def serve(self, now: float) -> tuple[Paired, Address] | None:
        """Run one exchange if it is time, for the address that has had the fewest."""
        if now < self.due():
            return None
        self._next_at = now + EXCHANGE_EVERY
        ip = min(self._waiting, key=self._attempts_of)
        pair, source = self._waiting.pop(ip)
        self._attempts[ip] = self._attempts.pop(ip, 0) + 1
        keep_newest(self._attempts, _MAX_COUNTED)
        exchange = Exchange(self._code, self._entropy, guest=False)
        if pair.ticket in self.guesses or not (secret := exchange.finish(pair.spake)):
            return None
        reply = Paired(pair.ticket, exchange.message)
        self.guesses[pair.ticket] = Guess(pair, reply, secret)
        keep_newest(self.guesses, _MAX_EXCHANGES)
        return reply, source

    def _attempts_of(self, ip: str) -> int:
        return self._attempts.get(ip, 0)


def keep_newest(table: dict[Any, Any], limit: int) -> None:
    """Nothing that a stranger can add to may grow without bound."""
    if len(table) > limit:
        del table[next(iter(table))]
