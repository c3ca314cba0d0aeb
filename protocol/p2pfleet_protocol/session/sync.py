"""How two seats bring their chains into agreement, and when that lets one sign.

The chains may hold two versions of an entry. Only honest people sign two: from a backup, a second
copy of their folder, or a journal that lost its end. A cheat gains nothing by it, since all that an
honest seat signs lies on one chain.
"""

from p2pfleet_protocol.fairplay.chain import OPENING, Chain
from p2pfleet_protocol.fairplay.entries import Entry
from p2pfleet_protocol.fairplay.referee import Referee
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
        self.in_sync = False
        self._from_disk = True

    def reconnected(self) -> None:
        self.peer, self.in_sync = None, False

    def compare(self, chain: Chain, parted: bool) -> None:
        """A chain that came from disk may be an old copy, and lack entries of our own.

        Once it has been in sync, a peer's claim to be ahead no longer holds us up. Otherwise a
        loser could block the winner's reveal with a false sync. Nor does the length of a chain that
        has `parted` from ours, and will give way.
        """
        behind = self.peer and chain.match and self.peer.count > len(chain) and not parted
        if self.peer and not (behind and self._from_disk):
            self.in_sync, self._from_disk = True, False


def from_entry(chain: Chain, entry: Entry) -> list[Entry]:
    """That entry of the chain, and all after it."""
    return chain.entries[chain.number(entry.previous) :]


def with_second_version(first: Referee, second: Entry) -> Referee | None:
    """The match as it stands with `second` in place of its rival and all after it.

    None if that would undo a conviction or a move of the other seat's, or if the referee does not
    pass `second` there.
    """
    dropped = from_entry(first.chain, second)
    if first.violation or any(entry.seat is not second.seat for entry in dropped):
        return None
    referee = first.rewound(len(first.chain) - len(dropped))
    referee.take(second.raw)
    return None if referee.violation else referee
