"""What comes after a round: who meets whom in the next, a play-off, or the champion.

Each function is for a moment when every pairing is decided. Players are `present` if they can play
now, and `missing` if they have lost their link and are expected back. Anyone who is neither has
left, is idle, or has been waited for in vain.
"""

import math
from collections.abc import Collection, Mapping
from itertools import combinations

from p2pfleet_protocol.encoding import digest
from p2pfleet_protocol.tournament.log import MAX_ROUNDS, Concluded, Round
from p2pfleet_protocol.tournament.state import Competitor, Tournament
from p2pfleet_protocol.tournament.table import TableRow, leaders, table

Players = Collection[Competitor]
_Pair = tuple[int, int]

_BYE = -1  # is paired like a player
_TIER = 10**6  # more than the costs of any one kind can add up to in a round


def swiss_rounds(players: int) -> int:
    return (players - 1).bit_length() + 1


def next_step(
    tournament: Tournament, present: Players, missing: Players = ()
) -> Round | Concluded | None:
    """Return what to write next, or None if there are rounds left and nobody is here for them.

    Whoever is paired but is not present loses by walkover.
    """
    if has_rounds_left(tournament, present):
        if not present:
            return None
        if tournament.all_meet:
            return _all_meet_round(tournament, present, missing)
        if len(present) > 1:
            return _swiss_round(tournament, present)
    return _play_off_or_champion(tournament, present)


def has_rounds_left(tournament: Tournament, present: Players) -> bool:
    """Whether a round before the play-off is still to be played."""
    if tournament.past_its_rounds:
        return False
    if tournament.all_meet:
        return tournament.played_rounds < MAX_ROUNDS and bool(_unmet(table(tournament)))
    return tournament.played_rounds < _planned_swiss_rounds(tournament, present)


def contenders(
    tournament: Tournament, present: Players, missing: Players, idle: Players
) -> list[Competitor]:
    """Return the absent players for whom the next step has to wait.

    They could still come first and it is their last chance, or they lead and would miss a round.
    An idle player has kept the room waiting already, and so holds up only the play-off or the end.
    """
    rows = [row for row in table(tournament) if not row.player.removed]

    def could_lead(absent: Players, matches_left: Mapping[int, int]) -> list[Competitor]:
        return [
            row.player
            for row in rows
            if row.player in absent
            and (left := matches_left[row.player.number])
            and row.points + left >= rows[0].points
        ]

    if not has_rounds_left(tournament, present):
        tied = leaders(tournament)
        return [one for one in tied if one in (*missing, *idle)] if len(tied) > 1 else []
    if tournament.all_meet:
        unmet, here = _unmet(table(tournament)), {player.number for player in present}
        if any(here.issuperset(pair) for pair in unmet):
            return []
        return could_lead(missing, _pairs_of_each(tournament, unmet))
    rounds_left = _planned_swiss_rounds(tournament, present) - tournament.played_rounds
    matches_left = {row.player.number: rounds_left for row in rows}
    if len(present) < 2:
        return could_lead((*missing, *idle), matches_left)
    if rounds_left == 1:
        return could_lead(missing, matches_left)
    return [player for player in leaders(tournament) if player in missing]


# Where all meet


def _all_meet_round(tournament: Tournament, present: Players, missing: Players) -> Round:
    """Pair as many as can play. A missing player's pairings are put off while any others remain."""
    rows = table(tournament)
    unmet, here = _unmet(rows), {player.number for player in present}
    left = _pairs_of_each(tournament, unmet)
    rota = _rota(sorted(row.player.number for row in rows), tournament.played_rounds)
    choices = unmet
    if any(here.issuperset(pair) for pair in unmet):
        put_off = {player.number for player in missing}
        choices = [pair for pair in unmet if put_off.isdisjoint(pair)]

    def worth(pair: _Pair) -> int:
        # Those with most left to play go first, and the rota then avoids a dead end.
        return _in_tiers(here.issuperset(pair), left[pair[0]] + left[pair[1]], pair in rota)

    import networkx  # slow to load, and most commands pair nobody

    graph = networkx.Graph([(*pair, {"weight": worth(pair)}) for pair in choices])
    pairs = sorted((min(pair), max(pair)) for pair in networkx.max_weight_matching(graph))
    to_come = max(*left.values(), math.ceil(len(unmet) / (len(rows) // 2)))
    return Round(min(tournament.played_rounds + to_come, MAX_ROUNDS), tuple(pairs), None)


def _unmet(rows: list[TableRow]) -> list[_Pair]:
    """Return the pairs that have yet to meet, each with its lower number first.

    A removed player still owes each of the others a walkover, so that all are treated alike.
    """
    in_order = sorted(rows, key=lambda row: row.player.number)
    met = {row: set(row.met()) for row in rows}
    return [
        (one.player.number, other.player.number)
        for one, other in combinations(in_order, 2)
        if other.player not in met[one] and not (one.player.removed and other.player.removed)
    ]


def _pairs_of_each(tournament: Tournament, pairs: list[_Pair]) -> dict[int, int]:
    numbers = [number for pair in pairs for number in pair]
    return {player.number: numbers.count(player.number) for player in tournament.players}


def _rota(players: list[int], played: int) -> set[_Pair]:
    """Return a round of the circle method, in which one player stays and the others move round."""
    fixed, *others = [_BYE, *players] if len(players) % 2 else players
    turn = played % len(others)
    circle = [fixed, *others[turn:], *others[:turn]]
    return {(min(pair), max(pair)) for pair in _first_with_last(circle)}


# Swiss


def _planned_swiss_rounds(tournament: Tournament, present: Players) -> int:
    """Return how many Swiss rounds to play. A latecomer can add one, but the number never falls."""
    rows = [row for row in table(tournament) if not row.player.removed]
    players = sum(bool(row.player in present or row.pairings or row.byes) for row in rows)
    return tournament.founded.rounds or max(swiss_rounds(players), tournament.planned_rounds)


def _swiss_round(tournament: Tournament, present: Players) -> Round:
    """Pair those who are present at the least cost.

    Worst is a repeat or a second bye, then a bye for anyone but the lowest, then a difference in
    points. Of what remains, neighbours in the table meet.
    """
    rows = [row for row in table(tournament) if row.player in present]
    if not tournament.rounds:  # the log stands in for a shuffle, so that the draw can be repeated
        rows.sort(key=lambda row: digest("draw", tournament.head, row.player.number))
    costs, met = {}, [row.met() for row in rows]
    for (at, one), (below, other) in combinations(enumerate(rows), 2):
        repeats, gap = met[at].count(other.player), one.points - other.points
        costs[at, below] = _in_tiers(repeats, 0, gap**2, below - at)
    if len(rows) % 2:
        for at, row in enumerate(rows):
            # A latecomer has waited long enough, and would rather play than have a point.
            unfitness = row.points if row.pairings else MAX_ROUNDS
            costs[_BYE, at] = _in_tiers(row.byes, unfitness, 0, 2 * (len(rows) - at))

    import networkx  # slow to load, and most commands pair nobody

    graph = networkx.Graph([(*pair, {"weight": cost}) for pair, cost in costs.items()])
    matched = sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))
    numbers = [row.player.number for row in rows]
    bye = numbers[matched.pop(0)[1]] if len(rows) % 2 else None
    pairs = tuple((numbers[one], numbers[other]) for one, other in matched)
    return Round(_planned_swiss_rounds(tournament, present), pairs, bye)


def _in_tiers(*amounts: int) -> int:
    """Combine amounts into one weight, in which each outweighs all those after it."""
    return sum(amount * _TIER**tier for tier, amount in enumerate(reversed(amounts)))


# The end


def _play_off_or_champion(tournament: Tournament, present: Players) -> Round | Concluded:
    """Return the next round of the play-off, or name the only leader as champion.

    If several lead and none of them is here, the order of the table has to decide.
    """
    tied = leaders(tournament)
    here = [player.number for player in tied if player in present]
    if len(tied) == 1 or not here:
        return Concluded(tied[0].number)
    byes = [each.bye for each in tournament.rounds]
    bye = min(here, key=byes.count) if len(tied) % 2 else None
    absent = [player.number for player in tied if player not in present]
    playing = [number for number in (*here, *absent) if number != bye]
    return Round(None, tuple(_first_with_last(playing)), bye)


def _first_with_last(players: list[int]) -> list[_Pair]:
    return list(zip(players[: len(players) // 2], reversed(players), strict=False))
