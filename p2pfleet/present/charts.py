"""What stands on each square of a grid, for anything that draws one."""

from enum import Enum, auto

from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.squares import Square


class Mark(Enum):
    WATER = auto()
    DEAD = auto()  # unshot, but the no-touch rule keeps ships off it
    SHIP = auto()
    MISS = auto()
    HIT = auto()
    SUNK = auto()
    UNTOLD = auto()  # shot, in a salvo whose count does not say which squares hit


Chart = dict[Square, Mark]
"""Squares that it lacks are water."""


def chart(knowledge: Knowledge, fleet: Fleet | None) -> Chart:
    """The shots in `knowledge`: on the fleet if that is known, or else as they were answered."""
    if fleet:
        marks = dict.fromkeys(knowledge.shot, Mark.MISS)
        for berth in fleet.berths:
            struck = Mark.SUNK if all(square in marks for square in berth) else Mark.HIT
            marks.update({square: struck if square in marks else Mark.SHIP for square in berth})
        return marks
    marks = dict.fromkeys(knowledge.dead_water(), Mark.DEAD)
    marks.update(dict.fromkeys(knowledge.shot, Mark.UNTOLD))
    marks.update({sq: Mark.HIT if r.hit else Mark.MISS for sq, r in knowledge.results.items()})
    marks.update(dict.fromkeys(knowledge.wrecks(), Mark.SUNK))
    return marks


def shots_at(audit: Audit, seat: Seat, turns: int | None = None) -> Knowledge:
    """The other seat's shots at this one's grid, after that many turns or after all."""
    if (battle := audit.battle) is None:
        return Knowledge(audit.rules)
    return (battle if turns is None else battle.after(turns)).knowledge[seat.other]


def lies(audit: Audit, seat: Seat) -> set[Square]:
    """The squares of a seat's grid about which it was caught lying."""
    return {square for v in audit.violations if v.by is seat for square in v.squares}
