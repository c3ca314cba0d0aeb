"""Floors: the calls into the cryptographic libraries that some work makes, and nothing else."""

from p2pfleet_protocol.encoding import labelled
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.game.presets import CLASSIC
from tests.benchmarks.figures import best_time
from tests.protocol.proofs.operations import recorded_operations
from tests.support.duel import Duel


def bare_operations(work):
    """Does the work once. Returns a function that repeats only its group operations."""
    with recorded_operations() as calls:
        work()
    return lambda: [operation(*arguments) for operation, arguments in calls]


def bare_signatures(duel):
    """A function that checks every signature of a match."""
    keys = {seat: key.public_key() for seat, key in duel.keys.items()}
    signed = [
        (keys[e.seat], e.signature, labelled("signature", e.seat.value, e.previous, e.body))
        for e in duel.referee.chain.entries
    ]
    return lambda: [key.verify(*pair) for key, *pair in signed]


def bare_answer_seconds(rules=CLASSIC):
    """The group operations that prove one answer and check it, as a mean over a match."""
    duel, opponent = Duel(rules, 1).play(6), Referee()
    for raw in duel.raws:
        opponent.take(raw)

    def battle():
        while opponent.phase is not Phase.REVEAL:
            opponent.take(duel.step().raw)

    return best_time(bare_operations(battle), 10) / len(opponent.battle.turns)
