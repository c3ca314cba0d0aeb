"""The organiser's connections: who is at the other end of each, and how they get in."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from p2pfleet_protocol.encoding import encode
from p2pfleet_protocol.fairplay.entries import is_signed, public_key
from p2pfleet_protocol.link.hub import SILENCE
from p2pfleet_protocol.tournament.admission import NamePolicy, objection_to
from p2pfleet_protocol.tournament.attendance import Attendance
from p2pfleet_protocol.tournament.log import LOG_FORMAT
from p2pfleet_protocol.tournament.messages import (
    Admitted,
    Enter,
    FromOrganiser,
    Logged,
    NotAdmitted,
    Objection,
    entry_form,
)
from p2pfleet_protocol.tournament.state import Competitor, Tournament

_RECONNECT_WINDOW = 2.0  # seconds; a player who is away for longer is not just reconnecting
_SECOND_COPY_WAIT = SILENCE + 2 * _RECONNECT_WINDOW  # enough to find that the first has crashed


@dataclass(frozen=True, slots=True)
class SaveLinks:
    """Store what lets the players return after a restart. It is no part of what is shared."""

    links: dict[bytes, bytes]  # each player's link secret, by their key
    nearby: frozenset[bytes]  # the keys of those who play on the organiser's machine


@dataclass(frozen=True, slots=True)
class SendTo:
    connection: int
    message: bytes


@dataclass(frozen=True, slots=True)
class TurnAway:
    """Close this connection, and tell its program that it is too old to take part."""

    connection: int


SwitchboardEffect = SaveLinks | SendTo | TurnAway


@dataclass(eq=False, slots=True)
class Client:
    """The program at the other end of one connection."""

    connection: int
    secret: bytes
    nearby: bool
    log_format: int = 1
    idle: bool = False
    entry: Enter | None = None
    player: Competitor | None = None  # once admitted
    waits_until: float | None = None  # for an answer to its entry, on the program's clock
    syncs: Counter[int] = field(default_factory=Counter)  # by pairing


class Switchboard:
    """Admits or refuses each connection, and sends messages to the players.

    `enrol` writes a new player into the log. `links` are those that `SaveLinks` last stored.
    """

    def __init__(
        self,
        tournament: Tournament,
        attendance: Attendance,
        links: Mapping[bytes, bytes],
        names: NamePolicy,
        emit: Callable[[SwitchboardEffect], None],
        enrol: Callable[[Enter], Competitor],
    ) -> None:
        self.clients: dict[int, Client] = {}
        self.links = dict(links)
        self._tournament, self._attendance, self._names = tournament, attendance, names
        self._emit, self._enrol = emit, enrol

    def send(self, player: Competitor, message: FromOrganiser) -> None:
        self._emit(SendTo(self._attendance.connections[player], encode(message)))

    def broadcast(self, message: FromOrganiser) -> None:
        encoded = encode(message)
        for connection in self._attendance.connections.values():
            self._emit(SendTo(connection, encoded))

    def is_current(self, client: Client) -> bool:
        """Whether this client is its player's latest connection.

        An earlier one's messages can come late, if they had to wait for a proof to be checked.
        """
        connections = self._attendance.connections
        return client.player is not None and connections.get(client.player) == client.connection

    @property
    def has_people(self) -> bool:
        """Whether any player here is a person, and not a program."""
        return any(one.player and one.entry and one.entry.person for one in self.clients.values())

    def take_entry(self, client: Client, entry: Enter, now: float) -> None:
        """Put a client in line for `answer_entries`, if it has proved its key."""
        client.entry, signed = entry, entry_form(client.secret, entry.name)
        if client.log_format < LOG_FORMAT:
            self._emit(TurnAway(client.connection))
        elif is_signed(public_key(entry.key), entry.signature, signed):
            client.waits_until = now + _SECOND_COPY_WAIT

    def answer_entries(self, now: float, time: float) -> list[Client]:
        """Admit or refuse those in line, and return the admitted. `time` is the stopwatch's."""
        waiting = [client for client in self.clients.values() if client.waits_until is not None]
        return [client for client in waiting if self._answer(client, now, time)]

    def forget_link(self, player: Competitor) -> None:
        """Drop the secret of a player who has no more need to return."""
        if self.links.pop(player.key, None):
            self._save()

    def _answer(self, client: Client, now: float, time: float) -> bool:
        entry, connected = client.entry, self._attendance.connections
        assert entry
        assert client.waits_until is not None
        player = self._tournament.player_with_key(entry.key)
        objection = objection_to(entry, self._tournament, self._names)
        if player and not objection and self._key_in_use_elsewhere(player, client.secret, time):
            if now < client.waits_until:
                return False
            if player in connected:
                objection = NotAdmitted(Objection.KEY_TAKEN, player.name)
        client.waits_until = None
        if objection:
            self._emit(SendTo(client.connection, encode(objection)))
        else:
            self._admit(client, entry, player)
        return objection is None

    def _key_in_use_elsewhere(self, player: Competitor, secret: bytes, time: float) -> bool:
        """Whether another program with this player's key may still be playing."""
        if self.links.get(player.key) == secret:
            return False
        if player in self._attendance.connections:
            return True
        return time < self._attendance.gone_at(player) + _RECONNECT_WINDOW

    def _admit(self, client: Client, entry: Enter, player: Competitor | None) -> None:
        """Let a player in, and send them the entries of the log that they lack.

        The link is stored first, so that a player who is in the log can always return.
        """
        tournament, nearby = self._tournament, self._attendance.nearby
        if (self.links.get(entry.key), entry.key in nearby) != (client.secret, client.nearby):
            self.links[entry.key] = client.secret
            (nearby.add if client.nearby else nearby.discard)(entry.key)
            self._save()
        client.player = player = player or self._enrol(entry)
        self._attendance.arrive(player, client.connection)
        known = tournament.hashes.index(entry.head) + 1 if entry.head in tournament.hashes else 0
        for position in range(known, len(tournament.entries)):
            self.send(player, Logged(position, tournament.entries[position]))
        self.send(player, Admitted())

    def _save(self) -> None:
        self._emit(SaveLinks(dict(self.links), frozenset(self._attendance.nearby)))
