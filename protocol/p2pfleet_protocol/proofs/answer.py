"""The statement that an answer is true of a sealed board, sinkings included."""

from collections.abc import Container, Iterator

from p2pfleet_protocol.game.answers import Answer, Result
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, Square
from p2pfleet_protocol.proofs.fleet import TAG_BASE, Board, Grid
from p2pfleet_protocol.proofs.ring import Party
from p2pfleet_protocol.proofs.sealed import public, total

_UP_LEFT_RIGHT_DOWN = ((-1, 0), (0, -1), (0, 1), (1, 0))


def mark_of(result: Result) -> int:
    return 1 + (result.ship or 0) if result.hit else 0


def answer_is_true(
    party: Party, board: Board, known: Knowledge, salvo: Salvo, answer: Answer
) -> None:
    """`known` is what the shooter knew before this turn, all of it proved."""
    rules = known.rules
    if answer.results is None:
        party.zero(total(board.marks[q] for q in salvo) - public(answer.hits))
        struck = salvo if answer.hits else ()
    else:
        results = dict(zip(salvo, answer.results, strict=True))
        for q, result in results.items():
            party.zero(board.marks[q] - public(mark_of(result)))
        struck = tuple(q for q in salvo if results[q].hit)

    if rules.answers is Answers.NAMED:
        return  # anyone can count the hits on each ship
    shot = {*known.shot, *salvo}
    if answer.sunk:
        afloat = [s for s in known.afloat() if s not in answer.sunk]
        _just_these_float(party, rules, board.tags, shot, afloat)
    else:
        # The statement above would serve here too, at many times the size and work.
        for q in struck:
            _nothing_sank_at(party, rules, board.tags, shot, q)


def _just_these_float(
    party: Party, rules: Rules, tags: Grid, shot: Container[Square], afloat: list[int]
) -> None:
    """Digit s of the sum of the unshot tags is what is left of ship s: at least 1, or else 0."""
    unshot = total(tag for q, tag in tags.items() if q not in shot)
    left = []
    for s in afloat:
        options = [public(n * TAG_BASE**s) for n in range(1, rules.ships[s].length + 1)]
        digit = unshot.value // TAG_BASE**s % TAG_BASE
        left.append(party.one_of(options, digit - 1))
    party.zero(unshot - total(left))


def _nothing_sank_at(
    party: Party, rules: Rules, tags: Grid, shot: Container[Square], q: Square
) -> None:
    """q is water, or its ship floats. Ships are straight, so it then has a nearest unshot p."""
    party.zero(tags[q], *(tags[q] - tags[p] for p in _nearest_unshot(rules, shot, q)))


def _nearest_unshot(rules: Rules, shot: Container[Square], q: Square) -> Iterator[Square]:
    for down, right in _UP_LEFT_RIGHT_DOWN:
        p = q
        while p in shot:
            p = Square(p.row + down, p.column + right)
        if rules.contains(p):
            yield p
