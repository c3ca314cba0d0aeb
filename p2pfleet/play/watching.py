"""Watchers: one that follows a match over a channel, and a host's feed to all of its own."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from p2pfleet.play.channel import Channel, ChannelDriver, ChannelEvent
from p2pfleet.play.events import Answered, Contact, LinkStatus, Progress
from p2pfleet.play.participant import Machine
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.endpoint import Connected, Received, Refused
from p2pfleet_protocol.link.gallery import ROOM, Gallery, Gone, WatcherCame
from p2pfleet_protocol.session.broadcast import Broadcast
from p2pfleet_protocol.session.effects import Append, Began, SaveRecord, Send
from p2pfleet_protocol.session.watcher import Watcher, WatcherEffect

_REMATCH_SILENCE = 10.0  # seconds after which the host of a finished match counts as gone


@dataclass(eq=False, slots=True)
class Watched:
    """All that a watcher may see of a match. It is kept current; views only read it."""

    audit: Audit
    score: dict[Seat, int] = field(default_factory=lambda: dict.fromkeys(Seat, 0))  # seen so far
    status: LinkStatus = field(default_factory=lambda: LinkStatus(Contact.CONNECTED))
    moved_at: float = 0  # when the latest entry came
    record: Path | None = None


WatchEvent = Began | Progress | Answered | LinkStatus
Show = Callable[[Watched, WatchEvent], None]
Keep = Callable[[Audit], Path | None]
"""Saves the record as it now stands, and says where."""


class WatcherRunner:
    """`watched` is the last match that has begun. Cancel `run` to stop watching."""

    def __init__(
        self,
        machine: Machine,
        channel: Channel,
        show: Show,
        keep: Keep,
        earlier: "WatcherRunner | None" = None,
    ) -> None:
        """It goes on from where `earlier` lost the same host."""
        self.watched: Watched | None = earlier.watched if earlier else None
        self.refused: Refused | None = None
        self._machine, self._channel, self._show, self._keep = machine, channel, show, keep
        self._watcher: Watcher = earlier._watcher if earlier else Watcher()
        self._unsaved = False
        self._driver = ChannelDriver(machine, channel, asyncio.Event())

    @property
    def lost(self) -> bool:
        """After `run`: the host did not say goodbye after a whole match, so there may be more."""
        return bool(self.watched and not (self.watched.audit.over and self._watcher.host_left))

    async def run(self, first_timeout: float, later_timeout: float | None) -> None:
        """Until the host has gone after a match, or is silent so long before or during one."""
        while not self.refused:
            for event in self._driver.events():
                await self._on_link(event)
            self._save()
            self._show_status()
            timeout = (later_timeout or None) if self.watched else first_timeout
            if over := self.watched and self.watched.audit.over:
                timeout = _REMATCH_SILENCE
            until = self._machine.deadline(self._channel.heard_at(), timeout)
            if (over and self._watcher.host_left) or self._machine.now() >= until:
                await self._channel.flush()  # so that the host need not wait for us
                return
            await self._driver.flush_and_wait(-inf if self.refused else until)

    async def _on_link(self, event: ChannelEvent) -> None:
        match event:
            case Connected():
                self._carry_out(self._watcher.connect())
            case Received(message):
                if check := self._watcher.slow_work(message):
                    await self._driver.aside(check)
                self._carry_out(self._watcher.receive(message))
            case Refused():
                self.refused = event

    def _carry_out(self, effects: list[WatcherEffect]) -> None:
        for effect in effects:
            match effect:
                case Send(message):
                    self._channel.send(message)
                case SaveRecord():
                    self._begin()
                case Append():
                    assert self.watched
                    self.watched.moved_at, self._unsaved = self._machine.now(), True
                case _:
                    assert self.watched
                    if effect is Progress.FINISHED:
                        self._save()
                        if winner := self.watched.audit.winner:
                            self.watched.score[winner] += 1
                    self._show(self.watched, effect)

    def _begin(self) -> None:
        self._save()
        audit, last = self._watcher.audit, self.watched
        assert audit
        self.watched = Watched(audit, moved_at=self._machine.now())
        self.watched.score.update(last.score if last else {})
        self._unsaved = True

    def _save(self) -> None:
        """Once for all the entries that came together: a watcher signs nothing that needs more."""
        if self.watched and self._unsaved:
            self.watched.record, self._unsaved = self._keep(self.watched.audit), False

    def _show_status(self) -> None:
        status = LinkStatus(Contact.LEFT) if self._watcher.host_left else self._channel.status()
        if self.watched and status.contact is not self.watched.status.contact:
            self.watched.status = status
            self._show(self.watched, status)


# Seconds. Between programs a whole match can pass before a waiting watcher next asks.
_LEAST_STAY, _LONGEST_FAREWELL = 2.5, 5.0


class WatcherFeed:
    def __init__(self, gallery: Gallery | None) -> None:
        self._gallery = gallery
        self._broadcast = Broadcast()
        self._opened_at: float | None = None
        self._behind: set[int] = set()  # so that a shot costs nothing for those who are not
        self._leave_by = -inf

    def stored(self, audit: Audit, now: float) -> None:
        if self._gallery and audit.watchers:
            self._opened_at = now if self._opened_at is None else self._opened_at
            if self._broadcast.stored(audit):
                self._behind.update(self._broadcast.watchers)

    def serve(self) -> None:
        if (gallery := self._gallery) is None or self._opened_at is None:
            return
        for event in gallery.events():
            if isinstance(event, WatcherCame):
                self._broadcast.join(event.watcher, event.message)
                self._behind.add(event.watcher)
            elif isinstance(event, Gone):
                self._broadcast.part(event.watcher)
                self._behind.discard(event.watcher)
        for watcher in list(self._behind):
            while gallery.backlog(watcher) < ROOM:
                if (message := self._broadcast.next_for(watcher)) is None:
                    self._behind.remove(watcher)
                    break
                gallery.send(watcher, message)

    def close(self, now: float) -> None:
        self._broadcast.close()
        self._behind.update(self._broadcast.watchers)
        self._leave_by = now + _LONGEST_FAREWELL

    def stay_until(self) -> float:
        """After `close`: until when the host should go on serving, as things stand."""
        if self._gallery is None or self._opened_at is None:
            return -inf
        if self._behind or not self._gallery.delivered():
            return self._leave_by
        return self._opened_at + _LEAST_STAY
