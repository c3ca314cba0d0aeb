"""What each turn of a match cost, in shots, and what was wrong with it.

A turn is judged only by what its shooter could know at the time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, partial
from itertools import chain
from random import Random
from typing import TYPE_CHECKING

from p2pfleet.system.pool import begun_on_all_cores
from p2pfleet.wording import listed
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import Answers, Rules
from p2pfleet_protocol.game.squares import Salvo, Square, square_name, square_names, surroundings

if TYPE_CHECKING:
    from p2pfleet.computer.costs import Position, Price

_NEGLIGIBLE = 0.05  # of a shot: it would be shown as 0.0
_MISTAKE = 0.3  # of a shot: a turn that costs less is not worth going back to
_MOST_NAMED = 3  # squares of a salvo, in a sentence
_LONG = 1_500_000  # turns × squares × ships: about a second, from which all cores are worth it
_BATCH = 8  # turns for one process at a time
_LONG_SHOT = 0.25  # of the best chance on offer
# A part of the grid is neglected if it has had under this share of at least so many searches.
_NEGLECTED, _FEWEST_SEARCHES = 0.15, 5
_OPENING = 10  # searches


class Flaw(Enum):
    """What was wrong with a shot. It can have several, and the most particular are first."""

    OFF_LINE = auto()  # beside a line of hits, not at its end
    BY_WRECK = auto()
    NO_ROOM = auto()
    LEFT_SHIP = auto()  # far from a damaged ship
    ONE_SIDE = auto()  # half of the grid has been neglected
    SKIPPED_EDGE = auto()
    EDGE = auto()
    BUNCHED = auto()  # beside more earlier searches than the best square is
    WRONG_WAY = auto()  # at a damaged ship, but not where it had most room
    CRAMPED = auto()  # any other poor square to search
    LONG_SHOT = auto()  # far less likely than others, in a salvo that has no cost


@dataclass(frozen=True, slots=True)
class Slip:
    """One shot that could have been better."""

    square: Square
    cost: float  # in shots; 0 under rules that `has_costs` refuses
    better: Square
    flaws: frozenset[Flaw]
    hit: bool  # as far as the shooter was told
    better_finishes: bool = False  # the better square is aimed at a damaged ship


@dataclass(frozen=True, slots=True)
class TurnReview:
    turn: Turn
    count: int  # among the shooter's own turns, from 1
    cost: float | None  # in shots; None under rules that `has_costs` refuses
    slips: tuple[Slip, ...]

    @property
    def better(self) -> Salvo:
        """The salvo with a better square in place of each mistake. It is empty if it had none."""
        mended = {slip.square: slip.better for slip in self.slips}
        return tuple(mended.get(square, square) for square in self.turn.salvo) if mended else ()

    @property
    def worst_first(self) -> list[Square]:
        costs = {slip.square: slip.cost for slip in self.slips}
        return sorted(self.turn.salvo, key=lambda square: -costs.get(square, 0))

    @property
    def regret(self) -> float:
        """The total cost of the turn's mistakes that missed.

        Nobody wants to be shown a hit as a mistake.
        """
        return sum(slip.cost for slip in self.slips if not slip.hit)

    @property
    def is_mistake(self) -> bool:
        return self.regret >= _MISTAKE

    @property
    def sentence(self) -> str:
        """The comment on this turn, which is empty if there is nothing to say."""
        dead = [slip.square for slip in self.slips if Flaw.NO_ROOM in slip.flaws]
        no_room = f"No ship could be at {square_names(dead)}. " if dead else ""
        if self.cost is None:
            return no_room.strip()
        if not self.slips:
            return "A good choice."
        worst = sorted(self.slips, key=lambda slip: -slip.cost)
        named = ([slip for slip in worst if not slip.hit] or worst)[:_MOST_NAMED]
        better, cost = listed(square_name(slip.better) for slip in named), cost_text(self.cost)
        if len(self.turn.salvo) > 1:
            worse = listed(square_name(slip.square) for slip in named)
            verb = "were" if named[1:] else "was"
            return f"{no_room}It cost {cost}; {better} {verb} better than {worse}."
        if self.cost < _MISTAKE:
            return f"Not bad: {better} was better, by {cost}."
        if self.slips[0].hit:
            return f"A lucky hit: {better} was better, by {cost} on average."
        return f"{no_room}It cost {cost}; {better} was better."

    @property
    def comparison(self) -> str:
        """The turn's worst miss beside a better square, for a list that leaves out the rest."""
        slip = max(self.slips, key=lambda slip: (not slip.hit, slip.cost))
        fired, better, cost = square_name(slip.square), square_name(slip.better), self.cost or 0
        if len(self.turn.salvo) == 1:
            return f"{fired} cost {cost_text(cost)}; {better} was better."
        return f"it cost {cost_text(cost)}; {better} was better than {fired}."


def cost_text(cost: float) -> str:
    amount = round(cost, 1)
    if amount < 1:
        return f"{amount} of a shot" if amount else "nothing"
    return "1 shot" if amount == 1 else f"{amount:g} shots"


def has_costs(rules: Rules) -> bool:
    """Whether the review can give a cost for each shot under these rules.

    A salvo that is only counted is worth mostly what later ones make of its answer.
    No estimate that was tried came near enough to the truth.
    """
    return rules.answers is not Answers.COUNT or rules.shots == 1


def mistakes_of(rules: Rules, reviews: Iterable[TurnReview]) -> int | None:
    return round(sum(review.cost or 0 for review in reviews)) if has_costs(rules) else None


def early_shots(rules: Rules) -> int:
    """Return how many shots `early_mistakes` looks at. No fleet can be sunk with fewer."""
    return rules.fleet_area


def early_mistakes(rules: Rules, reviews: Iterable[TurnReview]) -> int | None:
    """Return the percentage of a player's first shots that their mistakes wasted.

    It is None if they fired too few. A total would fall whenever a match ended sooner, and so
    would a mean over the whole match, since late shots are the easiest to waste.
    """
    shots, cost = 0, 0.0
    for review in reviews if has_costs(rules) else ():
        shots, cost = shots + len(review.turn.salvo), cost + (review.cost or 0)
        if shots >= early_shots(rules):
            return round(100 * cost / shots)
    return None


def review_turns(
    rules: Rules, turns: Sequence[Turn], chosen: Iterable[Turn] | None = None
) -> Iterator[TurnReview]:
    """Review the chosen turns of a match, or else all of them, in order and on one core."""
    numbers = {turn.number for turn in (turns if chosen is None else chosen)}
    known = {seat: Knowledge(rules) for seat in Seat}
    for turn in turns[: max(numbers, default=0)]:
        if turn.number in numbers:
            yield review_turn(known[turn.by], turn)
        known[turn.by].record(turn.salvo, turn.answer)


def review_seat(rules: Rules, turns: Sequence[Turn], seat: Seat) -> list[TurnReview]:
    return list(review_turns(rules, turns, [turn for turn in turns if turn.by is seat]))


@contextmanager
def reviewing(rules: Rules, turns: Sequence[Turn]) -> Iterator[Iterator[TurnReview]]:
    """Give an iterator over each turn's review. A long match is begun at once, on all cores."""
    batches = [
        (turns[: at + _BATCH], turns[at : at + _BATCH]) for at in range(0, len(turns), _BATCH)
    ]
    long = len(turns) * rules.area * len(rules.ships) > _LONG
    with begun_on_all_cores(partial(_review_batch, rules), batches, long=long) as reviews:
        yield chain.from_iterable(reviews)


def _review_batch(rules: Rules, batch: tuple[Sequence[Turn], Sequence[Turn]]) -> list[TurnReview]:
    """Review a batch, which is the match so far and those of its last turns that are wanted."""
    return list(review_turns(rules, *batch))


def review_turn(known: Knowledge, turn: Turn) -> TurnReview:
    """Review one turn. `known` is what its shooter knew before it."""
    from p2pfleet.computer.costs import Position  # NumPy loads only for those who ask

    count = len(known.history) + 1
    if not has_costs(known.rules):
        return TurnReview(turn, count, None, tuple(_long_shots(known, turn)))
    position = Position(known, len(turn.salvo))
    prices, better = position.judge(turn.salvo, _NEGLIGIBLE)
    results = turn.answer.results
    hits = [result.hit for result in results] if results else [turn.answer.hits > 0]
    slips = tuple(
        Slip(
            price.square,
            price.cost,
            mended,
            _flaws(known, position, price, turn.salvo),
            hit,
            position.finishes(mended),
        )
        for price, mended, hit in zip(prices, better, hits, strict=True)
        if price.cost >= _NEGLIGIBLE
    )
    return TurnReview(turn, count, sum(price.cost for price in prices), slips)


def _long_shots(known: Knowledge, turn: Turn) -> Iterator[Slip]:
    """Yield the unlikely shots of a salvo that is only counted.

    Even a sure miss may help, by making the count clear.
    """
    chances = open_chances(known)
    others = [square for square in chances if square not in turn.salvo]
    for square in sorted(turn.salvo, key=chances.__getitem__):
        if others and chances[square] < _LONG_SHOT * chances[others[0]]:
            flaws = {Flaw.LONG_SHOT} if chances[square] else {Flaw.LONG_SHOT, Flaw.NO_ROOM}
            yield Slip(square, 0, others.pop(0), frozenset(flaws), hit=False)


def _flaws(known: Knowledge, position: "Position", price: "Price", salvo: Salvo) -> frozenset[Flaw]:
    rules, square = known.rules, price.square
    open_hits = position.open_hits
    beside_hits = _sides(square) & open_hits
    near = _sides(square) if rules.touching else surroundings([square])
    searching = not price.finishing and not beside_hits
    best = position.best_search
    hits = {other for other, result in known.results.items() if result.hit}
    searched = [one for one in known.shot if one not in hits and hits.isdisjoint(_sides(one))]
    halves: list[Callable[[Square], bool]] = [
        lambda other: (2 * other.row < rules.rows) == (2 * best.row < rules.rows),
        lambda other: (2 * other.column < rules.columns) == (2 * best.column < rules.columns),
    ]
    neglects = partial(_neglects, searched, square, best)
    left_ship = searching and position.needs_a_guess and not any(map(position.finishes, salvo))
    crowding = len(_sides(square) & {*searched, *salvo}) > len(_sides(best) & {*searched})
    fitting = {
        Flaw.OFF_LINE: not price.finishing
        and any(_turns_off(known, square, hit, open_hits) for hit in beside_hits),
        Flaw.BY_WRECK: searching and not near.isdisjoint(position.wrecks),
        Flaw.NO_ROOM: not price.chance,
        Flaw.LEFT_SHIP: bool(open_hits)
        and not price.finishing
        and (position.all_found or left_ship),
        Flaw.ONE_SIDE: searching and any(map(neglects, halves)),
        Flaw.SKIPPED_EDGE: searching and neglects(partial(_on_edge, rules)),
        Flaw.EDGE: searching and _on_edge(rules, square) and not _on_edge(rules, best),
        Flaw.BUNCHED: searching and crowding,
    }
    flaws = frozenset(flaw for flaw, fits in fitting.items() if fits)
    return flaws or frozenset([Flaw.CRAMPED if searching else Flaw.WRONG_WAY])


def _neglects(
    searched: list[Square], square: Square, best: Square, within: Callable[[Square], bool]
) -> bool:
    """Whether the best square is in a part of the grid that a well spread search left out."""
    if within(square) or not within(best):
        return False
    if len(searched) < _FEWEST_SEARCHES or sum(map(within, searched)) >= _NEGLECTED * len(searched):
        return False
    # Bunching is the fault of those who did it while there was room, not of those who ran out.
    opening = set(searched[:_OPENING])
    return 2 * sum(not opening.isdisjoint(_sides(one)) for one in opening) <= len(opening)


@cache
def _sides(square: Square) -> frozenset[Square]:
    row, column = square
    return frozenset(Square(row + r, column + c) for r, c in ((0, 1), (1, 0), (0, -1), (-1, 0)))


def _turns_off(known: Knowledge, square: Square, hit: Square, hits: set[Square]) -> bool:
    """Whether the hit is in a line that runs past the square, not towards it."""
    line = (other for other in _sides(hit) & hits if known.results[other] == known.results[hit])
    return any((other.row == hit.row) != (square.row == hit.row) for other in line)


def _on_edge(rules: Rules, square: Square) -> bool:
    return square.row in (0, rules.rows - 1) or square.column in (0, rules.columns - 1)


def hits_in_hand(rules: Rules, turns: Iterable[Turn]) -> int:
    """Count the squares still to be hit on the ships that one player's turns have found."""
    from p2pfleet.computer.costs import Position

    known = Knowledge(rules)
    for turn in turns:
        known.record(turn.salvo, turn.answer)
    return round(Position(known, 1).hits_in_hand) if has_costs(rules) else 0


def open_chances(knowledge: Knowledge) -> dict[Square, float]:
    """Return the chance of a ship on each unshot square, likeliest first, the same every time.

    All fleets count as equally likely, whatever is known of the opponent.
    """
    from p2pfleet.computer.chances import chances

    grid = chances(knowledge, Random(len(knowledge.history)))
    found = {square: float(grid[square]) for square in knowledge.unshot()}
    return dict(sorted(found.items(), key=lambda item: -item[1]))
