"""All that the review tells one player of a match: their score, lessons and costliest turns."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from msgspec.msgpack import encode

from p2pfleet.computer.levels import Level
from p2pfleet.computer.par import Par, essence, played_par, preset_par
from p2pfleet.records.cache import Cache
from p2pfleet.records.lessons import Lesson, lessons_for
from p2pfleet.records.review import TurnReview, hits_in_hand, mistakes_of, reviewing
from p2pfleet.store.folder import Store
from p2pfleet.system.progress import Tracker, untracked
from p2pfleet.wording import counted, level_called
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo

PAR_KEY = "Par is what the hard computer needs on average."
COSTLIEST = 3  # turns that are pointed out

_WORTH_EXPLAINING = 3  # shots from par, for which the matches before this one are looked at


class Rest(Enum):
    """What accounts for the shots over or under par that mistakes do not."""

    LUCK = auto()
    HIDING = auto()  # the fleet was the hard level's, and par is for fleets placed at random
    FORESIGHT = auto()  # the shooter was the hard level, and had learnt where the ships would be
    CHEATING = auto()  # the answers cannot be trusted


_CAVEATS = {
    Rest.LUCK: "",
    Rest.HIDING: "The computer does not place its ships at random.",
    Rest.FORESIGHT: "It had learnt where to look.",
    Rest.CHEATING: "The other side cheated, so luck cannot be told.",
}


@dataclass(frozen=True, slots=True)
class Score:
    """A player's shots, as `par + mistakes + luck`. Luck is below 0 when it was good.

    For a player who did not sink the fleet, par is the shots needed to get as far as they did.
    """

    shots: int
    hits: int
    sank: bool  # the whole fleet
    par: int | None = None  # None until the turns are reviewed
    rough: bool = False  # par is from few games
    mistakes: int | None = None  # also None under rules that give no costs
    rest: Rest = Rest.LUCK
    slipped: bool = False  # some shot cost something, even if `mistakes` rounds to 0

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

    @property
    def over_par(self) -> int:
        return 0 if self.par is None else self.shots - self.par

    @property
    def judged_fairly(self) -> bool:
        """Whether the shooter knew what the review takes them to have known."""
        return self.rest in (Rest.LUCK, Rest.HIDING)

    @property
    def caveat(self) -> str:
        """A sentence on what `luck` includes besides chance. It is empty if there is nothing."""
        return _CAVEATS[self.rest]

    def taken(self, who: str) -> str:
        shots, hits = counted(self.shots, "shot"), counted(self.hits, "hit")
        if not self.shots:
            return f"{who} had no shot answered."
        par = f"{'about ' * self.rough}{self.par}"
        if self.sank:
            return f"{who} took {shots}; par is {par}." if self.par else f"{who} took {shots}."
        text = f"{who} made {hits} in {shots}"
        return f"{text}. A strong player needs {par} for that." if self.par else f"{text}."

    @property
    def reasons(self) -> str:
        """The sentence that explains the shots over or under par. It is empty if none can."""
        if not self.shots:
            return ""
        if self.luck is None or not self.judged_fairly:
            return self.caveat
        if self.mistakes or self.slipped:
            mistakes = f"Mistakes cost {self.mistakes or 'under 1'}"
        else:
            mistakes = "No mistakes"
        if self.rest is Rest.HIDING:
            if self.luck > 0:
                return f"{mistakes}, and the computer's hiding places cost {self.luck}."
            if self.luck < 0:
                return f"{mistakes}, and finding the ships early saved {-self.luck}."
            return f"{mistakes}."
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


def review_match(
    audit: Audit,
    home: Path,
    track: Tracker = untracked,
    on_turn: Callable[[TurnReview], None] = lambda review: None,
) -> MatchReview:
    """Review every turn, and then each player. Slow. `home` holds any earlier matches.

    `on_turn` gets the review of each turn, in order, without waiting for the rest.
    """
    turns = []
    with reviewing(audit.rules, audit.turns) as reviews:
        par = _par(audit.rules, home, track)  # while any other processes review the turns
        for review in track(reviews, len(audit.turns), "Reviewing the shots"):
            turns.append(review)
            on_turn(review)
    return MatchReview(turns, _players(audit, home, turns, par))


def _par(rules: Rules, home: Path, track: Tracker) -> Par:
    """Return par for the rules. Custom ones are played out the first time, which is slow."""
    if par := preset_par(rules):
        return par
    key = b"par " + encode(essence(rules))
    with closing(Cache(home)) as cache:
        if not (par := cache.get(key, Par)):
            cache.put(key, par := played_par(rules, track))
    return par


def _players(
    audit: Audit, home: Path, turns: Sequence[TurnReview], par: Par
) -> dict[Seat, PlayerReview]:
    """Give each player a score and lessons, from the review of every turn."""
    rules = audit.rules
    own = {seat: [review for review in turns if review.turn.by is seat] for seat in Seat}
    scores = {seat: score_of(rules, own[seat], par) for seat in Seat}
    levels = {seat: level_called(player.name) for seat, player in audit.players.items()}
    against_hard = [seat for seat in Seat if levels[seat.other] is Level.HARD]
    predicted = {seat: _predicted(audit, seat, scores, Store(home)) for seat in against_hard}

    def rest(seat: Seat) -> Rest:
        if not audit.proves_all and any(one.by is not seat for one in audit.violations):
            return Rest.CHEATING
        if seat.other in predicted and predicted[seat.other].fleet:
            return Rest.FORESIGHT
        return Rest.HIDING if seat in against_hard else Rest.LUCK

    def player(seat: Seat) -> PlayerReview:
        score, person = replace(scores[seat], rest=rest(seat)), not levels[seat]
        if score.rest is Rest.CHEATING:
            return PlayerReview(score, [], _costliest(own[seat]), person)
        lessons = lessons_for(
            rules,
            audit.turns,
            seat,
            own[seat],
            over_par=score.over_par,
            fleet=audit.revealed(seat),
            others=list(filter(None, predicted.get(seat, ()))),
        )
        return PlayerReview(score, lessons, _costliest(own[seat]), person)

    return {seat: player(seat) for seat in Seat}


def score_of(rules: Rules, reviews: Sequence[TurnReview], par: Par) -> Score:
    """Return a player's score, from the reviews of their own turns."""
    mistakes = mistakes_of(rules, reviews)
    if not reviews:
        return Score(0, 0, sank=False, par=0, mistakes=mistakes)
    turns = [review.turn for review in reviews]
    score = Score.unreviewed(rules, turns, turns[0].by)
    # To have found a ship is to be far ahead of its hits. A liar can admit to too many.
    in_hand = 0 if score.sank else hits_in_hand(rules, turns)
    to_hit = max(par.to_hit[min(score.hits + in_hand, rules.fleet_area)] - in_hand, 0)
    slipped = any(review.slips for review in reviews)
    return replace(score, par=to_hit, rough=par.rough, mistakes=mistakes, slipped=slipped)


def _costliest(reviews: Sequence[TurnReview]) -> list[TurnReview]:
    """Return the costliest turns. A run of turns that passed up the same squares counts once."""
    different: dict[Salvo, TurnReview] = {}
    for review in sorted(reviews, key=lambda review: -review.regret):
        if review.is_mistake:
            different.setdefault(review.better, review)
    return list(different.values())[:COSTLIEST]


class _Predicted(NamedTuple):
    """The lesson for each of the two ways in which the hard level can predict a player."""

    fleet: Lesson | None = None
    opening: Lesson | None = None


def _predicted(audit: Audit, seat: Seat, scores: dict[Seat, Score], store: Store) -> _Predicted:
    """Find what it cost the seat that its opponent, the hard level, had met it before."""
    saved, lost = -scores[seat.other].over_par, scores[seat].luck or 0
    if max(saved, lost) < _WORTH_EXPLAINING:
        return _Predicted()
    from p2pfleet.records import predictability  # NumPy loads only for those who ask

    rules, meetings = audit.rules, predictability.earlier_meetings(audit, seat, store)
    foreseen = repeated = None
    if saved >= _WORTH_EXPLAINING and (fleet := audit.revealed(seat)):
        theirs = audit.answers(seat)
        foreseen = predictability.foreseen_fleet(rules, meetings, fleet, theirs, saved)
    if lost >= _WORTH_EXPLAINING:
        own = audit.answers(seat.other)
        repeated = predictability.repeated_opening(rules, meetings, own, lost)
    return _Predicted(foreseen, repeated)
