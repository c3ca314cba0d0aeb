"""A match as the steps of a replay: what each says, and what the grids show at it.

The replay screen, the plain replay and the report all read this, so they cannot disagree.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from p2pfleet.model.grids import Chart, Picture, chart, shots_at, shots_picture
from p2pfleet.records.findings import verdict_text
from p2pfleet.wording import turn_sentence
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.fairplay.violations import Violation
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import MAX_SHOTS
from p2pfleet_protocol.game.squares import Salvo, Square, square_names


@dataclass(frozen=True, slots=True)
class ReplayStep:
    title: str  # "Start", "Turn 7", "Entry 4" for an offence outside any turn, or "Verdict"
    text: str
    offence: str = ""  # what was false or illegal here, to follow `text`
    turn: Turn | None = None  # only if it was answered, and the answer was taken at the time
    target: Seat | None = None  # whose grid `salvo` fell on
    salvo: Salvo = ()


class Timeline:
    """`steps[0]` is the start, `steps[n]` is turn n, and the last is the verdict.

    Between the last answered turn and the verdict come a shot that got no acceptable answer, and
    an offence that belongs to no turn, if there is either.
    """

    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self.steps = list(_steps(audit))
        self.end = len(self.steps) - 1
        self.offence_at = next((at for at, step in enumerate(self.steps) if step.offence), None)

    def shots_at(self, seat: Seat, at: int) -> Knowledge:
        """The answered shots that have fallen on a seat's grid by that step."""
        return shots_at(self.audit, seat, at if at < len(self.audit.turns) else None)

    def chart(self, seat: Seat, at: int) -> Chart:
        return chart(self.shots_at(seat, at), self.audit.revealed(seat))

    def aimed(self, seat: Seat, at: int) -> Salvo:
        """The squares of a seat's grid that were fired at in that very step."""
        step = self.steps[at]
        return step.salvo if step.target is seat else ()

    def lies(self, seat: Seat, at: int) -> set[Square]:
        """The squares of a seat's grid that it has lied about by that step."""
        violation = self.audit.violation
        if violation and violation.by is seat and at >= (self.offence_at or 0):
            return set(violation.squares)
        return set()

    def charts(self, seat: Seat) -> Iterator[Chart]:
        """The seat's chart at every step, far quicker than asking for each."""
        known, fleet = Knowledge(self.audit.rules), self.audit.revealed(seat)
        marks = chart(known, fleet)
        for step in self.steps:
            if step.turn and step.target is seat:
                known.record(step.turn.salvo, step.turn.answer)
                marks = chart(known, fleet)
            yield marks


def _steps(audit: Audit) -> Iterator[ReplayStep]:
    violation = audit.violation
    deeds = {violation.turn: _deed(violation)} if violation else {}
    yield ReplayStep("Start", "Before the first shot.")
    for turn in audit.turns:
        text = turn_sentence(audit.rules, turn, audit.name(turn.by))
        deed = deeds.pop(turn.number, "")
        yield ReplayStep(f"Turn {turn.number}", text, deed, turn, turn.by.other, turn.salvo)
    number = len(audit.turns) + 1
    if audit.battle and (audit.salvo or number in deeds):
        yield _broken_off(audit, number, audit.battle.shooter, deeds.pop(number, ""))
    if violation and deeds:
        yield ReplayStep(f"Entry {violation.entry}", "", _deed(violation))
    yield ReplayStep("Verdict", verdict_text(audit))


def _broken_off(audit: Audit, number: int, shooter: Seat, deed: str) -> ReplayStep:
    """A turn that is not among the audit's: an illegal shot, a false answer, or none at all."""
    violation = audit.violation
    salvo = violation.salvo if violation and deed else audit.salvo
    target = f"at {square_names(salvo[:MAX_SHOTS])}" if salvo else "no shots"
    more = f" and {len(salvo) - MAX_SHOTS} more" if salvo[MAX_SHOTS:] else ""
    text = f"{audit.name(shooter)} fired {target}{more}."
    if not deed:
        text += " It was never answered." if audit.over else " The record holds no answer."
    on_grid = tuple(filter(audit.rules.contains, salvo))
    return ReplayStep(f"Turn {number}", text, deed, None, shooter.other, on_grid)


def _deed(violation: Violation) -> str:
    """The step's title gives the turn already."""
    return violation.message.removeprefix(f"Turn {violation.turn}: ")


def step_picture(timeline: Timeline, seat: Seat, at: int, fleet: Fleet | None = None) -> Picture:
    """`fleet` stands in where the record has none, as for a player who never had to reveal."""
    audit, last = timeline.audit, timeline.aimed(seat, at)
    turns = at if at < len(audit.turns) else None
    picture = shots_picture(audit, seat, audit.revealed(seat) or fleet, turns)
    caption = picture.caption if last == picture.last else ""
    return replace(picture, last=last, wrong=timeline.lies(seat, at), caption=caption)
