"""One or two things that a player can do better next time, each with the turn that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import merge

from p2pfleet.records.review import Flaw, Slip, TurnReview, has_costs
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
    # A flaw's name in lower case, `touching`, `reused`, `predictable`, `same_opening` or `none`.
    topic: str
    text: str
    turn: int | None = None  # the number of the turn that shows it
    cost: float = 0  # in shots that the player lost or the opponent saved; 0 if it cannot be told


def lessons_for(
    rules: Rules,
    turns: Sequence[Turn],
    seat: Seat,
    reviews: Sequence[TurnReview],
    *,
    over_par: int = 0,
    fleet: Fleet | None = None,
    others: Sequence[Lesson] = (),
) -> list[Lesson]:
    """Return a seat's lessons, the costliest first. They are empty only if it never fired.

    `reviews` and `fleet` are the seat's own. `others` are lessons that rest on earlier matches.
    """
    theirs = [turn for turn in turns if turn.by is not seat]
    shooting = _on_shooting(rules, reviews, over_par)
    touching = list(_on_touching(rules, theirs, fleet))[:1] if fleet else []
    found = merge(*([one] for one in others), shooting, touching, key=lambda one: -one.cost)
    if (lessons := list(found)[:_MOST_LESSONS]) or not reviews:
        return lessons
    if not has_costs(rules):
        return [Lesson("none", "Nothing to mend that the review can see.")]
    if any(review.slips for review in reviews):
        return [Lesson("none", "No habit to mend: your slips were small ones.")]
    return [Lesson("none", "Nothing to mend: you chose your shots well.")]


def on_own_turn(rules: Rules, count: int) -> str:
    """Name a turn by its number among its shooter's own, which is how players count."""
    return f"on shot {count}" if rules.shots == 1 else f"in salvo {count}"


def _on_shooting(rules: Rules, reviews: Sequence[TurnReview], over_par: int) -> Iterator[Lesson]:
    """Yield the lessons on shooting.

    Each slip is blamed only on the costliest habit that it fits.
    """
    slips = [(review, slip) for review in reviews for slip in review.slips]
    shots = sum(len(review.turn.salvo) for review in reviews)
    # Under par it would be false that they slowed anyone.
    if not has_costs(rules) and len(slips) > _MANY_LONG_SHOTS * shots and over_par > 0:
        yield replace(_lesson(rules, Flaw.LONG_SHOT, slips), cost=over_par)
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
    cost = sum(slip.cost for _, slip in slips)
    price = f"cost you {counted(round(cost), 'shot')}" if round(cost) else "slowed you down"
    better, fired = square_name(slip.better), square_name(slip.square)
    example = f"{on_own_turn(rules, review.count)}, {better} was better than {fired}"
    text = f"{advice} {habit} {price}: {example}."
    return Lesson(flaw.name.lower(), text, review.turn.number, cost)


def _on_touching(rules: Rules, theirs: Sequence[Turn], fleet: Fleet) -> Iterator[Lesson]:
    """Yield a lesson for each ship that was found beside a hit on another, still afloat."""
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
                        f"{rules.ships[other].name} {on_own_turn(rules, count)}, and found "
                        f"the {rules.ships[ship].name} touching it.",
                        turn.number,
                    )
        hits |= struck
        sunk.update(turn.answer.sunk)
