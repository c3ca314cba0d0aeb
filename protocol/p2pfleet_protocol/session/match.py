"""One match from one seat. The order is always the same: judge, store, then send or tell."""

from collections.abc import Callable, Iterable

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from p2pfleet_protocol.fairplay.entries import Entry, Unsound
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.referee import Phase, Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.squares import Salvo
from p2pfleet_protocol.session.effects import (
    Append,
    Began,
    DeleteSecrets,
    Effect,
    Incident,
    PlaceFleet,
    Progress,
    Question,
    SaveRecord,
    SaveSecrets,
    Secrets,
    Shoot,
    progress,
)
from p2pfleet_protocol.session.messages import Ready, Signed, Stored, Sync, sending
from p2pfleet_protocol.session.sync import from_entry, lacking, with_second_version


def wrote_the_end(audit: Audit, seat: Seat) -> bool:
    """Whether this seat has a finished match's last entry to deliver."""
    return not audit.violation and audit.entries[-1].seat is seat


class Match:
    """Part of a `Session`, which alone calls its methods. Anyone may read its attributes."""

    def __init__(
        self,
        key: Ed25519PrivateKey,
        referee: Referee,
        secrets: Secrets,
        score: dict[Seat, int],
        emit: Callable[[Effect], None],
    ) -> None:
        self.seat = secrets.seat
        self.audit = Audit(referee)  # replaced if the seat gives way
        self.secrets = secrets
        self.score = score  # of the series, this match included once it is over
        self.fleet = Fleet(secrets.berths) if secrets.berths else None
        self.opponent_ready = self.audit.committed(self.seat.other)
        self.confirmed = False  # it is over, and both seats are known to have all of it
        self.corrected = False  # on this connection, the peer was sent the first of its versions
        self.question: Question | None = None
        self._key, self._emit = key, emit
        self._signer = self._signer_for(referee)
        self._salvo: Salvo | None = None  # chosen, and waiting until the seat may sign
        self._contested: set[bytes] = set()  # our entries, of which the peer holds another version

    @property
    def begun(self) -> bool:
        """False while it is only an offer."""
        return self.audit.match is not None

    @property
    def can_open_its_commitment(self) -> bool:
        return self._signer.can_open_its_commitment()

    def begin(self, resumed: bool) -> None:
        if not resumed:
            self._save_record()
        self._emit(Began(resumed))
        if self.audit.over:
            self._finish()

    def receive(self, raw: bytes) -> None:
        referee = self._signer.referee
        was = referee.phase
        if versions := referee.chain.rival(raw):
            self._on_second_version(*versions)
        elif was is not Phase.OVER:
            try:
                entry = referee.take(raw)
            except Unsound:
                return  # never stored, so that an opponent cannot spoil the record
            if was is Phase.COMMIT and not self.can_open_its_commitment:
                self._signer = self._signer_for(referee)  # an earlier release may have made it
            if was is Phase.ACCEPT:
                self.begin(resumed=False)
            else:
                self._emit(Append(raw))
                self._tell(entry, was)

    def prove(self, fleet: Fleet) -> None:
        if not (self._signer.hidden and self._signer.hidden.fleet == fleet):
            self._signer.place(fleet, self.secrets.secret_for(fleet, self._signer.referee))

    def place(self, fleet: Fleet) -> None:
        self.prove(fleet)
        self.fleet, self.question = fleet, None
        self._save(replace(self.secrets, berths=fleet.berths, offer=None))
        self._emit(Progress.PLACED)
        if self.seat is Seat.GUEST:
            self.restate()

    def shoot(self, salvo: Salvo) -> None:
        assert isinstance(self.question, Shoot)
        self.question.knowledge.check_salvo(salvo, self.question.allowance)
        self._salvo, self.question = salvo, None

    def resign(self) -> None:
        """Takes effect when the seat next owes a shot or an answer."""
        if not (self.secrets.resigning or self.audit.victor or self.audit.over):
            self._save(replace(self.secrets, resigning=True))
            self._emit(Progress.RESIGNING)

    def advance(self) -> None:
        """Sign all that the seat owes and can give now, then ask for what it cannot."""
        referee = self._signer.referee
        while self.fleet:
            was = referee.phase
            if (entry := self._next_entry()) is None:
                break
            self._emit(Append(entry.raw))
            self.send([entry])
            self._tell(entry, was)
        if self.question is None and (question := self._next_question()):
            self.question = question
            self._emit(question)

    def catch_up(self, peer: Sync) -> None:
        """Send what the peer lacks, on a new connection."""
        self.corrected = False
        self.send(lacking(self._signer.referee.chain, peer))

    def send(self, entries: Iterable[Entry]) -> None:
        """A peer that holds one version of our entry never gets the other: format 1 convicts."""
        for entry in entries:
            if entry.hash in self._contested:
                break
            self._emit(sending(Signed(entry.raw)))

    def restate(self) -> None:
        """Say what a new connection may not know."""
        audit = self.audit
        if audit.over:
            self._emit(sending(Stored(audit.entries[-1].hash)))
        elif self.fleet and audit.match and audit.phase is Phase.COMMIT:
            self._emit(sending(Ready(audit.match)))

    def opponent_is_ready(self) -> None:
        if not self.opponent_ready:
            self.opponent_ready = True
            self._emit(Progress.OPPONENT_READY)

    def confirm(self) -> None:
        if not self.confirmed:
            self.confirmed = True
            self._emit(DeleteSecrets())

    def _signer_for(self, referee: Referee) -> Signer:
        signer = Signer(self.seat, self._key, referee)
        if self.fleet:
            signer.place(self.fleet, self.secrets.secret_for(self.fleet, referee))
        return signer

    def _next_entry(self) -> Entry | None:
        signer = self._signer
        if self.secrets.resigning and signer.owes(Phase.SHOT, Phase.ANSWER):
            return signer.resign()
        if body := signer.routine():
            return signer.sign(body)
        return signer.shoot(self._salvo) if self._salvo else None

    def _next_question(self) -> Question | None:
        audit = self.audit
        if self.fleet is None and audit.phase is Phase.COMMIT:
            return PlaceFleet(audit.rules)
        if audit.battle and self._signer.owes(Phase.SHOT):
            return Shoot(audit.battle.knowledge[self.seat], audit.battle.allowance)
        return None

    def _tell(self, entry: Entry, was: Phase) -> None:
        """Tell what a stored entry changed."""
        self._salvo = None
        if isinstance(self.question, Shoot):
            self.question = None
        if self.audit.over:
            self._finish()
        elif was is Phase.COMMIT and entry.seat is not self.seat:
            self.opponent_ready = True
            self._emit(Progress.OPPONENT_READY)
        else:
            for event in progress(self._signer.referee, was):
                self._emit(event)

    def _finish(self) -> None:
        self.question = None
        if not wrote_the_end(self.audit, self.seat):
            self.confirm()
        if winner := self.audit.winner:
            self.score[winner] += 1
        self.restate()
        self._emit(Progress.FINISHED)

    def _on_second_version(self, second: Entry, rival: Entry) -> None:
        if second.seat is not self.seat:
            if not self.corrected:  # it is noise, but they give way once they see the first
                self.corrected = True
                self.send(from_entry(self._signer.referee.chain, rival))
        elif rival.hash not in self._contested and not self._give_way(second):
            self._contested.add(rival.hash)
            self._emit(Incident.PARTED)

    def _give_way(self, second: Entry) -> bool:
        before, secrets = self.audit, self.secrets
        host, guest = (before.players[seat].key for seat in Seat)
        if host == guest or second.hash in secrets.dropped:
            return False  # the opponent could have signed it, or is choosing between the two
        chain = self._signer.referee.chain
        if (referee := with_second_version(self._signer.referee, second)) is None:
            return False
        if not (signer := self._signer_for(referee)).can_open_its_commitment():
            return False
        revealed = before.cleared(self.seat)  # then the fleet may be known, and cannot play on
        dropped = secrets.dropped + b"".join(entry.hash for entry in from_entry(chain, second))
        self.audit, self._signer = Audit(referee), signer
        self._salvo = self.question = None
        self._save(replace(secrets, dropped=dropped, resigning=secrets.resigning or revealed))
        self._save_record()
        self._emit(Began(resumed=True))
        self._emit(Incident.GAVE_WAY_AFTER_REVEAL if revealed else Incident.GAVE_WAY)
        return True

    def _save(self, secrets: Secrets) -> None:
        self.secrets = secrets
        self._emit(SaveSecrets(secrets))

    def _save_record(self) -> None:
        audit = self.audit
        assert audit.match
        self._emit(SaveRecord(audit.match, record_in(audit)))
