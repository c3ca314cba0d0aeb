"""Trying one turn of a replay again, to see what other squares would have cost."""

from dataclasses import replace

from p2pfleet.model.lines import Line, Tone, problem
from p2pfleet.records.review import TurnReview, cost_text, review_turn
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Salvo, Square, square_names


class Retry:
    """`known` is what the shooter knew before that turn, and `review` is the turn as fired."""

    def __init__(self, known: Knowledge, review: TurnReview) -> None:
        self._known, self._review = known, review
        self.cursor = review.worst_first[0]
        self.verdict = Line("Where would you fire instead?", "accent", loud=True)

    def move(self, rows: int, columns: int) -> None:
        self._point(Square(self.cursor.row + rows, self.cursor.column + columns))

    def judge(self, squares: Salvo) -> Line:
        """Say what those squares would have cost. In a salvo they replace its costliest ones."""
        self._point(squares[-1])
        self.verdict = self._verdict(squares)
        return self.verdict

    def _point(self, square: Square) -> None:
        if self._known.rules.contains(square):
            self.cursor = square

    def _verdict(self, squares: Salvo) -> Line:
        review, size = self._review, len(self._review.turn.salvo)
        others = [square for square in review.worst_first if square not in squares]
        dropped = others[: max(len(others) + len(squares) - size, 0)]
        salvo = (*squares, *others[len(dropped) :])
        try:
            self._known.check_salvo(salvo, size)
        except GameError as error:
            return problem(error)
        cost = review_turn(self._known, replace(review.turn, salvo=salvo)).cost or 0
        new, old = cost_text(cost), cost_text(review.cost or 0)
        tried, fired = square_names(squares), square_names(dropped)
        if not dropped and size == 1:
            return Line(f"{tried} was fired, and cost {old}.", "text")
        if not dropped:
            return Line(f"{tried} was fired, and the salvo cost {old}.", "text")
        tone: Tone = "good" if cost < (review.cost or 0) or not round(cost, 1) else "text"
        text = (
            f"With {tried} for {fired}, the salvo would have cost {new}; as fired, it cost {old}."
        )
        if size == 1:
            text = f"{tried} would have cost {new}; {fired} cost {old}."
        return Line(text, tone, loud=True)
