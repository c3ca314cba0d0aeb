"""Adds any missing vector of the current format: `python -m tests.protocol.fairplay.make_vectors`.

A vector that exists is never rewritten. Records like it are on users' disks.
"""

import json
from dataclasses import replace
from hashlib import sha512
from itertools import count
from pathlib import Path

import msgpack

from p2pfleet_protocol.fairplay.bodies import Shot
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.game.presets import PRESETS, name_ships
from p2pfleet_protocol.game.rules import Answers
from tests.protocol.proofs.by_the_spec import ELL, B, L, N, O, mul, plus, word
from tests.support.cheats import BY_NAME, run
from tests.support.duel import GUEST, HOST, SMALL, Duel
from tests.support.naive import NaiveGame

VECTORS = Path(__file__).parents[3] / "protocol" / "vectors"
EXPECTED = VECTORS / "expected.json"
FORMAT_2 = VECTORS / "format-2"
EDGES = VECTORS / "format-2-edges"


# Each plays by another kind of rule. A preset that differs only in size needs no vector.
RECORDED_PRESETS = ("classic", "salvo", "salvo-fixed", "salvo-advanced", "russian")
CHEATS = {
    "malformed": ("signed garbage", "named"),
    "out-of-turn": ("a second shot out of turn", "named"),
    "wrong-entry": ("a shot in place of an answer", "named"),
    "false-coin": ("a changed coin share", "named"),
    "shot-off-grid": ("a shot past the edge", "named"),
    "shot-repeated": ("a repeated shot", "named"),
    "shot-count": ("too many shots", "named"),
    "bad-proof": ("false miss", "named"),
    "bad-proof-count": ("false miss", "count"),
    "bad-proof-sinking": ("hidden sinking", "plain"),
    "bad-proof-fleet": ("overlapping ships", "named"),
    "bad-proof-point": ("a point outside the subgroup", "named"),
    "bad-proof-scalar": ("an unreduced scalar", "named"),
    "bad-proof-spare": ("a proof with a word to spare", "named"),
    "false-answer": ("squares that differ from the fleet, and dodge the shots", "named"),
    "false-sinking": ("hidden sinking", "named"),
    "moved-fleet": ("a ship moved at the reveal", "named"),
    "illegal-fleet": ("an illegal fleet in the hash alone", "named"),
    "false-commitment": ("a coin from another secret", "named"),
}


def expect(verdict, winner=None, kind=None, entry=None):
    violation = {"by": GUEST, "kind": kind, "entry": entry} if kind else None
    return {"verdict": verdict, "winner": winner, "violation": violation}


def naive_winner(duel):
    battle = duel.referee.battle
    naive = NaiveGame(battle.rules, {s: f.berths for s, f in duel.fleets.items()}, battle.first)
    for turn in battle.turns:
        naive.fire(list(turn.salvo))
    return naive.winner


def worked_example(format=2):
    """The match that SPEC.md takes apart: one shot, its answer, and a resignation."""
    duel = Duel(SMALL, "example", first=HOST, format=format)
    duel.aim = lambda knowledge, allowance: duel.fleets[GUEST].berths[0][:1]
    duel.play(8).seats[GUEST].resign()
    return duel.play()


def vectors():
    for name in RECORDED_PRESETS:
        duel = Duel(PRESETS[name], name).play()
        yield f"fair-{name}", duel.record, expect("fair", naive_winner(duel))
    yield "fair-example", worked_example().record, expect("fair", HOST)
    for stem, (name, answers) in CHEATS.items():
        expected = expect("cheated", HOST, *BY_NAME[name].caught_at(answers, GUEST))
        yield f"cheat-{stem}", run(BY_NAME[name], GUEST, answers).record, expected
    duel = Duel(SMALL, "cut", clock=30, watchers=True).play(21)
    record, chain = duel.record, duel.referee.chain.entries
    yield "incomplete", record, expect("incomplete")
    yield "invalid-torn", record[:-9], expect("invalid")
    yield "invalid-signature", record[:-1] + bytes([record[-1] ^ 1]), expect("invalid")
    second = duel.forge(chain[-1].seat, duel.seats[chain[-1].seat].hidden.reveal, chain[-2].hash)
    yield "invalid-second-version", record + second, expect("invalid")


ORDER_EIGHT = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")


def accepted_with(key_torsion, r, r_torsion, wanted=lambda k: True):
    """An offer, and an accept with the key `a·B + key_torsion` and `R = r·B + r_torsion`.

    Nonces are tried until the signature's hash, not yet reduced, is as `wanted`.
    """
    offer, a = Duel(SMALL, "signatures").referee.chain.entries[0], N(b"key")
    key, point = plus(mul(a, B), key_torsion), plus(mul(r, B), r_torsion)
    for nonce in count():
        fields = "guest", offer.hash, msgpack.packb(["accept", "Blue", key, word(nonce)])
        k = int.from_bytes(sha512(point + key + L("signature", *fields)).digest(), "little")
        if wanted(k):
            break
    return record_of([offer.raw, msgpack.packb([*fields, point + word(r + k * a)])])


def signature_vectors():
    """`S·B − k·A` is `r·B − k·key_torsion`, so the torsion decides whether that is R."""
    holds, fails, r, torsion = expect("incomplete"), expect("invalid"), N(b"r"), ORDER_EIGHT

    def cancels(k):
        return k % ELL % 8 == 7

    def only_reduced(k):
        return k % ELL % 8 == 0 and k % 8 != 0

    def only_unreduced(k):
        return k % ELL % 8 != 0 and k % 8 == 0

    yield "r-identity", accepted_with(O, 0, O), holds
    yield "r-small-order", accepted_with(torsion, 0, torsion, cancels), holds
    yield "r-torsion-cancelled", accepted_with(torsion, r, torsion, cancels), holds
    yield "r-torsion", accepted_with(O, r, torsion), fails
    yield "k-reduced", accepted_with(torsion, r, O, only_reduced), holds
    yield "k-unreduced", accepted_with(torsion, r, O, only_unreduced), fails


def edge_vectors():
    """Where a verifier could read the specification in two ways, and pass the other vectors."""
    for stem, record, verdict in signature_vectors():
        yield f"signature-{stem}", record, verdict
    wide = replace(SMALL, columns=6, ships=name_ships([5, 2]))
    tall = replace(SMALL, rows=6, ships=name_ships([3, 2, 1]), touching=False)
    for stem, rules in {
        "wide": wide,
        "tall-plain": replace(tall, touching=True, answers=Answers.PLAIN),
        "tall-count-apart": replace(tall, shots=2, answers=Answers.COUNT),
    }.items():
        duel = Duel(rules, stem).play()
        yield f"fair-{stem}", duel.record, expect("fair", naive_winner(duel))
    duel = Duel(SMALL, "edges", first=HOST).play(9)  # the guest has fired, and owes nothing
    yield "invalid-header-version", b"p2pfleet\x01" + duel.record[9:], expect("invalid")
    rival = duel.forge(GUEST, Shot(()), duel.referee.chain.entries[5].hash)
    yield "cheat-rival", duel.record + rival, expect("cheated", HOST, "out-of-turn", 10)
    duel = Duel(SMALL, "edges", first=GUEST).play(6)
    offer = msgpack.unpackb(duel.referee.chain.entries[0].body)
    for stem, kind, body in [
        ("version", "wrong-entry", ["offer", 200, *offer[2:]]),
        (
            "limits",
            "wrong-entry",
            ["offer", 2, [-1, 99, [], True, 0, True, "named"], "", *offer[4:]],
        ),
        ("answers", "malformed", ["offer", 2, [*offer[2][:6], "none"], *offer[3:]]),
        ("clock", "malformed", [*offer[:10], 601, False]),
        ("format-1", "malformed", ["offer", 1, *offer[2:10]]),
    ]:
        record = duel.record + duel.forge(GUEST, msgpack.packb(body))
        yield f"cheat-offer-{stem}", record, expect("cheated", HOST, kind, 7)


def add_missing(folder, made):
    folder.mkdir(exist_ok=True)
    listing = folder / "expected.json"
    table = json.loads(listing.read_text("utf-8")) if listing.exists() else {}
    for stem, data, verdict in made:
        if (file := f"{stem}.fleet") not in table:
            (folder / file).write_bytes(data)
            table[file] = verdict
    rows = ",\n".join(f"  {json.dumps(file)}: {json.dumps(row)}" for file, row in table.items())
    listing.write_text(f"{{\n{rows}\n}}\n", "utf-8")


if __name__ == "__main__":
    add_missing(FORMAT_2, vectors())
    add_missing(EDGES, edge_vectors())
