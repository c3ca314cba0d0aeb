"""One player's matches in a data folder: their scores, progress and personal bests."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Set
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from p2pfleet.computer.levels import Level
from p2pfleet.records.cache import Cache, Copy, MatchCopies, Unaudited
from p2pfleet.records.copies import MANY
from p2pfleet.records.review import early_mistakes, early_shots, has_costs, mistakes_of, review_seat
from p2pfleet.records.stored import identify_stored
from p2pfleet.records.summary import Shooting, Summary, summarise
from p2pfleet.records.tendencies import Tendencies, tendencies
from p2pfleet.store.folder import Store
from p2pfleet.store.notes import OrganisersWord, load_notes
from p2pfleet.store.players import Players
from p2pfleet.system.pool import on_all_cores
from p2pfleet.system.progress import Tracker, untracked
from p2pfleet.wording import level_called, rules_label
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat

TREND = 10  # matches
_MOST_AUDITS = 30  # of older matches, for which a personal best may be kept waiting


class PastResult(StrEnum):
    """How a match ended for the player who looks at it. The values are those of the JSON."""

    WON = "won"
    LOST = "lost"
    HOST_WON = "host won"  # these two are for a player who had no seat, or both
    GUEST_WON = "guest won"
    NO_WINNER = "no winner"
    UNFINISHED = "unfinished"
    DAMAGED = "damaged"
    TOO_NEW = "too new"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class PastMatch:
    """A match, or a file that holds none, as one player sees it."""

    file: str
    saved: float  # when it was last written, by this machine's clock
    summary: Summary
    seat: Seat | None = None  # the player's, if their key signed for just one
    level: Level | None = None  # the opponent's, if it is this folder's computer
    at_keyboard: bool = False  # both are players of this folder
    saw_leave: bool = False
    organisers_word: OrganisersWord | None = None  # in a tournament, if the record gives no result

    @property
    def time(self) -> int:
        return self.summary.time if self.summary.match else int(self.saved)

    @property
    def own(self) -> bool:
        """Whether the player played this match and its record is sound, so that it counts."""
        return bool(self.seat) and self.summary.sound

    @property
    def key(self) -> bytes | None:
        """The opponent's public key."""
        return self.summary.seats[self.seat.other].key if self.seat else None

    @property
    def against(self) -> tuple[bytes | None, Level | None]:
        """The opponent's key and level. The computer's levels share a key, so both are needed."""
        return self.key, self.level

    @property
    def opponent(self) -> str | None:
        seats = self.summary.seats if self.summary.match else {}
        if self.seat:
            return seats[self.seat.other].name
        return " vs ".join(player.name for player in seats.values()) or None

    @property
    def result(self) -> PastResult:
        summary = self.summary
        if summary.verdict is Verdict.INVALID:
            if summary.newer:
                return PastResult.TOO_NEW
            return PastResult.UNREADABLE if summary.unreadable else PastResult.DAMAGED
        if self.seat and (self.won or summary.lost(self.seat)):
            return PastResult.WON if self.won else PastResult.LOST
        if summary.winner:
            return PastResult.HOST_WON if summary.winner is Seat.HOST else PastResult.GUEST_WON
        if summary.disputed or summary.convictions:
            return PastResult.NO_WINNER
        if (word := self.organisers_word) and not word.void:
            return PastResult.WON if word.winner is self.seat else PastResult.LOST
        return PastResult.NO_WINNER if word else PastResult.UNFINISHED

    @property
    def by_forfeit(self) -> bool:
        """Whether the match was won or lost because a player cheated."""
        return bool(self.summary.convictions) and self.result is not PastResult.NO_WINNER

    @property
    def they_left(self) -> bool:
        """Whether the player saw the opponent leave, and the match still has no winner."""
        return self.saw_leave and not self.summary.winner

    @property
    def won(self) -> bool:
        return bool(self.seat) and self.summary.winner is self.seat

    @property
    def shooting(self) -> Shooting:
        """The player's shots and hits. Ask only if there is a `seat`."""
        assert self.seat
        return self.summary.seats[self.seat].shooting


@dataclass(frozen=True, slots=True)
class Opponent:
    """The player's results against one opponent. Each level of the computer counts as one."""

    key: bytes
    names: list[str]  # the latest first
    level: Level | None
    played: int
    won: int  # by this player, against them
    lost: int
    left_owing: int  # for the JSON only: whoever owes the next entry may not be the one who left
    saw_leave: int
    cheated: int
    # Shots under different rules do not compare, so the rest is of the rules most played.
    rules: str | None
    mean_shots: float | None  # to sink their fleet
    best_shots: int | None
    mistakes: list[int]  # in shots, in the last finished matches, won or lost, the oldest first
    early_mistakes: list[int]  # in the same, the percentage of the first shots that was wasted
    early_shots: int | None  # how many those first shots are


class Mistakes(NamedTuple):
    """A player's in one match."""

    total: int  # in shots
    early: int | None  # as `early_mistakes` gives them


@dataclass(frozen=True, slots=True)
class KeyboardScore:
    """The score between two people who have played at one keyboard. The leader comes first."""

    names: tuple[str, str]
    won: tuple[int, int]


@dataclass(frozen=True, slots=True)
class History:
    whose: str | None  # the player's name, if they share the folder
    matches: list[PastMatch]  # the latest first
    opponents: list[Opponent]
    pairs: list[KeyboardScore]  # who played at one keyboard
    tendencies: Tendencies | None


def read_history(store: Store, name: str | None = None, track: Tracker = untracked) -> History:
    """Read the whole history of the player with that name, or else of the first player."""
    players = Players(store)
    player = players.named(name)
    if player.store.has_key and not player.first:
        player.store.identity()  # a damaged key is named, and not taken for an empty history
    matches = past_matches(store, player.store, track=track)
    trends = [past for met in _by_opponent(matches) for past in _comparable(met)[:TREND]]
    mistakes = _mistakes(store, trends, track)
    fair = [(past.summary, past.seat) for past in matches if past.seat and _has_figures(past)]
    return History(
        player.name if name or len(players.keys()) > 1 else None,
        matches,
        [opponent(met, mistakes) for met in _by_opponent(matches)],
        _keyboard_scores(matches),
        tendencies(fair),
    )


def past_matches(
    store: Store,
    player: Store | None = None,
    audit_only: Container[bytes | None] | None = None,
    track: Tracker = untracked,
) -> list[PastMatch]:
    """Return a player's matches, the latest first. `player` is the folder that holds their key.

    If `audit_only` is given, a match that is not cached is left out unless its id is listed there.
    """
    with closing(Cache(store.home)) as cache:
        records, failed = identify_stored(store, cache)
        known, unknown = cache.partition(records)
        due = [one for one in unknown if audit_only is None or one[0].match in audit_only]
        found = [*known, *cache.work_out(due, track), *failed]
    return as_seen_by(store, player or store, found)


def unaudited(store: Store) -> list[Unaudited]:
    """Return one record of each match that is not cached yet, the latest first."""
    with closing(Cache(store.home)) as cache:
        return [
            one for one, *_ in cache.partition(identify_stored(store, cache)[0])[1] if one.match
        ]


def as_seen_by(store: Store, player: Store, found: Iterable[MatchCopies]) -> list[PastMatch]:
    """Return the matches that a player is shown, from their side, the latest first.

    They are ordered by when their files were written, since an offer can bear any date.
    """
    own, computer = player.public_key(), store.computer().public_key()
    local = Players(store).keys().keys()

    def seen(copy: Copy, copies: list[Copy]) -> PastMatch:
        summary = copy.summary
        keys = {seat: one.key for seat, one in summary.seats.items() if summary.match}
        seats = [seat for seat in keys if keys[seat] == own]
        seat = seats[0] if len(seats) == 1 else None
        them = seat and summary.seats[seat.other]
        abandoned = seat is not None and summary.verdict is Verdict.INCOMPLETE
        notes = [load_notes(Path(one.file)) for one in copies] if abandoned else []
        words = (one.organisers_word for one in notes if not (summary.winner or summary.disputed))
        return PastMatch(
            copy.file,
            max(one.saved for one in copies),
            summary,
            seat,
            level=level_called(them.name) if them and them.key == computer else None,
            at_keyboard=len(local & keys.values()) == len(Seat),
            saw_leave=any(one.saw_leave for one in notes),
            organisers_word=next(filter(None, words), None),
        )

    matches: list[PastMatch] = []
    for match in found:
        keys = {one.key for one in match.counts.summary.seats.values()}
        if is_shown_to_player(keys, own, local, first=player.home == store.home):
            damaged = [one for one in match.copies if one.summary.verdict is Verdict.INVALID]
            matches += (seen(one, [one]) for one in damaged)
            if sound := [one for one in match.copies if one not in damaged]:
                matches.append(seen(match.counts, sound))
    return sorted(matches, key=lambda past: (past.saved, past.time, past.file), reverse=True)


def is_shown_to_player(
    keys: Set[bytes], own: bytes | None, local: Set[bytes], *, first: bool
) -> bool:
    """Whether a match between those keys is listed for the player whose key is `own`.

    The first player also sees what is no one player's: other people's matches, damaged files, and
    the matches of two others at this keyboard.
    """
    return own in keys or (first and len(keys & local) != 1)


def remember(store: Store, audit: Audit) -> None:
    """Cache the summary of a match that was just played, so that it needs no second audit."""
    with closing(Cache(store.home)) as cache:
        cache.remember(record_in(audit), summarise(audit))


def own_seat(store: Store, audit: Audit) -> Seat | None:
    """Return the seat that a player of this folder had, or None if they had neither or both."""
    local = Players(store).keys()
    seats = [seat for seat, player in audit.players.items() if player.key in local]
    return seats[0] if len(seats) == 1 else None


def opponent(met: list[PastMatch], mistakes: Mapping[str, Mistakes] | None = None) -> Opponent:
    """Add up the matches against one opponent, given latest first. `mistakes` is keyed by file."""
    seats = [(past.summary, past.seat) for past in met if past.seat]
    usual, known = _comparable(met), mistakes or {}
    rules = usual[0].summary.rules if usual else None
    shots = [past.shooting.shots for past in usual if past.won and past.summary.sank]
    trend = [known[past.file] for past in usual[:TREND][::-1] if past.file in known]
    return Opponent(
        key=met[0].key or b"",
        names=list(dict.fromkeys(summary.seats[seat.other].name for summary, seat in seats)),
        level=met[0].level,
        played=len(met),
        won=sum(past.won for past in met),
        lost=sum(summary.lost(seat) for summary, seat in seats),
        left_owing=sum(summary.waiting_for is seat.other for summary, seat in seats),
        saw_leave=sum(past.saw_leave for past in met),
        cheated=sum(seat.other in summary.convictions for summary, seat in seats),
        rules=rules_label(rules) if rules else None,
        mean_shots=round(fmean(shots), 2) if shots else None,
        best_shots=min(shots, default=None),
        mistakes=[one.total for one in trend],
        early_mistakes=[one.early for one in trend if one.early is not None],
        early_shots=early_shots(rules) if rules else None,
    )


def personal_bests(store: Store, audit: Audit, seat: Seat) -> Iterator[str]:
    """Yield a sentence for each personal best set in this match. A first match sets none."""
    if audit.verdict is not Verdict.FAIR:
        return
    remember(store, audit)
    player = Players(store).keys().get(audit.players[seat].key)
    if player is None or len(unaudited(store)) > _MOST_AUDITS:  # a best needs the whole history
        return
    own = [past for past in past_matches(store, player) if past.own]
    now = next((past for past in own if past.summary.match == audit.match), None)
    if now is None:
        return
    before = [past for past in own if past is not now]
    fair = (past for past in before if past.summary.verdict is Verdict.FAIR)
    alike = [past for past in fair if past.summary.rules == audit.rules]
    rules = rules_label(audit.rules)
    if now.won:
        fewest = min((p.shooting.shots for p in alike if p.won and p.summary.sank), default=0)
        if now.summary.sank and now.shooting.shots < fewest:
            shots = now.shooting.shots
            yield f"Your quickest win under {rules} rules: {shots} shots, down from {fewest}."
        decided = [p for p in before if p.summary.winner and p.against == now.against]
        if decided and not any(past.won for past in decided):
            yield f"Your first win against {now.opponent}."
    longest = max((past.shooting.streak for past in alike), default=0)
    if now.shooting.streak > longest > 0:
        yield f"Your longest streak under {rules} rules: {now.shooting.streak}, up from {longest}."


def _mistakes(store: Store, matches: list[PastMatch], track: Tracker) -> dict[str, Mistakes]:
    def key(past: PastMatch) -> bytes:
        return b"total and early mistakes " + past.summary.head + str(past.seat).encode()

    costed = [past for past in matches if past.summary.rules and has_costs(past.summary.rules)]
    with closing(Cache(store.home)) as cache:
        found = {past.file: cache.get(key(past), Mistakes) for past in costed}
        due = [past for past in costed if found[past.file] is None]
        reviewed = on_all_cores(_mistakes_in, due, long=len(due) > MANY)
        for past, mistakes in zip(
            due, track(reviewed, len(due), "Reviewing your matches"), strict=True
        ):
            found[past.file] = mistakes
            cache.put(key(past), mistakes)
    return {file: mistakes for file, mistakes in found.items() if mistakes is not None}


def _mistakes_in(past: PastMatch) -> Mistakes:
    assert past.seat
    play = past.summary.play()
    reviews = review_seat(play.rules, play.turns, past.seat)
    return Mistakes(mistakes_of(play.rules, reviews) or 0, early_mistakes(play.rules, reviews))


def _keyboard_scores(matches: Iterable[PastMatch]) -> list[KeyboardScore]:
    names: dict[bytes, str] = {}
    scores: dict[frozenset[bytes], Counter[bytes]] = defaultdict(Counter)
    for summary in (past.summary for past in matches if past.at_keyboard and past.summary.sound):
        score = scores[frozenset(player.key for player in summary.seats.values())]
        for seat, player in summary.seats.items():
            names.setdefault(player.key, player.name)
            score[player.key] += summary.winner is seat
    return [
        KeyboardScore((names[leader], names[other]), (won, lost))
        for (leader, won), (other, lost) in (score.most_common() for score in scores.values())
    ]


def _by_opponent(matches: Iterable[PastMatch]) -> Iterable[list[PastMatch]]:
    groups = defaultdict(list)
    for past in matches:
        if past.own:
            groups[past.against].append(past)
    return groups.values()


def _has_figures(past: PastMatch) -> bool:
    return past.summary.verdict is Verdict.FAIR and bool(past.shooting.shots)


def _comparable(met: list[PastMatch]) -> list[PastMatch]:
    """Return the fair matches in which the player fired, under the rules that they played most."""
    fair = list(filter(_has_figures, met))
    played = Counter(past.summary.rules for past in fair)
    usual = max(played, key=played.__getitem__, default=None)
    return [past for past in fair if past.summary.rules == usual]
