"""How the matches of one seat against one opponent begin: the first, and rematches after it."""

from collections.abc import Callable
from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet_protocol.fairplay.entries import Newer, Unsound
from p2pfleet_protocol.fairplay.referee import Referee
from p2pfleet_protocol.fairplay.signer import Signer
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.pairing import Entropy, pairing_tag
from p2pfleet_protocol.session.effects import (
    DeleteSecrets,
    Effect,
    Incident,
    OpenJournal,
    RematchWishes,
    SaveSecrets,
    Secrets,
)
from p2pfleet_protocol.session.match import Match
from p2pfleet_protocol.session.messages import Rematch, sending
from p2pfleet_protocol.session.offers import Terms, offer_fault, rematch_terms, same_player

_RANDOM_BYTES = 32  # of a nonce, and of a match's seed
_NO_WISHES = RematchWishes(False, False)


class BadOffer(Exception):
    """The message completes "the offer was declined: ..."."""


@dataclass(frozen=True, slots=True)
class SeatSetup:
    """What a seat needs from outside to begin a match."""

    name: str
    key: Ed25519PrivateKey
    entropy: Entropy
    date: Callable[[], float]
    taken: Callable[[bytes], bool]
    admits: Callable[[str], bool]


class Series:
    """`terms` is None for a guest, and for a seat that resumes."""

    def __init__(
        self, setup: SeatSetup, terms: Terms | None, emit: Callable[[Effect], None]
    ) -> None:
        self.seat = Seat.HOST if terms else Seat.GUEST
        self.current: Match | None = None  # it may be only an offer
        self.wishes = _NO_WISHES
        self._setup, self._terms, self._emit = setup, terms, emit
        self._finished: Match | None = None  # the match before, while its rematch is only an offer

    @property
    def latest(self) -> Match | None:
        """The last match that has begun."""
        return self.current if self.current and self.current.begun else self._finished

    @property
    def can_go_on(self) -> bool:
        """False for a resumed host whose offer was withdrawn: it has nothing more to offer."""
        return bool(self.current or self._terms or self.seat is Seat.GUEST)

    def resume(self, referee: Referee, secrets: Secrets, score: dict[Seat, int]) -> None:
        self.seat = secrets.seat
        if not (secrets.seed and secrets.berths):
            # Another copy may have played on from here. With its seed, the same fleet would give
            # the same commit and coin, which the opponent has seen opened.
            secrets = secrets.reseeded(self._setup.entropy(_RANDOM_BYTES))
            self._emit(SaveSecrets(secrets))
        self.current = Match(self._setup.key, referee, secrets, score, self._emit)
        if self.current.begun:
            self.current.begin(resumed=True)

    def offer_if_due(self, pairing: bytes) -> None:
        last, terms = self.current, self._terms
        if last:
            terms = rematch_terms(last.audit) if self.wishes.ours and self.wishes.theirs else None
        if self.seat is Seat.GUEST or terms is None:
            return
        referee = Referee()
        offer = Signer(self.seat, self._setup.key, referee).offer(
            terms.rules,
            self._own_name(),
            nonce=self._setup.entropy(_RANDOM_BYTES),
            time=int(self._setup.date()),
            pairing=pairing_tag(pairing),
            first=terms.first,
            previous=last.audit.match if last else None,
            clock=terms.clock,
            watchers=terms.watchers,
        )
        self._open(referee, pairing, offer.raw).send([offer])

    def receive(self, raw: bytes, pairing: bytes) -> None:
        """Raises `BadOffer`, or `Newer` for an offer in a format that this release lacks."""
        current = self.current
        awaits_offer = self.seat is Seat.GUEST and (current is None or self.wishes.ours)
        if awaits_offer and self._accept(raw, pairing):
            return
        if current and (current.begun or self._may_begin(current, raw)):
            current.receive(raw)

    def withdraw_offer(self) -> bool:
        """The guest has gone without accepting. False if no offer was open."""
        if self.current is None or self.current.begun:
            return False
        self._emit(DeleteSecrets())
        self.current, self._finished = self._finished, None
        return True

    def wish(self, wishes: RematchWishes) -> None:
        """Who wants a rematch now."""
        if wishes != self.wishes and self.current and rematch_terms(self.current.audit):
            newly_ours, self.wishes = wishes.ours and not self.wishes.ours, wishes
            self._emit(wishes)
            if newly_ours:
                self.restate()

    def restate(self) -> None:
        """Say what a new connection may not know."""
        if self.current:
            self.current.restate()
            if self.wishes.ours and (match := self.current.audit.match):
                self._emit(sending(Rematch(match)))

    def _may_begin(self, offered: Match, accept: bytes) -> bool:
        """A guest chooses its name, its key and, by its nonce, the start of the match id."""
        trial = Referee()
        try:
            for raw in (offered.audit.entries[0].raw, accept):
                trial.take(raw)
        except Unsound:
            return False
        if self._finished and not same_player(Seat.GUEST, Audit(trial), self._finished.audit):
            return False
        if not self._setup.admits(trial.chain.players[Seat.GUEST].name):
            self._emit(Incident.NAME_REFUSED)
            return False
        return not self._setup.taken(trial.chain.head)

    def _accept(self, raw: bytes, pairing: bytes) -> bool:
        """False for a stray entry of the match that has ended."""
        referee, last = Referee(), self.current
        try:
            referee.take(raw)
        except Newer:
            raise
        except Unsound as error:
            if last:
                return False
            raise BadOffer(f"it {error}.") from error
        if fault := offer_fault(Audit(referee), pairing, last.audit if last else None):
            raise BadOffer(fault)
        if not self._setup.admits(name := referee.offer.name):
            raise BadOffer(f"no player may be called {name}.")
        signer = Signer(self.seat, self._setup.key, referee)
        accept = signer.accept(self._own_name(), self._setup.entropy(_RANDOM_BYTES))
        match = self._open(referee, pairing, None)
        match.begin(resumed=False)
        match.send([accept])
        return True

    def _open(self, referee: Referee, pairing: bytes, offer: bytes | None) -> Match:
        score = dict.fromkeys(Seat, 0)
        if last := self.current:
            last.confirm()  # agreeing to a rematch says that they have all of it
            score.update(last.score)
        secrets = Secrets(self.seat, pairing, offer=offer, seed=self._setup.entropy(_RANDOM_BYTES))
        self._emit(OpenJournal(referee.chain.head, self.seat))
        self._emit(SaveSecrets(secrets))
        self._finished, self.wishes = last, _NO_WISHES
        self.current = Match(self._setup.key, referee, secrets, score, self._emit)
        return self.current

    def _own_name(self) -> str:
        """A series keeps the name that it began under."""
        return self.current.audit.players[self.seat].name if self.current else self._setup.name
