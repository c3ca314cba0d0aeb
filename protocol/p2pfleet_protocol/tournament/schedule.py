"""What comes after a round: who meets whom in the next, a play-off, or the champion."""

import math
from collections import deque
from collections.abc import Collection, Sequence

from p2pfleet_protocol.tournament.log import MAX_ROUNDS, Concluded, Round
from p2pfleet_protocol.tournament.state import Competitor, Tournament
from p2pfleet_protocol.tournament.table import TableRow, table

ALL_MEET_UP_TO = 6  # players; more play Swiss
_BYE = -1  # paired like a player, whom nobody may meet twice

_Graph = dict[int, list[int]]  # each player's unmet opponents, nearest in the table first


def swiss_rounds(players: int) -> int:
    return (players - 1).bit_length() + 1


def next_step(tournament: Tournament, present: Collection[Competitor]) -> Round | Concluded:
    """Once every pairing is decided. Only those who are `present` are paired."""
    rows = [row for row in table(tournament) if not row.player.removed]
    here = [row for row in rows if row.player in present]
    play_off_begun = tournament.played_rounds < len(tournament.rounds)
    if not play_off_begun and (regular := _regular_round(tournament, rows, here)):
        return regular
    if len(leaders := [row.player.number for row in here if row.place == 1]) < 2:
        return Concluded(leaders[0] if leaders else rows[0].player.number)
    byes = [each.bye for each in tournament.rounds]
    bye = min(leaders, key=byes.count) if len(leaders) % 2 else None
    playing = [number for number in leaders if number != bye]
    return Round(None, tuple(_first_with_last(playing)), bye)


def _regular_round(
    tournament: Tournament, rows: list[TableRow], here: list[TableRow]
) -> Round | None:
    players = sorted(row.player.number for row in rows if row in here or row.pairings or row.byes)
    played, planned = tournament.played_rounds, tournament.founded.rounds
    all_meet = planned is None and len(players) <= ALL_MEET_UP_TO
    # A latecomer or a removal never cancels a round that has been announced.
    planned = planned or max(swiss_rounds(len(players)), tournament.planned_rounds)
    if len(here) < 2 or played >= (MAX_ROUNDS if all_meet else planned):
        return None

    ranked = [row.player.number for row in here]
    graph = _unmet(here)
    if len(here) % 2 and not all_meet:
        # From the bottom of the table, but a latecomer has waited long enough.
        candidates = sorted(here, key=lambda row: bool(row.pairings))[::-1]
        graph = {_BYE: [row.player.number for row in candidates if not row.byes], **graph}
        for number in graph[_BYE]:
            graph[number].append(_BYE)
    # Pairing by points can lead to a dead end only once players have met half of the others.
    by_rota = all_meet or planned > (len(players) + 1) // 2
    partner = _most_pairs(graph, _rota(players, played) if by_rota else ())

    pairs = [(a, partner[a]) for at, a in enumerate(ranked) if partner.get(a) in ranked[at:]]
    if all_meet:
        unmet = [len(opponents) for opponents in graph.values()]
        meetings_left, meetings_per_round = sum(unmet) // 2, len(here) // 2
        to_come = max(*unmet, math.ceil(meetings_left / meetings_per_round))
        return Round(min(played + to_come, MAX_ROUNDS), tuple(pairs), None) if pairs else None
    left = [number for number in ranked if number not in partner]
    if len(left) % 2:  # all have had a bye, so one who has played most sits out for nothing
        left.remove(max(reversed(left), key=lambda n: len(here[ranked.index(n)].pairings)))
    return Round(planned, (*pairs, *zip(left[::2], left[1::2], strict=True)), partner.get(_BYE))


def _unmet(rows: list[TableRow]) -> _Graph:
    graph = {}
    for at, row in enumerate(rows):
        met = {row.player, *row.met()}
        near = sorted(range(len(rows)), key=lambda other: abs(other - at))
        graph[row.player.number] = [
            rows[n].player.number for n in near if rows[n].player not in met
        ]
    return graph


def _rota(players: list[int], played: int) -> list[tuple[int, int]]:
    """A round of the circle method: one player stays, and the others move round."""
    fixed, *others = [_BYE, *players] if len(players) % 2 else players
    turn = played % len(others)
    circle = [fixed, *others[turn:], *others[:turn]]
    return _first_with_last(circle)


def _first_with_last(players: list[int]) -> list[tuple[int, int]]:
    return list(zip(players[: len(players) // 2], reversed(players), strict=False))


def _most_pairs(graph: _Graph, wished: Sequence[tuple[int, int]]) -> dict[int, int]:
    """Each player's partner in a largest matching: the `wished` pairs, then greedily from the top,
    and then changed only as far as it takes to pair those who are left."""
    partner: dict[int, int] = {}
    greedy = ((player, unmet) for player in graph for unmet in graph[player])
    for one, other in (*wished, *greedy):
        if one not in partner and other not in partner and other in graph.get(one, ()):
            partner[one], partner[other] = other, one
    for player in graph:
        if player not in partner:
            _augment(graph, partner, player)
    return partner


def _augment(graph: _Graph, partner: dict[int, int], root: int) -> None:
    """Edmonds' blossom search for an alternating path from `root` to another unpaired player.

    If there is one, the pairs along it are swapped, which makes one pair more.
    """
    parent: dict[int, int] = {}
    base = {player: player for player in graph}  # of the blossom that each lies in
    outer, queue = {root}, deque([root])

    def bases_to_root(player: int) -> list[int]:
        path = [base[player]]
        while path[-1] != root:
            path.append(base[parent[partner[path[-1]]]])
        return path

    def contract(one: int, other: int) -> None:
        above = bases_to_root(other)
        stem = next(player for player in bases_to_root(one) if player in above)
        blossom: set[int] = set()
        for player, child in ((one, other), (other, one)):
            while base[player] != stem:
                blossom |= {base[player], base[partner[player]]}
                parent[player], child = child, partner[player]
                player = parent[child]
        for player in graph:
            if base[player] in blossom:
                base[player] = stem
                if player not in outer:
                    outer.add(player)
                    queue.append(player)

    while queue:
        player = queue.popleft()
        for other in graph[player]:
            if base[player] == base[other] or partner.get(player) == other:
                continue
            if other in outer:
                contract(player, other)
            elif other not in parent:
                parent[other] = player
                if other not in partner:
                    return _swap(partner, parent, other)
                outer.add(partner[other])
                queue.append(partner[other])
    return None


def _swap(partner: dict[int, int], parent: dict[int, int], end: int | None) -> None:
    while end is not None:
        player, freed = parent[end], partner.get(parent[end])
        partner[end], partner[player] = player, end
        end = freed
