"""A tournament as its log describes it, and whether the records bear the log out.

The organiser, each player and whoever reads the files later all build it with `Tournament.take`.
"""

from dataclasses import dataclass, field

from p2pfleet_protocol.encoding import digest
from p2pfleet_protocol.fairplay.bodies import FORMAT_VERSION, Accept, Offer, RulesFields
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound
from p2pfleet_protocol.fairplay.record import audit, is_torn, split_values
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.link.packets import GAME_ID_SIZE
from p2pfleet_protocol.link.pairing import pairing_tag
from p2pfleet_protocol.session.offers import Terms, check_terms
from p2pfleet_protocol.tournament.log import (
    LOG_HEADER,
    LOG_MAGIC,
    MAX_LOG,
    MAX_PLAYERS,
    BadFact,
    Basis,
    Concluded,
    Decided,
    Entered,
    Fact,
    Founded,
    Removed,
    Replayed,
    Round,
    read_fact,
    record_digest,
)

_LONGEST_LATER_ENTRY = 320  # bytes; only the first, which has the rules, can be longer


@dataclass(eq=False, slots=True)
class Competitor:
    number: int
    name: str
    key: bytes
    removed: bool = False


@dataclass(eq=False, slots=True)
class Pairing:
    number: int
    id: bytes  # stands in for the pairing secret, and so ties the match's offer to the log
    round: int  # from 1
    play_off: bool
    players: dict[Seat, Competitor]
    terms: Terms
    result: Decided | None = None  # the latest
    replayed: bool = False

    @property
    def winner(self) -> Competitor | None:
        return self.players[self.result.winner] if self.result and self.result.winner else None

    def seat_of(self, player: Competitor) -> Seat | None:
        return next((seat for seat, one in self.players.items() if one is player), None)

    def admits(self, opening: Offer | Accept) -> bool:
        """Whether a match that opens so is this pairing's."""
        player = self.players[Seat.HOST if isinstance(opening, Offer) else Seat.GUEST]
        if (opening.name, opening.key) != (player.name, player.key):
            return False
        return isinstance(opening, Accept) or (
            (opening.version, opening.pairing) == (FORMAT_VERSION, pairing_tag(self.id))
            and (opening.rules, opening.clock)
            == (RulesFields.of(self.terms.rules), self.terms.clock)
            and (opening.first, opening.previous, opening.watchers) == (None, None, False)
        )


@dataclass(eq=False, slots=True)
class Tournament:
    """Empty until it has taken its first entry."""

    entries: list[bytes] = field(default_factory=list)
    hashes: list[bytes] = field(default_factory=list)
    players: list[Competitor] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    pairings: list[Pairing] = field(default_factory=list)
    champion: Competitor | None = None
    founded: Founded = field(init=False)
    terms: Terms = field(init=False)

    @property
    def id(self) -> bytes:
        """What it is listed under on the network."""
        return self.hashes[0][:GAME_ID_SIZE]

    @property
    def head(self) -> bytes:
        return self.hashes[-1] if self.hashes else NO_ENTRY

    @property
    def log_size(self) -> int:
        return len(LOG_HEADER) + sum(map(len, self.entries))

    @property
    def roster(self) -> list[Competitor]:
        return [player for player in self.players if not player.removed]

    @property
    def played_rounds(self) -> int:
        """Those that have begun, without the play-off."""
        return sum(each.planned is not None for each in self.rounds)

    @property
    def planned_rounds(self) -> int:
        planned = [each.planned for each in self.rounds if each.planned]
        over = self.champion or len(planned) < len(self.rounds)
        return len(planned) if over or not planned else planned[-1]

    def pairing_with_id(self, pairing_id: bytes) -> Pairing | None:
        return next((pairing for pairing in self.pairings if pairing.id == pairing_id), None)

    def under_way(self) -> list[Pairing]:
        """The undecided pairings, but for a replay whose players have another to finish first."""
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
        fact, hashed = read_fact(raw, self.head, self.founded.key if self.entries else None)
        _require(self.champion is None, "follows the end")
        try:
            self._apply(fact, hashed)
        except IndexError as error:
            raise BadFact("names a player or pairing that does not exist") from error
        except GameError as error:
            raise BadFact(f"is not legal. {error}".removesuffix(".")) from error
        self.entries.append(raw)
        self.hashes.append(hashed)
        return fact

    def _apply(self, fact: Fact, hashed: bytes) -> None:
        match fact:
            case Founded():
                check_name(fact.name)
                check_terms(terms := Terms(fact.rules.value(), clock=fact.clock))
                self.founded, self.terms = fact, terms
            case Entered(name, key):
                check_name(name)
                _require(all(key != other.key for other in self.players), "enters a key twice")
                _require(len(self.roster) < MAX_PLAYERS, "enters too many players")
                self.players.append(Competitor(len(self.players), name, key))
            case Removed(player):
                self.players[player].removed = True
            case Round():
                self._begin_round(fact, hashed)
            case Decided():
                self._decide(fact)
            case Replayed(number):
                void = self.pairings[number]
                is_void = void.result and void.result.basis is Basis.VOID and not void.replayed
                _require(is_void, "replays a pairing that is not void")
                void.replayed = True
                self._pair(hashed, void.round, void.play_off, void.players)
            case Concluded(champion):
                _require(not self.under_way(), "ends the tournament within a round")
                self.champion = self.players[champion]

    def _begin_round(self, begun: Round, hashed: bytes) -> None:
        numbers = [number for pair in (*begun.pairs, [begun.bye]) for number in pair]
        players = [self.players[number] for number in numbers if number is not None]
        _require(begun.pairs and len(set(players)) == len(players), "is not a round")
        _require(not self.under_way(), "begins a round within another")
        self.rounds.append(begun)
        for host, guest in begun.pairs:
            seats = {Seat.HOST: self.players[host], Seat.GUEST: self.players[guest]}
            self._pair(hashed, len(self.rounds), begun.planned is None, seats)

    def _pair(
        self, hashed: bytes, in_round: int, play_off: bool, players: dict[Seat, Competitor]
    ) -> None:
        number = len(self.pairings)
        pairing_id = digest("pairing-id", hashed, number)
        self.pairings.append(Pairing(number, pairing_id, in_round, play_off, players, self.terms))

    def _decide(self, result: Decided) -> None:
        pairing, basis = self.pairings[result.pairing], result.basis
        if earlier := pairing.result:
            ruling = basis in (Basis.AWARD, Basis.VOID) and result.record == earlier.record
            _require(ruling and not pairing.replayed, "decides a pairing twice")
        has_winner = result.winner is not None
        fits = basis is Basis.TIME or has_winner is (basis is not Basis.VOID)
        _require(fits and (result.record or not basis.proved), "is not a result")
        pairing.result = result


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise BadFact(fault)


def read_log(log: bytes) -> tuple[Tournament, str | None]:
    """The tournament as far as its log is sound, and what is wrong with the rest, if anything."""
    tournament = Tournament()
    if not log.startswith(LOG_HEADER):
        newer = log.startswith(LOG_MAGIC) and log[: len(LOG_HEADER)] > LOG_HEADER
        later = "it is damaged, or was written by a later release of p2pfleet"
        return tournament, later if newer else "it is not a tournament's log"
    if len(log) > MAX_LOG:
        return tournament, "it is larger than any log can be"
    try:
        for raw in split_values(log[len(LOG_HEADER) :]):
            tournament.take(raw)
    except (BadFact, Unsound) as error:
        return tournament, f"entry {len(tournament.entries) + 1} {error}"
    return tournament, None if tournament.entries else "it has no entries"


def is_torn_log(sound: Tournament, log: bytes) -> bool:
    """Whether all that follows the sound entries is one interrupted write, which was never sent."""
    tail = log[sound.log_size :]
    return bool(sound.entries) and len(tail) <= _LONGEST_LATER_ENTRY and is_torn(tail)


def record_fault(pairing: Pairing, record: bytes | None) -> str | None:
    """Why that is not the record of this pairing as the log has it, if it is not."""
    result = pairing.result
    if record is None:
        return "it is missing" if result and result.record else None
    if result and record_digest(record) != result.record:
        return "it is not the record that the organiser signed for"
    audited = audit(record)
    if audited.damage:
        return "it does not verify"
    if not all(map(pairing.admits, audited.players.values())):
        return "it is not the match of its pairing"
    if result and result.basis.proved:
        convicted = result.basis is Basis.CONVICTION
        if (audited.winner, bool(audited.violation)) != (result.winner, convicted):
            return "it does not bear out the result in the log"
    return None
