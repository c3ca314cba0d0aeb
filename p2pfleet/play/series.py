"""How matches begin: the offer, the guest's check of it, and rematches that follow on."""

from collections.abc import Callable
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.play.context import Machine, Side, Terms
from p2pfleet.play.events import RematchWishes
from p2pfleet.play.match import Match
from p2pfleet.play.table import Table
from p2pfleet.store.journal import Journal, Secrets
from p2pfleet.store.records import SUFFIX, read_record, stem_of
from p2pfleet.store.settings import LevelName
from p2pfleet_protocol.fairplay.commitments import SECRET_SIZE
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.errors import IllegalRules
from p2pfleet_protocol.game.placing import find_fleet
from p2pfleet_protocol.link.packets import Address
from p2pfleet_protocol.link.pairing import pairing_tag
from p2pfleet_protocol.session.messages import Message, Rematch, Signed

_NONCE_SIZE = 32


class Declined(Failure):
    def __init__(self, reason: str) -> None:
        super().__init__(f"The host's offer was declined: {reason}", "Ask them to host again.")


class Series:
    """The matches of one seat against one opponent. `terms` is None for a guest."""

    def __init__(
        self, machine: Machine, side: Side, terms: Terms | None, level: LevelName | None = None
    ) -> None:
        self.match: Match | None = None
        self.send: Callable[[Message], None] = lambda _: None
        self._machine, self._side, self._terms, self._level = machine, side, terms, level
        self._seat = Seat.HOST if terms else Seat.GUEST
        self._last: Match | None = None  # the finished match, while a rematch is only offered
        self._wishes = RematchWishes(False, False)

    @property
    def latest(self) -> Match | None:
        """The last match that has begun."""
        return self.match if self.match and self.match.begun else self._last

    def resume(self, journal: Journal, secrets: Secrets, referee: Referee) -> None:
        self._seat, self._level = secrets.seat, secrets.level
        self._sit(referee, journal, secrets, _score_before(journal.record.parent, referee, secrets))

    def offer_if_due(self, pairing: bytes, address: Address | None) -> None:
        if self._seat is Seat.GUEST:
            return
        agreed = self._wishes.ours and self._wishes.theirs
        if terms := self._terms if self.match is None else agreed and self._rematch_terms():
            referee = Referee()
            offer = self._signer(referee).offer(
                terms.rules,
                self._own_name(),
                nonce=self._machine.entropy(_NONCE_SIZE),
                time=int(self._machine.date()),
                pairing=pairing_tag(pairing),
                first=terms.first,
                previous=terms.previous,
            )
            self._open(referee, pairing, address, offer.raw)
            self.send(Signed(offer.raw))

    def receive(self, raw: bytes, pairing: bytes, address: Address | None) -> None:
        if self.match and not self.match.over:
            if self.match.begun or self._may_begin(self.match.referee, raw):
                self.match.receive(raw)
        elif self._seat is Seat.GUEST and (self.match is None or self._wishes.ours):
            self._accept(raw, pairing, address)

    def withdraw_offer(self) -> bool:
        """The guest has gone without accepting. False if no offer was open."""
        if self.match is None or self.match.begun:
            return False
        self.match.journal.forget()
        self.match.close()
        self.match, self._last = self._last, None
        if self.match is None and self._terms is None:
            raise Failure("The guest left without accepting this match.", "Host a new one.")
        return True

    def wish(self, *, ours: bool | None = None, theirs: bool | None = None) -> None:
        """Ask for a rematch, or hear that they do or no longer do."""
        wishes = RematchWishes(
            self._wishes.ours if ours is None else ours,
            self._wishes.theirs if theirs is None else theirs,
        )
        if wishes != self._wishes and self._rematch_terms():
            self._wishes = wishes
            self._side.view.show(wishes)
            if ours:
                self.restate()

    def restate(self) -> None:
        """Say what a new connection may not know."""
        if self.match:
            self.match.restate()
        if self._wishes.ours and self.match and self.match.referee.chain.match:
            self.send(Rematch(self.match.referee.chain.match))

    def _rematch_terms(self) -> Terms | None:
        """Only after a fair match. Its loser starts."""
        if self.match is None or (found := Audit(self.match.referee)).verdict is not Verdict.FAIR:
            return None
        assert found.winner
        return Terms(found.referee.rules, found.winner.other, found.referee.chain.match)

    def _may_begin(self, offered: Referee, accept: bytes) -> bool:
        """A guest chooses its key and, by its nonce, the start of the match id."""
        trial = Referee()
        try:
            for raw in (offered.chain.entries[0].raw, accept):
                trial.take(raw)
        except Unsound:
            return False
        before = self._last.referee if self._last else trial
        same_key = before.chain.players[Seat.GUEST].key == trial.chain.players[Seat.GUEST].key
        record = self._machine.store.records / (stem_of(trial.chain.head, self._seat) + SUFFIX)
        return same_key and not record.exists()

    def _accept(self, raw: bytes, pairing: bytes, address: Address | None) -> None:
        referee = Referee()
        try:
            referee.take(raw)
        except Unsound as error:
            if self.match:
                return  # a stray entry of the match that has ended
            raise Declined(f"it {error}.") from error
        self._check_offer(referee, pairing)
        accept = self._signer(referee).accept(self._own_name(), self._machine.entropy(_NONCE_SIZE))
        self._open(referee, pairing, address, None).begin()
        self.send(Signed(accept.raw))

    def _check_offer(self, referee: Referee, pairing: bytes) -> None:
        offer, agreed = referee.offer, self._rematch_terms()
        if offer.pairing != pairing_tag(pairing):
            raise Declined("it was made for another guest.")
        if offer.previous != (agreed.previous if agreed else None):
            raise Declined("it claims to follow a match that was not just played.")
        if agreed and (offer.first, referee.rules) != (agreed.first, agreed.rules):
            raise Declined("a rematch keeps the rules, and the loser starts.")
        if self.match and offer.key != self.match.referee.offer.key:
            raise Declined("a rematch must be offered under the same key.")
        try:
            find_fleet(referee.rules)
        except IllegalRules as error:
            raise Declined(f"its rules cannot be played. {error}") from error

    def _open(
        self, referee: Referee, pairing: bytes, address: Address | None, offer: bytes | None
    ) -> Match:
        score = dict(self.match.table.score) if self.match else dict.fromkeys(Seat, 0)
        if self.match:
            self.match.confirm()  # agreeing to a rematch says that they have all of it
            self.match.close()
        self._last, self._wishes = self.match, RematchWishes(False, False)
        salts = self._machine.entropy(SECRET_SIZE)
        secrets = Secrets(1, self._seat, pairing, salts, self._level, address, offer)
        journal = self._machine.store.journal(stem_of(referee.chain.head, self._seat))
        match = self._sit(referee, journal, secrets, score)
        journal.save(secrets)
        return match

    def _sit(
        self, referee: Referee, journal: Journal, secrets: Secrets, score: dict[Seat, int]
    ) -> Match:
        table = Table(self._seat, referee, self._level is not None, score)
        self.match = Match(
            self._machine, self._side, table, journal, secrets, lambda message: self.send(message)
        )
        return self.match

    def _signer(self, referee: Referee) -> Signer:
        return Signer(self._seat, self._machine.store.identity(), referee)

    def _own_name(self) -> str:
        """A resumed series keeps the name that it began under."""
        return self.match.referee.chain.players[self._seat].name if self.match else self._side.name


def _score_before(records: Path, referee: Referee, secrets: Secrets) -> dict[Seat, int]:
    """Follow the chain of rematches back through their records."""
    score, previous = dict.fromkeys(Seat, 0), referee.offer.previous
    while previous and (path := records / (stem_of(previous, secrets.seat) + SUFFIX)).exists():
        found = audit(read_record(path))
        if found.referee.chain.match != previous:
            break
        if found.winner:
            score[found.winner] += 1
        previous = found.referee.offer.previous
    return score
