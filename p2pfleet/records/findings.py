"""An audit in plain words."""

from p2pfleet.wording import counted
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit, Status, Verdict
from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Answers

_OWED = {Phase.COMMIT: "commitment"}


def summary(audit: Audit) -> str:
    winner = audit.winner
    match audit.verdict:
        case Verdict.INVALID:
            return audit.damage or ""
        case Verdict.CHEATED:
            outcome = (
                f"{audit.name_and_seat(winner)} wins by forfeit." if winner else "Nobody wins."
            )
            return " ".join([*(violation.message for violation in audit.violations), outcome])
        case Verdict.FAIR:
            return f"{_victory(audit)} Both players answered truthfully.{_overruled(audit)}"
        case Verdict.INCOMPLETE:
            return _unfinished(audit) + _overruled(audit)


def _overruled(audit: Audit) -> str:
    """Records that part are each judged alone, but the match has one winner at most."""
    if audit.winner is audit.own_winner:
        return ""
    if audit.winner:
        return f" Another record of the match gives {audit.name(audit.winner)} the win."
    return " Another record of the match has the other winner, so nobody wins it."


def _victory(audit: Audit) -> str:
    assert audit.own_winner
    winner, turns = audit.name(audit.own_winner), len(audit.turns)
    if audit.resigned:
        return f"{winner} won: {audit.name(audit.resigned)} resigned {_when(audit)}."
    return f"{winner} won on turn {turns}."


def _when(audit: Audit) -> str:
    return f"after turn {len(audit.turns)}" if audit.turns else "before the first answer"


def _unfinished(audit: Audit) -> str:
    assert audit.waiting_for
    owing = audit.name(audit.waiting_for)
    unproved = sum(map(audit.unproved, Seat))
    doubt = f" {counted(unproved, 'answer is', 'answers are')} unproved." if unproved else ""
    if audit.own_winner:
        return f"{_victory(audit)} {owing} has not revealed.{doubt}"
    entry = _OWED.get(audit.phase, audit.phase)
    return f"The record stops {_when(audit)}: the next {entry} is owed by {owing}.{doubt}"


def hits(audit: Audit) -> str:
    each = ", ".join(f"{audit.name(seat)} {audit.hits(seat)}" for seat in Seat)
    return f"Hits: {each}, of the {audit.rules.fleet_area} that sink a fleet."


def standing(audit: Audit, seat: Seat) -> str:
    """One seat's audit, to follow its name."""
    answers = len(audit.answers(seat))
    match audit.status(seat):
        case Status.HONEST:
            return f"truthful, with a legal fleet and {counted(answers, 'true answer')}"
        case Status.CHEATED:
            violation = next(v for v in audit.violations if v.by is seat)
            joined = violation.kind is Kind.TWO_VERSIONS
            elsewhere = " of the records together" if joined else " of another record"
            where = "" if violation == audit.violation else elsewhere
            return f"cheated, as their own signature on entry {violation.entry}{where} proves"
        case Status.UNREVEALED if not audit.committed(seat):
            return "has not committed to a fleet"
        case Status.UNREVEALED if audit.proves_all:
            true = f" and {counted(answers, 'answer')} proved true" if answers else ""
            return f"has not revealed, but has a fleet proved legal{true}"
        case Status.UNREVEALED:
            unproved = audit.unproved(seat)
            doubt = f" and {unproved} of {counted(answers, 'answer')} unproved" if unproved else ""
            return f"has not revealed, which leaves the fleet unchecked{doubt}"


def checks(audit: Audit) -> list[str]:
    """What the referee checked and found in order."""
    if not audit.entries:
        return []
    done = [f"{counted(len(audit.entries), 'entry is', 'entries are')} signed and chained."]
    if audit.proves_all:
        sealed = filter(audit.committed, Seat)
        done += [f"The sealed fleet of {audit.name(seat)} is proved legal." for seat in sealed]
    if battle := audit.battle:
        how = "by agreement" if audit.offer.first else "by a toss that neither could choose"
        done.append(f"{audit.name(battle.first)} started, {how}.")
    if turns := audit.turns:
        done.append(f"{counted(len(turns), 'answered turn')} had legal shots, fired in order.")
        if audit.proves_all:
            done.append(f"{counted(len(turns), 'answer was', 'answers were')} proved as given.")
        elif audit.rules.answers is not Answers.COUNT:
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
    if not audit.agrees:
        return f"The records of this match disagree: they part at entry {audit.parts_at}."
    if audit.agrees_until:
        until = audit.agrees_until
        return f"The records of this match agree as far as the damage, up to entry {until}."
    return "The records of this match agree."
