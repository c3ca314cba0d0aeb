"""Answers that no legal fleet could give, found without search.

A leaf shows that an answer matches a commitment, not that a legal fleet is behind it. These
checks are what makes a match end against a player who committed to an empty sea.
"""

from collections import Counter

from p2pfleet_protocol.fairplay.commitments import check_sinkings
from p2pfleet_protocol.fairplay.violations import Kind, Offence
from p2pfleet_protocol.game.answers import Answer
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules


class _Room:
    """Where one ship can still lie: a bit for each top left square, across and down."""

    def __init__(self, rules: Rules, length: int) -> None:
        columns = rules.columns
        first_column = sum(1 << row * columns for row in range(rules.rows))
        self._across = first_column * ((1 << max(columns - length + 1, 0)) - 1)
        self._down = (1 << max(rules.rows - length + 1, 0) * columns) - 1
        # Shifted to end at a square, these are the starts from which the ship would cover it.
        self._row, self._row_span = (1 << length) - 1, length - 1
        self._column = sum(1 << step * columns for step in range(length))
        self._column_span = (length - 1) * columns

    def narrow(self, index: int, covered: bool) -> bool:
        """Take in whether the ship covers a square. False once it has no place left."""
        across = self._row << index >> self._row_span
        down = self._column << index >> self._column_span
        self._across &= across if covered else ~across
        self._down &= down if covered else ~down
        return bool(self._across or self._down)


class Contradictions:
    """Follows the answers of one defender."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._fleet_area = rules.fleet_area
        self._sunk_area = 0
        self._named_hits = Counter[int]()
        self._rooms = [_Room(rules, ship.length) for ship in rules.ships]

    def check(self, known: Knowledge, turn: Turn) -> None:
        """Raise `Offence` if this turn cannot follow what the shooter knew before it."""
        if self._rules.answers is Answers.NAMED:
            self._check_named(turn)
        if reason := self._impossible(known, turn.answer, len(turn.salvo)):
            raise _impossible_answer(turn, reason)

    def _check_named(self, turn: Turn) -> None:
        ships, sunk = self._rules.ships, []
        for square, result in zip(turn.salvo, turn.answer.results or (), strict=True):
            index = self._rules.index(square)
            for ship, room in enumerate(self._rooms):
                if not room.narrow(index, result.ship == ship):
                    raise _impossible_answer(turn, f"their {ships[ship].name} has no place left")
            if result.ship is not None:
                self._named_hits[result.ship] += 1
                if self._named_hits[result.ship] == ships[result.ship].length:
                    sunk.append(result.ship)
        check_sinkings(self._rules, turn, tuple(sorted(sunk)))

    def _impossible(self, known: Knowledge, answer: Answer, shots: int) -> str | None:
        rules = self._rules
        hits = known.hits + answer.hits
        self._sunk_area += sum(rules.ships[ship].length for ship in answer.sunk)
        if answer.hits > shots:
            return "there are more hits than shots"
        if hits > self._fleet_area:
            return "there are more hits than the fleet has squares"
        if self._fleet_area - hits > rules.area - len(known.shot) - shots:
            return "too few squares are left for the ships still to be hit"
        if len(answer.sunk) > answer.hits or self._sunk_area > hits:
            return "there are too few hits for the ships said to have sunk"
        if hits == self._fleet_area and self._sunk_area < hits:
            return "every square of the fleet is hit, yet a ship is said to float"
        return None


def _impossible_answer(turn: Turn, reason: str) -> Offence:
    deed = f"gave an answer that no fleet could give: {reason}."
    return Offence(Kind.IMPOSSIBLE_ANSWER, deed, turn.number, turn.salvo)
