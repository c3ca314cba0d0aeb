"""Whose a record is. That follows from the keys that a data folder holds, not from file names."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.store.folder import Store
from p2pfleet.store.records import reading
from p2pfleet_protocol.fairplay.chain import OPENING
from p2pfleet_protocol.fairplay.entries import Unsound
from p2pfleet_protocol.fairplay.record import HEADER, audit, split_entries
from p2pfleet_protocol.fairplay.verdict import Audit

_OPENING_BYTES = 8192  # more than the longest offer and accept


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
        opening = audit_opening(path)
        if not opening or not opening.match:  # it may be ours, and damage must not be hidden
            return path
        if kept & {player.key.hex() for player in opening.players.values()}:
            return path
    return files[0] if files else None


def audit_opening(path: Path) -> Audit | None:
    """Who plays, and under what rules. Quick, since the offer and the accept hold no proof."""
    with suppress(Failure, Unsound):
        if path.is_file():
            with reading(path) as file:
                start = file.read(_OPENING_BYTES)
            entries = islice(split_entries(start), OPENING)
            return audit(start[: len(HEADER) + sum(map(len, entries))])
    return None
