"""Several records of one match: whether they agree, and who is to blame where they do not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from p2pfleet_protocol.fairplay.entries import Entry
from p2pfleet_protocol.fairplay.record import audit, record_of
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.fairplay.violations import Violation


def compare(audits: Sequence[Audit]) -> list[Audit]:
    """The same audits in the same order, each amended by the other records of its match."""
    by_match: dict[bytes, list[int]] = defaultdict(list)
    for position, found in enumerate(audits):
        if match := found.referee.chain.match:
            by_match[match].append(position)
    compared = list(audits)
    for positions in by_match.values():
        if len(positions) > 1:
            agrees, elsewhere = _reconcile([audits[position] for position in positions])
            for position in positions:
                compared[position] = replace(audits[position], agrees=agrees, elsewhere=elsewhere)
    return compared


def _reconcile(copies: list[Audit]) -> tuple[bool, tuple[Violation, ...]]:
    chains = list({c.referee.chain.head: c.referee.chain.entries for c in copies}.values())
    forks = {
        (ours[at].hash, theirs[at].hash): [*ours[: at + 1], theirs[at]]
        for position, ours in enumerate(chains)
        for theirs in chains[:position]
        if (at := _fork(ours, theirs)) is not None
    }
    if not forks:
        return True, ()
    # Both branches of a fork make one record that ends in a second version, for the referee.
    joined = [audit(record_of(entry.raw for entry in entries)) for entries in forks.values()]
    return False, tuple(v for found in (*joined, *copies) for v in found.violations)


def _fork(ours: list[Entry], theirs: list[Entry]) -> int | None:
    """Where two chains part, or None if one is a prefix of the other."""
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((at for at, (one, other) in pairs if one.hash != other.hash), None)
