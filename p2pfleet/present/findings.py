"""An audit in plain words."""

from p2pfleet.present.sentences import counted
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit, Status, Verdict
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Answers


def summary(audit: Audit) -> str:
    winner = audit.winner
    match audit.verdict:
        case Verdict.INVALID:
            return audit.damage or ""
        case Verdict.CHEATED:
            outcome = f"{audit.name(winner)} wins by forfeit." if winner else "Nobody wins."
            return " ".join([*(violation.message for violation in audit.violations), outcome])
        case Verdict.FAIR:
            return f"{_victory(audit)} Both players answered truthfully."
        case Verdict.INCOMPLETE:
            return _unfinished(audit)


def _victory(audit: Audit) -> str:
    turns = len(audit.turns)
    assert audit.winner
    if not audit.resigned:
        return f"{audit.name(audit.winner)} won on turn {turns}."
    when = f"after turn {turns}" if turns else "before the first answer"
    return f"{audit.name(audit.winner)} won: {audit.name(audit.resigned)} resigned {when}."


def _unfinished(audit: Audit) -> str:
    assert audit.waiting_for
    owing = audit.name(audit.waiting_for)
    unproved = sum(map(audit.unproved, Seat))
    doubt = f" {counted(unproved, 'answer is', 'answers are')} unproved." if unproved else ""
    if audit.winner:
        return f"{_victory(audit)} {owing} has not revealed.{doubt}"
    when = f"after turn {len(audit.turns)}" if audit.turns else "before the first answer"
    entry = {Phase.COMMIT: "commitment"}.get(audit.phase, audit.phase)
    return f"The record stops {when}: the next {entry} is owed by {owing}.{doubt}"


def standing(audit: Audit, seat: Seat) -> str:
    """One seat's audit, to follow its name."""
    answers = len(audit.answers(seat))
    match audit.status(seat):
        case Status.HONEST:
            return f"truthful, with a legal fleet and {counted(answers, 'true answer')}"
        case Status.CHEATED:
            violation = next(v for v in audit.violations if v.by is seat)
            where = "" if violation is audit.violation else " of the records together"
            return f"cheated, as their own signature on entry {violation.entry}{where} proves"
        case Status.UNREVEALED:
            unproved = audit.unproved(seat)
            doubt = f" and {unproved} of {counted(answers, 'answer')} unproved" if unproved else ""
            return f"has not revealed, which leaves the fleet unchecked{doubt}"


def checks(audit: Audit) -> list[str]:
    """What the referee checked and found in order."""
    if not audit.entries:
        return []
    done = [f"{counted(len(audit.entries), 'entry is', 'entries are')} signed and chained."]
    if battle := audit.battle:
        how = "by agreement" if audit.offer.first else "by a toss that neither could choose"
        done.append(f"{audit.name(battle.first)} started, {how}.")
    if turns := audit.turns:
        done.append(f"{counted(len(turns), 'answered turn')} had legal shots, fired in order.")
        if audit.rules.answers is not Answers.COUNT:
            proofs = counted(sum(len(turn.salvo) for turn in turns), "square was", "squares were")
            done.append(f"{proofs} proved against the commitments.")
    done += [
        f"The reveal of {audit.name(seat)} bears out their commitments and every answer."
        for seat in Seat
        if audit.cleared(seat)
    ]
    return done


def agreement(audit: Audit) -> str | None:
    if audit.agrees is None:
        return None
    if audit.agrees:
        return "The records of this match agree."
    return "The records of this match disagree."
