"""Holding an organiser to account: a log checked against records, and against another copy."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from p2pfleet_protocol.encoding import Malformed
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.record import audit, split_values
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.tournament.log import (
    HEADER_SIZE,
    MAX_LOG,
    BadFact,
    Basis,
    Decided,
    record_digest,
    signed_hash,
)
from p2pfleet_protocol.tournament.state import Pairing, Tournament


@dataclass(frozen=True, slots=True)
class Proof:
    """The result that a record proves."""

    winner: Seat
    basis: Basis  # play or conviction


def proof_in(audited: Audit) -> Proof | None:
    """Return what the record proves, or None if it gives no winner."""
    if audited.winner is None:
        return None
    return Proof(audited.winner, Basis.CONVICTION if audited.violation else Basis.PLAY)


def contradicts(result: Decided, proof: Proof | None) -> bool:
    """Whether the organiser states something that a whole record of the match does not bear out.

    A ruling claims nothing about what happened, so it contradicts no record.
    """
    if result.basis.proved:
        return proof is None or (proof.winner, proof.basis) != (result.winner, result.basis)
    return not result.basis.is_ruling and proof is not None and proof.winner is not result.winner


def is_match_of(pairing: Pairing, audited: Audit) -> bool:
    return all(map(pairing.admits, audited.players.values()))


def check_record(pairing: Pairing, record: bytes | None) -> tuple[Proof | None, str | None]:
    """Check the organiser's record of a pairing. Returns what it proves, and any fault in it."""
    result = pairing.first_result
    if record is None:
        return None, "it is missing" if result and result.record else None
    if result and record_digest(record) != result.record:
        return None, "it is not the record that the organiser signed for"
    audited = audit(record)
    if audited.damage:
        return None, "it does not verify"
    if not is_match_of(pairing, audited):
        return None, "it is not the match of its pairing"
    proof = proof_in(audited)
    if result and contradicts(result, proof):
        return proof, "it does not bear out the result in the log"
    return proof, None


def shared_entries(one: Tournament, other: Tournament) -> int:
    """Count the entries at the start of two logs that are the same in both."""
    return _shared(one.hashes, other.hashes)


def _shared(one: Sequence[bytes], other: Sequence[bytes]) -> int:
    # Each hash covers all the entries before it, so no two are equal after the first difference.
    return sum(ours == theirs for ours, theirs in zip(one, other, strict=False))


def goes_on_from(later: Tournament, earlier: Tournament) -> bool:
    """Whether `later` has every entry of `earlier`."""
    count = len(earlier.hashes)
    return later.hashes[count - 1 : count] == earlier.hashes[-1:]


def signed_hashes(log: bytes) -> Iterator[bytes]:
    """Yield the hash of each entry that the organiser signed, until one that it did not.

    Only the first entry, which gives the key, has to be sound. The header and the file's size are
    not signed, so changing them hides nothing.
    """
    entries, tournament = split_values(log[HEADER_SIZE:MAX_LOG]), Tournament()
    with suppress(BadFact, Malformed, Unsound):
        tournament.take(next(entries, b""))
        yield (head := tournament.head)
        for raw in entries:
            yield (head := signed_hash(raw, head, tournament.founded.key))


def signed_twice_at(one: Sequence[bytes], other: Sequence[bytes]) -> int | None:
    """Return the number, from 1, of the first entry that differs in two logs' `signed_hashes`.

    Both versions of it follow the same entry and carry the organiser's signature, so nobody else
    can have made either. Returns None if one log only goes further than the other, or if they are
    of different tournaments.
    """
    shared = _shared(one, other)
    return shared + 1 if 0 < shared < min(len(one), len(other)) else None


@dataclass(frozen=True, slots=True)
class ResultDiffers:
    """A player's own record does not bear out the result that the log first gave."""

    pairing: Pairing
    proof: Proof | None  # what that record proves


@dataclass(frozen=True, slots=True)
class LogWentBack:
    """The organiser's log lacks entries that it once sent to this player."""

    dropped: int  # how many
    kept_in: str  # where the player's program has put them


Discrepancy = ResultDiffers | LogWentBack
