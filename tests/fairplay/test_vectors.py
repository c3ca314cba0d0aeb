"""The frozen records keep their verdicts."""

import json

import pytest

from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.presets import PRESETS
from tests.fairplay.make_vectors import EXPECTED, VECTORS

TABLE = json.loads(EXPECTED.read_text())


@pytest.mark.parametrize("file", TABLE)
def test_a_vector_gives_its_expected_verdict(file):
    found = audit((VECTORS / file).read_bytes())
    violation = found.referee.violation
    assert TABLE[file] == {
        "verdict": found.verdict,
        "winner": found.winner,
        "violation": violation
        and {"by": violation.by, "kind": violation.kind, "entry": violation.entry},
    }


def test_there_is_a_vector_for_every_preset_and_every_violation():
    assert {path.name for path in VECTORS.glob("*.fleet")} == set(TABLE)
    assert {row["violation"]["kind"] for row in TABLE.values() if row["violation"]} == set(Kind)
    for name, rules in PRESETS.items():
        assert audit((VECTORS / f"fair-{name}.fleet").read_bytes()).referee.rules == rules
