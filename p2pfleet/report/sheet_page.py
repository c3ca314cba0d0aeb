"""Grids for play on paper."""

from math import ceil

from p2pfleet.present.sentences import play_sentences, rules_label
from p2pfleet.report.rendering import render
from p2pfleet_protocol.game.rules import PER_SHIP, Rules

# Beyond these, a grid on half a page has squares too small to write in.
_HALF_PAGE_SIDE, _HALF_PAGE_FLEET = 15, 130
_LEDGER_ROW, _LEDGER_ROWS = 20, 3


def sheet_page(rules: Rules) -> str:
    """One page to cut in two; for large rules, a page for each player."""
    fleet_text = sum(len(ship.name) + 2 * ship.length for ship in rules.ships)
    roomy = max(rules.rows, rules.columns) > _HALF_PAGE_SIDE or fleet_text > _HALF_PAGE_FLEET
    shots = max(len(rules.ships) / 2, 1) if rules.shots == PER_SHIP else rules.shots
    rows = 0 if rules.shots == 1 else min(ceil(rules.area / shots / _LEDGER_ROW), _LEDGER_ROWS)
    return render(
        "sheet.html",
        rules=rules,
        label=rules_label(rules),
        how=" ".join(play_sentences(rules)),
        roomy=roomy,
        ledger=[range(row * _LEDGER_ROW + 1, (row + 1) * _LEDGER_ROW + 1) for row in range(rows)],
    )
