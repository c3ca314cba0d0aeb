"""The one state machine that judges a match, entry by entry and both seats alike.

It checks a player's own entry before it is sent and the opponent's as it arrives, rebuilds a match
on resume, and audits a record. It has no clock and no randomness, and holds no secret.
"""

from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from functools import partial

from p2pfleet_protocol.encoding import Malformed
from p2pfleet_protocol.fairplay.bodies import Body, Commit, Offer, ProvedAnswer, Reveal, Shot, Toss
from p2pfleet_protocol.fairplay.chain import OPENING, Chain
from p2pfleet_protocol.fairplay.commitments import (
    Asked,
    Commitments,
    Scope,
    read_claim,
    toss_winner,
)
from p2pfleet_protocol.fairplay.entries import Entry, Unsound
from p2pfleet_protocol.fairplay.violations import Kind, Offence, Violation
from p2pfleet_protocol.game.answers import Answer
from p2pfleet_protocol.game.battle import Battle, Seat
from p2pfleet_protocol.game.errors import IllegalSalvo, SalvoFault
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules
from p2pfleet_protocol.game.squares import Salvo


class Phase(StrEnum):
    """The kind of entry that is owed next."""

    OFFER = "offer"
    ACCEPT = "accept"
    COMMIT = "commit"
    TOSS = "toss"
    SHOT = "shot"
    ANSWER = "answer"
    REVEAL = "reveal"
    OVER = "over"


SlowWork = Callable[[], None]
"""Proves or checks a fleet, which can take seconds. It changes nothing that an `Audit` shows, so it
may run in another thread; the call that it was asked for is then quick.
"""

_SALVO_KINDS = {
    SalvoFault.OFF_GRID: Kind.SHOT_OFF_GRID,
    SalvoFault.REPEATED: Kind.SHOT_REPEATED,
    SalvoFault.WRONG_COUNT: Kind.SHOT_COUNT,
}


class Referee:
    offer: Offer  # from entry 1 on
    rules: Rules  # from entry 1 on

    def __init__(self) -> None:
        self.chain = Chain()
        self.phase = Phase.OFFER
        self.owed: Seat | None = Seat.HOST
        self.commitments: dict[Seat, Commitments] = {}
        self.battle: Battle | None = None  # from the toss on
        self.salvo: Salvo = ()  # fired and not answered
        self.victor: Seat | None = None  # by play or resignation; counts once they are cleared
        self.resigned: Seat | None = None
        self.violation: Violation | None = None
        self._host_toss: Toss | None = None
        self._checked: dict[tuple[Seat, Commit], Commitments | Offence] = {}

    def take(self, raw: bytes, *, trusted: bool = False) -> Entry:
        """Judge the next entry. One that convicts is kept as evidence, and ends the match.

        Raises `Unsound`, changing nothing, for bytes that are not signed and chained. `trusted`
        skips the signature and the proof, of an entry that this program made or has judged before.
        """
        if self.violation:
            raise Unsound("comes after a conviction")
        entry, rival = self.chain.admit(raw, trusted=trusted)
        if len(self.chain) <= OPENING:
            self._open()
            return entry
        body = None
        try:
            self._check_turn(entry, rival)
            body = self._read(entry)
            self._judge(entry, body, trusted)
        except Offence as offence:
            self._convict(entry, body, offence)
        return entry

    def slow_work(self, raw: bytes) -> SlowWork | None:
        """Return any check of a fleet's proof that this entry needs, to be run beforehand."""
        entry = self.chain.upcoming(raw) if self.phase is Phase.COMMIT else None
        with suppress(Offence):
            if entry and entry.seat is self.owed and isinstance(body := self._read(entry), Commit):
                return partial(self._check_fleet, entry.seat, body)
        return None

    def rewound(self, count: int) -> "Referee":
        """Return a new referee that has taken only the first `count` entries."""
        earlier, convicting = Referee(), self.violation and self.violation.entry
        for number, entry in enumerate(self.chain.entries[:count], 1):
            earlier.take(entry.raw, trusted=number != convicting)
        return earlier

    def name(self, seat: Seat) -> str:
        """Return what to call a seat's player, even if both took one name."""
        names = {held: player.name for held, player in self.chain.players.items()}
        if seat not in names:
            return f"the {seat}"
        return f"{names[seat]} ({seat})" if names[seat] == names.get(seat.other) else names[seat]

    def name_and_seat(self, seat: Seat) -> str:
        """Name a player with their seat, for blame. A name can be made to look like the other's."""
        return f"{self.chain.players[seat].name} ({seat})"

    def committed(self, seat: Seat) -> bool:
        return seat in self.commitments

    def scope(self, seat: Seat) -> Scope:
        assert self.chain.match is not None
        return Scope(self.rules, self.chain.match, seat)

    def asked(self, shot: bytes) -> Asked:
        """Return what the seat that owes an answer was asked, by the entry with this hash."""
        assert self.battle
        known = self.battle.knowledge[self.battle.shooter]
        return Asked(shot, len(self.battle.turns) + 1, self.salvo, known)

    def revealed(self, seat: Seat) -> Fleet | None:
        return self.commitments[seat].fleet if seat in self.commitments else None

    def cleared(self, seat: Seat) -> bool:
        """Whether the seat has revealed and all that it said was true."""
        return seat in self.commitments and self.commitments[seat].cleared

    def _open(self) -> None:
        if self.phase is Phase.OFFER:
            offer = self.chain.players[Seat.HOST]
            assert isinstance(offer, Offer)
            self.offer, self.rules = offer, offer.rules.value()
            self._expect(Phase.ACCEPT, Seat.GUEST)
        else:
            self._expect(Phase.COMMIT, Seat.HOST)

    def _check_turn(self, entry: Entry, rival: Entry | None) -> None:
        if rival and rival.seat is entry.seat:  # the chain admits this only in format 1
            number = self.chain.number(rival.hash)
            raise Offence(Kind.TWO_VERSIONS, f"signed two different versions of entry {number}.")
        if rival or entry.seat is not self.owed:
            raise Offence(Kind.OUT_OF_TURN, "signed an entry out of turn.")

    def _read(self, entry: Entry) -> Body:
        try:
            return self.chain.format.read(entry.body)
        except Malformed as error:
            deed = "signed an entry that the protocol does not have."
            raise Offence(Kind.MALFORMED, deed) from error

    def _judge(self, entry: Entry, body: Body, trusted: bool) -> None:
        seat = entry.seat
        match self.phase, body:
            case Phase.COMMIT, Commit():
                self._commit(seat, body, trusted)
            case Phase.TOSS, Toss():
                self._toss(seat, body)
            case Phase.SHOT, Shot():
                self._shot(seat, body)
            case Phase.ANSWER, ProvedAnswer():
                self._answer(entry, body, trusted)
            case Phase.SHOT | Phase.ANSWER | Phase.REVEAL, Reveal():
                self._reveal(seat, body)
            case _:
                deed = f'sent "{body.__struct_config__.tag}" where their {self.phase} was due.'
                raise Offence(Kind.WRONG_ENTRY, deed)

    def _commit(self, seat: Seat, commit: Commit, trusted: bool) -> None:
        if not trusted and (seat, commit) not in self._checked:
            self._check_fleet(seat, commit)
        checked = self._checked.pop((seat, commit), None)
        if isinstance(checked, Offence):
            raise checked
        self.commitments[seat] = checked or self.chain.format.commitments(self.scope(seat), commit)
        self._expect(Phase.COMMIT if seat is Seat.HOST else Phase.TOSS, seat.other)

    def _check_fleet(self, seat: Seat, commit: Commit) -> None:
        commitments = self.chain.format.commitments(self.scope(seat), commit)
        try:
            commitments.check_fleet()
        except Offence as offence:
            self._checked[seat, commit] = offence
        else:
            self._checked[seat, commit] = commitments

    def _toss(self, seat: Seat, toss: Toss) -> None:
        self.commitments[seat].check_toss(toss)
        if self._host_toss is None:
            self._host_toss = toss
            self._expect(Phase.TOSS, Seat.GUEST)
        else:
            self.battle = Battle(self.rules, self.offer.first or toss_winner(self._host_toss, toss))
            self._expect(Phase.SHOT, self.battle.first)

    def _shot(self, seat: Seat, shot: Shot) -> None:
        assert self.battle
        try:
            self.battle.knowledge[seat].check_salvo(shot.squares, self.battle.allowance)
        except IllegalSalvo as error:
            deed, turn = f"fired an illegal shot. {error}", len(self.battle.turns) + 1
            raise Offence(_SALVO_KINDS[error.fault], deed, turn) from error
        self.salvo = shot.squares
        self._expect(Phase.ANSWER, seat.other)

    def _answer(self, entry: Entry, body: ProvedAnswer, trusted: bool) -> None:
        assert self.battle
        asked = self.asked(entry.previous)
        answer = self.commitments[entry.seat].check_answer(asked, body, trusted)
        self.battle.record(self.salvo, answer)
        self.salvo, self.victor = (), self.battle.winner
        if self.victor:
            self._expect(Phase.REVEAL, self.victor)
        else:
            self._expect(Phase.SHOT, self.battle.shooter)

    def _reveal(self, seat: Seat, reveal: Reveal) -> None:
        assert self.battle
        self.commitments[seat].check_reveal(self.battle.turns, reveal)
        if self.phase is not Phase.REVEAL:
            self.resigned, self.victor = seat, seat.other
        if self.cleared(seat.other):
            self._expect(Phase.OVER, None)
        else:
            self._expect(Phase.REVEAL, seat.other)

    def _expect(self, phase: Phase, seat: Seat | None) -> None:
        self.phase, self.owed = phase, seat

    def _convict(self, entry: Entry, body: Body | None, offence: Offence) -> None:
        disputed = self._disputed(entry, body, offence.turn) if offence.turn else (None, (), None)
        self.violation = Violation(
            entry.seat,
            offence.kind,
            len(self.chain),
            f"{self.name_and_seat(entry.seat)} {offence.deed}",
            offence.turn,
            offence.squares,
            *disputed,
        )
        self._expect(Phase.OVER, None)

    def _disputed(
        self, entry: Entry, body: Body | None, number: int
    ) -> tuple[Seat, Salvo, Answer | None]:
        """Return who shot in the turn of an offence, where, and what they were told."""
        assert self.battle
        if isinstance(body, Shot):
            return entry.seat, body.squares, None
        if isinstance(body, ProvedAnswer):
            claim = None
            with suppress(Offence):
                claim = read_claim(self.rules, self.asked(entry.previous), body)
            return entry.seat.other, self.salvo, claim
        turn = self.battle.turns[number - 1]
        return turn.by, turn.salvo, turn.answer
