"""A watcher's side of the protocol. It trusts nobody: every entry passes its own referee."""

from contextlib import suppress

from p2pfleet_protocol.encoding import Malformed, decode
from p2pfleet_protocol.fairplay.chain import Chain
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound, read_entry
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.referee import Phase, Referee, SlowWork
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.session.effects import (
    Answered,
    Append,
    Began,
    Progress,
    SaveRecord,
    Send,
    progress,
)
from p2pfleet_protocol.session.messages import (
    Goodbye,
    Message,
    Signed,
    Sync,
    sending,
    slow_work_for,
)
from p2pfleet_protocol.session.sync import with_second_version

WatcherEffect = SaveRecord | Append | Send | Began | Progress | Answered

_MOST_VERSIONS = 8  # in a match; each is costly to judge and keep, and a host can sign any number


class Watcher:
    """Like a `Session`, but with no key, no secret and no decisions."""

    def __init__(self) -> None:
        self.host_left = False  # it said goodbye, and has not connected since
        self._referee: Referee | None = None
        self._offered: Referee | None = None  # the next match, until its accept comes
        self._begun: set[bytes] = set()  # a match that began again could end otherwise
        self._versions_left = 0

    @property
    def audit(self) -> Audit | None:
        """Of the last match that has begun."""
        return Audit(self._referee) if self._referee else None

    def connect(self) -> list[WatcherEffect]:
        """A new stream is up."""
        self.host_left = False
        chain = self._referee.chain if self._referee else Chain()
        return [sending(Sync(len(chain), chain.head))]

    def slow_work(self, message: bytes) -> SlowWork | None:
        """What would make `receive` of this message slow."""
        return slow_work_for(self._referee, message) if self._referee else None

    def receive(self, message: bytes) -> list[WatcherEffect]:
        """Whatever is malformed, unsound or out of place is ignored."""
        with suppress(Malformed, Unsound):
            match decode(message, Message):
                case Signed(raw):
                    return self._on_entry(raw)
                case Goodbye():
                    self.host_left = True
        return []

    def _on_entry(self, raw: bytes) -> list[WatcherEffect]:
        entry, referee = read_entry(raw), self._referee
        if entry.hash in self._begun or (referee and referee.chain.number(entry.hash)):
            return []
        if entry.previous == NO_ENTRY:
            (offered := Referee()).take(raw)
            same_host = referee is None or offered.offer.key == referee.offer.key
            if same_host and Audit(offered).watchers:
                self._offered = offered
        elif self._offered and entry.previous == self._offered.chain.head:
            self._offered.take(raw)
            offered, self._offered, self._versions_left = self._offered, None, _MOST_VERSIONS
            return self._begin(offered, resumed=False)
        elif referee and referee.chain.rival(raw):
            self._versions_left -= 1
            if self._versions_left >= 0 and (second := with_second_version(referee, entry)):
                return self._begin(second, resumed=True)
        elif referee and (was := referee.phase) is not Phase.OVER:
            referee.take(raw)
            return [Append(raw), *progress(referee, was)]
        return []

    def _begin(self, referee: Referee, resumed: bool) -> list[WatcherEffect]:
        self._referee, chain = referee, referee.chain
        assert chain.match
        self._begun.add(chain.match)
        return [SaveRecord(chain.match, record_in(Audit(referee))), Began(resumed)]
