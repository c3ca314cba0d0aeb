"""The matches in a data folder, from the point of view of the keys that it holds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from p2pfleet.analysis.cache import Cache
from p2pfleet.analysis.cores import on_all_cores
from p2pfleet.analysis.opponents import Opponent, Pair, in_trends, opponents, pairs
from p2pfleet.analysis.review import review_player, review_seat
from p2pfleet.analysis.summaries import Summary, summarise, summarise_file
from p2pfleet.analysis.tendencies import Tendencies, tendencies
from p2pfleet.failure import Failure
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import load_notes
from p2pfleet.store.record_owners import friend_keys, own_key
from p2pfleet.store.records import read_record
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat

__all__ = ["Opponent", "Summary", "opponents"]

Tracker = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes results through while it shows how far they are. It is told their number, and a label."""


@dataclass(frozen=True, slots=True)
class History:
    matches: list[Summary]  # the latest first
    opponents: list[Opponent]
    pairs: list[Pair]  # who played at one keyboard
    tendencies: Tendencies | None


def read_history(store: Store, track: Tracker = lambda results, *_: results) -> History:
    """All that `history` shows. What the cache lacks is worked out on all cores."""
    cache = Cache(store)
    stale = cache.stale()
    cache.add(track(on_all_cores(summarise_file, stale), len(stale), "Auditing"))
    matches = listing(store, cache.summaries())
    if due := [past for past in in_trends(matches) if past.accuracy is None]:
        cache.add(track(on_all_cores(_reviewed, due), len(due), "Reviewing"))
        matches = listing(store, cache.summaries())
    return History(matches, opponents(matches), pairs(matches), tendencies(matches))


def past_matches(
    store: Store, track: Callable[[list[Path]], Iterable[Path]] = lambda paths: paths
) -> list[Summary]:
    """Only the matches, on one core. `track` chooses among the records still to be audited."""
    cache = Cache(store)
    cache.add(map(summarise_file, track(cache.stale())))
    return listing(store, cache.summaries())


def remember(
    store: Store, record: Path, audit: Audit, accuracies: Mapping[Seat, float] | None = None
) -> None:
    """Summarise a match from its live audit, if the file holds just what that has judged."""
    cache = Cache(store)
    if cache.get(record.name) and not accuracies:
        return
    with suppress(Failure):
        if read_record(record) == record_of(entry.raw for entry in audit.entries):
            cache.add([summarise(record.name, audit).with_accuracy(accuracies or {})])


def listing(store: Store, summaries: Iterable[Summary]) -> list[Summary]:
    """Each match once, the latest first by this machine's clock: an offer can bear any date."""
    copies: dict[str, list[Summary]] = defaultdict(list)
    for summary in summaries:
        sound = summary.verdict is not Verdict.INVALID
        copies[(sound and summary.match) or summary.file].append(summary)
    own = own_key(store)
    kept = {own, *friend_keys(store)}
    matches = [_as_seen(store, own, kept, group) for group in copies.values()]
    return sorted(matches, key=lambda past: (past.saved, past.time, past.file), reverse=True)


def _as_seen(
    store: Store, own: str | None, kept: set[str | None], copies: list[Summary]
) -> Summary:
    past = max(copies, key=_worth)
    keys = {player.key for player in past.seats.values()}
    seats = [seat for seat, player in past.seats.items() if player.key == own]
    seat = seats[0] if len(seats) == 1 else None
    abandoned = seat is not None and past.verdict is Verdict.INCOMPLETE
    return replace(
        past,
        seat=seat,
        friends=len(keys & kept) == len(Seat),
        saw_leave=abandoned and any(load_notes(store.records / c.file).saw_leave for c in copies),
    )


def _worth(copy: Summary) -> tuple[bool, int, str]:
    """Of several copies, one that convicts says most, and then the longest."""
    return copy.verdict is Verdict.CHEATED, copy.entries, copy.file


def own_seat(store: Store, audit: Audit) -> Seat | None:
    """None for other people's matches, and for two at one keyboard."""
    own, friends = own_key(store), friend_keys(store)
    keys = {seat: player.key.hex() for seat, player in audit.players.items()}
    seats = [seat for seat, key in keys.items() if key == own]
    return seats[0] if len(seats) == 1 and friends.isdisjoint(keys.values()) else None


def _reviewed(past: Summary) -> Summary:
    assert past.seat
    play = past.play()
    reviews = list(review_seat(play.rules, play.turns, past.seat))
    return past.with_accuracy({past.seat: review_player(reviews, past.seat).accuracy})
