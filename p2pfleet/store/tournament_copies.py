"""The copies of a tournament that a data folder keeps: a player's evidence, and the organiser's
spare. Both stay after the tournament has ended. Their formats are in docs/developers/formats.md."""

from contextlib import suppress
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.disk_errors import saving
from p2pfleet.store.folder import Store
from p2pfleet.store.records import SUFFIX, read_record, short_id
from p2pfleet.store.tournaments import TournamentFolder, place_stem
from p2pfleet.store.user_files import numbered
from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, decode, encode
from p2pfleet_protocol.tournament.evidence import goes_on_from
from p2pfleet_protocol.tournament.state import Tournament, read_log

_TOURNAMENTS = "tournaments"
_SPARE, _COPY = "organiser-", "player-"


def spare_folder(store: Store, tournament: bytes) -> TournamentFolder:
    """Return the organiser's own copy of the log and of each decided match's record."""
    return TournamentFolder(store.home / _TOURNAMENTS / (_SPARE + tournament.hex()), store.disk)


def spare_folders(store: Store) -> list[TournamentFolder]:
    paths = sorted((store.home / _TOURNAMENTS).glob(f"{_SPARE}*"))
    return [TournamentFolder(path, store.disk) for path in paths]


class Owner(Fields, tag=1, frozen=True):
    """The player whose copy it is."""

    name: str
    key: Bytes32


class PlayerCopy:
    """One player's folder for one tournament: the log, each branch of it that the organiser has
    dropped, and the player's own records. It holds no secret, so it can be shown to anyone."""

    def __init__(self, path: Path, disk: Disk | None = None) -> None:
        self.path = path
        self.log = path / "copy.log"
        self._owner, self._dropped = path / "owner", path / "dropped.log"
        self._disk = disk or Disk()
        self._count = self._size = self._format = 0  # of `log`, as this object last wrote it

    @classmethod
    def of(cls, store: Store, tournament: bytes, key: bytes) -> "PlayerCopy":
        return cls(store.home / _TOURNAMENTS / (_COPY + place_stem(tournament, key)), store.disk)

    def is_of(self, tournament: bytes) -> bool:
        """Whether it is a copy of the tournament with that id, going by the folder's name."""
        owner = self.owner()
        return owner is not None and self.path.name == _COPY + place_stem(tournament, owner.key)

    def owner(self) -> Owner | None:
        with suppress(Failure, Malformed):
            owner: Owner = decode(read_record(self._owner), Owner)
            return owner
        return None

    def dropped_logs(self) -> list[Path]:
        return sorted(self.path.glob(f"{self._dropped.stem}*{self._dropped.suffix}"))

    def record_path(self, pairing_id: bytes) -> Path:
        """Return a record's path. It goes by id, since two branches of a log can share a number."""
        return self.path / (short_id(pairing_id) + SUFFIX)

    def start_from(self, tournament: Tournament, owner: Owner) -> None:
        """Store the whole log. If it lacks entries of the one before, that one is kept as well."""
        if self.log.exists():
            before = read_log(read_record(self.log))[0]
            if not goes_on_from(tournament, before):
                self.keep_dropped(before.log)
        if self.owner() != owner:
            self._disk.write(self._owner, encode(owner))
        self._write(tournament)

    def extend(self, tournament: Tournament) -> None:
        """Add the entries that have come since. The organiser can send them again, so no sync."""
        if not (added := b"".join(tournament.entries[self._count :])):
            return
        with saving(self.log):
            untouched = self.log.exists() and self.log.stat().st_size == self._size
            if untouched and tournament.format == self._format:
                self._disk.extend(self.log, self._size, added, sync=False)
                self._count, self._size = len(tournament.entries), self._size + len(added)
            else:
                self._write(tournament)

    def keep_dropped(self, log: bytes) -> None:
        """Keep a log that the organiser has not gone on with, unless it is kept already."""
        if log not in map(read_record, self.dropped_logs()):
            free = next(path for path in numbered(self._dropped) if not path.exists())
            self._disk.write(free, log)

    def keep_record(self, pairing_id: bytes, record: bytes) -> None:
        self._disk.write(self.record_path(pairing_id), record)

    def _write(self, tournament: Tournament) -> None:
        self._disk.write(self.log, log := tournament.log)
        self._count, self._size, self._format = len(tournament.entries), len(log), tournament.format


def player_copies(home: Path) -> list[PlayerCopy]:
    """Return the copies that the players of a data folder have kept."""
    copies = map(PlayerCopy, sorted((home / _TOURNAMENTS).glob(f"{_COPY}*")))
    return [copy for copy in copies if copy.log.exists()]
