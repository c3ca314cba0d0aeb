"""The one way to write a file that the user has named. It never costs the only copy of a record."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from p2pfleet.failure import Failure, Misuse
from p2pfleet.records.copies import match_of
from p2pfleet.records.inputs import File, GivenRecord, Wrapping, held_in, longer_copies
from p2pfleet.store.disk import Disk
from p2pfleet.store.folder import Store
from p2pfleet.store.records import LISTED_DIGITS, SUFFIX, short_id
from p2pfleet.store.settings import data_folder
from p2pfleet.store.user_files import check_file, is_stream, write_file, write_new_file
from p2pfleet_protocol.fairplay.record import MAGIC
from p2pfleet_protocol.fairplay.verdict import Audit

_ANOTHER = "Give another name, or move that file away."


def check_output(path: Path, content: Literal["record", "report", "other"]) -> None:
    """Raise `Failure` now for all that is already known to stop `save_output` later."""
    with _writing(path, "Give a file in another folder."):
        check_file(path)
        if content != "report":  # which may turn out to hold the very record that it replaces
            _refuse_loss(path, MAGIC if content == "record" else b"", ())


def save_output(
    path: Path, data: bytes, hint: str = "Give another file.", sources: Iterable[Path] = ()
) -> None:
    """Write a file that the user has named, unless that would lose a record or a key.

    `hint` is for when the disk refuses. `sources` are more folders in which copies may lie.
    """
    with _writing(path, hint):
        _refuse_loss(path, data, sources)
        write_file(path, data)


def match_stem(audit: Audit) -> str:
    """Return a name for a match's file. Only the letters and digits of names reach a path."""
    names = (re.sub(r"\W+", "-", player.name).strip("-") for player in audit.players.values())
    return "-".join(
        filter(None, ["battleship", "-vs-".join(names), short_id(audit.match, LISTED_DIGITS)])
    )


def save_here(file: File, home: Path) -> Path:
    """Write a new file in the current folder, or in the data folder if that cannot be written."""
    with suppress(OSError):
        return write_new_file(Path.cwd() / file.name, file.data)
    folder = home / "reports"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return write_new_file(folder / file.name, file.data)
    except OSError as error:
        hint = "Start p2pfleet in a folder that you can write in."
        raise Failure(f"Cannot write in {folder}: {error.strerror}.", hint) from error


def keep_somewhere(record: bytes, *, anywhere: bool = True) -> Path | None:
    """Save a watcher's record in the data folder, or else wherever there is room."""
    watched, name = Store(data_folder()).watched, short_id(match_of(record)) + SUFFIX
    with suppress(Failure, OSError):
        Disk().make_folder(watched)
        return next(longer_copies(record, [watched]), None) or write_new_file(
            watched / name, record
        )
    for folder in (Path.cwd, Path.home, lambda: Path(tempfile.gettempdir())) if anywhere else ():
        with suppress(OSError, RuntimeError):  # there may be no such folder
            return write_new_file(folder() / name, record)
    return None


@contextmanager
def _writing(path: Path, hint: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.", hint) from error


def _refuse_loss(path: Path, data: bytes, sources: Iterable[Path]) -> None:
    """Raise `Misuse` if the write would lose a key, a log or the only copy of a record.

    A record may go if the new file holds all of it, or one nearby or in the data folder does.
    """
    if is_stream(path) or not path.exists():
        return
    store = Store(data_folder())
    if any(path.samefile(private) for private in store.private_files()):
        raise Misuse(
            f"{path} is a key or a secret of yours, and would be lost.", "Give another name."
        )
    old = held_in(path)
    if any(given.is_log for given in old):
        raise Misuse(f"{path} is a tournament's log, and would be lost.", "Give another name.")
    if any(given.wrapping is not Wrapping.PAGE for given in old) and not data.startswith(MAGIC):
        raise Misuse(f"{path} is a record, and would be lost.", _ANOTHER)
    new = held_in(GivenRecord(str(path), data)) if old else []
    folders = [store.records, store.watched, path.parent, Path(), *sources]
    for record in (given.record for given in old):
        elsewhere = (copy for copy in longer_copies(record, folders) if not copy.samefile(path))
        if not (any(given.record.startswith(record) for given in new) or any(elsewhere)):
            raise Misuse(f"{path} may hold the only copy of a record, so it stays.", _ANOTHER)
