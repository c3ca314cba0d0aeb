"""Adds any missing vector to protocol/vectors: `python -m tests.fairplay.make_vectors`.

A vector that exists is never rewritten. Records like it are on users' disks.
"""

import json
from pathlib import Path

from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.presets import PRESETS
from tests.support.cheats import CHEATS, run, stonewall
from tests.support.duel import GUEST, HOST, SMALL, Duel
from tests.support.naive import NaiveGame

VECTORS = Path(__file__).parents[2] / "protocol" / "vectors"
EXPECTED = VECTORS / "expected.json"


def expect(verdict, winner=None, kind=None, entry=None):
    violation = {"by": GUEST, "kind": kind, "entry": entry} if kind else None
    return {"verdict": verdict, "winner": winner, "violation": violation}


def naive_winner(duel):
    battle = duel.referee.battle
    naive = NaiveGame(battle.rules, {s: f.berths for s, f in duel.fleets.items()}, battle.first)
    for turn in battle.turns:
        naive.fire(list(turn.salvo))
    return naive.winner


def worked_example():
    """The match that SPEC.md takes apart: one shot, its answer, and a resignation."""
    duel = Duel(SMALL, "example", first=HOST)
    duel.aim = lambda knowledge, allowance: duel.fleets[GUEST].berths[0][:1]
    duel.play(8).seats[GUEST].resign()
    return duel.play()


def vectors():
    for name, rules in PRESETS.items():
        duel = Duel(rules, name).play()
        yield f"fair-{name}", duel.record, expect("fair", naive_winner(duel))
    yield "fair-example", worked_example().record, expect("fair", HOST)
    for kind in Kind:
        cheat, answers = next((c, a) for c in CHEATS for a in c.caught if c.caught[a][0] == kind)
        expected = expect("cheated", HOST, *cheat.caught_at(answers, GUEST))
        yield f"cheat-{kind}", run(cheat, GUEST, answers).record, expected
    duel = stonewall(PRESETS["salvo-advanced"], GUEST, seed=3)
    yield "cheat-liar-wins", duel.record, expect("cheated", HOST, "false-answer", len(duel.raws))
    record = Duel(PRESETS["classic"], "cut").play(21).record
    yield "incomplete", record, expect("incomplete")
    yield "invalid-torn", record[:-9], expect("invalid")
    yield "invalid-signature", record[:-1] + bytes([record[-1] ^ 1]), expect("invalid")


if __name__ == "__main__":
    VECTORS.mkdir(exist_ok=True)
    table = json.loads(EXPECTED.read_text()) if EXPECTED.exists() else {}
    for stem, data, verdict in vectors():
        if (file := f"{stem}.fleet") not in table:
            (VECTORS / file).write_bytes(data)
            table[file] = verdict
    rows = ",\n".join(f"  {json.dumps(file)}: {json.dumps(row)}" for file, row in table.items())
    EXPECTED.write_text(f"{{\n{rows}\n}}\n")
