"""Whose a record is. That follows from the keys that a data folder holds, not from file names."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.store.folder import Store
from p2pfleet.store.records import read_record
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.record import audit, record_of, split_entries


def own_key(store: Store) -> str | None:
    """The public key, in hex. Reading records must not make one."""
    with suppress(Failure):
        if (store.home / "identity.key").exists():
            return store.identity().public_key().public_bytes_raw().hex()
    return None


def friend_keys(store: Store) -> set[str]:
    """Of those who have played at this keyboard."""
    return set(filter(None, map(own_key, store.friends())))


def last_played(store: Store) -> Path | None:
    """The record that was written last. Other people's count only if there are no others."""
    files = [path for path in store.record_files() if path.is_file()]
    files.sort(key=lambda path: path.stat().st_mtime_ns, reverse=True)
    kept = {own_key(store), *friend_keys(store)}
    for path in files:
        signers = _signers(path)
        if not signers or signers & kept:  # a damaged record may be ours, and must not be hidden
            return path
    return files[0] if files else None


def _signers(path: Path) -> set[str]:
    """Quick, since the opening holds no proof. Empty unless all of it is sound."""
    with suppress(Failure, Unsound):
        opening = audit(record_of(islice(split_entries(read_record(path)), OPENING)))
        if opening.match:
            return {player.key.hex() for player in opening.players.values()}
    return set()
