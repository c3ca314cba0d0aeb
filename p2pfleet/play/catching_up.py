"""Whether a seat may sign: only once it has compared chains with the other on this connection."""

from p2pfleet_protocol.fairplay.chain import Chain
from p2pfleet_protocol.session.messages import Sync


class CatchingUp:
    def __init__(self, now: float) -> None:
        self.peer: Sync | None = None  # where they stood when this connection began
        self.waiting_since: float | None = now  # None while the seat may sign
        self._from_disk = True

    def reconnected(self, now: float) -> None:
        self.peer = None
        if self.waiting_since is None:
            self.waiting_since = now

    def level(self, chain: Chain) -> bool:
        """A chain that came from disk may be an old copy, and lack entries of our own.

        Once it has been level it cannot, so a peer's claim to be ahead no longer holds us up.
        """
        if self.peer and self.waiting_since is not None:
            behind = chain.match and self.peer.count > len(chain)
            if not (behind and self._from_disk):
                self.waiting_since, self._from_disk = None, False
        return self.waiting_since is None
