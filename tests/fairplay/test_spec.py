"""The specification's worked example, followed with none of the project's code."""

import hmac
import re
from hashlib import sha256

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pfleet_protocol.fairplay.violations import Kind
from tests.fairplay.make_vectors import VECTORS

SPEC = (VECTORS.parent / "SPEC.md").read_text(encoding="utf-8")


def labelled(label, *fields):
    return msgpack.packb([f"p2pfleet/1/{label}", *fields])


def test_the_worked_example_is_true_of_its_vector():
    block = SPEC[SPEC.index("host key  ") :].split("```")[0]
    given = {
        name: bytes.fromhex(digits)
        for name, digits in re.findall(
            r"^(\w[\w ]*?)  +([0-9a-f]+(?:\n +[0-9a-f]+)*)$", block, re.M
        )
    }
    unpacker = msgpack.Unpacker()
    unpacker.feed((VECTORS / "fair-example.fleet").read_bytes().removeprefix(b"p2pfleet\1"))
    entries = list(unpacker)
    bodies = [msgpack.unpackb(body) for _, _, body, _ in entries]

    Ed25519PublicKey.from_public_bytes(given["host key"]).verify(
        entries[6][3], given["signed bytes"]
    )
    assert given["signed bytes"] == labelled("signature", *entries[6][:3])
    assert (
        given["entry hash"] == sha256(labelled("entry", *entries[6][:3])).digest() == entries[7][1]
    )
    assert given["match id"] == sha256(labelled("entry", *entries[1][:3])).digest()
    assert (given["guest secret"], given["salt input"]) == (
        bodies[8][2],
        labelled("square-salt", 2),
    )
    assert given["salt"] == hmac.digest(given["guest secret"], given["salt input"], "sha256")
    assert given["leaf"] == labelled("square", given["match id"], "guest", [0, 2], 1, given["salt"])
    path = [given[f"path {step}"] for step in (1, 2, 3, 4)]
    assert bodies[7] == ["answer", 1, [], [[1, given["salt"], path]]]
    node = sha256(b"\0" + given["leaf"]).digest()
    assert node == given["leaf hash"]
    for step, sibling in enumerate(path, 1):
        node = sha256(b"\1" + (sibling + node if step == 2 else node + sibling)).digest()
    assert node == given["root"] == bodies[3][1]


def test_every_kind_of_violation_is_specified():
    assert [kind for kind in Kind if f"`{kind}`" not in SPEC] == []
