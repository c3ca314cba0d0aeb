"""The earlier matches that the hard level learns from, and what it remembers of each."""

from collections.abc import Iterable, Iterator
from itertools import islice

from p2pfleet.computer.habits import Meeting
from p2pfleet.computer.levels import REMEMBERED
from p2pfleet.records.summary import Summary
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules


def remembered(
    audit: Audit, studied: Seat, matches: Iterable[Summary], computer: Seat | None
) -> list[Meeting]:
    """Return what the other seat remembers of the `studied` one, the earliest match first.

    `matches` has the latest first. `computer` is the seat of this folder's computer, if it plays.
    """
    return list(islice(_meetings(audit, studied, matches, computer), REMEMBERED))[::-1]


def _meetings(
    audit: Audit, studied: Seat, matches: Iterable[Summary], computer: Seat | None
) -> Iterator[Meeting]:
    """Yield the other matches of the same two players in which such a fleet was revealed."""
    assert audit.match

    def identity(seat: Seat, key: bytes, name: str) -> tuple[bytes, str]:
        """Identify a player by key, and the computer also by name, since its levels share one."""
        return key, name if seat is computer else ""

    players = {seat: (player.key, player.name) for seat, player in audit.players.items()}
    if len({key for key, _ in players.values()}) == 1:
        return  # the two share a data folder, so no record says who was who
    seen = {audit.match}
    for past in matches:
        if not (past.match and past.sound) or past.match in seen:
            continue
        seen.add(past.match)
        for theirs in Seat:
            then = {studied: past.seats[theirs], studied.other: past.seats[theirs.other]}
            same = all(
                identity(seat, player.key, player.name) == identity(seat, *players[seat])
                for seat, player in then.items()
            )
            alike = same and past.rules and _placing(past.rules) == _placing(audit.rules)
            if alike and theirs in (play := past.play()).fleets:
                yield Meeting.of(theirs, play.fleets[theirs], play.turns)


def _placing(rules: Rules) -> tuple[int, int, list[int], bool]:
    """Return what matters for placing. Habits carry over to rules that differ only in the rest."""
    return rules.rows, rules.columns, [ship.length for ship in rules.ships], rules.touching
