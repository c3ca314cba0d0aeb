"""How one player did in a finished match, and whether they have ever done better."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from p2pfleet.records.cache import Cache
from p2pfleet.records.history import past_matches, remember, same_opponent
from p2pfleet.records.review import PlayerReview, review_player, review_seat
from p2pfleet.records.summary import Shooting, Summary
from p2pfleet.store.folder import Store
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.battle import Seat

_MOST_AUDITS = 30  # of older records, for which a result may be kept waiting


@dataclass(frozen=True, slots=True)
class Figures:
    shooting: Shooting
    review: PlayerReview | None = None  # None while it is being worked out
    bests: tuple[str, ...] = ()  # a sentence for each personal best

    @classmethod
    def at_once(cls, audit: Audit, seat: Seat) -> "Figures":
        """Those that take no time, to show until `match_figures` has the rest."""
        return cls(Shooting.of(audit.turns, seat))

    @property
    def labelled(self) -> list[tuple[str, str]]:
        """Each figure's name and value."""
        shooting, review = self.shooting, self.review
        if not shooting.shots:
            return [("Shots", "0")]
        return [
            ("Shots", str(shooting.shots)),
            ("Hit rate", f"{shooting.hits / shooting.shots:.0%}"),
            ("Best streak", str(shooting.streak)),
            ("Accuracy", f"{review.accuracy:.0%}" if review else "…"),
            ("Luck", f"{review.luck:+z.1f}" if review else "…"),
        ]


def match_figures(audit: Audit, seat: Seat, record: Path | None = None) -> Figures:
    """Slow: it reviews every shot. `record`, in its data folder, brings the history in."""
    review = review_player(list(review_seat(audit.rules, audit.turns, seat)), seat)
    bests: tuple[str, ...] = ()
    if record and audit.verdict is Verdict.FAIR:
        store = Store(record.parent.parent)
        remember(store, record, audit, {seat: review.accuracy})
        if len(Cache(store).stale()) <= _MOST_AUDITS:  # a best needs the whole history
            bests = tuple(_bests(past_matches(store), audit, seat))
    return Figures(Shooting.of(audit.turns, seat), review, bests)


def _bests(matches: Sequence[Summary], audit: Audit, seat: Seat) -> Iterator[str]:
    """A first match sets no record: there must be an earlier one to beat."""
    assert audit.match
    own = [past for past in matches if past.seat and past.verdict is not Verdict.INVALID]
    now = next((past for past in own if past.match == audit.match.hex()), None)
    if now is None or now.seat is not seat:
        return
    before = [past for past in own if past is not now]
    alike = [p for p in before if p.rules_id == now.rules_id and p.verdict is Verdict.FAIR]
    if now.winner is seat:
        fewest = min((p.shooting.shots for p in alike if p.sank and p.winner is p.seat), default=0)
        if now.sank and now.shooting.shots < fewest:
            yield f"Your quickest win yet: {now.shooting.shots} shots, down from {fewest}."
        decided = [past for past in before if past.winner and same_opponent(past, now)]
        if decided and not any(past.winner is past.seat for past in decided):
            yield f"Your first win against {now.opponent}."
    longest = max((past.shooting.streak for past in alike), default=0)
    if now.shooting.streak > longest > 0:
        yield f"Your longest streak yet: {now.shooting.streak}, up from {longest}."
