"""One or two things that a player can do better next time, each with the turn that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from p2pfleet.computer.par import par_of
from p2pfleet.records.review import Flaw, Slip, TurnReview, has_costs, mistakes_of
from p2pfleet.wording import counted
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Square, square_name

_MOST_LESSONS = 2
# In shots: what a flaw must have cost to be the first lesson, and to be another.
_WORTH_TELLING, _WORTH_ADDING = 0.5, 2.5
# A particular flaw is named before a broader one if it explains this share of as much.
_NEARLY = 0.75
_FINE = (Flaw.WRONG_WAY, Flaw.CRAMPED)  # points too fine to teach for less
_FINISHING = (Flaw.OFF_LINE, Flaw.LEFT_SHIP, Flaw.WRONG_WAY)
_MANY_LONG_SHOTS = 0.12  # of all shots. Good play has a few, fired for what the count will tell.

# The advice, and the name of the habit.
_WORDS = {
    Flaw.OFF_LINE: ("After two hits in a row, keep to that line.", "Leaving the line"),
    Flaw.BY_WRECK: ("When a ship has sunk, move away from it.", "Firing next to sunk ships"),
    Flaw.NO_ROOM: (
        "Before you fire, check that a ship has room there.",
        "Firing where no ship could fit",
    ),
    Flaw.LEFT_SHIP: (
        "After a hit, fire next to it until the ship sinks.",
        "Not following your hits",
    ),
    Flaw.ONE_SIDE: ("Search all over the grid, not just one half.", "Keeping to one half"),
    Flaw.SKIPPED_EDGE: ("Ships hide on the edge too, so search it.", "Keeping to the middle"),
    Flaw.EDGE: ("Search the middle before the edge.", "Firing along the edge"),
    Flaw.BUNCHED: (
        "Spread your shots out, like a chessboard's dark squares.",
        "Bunching shots",
    ),
    Flaw.WRONG_WAY: (
        "After a hit, try the side with the most room first.",
        "Guessing the wrong way",
    ),
    Flaw.CRAMPED: ("Search where there is the most open water.", "Firing into tight spots"),
    Flaw.LONG_SHOT: (
        "Go back to the salvos that hit, and fire next to their squares.",
        "Firing at unlikely squares",
    ),
}
_APART = "Ships may not touch, so skip the squares round a sunk ship."


@dataclass(frozen=True, slots=True)
class Lesson:
    topic: str  # a flaw's name in lower case, `touching`, `reused` or `none`
    text: str
    turn: int | None = None  # the number of the turn that shows it


@dataclass(frozen=True, slots=True)
class Placing:
    """A player's own fleet, and what the opponent could know of it."""

    fleet: Fleet
    remembered: Sequence[Fleet] = ()  # their earlier ones, if the opponent is the hard level


def lessons_for(
    rules: Rules,
    turns: Sequence[Turn],
    seat: Seat,
    reviews: Sequence[TurnReview],
    placing: Placing | None = None,
) -> list[Lesson]:
    """The weightiest first. `reviews` are the seat's own. Empty only if nobody has fired."""
    theirs = [turn for turn in turns if turn.by is not seat]
    shooting = list(_on_shooting(rules, reviews))
    reused = reuse_lesson(rules, turns, seat, placing) if placing else None
    touching = list(_on_touching(rules, theirs, placing.fleet))[:1] if placing else []
    lessons = [*filter(None, [reused]), *shooting, *touching][:_MOST_LESSONS]
    if lessons or not reviews:
        return lessons
    if not has_costs(rules):
        return [Lesson("none", "Nothing to mend that the review can see.")]
    if mistakes_of(rules, reviews):
        return [Lesson("none", "No habit to mend: your slips were small ones.")]
    return [Lesson("none", "Nothing to mend: you chose your shots well.")]


def reuse_lesson(
    rules: Rules, turns: Sequence[Turn], seat: Seat, placing: Placing
) -> Lesson | None:
    """If most of the seat's ships lay where they had before, and were all sunk under par."""
    theirs, berths = [turn for turn in turns if turn.by is not seat], set(placing.fleet.berths)
    same = max((len(berths & set(old.berths)) for old in placing.remembered), default=0)
    if 2 * same <= len(berths) or sum(len(turn.answer.sunk) for turn in theirs) < len(berths):
        return None
    if sum(len(turn.salvo) for turn in theirs) >= par_of(rules).to_hit[-1]:
        return None
    what = "this fleet" if same == len(berths) else "most of this fleet"
    count, turn = next((n, turn) for n, turn in enumerate(theirs, 1) if turn.answer.hits)
    return Lesson(
        "reused",
        f"Hide your ships somewhere new each time. The computer did not peek: it remembered "
        f"{what}, and found it {_on_own_turn(rules, count)}.",
        turn.number,
    )


def _on_own_turn(rules: Rules, count: int) -> str:
    """Players count their own turns."""
    return f"on shot {count}" if rules.shots == 1 else f"in salvo {count}"


def _on_shooting(rules: Rules, reviews: Sequence[TurnReview]) -> Iterator[Lesson]:
    """Each slip is blamed on one habit only, the costliest that it fits."""
    slips = [(review, slip) for review in reviews for slip in review.slips]
    shots = sum(len(review.turn.salvo) for review in reviews)
    if not has_costs(rules) and len(slips) > _MANY_LONG_SHOTS * shots:
        hits = min(sum(review.turn.answer.hits for review in reviews), rules.fleet_area)
        if shots > par_of(rules).to_hit[hits]:  # or else it would be false that they slowed anyone
            yield _lesson(rules, Flaw.LONG_SHOT, slips)
    least = _WORTH_TELLING
    while True:
        costs = {f: sum(slip.cost for _, slip in slips if f in slip.flaws) for f in Flaw}
        # Once all ships are found, to leave them is to fire where there is no room, and the other
        # way round. The player's other shots decide which habit it is, or else how long it lasted.
        left, no_room = costs[Flaw.LEFT_SHIP], costs[Flaw.NO_ROOM]
        if left > no_room or left > max(_NEARLY * no_room, rules.fleet_area):
            del costs[Flaw.NO_ROOM]
        costs = {
            f: cost for f, cost in costs.items() if cost > (_WORTH_ADDING if f in _FINE else least)
        }
        if not costs:
            return
        flaw = next(f for f, cost in costs.items() if cost > _NEARLY * max(costs.values()))
        yield _lesson(rules, flaw, [pair for pair in slips if flaw in pair[1].flaws])
        slips = [pair for pair in slips if flaw not in pair[1].flaws]
        least = _WORTH_ADDING


def _lesson(rules: Rules, flaw: Flaw, slips: list[tuple[TurnReview, Slip]]) -> Lesson:
    def clarity(pair: tuple[TurnReview, Slip]) -> tuple[bool, bool, float]:
        slip = pair[1]
        # A better square at a damaged ship says nothing about searching, nor the other way round.
        apt = slip.better_finishes == (flaw in _FINISHING)
        return not slip.hit, apt, round(slip.cost, 1)

    review, slip = max(slips, key=clarity)
    advice, habit = _WORDS[flaw]
    if flaw is Flaw.BY_WRECK and not rules.touching:
        advice, habit = _APART, _WORDS[Flaw.NO_ROOM][1]
    cost = round(sum(slip.cost for _, slip in slips))
    price = f"cost you {counted(cost, 'shot')}" if cost else "slowed you down"
    better, fired = square_name(slip.better), square_name(slip.square)
    example = f"{_on_own_turn(rules, review.count)}, {better} was better than {fired}"
    return Lesson(flaw.name.lower(), f"{advice} {habit} {price}: {example}.", review.turn.number)


def _on_touching(rules: Rules, theirs: Sequence[Turn], fleet: Fleet) -> Iterator[Lesson]:
    """A ship that was first hit by a shot next to a hit on another, which was still afloat."""
    hits: dict[Square, int] = {}
    sunk: set[int] = set()
    for count, turn in enumerate(theirs if has_costs(rules) else (), 1):
        struck = {s: fleet.ship_at[s] for s in turn.salvo if s in fleet.ship_at}
        for square, ship in struck.items():
            for hit, other in () if ship in hits.values() else hits.items():
                beside = abs(hit.row - square.row) + abs(hit.column - square.column) == 1
                if beside and other not in sunk:
                    yield Lesson(
                        "touching",
                        f"Leave water between your ships. Your opponent was after your "
                        f"{rules.ships[other].name} {_on_own_turn(rules, count)}, and found "
                        f"the {rules.ships[ship].name} touching it.",
                        turn.number,
                    )
        hits |= struck
        sunk.update(turn.answer.sunk)
