"""The score against each opponent, and how the player is coming on against them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from p2pfleet.analysis.summaries import Summary
from p2pfleet.computer.levels import Level
from p2pfleet.present.sentences import computer_name
from p2pfleet_protocol.fairplay.verdict import Verdict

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
class Pair:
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


def pairs(matches: Iterable[Summary]) -> list[Pair]:
    names: dict[str, str] = {}
    scores: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for past in matches:
        if past.friends and past.verdict is not Verdict.INVALID:
            score = scores[frozenset(player.key for player in past.seats.values())]
            for seat, player in past.seats.items():
                names.setdefault(player.key, player.name)
                score[player.key] += past.winner is seat
    return [
        Pair((names[leader], names[other]), (won, lost))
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
