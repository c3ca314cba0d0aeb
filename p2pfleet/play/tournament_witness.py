"""A player's evidence: it keeps the organiser's log, and checks it against the player's records."""

from p2pfleet.store.records import read_record
from p2pfleet.store.tournament_copies import Owner, PlayerCopy
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.tournament.evidence import (
    Discrepancy,
    LogWentBack,
    ResultDiffers,
    contradicts,
    proof_in,
    shared_entries,
)
from p2pfleet_protocol.tournament.state import Pairing, Tournament, read_log


class Witness:
    """Keeps one player's copy of the log and of their records, and notes where they disagree.

    `found` has each discrepancy that the player should be told of, the oldest first.
    """

    def __init__(self, copy: PlayerCopy, owner: Owner) -> None:
        self.found: list[Discrepancy] = []
        self.copy, self._owner = copy, owner
        self._following: Tournament | None = None

    def follow(self, tournament: Tournament) -> None:
        """Store what is new in the log. A log that was sent from its start is a new object."""
        if tournament is self._following:
            self.copy.extend(tournament)
            return
        self.copy.start_from(tournament, self._owner)
        self._following = tournament
        told = {one.kept_in for one in self.found if isinstance(one, LogWentBack)}
        for path in self.copy.dropped_logs():
            branch = read_log(read_record(path))[0]
            dropped = len(branch.entries) - shared_entries(branch, tournament)
            if dropped and str(path) not in told:
                self.found.append(LogWentBack(dropped, str(path)))

    def keep_unsound(self, tournament: Tournament, entry: bytes) -> None:
        """Keep an entry that cannot follow the log, after the entries that it was sent with."""
        self.follow(tournament)
        self.copy.keep_dropped(tournament.log + entry)

    def keep_record(self, pairing: Pairing, audited: Audit) -> None:
        self.copy.keep_record(pairing.id, record_in(audited))

    def check(self, pairing: Pairing, audited: Audit | None) -> None:
        """Compare a pairing's result with the player's record, once the organiser has sent all."""
        proof = proof_in(audited) if audited else None
        if pairing.first_result and contradicts(pairing.first_result, proof):
            self.found.append(ResultDiffers(pairing, proof))
