"""Checking files that are handed to a front end. It judges as `verify` does, and keeps nothing."""

import os
import re
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from p2pfleet.failure import Failure
from p2pfleet.records.copies import MANY, Judged, by_match, judge, match_of
from p2pfleet.records.inputs import (
    STDIN,
    File,
    GivenRecord,
    Source,
    read,
    read_bytes,
    records_in,
    sources_at,
)
from p2pfleet.records.stored import last_match, stored_copies
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.records.tournament import TournamentStandings
from p2pfleet.records.tournament_check import Copy, check_copies, copies_named
from p2pfleet.store.folder import Store
from p2pfleet.store.records import SUFFIX
from p2pfleet.store.tournaments import TournamentFolder
from p2pfleet.system.pool import on_all_cores
from p2pfleet.system.progress import Tracker
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.tournament.log import LOG_MAGIC

CHECKING = "Checking every signature and proof"

_STEP = 100  # bytes of a record that count as one step of progress
# The names that mean something in an organiser's folder or a player's copy, but for the main log.
_OF_A_TOURNAMENT = re.compile(
    r"(match-[0-9]{1,9}|[0-9a-f]{16})\.fleet|(copy|dropped[-0-9]{0,9})\.log"
)


@dataclass(frozen=True, slots=True)
class OneMatch:
    """All the copies of one match, or one file that holds no match."""

    copies: Sequence[GivenRecord]
    judged: Judged

    @property
    def audit(self) -> Audit:
        """The audit of the copy that counts."""
        return self.judged.audits[self.judged.counts]

    @property
    def verdicts(self) -> list[Verdict]:
        return [audit.verdict for audit in self.judged.audits]


@dataclass(frozen=True, slots=True)
class ListedMatch:
    copies: Sequence[GivenRecord]
    summaries: Sequence[Summary]  # of each copy


@dataclass(frozen=True, slots=True)
class SeveralMatches:
    matches: Sequence[ListedMatch]

    @property
    def verdicts(self) -> list[Verdict]:
        return [summary.verdict for match in self.matches for summary in match.summaries]


@dataclass(frozen=True, slots=True)
class CheckedTournament:
    standings: TournamentStandings
    records: Sequence[GivenRecord]


Checked = OneMatch | SeveralMatches | CheckedTournament


def check_files(files: Sequence[File], home: Path, track: Tracker) -> Checked:
    """Check records and reports, or a tournament's log with its records.

    A tournament is also compared with any copy of it in the data folder `home`. Raises `Failure`
    if there is nothing to give a verdict on.
    """
    records = [given for file in files for given in _records_in(file)]
    if len(files) == 1 or not any(file.data.startswith(LOG_MAGIC) for file in files):
        return check_records(records, track)
    with tempfile.TemporaryDirectory() as temporary:
        folders = _lay_out(files, Path(temporary))
        if (copies := copies_named(list(map(str, folders)))) is None:
            raise Failure("These files are of several tournaments.", "Check one at a time.")
        return _check_tournament(copies, records, home, track, partial(_given_name, folders))


def check_named(typed: str, home: Path, player: str | None, track: Tracker) -> Checked:
    """Check what a line names: files, folders, the start of a match's id, or `last`."""
    names = _names_in(typed)
    if not all(names) or STDIN in names:
        raise Failure("Give the path of a file or a folder, or the start of a match id.")
    if copies := copies_named(names):
        return _check_tournament(copies, _all_read(records_in(copies[0].path)), home, track)
    sources: list[Source | Failure] = []
    for name in names:
        if found := sources_at(name):
            sources += found
        elif name.lower() == "last":
            sources += last_match(Store(home), player).copies
        else:
            sources += stored_copies(Store(home), name)
    return check_records(_all_read(sources), track)


def check_records(records: Sequence[GivenRecord], track: Tracker) -> OneMatch | SeveralMatches:
    """Audit the records, and compare those of one match."""
    groups = by_match(records, lambda given: match_of(given.record))
    if not groups:
        raise Failure("There is no record among these files.", f"Records end in {SUFFIX}.")
    if len(groups) > MANY:  # other processes do the work, and tell only when a match is done
        summaries = track(on_all_cores(_summaries, groups, long=True), len(groups), CHECKING)
    else:
        advance = _by_size(track, sum(map(len, {given.record for given in records})))
        if len(groups) == 1:
            return OneMatch(groups[0], judge(groups[0], advance))
        summaries = (_summaries(group, advance) for group in groups)
    return SeveralMatches([ListedMatch(*pair) for pair in zip(groups, summaries, strict=True)])


def _by_size(track: Tracker, total: int) -> Callable[[int], None]:
    """Return a function that counts so many more of `total` bytes as done."""
    steps = iter(track(range(total // _STEP), total // _STEP, CHECKING))

    def advance(size: int) -> None:
        for _ in range(size // _STEP):
            next(steps, None)

    return advance


def _all_read(sources: Iterable[Source | Failure]) -> list[GivenRecord]:
    records = []
    for source in sources:
        if isinstance(source, Failure):
            raise source
        records.append(read(source))
    return records


def _names_in(typed: str) -> list[str]:
    """Return the names in a line. A terminal quotes or escapes the paths that are dropped on it."""
    typed = typed.strip()
    if not os.path.lexists(os.path.expanduser(typed)):  # noqa: PTH111 - Path's can raise
        with suppress(ValueError):  # a quote that is never closed is part of a name
            words = [word.strip("\"'") for word in shlex.split(typed, posix=os.name != "nt")]
            if len(words) == 1 or any(map(os.path.lexists, words)):
                return words
    return [typed]


def _records_in(file: File) -> list[GivenRecord]:
    """Return what `verify` would judge of a file. In a folder it passes over other files."""
    found, path = read_bytes(file.name, file.data), PurePosixPath(file.name)
    if len(path.parts) == 1 or path.suffix.lower() == SUFFIX:
        return found
    return [given for given in found if given.wrapping]


def _summaries(
    copies: Sequence[GivenRecord], advance: Callable[[int], None] | None = None
) -> list[Summary]:
    return list(map(summarise, judge(copies, advance).audits))


def _lay_out(files: Sequence[File], place: Path) -> dict[Path, str]:
    """Write each folder that has a log as its owner had it. Returns their old names by the new."""
    by_folder = defaultdict(list)
    for file in files:
        by_folder[file.name.removesuffix(PurePosixPath(file.name).name)].append(file)
    folders = {}
    for number, (given, its) in enumerate(by_folder.items()):
        (folder := TournamentFolder(place / str(number))).path.mkdir()
        for file in its:
            name, is_log = file.name.removeprefix(given), file.data.startswith(LOG_MAGIC)
            if is_log:
                folders[folder.path] = given
            if _OF_A_TOURNAMENT.fullmatch(name):
                (folder.path / name).write_bytes(file.data)
            elif is_log and folder.log.exists():
                hint = "Keep each copy in a folder of its own, and give the folders."
                raise Failure("These files include two logs of a tournament.", hint)
            elif is_log:
                folder.log.write_bytes(file.data)
    return folders


def _given_name(folders: dict[Path, str], path: Path) -> str:
    """Return the name under which a file was given, if `_lay_out` wrote it, or else its path."""
    return folders[path.parent] + path.name if path.parent in folders else str(path)


def _check_tournament(
    copies: Sequence[Copy],
    records: Sequence[GivenRecord],
    home: Path,
    track: Tracker,
    name_of: Callable[[Path], str] = str,
) -> CheckedTournament:
    with tempfile.TemporaryDirectory() as no_cache:
        standings = check_copies(copies, home, track, Path(no_cache), name_of)
    return CheckedTournament(standings, [given for given in records if match_of(given.record)])
