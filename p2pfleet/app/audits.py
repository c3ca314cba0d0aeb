"""Auditing record files, and the JSON form of the result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from p2pfleet.app.findings import summary
from protocol.fairplay.comparison import compare
from protocol.fairplay.record import audit, claimed_match, header_fault
from protocol.fairplay.verdict import Audit
from protocol.game.answers import result_name
from protocol.game.battle import Seat, Turn
from protocol.game.rules import Rules
from protocol.game.squares import square_name


def audit_together(records: Sequence[bytes]) -> Iterator[tuple[int, Audit]]:
    """Each record's position and audit. Those of one match are compared, and come together."""
    groups: dict[bytes | int, list[int]] = defaultdict(list)
    for position, record in enumerate(records):
        groups[(not header_fault(record) and claimed_match(record)) or position].append(position)
    for positions in groups.values():
        yield from zip(positions, compare([audit(records[at]) for at in positions]), strict=True)


def audit_json(file: str, found: Audit) -> dict[str, Any]:
    referee = found.referee
    first = referee.battle.first if referee.battle else None
    violation = found.violations[0] if found.violations else None
    return {
        "file": file,
        "match": referee.chain.match.hex() if referee.chain.match else None,
        "verdict": found.verdict,
        "winner": found.winner,
        "first": first,
        "summary": summary(found),
        "rules": asdict(referee.rules) if referee.chain.entries else None,
        "players": {seat: _player_json(found, seat) for seat in Seat},
        "turns": [_turn_json(referee.rules, turn) for turn in found.turns],
        "waiting_for": found.waiting_for,
        "violation": violation
        and {
            "by": violation.by,
            "kind": violation.kind,
            "entry": violation.entry,
            "message": violation.message,
        },
        "agrees": found.agrees,
        "tossed": referee.offer.first is None if first else None,
        "resigned": referee.resigned,
    }


def _player_json(found: Audit, seat: Seat) -> dict[str, Any]:
    player, fleet = found.referee.chain.players.get(seat), found.referee.revealed(seat)
    return {
        "name": player.name if player else None,
        "key": player.key.hex() if player else None,
        "status": found.status(seat) if player else None,
        "fleet": fleet
        and [
            {"name": ship.name, "squares": list(map(square_name, berth))}
            for ship, berth in zip(found.referee.rules.ships, fleet.berths, strict=True)
        ],
        "unproved": found.unproved(seat) if player else None,
    }


def _turn_json(rules: Rules, turn: Turn) -> dict[str, Any]:
    results = turn.answer.results
    return {
        "by": turn.by,
        "squares": list(map(square_name, turn.salvo)),
        "hits": turn.answer.hits,
        "results": results and [result_name(rules, result) for result in results],
        "sunk": [rules.ships[ship].name for ship in turn.answer.sunk],
    }
