"""The group, and the proof that one of some sealed numbers is zero."""

from itertools import count

import pytest
from nacl.bindings import crypto_core_ed25519_from_uniform

from p2pfleet_protocol.encoding import digest
from p2pfleet_protocol.proofs.group import IDENTITY, ORDER, G, add, scalar_word, times, times_base
from p2pfleet_protocol.proofs.ring import FalseStatement, Prover
from p2pfleet_protocol.proofs.sealed import ONE, ZERO, Sealed, public
from tests.protocol.proofs.support import HERE, holds, proof_of
from tests.support.forgery import ORDER_TWO, Liar, outside_the_subgroup, unreduced, with_word


def some_zero(*values):
    return lambda party: party.zero(*[party.seal(value) for value in values])


def sealed_zero(blind):
    return lambda party: party.zero(Sealed(times_base(blind), 0, blind))


def test_the_generator_is_the_hash_of_its_name():
    assert crypto_core_ed25519_from_uniform(digest("generator")) == G


def test_the_order_is_that_of_the_group():
    assert add(times(ORDER - 1, G), G) == IDENTITY


def test_a_point_stays_that_of_its_value_and_blind_through_any_sum():
    prover = Prover(HERE, b"key")
    result = 7 * prover.seal(5) - (2**300 * prover.seal(0) + prover.seal(-3)) + public(4)
    assert result.value == 42
    assert result.point == add(times(42, G), times_base(result.blind))


def test_a_product_may_be_the_identity():
    assert {0 * ONE == ZERO, ORDER * ONE == ZERO, 5 * (ONE - ONE) == ZERO} == {True}
    assert times_base(ORDER) == IDENTITY


def test_a_sealed_number_does_not_print_its_secrets():
    assert "123456789" not in repr(Sealed(G, 123456789, 123456789))


@pytest.mark.parametrize(("n", "j"), [(n, j) for n in (1, 2, 3, 5) for j in range(n)])
def test_a_ring_closes_wherever_the_zero_is(n, j):
    statement = some_zero(*(i - j for i in range(n)))
    proof = proof_of(statement)
    assert (holds(statement, proof), len(proof)) == (True, 32 * (2 * n + 1))


def test_the_identity_is_a_zero_that_can_be_proved():
    assert holds(sealed_zero(0), proof_of(sealed_zero(0)))


@pytest.mark.parametrize("values", [(1,), (-1, 1), (ORDER - 1, 2**128, 3)])
def test_a_ring_with_no_zero_does_not_close(values):
    statement = some_zero(*values)
    assert not holds(statement, proof_of(statement, Liar(HERE)))
    with pytest.raises(FalseStatement):
        proof_of(statement)


@pytest.mark.parametrize(("value", "allowed"), [(2, True), (9, True), (0, False), (11, False)])
def test_one_of_allows_only_its_options(value, allowed):
    def statement(party):
        party.one_of([public(2), public(9)], 0)

    assert holds(statement, proof_of(statement, Liar(HERE, values=[value]))) is allowed


def test_a_change_to_any_byte_spoils_a_proof():
    statement = some_zero(4, 0)
    proof = proof_of(statement)
    for at in range(len(proof)):
        assert not holds(statement, proof[:at] + bytes([proof[at] ^ 1 << at % 8]) + proof[at + 1 :])


def test_a_proof_holds_in_no_other_context():
    assert not holds(sealed_zero(5), proof_of(sealed_zero(5)), b"another")


def test_a_proof_cannot_be_adapted_to_other_options():
    """If the options were not hashed, s - e would answer for P + B as s does for P."""
    proof = proof_of(sealed_zero(5))
    e, s = (int.from_bytes(word, "little") for word in (proof[:32], proof[32:]))
    assert not holds(sealed_zero(6), proof[:32] + scalar_word(s - e))


@pytest.mark.parametrize("at", [0, 1])
def test_an_unreduced_scalar_is_refused(at):
    assert not holds(sealed_zero(5), with_word(proof_of(sealed_zero(5)), at, unreduced))


def test_a_proof_cut_short_is_refused_even_if_only_a_zero_byte_is_missing():
    blind = next(blind for blind in count(1) if proof_of(sealed_zero(blind))[-1] == 0)
    assert not holds(sealed_zero(blind), proof_of(sealed_zero(blind))[:-1])


def test_bytes_left_over_are_refused():
    assert not holds(sealed_zero(5), proof_of(sealed_zero(5)) + b"\0")


NOT_POINTS = {
    "outside the subgroup": outside_the_subgroup(G),
    "of order two": ORDER_TWO,
    "of order four": bytes(32),
    "the identity": IDENTITY,
    "off the curve": (2).to_bytes(32, "little"),
    "with an unreduced y": (2**255 - 19 + 3).to_bytes(32, "little"),
}


@pytest.mark.parametrize("what", NOT_POINTS)
def test_only_a_point_of_the_subgroup_is_a_sealed_number(what):
    assert holds(lambda party: party.seal(0), G)
    assert not holds(lambda party: party.seal(0), NOT_POINTS[what])


def test_a_challenge_depends_on_all_that_was_said_before_it():
    def challenge_after(statement, key=b"key", context=HERE):
        statement(prover := Prover(context, key))
        return prover.challenge()

    challenges = [
        challenge_after(lambda party: None),
        challenge_after(lambda party: None, context=b"another"),
        challenge_after(lambda party: party.challenge()),
        challenge_after(lambda party: party.seal(1)),
        challenge_after(lambda party: party.seal(2)),
        challenge_after(sealed_zero(5)),
        challenge_after(sealed_zero(5), key=b"other responses"),
    ]
    assert len(set(challenges)) == len(challenges)


def test_no_nonce_is_used_twice():
    prover = Prover(HERE, b"key")
    some_zero(0, 0, 0)(prover)
    some_zero(0, 0, 0)(prover)
    words = [prover.proof[at : at + 32] for at in range(0, len(prover.proof), 32)]
    assert len(set(words)) == len(words) == 14
