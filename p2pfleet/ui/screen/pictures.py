"""The grids of a live match or an audited one, as pictures for a `Sea`."""

from collections.abc import Mapping
from dataclasses import replace

from p2pfleet.play.table import Table
from p2pfleet.present.charts import Mark, chart, lies, shots_at
from p2pfleet.ui.glyphs import GLYPHS
from p2pfleet.ui.screen.aim import Aim
from p2pfleet.ui.screen.widgets.tiles import Picture
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers
from p2pfleet_protocol.game.squares import Square


def shots_picture(known: Knowledge, fleet: Fleet | None) -> Picture:
    """Without the fleet, hits join into hulls only where the answers say that they are one ship."""
    ships = {s: result.ship for s, result in known.results.items() if result.ship is not None}
    if not known.rules.touching:
        ships = {square: 0 for square, result in known.results.items() if result.hit}
    marks, labels = chart(known, fleet), {}
    if known.rules.answers is Answers.COUNT and not fleet:
        for square, salvo in known.shot.items():
            told = "" if marks[square] is Mark.UNTOLD else GLYPHS[marks[square]]
            labels[square] = f"{told}{salvo + 1}"[-3:]
    last = known.history[-1][0] if known.history else ()
    return Picture(marks, fleet.ship_at if fleet else ships, labels, last=last)


def aiming_picture(
    shots: Picture, table: Table, aim: Aim, odds: Mapping[Square, float] | None
) -> Picture:
    labels, heat = dict(shots.labels), {}
    if odds and (top := max(odds.values())):
        labels |= {
            square: f"{chance * 100:.0f}"
            for square, chance in odds.items()
            if square not in shots.chart
        }
        heat = {square: round((chance / top) ** 2, 1) for square, chance in odds.items()}
    for square, guess in aim.pencil.items():
        if guess and shots.chart.get(square, Mark.WATER) in (Mark.WATER, Mark.UNTOLD):
            labels[square] = (guess + shots.labels.get(square, ""))[:3]
    in_flight = table.audit.salvo if table.battle.shooter is table.seat else ()
    marked = {*aim.marks, *(aim.confirmed or ()), *in_flight}
    return replace(shots, labels=labels, heat=heat, cursor=aim.cursor, marked=marked)


def audited_picture(
    audit: Audit, seat: Seat, turns: int | None = None, fleet: Fleet | None = None
) -> Picture:
    """`fleet` stands in where the record has none, as for a player who never had to reveal."""
    picture = shots_picture(shots_at(audit, seat, turns), audit.revealed(seat) or fleet)
    told = turns is None or any(v.turn and v.turn <= turns for v in audit.violations)
    return replace(picture, wrong=lies(audit, seat) if told else ())
