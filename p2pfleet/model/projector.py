"""Every match on the network at once, with the standings of the folder that keeps their records."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.model.watching import players_text
from p2pfleet.net.lan import Network
from p2pfleet.play.events import Contact
from p2pfleet.play.participant import Machine
from p2pfleet.play.watching import Show, Watched, WatchEvent
from p2pfleet.records.cache import Cache, Copy, MatchCopies
from p2pfleet.records.inputs import GivenRecord, records_in
from p2pfleet.records.standings import Standings
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.start.watch import watch_all
from p2pfleet.store.watched_records import WatchedRecords
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.session.effects import Progress

# Seconds after its last move that a match stays in view.
_AFTER_THE_END, _OUT_OF_REACH = 15, 60
_LOOK_EVERY = 2.0  # seconds between looks at the folder
_MOST_NAMED = 3  # unsaved matches
_BATCH = 32  # matches that are audited before the table is brought up to date


class Projector:
    """Follows every match that allows it. With no folder, it keeps no records.

    `on_event` gets each event of each match. `on_change` is called when the standings have changed,
    or `warning` has.
    """

    def __init__(self, home: Path, folder: WatchedRecords | None = None) -> None:
        self.folder = folder
        self.standings = Standings([])
        self.save_failure: Failure | None = None  # while any record is unsaved
        self.on_event: Show = lambda watched, event: None
        self.on_change: Callable[[], None] = lambda: None
        self._home = home
        self._matches: dict[bytes | None, Watched] = {}  # by id, in the order first seen
        self._seen: dict[bytes | None, Summary] = {}  # in place of a folder
        self._unsaved: dict[bytes | None, Audit] = {}  # those that the folder has refused so far
        self._found: list[MatchCopies] = []
        self._due = asyncio.Event()

    async def run(self, machine: Machine, network: Network) -> None:
        """Watch and count until cancelled. Raises `Failure` if it cannot look for games."""
        jobs = self._keep_counting(machine), watch_all(machine, network, self.update, self.keep)
        tasks = list(map(asyncio.ensure_future, jobs))
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    @property
    def yet_to_meet(self) -> list[str]:
        return self.standings.divisions[0].notes().get("Yet to meet", [])

    def keep(self, audit: Audit) -> Path | None:
        """Save a match's record, and return its path. One that fails is held and tried again."""
        path, before = None, self.warning
        try:
            path = self.folder.keep(audit) if self.folder else None
            self._unsaved.pop(audit.match, None)
        except Failure as failure:
            self._unsaved[audit.match], self.save_failure = audit, failure
        if not self._unsaved:
            self.save_failure = None
        if self.warning != before:
            self.on_change()
        return path

    def unsaved(self) -> list[Audit]:
        return list(self._unsaved.values())

    @property
    def warning(self) -> str:
        """The sentence that says which records are unsaved, and why. It is empty if none is."""
        if not self.save_failure:
            return ""
        matches = [players_text(audit) for audit in self.unsaved()]
        if len(matches) > _MOST_NAMED:
            matches[_MOST_NAMED:] = [f"{len(matches) - _MOST_NAMED} more"]
        return f"Not saved yet: {', '.join(matches)}. {self.save_failure.sentence}"

    def update(self, watched: Watched, event: WatchEvent | None = None) -> None:
        """Store the latest state of a watched match, and pass on its event.

        After a reconnection, the old state stays on show until the new one has caught up.
        """
        known = self._matches.get(watched.audit.match)
        ahead = known and len(known.audit.entries) > len(watched.audit.entries)
        if not (ahead and known and known.status.contact is not Contact.CONNECTED):
            self._matches[watched.audit.match] = watched
        if event is Progress.FINISHED:
            self._due.set()
        if event:
            self.on_event(watched, event)

    def in_view(self, now: float) -> list[Watched]:
        rematched = {watched.audit.offer.previous for watched in self._matches.values()}
        return [w for id, w in self._matches.items() if _stays(w, now, id in rematched)]

    def latest_of_series(self, watched: Watched) -> Watched:
        """Return the same match as it is followed now, or its latest rematch."""
        watched = self._matches.get(watched.audit.match, watched)
        for later in self._matches.values():
            if later.audit.offer.previous == watched.audit.match:
                watched = later
        return watched

    def count(self, most_audits: int = 0) -> None:
        """Bring the standings up to date here and now, as when the projector has stopped."""
        self._set_standings(*self._counting(most_audits)())

    async def _keep_counting(self, machine: Machine) -> None:
        audits = 0  # what is known already is shown first
        while True:
            self._due.clear()
            began, work = machine.now(), self._counting(audits)
            self._matches = {w.audit.match: w for w in self.in_view(began)}
            self._set_standings(*await machine.aside(work))
            audits = _BATCH
            if not self.standings.uncounted:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_EVERY):
                        await self._due.wait()

    def _counting(self, most_audits: int) -> Callable[[], tuple[list[MatchCopies], int]]:
        """Return a function that counts the records, for another thread to call.

        Matches in view are audited already, so they are only summarised.
        """
        live = {}
        for watched in self._matches.values():
            if watched.record:
                live[watched.record] = record_in(watched.audit), summarise(watched.audit)
            elif self.folder is None:
                self._seen[watched.audit.match] = summarise(watched.audit)
        unsaved = [(record_in(one), summarise(one)) for one in self.unsaved() if not self.keep(one)]
        return partial(self._read_folder, live, unsaved, most_audits)

    def _read_folder(
        self,
        live: Mapping[Path, tuple[bytes, Summary]],
        unsaved: list[tuple[bytes, Summary]],
        most_audits: int,
    ) -> tuple[list[MatchCopies], int]:
        if self.folder is None:
            return [], 0
        with closing(Cache(self._home)) as cache:
            for record, summary in [*live.values(), *unsaved]:
                cache.remember(record, summary, lasting=summary.waiting_for is None)
            records = [cache.identify(GivenRecord("", record)) for record, _ in unsaved]
            for source in records_in(self.folder.folder):
                if isinstance(source, Path) and source in live:  # the file may be growing
                    source = GivenRecord(str(source), live[source][0])
                with suppress(Failure):  # it is tried again at the next look
                    records += [] if isinstance(source, Failure) else [cache.identify(source)]
            known, unknown = cache.partition(records)
            return [*known, *cache.work_out(unknown[:most_audits])], len(unknown[most_audits:])

    def _set_standings(self, found: list[MatchCopies], uncounted: int) -> None:
        seen = (Copy("", summary) for summary in self._seen.values())
        found = [*found, *(MatchCopies(copy, [copy]) for copy in seen)]
        if (found, uncounted) != (self._found, self.standings.uncounted):
            self._found, self.standings = found, Standings(found, uncounted)
            self.on_change()


def _stays(watched: Watched, now: float, rematched: bool) -> bool:
    if watched.audit.over:
        return not rematched and now - watched.moved_at < _AFTER_THE_END
    return watched.status.contact is Contact.CONNECTED or now - watched.moved_at < _OUT_OF_REACH
