"""Auditing record files, and the JSON form of the result."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from p2pfleet.json_forms import fleet_json, rules_json, turn_json
from p2pfleet.records.findings import summary
from p2pfleet.records.inputs import GivenRecord, Wrapping
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.record import audit, claimed_match, header_fault
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat


def by_match(records: Sequence[GivenRecord]) -> list[list[int]]:
    """The records' positions, with those of one match together. It checks no signature."""
    groups: dict[bytes | int, list[int]] = defaultdict(list)
    for position, given in enumerate(records):
        match = not header_fault(given.record) and claimed_match(given.record)
        groups[match or position].append(position)
    return list(groups.values())


def audit_copies(copies: Sequence[GivenRecord]) -> list[Audit]:
    """Each one's audit, compared with the others. Equal bytes are audited once."""
    audits = {record: audit(record) for record in {given.record for given in copies}}
    return compare([audits[given.record] for given in copies])


def fullness(copy: Audit) -> tuple[bool, bool, int, bool]:
    """Among the copies of a match, the one with the most of this tells most."""
    won = bool(copy.winner and copy.own_winner)
    return bool(copy.violations), won, len(copy.entries), not copy.damage


def audit_json(file: str, audited: Audit, wrapping: Wrapping | None = None) -> dict[str, Any]:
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
            "turn": violation.turn,
            "message": violation.message,
        },
        "agrees": audited.agrees,
        "tossed": audited.offer.first is None if first else None,
        "resigned": audited.resigned,
        "format": audited.format,
        "newer": audited.newer,
        "clock": audited.clock if audited.entries else None,
        "watchers": audited.watchers if audited.entries else None,
        "parts_at": audited.parts_at,
        "unwrapped": wrapping,
    }


def _player_json(audited: Audit, seat: Seat) -> dict[str, Any]:
    player, fleet = audited.players.get(seat), audited.revealed(seat)
    return {
        "name": player.name if player else None,
        "key": player.key.hex() if player else None,
        "status": audited.status(seat) if player else None,
        "fleet": fleet and fleet_json(audited.rules, fleet),
        "hits": audited.hits(seat) if player else None,
        "unproved": audited.unproved(seat) if player else None,
    }
