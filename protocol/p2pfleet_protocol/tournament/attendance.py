"""Who is at a tournament, and why the others are not. Times are readings of its stopwatch."""

from collections.abc import Iterable
from math import inf

from p2pfleet_protocol.tournament.state import Competitor, Tournament


class Attendance:
    """Keeps track of who is connected, who is idle and who is expected back.

    `nearby` has the keys of the players whose programs last ran on the organiser's machine.
    When the organiser's program starts, every player counts as having just lost their link.
    """

    def __init__(self, tournament: Tournament, nearby: Iterable[bytes]) -> None:
        self.connections: dict[Competitor, int] = {}
        self.nearby = set(nearby)
        self.distant: set[bytes] = set()  # of those, the ones who play from a phone elsewhere
        self._tournament = tournament
        self._gone_at = dict.fromkeys(tournament.players, 0.0)
        self._idle: set[Competitor] = set()
        self._not_expected: set[Competitor] = set()  # they left, or their countdown ran out

    @property
    def present(self) -> list[Competitor]:
        """The players who can be paired now."""
        return [one for one in self.connections if not (one.removed or one in self._idle)]

    @property
    def missing(self) -> list[Competitor]:
        """The players who have lost their link, and are expected back."""
        absent = (player for player in self._expected() if player not in self.connections)
        return [player for player in absent if not self.is_idle(player)]

    @property
    def idle(self) -> list[Competitor]:
        """The players who have left their seat to the clock, and are expected back."""
        return [one for one in self._expected() if self.is_idle(one)]

    @property
    def needs_the_network(self) -> bool:
        """Whether any player is expected on another machine than the organiser's."""
        here = self.nearby - self.distant
        return any(player.key not in here for player in self._expected())

    @property
    def last_gone_at(self) -> float:
        """When the latest of the missing players lost their link."""
        return max(map(self.gone_at, self.missing), default=-inf)

    def gone_at(self, player: Competitor) -> float:
        return self._gone_at[player]

    def is_idle(self, player: Competitor) -> bool:
        return player in self._idle

    def arrive(self, player: Competitor, connection: int) -> None:
        self.connections[player] = connection
        self.expect([player])

    def lose(self, player: Competitor, time: float) -> None:
        """Note that the player's link has failed."""
        del self.connections[player]
        self._gone_at[player] = time

    def leave(self, player: Competitor) -> None:
        """Note that the player has said goodbye, and so needs no wait."""
        self.lose(player, -inf)
        self.give_up_on([player])

    def give_up_on(self, players: Iterable[Competitor]) -> None:
        """Stop waiting for these players, unless they come back and go again."""
        self._not_expected.update(players)

    def expect(self, players: Iterable[Competitor]) -> None:
        self._not_expected.difference_update(players)

    def set_idle(self, player: Competitor, idle: bool) -> None:
        if idle:
            self._idle.add(player)
        else:
            self._idle.discard(player)
            self.expect([player])

    def forget_idleness(self) -> None:
        self._idle.clear()

    def _expected(self) -> list[Competitor]:
        return [player for player in self._tournament.roster if player not in self._not_expected]
