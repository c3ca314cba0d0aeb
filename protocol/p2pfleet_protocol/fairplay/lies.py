"""Setting an answer against the truth, and saying what was false in it."""

from p2pfleet_protocol.fairplay.violations import Kind, Offence
from p2pfleet_protocol.game.answers import Answer, Result, result_name
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, Square, square_name, square_names


def check_truth(rules: Rules, fleet: Fleet, turn: Turn, truth: Answer) -> None:
    said = turn.answer
    for square, told, real in zip(
        turn.salvo, said.results or (), truth.results or (), strict=False
    ):
        if told != real:
            there = Result(real.hit, fleet.ship_at.get(square))
            raise false_result(rules, turn.number, square, told, there)
    if said.hits != truth.hits:
        raise false_count(turn.number, turn.salvo, said.hits, truth.hits)
    check_sinkings(rules, turn, truth.sunk)


def check_sinkings(rules: Rules, turn: Turn, truly_sunk: tuple[int, ...]) -> None:
    """Raise `Offence` unless the turn announced exactly the ships that sank in it."""
    said = turn.answer.sunk
    if said == truly_sunk:
        return
    hidden = [rules.ships[ship].name for ship in truly_sunk if ship not in said]
    invented = [rules.ships[ship].name for ship in said if ship not in truly_sunk]
    if hidden and invented:
        deed = f"announced that their {invented[0]} sank, but it was their {hidden[0]}."
    elif hidden:
        deed = f"did not announce that their {hidden[0]} sank."
    else:
        deed = f"announced that their {invented[0]} sank, but it was still afloat."
    raise Offence(Kind.FALSE_SINKING, deed, turn.number, turn.salvo)


def check_not_sunk_before(known: Knowledge, turn: Turn) -> None:
    for ship in turn.answer.sunk:
        if ship in known.sunk:
            deed = f"announced a second time that their {known.rules.ships[ship].name} sank."
            raise Offence(Kind.FALSE_SINKING, deed, turn.number, turn.salvo)


def false_result(rules: Rules, turn: int, square: Square, told: Result, real: Result) -> Offence:
    if real.ship is not None:
        there = f"their {rules.ships[real.ship].name}"
    else:
        there = "a ship" if real.hit else "no ship"
    deed = f'answered "{result_name(rules, told)}" at {square_name(square)}, but {there} is there.'
    return Offence(Kind.FALSE_ANSWER, deed, turn, (square,))


def false_count(turn: int, salvo: Salvo, said: int, real: int) -> Offence:
    deed = f"answered {_count(said, salvo)}, but the true count is {real}."
    return Offence(Kind.FALSE_ANSWER, deed, turn, salvo)


def unproved(rules: Rules, turn: Turn) -> Offence:
    """A proof that fails shows nothing of the truth, not even which part of the claim is false."""
    answer = turn.answer
    if answer.results is None:
        said = _count(answer.hits, turn.salvo)
    else:
        said = ", ".join(
            f'"{result_name(rules, result)}" at {square_name(square)}'
            for square, result in zip(turn.salvo, answer.results, strict=True)
        )
    if answer.sunk:
        said += f" and that their {' and '.join(rules.ships[s].name for s in answer.sunk)} sank"
    elif answer.hits and rules.answers is not Answers.NAMED:
        said += " and that no ship sank"
    deed = f"answered {said}, with a proof that does not hold."
    return Offence(Kind.BAD_PROOF, deed, turn.number, turn.salvo)


def _count(hits: int, salvo: Salvo) -> str:
    return f'"{hits} {"hit" if hits == 1 else "hits"}" to {square_names(salvo)}'
