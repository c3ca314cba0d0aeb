"""A tournament's files: the folder that anyone may see, and the secrets that resuming it needs.

The secrets of the organiser and of each player stay in their own data folders. These are stored
formats: see docs/developers/formats.md.
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from msgspec.structs import astuple, replace

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.disk_errors import saving
from p2pfleet.store.folder import Store
from p2pfleet.store.locks import LOCK_WAIT, InUse, Lock
from p2pfleet.store.notes import OrganisersWord, load_notes, save_notes
from p2pfleet.store.records import SUFFIX, read_record, short_id
from p2pfleet.store.secrets_file import SecretsFile, read_secrets
from p2pfleet.store.settings import PLACE_SUFFIX, Port
from p2pfleet.store.user_files import numbered, prepare_folder, write_file
from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, decode, digest, encode
from p2pfleet_protocol.game.fleet import Fleet

T = TypeVar("T")

_ORGANISER_SUFFIX = ".organiser"
_LINK_SIZE = 64  # a key, then its link's secret
_TAKE_UP_HINT = "The same command then takes the tournament up."


def _saving(path: Path) -> AbstractContextManager[None]:
    return saving(path, "or move the tournament's folder", _TAKE_UP_HINT)


def _lock(path: Path) -> Lock:
    try:
        return Lock(path, LOCK_WAIT)
    except InUse as in_use:
        raise InUse("This tournament is open in another p2pfleet.", in_use.hint) from None


class TournamentFolder:
    """The folder with a tournament's log, its records and its page.

    Its files have ordinary permissions. Each write is synced, or raises `Failure`.
    """

    def __init__(self, path: Path, disk: Disk | None = None) -> None:
        self.path = path
        self.log = path / "tournament.log"
        self.page = path / "tournament.html"
        self._disk = disk or Disk()

    def record_path(self, pairing: int) -> Path:
        """Return the path of a pairing's record. Its name counts the matches from 1."""
        return self.path / f"match-{pairing + 1:03}{SUFFIX}"

    def record(self, pairing: int) -> bytes | None:
        return read_record(path) if (path := self.record_path(pairing)).exists() else None

    def recorded_pairings(self) -> list[int]:
        names = (
            re.fullmatch(r"match-([0-9]+)", path.stem) for path in self.path.glob(f"*{SUFFIX}")
        )
        numbers = {int(name[1]) - 1 for name in names if name and int(name[1])}
        return sorted(number for number in numbers if self.record_path(number).exists())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder if need be, and keep every other organiser out of it meanwhile."""
        prepare_folder(self.path)
        lock = _lock(self.path / ".tournament.lock")
        try:
            yield
        finally:
            lock.release(delete=True)

    def write(self, path: Path, data: bytes) -> None:
        with _saving(path):
            write_file(path, data)

    def append(self, path: Path, entry: bytes) -> None:
        with _saving(path):
            self._disk.extend(path, path.stat().st_size, entry, sync=True)

    def set_aside(self, path: Path) -> Path:
        """Rename a file so that another can take its place, and return its new path."""
        free = next(name for name in numbered(path) if not os.path.lexists(name))
        with _saving(free):
            return path.rename(free)


def tournament_at(*texts: str) -> TournamentFolder | None:
    """Return the tournament's folder that is named, itself or by files with its log or page."""
    paths = [Path(os.path.expanduser(text)) for text in texts]  # noqa: PTH111 - Path's can raise
    beside, whole = TournamentFolder(paths[0].parent), TournamentFolder(paths[0])
    if {path.parent for path in paths} == {beside.path} and {beside.log, beside.page} & {*paths}:
        whole = beside
    elif len(paths) > 1:
        return None
    return whole if os.path.lexists(whole.log) else None


class _OrganiserFile1(Fields, tag=1, frozen=True):
    code: str | None
    port: Port
    start_at: int | None
    links: bytes


class OrganiserFile(Fields, tag=2, frozen=True):
    code: str | None
    port: Port
    start_at: int | None
    links: bytes = b""  # end to end, since an array holds only 32 items
    nearby: bytes = b""  # the keys of the players on this machine, end to end

    def nearby_keys(self) -> list[bytes]:
        return [self.nearby[at : at + 32] for at in range(0, len(self.nearby), 32)]

    def links_by_key(self) -> dict[bytes, bytes]:
        starts = range(0, len(self.links), _LINK_SIZE)
        return {self.links[at : at + 32]: self.links[at + 32 : at + _LINK_SIZE] for at in starts}

    def with_links(self, links: Mapping[bytes, bytes], nearby: frozenset[bytes]) -> "OrganiserFile":
        joined = b"".join(key + secret for key, secret in links.items())
        return replace(self, links=joined, nearby=b"".join(sorted(nearby)))


class PlaceFile(Fields, tag=1, frozen=True):
    """A player's place in a tournament."""

    tournament: bytes  # its id
    organiser: str
    name: str
    key: Bytes32
    link: Bytes32
    address: tuple[str, Port]
    pairing: Bytes32 | None = None  # the id of the pairing in hand, until the organiser closes it


class _Held:
    """A file of secrets, kept to one program from creation until `close`."""

    def __init__(self, store: Store, name: str) -> None:
        self.path, self._disk = store.live / name, store.disk
        self._disk.make_folder(store.live)
        self._lock = _lock(self.path.with_suffix(".lock"))

    def forget(self) -> None:
        self._disk.remove(self.path)

    def close(self) -> None:
        self._lock.release(delete=not self.path.exists())


class OrganiserSecrets(_Held):
    def __init__(self, store: Store, tournament: bytes) -> None:
        super().__init__(store, tournament.hex() + _ORGANISER_SUFFIX)

    def load(self) -> OrganiserFile | None:
        """Read the file. If it is missing or damaged, return None: all then need a new code."""
        if older := _load(self.path, _OrganiserFile1):
            return OrganiserFile(*astuple(older))
        return _load(self.path, OrganiserFile)

    def save(self, file: OrganiserFile) -> None:
        self._disk.write(self.path, encode(file), then=_TAKE_UP_HINT)


class Place(_Held):
    """A player's place in a tournament, with the secrets of all their matches in it.

    Those last as long as the place does. An organiser who puts back an older log opens decided
    pairings again, and the seats then go on with the same match.
    """

    def __init__(self, store: Store, stem: str) -> None:
        super().__init__(store, stem + PLACE_SUFFIX)
        self.stem, self._store = stem, store

    def save(self, file: PlaceFile) -> None:
        self._disk.write(self.path, encode(file))

    def match_of(self, pairing: bytes) -> str | None:
        """Return the stem of the match that the player has begun for the pairing with that id."""
        begun = self._matches().items()
        return next((stem for stem, file in begun if file.secrets.pairing == pairing), None)

    def note_result(self, pairing: bytes, word: OrganisersWord) -> None:
        """Keep the organiser's word beside the record of that pairing's match, if it has one."""
        stem = self.match_of(pairing)
        if stem and (record := self._store.records / (stem + SUFFIX)).exists():
            save_notes(record, replace(load_notes(record), organisers_word=word))

    def forget(self) -> None:
        """Delete the place and its matches' secrets. The records stay."""
        for stem in self._matches():
            with closing(self._store.journal(stem)) as journal:
                journal.forget()
        super().forget()

    def _matches(self) -> dict[str, SecretsFile]:
        files = {path.stem: _secrets_in(path) for path in self._store.secret_files()}
        return {stem: file for stem, file in files.items() if file and file.place == self.stem}


def place_stem(tournament: bytes, key: bytes) -> str:
    """Return the name of a place. Several players of one data folder can be in one tournament."""
    return short_id(digest("place", tournament, key))


def has_place(store: Store, stem: str) -> bool:
    return (store.live / (stem + PLACE_SUFFIX)).exists()


def place_files(store: Store) -> list[Path]:
    return sorted(store.live.glob(f"[!.]*{PLACE_SUFFIX}"))


def read_place(path: Path) -> PlaceFile | None:
    """Read a place, or return None if it is missing or damaged. Joining again also takes it up."""
    return _load(path, PlaceFile)


def place_of(secrets: Path) -> str | None:
    """Return the stem of the player's place, if those are the secrets of a tournament's match."""
    return file.place if (file := _secrets_in(secrets)) else None


def was_used_in_a_tournament(store: Store, fleet: Fleet) -> bool:
    """Whether that fleet has played a match of a tournament in which a player still has a place."""
    files = filter(None, map(_secrets_in, store.secret_files()))
    return any(file.place and file.secrets.berths == fleet.berths for file in files)


def _secrets_in(path: Path) -> SecretsFile | None:
    with suppress(Failure, Malformed):
        return read_secrets(read_record(path))
    return None


def _load(path: Path, kind: Callable[..., T]) -> T | None:
    with suppress(Failure, Malformed):
        file: T = decode(read_record(path), kind)
        return file
    return None
