"""Auditing record files, and the JSON form of the result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from p2pfleet.present.findings import summary
from p2pfleet.present.json_forms import fleet_json, rules_json, turn_json
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.record import audit, claimed_match, header_fault
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat


def audit_together(records: Sequence[bytes]) -> Iterator[tuple[int, Audit]]:
    """Each record's position and audit. Those of one match are compared, and come together."""
    groups: dict[bytes | int, list[int]] = defaultdict(list)
    for position, record in enumerate(records):
        groups[(not header_fault(record) and claimed_match(record)) or position].append(position)
    for positions in groups.values():
        yield from zip(positions, compare([audit(records[at]) for at in positions]), strict=True)


def audit_json(file: str, audited: Audit) -> dict[str, Any]:
    first = audited.battle.first if audited.battle else None
    violation = audited.violations[0] if audited.violations else None
    return {
        "file": file,
        "match": audited.match.hex() if audited.match else None,
        "verdict": audited.verdict,
        "winner": audited.winner,
        "first": first,
        "summary": summary(audited),
        "rules": rules_json(audited.rules) if audited.entries else None,
        "players": {seat: _player_json(audited, seat) for seat in Seat},
        "turns": [turn_json(audited.rules, turn) for turn in audited.turns],
        "waiting_for": audited.waiting_for,
        "violation": violation
        and {
            "by": violation.by,
            "kind": violation.kind,
            "entry": violation.entry,
            "message": violation.message,
        },
        "agrees": audited.agrees,
        "tossed": audited.offer.first is None if first else None,
        "resigned": audited.resigned,
    }


def _player_json(audited: Audit, seat: Seat) -> dict[str, Any]:
    player, fleet = audited.players.get(seat), audited.revealed(seat)
    return {
        "name": player.name if player else None,
        "key": player.key.hex() if player else None,
        "status": audited.status(seat) if player else None,
        "fleet": fleet and fleet_json(audited.rules, fleet),
        "unproved": audited.unproved(seat) if player else None,
    }
