"""The organiser's side of a tournament, with no I/O: messages, rulings and time in, effects out.

Carry each list of effects out in order, and stop if a store fails: nothing is sent or shown before
it is stored.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.encoding import Malformed, decode, encode
from p2pfleet_protocol.fairplay.entries import NO_ENTRY, Unsound, read_entry
from p2pfleet_protocol.fairplay.record import split_entries
from p2pfleet_protocol.fairplay.referee import SlowWork
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import GameError
from p2pfleet_protocol.game.names import check_name
from p2pfleet_protocol.link.hub import SILENCE, HubEvent, LineClosed, LineMessage, LineOpened
from p2pfleet_protocol.session.messages import Message, Signed, Stored, Sync
from p2pfleet_protocol.tournament.log import (
    MAX_PLAYERS,
    Basis,
    Decided,
    Entered,
    Fact,
    Removed,
    Replayed,
    Round,
    is_signed,
    sign_fact,
)
from p2pfleet_protocol.tournament.messages import (
    Admitted,
    Enter,
    FromOrganiser,
    FromPlayer,
    Leave,
    Logged,
    NotAdmitted,
    Objection,
    PairingClosed,
    Relayed,
    entry_form,
)
from p2pfleet_protocol.tournament.relay import ExtendRecord, Moved, Relay
from p2pfleet_protocol.tournament.schedule import next_step
from p2pfleet_protocol.tournament.state import Competitor, Pairing, Tournament

BREAK = 15.0  # seconds between rounds, if any player is a person
RETURN_WAIT = 30.0  # seconds that the next round waits for someone who has only just gone
LAST_WAIT = 180.0  # the same when only one player is left, so that the tournament would end
_SETTLED = 2.0  # seconds without a line after which a player is not merely reconnecting
_SECOND_COPY_WAIT = SILENCE + 2 * _SETTLED  # time enough to find that the first copy has crashed
_MOST_SYNCS = 4  # for one pairing on one line; each can be answered with a whole record


@dataclass(frozen=True, slots=True)
class SaveLinks:
    """Each entrant's link secret, by their key. They are no part of what is shared."""

    links: dict[bytes, bytes]


@dataclass(frozen=True, slots=True)
class ExtendLog:
    entry: bytes
    fact: Fact


@dataclass(frozen=True, slots=True)
class SendOnLine:
    line: int
    message: bytes


OrganiserEffect = SaveLinks | ExtendLog | ExtendRecord | SendOnLine | Moved


class NotAllowed(ValueError):
    """The organiser asked for something that cannot be done now. The message is a sentence."""


@dataclass(slots=True)
class _Visitor:
    """The other end of one line."""

    line: int
    secret: bytes
    entry: Enter | None = None
    player: Competitor | None = None  # once admitted
    waits_until: float | None = None  # to take the place of an entrant with the same key
    synced: int = -1  # the pairing of its latest `sync`
    syncs: Counter[int] = field(default_factory=Counter)


class Organiser:
    """Runs a tournament that has been founded, from wherever its log stands.

    `record` gives a pairing's stored record, if it has one. `admits` says whether players would
    accept an opponent of that name, and names that are `folded` alike are the same. With
    `start_at`, it begins once that many are here.

    `now` must be a clock that stands still while the program does not run. Deadlines are only
    judged by `tick`, which should be given the time up to which all messages have been handled.
    """

    def __init__(
        self,
        key: Ed25519PrivateKey,
        tournament: Tournament,
        links: Mapping[bytes, bytes],
        *,
        record: Callable[[int], bytes | None],
        admits: Callable[[str], bool] = lambda _: True,
        folded: Callable[[str], str] = str.casefold,
        start_at: int | None = None,
    ) -> None:
        self.tournament = tournament
        self.start_at = start_at
        self._key, self._links, self._record = key, dict(links), record
        self._admits, self._folded = admits, folded
        self._effects: list[OrganiserEffect] = []
        self._visitors: dict[int, _Visitor] = {}
        self._present: dict[Competitor, _Visitor] = {}
        self._relays: dict[int, Relay] = {}
        # With nobody connected, the fault may be this machine's, so the tournament's time stops.
        self._time, self._read_at = 0.0, -inf
        self._gone_at = dict.fromkeys(tournament.roster, 0.0)
        self._round_ended_at, self._break_until = 0.0, -inf
        self._open_relays()

    @property
    def present(self) -> list[Competitor]:
        return [player for player in self._present if not player.removed]

    @property
    def expected(self) -> bool:
        """Whether anyone is here, or has so lately lost their link that they may be back."""
        return bool(self.present) or self._time < self._last_gone() + RETURN_WAIT

    def slow_work(self, event: HubEvent) -> SlowWork | None:
        """What may be done in another thread beforehand, so that `handle` is quick."""
        if isinstance(event, LineMessage) and (visitor := self._visitors.get(event.line)):
            relay = self._relays.get(visitor.synced)
            if relay and relay.awaits_commit:
                with suppress(Malformed):
                    return relay.slow_work(decode(event.message, Relayed).message)
        return None

    def handle(self, event: HubEvent, now: float) -> list[OrganiserEffect]:
        """Whatever is malformed or out of place is ignored."""
        self._read_clock(now)
        match event:
            case LineOpened(line, secret):
                self._visitors[line] = _Visitor(line, secret)
            case LineMessage(line, message) if line in self._visitors:
                with suppress(Malformed):
                    self._on_message(self._visitors[line], decode(message, FromPlayer))
            case LineClosed(line) if line in self._visitors:
                self._part(self._visitors.pop(line), self._time)
        return self._taken_effects()

    def tick(self, now: float) -> list[OrganiserEffect]:
        """Decide what is out of time, and begin what is due."""
        self._read_clock(now)
        time = self._time - (self._read_at - now)
        for visitor in list(self._visitors.values()):
            if visitor.waits_until is not None:
                self._consider(visitor)
        for relay in [relay for relay in self._relays.values() if time >= relay.due()]:
            self._decide(relay.result())
        if time >= self._next_step_at():
            self._step()
        return self._taken_effects()

    def start(self) -> list[OrganiserEffect]:
        """This and the rulings raise `NotAllowed`, changing nothing."""
        if self.tournament.rounds:
            raise NotAllowed("The tournament has already begun.")
        if len(self.present) < 2:
            raise NotAllowed("A tournament needs at least two players.")
        self._step()
        return self._taken_effects()

    def remove(self, player: Competitor) -> list[OrganiserEffect]:
        """Their results stand, and whoever they have yet to finish with wins."""
        self._check_running()
        if player.removed:
            raise NotAllowed(f"{player.name} has already been removed.")
        if self.tournament.rounds and len(self.tournament.roster) == 1:
            raise NotAllowed(f"{player.name} is the only player left.")
        for pairing in self.tournament.pairings:
            if pairing.result is None and (seat := pairing.seat_of(player)):
                self._rule(pairing, seat.other)
        self._write(Removed(player.number))
        return self._taken_effects()

    def award(self, pairing: Pairing, winner: Seat | None) -> list[OrganiserEffect]:
        """With no winner, the pairing is void."""
        self._check_open_to_ruling(pairing)
        self._rule(pairing, winner)
        return self._taken_effects()

    def replay(self, pairing: Pairing) -> list[OrganiserEffect]:
        self._check_open_to_ruling(pairing)
        if gone := [player for player in pairing.players.values() if player.removed]:
            raise NotAllowed(f"{gone[0].name} has been removed.")
        self._rule(pairing, None)
        self._write(Replayed(pairing.number))
        return self._taken_effects()

    def _read_clock(self, now: float) -> None:
        if now > self._read_at:
            self._time += now - self._read_at if self._present else 0
            self._read_at = now

    def _taken_effects(self) -> list[OrganiserEffect]:
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def _send(self, visitor: _Visitor, message: FromOrganiser) -> None:
        self._effects.append(SendOnLine(visitor.line, encode(message)))

    def _write(self, fact: Fact) -> None:
        tournament = self.tournament
        entry = sign_fact(self._key, tournament.head, fact)
        tournament.take(entry)
        self._effects.append(ExtendLog(entry, fact))
        message = encode(Logged(len(tournament.entries) - 1, entry))
        self._effects += (SendOnLine(visitor.line, message) for visitor in self._present.values())
        self._open_relays()

    # Entrants

    def _on_message(self, visitor: _Visitor, message: FromPlayer) -> None:
        match message:
            case Enter(name, key, signature) if visitor.entry is None:
                visitor.entry = message
                if is_signed(key, signature, entry_form(visitor.secret, name)):
                    self._consider(visitor)
            case Relayed(number, inner) if visitor.player and number < len(
                self.tournament.pairings
            ):
                pairing = self.tournament.pairings[number]
                if seat := pairing.seat_of(visitor.player):
                    self._on_match_message(visitor, pairing, seat, decode(inner, Message))
            case Leave():
                self._part(visitor, -inf)

    def _consider(self, visitor: _Visitor) -> None:
        entry, players = visitor.entry, self.tournament.players
        assert entry
        player = next((player for player in players if player.key == entry.key), None)
        objection = self._objection(entry, player)
        if player and not objection and self._is_held(player, visitor.secret):
            if visitor.waits_until is None:
                visitor.waits_until = self._read_at + _SECOND_COPY_WAIT
            if self._read_at < visitor.waits_until:
                return
            objection = (
                NotAdmitted(Objection.KEY_TAKEN, player.name) if player in self._present else None
            )
        visitor.waits_until = None
        if objection:
            self._send(visitor, objection)
        else:
            self._admit(visitor, entry, player)

    def _objection(self, entry: Enter, player: Competitor | None) -> NotAdmitted | None:
        if player and player.removed:
            return NotAdmitted(Objection.REMOVED)
        if player:
            same = player.name == entry.name
            return None if same else NotAdmitted(Objection.KEY_TAKEN, player.name)
        roster = self.tournament.roster
        if self.tournament.champion:
            return NotAdmitted(Objection.OVER)
        if len(roster) >= MAX_PLAYERS:
            return NotAdmitted(Objection.FULL)
        try:
            check_name(entry.name)
        except GameError:
            return NotAdmitted(Objection.BAD_NAME)
        for other in roster:
            if self._folded(other.name) == self._folded(entry.name):
                return NotAdmitted(Objection.NAME_TAKEN, other.name)
        return None if self._admits(entry.name) else NotAdmitted(Objection.BAD_NAME)

    def _is_held(self, player: Competitor, secret: bytes) -> bool:
        """Whether another program with this player's key may still be playing."""
        if self._links.get(player.key) == secret:
            return False
        return player in self._present or self._time < self._gone_at[player] + _SETTLED

    def _admit(self, visitor: _Visitor, entry: Enter, player: Competitor | None) -> None:
        tournament = self.tournament
        if self._links.get(entry.key) != visitor.secret:
            self._links[entry.key] = visitor.secret
            self._effects.append(SaveLinks(dict(self._links)))
        if player is None:
            self._write(Entered(entry.name, entry.key))
            player = tournament.players[-1]
        visitor.player, self._present[player] = player, visitor
        self._gone_at[player] = -inf
        known = tournament.hashes.index(entry.head) + 1 if entry.head in tournament.hashes else 0
        for position in range(known, len(tournament.entries)):
            self._send(visitor, Logged(position, tournament.entries[position]))
        self._send(visitor, Admitted())

    def _part(self, visitor: _Visitor, gone_at: float) -> None:
        player, visitor.player, visitor.waits_until = visitor.player, None, None
        if player and self._present.get(player) is visitor:
            del self._present[player]
            self._gone_at[player] = gone_at
            for relay in self._relays.values():
                if seat := relay.pairing.seat_of(player):
                    relay.detach(seat, self._time)

    def _last_gone(self) -> float:
        return max((at for player, at in self._gone_at.items() if not player.removed), default=-inf)

    # Matches

    def _on_match_message(
        self, visitor: _Visitor, pairing: Pairing, seat: Seat, message: Message
    ) -> None:
        if not isinstance(message, Sync):
            if (relay := self._relays.get(pairing.number)) and relay.is_attached(seat):
                relay.receive(seat, message, self._time)
            return
        visitor.synced = pairing.number
        visitor.syncs[pairing.number] += 1
        if visitor.syncs[pairing.number] > _MOST_SYNCS:
            return
        if relay := self._relays.get(pairing.number):
            relay.attach(seat, message, self._time)
        elif pairing.result:
            self._send_the_rest(pairing, seat, message)

    def _open_relays(self) -> None:
        for pairing in self.tournament.under_way():
            if pairing.number not in self._relays:
                record, send = self._record(pairing.number), partial(self._send_to_seat, pairing)
                relay = Relay(pairing, record, self._time, self._effects.append, send)
                self._relays[pairing.number] = relay

    def _send_to_seat(self, pairing: Pairing, seat: Seat, message: Message) -> None:
        self._send(self._present[pairing.players[seat]], Relayed(pairing.number, encode(message)))

    def _send_the_rest(self, pairing: Pairing, seat: Seat, peer: Sync) -> None:
        """To a seat that was away when its match ended. The record is not judged again."""
        entries, head = [], NO_ENTRY
        with suppress(Unsound):
            for raw in split_entries(self._record(pairing.number) or b""):
                head = read_entry(raw).hash
                entries.append(raw)
        self._send_to_seat(pairing, seat, Sync(len(entries), head))
        for raw in entries[peer.count :]:
            self._send_to_seat(pairing, seat, Signed(raw))
        self._close(pairing, seat, head)

    def _close(self, pairing: Pairing, seat: Seat, head: bytes) -> None:
        self._send_to_seat(pairing, seat, Stored(head))
        self._send(self._present[pairing.players[seat]], PairingClosed(pairing.number))

    def _decide(self, result: Decided) -> None:
        self._write(result)
        self._round_ended_at = self._time
        if relay := self._relays.pop(result.pairing, None):
            for seat in filter(relay.is_attached, Seat):
                self._close(relay.pairing, seat, relay.head)

    def _rule(self, pairing: Pairing, winner: Seat | None) -> None:
        basis = Basis.AWARD if winner else Basis.VOID
        if relay := self._relays.get(pairing.number):
            self._decide(relay.ruling(winner, basis))
        else:
            record = pairing.result.record if pairing.result else None
            self._decide(Decided(pairing.number, winner, basis, record))

    def _check_running(self) -> None:
        if self.tournament.champion:
            raise NotAllowed("The tournament is over.")

    def _check_open_to_ruling(self, pairing: Pairing) -> None:
        self._check_running()
        if pairing.replayed:
            raise NotAllowed("That pairing has been replayed, so only its replay counts.")

    # Rounds

    def _next_step_at(self) -> float:
        present = self.present
        if self._relays or self.tournament.champion or not present:
            return inf
        if not self.tournament.rounds:
            return -inf if self.start_at and len(present) >= max(self.start_at, 2) else inf
        returning = min(self._last_gone(), self._round_ended_at)
        returning += RETURN_WAIT if len(present) > 1 else LAST_WAIT
        return max(returning, self._break_until)

    def _step(self) -> None:
        """People get a break before another round, but not before the champion is named."""
        step = next_step(self.tournament, self.present)
        people = any(visitor.entry and visitor.entry.person for visitor in self._present.values())
        rested_at = self._round_ended_at + BREAK
        if people and self.tournament.rounds and isinstance(step, Round) and self._time < rested_at:
            self._break_until = rested_at
        else:
            self._write(step)
