"""Past matches and opponents, derived from the records. The cache only saves time."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from p2pfleet.failure import Failure
from p2pfleet.present.findings import summary
from p2pfleet.present.sentences import rules_label
from p2pfleet.store.folder import Store
from p2pfleet.store.records import read_record, seat_of
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.names import printable

_CACHE = "history-1.cache"  # the number changes whenever what is derived does
_SAVE_EVERY = 200  # audits, so that an interrupted first listing is not wasted
_SITTING = 10  # matches; any more wait for the next listing


class Summary(msgspec.Struct, frozen=True, array_like=True):
    """One record, from the point of view of the seat whose copy it is."""

    file: str
    verdict: Verdict
    summary: str
    time: int
    match: str | None = None
    entries: int = 0
    seat: Seat | None = None  # None for a record that was not played from this folder
    opponent: str | None = None
    key: str | None = None  # the opponent's; None if both seats had one key
    rules: str | None = None
    winner: Seat | None = None
    waiting_for: Seat | None = None
    cheat: Seat | None = None

    @property
    def result(self) -> str:
        if self.verdict is Verdict.INVALID:
            return "damaged"
        if self.winner is None:
            return "unfinished"
        if self.seat is None or self.key is None:
            return f"{self.winner} won"
        return "won" if self.winner is self.seat else "lost"


@dataclass(slots=True)
class Opponent:
    key: str
    names: list[str] = field(default_factory=list)  # the latest first
    played: int = 0
    won: int = 0  # by this player, against them
    lost: int = 0
    left_owing: int = 0
    cheated: int = 0


_Cache = dict[str, tuple[int, int, int, Summary]]


def past_matches(
    store: Store, track: Callable[[list[Path]], Iterable[Path]] = lambda paths: paths
) -> list[Summary]:
    """Each match once, the latest first. `track` wraps the records that must be audited anew."""
    old, cache, stale = _load(store), _Cache(), {}
    for path in store.record_files():
        with suppress(FileNotFoundError):
            stat = path.stat() if path.exists() else path.lstat()
            stamp = stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
            if (known := old.get(path.name)) and known[:3] == stamp:
                cache[path.name] = known
            else:
                stale[path] = stamp
    for count, path in enumerate(track(sorted(stale, key=lambda path: -stale[path][1])), 1):
        cache[path.name] = (*stale[path], _derive(path, stale[path][1] // 10**9))
        if count % _SAVE_EVERY == 0:
            _save(store, cache)
    if cache != old:
        _save(store, cache)
    once: dict[str, Summary] = {}
    for *_, past in sorted(
        cache.values(), key=lambda row: (-row[3].entries, row[3].seat != "host")
    ):
        once.setdefault(past.match if past.match and past.result != "damaged" else past.file, past)
    return sorted(once.values(), key=lambda past: (past.time, cache[past.file][1]), reverse=True)


def audit_the_latest(store: Store) -> None:
    """After a sitting, so that a listing never finds many records still to audit."""
    past_matches(store, lambda newest_first: newest_first[:_SITTING])


def opponents(matches: Iterable[Summary]) -> list[Opponent]:
    """Told apart by key, the most recently met first."""
    by_key: dict[str, Opponent] = {}
    for past in matches:
        if past.seat and past.key and past.opponent and past.verdict is not Verdict.INVALID:
            opponent = by_key.setdefault(past.key, Opponent(past.key))
            if past.opponent not in opponent.names:
                opponent.names.append(past.opponent)
            opponent.played += 1
            opponent.won += past.winner is past.seat
            opponent.lost += past.winner is past.seat.other
            opponent.left_owing += past.waiting_for is past.seat.other
            opponent.cheated += past.cheat is past.seat.other
    return list(by_key.values())


def _derive(path: Path, modified: int) -> Summary:
    try:
        if not path.is_file():
            raise Failure("This is not a file.")
        audited = audit(read_record(path))
    except Failure as failure:
        return Summary(path.name, Verdict.INVALID, printable(failure.sentence), modified)
    seat = seat_of(path)
    if not audited.match:
        return Summary(path.name, audited.verdict, summary(audited), modified)
    host, guest = (audited.players[each] for each in Seat)
    other = audited.players[seat.other] if seat and host.key != guest.key else None
    return Summary(
        file=path.name,
        verdict=audited.verdict,
        summary=summary(audited),
        time=audited.offer.time,
        match=audited.match.hex(),
        entries=len(audited.entries),
        seat=seat,
        opponent=other.name if other else f"{host.name} vs {guest.name}",
        key=other.key.hex() if other else None,
        rules=rules_label(audited.rules),
        winner=audited.winner,
        waiting_for=audited.waiting_for,
        cheat=audited.violation.by if audited.violation else None,
    )


def _load(store: Store) -> _Cache:
    try:
        return msgspec.msgpack.decode((store.home / _CACHE).read_bytes(), type=_Cache)
    except (OSError, ValueError, msgspec.MsgspecError):
        return {}


def _save(store: Store, cache: _Cache) -> None:
    with suppress(Failure, UnicodeError):  # without a cache the next listing is only slower
        store.disk.write(store.home / _CACHE, msgspec.msgpack.encode(cache))
