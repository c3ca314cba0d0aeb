"""All that the review tells one player of a match: their score, lessons and costliest turns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from p2pfleet.computer.levels import REMEMBERED, Level
from p2pfleet.computer.par import par_of
from p2pfleet.records.cache import Tracker, untracked
from p2pfleet.records.history import past_matches, unaudited
from p2pfleet.records.lessons import Lesson, Placing, lessons_for, reuse_lesson
from p2pfleet.records.review import TurnReview, hits_in_hand, mistakes_of, review_on_all_cores
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.wording import counted, level_called
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

PAR_KEY = "Par is what the hard computer needs on average."
COSTLIEST = 3  # turns that are pointed out

_MOST_AUDITS = 10  # of earlier matches that the cache lacks, in search of a fleet used before


@dataclass(frozen=True, slots=True)
class Score:
    """`shots = par + mistakes + luck`, so luck is below 0 when it was good.

    For a player who did not sink the fleet, par is the shots needed to get as far as they did.
    """

    shots: int
    hits: int
    sank: bool  # the whole fleet
    par: int | None = None  # None until the turns are reviewed
    rough: bool = False  # par is from few games
    mistakes: int | None = None  # also None under rules that give no costs
    caveat: str = ""  # why the rest of the shots should not be put down to mistakes and luck

    @classmethod
    def unreviewed(cls, rules: Rules, turns: Iterable[Turn], seat: Seat) -> "Score":
        own = [turn for turn in turns if turn.by is seat]
        sunk = {ship for turn in own for ship in turn.answer.sunk}
        shots, hits = sum(len(t.salvo) for t in own), sum(t.answer.hits for t in own)
        return cls(shots, hits, len(sunk) == len(rules.ships))

    @property
    def luck(self) -> int | None:
        if self.par is None or self.mistakes is None:
            return None
        return self.shots - self.par - self.mistakes

    def taken(self, who: str) -> str:
        shots, hits = counted(self.shots, "shot"), counted(self.hits, "hit")
        if not self.shots:
            return f"{who} fired no shots."
        par = f"{'about ' * self.rough}{self.par}"
        if self.sank:
            return f"{who} took {shots}; par is {par}." if self.par else f"{who} took {shots}."
        text = f"{who} made {hits} in {shots}"
        return f"{text}; par that far is {par}." if self.par else f"{text}."

    @property
    def reasons(self) -> str:
        """For the shots over or under par. Empty if none can be given."""
        if not self.shots:
            return ""
        if self.luck is None or self.caveat:
            return self.caveat
        mistakes = f"Mistakes cost {self.mistakes}" if self.mistakes else "No mistakes"
        if self.luck > 0:
            return f"{mistakes}, and bad luck cost {self.luck}."
        if self.luck < 0:
            return f"{mistakes}, and good luck saved {-self.luck}."
        return f"{mistakes}, and luck was even."

    def text(self, who: str) -> str:
        return f"{self.taken(who)} {self.reasons}".rstrip()


@dataclass(frozen=True, slots=True)
class PlayerReview:
    score: Score
    lessons: list[Lesson]
    costliest: list[TurnReview]  # the worst first
    person: bool  # the computer needs no lessons


@dataclass(frozen=True, slots=True)
class MatchReview:
    turns: Sequence[TurnReview]
    players: dict[Seat, PlayerReview]


def review_match(audit: Audit, home: Path, track: Tracker = untracked) -> MatchReview:
    """Slow. The history in `home` tells whether a fleet was used before."""
    turns = review_on_all_cores(audit.rules, audit.turns)
    return conclude(audit, home, list(track(turns, len(audit.turns), "Reviewing")))


def conclude(audit: Audit, home: Path, turns: Sequence[TurnReview]) -> MatchReview:
    """From the review of every turn. Slow the first time under custom rules, which need a par."""
    rules = audit.rules
    placings = {seat: _placing(audit, seat, Store(home)) for seat in Seat}

    def player(seat: Seat) -> PlayerReview:
        own = [review for review in turns if review.turn.by is seat]
        score, caveat = score_of(rules, own), ""
        lessons = lessons_for(rules, audit.turns, seat, own, placings[seat])
        if not audit.proves_all and any(one.by is not seat for one in audit.violations):
            caveat, lessons = "The other side cheated, so luck cannot be told.", []
        elif (theirs := placings[seat.other]) and reuse_lesson(
            rules, audit.turns, seat.other, theirs
        ):
            caveat = "It remembered the fleet."
        person = not level_called(audit.players[seat].name)
        return PlayerReview(replace(score, caveat=caveat), lessons, _costliest(own), person)

    return MatchReview(turns, {seat: player(seat) for seat in Seat})


def score_of(rules: Rules, reviews: Sequence[TurnReview]) -> Score:
    """From the reviews of one player's turns."""
    if not reviews:
        return Score(0, 0, sank=False, par=0, mistakes=mistakes_of(rules, reviews))
    turns, par = [review.turn for review in reviews], par_of(rules)
    score = Score.unreviewed(rules, turns, turns[0].by)
    # To have found a ship is to be far ahead of its hits. A liar can admit to too many.
    in_hand = 0 if score.sank else hits_in_hand(rules, turns)
    to_hit = max(par.to_hit[min(score.hits + in_hand, rules.fleet_area)] - in_hand, 0)
    return replace(score, par=to_hit, rough=par.rough, mistakes=mistakes_of(rules, reviews))


def _costliest(reviews: Sequence[TurnReview]) -> list[TurnReview]:
    """A run of turns that all passed up the same squares is one mistake."""
    different: dict[Salvo, TurnReview] = {}
    for review in sorted(reviews, key=lambda review: -review.regret):
        if review.is_mistake:
            different.setdefault(review.better, review)
    return list(different.values())[:COSTLIEST]


def _placing(audit: Audit, seat: Seat, store: Store) -> Placing | None:
    if not (fleet := audit.revealed(seat)):
        return None
    learns = level_called(audit.players[seat.other].name) is Level.HARD
    return Placing(fleet, list(_earlier_fleets(audit, seat, store)) if learns else ())


def _earlier_fleets(audit: Audit, seat: Seat, store: Store) -> Iterator[Fleet]:
    """Those that a player of this folder has shown to the hard level."""
    if not (player := Players(store).keys().get(audit.players[seat].key)):
        return
    matches = past_matches(store, player, [one.match for one in unaudited(store)[:_MOST_AUDITS]])
    met = [past for past in matches if past.own and past.level is Level.HARD]
    now = next((at for at, past in enumerate(met) if past.summary.match == audit.match), -1)
    earlier = [past for past in met[now + 1 :] if past.time <= audit.offer.time]
    for past in earlier[:REMEMBERED]:
        if past.seat and (fleet := past.summary.play().fleets.get(past.seat)):
            yield fleet
