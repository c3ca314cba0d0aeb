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
from p2pfleet_protocol.fairplay.violations import Kind, with_turn
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.game.rules import Answers

UNWRAPPED = {
    Wrapping.PAGE: "This checks the signed record inside the page, not what the page says.",
    Wrapping.WHITE_SPACE: "White space after the last entry was left out.",
}

_OWED = {Phase.COMMIT: "commitment"}
_TRUTHFUL = "Both players answered truthfully."
_OFFENCES = {
    Kind.MALFORMED: "{} signed an entry that the protocol does not have.",
    Kind.OUT_OF_TURN: "{} signed an entry out of turn.",
    Kind.WRONG_ENTRY: "{} signed another kind of entry than the one that was due.",
    Kind.TWO_VERSIONS: "{} signed two different versions of one entry.",
    Kind.FALSE_COIN: "{} tossed a coin other than the one they committed to.",
    Kind.SHOT_OFF_GRID: "{} fired off the grid.",
    Kind.SHOT_REPEATED: "{} fired at the same square twice.",
    Kind.SHOT_COUNT: "{} fired the wrong number of shots.",
    Kind.BAD_PROOF: "{} gave a proof that fails.",
    Kind.FALSE_ANSWER: "{} gave a false answer.",
    Kind.FALSE_SINKING: "{} lied about which ships had sunk.",
    Kind.IMPOSSIBLE_ANSWER: "{} gave answers that no legal fleet could give.",
    Kind.MOVED_FLEET: "{} revealed a fleet other than the one they committed to.",
    Kind.ILLEGAL_FLEET: "{} played with an illegal fleet.",
    Kind.FALSE_COMMITMENT: "{} revealed a secret that does not match their commitments.",
}


def short_answer(audit: Audit) -> str:
    """Answer in one sentence whether both players told the truth."""
    winner = audit.winner and audit.name(audit.winner)
    match audit.verdict, audit.violations:
        case Verdict.CHEATED, [violation]:
            name = audit.name_and_seat(violation.by)
            if sealed_another_fleet(audit, violation.by):
                return f"{name} cheated: they sealed one fleet and revealed another."
            return _OFFENCES[violation.kind].format(f"{name} cheated: they")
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
    """Return the verdict in a sentence or two."""
    summary = summarise(found) if isinstance(found, Audit) else found
    match summary.verdict:
        case Verdict.INVALID:
            return summary.damage or ""
        case Verdict.CHEATED:
            seat = summary.winner
            wins = f"{_name_and_seat(summary, seat)} wins by forfeit." if seat else "Nobody wins."
            return " ".join([*conviction_sentences(found), wins])
        case Verdict.FAIR:
            return f"{_victory(summary)} {_TRUTHFUL}{_overruled(summary)}"
        case Verdict.INCOMPLETE:
            return _unfinished(summary) + _overruled(summary)


def verdict_line(audit: Audit) -> str:
    """Return the line that ends every account of a match. Scripts rely on its form."""
    return f"Verdict: {audit.verdict}. {verdict_text(audit)}"


def tally_text(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdicts)
    tally = ", ".join(f"{counts[one]} {one}" for one in Verdict if counts[one])
    return f"{len(verdicts)} records: {tally}."


def players_verdict_text(found: Summary | Audit) -> str:
    """Return the verdict for a screen. It counts the winner's shots, not the record's turns."""
    summary = summarise(found) if isinstance(found, Audit) else found
    winner = summary.winner if summary.winner is summary.own_winner else None
    if not (winner and summary.sank and summary.verdict is Verdict.FAIR):
        return verdict_text(found)
    shots = counted(summary.seats[winner].shooting.shots, "shot")
    return f"{summary.names[winner]} won in {shots}. {_TRUTHFUL}"


def past_verdict_text(summary: Summary) -> str:
    """Return the verdict for the history, which blames nobody for a match that stopped.

    The player who owes the next entry is often not the one who left.
    """
    if summary.verdict is Verdict.INCOMPLETE and summary.match and not summary.own_winner:
        return f"The match stopped {_when(summary)}.{_overruled(summary)}"
    return players_verdict_text(summary)


def conviction_sentences(found: Summary | Audit) -> list[str]:
    """Say how each cheat cheated. An audit has the details, and a summary only the kind."""
    if isinstance(found, Audit):
        return [violation.message for violation in found.violations]
    return [
        with_turn(one.turn, _OFFENCES[one.kind].format(_name_and_seat(found, seat)))
        for seat, one in found.convictions.items()
    ]


def _name_and_seat(summary: Summary, seat: Seat) -> str:
    return f"{summary.seats[seat].name} ({seat})"


def _overruled(found: Summary) -> str:
    """Say so if another copy of the record changes who wins the match. Otherwise it is empty."""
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
    """Say whether one player was honest, in words that follow their name."""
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
