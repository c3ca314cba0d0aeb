"""What stands on each square of a grid, for anything that draws one."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from p2pfleet.wording import ship_names
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers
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
    """Return the mark of each square, for a grid on which the shots in `knowledge` have fallen.

    The marks follow the fleet if that is known, and otherwise the answers.
    """
    if fleet:
        marks = dict.fromkeys(shot := knowledge.shot, Mark.MISS)
        for berth in fleet.berths:
            struck = Mark.SUNK if all(square in shot for square in berth) else Mark.HIT
            marks.update({square: struck if square in shot else Mark.SHIP for square in berth})
        return marks
    marks = dict.fromkeys(knowledge.dead_water(), Mark.DEAD)
    marks.update(dict.fromkeys(knowledge.shot, Mark.UNTOLD))
    marks.update({sq: Mark.HIT if r.hit else Mark.MISS for sq, r in knowledge.results.items()})
    marks.update(dict.fromkeys(knowledge.wrecks(), Mark.SUNK))
    return marks


def ship_states(known: Knowledge, fleet: Fleet | None) -> list[list[Mark]]:
    """Return the marks of each ship's squares, which show how damaged it is.

    Without the fleet, a ship shows only how many of its squares are known to be hit.
    """
    if fleet:
        marks = chart(known, fleet)
        return [[marks[square] for square in berth] for berth in fleet.berths]
    hits = Counter(result.ship for result in known.results.values())
    return [
        [Mark.SUNK] * ship.length
        if index in known.sunk
        else [Mark.HIT] * hits[index] + [Mark.SHIP] * (ship.length - hits[index])
        for index, ship in enumerate(known.rules.ships)
    ]


def shots_at(audit: Audit, seat: Seat, turns: int | None = None) -> Knowledge:
    """The other seat's shots at this one's grid, after that many turns or after all."""
    if (battle := audit.battle) is None:
        return Knowledge(audit.rules)
    return (battle if turns is None else battle.after(turns)).knowledge[seat.other]


def lies(audit: Audit, seat: Seat) -> set[Square]:
    """The squares of a seat's grid about which it was caught lying."""
    return {square for v in audit.violations if v.by is seat for square in v.squares}


GLYPHS = {
    Mark.WATER: "·",
    Mark.DEAD: "~",
    Mark.SHIP: "■",
    Mark.MISS: "○",
    Mark.HIT: "X",
    Mark.SUNK: "#",
    Mark.UNTOLD: "?",
}
LIE, MARKED, GLOWING = "!", "◆", "*"
GUESSES = {"ship": "s", "water": "w"}  # letters, so that no guess looks like a fact
_LIKELIEST = 5  # squares

MEANINGS = {
    Mark.SHIP: "ship",
    Mark.MISS: "miss",
    Mark.HIT: "hit",
    Mark.SUNK: "sunk",
    Mark.DEAD: "no ship can lie here",
    Mark.UNTOLD: "shot, but not told",
}


@dataclass(frozen=True, slots=True)
class Picture:
    """All that a grid shows."""

    chart: Chart = field(default_factory=dict)
    ships: Mapping[Square, int] = field(default_factory=dict)  # joins squares into hulls
    labels: Mapping[Square, str] = field(default_factory=dict)  # in place of the glyph
    heat: Mapping[Square, float] = field(default_factory=dict)  # from 0 to 1
    glowing: Collection[Square] = ()  # the few where a ship is likeliest
    fleet_shown: bool = False  # otherwise only a wreck's bow and stern are known
    cursor: Square | None = None
    selected: Collection[Square] = ()  # the ship in hand, or the salvo under the cursor
    marked: Collection[Square] = ()
    guessed: Collection[Square] = ()
    doubted: Collection[Square] = ()  # guesses that cannot all be right
    last: Collection[Square] = ()
    wrong: Collection[Square] = ()  # a lie, or a ship that may not lie there
    caption: str = ""  # what the last salvo sank
    legend: str = ""  # what the labels mean


def likeliest_squares(chances: Mapping[Square, float]) -> list[Square]:
    """Return the few squares that a hint points out, the likeliest first."""
    possible = (square for square, chance in chances.items() if chance)
    return sorted(possible, key=lambda square: -chances[square])[:_LIKELIEST]


def with_chances(picture: Picture, chances: Mapping[Square, float] | None) -> Picture:
    """Return the picture with each open square's chance of a ship on it, in percent.

    These labels replace the numbers of the salvos.
    """
    if not chances or not (top := max(chances.values())):
        return picture
    labels = {s: f"{chance * 100:.0f}" for s, chance in chances.items() if s not in picture.chart}
    heat = {square: (chance / top) ** 2 for square, chance in chances.items()}
    return replace(picture, labels=labels, heat=heat)


def shots_picture(
    audit: Audit, seat: Seat, fleet: Fleet | None = None, turns: int | None = None
) -> Picture:
    """A seat's grid, after that many turns or after all. Without `fleet` it holds no secret.

    Hits then join into hulls only where the answers say that they are one ship.
    """
    rules, known = audit.rules, shots_at(audit, seat, turns)
    ships = {s: result.ship for s, result in known.results.items() if result.ship is not None}
    if not rules.touching:
        ships = {square: 0 for square, result in known.results.items() if result.hit}
    marks, labels = chart(known, fleet), {}
    if rules.answers is Answers.COUNT and not fleet:
        for square, salvo in known.shot.items():
            told = "" if marks[square] is Mark.UNTOLD else GLYPHS[marks[square]]
            labels[square] = f"{told}{salvo + 1}"[:3]
    picture = Picture(marks, fleet.ship_at if fleet else ships, labels, fleet_shown=bool(fleet))
    if not known.history:
        return picture
    last, answer = known.history[-1]
    caption = f"{ship_names(rules, answer.sunk)} sunk!" if answer.sunk else ""
    return replace(picture, last=last, caption=caption)
