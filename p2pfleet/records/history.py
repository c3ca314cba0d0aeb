"""One player's matches in a data folder, and their score and progress against each opponent."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from p2pfleet.computer.levels import Level
from p2pfleet.failure import Failure
from p2pfleet.records.cache import Cache
from p2pfleet.records.review import review_player, review_seat
from p2pfleet.records.summary import Summary, summarise, summarise_file
from p2pfleet.records.tendencies import Tendencies, tendencies
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import load_notes
from p2pfleet.store.players import friend_keys, own_key
from p2pfleet.store.records import read_record
from p2pfleet.system.pool import on_all_cores
from p2pfleet.wording import computer_name
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat

TREND = 10  # matches

_LEVELS = {computer_name(level): level for level in Level}


@dataclass(frozen=True, slots=True)
class Opponent:
    """One key; for the computer, whose levels share a key, one level."""

    key: str
    names: list[str]  # the latest first
    level: Level | None
    played: int
    won: int  # by this player, against them
    lost: int
    left_owing: int
    saw_leave: int
    cheated: int
    # Shots under different rules do not compare, so the rest is of the rules most played.
    rules: str | None
    mean_shots: float | None  # to sink their fleet
    best_shots: int | None
    accuracy: list[float]  # in the last finished matches, the oldest first


@dataclass(frozen=True, slots=True)
class KeyboardScore:
    """Two who have played at one keyboard, the leader first."""

    names: tuple[str, str]
    won: tuple[int, int]


def opponents(matches: Iterable[Summary]) -> list[Opponent]:
    """The most recently met first, if the matches are."""
    return [opponent(met) for met in _by_opponent(matches)]


def same_opponent(one: Summary, other: Summary) -> bool:
    return _identity(one) == _identity(other)


def opponent(met: list[Summary]) -> Opponent:
    """From the matches against one key, the latest first."""
    key, level = _identity(met[0])
    seats = [(past, past.seat) for past in met if past.seat]
    usual = _comparable(met)
    shots = [past.shooting.shots for past in usual if past.sank and past.winner is past.seat]
    return Opponent(
        key=key or "",
        names=list(dict.fromkeys(past.seats[seat.other].name for past, seat in seats)),
        level=level,
        played=len(met),
        won=sum(past.winner is seat for past, seat in seats),
        lost=sum(past.winner is seat.other for past, seat in seats),
        left_owing=sum(past.waiting_for is seat.other for past, seat in seats),
        saw_leave=sum(past.saw_leave for past in met),
        cheated=sum(past.cheat is seat.other for past, seat in seats),
        rules=usual[0].rules if usual else None,
        mean_shots=round(fmean(shots), 2) if shots else None,
        best_shots=min(shots, default=None),
        accuracy=[past.accuracy for past in _trend(met)[::-1] if past.accuracy is not None],
    )


def in_trends(matches: Iterable[Summary]) -> list[Summary]:
    """The matches whose accuracy `opponents` gives, if it is known."""
    return [past for met in _by_opponent(matches) for past in _trend(met)]


def pairs(matches: Iterable[Summary]) -> list[KeyboardScore]:
    names: dict[str, str] = {}
    scores: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for past in matches:
        if past.friends and past.verdict is not Verdict.INVALID:
            score = scores[frozenset(player.key for player in past.seats.values())]
            for seat, player in past.seats.items():
                names.setdefault(player.key, player.name)
                score[player.key] += past.winner is seat
    return [
        KeyboardScore((names[leader], names[other]), (won, lost))
        for (leader, won), (other, lost) in (score.most_common() for score in scores.values())
    ]


def _identity(past: Summary) -> tuple[str | None, Level | None]:
    return past.key, _LEVELS.get(past.opponent or "")


def _by_opponent(matches: Iterable[Summary]) -> Iterable[list[Summary]]:
    groups = defaultdict(list)
    for past in matches:
        if past.seat and past.verdict is not Verdict.INVALID:
            groups[_identity(past)].append(past)
    return groups.values()


def _comparable(met: list[Summary]) -> list[Summary]:
    """The fair matches in which the player fired, under the rules most played."""
    fair = [past for past in met if past.verdict is Verdict.FAIR and past.shooting.shots]
    played = Counter(past.rules_id for past in fair)
    usual = max(played, key=played.__getitem__, default=None)
    return [past for past in fair if past.rules_id == usual]


def _trend(met: list[Summary]) -> list[Summary]:
    return _comparable(met)[:TREND]


__all__ = ["Opponent", "Summary", "opponents"]

Tracker = Callable[[Iterable[Any], int, str], Iterable[Any]]
"""Passes results through while it shows how far they are. It is told their number, and a label."""


@dataclass(frozen=True, slots=True)
class History:
    matches: list[Summary]  # the latest first
    opponents: list[Opponent]
    pairs: list[KeyboardScore]  # who played at one keyboard
    tendencies: Tendencies | None


def read_history(store: Store, track: Tracker = lambda results, *_: results) -> History:
    """All that `history` shows. What the cache lacks is worked out on all cores."""
    cache = Cache(store)
    stale = cache.stale()
    cache.add(
        track(on_all_cores(summarise_file, stale, long=len(stale) > 8), len(stale), "Auditing")
    )
    matches = listing(store, cache.summaries())
    if due := [past for past in in_trends(matches) if past.accuracy is None]:
        cache.add(track(on_all_cores(_reviewed, due, long=len(due) > 8), len(due), "Reviewing"))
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
