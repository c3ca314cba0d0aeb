"""Writes a session's entries and secrets to the data folder."""

from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from p2pfleet.store.folder import Store
from p2pfleet.store.journal import Journal, StoredMatch
from p2pfleet.store.notes import load_notes, save_notes
from p2pfleet.store.records import SUFFIX, read_record, stem_of
from p2pfleet.store.secrets_file import LocalOpponent, SecretsFile
from p2pfleet.store.settings import MAX_PORT
from p2pfleet_protocol.fairplay.record import audit
from p2pfleet_protocol.game.battle import Seat
from p2pfleet_protocol.link.packets import Address
from p2pfleet_protocol.session.effects import (
    Append,
    DeleteSecrets,
    OpenJournal,
    SaveRecord,
    SaveSecrets,
    Secrets,
    Storing,
)


@dataclass(frozen=True, slots=True)
class Resumption:
    """A match that was loaded from its journal, whose lock is held."""

    journal: Journal
    stored: StoredMatch
    key: Ed25519PrivateKey | None = None  # that began it; None for the participant's own
    completed_from: Path | None = None  # another copy of the record, which held the match's end


class JournalWriter:
    """`place` is the stem of the player's place, if the match is a tournament's."""

    def __init__(
        self,
        store: Store,
        opponent: LocalOpponent,
        resumption: Resumption | None,
        place: str | None,
    ) -> None:
        self.opponent = opponent
        self._store, self._place = store, place
        self._journal: Journal | None = None
        self._secrets: Secrets | None = None  # as they are on the disk
        self._address: Address | None = None
        self._saw_leave = bool(resumption and load_notes(resumption.journal.record).saw_leave)
        if resumption:
            file, self._journal = resumption.stored.file, resumption.journal
            self.opponent, self._secrets, self._address = file.opponent, file.secrets, file.address

    @property
    def record(self) -> Path:
        assert self._journal
        return self._journal.record

    def store(self, effect: Storing) -> None:
        if isinstance(effect, OpenJournal):
            self.close()
            self._journal = self._store.journal(stem_of(effect.id, effect.seat))
        assert self._journal
        match effect:
            case SaveSecrets(secrets):
                self._save(secrets)
            case SaveRecord(match, record):
                assert self._secrets
                self._journal.save_record(match, self._secrets.seat, record)
            case Append(entry):
                self._journal.append(entry)
                if self._saw_leave:
                    self.note_leaving(False)  # they have come back
            case DeleteSecrets() if self._place and self.record.exists():
                pass  # they are deleted with the place
            case DeleteSecrets():
                self._secrets = None
                self._journal.forget()

    def remember(self, address: Address | None) -> None:
        """Where to resume. A datagram can claim a port that no socket has, and no file holds."""
        if address and address != self._address and 0 < address[1] <= MAX_PORT:
            self._address = address
            if self._secrets:
                self._save(self._secrets)

    def note_leaving(self, seen: bool = True) -> None:
        self._saw_leave = seen
        save_notes(self.record, replace(load_notes(self.record), saw_leave=seen))

    def is_taken(self, match: bytes) -> bool:
        """Only a host asks: a guest draws the id itself."""
        return self._record_of(match, Seat.HOST).exists()

    def score_before(self, stored: StoredMatch) -> dict[Seat, int]:
        """Follow a series of rematches back through their records."""
        score, previous = dict.fromkeys(Seat, 0), stored.audit.offer.previous
        while previous and (path := self._record_of(previous, stored.file.secrets.seat)).exists():
            earlier = audit(read_record(path))
            if earlier.match != previous:
                break
            if earlier.winner:
                score[earlier.winner] += 1
            previous = earlier.offer.previous
        return score

    def close(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = self._secrets = None

    def _record_of(self, match: bytes, seat: Seat) -> Path:
        return self._store.records / (stem_of(match, seat) + SUFFIX)

    def _save(self, secrets: Secrets) -> None:
        assert self._journal
        self._journal.save_secrets(SecretsFile(secrets, self.opponent, self._address, self._place))
        self._secrets = secrets
