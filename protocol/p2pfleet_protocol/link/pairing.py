"""Turning a short code into a strong shared secret with SPAKE2, and what is derived from that."""

from collections.abc import Callable

from spake2 import SPAKE2_A, SPAKE2_B

from p2pfleet_protocol.encoding import digest, labelled
from p2pfleet_protocol.link.packets import GAME_ID_SIZE, TICKET_SIZE, VERSION

Entropy = Callable[[int], bytes]
"""Gives that many random bytes."""

OPEN_CODE = ""
"""The public code of an open game. No typed code is empty."""


class Exchange:
    """One side of one SPAKE2 exchange. It allows the other side a single guess at the code."""

    def __init__(self, code: str, entropy: Entropy, *, guest: bool) -> None:
        side = SPAKE2_A if guest else SPAKE2_B
        self._spake = side(
            code.encode(), b"p2pfleet/1/guest", b"p2pfleet/1/host", entropy_f=entropy
        )
        self.message: bytes = self._spake.start()

    def finish(self, theirs: bytes) -> bytes | None:
        """The pairing secret, or None for an invalid message. Works once.

        A wrong code gives a different secret and no error: the handshake is what finds that out.
        """
        try:
            secret: bytes = self._spake.finish(theirs)
        except Exception:  # the library's errors for a bad point have no other base in common
            return None
        return secret


def handshake_key(secret: bytes) -> bytes:
    return digest("handshake-key", secret)


def prologue(ticket: bytes) -> bytes:
    """A resumed match sends no hello, so it is this that keeps two versions from connecting."""
    return labelled("link", ticket, VERSION)


def pairing_tag(secret: bytes) -> bytes:
    """Goes into the offer, so that an offer made for another pairing is declined."""
    return digest("pairing-tag", secret)


def game_id(secret: bytes) -> bytes:
    """What a started game is known by, through restarts and rematches. It tells nothing."""
    return digest("game-id", secret)[:GAME_ID_SIZE]


def marked_ticket(secret: bytes, ticket: bytes) -> bytes:
    """Its second half tells a hub which guest knocks, and tells nobody else anything."""
    half = ticket[: TICKET_SIZE // 2]
    return (half + digest("ticket", secret, half))[:TICKET_SIZE]
