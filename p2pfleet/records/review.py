"""How well each shot was chosen, judged by what its shooter could know at the time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from p2pfleet.system.pool import on_all_cores
from p2pfleet.wording import counted
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo, Square, square_name, square_names

_NEGLIGIBLE = 0.005  # of a chance
_COSTLIEST = 3
# Turns × squares × ships, which is 50,000 for a classic match. A larger one is reviewed roughly.
_LARGE, _LEAST_CARE = 2_000_000, 0.25
_LONG = 200_000  # from here on it is worth all cores
_BATCH = 8  # turns for one process at a time


@dataclass(frozen=True, slots=True)
class ShotReview:
    turn: Turn
    chances: tuple[float, ...]  # of each square fired at
    best_salvo: Salvo
    best: float  # the hits to expect from `best_salvo`

    @property
    def expected(self) -> float:
        return sum(self.chances)

    @property
    def cost(self) -> float:
        """The hits to expect that were given up. Nothing, if the review cannot tell so little."""
        cost = self.best - self.expected
        return cost if cost >= _NEGLIGIBLE * len(self.chances) else 0

    @property
    def sentence(self) -> str:
        if len(self.chances) == 1:
            had, best = f"Its chance was {self.expected:.0%}", f"{self.best:.0%}"
        else:
            each = zip(self.turn.salvo, self.chances, strict=True)
            odds = ", ".join(f"{square_name(square)} {chance:.0%}" for square, chance in each)
            had, best = f"It could expect {self.expected:.1f} hits ({odds})", f"{self.best:.1f}"
        if not self.cost:
            return f"{had}, the best on offer."
        return f"{had}; the best was {best}, at {square_names(self.best_salvo)}."

    @property
    def comparison(self) -> str:
        """The shot beside the best on offer, for a list that does not tell the whole turn."""
        fired, best = square_names(self.turn.salvo), square_names(self.best_salvo)
        if len(self.chances) == 1:
            return f"{fired} had a chance of {self.expected:.0%}, and {best} had {self.best:.0%}."
        return f"{fired} could expect {self.expected:.1f} hits, against {self.best:.1f} at {best}."


@dataclass(frozen=True, slots=True)
class PlayerReview:
    shots: int
    hits: int
    expected: float
    best: float

    @property
    def accuracy(self) -> float:
        """The chances taken, as a share of the best on offer."""
        return self.expected / self.best if self.best else 1.0

    @property
    def luck(self) -> float:
        return self.hits - self.expected

    @property
    def sentence(self) -> str:
        if not self.shots:
            return "no shots"
        return (
            f"accuracy {self.accuracy:.0%}, luck {self.luck:+z.1f} "
            f"({counted(self.hits, 'hit')}, {self.expected:.1f} expected)"
        )


def review_turns(audit: Audit) -> Iterator[ShotReview]:
    """Every turn in order, on one core."""
    return _review(audit.rules, audit.turns, audit.turns)


def review_seat(rules: Rules, turns: Sequence[Turn], seat: Seat) -> Iterator[ShotReview]:
    return _review(rules, turns, [turn for turn in turns if turn.by is seat])


def review_match(audit: Audit) -> Iterator[ShotReview]:
    """The same as `review_turns`, on all cores if the match is long."""
    turns = list(audit.turns)
    batches = [turns[start : start + _BATCH] for start in range(0, len(turns), _BATCH)]
    long = _size(audit.rules, turns) > _LONG
    for reviews in on_all_cores(partial(_review_batch, audit.rules, turns), batches, long=long):
        yield from reviews


def _size(rules: Rules, turns: Sequence[Turn]) -> int:
    return len(turns) * rules.area * len(rules.ships)


def _review_batch(rules: Rules, turns: Sequence[Turn], batch: Sequence[Turn]) -> list[ShotReview]:
    return list(_review(rules, turns, batch))


def _review(rules: Rules, turns: Sequence[Turn], chosen: Sequence[Turn]) -> Iterator[ShotReview]:
    """The chosen ones among all of a match's turns."""
    size = _size(rules, turns)
    care = 1 if size <= _LARGE else max(_LARGE / size, _LEAST_CARE)
    numbers = {turn.number for turn in chosen}
    known = {seat: Knowledge(rules) for seat in Seat}
    for turn in turns[: max(numbers, default=0)]:
        if turn.number in numbers:
            odds = open_chances(known[turn.by], care)
            best = tuple(odds)[: len(turn.salvo)]
            taken = tuple(odds[square] for square in turn.salvo)
            yield ShotReview(turn, taken, best, sum(odds[square] for square in best))
        known[turn.by].record(turn.salvo, turn.answer)


def costliest(reviews: Sequence[ShotReview], seat: Seat | None = None) -> list[ShotReview]:
    """The three turns of a seat, or of either, that gave up most. The worst is first."""
    costly = [review for review in reviews if review.cost and seat in (None, review.turn.by)]
    return sorted(costly, key=lambda review: -review.cost)[:_COSTLIEST]


def review_player(reviews: Sequence[ShotReview], seat: Seat) -> PlayerReview:
    own = [review for review in reviews if review.turn.by is seat]
    return PlayerReview(
        sum(len(review.chances) for review in own),
        sum(review.turn.answer.hits for review in own),
        sum(review.expected for review in own),
        sum(review.best for review in own),
    )


def open_chances(knowledge: Knowledge, care: float = 1) -> dict[Square, float]:
    """The chance of a ship on each unshot square, the likeliest first. The same every time.

    All fleets count as equally likely, whatever is known of the opponent.
    """
    from p2pfleet.computer.chances import chances  # NumPy loads only for those who ask

    grid = chances(knowledge, Random(len(knowledge.history)), care)
    found = {square: float(grid[square]) for square in knowledge.unshot()}
    return dict(sorted(found.items(), key=lambda item: -item[1]))
