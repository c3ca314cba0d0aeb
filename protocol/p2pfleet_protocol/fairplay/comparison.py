"""Several records of one match: whether they agree, and what follows where they do not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from p2pfleet_protocol.fairplay.entries import Entry
from p2pfleet_protocol.fairplay.record import audit, record_of
from p2pfleet_protocol.fairplay.verdict import Audit


def compare(audits: Sequence[Audit]) -> list[Audit]:
    """The same audits in the same order, each amended by the other records of its match."""
    by_match: dict[bytes, list[int]] = defaultdict(list)
    for position, audited in enumerate(audits):
        if match := audited.match:
            by_match[match].append(position)
    compared = list(audits)
    for positions in by_match.values():
        if len(positions) > 1:
            amended = _reconcile([audits[position] for position in positions])
            for position, copy in zip(positions, amended, strict=True):
                compared[position] = copy
    return compared


def _reconcile(copies: list[Audit]) -> list[Audit]:
    # A last entry that is out of turn need not follow the one before, so it does not name a chain.
    chains = list({tuple(e.hash for e in copy.entries): copy.entries for copy in copies}.values())
    forks = {
        (ours[at].hash, theirs[at].hash): [*ours[: at + 1], theirs[at]]
        for position, ours in enumerate(chains)
        for theirs in chains[:position]
        if (at := _fork(ours, theirs)) is not None
    }
    if not forks:
        until = min((len(copy.entries) for copy in copies if copy.damage), default=None)
        return [replace(copy, agrees=True, agrees_until=until) for copy in copies]
    evidence = copies
    if copies[0].referee.chain.format.second_version_convicts:
        # Both branches of a fork make one record that ends in a second version, for the referee.
        joined = [audit(record_of(entry.raw for entry in fork)) for fork in forks.values()]
        evidence = joined + copies
    parts_at = min(map(len, forks.values())) - 1  # each ends in both versions of that entry
    convictions = tuple(copy.violation for copy in evidence if copy.violation)
    winners = frozenset(copy.own_winner for copy in copies if copy.own_winner)
    return [
        replace(copy, agrees=False, parts_at=parts_at, elsewhere=convictions, winners=winners)
        for copy in copies
    ]


def _fork(ours: Sequence[Entry], theirs: Sequence[Entry]) -> int | None:
    """Where two chains part, or None if one is a prefix of the other."""
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((at for at, (one, other) in pairs if one.hash != other.hash), None)
