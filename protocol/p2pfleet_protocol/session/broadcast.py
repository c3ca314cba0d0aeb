"""What a host sends its watchers: the entries of its matches, in order, and nothing else."""

from contextlib import suppress

from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.fairplay.chain import Chain
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.session.messages import Goodbye, Parting, Signed, Sync

_MOST_KEPT = 8  # matches of a series; a watcher that is further behind misses the ones before


class Broadcast:
    """Each watcher is fed at its own pace, so a slow one costs no memory and holds nobody up."""

    def __init__(self) -> None:
        self._chains: list[Chain] = []  # one for each match, and another if a seat gave way
        self._stored = 0  # entries of the last chain that are safe to send
        self._places: dict[int, tuple[int, int]] = {}  # by watcher: a chain, and the entries sent
        self._closing = False

    @property
    def watchers(self) -> list[int]:
        """Those who have said where they stand, and have not been told goodbye."""
        return list(self._places)

    def stored(self, audit: Audit) -> bool:
        """The host has this much of its current match on disk. False if that is no news."""
        chain, before = audit.referee.chain, self._stored
        if new := chain not in self._chains[-1:]:
            self._chains.append(chain)
        if len(self._chains) > _MOST_KEPT:
            del self._chains[0]
            for watcher, (at, sent) in self._places.items():
                self._places[watcher] = (at - 1, sent) if at else (0, 0)
        self._stored = len(chain)
        return new or before != self._stored

    def join(self, watcher: int, sync: bytes) -> None:
        """One that was here before goes on from where it stands; a new one gets the last match."""
        with suppress(Malformed):
            head = decode(sync, Sync).head
            known = [(at, chain.number(head)) for at, chain in enumerate(self._chains)]
            places = [(at, number) for at, number in known if number]
            self._places[watcher] = max(places, default=(max(len(known) - 1, 0), 0))

    def part(self, watcher: int) -> None:
        self._places.pop(watcher, None)

    def close(self) -> None:
        """Each watcher gets what it lacks, and then a goodbye."""
        self._closing = True

    def next_for(self, watcher: int) -> bytes | None:
        """The next message for this watcher, or None if it has all that there is."""
        if watcher not in self._places:
            return None
        at, sent = self._places[watcher]
        last = len(self._chains) - 1
        if at < last and sent == len(self._chains[at]):
            at, sent = at + 1, 0
        if at < last or sent < self._stored:
            self._places[watcher] = at, sent + 1
            return encode(Signed(self._chains[at].entries[sent].raw))
        if self._closing:
            self.part(watcher)
            return encode(Goodbye(Parting.LEFT))
        return None
