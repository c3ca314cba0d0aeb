"""What an answer claims, before anything is proved."""

from p2pfleet_protocol.fairplay.bodies import ProvedAnswer
from p2pfleet_protocol.fairplay.scope import Asked
from p2pfleet_protocol.fairplay.violations import Kind, Offence
from p2pfleet_protocol.game.answers import HIT, MISS, Answer, Result
from p2pfleet_protocol.game.rules import Answers, Rules


def results_by_mark(rules: Rules) -> list[Result]:
    """All that may be said of a square. A result's index here is its mark on the wire."""
    if rules.answers is Answers.NAMED:
        return [MISS, *(Result(True, ship) for ship in range(len(rules.ships)))]
    return [MISS, HIT]


def read_claim(rules: Rules, asked: Asked, body: ProvedAnswer) -> Answer:
    """Raises `Offence` if the body means nothing under these rules."""
    check_sunk_list(rules, asked, body)
    results = results_by_mark(rules)
    due = 0 if rules.answers is Answers.COUNT else len(asked.salvo)
    if len(body.marks) != due or any(mark >= len(results) for mark in body.marks):
        deed = "gave an answer that the rules do not have."
        raise Offence(Kind.MALFORMED, deed, asked.turn, asked.salvo)
    return Answer(body.hits, tuple(results[mark] for mark in body.marks) or None, body.sunk)


def check_sunk_list(rules: Rules, asked: Asked, body: ProvedAnswer) -> None:
    if body.sunk != tuple(ship for ship in range(len(rules.ships)) if ship in body.sunk):
        deed = "listed sunk ships that are not in the fleet, or not in its order."
        raise Offence(Kind.MALFORMED, deed, asked.turn)
