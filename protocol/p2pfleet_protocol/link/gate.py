"""The host's side of pairing: a ration of one guess at the code a second, shared out fairly."""

from dataclasses import dataclass
from math import inf
from typing import Any

from p2pfleet_protocol.link.packets import Address, Pair, Paired, Reason
from p2pfleet_protocol.link.pairing import OPEN_CODE, Entropy, Exchange
from p2pfleet_protocol.link.stream import QUIET

EXCHANGE_EVERY = 1.0  # seconds
_AFTER_A_RIGHT_CODE = 0.2  # not nothing, since each exchange is costly
_MAX_QUEUES, _MAX_QUEUED, _MAX_EXCHANGES, _MAX_COUNTED = 256, 32, 64, 1024


@dataclass(slots=True)
class CodeGuess:
    """A finished exchange. Its secret equals the guest's only if the guest had the code."""

    request: Pair
    reply: Paired
    secret: bytes
    failed: bool = False


class Gate:
    def __init__(self, code: str, entropy: Entropy) -> None:
        self.open = code == OPEN_CODE
        self.guesses: dict[bytes, CodeGuess] = {}  # by ticket
        self._code = code
        self._entropy = entropy
        # One queue for each IP address, since ports cost a guesser nothing. In it, by port, is
        # each request and when it was last repeated.
        self._queues: dict[str, dict[int, tuple[Pair, float]]] = {}
        self._attempts: dict[str, int] = {}
        self._next_at = -inf

    def request(self, pair: Pair, source: Address, now: float) -> Paired | Reason | None:
        """From a proved address. A request that takes a place in a queue is answered by `serve`."""
        if guess := self.guesses.get(pair.ticket):
            return guess.reply if guess.request.spake == pair.spake else None
        ip, port = source
        queue = self._queues.setdefault(ip, {})
        placed = port not in queue and len(queue) < _MAX_QUEUED
        if placed or port in queue:
            queue[port] = pair, now
        if len(self._queues) > _MAX_QUEUES:
            del self._queues[max(reversed(self._queues), key=self._attempts_of)]
        if (placed and ip in self._queues) or now >= self._next_at:
            return None
        return Reason.WAIT

    def refund(self, now: float) -> None:
        """An exchange turned out to have the right code, so the next need not wait as long."""
        self._next_at = min(self._next_at, now + _AFTER_A_RIGHT_CODE)

    def due(self) -> float:
        return self._next_at if self._queues else inf

    def serve(self, now: float) -> tuple[Paired, Address] | None:
        """Run one exchange if it is time, for the address that has had the fewest."""
        if now < self.due() or not (turn := self._next_in_line(now)):
            return None
        self._next_at = now + EXCHANGE_EVERY
        pair, source = turn
        self._attempts[source[0]] = self._attempts.pop(source[0], 0) + 1
        keep_newest(self._attempts, _MAX_COUNTED)
        exchange = Exchange(self._code, self._entropy, guest=False)
        if pair.ticket in self.guesses or not (secret := exchange.finish(pair.spake)):
            return None
        reply = Paired(pair.ticket, exchange.message)
        self.guesses[pair.ticket] = CodeGuess(pair, reply, secret)
        keep_newest(self.guesses, _MAX_EXCHANGES)
        return reply, source

    def _next_in_line(self, now: float) -> tuple[Pair, Address] | None:
        """Passes over those who have stopped asking."""
        for ip in sorted(self._queues, key=self._attempts_of):
            while queue := self._queues.get(ip):
                port = next(iter(queue))
                pair, asked_at = queue.pop(port)
                if not queue:
                    del self._queues[ip]
                if now - asked_at < QUIET:
                    return pair, (ip, port)
        return None

    def _attempts_of(self, ip: str) -> int:
        return self._attempts.get(ip, 0)


def keep_newest(table: dict[Any, Any], limit: int) -> None:
    """Nothing that a stranger can add to may grow without bound."""
    if len(table) > limit:
        del table[next(iter(table))]
