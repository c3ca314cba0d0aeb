"""Proof that a caller can receive at the address it gives. Issuing one stores nothing."""

import hmac

from p2pfleet_protocol.encoding import labelled
from p2pfleet_protocol.link.packets import COOKIE_SIZE, Address
from p2pfleet_protocol.link.pairing import Entropy

_PERIOD = 30.0  # seconds; a cookie is good in its own period and the next


class Cookies:
    def __init__(self, entropy: Entropy) -> None:
        self._key = entropy(32)

    def issue(self, source: Address, now: float) -> bytes:
        stamped = labelled("cookie", source, int(now // _PERIOD))
        return hmac.digest(self._key, stamped, "sha256")[:COOKIE_SIZE]

    def proves(self, cookie: bytes, source: Address, now: float) -> bool:
        return any(
            hmac.compare_digest(cookie, self.issue(source, at)) for at in (now, now - _PERIOD)
        )
