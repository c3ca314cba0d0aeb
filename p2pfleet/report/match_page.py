"""The report of one match."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from p2pfleet.model.grids import MEANINGS, Chart, Mark
from p2pfleet.model.timeline import Timeline
from p2pfleet.records.coach import PAR_KEY, MatchReview, PlayerReview
from p2pfleet.records.commitments import ABOUT_COMMITMENTS, commitments
from p2pfleet.records.findings import agreement, checks, honesty_text, verdict_text
from p2pfleet.report.pages import render
from p2pfleet.store.records import short_id
from p2pfleet.wording import date_text, describe_rules, rules_label
from p2pfleet_protocol.fairplay.entries import fingerprint
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit, Status
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.fleet import Berth
from p2pfleet_protocol.game.rules import Ship
from p2pfleet_protocol.game.squares import Square

_KEY = {
    **{mark.name.lower(): meaning for mark, meaning in MEANINGS.items() if mark is not Mark.SHIP},
    "aimed": "this turn's shot",
    "lie": "a false answer",
}


@dataclass(slots=True)
class _Shape:
    """What is drawn on a square from one step of the timeline, until another if it gives way."""

    name: str  # in `_KEY`
    square: Square
    start: int
    stop: int | None = None


@dataclass(frozen=True, slots=True)
class _Side:
    """One player: their grid with the shots that fell on it, and their own shooting."""

    seat: Seat
    name: str
    fingerprint: str
    status: Status
    standing: str
    ships: list[tuple[Ship, Berth, int | None]]  # each with the step at which it sank
    shapes: list[_Shape]
    review: PlayerReview
    race: list[tuple[int, int]]  # after each own turn: its number, and the hits so far


def _shapes(timeline: Timeline, seat: Seat) -> list[_Shape]:
    shapes: list[_Shape] = []
    showing: dict[Square, _Shape] = {}
    before: Chart = {}
    for at, marks in enumerate(timeline.charts(seat)):
        for square in sorted({square for square, _ in marks.items() ^ before.items()}):
            if old := showing.pop(square, None):
                old.stop = at
            if (mark := marks.get(square, Mark.WATER)) not in (Mark.WATER, Mark.SHIP):
                showing[square] = _Shape(mark.name.lower(), square, at)
                shapes.append(showing[square])
        shapes += [_Shape("aimed", square, at, at + 1) for square in timeline.aimed(seat, at)]
        before = marks
    steps = [(at, step) for at, step in enumerate(timeline.steps) if step.target is seat]
    return shapes + [_Shape("lie", square, at) for at, step in steps for square in step.lies]


def _side(timeline: Timeline, review: PlayerReview, seat: Seat) -> _Side:
    audit, shapes = timeline.audit, _shapes(timeline, seat)
    sank = {shape.square: shape.start for shape in shapes if shape.name == "sunk"}
    fleet = audit.revealed(seat)
    ships = [
        (ship, berth, sank.get(berth[0]))
        for ship, berth in zip(audit.rules.ships, fleet.berths if fleet else (), strict=False)
    ]
    race = [(0, 0)]
    for turn in audit.answers(seat.other):
        race.append((turn.number, race[-1][1] + turn.answer.hits))
    return _Side(
        seat,
        audit.name(seat),
        fingerprint(audit.players[seat].key),
        audit.status(seat),
        honesty_text(audit, seat),
        ships,
        shapes,
        review,
        race,
    )


def match_page(audit: Audit, review: MatchReview, records: Sequence[bytes] = ()) -> str:
    """Return the report's HTML. It carries the record, so nobody need take the page's word.

    Give the `records` if the audited one may be damaged, or others part from it. It comes first.
    """
    assert audit.match
    timeline = Timeline(audit)
    sides = [_side(timeline, review.players[seat], seat) for seat in Seat]
    shapes = [shape for side in sides for shape in side.shapes]
    ever, at_the_end = {s.name for s in shapes}, {s.name for s in shapes if s.stop is None}
    return render(
        "match.html",
        verdict=audit.verdict,
        summary=verdict_text(audit),
        checks=checks(audit),
        about_commitments=" ".join(ABOUT_COMMITMENTS),
        commitments=commitments(audit),
        rules=audit.rules,
        lengths=sorted({ship.length for ship in audit.rules.ships}),
        label=rules_label(audit.rules),
        how=" ".join(describe_rules(audit.rules)),
        date=date_text(audit.offer.time),
        match=audit.match.hex(),
        sides=sides,
        key=[(name, words, name in at_the_end) for name, words in _KEY.items() if name in ever],
        timeline=timeline,
        reviews=review.turns,
        par_key=PAR_KEY,
        records=[b64encode(record).decode() for record in records or [record_in(audit)]],
        parting=agreement(audit) if audit.parts_at else None,
        short_id=short_id(audit.match),
    )
