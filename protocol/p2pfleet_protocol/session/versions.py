"""Second versions of an entry, and when the first gives way to one.

Only honest people sign two: from a backup, a second copy of their folder, or a journal that lost
its end. A cheat gains nothing by it, since all that an honest seat signs lies on one chain.
"""

from p2pfleet_protocol.fairplay.chain import Chain
from p2pfleet_protocol.fairplay.entries import Entry
from p2pfleet_protocol.fairplay.referee import Referee


def from_entry(chain: Chain, entry: Entry) -> list[Entry]:
    """That entry of the chain, and all after it."""
    return chain.entries[chain.number(entry.previous) :]


def with_second_version(first: Referee, second: Entry) -> Referee | None:
    """The match as it stands with `second` in place of its rival and all after it.

    None if that would undo a conviction or a move of the other seat's, or if the referee does not
    pass `second` there.
    """
    dropped = from_entry(first.chain, second)
    if first.violation or any(entry.seat is not second.seat for entry in dropped):
        return None
    referee = first.rewound(len(first.chain) - len(dropped))
    referee.take(second.raw)
    return None if referee.violation else referee
