"""The specification, followed with none of the project's code."""

import hmac
import json
import re

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pfleet_protocol.fairplay.violations import Kind
from tests.protocol.fairplay.make_vectors import EDGES, FORMAT_2, VECTORS
from tests.protocol.proofs import by_the_spec as spec
from tests.protocol.proofs.by_the_spec import B, G, H, L, N, mul, plus, word

SPEC = (VECTORS.parent / "SPEC.md").read_text(encoding="utf-8")
EDGE_VERDICTS = json.loads((EDGES / "expected.json").read_text("utf-8"))


def worked_example():
    """Each value that the specification lists, having checked all that it says of them."""
    entries = spec.entries_of((FORMAT_2 / "fair-example.fleet").read_bytes())
    offer, _, _, commit, _, _, shot, answer, reveal, _ = (msgpack.unpackb(e[2]) for e in entries)
    match, (_, berths, secret) = H("entry", *entries[1][:3]), reveal
    assert (shot, answer[:4]) == (["shot", [[0, 2]]], ["answer", 1, [], [1]])

    signed, shot_hash = L("signature", *entries[6][:3]), H("entry", *entries[6][:3])
    Ed25519PublicKey.from_public_bytes(offer[4]).verify(entries[6][3], signed)
    assert shot_hash == entries[7][1]

    salt = hmac.digest(secret, L("fleet-salt"), "sha256")
    assert commit[1] == H("fleet", match, "guest", berths, salt)
    context = H("fleet-proof", match, "guest", commit[1])
    reader = spec.Reader(context, commit[3])
    sealed = spec.check_fleet(reader, offer[2])[1][0, 2]
    assert (len(commit[3]), commit[3][32 * 66 :][:32]) == (32 * 114, sealed)

    key = hmac.digest(secret, L("proof-key", berths), "sha256")
    blind = int.from_bytes(hmac.digest(key, L("nonce", context, 0), "sha512"), "little")
    assert commit[3][:32] == plus(G, mul(blind, B))

    answer_context, option = H("answer-proof", shot_hash, 1, [], [1]), spec.minus(sealed, G)
    state = H("transcript", answer_context, "options", option)
    e, s = (int.from_bytes(scalar, "little") for scalar in (answer[4][:32], answer[4][32:]))
    point = plus(mul(s, B), mul(e, option))
    assert N(L("link", state, 0, point)) == e
    return {
        "host key": offer[4],
        "signed bytes": signed,
        "entry hash": shot_hash,
        "match id": match,
        "guest secret": secret,
        "fleet salt": salt,
        "fleet": commit[1],
        "fleet context": context,
        "proof key": key,
        "first blind": word(blind),
        "cover A1": commit[3][:32],
        **dict(zip("xyz", map(word, reader.challenges), strict=True)),
        "marks A3": sealed,
        "answer context": answer_context,
        "P": option,
        "state": state,
        "e0": word(e),
        "s0": word(s),
        "R": point,
    }, entries[6]


def test_the_worked_example_is_true_of_its_vector():
    values, shot = worked_example()
    section = SPEC[SPEC.index("## Worked example") :].split("\n## ")[0]
    listed = re.findall(r"^(\w[\w ]*?)  +([0-9a-f]{32,}(?:\n +[0-9a-f]+)*)$", section, re.M)
    assert {name: bytes.fromhex(digits) for name, digits in listed} == values
    columns = (
        line.split("  ")[0]
        for line in re.sub(r"\n +", "\n", section.split("```")[1]).splitlines()[1:]
    )
    assert bytes.fromhex(" ".join(columns)) == msgpack.packb(shot)


def test_the_generator_is_the_one_specified():
    assert G.hex() in SPEC


@pytest.mark.parametrize("name", ["classic", "russian", "salvo-advanced"])
def test_a_second_checker_accepts_every_proof_of_a_fair_match(name):
    record = (FORMAT_2 / f"fair-{name}.fleet").read_bytes()
    assert spec.check_proofs(record) == 2 + (len(spec.entries_of(record)) - 8) // 2


@pytest.mark.parametrize("name", ["sinking", "fleet", "point", "scalar"])
def test_a_second_checker_refuses_a_bad_proof(name):
    with pytest.raises(AssertionError):
        spec.check_proofs((FORMAT_2 / f"cheat-bad-proof-{name}.fleet").read_bytes())


@pytest.mark.parametrize("file", EDGE_VERDICTS)
def test_a_second_checker_agrees_on_every_edge(file):
    record, expected = (EDGES / file).read_bytes(), EDGE_VERDICTS[file]
    if violation := expected["violation"]:
        assert spec.first_fault(record) == (violation["kind"], violation["entry"])
    elif expected["verdict"] == "fair":
        assert spec.check_proofs(record) == 2 + (len(spec.entries_of(record)) - 8) // 2
    else:
        invalid = expected["verdict"] == "invalid"
        assert spec.first_fault(record) == (("invalid", None) if invalid else None)


@pytest.mark.parametrize("name", ["reduced", "unreduced"])
def test_a_verifier_that_does_not_reduce_k_gets_two_vectors_wrong(name):
    *fields, signature = spec.entries_of((EDGES / f"signature-k-{name}.fleet").read_bytes())[1]
    signed = msgpack.unpackb(fields[2])[2], L("signature", *fields), signature
    assert spec.signature_holds(*signed, reduce=False) == (name == "unreduced")


def test_every_kind_of_violation_is_specified():
    assert [kind for kind in Kind if f"`{kind}`" not in SPEC] == []
