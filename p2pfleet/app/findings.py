"""An audit in plain words."""

from p2pfleet.app.sentences import counted
from protocol.fairplay.referee import Phase
from protocol.fairplay.verdict import Audit, Status, Verdict
from protocol.game.battle import Seat
from protocol.game.rules import Answers


def summary(found: Audit) -> str:
    referee, winner = found.referee, found.winner
    match found.verdict:
        case Verdict.INVALID:
            return found.damage or ""
        case Verdict.CHEATED:
            outcome = f"{referee.name(winner)} wins by forfeit." if winner else "Nobody wins."
            return " ".join([*(violation.message for violation in found.violations), outcome])
        case Verdict.FAIR:
            return f"{_victory(found)} Both players answered truthfully."
        case Verdict.INCOMPLETE:
            return _unfinished(found)


def _victory(found: Audit) -> str:
    referee, turns = found.referee, len(found.turns)
    assert found.winner
    if not referee.resigned:
        return f"{referee.name(found.winner)} won on turn {turns}."
    when = f"after turn {turns}" if turns else "before the first answer"
    return f"{referee.name(found.winner)} won: {referee.name(referee.resigned)} resigned {when}."


def _unfinished(found: Audit) -> str:
    referee = found.referee
    assert referee.owed
    owing = referee.name(referee.owed)
    unproved = sum(map(found.unproved, Seat))
    doubt = f" {counted(unproved, 'answer is', 'answers are')} unproved." if unproved else ""
    if found.winner:
        return f"{_victory(found)} {owing} has not revealed.{doubt}"
    when = f"after turn {len(found.turns)}" if found.turns else "before the first answer"
    entry = {Phase.COMMIT: "commitment"}.get(referee.phase, referee.phase)
    return f"The record stops {when}: the next {entry} is owed by {owing}.{doubt}"


def standing(found: Audit, seat: Seat) -> str:
    """One seat's audit, to follow its name."""
    answers = len(found.answers(seat))
    match found.status(seat):
        case Status.HONEST:
            return f"truthful, with a legal fleet and {counted(answers, 'true answer')}"
        case Status.CHEATED:
            violation = next(v for v in found.violations if v.by is seat)
            where = "" if violation is found.referee.violation else " of the records together"
            return f"cheated, as their own signature on entry {violation.entry}{where} proves"
        case Status.UNREVEALED:
            unproved = found.unproved(seat)
            doubt = f" and {unproved} of {counted(answers, 'answer')} unproved" if unproved else ""
            return f"has not revealed, which leaves the fleet unchecked{doubt}"


def checks(found: Audit) -> list[str]:
    """What the referee checked and found in order."""
    referee = found.referee
    if not referee.chain.entries:
        return []
    done = [f"{counted(len(referee.chain), 'entry is', 'entries are')} signed and chained."]
    if battle := referee.battle:
        how = "by agreement" if referee.offer.first else "by a toss that neither could choose"
        done.append(f"{referee.name(battle.first)} started, {how}.")
    if turns := found.turns:
        done.append(f"{counted(len(turns), 'answered turn')} had legal shots, fired in order.")
        if referee.rules.answers is not Answers.COUNT:
            proofs = counted(sum(len(turn.salvo) for turn in turns), "square was", "squares were")
            done.append(f"{proofs} proved against the commitments.")
    done += [
        f"The reveal of {referee.name(seat)} bears out their commitments and every answer."
        for seat in Seat
        if referee.cleared(seat)
    ]
    return done


def agreement(found: Audit) -> str | None:
    if found.agrees is None:
        return None
    if found.agrees:
        return "The records of this match agree."
    return "The records of this match disagree."
