"""Making and checking a proof of any statement."""

from p2pfleet_protocol.proofs.ring import BadProof, Checker, Prover

HERE = b"a context"


def holds(statement, proof, context=HERE):
    checker = Checker(context, proof)
    try:
        statement(checker)
        checker.finish()
    except BadProof:
        return False
    return True


def proof_of(statement, prover=None):
    statement(prover := prover or Prover(HERE, b"key"))
    return prover.proof
