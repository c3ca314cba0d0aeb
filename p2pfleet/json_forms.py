"""Rules, fleets and turns as JSON, in the one form that `verify --json` and bots share."""

from dataclasses import asdict
from typing import Any

from p2pfleet_protocol.game.answers import result_name
from p2pfleet_protocol.game.battle import Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import square_name


def rules_json(rules: Rules) -> dict[str, Any]:
    return asdict(rules)


def fleet_json(rules: Rules, fleet: Fleet) -> list[dict[str, Any]]:
    return [
        {"name": ship.name, "squares": list(map(square_name, berth))}
        for ship, berth in zip(rules.ships, fleet.berths, strict=True)
    ]


def turn_json(rules: Rules, turn: Turn) -> dict[str, Any]:
    results = turn.answer.results
    return {
        "by": turn.by,
        "squares": list(map(square_name, turn.salvo)),
        "hits": turn.answer.hits,
        "results": results and [result_name(rules, result) for result in results],
        "sunk": [rules.ships[ship].name for ship in turn.answer.sunk],
    }
