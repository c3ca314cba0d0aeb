"""How two seats bring each other up to date, and when that lets one sign."""

from p2pfleet_protocol.fairplay.chain import OPENING, Chain
from p2pfleet_protocol.fairplay.entries import Entry
from p2pfleet_protocol.session.messages import Sync


def lacking(chain: Chain, peer: Sync) -> list[Entry]:
    """The entries to send to a peer that stands where `peer` says."""
    if (number := chain.number(peer.head)) is not None:
        return chain.entries[number:]
    if len(chain) < OPENING:
        return list(chain.entries)  # it may still stand at the end of the match before
    if peer.count > len(chain) or peer.count < OPENING:
        return []  # it is ahead, or offers a rematch, and will send the rest
    return chain.entries[OPENING:]  # the chains have parted: one seat has two copies


class CatchingUp:
    """A seat signs only once it has compared chains with the other on this connection."""

    def __init__(self) -> None:
        self.peer: Sync | None = None  # where they stood when this connection began
        self.level = False
        self._from_disk = True

    def reconnected(self) -> None:
        self.peer, self.level = None, False

    def compare(self, chain: Chain, parted: bool) -> None:
        """A chain that came from disk may be an old copy, and lack entries of our own.

        Once it has been level, a peer's claim to be ahead no longer holds us up. Otherwise a loser
        could block the winner's reveal with a false sync. Nor does the length of a chain that has
        `parted` from ours, and will give way.
        """
        behind = self.peer and chain.match and self.peer.count > len(chain) and not parted
        if self.peer and not (behind and self._from_disk):
            self.level, self._from_disk = True, False
