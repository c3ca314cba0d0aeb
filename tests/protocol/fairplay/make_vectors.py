"""Adds any missing vector of the current format: `python -m tests.protocol.fairplay.make_vectors`.

A vector that exists is never rewritten. Records like it are on users' disks.
"""

import json
from pathlib import Path

from p2pfleet_protocol.game.presets import PRESETS
from tests.support.cheats import BY_NAME, run
from tests.support.duel import GUEST, HOST, SMALL, Duel
from tests.support.naive import NaiveGame

VECTORS = Path(__file__).parents[3] / "protocol" / "vectors"
EXPECTED = VECTORS / "expected.json"
FORMAT_2 = VECTORS / "format-2"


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
    for name, rules in PRESETS.items():
        duel = Duel(rules, name).play()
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


if __name__ == "__main__":
    FORMAT_2.mkdir(exist_ok=True)
    listing = FORMAT_2 / "expected.json"
    table = json.loads(listing.read_text("utf-8")) if listing.exists() else {}
    for stem, data, verdict in vectors():
        if (file := f"{stem}.fleet") not in table:
            (FORMAT_2 / file).write_bytes(data)
            table[file] = verdict
    rows = ",\n".join(f"  {json.dumps(file)}: {json.dumps(row)}" for file, row in table.items())
    listing.write_text(f"{{\n{rows}\n}}\n", "utf-8")
