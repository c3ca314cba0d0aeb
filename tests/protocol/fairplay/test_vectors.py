"""The frozen records keep their verdicts."""

import json

import pytest

from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.presets import PRESETS
from tests.protocol.fairplay.make_vectors import (
    EDGES,
    FORMAT_2,
    RECORDED_PRESETS,
    VECTORS,
    worked_example,
)
from tests.support.cheats import kinds_in

FOLDERS = {1: VECTORS, 2: FORMAT_2}
TABLES = {n: json.loads((at / "expected.json").read_text("utf-8")) for n, at in FOLDERS.items()}


@pytest.mark.parametrize(("format", "file"), [(n, file) for n in TABLES for file in TABLES[n]])
def test_a_vector_gives_its_expected_verdict(format, file):
    found = audit((FOLDERS[format] / file).read_bytes())
    assert (found.format, finding(found)) == (format, TABLES[format][file])


def test_every_vector_of_an_edge_gives_its_expected_verdict():
    found = {path.name: finding(audit(path.read_bytes())) for path in EDGES.glob("*.fleet")}
    assert found == json.loads((EDGES / "expected.json").read_text("utf-8"))


def finding(found):
    violation = found.violation
    return {
        "verdict": found.verdict,
        "winner": found.winner,
        "violation": violation
        and {"by": violation.by, "kind": violation.kind, "entry": violation.entry},
    }


@pytest.mark.parametrize("format", FOLDERS)
def test_there_is_a_vector_for_every_kind_of_rules_and_every_violation(format):
    folder, table = FOLDERS[format], TABLES[format]
    assert {path.name for path in folder.glob("*.fleet")} == set(table)
    kinds = {row["violation"]["kind"] for row in table.values() if row["violation"]}
    assert kinds == kinds_in(format)
    for name in RECORDED_PRESETS:
        assert audit((folder / f"fair-{name}.fleet").read_bytes()).rules == PRESETS[name]


def test_a_seat_still_signs_the_bytes_of_the_vectors():
    """A match that was saved unfinished resumes only if its commit can be made again."""
    assert worked_example().record == (FORMAT_2 / "fair-example.fleet").read_bytes()
    assert worked_example(format=1).record == (VECTORS / "fair-example.fleet").read_bytes()
