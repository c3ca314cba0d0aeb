"""A second checker of proofs, written from SPEC.md with none of the project's code."""

from hashlib import sha256, sha512

import msgpack
from nacl import bindings as sodium

ELL = 2**252 + 27742317777372353535851937790883648493
O = (1).to_bytes(32, "little")  # noqa: E741


def L(label, *fields):
    return msgpack.packb([f"p2pfleet/1/{label}", *fields])


def H(label, *fields):
    return sha256(L(label, *fields)).digest()


def N(data):
    return int.from_bytes(sha512(data).digest(), "little") % ELL


def word(n):
    return (n % ELL).to_bytes(32, "little")


B = sodium.crypto_scalarmult_ed25519_base_noclamp(word(1))
G = sodium.crypto_core_ed25519_from_uniform(H("generator"))
minus = sodium.crypto_core_ed25519_sub


def mul(n, point):
    return (
        O
        if n % ELL == 0 or point == O
        else sodium.crypto_scalarmult_ed25519_noclamp(word(n), point)
    )


def plus(*points):
    return O if not points else sodium.crypto_core_ed25519_add(points[0], plus(*points[1:]))


class Reader:
    """Fails an assertion if the proof is bad."""

    def __init__(self, context, proof):
        assert len(proof) % 32 == 0
        self.state, self.words = context, [proof[at : at + 32] for at in range(0, len(proof), 32)]
        self.challenges = []

    def absorb(self, kind, data):
        self.state = H("transcript", self.state, kind, data)

    def seal(self):
        point = self.words.pop(0)
        assert sodium.crypto_core_ed25519_is_valid_point(point)
        self.absorb("word", point)
        return point

    def challenge(self):
        self.absorb("challenge", b"")
        self.challenges.append(N(self.state))
        return self.challenges[-1]

    def zero(self, *options):
        self.absorb("options", b"".join(options))
        ring = [self.words.pop(0) for _ in range(len(options) + 1)]
        first, *responses = numbers = [int.from_bytes(scalar, "little") for scalar in ring]
        assert max(numbers) < ELL
        e = first
        for i, (s, option) in enumerate(zip(responses, options, strict=True)):
            e = N(L("link", self.state, i, plus(mul(s, B), mul(e, option))))
        assert e == first
        for scalar in ring:
            self.absorb("word", scalar)

    def one_of(self, options):
        chosen = self.seal()
        self.zero(*(minus(chosen, option) for option in options))
        return chosen


def rectangle(height, width):
    return [(r, c) for r in range(height) for c in range(width)]


def check_fleet(reader, rules):
    """Returns the layers."""
    rows, columns, ships, touching, _, _, answers = rules
    grow = [0 if touching else 1, 0, 0]
    weights = (
        [lambda s: 1, lambda s: 1 + s]
        if answers == "named"
        else [lambda s: 1, lambda s: 1, lambda s: 32**s]
    )
    layers = []
    for j in range(len(weights)):
        layers.append({q: reader.seal() for q in rectangle(rows + grow[j], columns + grow[j])})
        if j == 0:
            for point in layers[0].values():
                reader.zero(point, minus(point, G))
    x = reader.challenge()
    tops = [reader.one_of([mul(x**r, G) for r in range(rows)]) for _ in ships]
    y, z = reader.challenge(), reader.challenge()

    def shape(s, height, width):
        return sum(
            weight(s) * x**r * y**c * z**j
            for j, weight in enumerate(weights)
            for r, c in rectangle(height + grow[j], width + grow[j])
        )

    placed = []
    for s, (_, length) in enumerate(ships):
        start = reader.one_of([mul(y**c, tops[s]) for c in range(columns)])
        placed.append(
            reader.one_of([mul(shape(s, 1, length), start), mul(shape(s, length, 1), start)])
        )
    terms = [
        mul(x**r * y**c * z**j, p) for j, layer in enumerate(layers) for (r, c), p in layer.items()
    ]
    reader.zero(minus(plus(*terms), plus(*placed)))
    assert not reader.words
    return layers


def check_answer(reader, rules, layers, salvo, answer, unshot, afloat):
    """`unshot` and `afloat` are as they stand after this turn."""
    _, _, ships, _, _, _, answers = rules
    _, hits, sunk, said, _ = answer
    marks, tags = layers[1], layers[-1]
    if answers == "count":
        reader.zero(minus(plus(*(marks[q] for q in salvo)), mul(hits, G)))
        said = [hits] * len(salvo)
    else:
        for q, mark in zip(salvo, said, strict=True):
            reader.zero(minus(marks[q], mul(mark, G)))
    if answers != "named" and sunk:
        left = [
            reader.one_of([mul(n * 32**s, G) for n in range(1, ships[s][1] + 1)]) for s in afloat
        ]
        reader.zero(minus(plus(*(tags[q] for q in unshot)), plus(*left)))
    elif answers != "named":
        for r, c in (q for q, mark in zip(salvo, said, strict=True) if mark):
            column, row = [p for p in unshot if p[1] == c], [p for p in unshot if p[0] == r]
            nearest = [
                *[p for p in column if p[0] < r][-1:],
                *[p for p in row if p[1] < c][-1:],
                *[p for p in row if p[1] > c][:1],
                *[p for p in column if p[0] > r][:1],
            ]
            reader.zero(tags[r, c], *(minus(tags[r, c], tags[p]) for p in nearest))
    assert not reader.words


def entries_of(record):
    unpacker = msgpack.Unpacker()
    unpacker.feed(record[9:])
    return list(unpacker)


def check_proofs(record):
    """How many proofs a format 2 record has, all of which hold."""
    entries = entries_of(record)
    rules, match = msgpack.unpackb(entries[0][2])[2], H("entry", *entries[1][:3])
    layers, unshot, afloat, proofs = {}, {}, {}, 0
    for seat, previous, data, _ in entries:
        match msgpack.unpackb(data):
            case ["commit", fleet, _, proof]:
                layers[seat] = check_fleet(
                    Reader(H("fleet-proof", match, seat, fleet), proof), rules
                )
                unshot[seat], afloat[seat] = rectangle(*rules[:2]), range(len(rules[2]))
                proofs += 1
            case ["shot", squares]:
                salvo = list(map(tuple, squares))
            case ["answer", hits, sunk, marks, proof] as answer:
                unshot[seat] = [q for q in unshot[seat] if q not in salvo]
                afloat[seat] = [s for s in afloat[seat] if s not in sunk]
                reader = Reader(H("answer-proof", previous, hits, sunk, marks), proof)
                check_answer(reader, rules, layers[seat], salvo, answer, unshot[seat], afloat[seat])
                proofs += 1
    return proofs


def times(n, point):
    """For any point of the curve: libsodium multiplies only those of the subgroup."""
    total = O
    for bit in f"{n:b}":
        total = plus(total, total, point) if bit == "1" else plus(total, total)
    return total


def signature_holds(key, message, signature, reduce=True):
    """Without `reduce` this is the mistake that two of the vectors tell apart."""
    r, s = signature[:32], int.from_bytes(signature[32:], "little")
    k = int.from_bytes(sha512(r + key + message).digest(), "little")
    return s < ELL and minus(mul(s, B), times(k % ELL if reduce else k, key)) == r


def has_the_form_of_an_offer(body):
    match body:
        case [
            "offer",
            int(version),
            [int(), int(), [*_], bool(), int() | "per-ship", bool(), "named" | "plain" | "count"],
            str(),
            bytes(key),
            bytes(nonce),
            int(time),
            bytes(pairing),
            "host" | "guest" | None,
            bytes() | None,
            int() | None as clock,
            bool(),
        ]:
            in_range = version >= 0 and 0 <= time <= 253_370_764_800
            in_range &= clock is None or 5 <= clock <= 600
            return in_range and len(key) == len(nonce) == len(pairing) == 32
    return False


def first_fault(record):
    """Of the header, signatures, rivals and misplaced offers: the first fault, and its entry."""
    entries = entries_of(record)
    offer, accept = (msgpack.unpackb(entry[2]) for entry in entries[:2])
    keys, hashes = {"host": offer[4], "guest": accept[2]}, [bytes(32)]
    if record[:9] != b"p2pfleet" + bytes([offer[1]]):
        return "invalid", None
    for place, (seat, previous, data, signature) in enumerate(entries, 1):
        if not signature_holds(keys[seat], L("signature", seat, previous, data), signature):
            return "invalid", None
        if previous != hashes[-1]:
            rival = entries[hashes.index(previous)]
            return ("invalid", None) if rival[0] == seat else ("out-of-turn", place)
        if place > 1 and (body := msgpack.unpackb(data))[0] == "offer":
            return "wrong-entry" if has_the_form_of_an_offer(body) else "malformed", place
        hashes.append(H("entry", seat, previous, data))
    return None
