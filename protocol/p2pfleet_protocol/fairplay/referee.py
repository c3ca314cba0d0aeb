"""The one state machine that judges a match, entry by entry and both seats alike.

It checks a player's own entry before it is sent and the opponent's as it arrives, rebuilds a match
on resume, and audits a record. It has no clock and no randomness, and holds no secret.
"""

from enum import StrEnum

from p2pfleet_protocol.encoding import Malformed, decode
from p2pfleet_protocol.fairplay.bodies import Body, Commit, Offer, ProvedAnswer, Reveal, Shot, Toss
from p2pfleet_protocol.fairplay.chain import OPENING, Chain
from p2pfleet_protocol.fairplay.commitments import Scope, toss_winner
from p2pfleet_protocol.fairplay.defence import Defence
from p2pfleet_protocol.fairplay.entries import Entry, Unsound
from p2pfleet_protocol.fairplay.violations import Kind, Offence, Violation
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
        self.defences: dict[Seat, Defence] = {}
        self.battle: Battle | None = None  # from the toss on
        self.salvo: Salvo = ()  # fired and not answered
        self.victor: Seat | None = None  # by play or resignation; counts once they are cleared
        self.resigned: Seat | None = None
        self.violation: Violation | None = None
        self._host_toss: Toss | None = None

    def take(self, raw: bytes) -> Entry:
        """Judge the next entry. One that convicts is kept as evidence, and ends the match.

        Raises `Unsound`, changing nothing, for bytes that are not signed and chained.
        """
        if self.violation:
            raise Unsound("comes after a conviction")
        entry, rival = self.chain.admit(raw)
        try:
            if len(self.chain) <= OPENING:
                self._open()
            else:
                self._check_turn(entry, rival)
                self._judge(entry.seat, _body(entry))
        except Offence as offence:
            self._convict(entry.seat, offence)
        return entry

    def name(self, seat: Seat) -> str:
        """What to call a seat's player, even if both took one name."""
        names = {held: player.name for held, player in self.chain.players.items()}
        if seat not in names:
            return f"the {seat}"
        return f"{names[seat]} ({seat})" if names[seat] == names.get(seat.other) else names[seat]

    def name_and_seat(self, seat: Seat) -> str:
        """For blame, since a name can be made to look like the opponent's."""
        return f"{self.chain.players[seat].name} ({seat})"

    def committed(self, seat: Seat) -> bool:
        return seat in self.defences

    def scope(self, seat: Seat) -> Scope:
        assert self.chain.match is not None
        return Scope(self.rules, self.chain.match, seat)

    def revealed(self, seat: Seat) -> Fleet | None:
        return self.defences[seat].fleet if seat in self.defences else None

    def cleared(self, seat: Seat) -> bool:
        """Whether the seat has revealed and all that it said was true."""
        return seat in self.defences and self.defences[seat].cleared

    def _open(self) -> None:
        if self.phase is Phase.OFFER:
            offer = self.chain.players[Seat.HOST]
            assert isinstance(offer, Offer)
            self.offer, self.rules = offer, offer.rules.value()
            self._expect(Phase.ACCEPT, Seat.GUEST)
        else:
            self._expect(Phase.COMMIT, Seat.HOST)

    def _check_turn(self, entry: Entry, rival: Entry | None) -> None:
        if rival and rival.seat is entry.seat:
            number = self.chain.number(rival.hash)
            raise Offence(Kind.TWO_VERSIONS, f"signed two different versions of entry {number}.")
        if rival or entry.seat is not self.owed:
            raise Offence(Kind.OUT_OF_TURN, "signed an entry out of turn.")

    def _judge(self, seat: Seat, body: Body) -> None:
        match self.phase, body:
            case Phase.COMMIT, Commit():
                self.defences[seat] = Defence(self.scope(seat), body)
                self._expect(Phase.COMMIT if seat is Seat.HOST else Phase.TOSS, seat.other)
            case Phase.TOSS, Toss():
                self._toss(seat, body)
            case Phase.SHOT, Shot():
                self._shot(seat, body)
            case Phase.ANSWER, ProvedAnswer():
                self._answer(seat, body)
            case Phase.SHOT | Phase.ANSWER | Phase.REVEAL, Reveal():
                self._reveal(seat, body)
            case _:
                deed = f'sent "{body.__struct_config__.tag}" where their {self.phase} was due.'
                raise Offence(Kind.WRONG_ENTRY, deed)

    def _toss(self, seat: Seat, toss: Toss) -> None:
        self.defences[seat].check_toss(toss)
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

    def _answer(self, seat: Seat, body: ProvedAnswer) -> None:
        assert self.battle
        answer = self.defences[seat].check_answer(self.battle, self.salvo, body)
        self.battle.record(self.salvo, answer)
        self.salvo, self.victor = (), self.battle.winner
        if self.victor:
            self._expect(Phase.REVEAL, self.victor)
        else:
            self._expect(Phase.SHOT, self.battle.shooter)

    def _reveal(self, seat: Seat, reveal: Reveal) -> None:
        assert self.battle
        self.defences[seat].check_reveal(self.battle.turns, reveal)
        if self.phase is not Phase.REVEAL:
            self.resigned, self.victor = seat, seat.other
        if self.cleared(seat.other):
            self._expect(Phase.OVER, None)
        else:
            self._expect(Phase.REVEAL, seat.other)

    def _expect(self, phase: Phase, seat: Seat | None) -> None:
        self.phase, self.owed = phase, seat

    def _convict(self, seat: Seat, offence: Offence) -> None:
        when = f"Turn {offence.turn}: " if offence.turn else ""
        message = f"{when}{self.name(seat)} {offence.deed}"
        self.violation = Violation(
            seat, offence.kind, len(self.chain), message, offence.turn, offence.squares
        )
        self._expect(Phase.OVER, None)


def _body(entry: Entry) -> Body:
    try:
        body: Body = decode(entry.body, Body)
    except Malformed as error:
        raise Offence(Kind.MALFORMED, "signed an entry that the protocol does not have.") from error
    return body
