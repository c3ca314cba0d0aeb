"""Several records of one match, and the one rule for which of them counts.

Every command goes by `judge`, so that none can hide what another shows.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from p2pfleet.records.inputs import GivenRecord, Wrapping
from p2pfleet_protocol.fairplay.comparison import compare
from p2pfleet_protocol.fairplay.record import claimed_match, header_fault, record_in
from p2pfleet_protocol.fairplay.verdict import Audit

T = TypeVar("T")

MANY = 8  # matches; auditing more than this is worth all cores


@dataclass(frozen=True, slots=True)
class Judged:
    audits: list[Audit]  # of each copy in the order given, amended by the others
    counts: int  # the position of the copy that tells what the match comes to


def match_of(record: bytes) -> bytes | None:
    """Return the id of the match that a record claims to be. It checks no signature."""
    return None if header_fault(record) else claimed_match(record)


def by_match(items: Iterable[T], match: Callable[[T], bytes | None]) -> list[list[T]]:
    """Group the items by their match. One that holds no match stands alone."""
    groups: dict[bytes | int, list[T]] = defaultdict(list)
    for position, item in enumerate(items):
        groups[match(item) or position].append(item)
    return list(groups.values())


def judge(copies: Sequence[GivenRecord], advance: Callable[[int], None] | None = None) -> Judged:
    """Audit and compare the copies of one match. Equal bytes are audited once."""
    distinct = {(given.record, given.wrapping is Wrapping.PAGE): given for given in copies}
    audited = {content: given.audit(advance) for content, given in distinct.items()}
    audits = compare([audited[one.record, one.wrapping is Wrapping.PAGE] for one in copies])
    return Judged(audits, counting(audits))


def counting(compared: Sequence[Audit]) -> int:
    """Return the position of the copy that counts."""
    return max(range(len(compared)), key=lambda at: _weight(compared[at]))


def parting_records(copies: Sequence[GivenRecord], judged: Judged) -> list[bytes]:
    """Return all that the verdict rests on: the copy that counts, then each that parts from it."""
    counts = record_in(judged.audits[judged.counts])
    parting = {
        given.record
        for given, audited in zip(copies, judged.audits, strict=True)
        if audited.parts_at and not counts.startswith(record_in(audited))
    }
    return [copies[judged.counts].record, *sorted(parting)]


def _weight(copy: Audit) -> tuple[bool, bool, bool, bool, int, bytes]:
    """Rank a copy: by a conviction, then by being sound, reaching the end, a win, and length.

    The last part only settles a tie, in the same way whatever the files are called.
    """
    return (
        bool(copy.violation),
        not copy.damage,
        copy.over,
        bool(copy.winner) and copy.own_winner is copy.winner,
        len(copy.entries),
        copy.entries[-1].hash if copy.entries else b"",
    )
