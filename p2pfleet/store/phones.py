"""What an organiser's data folder keeps for the phones in a tournament.

None of it is in the tournament's folder, which gets shared, and none of it is among the data
folder's own players. These are stored formats: see docs/developers/formats.md.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.store.disk import Disk
from p2pfleet.store.disk_errors import saving
from p2pfleet.store.folder import Store
from p2pfleet.store.records import read_record, short_id
from p2pfleet.store.settings import Port
from p2pfleet_protocol.encoding import Bytes32, Fields, Malformed, decode, digest, encode

_SUFFIX = ".phone"


class _DoorFile(Fields, tag=1, frozen=True):
    code: str


class PhoneFile(Fields, tag=1, frozen=True):
    """One phone's player, and the page that holds its seat."""

    name: str
    seed: Bytes32  # of the player's key
    link: Bytes32  # the secret of its link to the organiser
    holder: str = ""  # the hash of the page's key
    address: tuple[str, Port] | None = None  # the one that the page comes to
    distant: bool = True  # the page is on another machine
    fleet_withheld: bool = False
    left: bool = False


class _SeatDisk(Disk):
    """Appends a phone's entries without waiting for the disk, since all the room would wait too.

    The organiser syncs each entry before passing it on, and gives it back to a seat that lacks it.
    """

    def append(self, path: Path, data: bytes) -> None:
        with saving(path):
            self.extend(path, path.stat().st_size, data, sync=False)


class PhonesFolder:
    def __init__(self, store: Store, tournament: bytes) -> None:
        self.path, self._disk = store.phones / tournament.hex(), store.disk
        self._door = self.path / "door"

    @property
    def exists(self) -> bool:
        """Whether the tournament has ever been open to phones."""
        return self.path.is_dir()

    def code(self) -> str | None:
        """Return the code that lets a phone in, or None if it is missing or damaged."""
        with suppress(Failure, Malformed):
            door: _DoorFile = decode(read_record(self._door), _DoorFile)
            return door.code
        return None

    def save_code(self, code: str) -> None:
        self._disk.write(self._door, encode(_DoorFile(code)))

    def load(self) -> tuple[list[PhoneFile], list[Path]]:
        """Return every phone's file, and the paths of any that are damaged."""
        files: list[PhoneFile] = []
        damaged = []
        for path in sorted(self.path.glob(f"[!.]*{_SUFFIX}")):
            try:
                files.append(decode(read_record(path), PhoneFile))
            except (Failure, Malformed):
                damaged.append(path)
        return files, damaged

    def save(self, file: PhoneFile) -> None:
        self._disk.write(self._home(file).with_suffix(_SUFFIX), encode(file))

    def store(self, file: PhoneFile) -> Store:
        """Return the data folder in which that phone's player keeps its place and its matches."""
        return Store(self._home(file), _SeatDisk())

    def forget(self, file: PhoneFile) -> None:
        self._disk.remove(self._home(file).with_suffix(_SUFFIX))
        shutil.rmtree(self._home(file), ignore_errors=True)

    def _home(self, file: PhoneFile) -> Path:
        return self.path / short_id(digest("phone", file.seed))
