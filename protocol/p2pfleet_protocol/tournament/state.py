"""A tournament as its log describes it, and the rules that say which entries are sound.

The organiser, each player and whoever reads the files later all build it with `Tournament.take`.
"""

from dataclasses import dataclass, field

from p2pfleet_protocol.encoding import digest
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound, public_key
from p2pfleet_protocol.fairplay.record import is_torn, split_values
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.link.packets import GAME_ID_SIZE
from p2pfleet_protocol.session.offers import Terms
from p2pfleet_protocol.tournament.log import (
    HEADER_SIZE,
    LOG_FORMAT,
    LOG_MAGIC,
    MAX_LOG,
    MAX_PLAYERS,
    BadFact,
    Basis,
    Concluded,
    Decided,
    Entered,
    Fact,
    Format,
    Founded,
    Removed,
    Replayed,
    Round,
    log_header,
    read_fact,
)
from p2pfleet_protocol.tournament.pairing import Competitor as Competitor
from p2pfleet_protocol.tournament.pairing import Pairing as Pairing
from p2pfleet_protocol.tournament.table import leaders

ALL_MEET_UP_TO = 6  # players at the start; more play Swiss
_LONGEST_LATER_ENTRY = 320  # bytes; only the first, which has the rules, can be longer


def all_meet_with(players: int, rounds: int | None) -> bool:
    """Whether all meet in a tournament that starts with so many, and was founded with `rounds`."""
    return rounds is None and players <= ALL_MEET_UP_TO


@dataclass(eq=False, slots=True)
class Tournament:
    """All that a log says so far. It is empty until it has taken its first entry."""

    entries: list[bytes] = field(default_factory=list)
    hashes: list[bytes] = field(default_factory=list)
    format: int = 1  # until an entry raises it
    players: list[Competitor] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    pairings: list[Pairing] = field(default_factory=list)
    champion: Competitor | None = None
    has_ended: bool = False  # stays true when a ruling after the end takes the title back
    founded: Founded = field(init=False)
    terms: Terms = field(init=False)
    _all_meet: bool = field(init=False)  # from the first round on

    @property
    def id(self) -> bytes:
        """The id under which the tournament is listed on the network."""
        return self.hashes[0][:GAME_ID_SIZE]

    @property
    def head(self) -> bytes:
        return self.hashes[-1] if self.hashes else NO_ENTRY

    @property
    def log(self) -> bytes:
        """The bytes of the tournament's log file."""
        return log_header(self.format) + b"".join(self.entries)

    @property
    def roster(self) -> list[Competitor]:
        """The players who have not been removed."""
        return [player for player in self.players if not player.removed]

    @property
    def all_meet(self) -> bool:
        """Whether everyone meets everyone, or else plays Swiss. The first round fixes this."""
        if self.rounds:
            return self._all_meet
        return all_meet_with(len(self.roster), self.founded.rounds)

    @property
    def played_rounds(self) -> int:
        """How many rounds have begun, not counting the play-off."""
        return sum(each.planned is not None for each in self.rounds)

    @property
    def past_its_rounds(self) -> bool:
        """Whether the play-off has begun or a champion was named, so that no round can follow."""
        return self.has_ended or self.played_rounds < len(self.rounds)

    @property
    def planned_rounds(self) -> int:
        """How many rounds there will be as things stand, not counting the play-off."""
        planned = [each.planned for each in self.rounds if each.planned]
        return len(planned) if self.past_its_rounds or not planned else planned[-1]

    def pairing_with_id(self, pairing_id: bytes) -> Pairing | None:
        return next((pairing for pairing in self.pairings if pairing.id == pairing_id), None)

    def player_with_key(self, key: bytes) -> Competitor | None:
        return next((player for player in self.players if player.key == key), None)

    def under_way(self) -> list[Pairing]:
        """The undecided pairings, less any replay whose players have another to finish first."""
        busy: set[Competitor] = set()
        free = []
        for pairing in self.pairings:
            if pairing.result is None:
                if busy.isdisjoint(pairing.players.values()):
                    free.append(pairing)
                busy.update(pairing.players.values())
        return free

    def take(self, raw: bytes) -> Fact:
        """Add the log's next entry. Raises `BadFact`, changing nothing."""
        key = self.founded.key if self.entries else None
        fact, hashed = read_fact(raw, self.head, key, self.format)
        if self.champion:
            is_ruling = self.format > 1 and isinstance(fact, Decided | Replayed | Removed)
            _require(is_ruling or isinstance(fact, Format), "follows the end")
        try:
            self._apply(fact, hashed)
        except IndexError as error:
            raise BadFact("names a player or pairing that does not exist") from error
        except GameError as error:
            raise BadFact(f"is not legal. {error}".removesuffix(".")) from error
        if not isinstance(fact, Concluded | Format):
            self.champion = None  # after a ruling, the champion has to be named again
        self.entries.append(raw)
        self.hashes.append(hashed)
        return fact

    def _apply(self, fact: Fact, hashed: bytes) -> None:
        match fact:
            case Founded():
                check_name(fact.name)
                self.terms = Terms(fact.rules.value(), clock=fact.clock)
                self.founded = fact
            case Format(number):
                _require(number <= LOG_FORMAT, "is for a later release of p2pfleet")
                _require(number > self.format, "does not raise the format")
                self.format = number
            case Entered():
                self._enter(fact)
            case Removed(number):
                _require(not self.players[number].removed, "removes a player twice")
                self.players[number].removed = True
            case Round():
                self._begin_round(fact, hashed)
            case Decided():
                self._decide(fact)
            case Replayed(number):
                self._replay(self.pairings[number], hashed)
            case Concluded(number):
                self._conclude(self.players[number])

    def _enter(self, entered: Entered) -> None:
        name, key, roster = entered.name, entered.key, self.roster
        check_name(name)
        _require(all(name != other.name for other in roster), "enters a name twice")
        _require(public_key(key), "enters a key that is not valid, or that anyone can sign for")
        _require(self.player_with_key(key) is None, "enters a key twice")
        _require(len(roster) < MAX_PLAYERS, "enters too many players")
        self.players.append(Competitor(len(self.players), name, key, entered.phone))

    def _begin_round(self, begun: Round, hashed: bytes) -> None:
        numbers = [number for pair in (*begun.pairs, [begun.bye]) for number in pair]
        players = [self.players[number] for number in numbers if number is not None]
        _require(begun.pairs and len(set(players)) == len(players), "is not a round")
        _require(not self.under_way(), "begins a round within another")
        play_off, all_meet = begun.planned is None, self.all_meet
        _require(play_off or not self.past_its_rounds, "begins a round after the last")
        if begun.bye is not None and not play_off:
            _require(self.format == 1 or not all_meet, "gives a bye where all meet")
            all_meet = False  # under format 1, a latecomer could turn it into a Swiss
        if play_off or not all_meet:
            _require(not any(player.removed for player in players), "pairs a removed player")
        self._all_meet = all_meet
        self.rounds.append(begun)
        for host, guest in begun.pairs:
            seats = {Seat.HOST: self.players[host], Seat.GUEST: self.players[guest]}
            self._pair(hashed, len(self.rounds), play_off, seats)

    def _pair(
        self, hashed: bytes, in_round: int, play_off: bool, players: dict[Seat, Competitor]
    ) -> None:
        number = len(self.pairings)
        pairing_id = digest("pairing-id", hashed, number)
        self.pairings.append(Pairing(number, pairing_id, in_round, play_off, players, self.terms))

    def _decide(self, result: Decided) -> None:
        pairing = self.pairings[result.pairing]
        if earlier := pairing.result:
            ruling = result.basis.is_ruling and result.record == earlier.record
            _require(ruling and not pairing.replayed, "decides a pairing twice")
        _require(_is_a_result(result, self.format), "is not a result")
        pairing.result, pairing.first_result = result, pairing.first_result or result

    def _replay(self, void: Pairing, hashed: bytes) -> None:
        is_void = void.result and void.result.basis is Basis.VOID and not void.replayed
        _require(is_void, "replays a pairing that is not void")
        _require(not any(one.removed for one in void.players.values()), "pairs a removed player")
        void.replayed = True
        self._pair(hashed, void.round, void.play_off, void.players)

    def _conclude(self, champion: Competitor) -> None:
        _require(self.rounds, "ends the tournament before its first round")
        _require(not self.under_way(), "ends the tournament within a round")
        _require(champion in leaders(self), "names a champion who does not lead")
        self.champion, self.has_ended = champion, True


def _is_a_result(result: Decided, log_format: int) -> bool:
    """Whether a result has the winner and the record that its basis calls for."""
    match result.basis:
        case Basis.PLAY | Basis.CONVICTION:
            return result.winner is not None and result.record is not None
        case Basis.AWARD:
            return result.winner is not None
        case Basis.VOID:
            return result.winner is None
        case Basis.TIME:
            return True
        case Basis.AWAY:
            return log_format > 1
        case Basis.WALKOVER:
            return log_format > 1 and result.record is None


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise BadFact(fault)


def read_log(log: bytes) -> tuple[Tournament, str | None]:
    """Return the tournament as far as its log is sound, and what is wrong with the rest."""
    tournament, header = Tournament(), log[:HEADER_SIZE]
    if not log_header(1) <= header <= log_header(LOG_FORMAT):
        later = "it is damaged, or was written by a later release of p2pfleet"
        return tournament, later if is_newer_log(log) else "it is not a tournament's log"
    if len(log) > MAX_LOG:
        return tournament, "it is larger than any log can be"
    try:
        for raw in split_values(log[HEADER_SIZE:]):
            tournament.take(raw)
    except (BadFact, Unsound) as error:
        return tournament, f"entry {len(tournament.entries) + 1} {error}"
    if not tournament.entries:
        return tournament, "it has no entries"
    if header != log_header(tournament.format):
        return tournament, "its header names another format than its entries do"
    return tournament, None


def is_newer_log(log: bytes) -> bool:
    """Whether a log's header names a format that only a later release can read."""
    return log.startswith(LOG_MAGIC) and log[:HEADER_SIZE] > log_header(LOG_FORMAT)


def is_torn_log(sound: Tournament, log: bytes) -> bool:
    """Whether all that follows the sound entries is one interrupted write, which was never sent."""
    tail = log.removeprefix(sound.log)
    return bool(sound.entries) and len(tail) <= _LONGEST_LATER_ENTRY and is_torn(tail)
