"""A tournament's files: the folder that anyone may see, and the secrets that resuming it needs.

The secrets of the organiser and of each player stay in their own data folders. These are stored
formats: see docs/developers/formats.md.
"""

import os
import re
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.folder import Store
from p2pfleet.store.locks import InUse, Lock
from p2pfleet.store.records import SUFFIX, read_record, short_id
from p2pfleet.store.secrets_file import MAX_PORT, read_secrets
from p2pfleet.store.settings import PLACE_SUFFIX
from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, decode, digest, encode
from p2pfleet_protocol.game.battle import Seat

_ORGANISER_SUFFIX = ".organiser"
_LINK_SIZE = 64  # a key, then its link's secret
_LOCK_WAIT = 0.2  # seconds; another program may be holding the lock just to look

_Port = Annotated[int, Meta(ge=1, le=MAX_PORT)]


class TournamentFolder:
    def __init__(self, path: Path, disk: Disk | None = None) -> None:
        self.path = path
        self.log = path / "tournament.log"
        self.page = path / "tournament.html"
        self.disk = disk or Disk()

    def record_path(self, pairing: int) -> Path:
        """People count the matches from 1."""
        return self.path / f"match-{pairing + 1:03}{SUFFIX}"

    def record(self, pairing: int) -> bytes | None:
        return read_record(path) if (path := self.record_path(pairing)).exists() else None

    def recorded_pairings(self) -> list[int]:
        names = (
            re.fullmatch(r"match-([0-9]+)", path.stem) for path in self.path.glob(f"*{SUFFIX}")
        )
        numbers = {int(name[1]) - 1 for name in names if name}
        return sorted(number for number in numbers if self.record_path(number).exists())


def tournament_at(text: str) -> TournamentFolder | None:
    """If that is the path of a tournament's folder, or of its log or page."""
    path = Path(os.path.expanduser(text))  # noqa: PTH111 - Path's raises for an unknown user
    beside = TournamentFolder(path.parent)
    folder = beside if path in (beside.log, beside.page) else TournamentFolder(path)
    return folder if os.path.lexists(folder.log) else None


class OrganiserFile(Fields, tag=1, frozen=True):
    code: str | None
    port: _Port
    start_at: int | None
    links: bytes = b""  # end to end, since an array holds only 32 items

    def links_by_key(self) -> dict[bytes, bytes]:
        starts = range(0, len(self.links), _LINK_SIZE)
        return {self.links[at : at + 32]: self.links[at + 32 : at + _LINK_SIZE] for at in starts}


class PlaceFile(Fields, tag=1, frozen=True):
    """A player's place in a tournament."""

    tournament: bytes  # its id
    organiser: str
    name: str
    key: Bytes32
    link: Bytes32
    address: tuple[str, _Port]
    match: tuple[Bytes32, Seat] | None = None  # the id of the last pairing begun, and the seat


class _Held:
    """A file of secrets, kept to one program from creation until `close`."""

    def __init__(self, store: Store, name: str) -> None:
        self.path, self._disk = store.live / name, store.disk
        self._disk.make_folder(store.live)
        try:
            self._lock = Lock(self.path.with_suffix(".lock"), _LOCK_WAIT)
        except InUse as in_use:
            raise InUse("This tournament is open in another p2pfleet.", in_use.hint) from None

    def save(self, file: OrganiserFile | PlaceFile) -> None:
        self._disk.write(self.path, encode(file))

    def forget(self) -> None:
        self._disk.remove(self.path)

    def close(self) -> None:
        self._lock.release(delete=not self.path.exists())


class OrganiserSecrets(_Held):
    def __init__(self, store: Store, tournament: bytes) -> None:
        super().__init__(store, tournament.hex() + _ORGANISER_SUFFIX)

    def load(self) -> OrganiserFile | None:
        """Without one, there is a new code, and each player joins again."""
        with suppress(Failure, Malformed):
            file: OrganiserFile = decode(read_record(self.path), OrganiserFile)
            return file
        return None


class Place(_Held):
    def __init__(self, store: Store, stem: str) -> None:
        super().__init__(store, stem + PLACE_SUFFIX)
        self._store = store

    def forget_match(self) -> None:
        """Its record stays. It cannot go on outside the tournament, or once it is decided."""
        if (file := read_place(self.path)) and (stem := unfinished_match(self._store, file)):
            with closing(self._store.journal(stem)) as journal:
                journal.forget()

    def forget(self) -> None:
        self.forget_match()
        super().forget()


def place_stem(tournament: bytes, key: bytes) -> str:
    """Several players of one data folder can be in one tournament."""
    return short_id(digest("place", tournament, key))


def has_place(store: Store, stem: str) -> bool:
    return (store.live / (stem + PLACE_SUFFIX)).exists()


def place_files(store: Store) -> list[Path]:
    return sorted(store.live.glob(f"[!.]*{PLACE_SUFFIX}"))


def read_place(path: Path) -> PlaceFile | None:
    """None if it is missing or damaged. Joining again takes the place up just as well."""
    with suppress(Failure, Malformed):
        file: PlaceFile = decode(read_record(path), PlaceFile)
        return file
    return None


def unfinished_match(store: Store, place: PlaceFile) -> str | None:
    """The stem of the match that the player last began there, while its secrets are kept."""
    for path in store.secret_files():
        with suppress(Failure, Malformed):
            secrets = read_secrets(read_record(path)).secrets
            if (secrets.pairing, secrets.seat) == place.match:
                return path.stem
    return None
