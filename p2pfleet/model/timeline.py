"""A match as the steps of a replay: what each says, and what the grids show at it.

The replay screen, the plain replay and the report all read this, so they cannot disagree.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from p2pfleet.model.grids import Chart, Picture, chart, shots_at, shots_picture
from p2pfleet.records.findings import players_verdict_text
from p2pfleet.wording import answer_text, turn_noun, turn_sentence
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.fairplay.violations import Kind, Violation
from p2pfleet_protocol.game.answers import true_answer
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.knowledge import Knowledge
from p2pfleet_protocol.game.rules import MAX_SHOTS
from p2pfleet_protocol.game.squares import Salvo, Square, square_names

# The title and text of the step for an offence that belongs to no turn.
_REVEAL = (
    "The reveal",
    "At the end each player shows their fleet. It must be legal, and the one that they sealed "
    "before the first shot.",
)
_OUTSIDE_TURNS = {
    Kind.MOVED_FLEET: _REVEAL,
    Kind.ILLEGAL_FLEET: _REVEAL,
    Kind.FALSE_COMMITMENT: _REVEAL,
    Kind.FALSE_COIN: ("The toss", "Each player seals a coin, then shows it, to decide who starts."),
}
_FLEET_PROOF = "Placing", "Each player seals their fleet, and proves that it is legal."
_ANY_OTHER = "The offence", "A player's program signed something that the rules do not allow."


@dataclass(frozen=True, slots=True)
class ReplayStep:
    title: str  # such as "Start", "Shot 4", "The reveal" or "Verdict"
    text: str
    offence: str = ""  # what was false or illegal here, to follow `text`
    turn: Turn | None = None  # only if it was answered, and the answer was taken at the time
    target: Seat | None = None  # whose grid `salvo` fell on
    salvo: Salvo = ()
    total: int = 0  # of the turns that `title` counts among
    lies: Salvo = ()  # where the answer was false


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

    def aimed(self, seat: Seat, at: int) -> Salvo:
        """The squares of a seat's grid that were fired at in that very step."""
        step = self.steps[at]
        return step.salvo if step.target is seat else ()

    def lies(self, seat: Seat, at: int) -> set[Square]:
        """The squares of a seat's grid that it has lied about by that step."""
        return {s for step in self.steps[: at + 1] if step.target is seat for s in step.lies}

    def charts(self, seat: Seat) -> Iterator[Chart]:
        """Yield the marks on that seat's grid, once for each step of the replay."""
        known, fleet = Knowledge(self.audit.rules), self.audit.revealed(seat)
        marks = chart(known, fleet)
        for step in self.steps:
            if step.turn and step.target is seat:
                known.record(step.turn.salvo, step.turn.answer)
                marks = chart(known, fleet)
            yield marks


def _steps(audit: Audit) -> Iterator[ReplayStep]:
    offences = {violation.turn: violation for violation in reversed(audit.violations)}
    yield ReplayStep("Start", "Before the first shot.")
    shot: dict[Seat, set[Square]] = {seat: set() for seat in Seat}
    counts, totals = Counter[Seat](), Counter(turn.by for turn in audit.turns)
    for turn in audit.turns:
        counts[turn.by] += 1
        text = turn_sentence(audit.rules, turn, audit.name(turn.by))
        title, total = _title(audit, turn.number, counts[turn.by]), totals[turn.by]
        step = ReplayStep(title, text, "", turn, turn.by.other, turn.salvo)
        if violation := offences.pop(turn.number, None):
            step = replace(step, offence=violation.finding, lies=violation.squares)
        elif audit.violations:
            step = _checked(audit, step, turn, shot[turn.by])
        yield replace(step, total=len(audit.turns) if audit.violations else total)
        shot[turn.by].update(turn.salvo)
    number = len(audit.turns) + 1
    if audit.battle and (audit.salvo or number in offences):
        title = _title(audit, number, counts[audit.battle.shooter] + 1)
        yield _broken_off(audit, title, audit.battle.shooter, offences.pop(number, None))
    for violation in offences.values():
        title, text = _OUTSIDE_TURNS.get(violation.kind, _ANY_OTHER)
        if violation.kind is Kind.BAD_PROOF and not audit.battle:
            title, text = _FLEET_PROOF
        yield ReplayStep(
            title, text, violation.message, target=violation.by, lies=violation.squares
        )
    yield ReplayStep("Verdict", players_verdict_text(audit))


def _title(audit: Audit, number: int, count: int) -> str:
    """Return the title of a replay's step, such as "Shot 3".

    Players count their own shots. But a conviction cites the record's number for a turn, so a match
    that has one says "Turn 5".
    """
    if audit.violations:
        return f"Turn {number}"
    return f"{turn_noun(audit.rules).capitalize()} {count}"


def _checked(audit: Audit, step: ReplayStep, turn: Turn, shot: set[Square]) -> ReplayStep:
    """Return the step, marked as a lie if the revealed fleet shows that its answer was false.

    The referee stops at a liar's first false answer, so only this finds the later ones.
    """
    rules, fleet = audit.rules, audit.revealed(turn.by.other)
    if not fleet or (truth := true_answer(rules, fleet, shot, turn.salvo)) == turn.answer:
        return step
    results = zip(turn.salvo, turn.answer.results or (), truth.results or (), strict=False)
    lies = tuple(square for square, told, true in results if told != true) or turn.salvo
    outcome = answer_text(rules, turn.salvo, truth)
    return replace(step, offence=f"That was false too. The truth: {outcome}", lies=lies)


def _broken_off(audit: Audit, title: str, shooter: Seat, violation: Violation | None) -> ReplayStep:
    """Return the replay's last step, for a turn that the referee did not accept as complete.

    It had an illegal shot, a false answer, or no answer.
    """
    salvo = violation.salvo if violation else audit.salvo
    target = f"at {square_names(salvo[:MAX_SHOTS])}" if salvo else "no shots"
    more = f" and {len(salvo) - MAX_SHOTS} more" if salvo[MAX_SHOTS:] else ""
    text = f"{audit.name(shooter)} fired {target}{more}."
    if not violation:
        text += " It was never answered." if audit.over else " The record holds no answer."
    on_grid = tuple(filter(audit.rules.contains, salvo))
    offence, lies = (violation.finding, violation.squares) if violation else ("", ())
    return ReplayStep(title, text, offence, None, shooter.other, on_grid, lies=lies)


def step_picture(
    timeline: Timeline, seat: Seat, at: int, fleet: Fleet | None = None, *, hidden: bool = False
) -> Picture:
    """Return the picture of a seat's grid at that step of a replay.

    `fleet` stands in where the record has none, as for a player who never had to reveal.
    """
    audit, last = timeline.audit, timeline.aimed(seat, at)
    turns = at if at < len(audit.turns) else None
    picture = shots_picture(audit, seat, None if hidden else audit.revealed(seat) or fleet, turns)
    caption = picture.caption if last == picture.last else ""
    return replace(picture, last=last, wrong=timeline.lies(seat, at), caption=caption)
