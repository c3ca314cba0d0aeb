"""Finds the submissions in a class's folder, and the program to run in each of them."""

# ruff: noqa: PTH112, PTH113 - Path's own can raise, on a name that is too long

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from p2pfleet.bots.commands import KINDS, is_bot_file
from p2pfleet.failure import Misuse
from p2pfleet.wording import listed

_MAIN_NAMES = ("bot", "main", "__main__")
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_HIDDEN = (".", "~$")  # how such names begin
_MADE_BY_TOOLS = ("__MACOSX", "__pycache__", "__init__.py", "node_modules")
_MADE_BY_WINDOWS = ("Thumbs.db", "desktop.ini")
_MOST_NAMED = 6  # files in one message


def contents(folder: Path) -> list[Path]:
    """List what a person put in the folder, leaving out what their system and tools added."""
    return sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith(_HIDDEN)
        and path.name not in (*_MADE_BY_TOOLS, *_MADE_BY_WINDOWS)
        and not os.path.isfile(path / "pyvenv.cfg")  # a virtual environment, of any name
    )


def program_in(submission: Path) -> Path:
    """Return the file to run for a submission, which is a file or a folder.

    In a folder, that is the shallowest program called `bot`, `main` or `__main__`, or else the
    only program. Raises `Misuse`, with the reason, if there is not exactly one.
    """
    if not os.path.isdir(submission):
        if is_bot_file(submission):
            return submission
        _refuse_archives([submission], submission.parent)
        raise Misuse(f"{submission.name} is no bot.", KINDS)
    files: list[Path] = []
    programs: list[Path] = []
    main: list[Path] = []
    for at_this_depth in _files_by_depth(submission):
        files += at_this_depth
        programs += filter(is_bot_file, at_this_depth)
        if main := [file for file in programs if file.stem.lower() in _MAIN_NAMES]:
            break
    if len(candidates := main or programs) == 1:
        return candidates[0]
    if candidates:
        raise Misuse(
            f"The bot could be any of {_names(candidates, submission)}.",
            "Just one must be called bot or main.",
        )
    _refuse_archives(files, submission)
    if files:
        raise Misuse(f"Its folder holds no program, only {_names(files, submission)}.", KINDS)
    raise Misuse("Its folder is empty.")


def _files_by_depth(top: Path) -> Iterator[list[Path]]:
    """Yield the folder's own files, then those of its subfolders, and so on."""
    folders = [top]
    while folders:
        try:
            paths = [path for folder in folders for path in contents(folder)]
        except OSError as error:
            raise Misuse(f"Cannot read {error.filename}: {error.strerror}.") from error
        yield [path for path in paths if not os.path.isdir(path)]
        folders = [path for path in paths if os.path.isdir(path) and not path.is_symlink()]


def _refuse_archives(files: Sequence[Path], folder: Path) -> None:
    for file in files:
        if file.suffix.lower() in _ARCHIVES:
            raise Misuse(f"{_names([file], folder)} is an archive.", "Unzip it first.")


def _names(files: Sequence[Path], folder: Path) -> str:
    names = [file.relative_to(folder).as_posix() for file in files]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} others"]
    return listed(names)
