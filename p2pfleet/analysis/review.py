"""How well each shot was chosen, judged by what its shooter could know at the time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from p2pfleet.analysis.hints import open_chances
from p2pfleet.present.sentences import counted
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Salvo, square_name, square_names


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
    def sentence(self) -> str:
        if len(self.chances) == 1:
            had, best = f"Its chance was {self.expected:.0%}", f"{self.best:.0%}"
        else:
            each = zip(self.turn.salvo, self.chances, strict=True)
            odds = ", ".join(f"{square_name(square)} {chance:.0%}" for square, chance in each)
            had, best = f"It could expect {self.expected:.1f} hits ({odds})", f"{self.best:.1f}"
        if self.best - self.expected < 0.005 * len(self.chances):
            return f"{had}, the best on offer."
        return f"{had}; the best was {best}, at {square_names(self.best_salvo)}."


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
            f"accuracy {self.accuracy:.0%}, luck {self.luck:+.1f} "
            f"({counted(self.hits, 'hit')}, {self.expected:.1f} expected)"
        )


def review_turns(audit: Audit) -> Iterator[ShotReview]:
    known = {seat: Knowledge(audit.rules) for seat in Seat}
    for turn in audit.turns:
        odds = open_chances(known[turn.by])
        best = tuple(odds)[: len(turn.salvo)]
        taken = tuple(odds[square] for square in turn.salvo)
        yield ShotReview(turn, taken, best, sum(odds[square] for square in best))
        known[turn.by].record(turn.salvo, turn.answer)


def review_player(reviews: Sequence[ShotReview], seat: Seat) -> PlayerReview:
    own = [review for review in reviews if review.turn.by is seat]
    return PlayerReview(
        sum(len(review.chances) for review in own),
        sum(review.turn.answer.hits for review in own),
        sum(review.expected for review in own),
        sum(review.best for review in own),
    )
