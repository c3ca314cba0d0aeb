"""What the hard level remembers of an opponent. It is read from records, and stored nowhere."""

from collections.abc import Iterable, Iterator
from itertools import islice

from p2pfleet.analysis.summaries import Summary
from p2pfleet.computer.habits import REMEMBERED, Habits, Meeting
from p2pfleet.play.table import Table
from p2pfleet_protocol.fairplay.verdict import Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Rules


def recall(table: Table, matches: Iterable[Summary]) -> Habits:
    """The habits of this table's opponent. `matches` has the latest first."""
    habits = Habits(table.rules)
    for meeting in reversed(list(islice(_meetings(table, matches), REMEMBERED))):
        habits.learn(meeting)
    return habits


def _meetings(table: Table, matches: Iterable[Summary]) -> Iterator[Meeting]:
    """Earlier matches of the same two players, in which the opponent revealed such a fleet."""
    audit, rules = table.audit, table.rules
    assert audit.match

    def identity(seat: Seat, key: str, name: str) -> tuple[str, str]:
        """Players are keys. The levels share one, so the computer also goes by its name."""
        return key, name if table.against_computer and seat is Seat.GUEST else ""

    players = {seat: (player.key.hex(), player.name) for seat, player in audit.players.items()}
    if len({key for key, _ in players.values()}) == 1:
        return  # the two share a data folder, so no record says who was who
    seen = {audit.match.hex()}
    for past in matches:
        if not past.match or past.match in seen or past.verdict is Verdict.INVALID:
            continue
        seen.add(past.match)
        for theirs in Seat:
            then = {table.seat.other: past.seats[theirs], table.seat: past.seats[theirs.other]}
            same = all(
                identity(seat, player.key, player.name) == identity(seat, *players[seat])
                for seat, player in then.items()
            )
            if same and past.grid == (rules.rows, rules.columns):
                play = past.play()
                if theirs in play.fleets and _placing(play.rules) == _placing(rules):
                    yield Meeting.of(theirs, play.fleets[theirs], play.turns)


def _placing(rules: Rules) -> tuple[list[int], bool]:
    """Habits carry over to rules that differ only in the shooting, or in the ships' names."""
    return [ship.length for ship in rules.ships], rules.touching
