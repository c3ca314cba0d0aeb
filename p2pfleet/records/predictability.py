"""Lessons for a player whom the hard level had learnt to predict: in placing, or in searching."""

from collections.abc import Sequence

from p2pfleet.computer.habits import Habits, Meeting, Theory
from p2pfleet.records.history import past_matches, unaudited
from p2pfleet.records.lessons import Lesson, on_own_turn
from p2pfleet.records.meetings import remembered
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.wording import counted
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat, Turn
from p2pfleet_protocol.game.fleet import Fleet
from p2pfleet_protocol.game.rules import Rules

_MOST_AUDITS = 10  # of earlier matches that the cache lacks
_OPENING = 1 / 5  # of the grid: the shots that count as the start of a search
_OPENINGS_COMPARED = 3  # the latest, which are those that the hard level hides from most


def earlier_meetings(audit: Audit, seat: Seat, store: Store) -> list[Meeting]:
    """Return what the opponent knew of that seat when the match began, the earliest first.

    That can be told only for a player of this data folder.
    """
    if not (player := Players(store).keys().get(audit.players[seat].key)):
        return []
    matches = past_matches(store, player, [one.match for one in unaudited(store)[:_MOST_AUDITS]])
    now = next((at for at, past in enumerate(matches) if past.summary.match == audit.match), -1)
    earlier = (past.summary for past in matches[now + 1 :] if past.time <= audit.offer.time)
    is_computer = audit.players[seat.other].key == store.computer().public_key()
    return remembered(audit, seat, earlier, seat.other if is_computer else None)


def foreseen_fleet(
    rules: Rules, meetings: Sequence[Meeting], fleet: Fleet, theirs: Sequence[Turn], saved: int
) -> Lesson | None:
    """Return a lesson if the hard level expected this fleet. Its turns were `saved` under par."""
    if not meetings or not (foresight := Habits.after(rules, meetings).foresight(fleet)):
        return None
    count, turn = next((n, turn) for n, turn in enumerate(theirs, 1) if turn.answer.hits)
    shots = counted(saved, "shot")
    if foresight.theory is Theory.REPEAT:
        what = "this fleet" if any(one.fleet == fleet for one in meetings) else "most of this fleet"
        text = (
            f"Hide your ships somewhere new each time. The computer did not peek: it remembered "
            f"{what}, found it {on_own_turn(rules, count)}, and saved {shots}."
        )
        return Lesson("reused", text, turn.number, saved)
    text = (
        f"Place your ships in a new way each time. The computer had learnt to expect them "
        f"{foresight.where}, and saved {shots}."
    )
    return Lesson("predictable", text, turn.number, saved)


def repeated_opening(
    rules: Rules, meetings: Sequence[Meeting], own: Sequence[Turn], lost: int
) -> Lesson | None:
    """Return a lesson if most of the first shots were those of a recent match.

    `lost` is the number of shots over par that the player's mistakes do not explain.
    """
    length = round(_OPENING * rules.area)
    opening = set([square for turn in own for square in turn.salvo][:length])
    recent = meetings[-_OPENINGS_COMPARED:]
    if not any(2 * len(opening.intersection(one.shots[:length])) > length for one in recent):
        return None
    text = (
        f"Start your search somewhere new each time. The computer hid from the squares that you "
        f"usually try first, which cost you {counted(lost, 'shot')}."
    )
    return Lesson("same_opening", text, own[0].number, lost)
