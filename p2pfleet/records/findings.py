"""What the referee found, in plain words and as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from p2pfleet.json_forms import fleet_json, rules_json, turn_json
from p2pfleet.records.inputs import Wrapping
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.store.records import short_id
from p2pfleet.wording import counted, date_text, rules_label
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Audit, Status, Verdict
from p2pfleet_protocol.fairplay.violations import Kind
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Answers

UNWRAPPED = {
    Wrapping.PAGE: "This checks the signed record inside the page, not what the page says.",
    Wrapping.WHITE_SPACE: "White space after the last entry was left out.",
}

_OWED = {Phase.COMMIT: "commitment"}
_TRUTHFUL = "Both players answered truthfully."

# What a cheat did, in one sentence. The referee's own message has the details.
_CHEATS = {
    Kind.BAD_PROOF: "{} cheated, by giving an answer that they could not prove.",
    Kind.FALSE_ANSWER: "{} cheated, by lying about a shot.",
    Kind.IMPOSSIBLE_ANSWER: "{} cheated, by lying about a shot.",
    Kind.FALSE_SINKING: "{} cheated, by lying about whether a ship sank.",
    Kind.MOVED_FLEET: "{} cheated, by revealing a fleet other than the one that they locked.",
    Kind.ILLEGAL_FLEET: "{} cheated, by playing with an illegal fleet.",
    Kind.FALSE_COIN: "{} cheated, by changing their coin in the toss.",
    Kind.TWO_VERSIONS: "{} cheated, by signing two versions of one move.",
}
_ANY_CHEAT = "{} cheated, by signing something that the rules do not allow."


def short_answer(audit: Audit) -> str:
    """Answer in one sentence whether both players told the truth."""
    winner = audit.winner and audit.name(audit.winner)
    match audit.verdict, audit.violations:
        case Verdict.CHEATED, [violation]:
            name = audit.name_and_seat(violation.by)
            if sealed_another_fleet(audit, violation.by):
                return f"{name} cheated, by sealing one fleet and revealing another."
            if violation.kind is Kind.BAD_PROOF and violation.turn is None:
                return f"{name} cheated, by locking a fleet that they could not prove legal."
            return _CHEATS.get(violation.kind, _ANY_CHEAT).format(name)
        case Verdict.CHEATED, _:
            return "Both players cheated."
        case Verdict.FAIR, _ if winner:
            return f"Both players told the truth, and {winner} won."
        case Verdict.FAIR, _:
            return "Both players told the truth, but each won one copy of the match."
        case Verdict.INCOMPLETE, _ if winner:
            return f"{winner} won and told the truth, but this record stops before the end."
        case Verdict.INCOMPLETE, _:
            return "Nobody has been caught cheating, but this record stops before the end."
    if audit.newer:
        return "This record cannot be checked without a later release of p2pfleet."
    return "This file cannot be checked as a whole record, so it proves nothing against anyone."


def sealed_another_fleet(audit: Audit, seat: Seat) -> bool:
    """Whether the seat's proofs all held, and its reveal then showed that they were not about
    the fleet in its salted hash."""
    violation = audit.violation
    if not (violation and violation.by is seat and audit.proves_all and audit.opening(seat)):
        return False
    return violation.kind in (Kind.FALSE_ANSWER, Kind.FALSE_SINKING, Kind.ILLEGAL_FLEET)


def verdict_text(found: Summary | Audit) -> str:
    """The verdict in a sentence or two."""
    found = summarise(found) if isinstance(found, Audit) else found
    match found.verdict:
        case Verdict.INVALID:
            return found.damage or ""
        case Verdict.CHEATED:
            seat = found.winner
            wins = f"{found.seats[seat].name} ({seat}) wins by forfeit." if seat else "Nobody wins."
            return " ".join([*found.convictions.values(), wins])
        case Verdict.FAIR:
            return f"{_victory(found)} {_TRUTHFUL}{_overruled(found)}"
        case Verdict.INCOMPLETE:
            return _unfinished(found) + _overruled(found)


def verdict_line(audit: Audit) -> str:
    """Return the line that ends every account of a match. Scripts rely on its form."""
    return f"Verdict: {audit.verdict}. {verdict_text(audit)}"


def tally_text(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdicts)
    tally = ", ".join(f"{counts[one]} {one}" for one in Verdict if counts[one])
    return f"{len(verdicts)} records: {tally}."


def players_verdict_text(found: Summary | Audit) -> str:
    """For screens, where a winner counts their own shots and not the record's turns."""
    found = summarise(found) if isinstance(found, Audit) else found
    winner = found.winner if found.winner is found.own_winner else None
    if not (winner and found.sank and found.verdict is Verdict.FAIR):
        return verdict_text(found)
    shots = counted(found.seats[winner].shooting.shots, "shot")
    return f"{found.names[winner]} won in {shots}. {_TRUTHFUL}"


def _overruled(found: Summary) -> str:
    """Records that part are each judged alone, but the match has one winner at most."""
    if found.winner is found.own_winner:
        return ""
    if found.winner:
        return f" Another record of the match gives {found.names[found.winner]} the win."
    return " Another record of the match has the other winner, so nobody wins it."


def _victory(found: Summary) -> str:
    assert found.own_winner
    winner = found.names[found.own_winner]
    if found.resigned:
        return f"{winner} won: {found.names[found.resigned]} resigned {_when(found)}."
    return f"{winner} won on turn {found.turns}."


def _when(found: Summary) -> str:
    return f"after turn {found.turns}" if found.turns else "before the first answer"


def _unfinished(found: Summary) -> str:
    assert found.waiting_for
    owing, unproved = found.names[found.waiting_for], found.unproved
    doubt = f" {counted(unproved, 'answer is', 'answers are')} unproved." if unproved else ""
    if found.own_winner:
        return f"{_victory(found)} {owing} has not revealed.{doubt}"
    entry = _OWED.get(found.phase, found.phase)
    return f"The record stops {_when(found)}: the next {entry} is owed by {owing}.{doubt}"


def hits(audit: Audit) -> str:
    each = ", ".join(f"{audit.name(seat)} {audit.hits(seat)}" for seat in Seat)
    return f"Hits: {each}, of the {audit.rules.fleet_area} that sink a fleet."


def honesty_text(audit: Audit, seat: Seat) -> str:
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
    """Return what the referee checked and found in order, and why that did not clear a cheat."""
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
            answers = counted(len(turns), "answer was", "answers were")
            done.append(f"{answers} proved true of the sealed fleets.")
        elif audit.rules.answers is not Answers.COUNT:
            proofs = counted(sum(len(turn.salvo) for turn in turns), "square was", "squares were")
            done.append(f"{proofs} proved against the commitments.")
    done += [
        f"{audit.name(seat)} revealed the fleet that they had locked, and every answer fits it."
        for seat in Seat
        if audit.cleared(seat)
    ]
    done += [
        f"{audit.name(seat)} sealed one fleet and revealed another. Their proofs were about the "
        "sealed fleet, and do not fit the one in their commitment."
        for seat in Seat
        if sealed_another_fleet(audit, seat)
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


def audit_json(file: str, audited: Audit, wrapping: Wrapping | None = None) -> dict[str, Any]:
    first = audited.battle.first if audited.battle else None
    violation = audited.violations[0] if audited.violations else None
    return {
        "file": file,
        "match": audited.match.hex() if audited.match else None,
        "verdict": audited.verdict,
        "winner": audited.winner,
        "first": first,
        "summary": verdict_text(audited),
        "rules": rules_json(audited.rules) if audited.entries else None,
        "players": {seat: _player_json(audited, seat) for seat in Seat},
        "turns": [turn_json(audited.rules, turn) for turn in audited.turns],
        "waiting_for": audited.waiting_for,
        "violation": violation
        and {
            "by": violation.by,
            "kind": violation.kind,
            "entry": violation.entry,
            "turn": violation.turn,
            "message": violation.message,
        },
        "agrees": audited.agrees,
        "tossed": audited.offer.first is None if first else None,
        "resigned": audited.resigned,
        "format": audited.format,
        "newer": audited.newer,
        "clock": audited.clock if audited.entries else None,
        "watchers": audited.watchers if audited.entries else None,
        "parts_at": audited.parts_at,
        "unwrapped": wrapping,
    }


def _player_json(audited: Audit, seat: Seat) -> dict[str, Any]:
    player, fleet = audited.players.get(seat), audited.revealed(seat)
    commitment, opening = audited.commitment(seat), audited.opening(seat)
    return {
        "name": player.name if player else None,
        "key": player.key.hex() if player else None,
        "status": audited.status(seat) if player else None,
        "fleet": fleet and fleet_json(audited.rules, fleet),
        "hits": audited.hits(seat) if player else None,
        "unproved": audited.unproved(seat) if player else None,
        "commitment": commitment and commitment.hex(),
        "salt": opening and opening.salt.hex(),
    }


def heading(audit: Audit) -> str:
    match = f"Match {short_id(audit.match)}" if audit.match else "An offer"
    return (
        f"{match}: {audit.name(Seat.HOST)} vs {audit.name(Seat.GUEST)}, "
        f"{rules_label(audit.rules)}, {date_text(audit.offer.time)}"
    )
