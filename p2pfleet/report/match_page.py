"""The report of one match."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from p2pfleet.analysis.review import PlayerReview, ShotReview, review_player
from p2pfleet.present.charts import Mark, chart, lies, shots_at
from p2pfleet.present.findings import checks, standing, summary
from p2pfleet.present.sentences import date_text, describe_rules, rules_label, turn_sentence
from p2pfleet.report.rendering import render
from p2pfleet_protocol.fairplay.keys import fingerprint
from p2pfleet_protocol.fairplay.record import record_of
from p2pfleet_protocol.fairplay.verdict import Audit, Status
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Berth
from p2pfleet_protocol.game.squares import Square

_SHAPES = {Mark.MISS: "miss", Mark.HIT: "hit", Mark.SUNK: "hit", Mark.UNTOLD: "untold"}


@dataclass(frozen=True, slots=True)
class _Side:
    """One player: their grid with the shots that fell on it, and their own shooting."""

    seat: Seat
    name: str
    fingerprint: str
    status: Status
    standing: str
    ships: list[tuple[str, Berth, int | None]]  # each with the turn on which it sank
    shots: list[tuple[Square, int, str]]  # each with its turn and its shape
    lies: set[Square]
    review: PlayerReview
    race: list[tuple[int, int, float]]  # after each own turn: its number, hits, expected hits


def _side(audit: Audit, reviews: Sequence[ShotReview], seat: Seat) -> _Side:
    fleet = audit.revealed(seat)
    marks = chart(shots_at(audit, seat), fleet)
    turn_of = {square: turn.number for turn in audit.answers(seat) for square in turn.salvo}
    ships = [
        (ship.name, berth, max(map(turn_of.__getitem__, berth)) if sunk else None)
        for ship, berth in zip(audit.rules.ships, fleet.berths if fleet else (), strict=False)
        for sunk in [marks[berth[0]] is Mark.SUNK]
    ]
    race = [(0, 0, 0.0)]
    for review in reviews:
        if (turn := review.turn).by is seat:
            race.append(
                (turn.number, race[-1][1] + turn.answer.hits, race[-1][2] + review.expected)
            )
    return _Side(
        seat,
        audit.name(seat),
        fingerprint(audit.players[seat].key),
        audit.status(seat),
        standing(audit, seat),
        ships,
        [(square, number, _SHAPES[marks[square]]) for square, number in turn_of.items()],
        lies(audit, seat),
        review_player(reviews, seat),
        race,
    )


def match_page(audit: Audit, reviews: Sequence[ShotReview], record: bytes = b"") -> str:
    """The page carries the record, so that its reader need not take the page's word."""
    assert audit.match
    lie = audit.violations[0].turn if audit.violations else None
    return render(
        "match.html",
        verdict=audit.verdict,
        summary=summary(audit),
        checks=checks(audit),
        rules=audit.rules,
        label=rules_label(audit.rules),
        how=" ".join(describe_rules(audit.rules)),
        date=date_text(audit.offer.time),
        match=audit.match.hex(),
        sides=[_side(audit, reviews, seat) for seat in Seat],
        turns=[
            (review, turn_sentence(audit.rules, review.turn, audit.name(review.turn.by)))
            for review in reviews
        ],
        lie=lie and min(lie, len(reviews)),
        record=b64encode(record or record_of(entry.raw for entry in audit.entries)).decode(),
    )
