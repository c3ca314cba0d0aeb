"""The data folder: where each thing is kept, and the identity key."""

import hashlib
import os
import re
import secrets
import unicodedata
from contextlib import suppress
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.journal import Journal
from p2pfleet.store.locks import LOCK_WAIT, InUse
from p2pfleet.store.records import read_record, stored_records
from p2pfleet.store.settings import RECORDS, SECRETS_SUFFIX, UNFINISHED

_IDENTITY, _FRIENDS = "identity.key", "friends"
_KEY_SIZE = 32


class Store:
    def __init__(self, home: Path, disk: Disk | None = None) -> None:
        self.home = home
        self.disk = disk or Disk()
        self.records = home / RECORDS
        self.live = home / UNFINISHED
        self.watched = home / "watched"  # other people's matches, so no part of the history
        self.phones = home / "phones"  # a tournament's guests, who are no players of this folder

    def identity(self) -> Ed25519PrivateKey:
        """Return the key by which opponents know this player.

        It is made once, and never replaced.
        """
        path = self.home / _IDENTITY
        if not os.path.lexists(path):
            self.disk.write_once(path, secrets.token_bytes(_KEY_SIZE))
        if len(seed := read_record(path)) != _KEY_SIZE:
            raise Failure(
                f"The identity key {path} is damaged.",
                "Restore it from a backup, or move it away to play under a new key.",
            )
        return Ed25519PrivateKey.from_private_bytes(seed)

    @property
    def has_key(self) -> bool:
        return os.path.lexists(self.home / _IDENTITY)

    def public_key(self) -> bytes | None:
        """Return the public key, or None if there is no sound key. It makes no new one."""
        with suppress(Failure):
            if self.has_key:
                return self.identity().public_key().public_bytes_raw()
        return None

    def computer(self) -> "Store":
        """Return the computer's folder. It keeps its own key and secrets, as any opponent does."""
        return Store(self.home / "computer", self.disk)

    def friend(self, name: str) -> "Store":
        """Return the folder for the key and secrets of a player other than the first."""
        return Store(self.home / _FRIENDS / _folder_for(name), self.disk)

    def friends(self) -> list["Store"]:
        """Return the folder of each player other than the first."""
        folders = sorted((self.home / _FRIENDS).glob("*"))
        return [Store(folder, self.disk) for folder in folders if folder.is_dir()]

    def check_writable(self) -> None:
        """Raise `Failure` now if nothing can be saved, rather than after a guest has joined."""
        probe = self.live / f".probe-{secrets.token_hex(8)}"
        self.disk.write(probe, b"p2pfleet")
        self.disk.remove(probe)

    def journal(self, stem: str) -> Journal:
        return Journal(self.disk, self.live, self.records, stem, LOCK_WAIT)

    def in_use(self, stem: str) -> bool:
        try:
            Journal(self.disk, self.live, self.records, stem, 0).close()
        except InUse:
            return True
        return False

    def record_files(self) -> list[Path]:
        return stored_records(self.home)

    def records_by_age(self) -> list[Path]:
        """Return the record files in the order in which they were last written."""
        files = (path for path in self.record_files() if path.is_file())
        return sorted(files, key=lambda path: path.stat().st_mtime_ns)

    def private_files(self) -> list[Path]:
        """Return the keys and secrets of all the folder's players."""
        stores = [self, self.computer(), *self.friends()]
        paths = (path for one in stores for path in (one.home / _IDENTITY, *one.live.glob("*")))
        return [path for path in (*paths, *self.phones.rglob("*")) if path.exists()]

    def secret_files(self) -> list[Path]:
        return sorted(self.live.glob(f"[!.]*{SECRETS_SUFFIX}"))  # macOS adds ._NAME on FAT


def _folder_for(name: str) -> str:
    """Return the name of a player's folder, which is a stored format: letters, and then a hash.

    Whatever the name, the result is short, lower-case ASCII, and no device of Windows such as CON.
    """
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    folded = "".join(folded.split())
    letters = re.sub(r"[^a-z0-9]", "", folded)[:12] or "friend"
    return f"{letters}-{hashlib.sha256(folded.encode()).hexdigest()[:16]}"
