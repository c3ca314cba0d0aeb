"""Checking files that are handed to a front end. It judges as `verify` does, and keeps nothing."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.records.copies import MANY, Judged, by_match, judge, match_of
from p2pfleet.records.history import stored_copies
from p2pfleet.records.inputs import STDIN, File, GivenRecord, read, read_bytes, sources_at
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.records.tournament import TournamentStandings, check_folder
from p2pfleet.store.folder import Store
from p2pfleet.store.records import SUFFIX, read_record
from p2pfleet.store.tournaments import TournamentFolder, tournament_at
from p2pfleet.system.pool import on_all_cores
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.tournament.log import LOG_MAGIC

_TOURNAMENT_RECORD = re.compile(r"match-[0-9]{1,9}\.fleet")

Progress = Callable[[float], None]
"""Is told how much is done, from 0 to 1. It may raise an exception to stop the check."""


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


def check_files(files: Sequence[File], progress: Progress) -> Checked:
    """Check records, reports, or a tournament's log with its records.

    Raises `Failure` if there is nothing to give a verdict on.
    """
    logs = [file for file in files if file.data.startswith(LOG_MAGIC)]
    if len(logs) > 1:
        raise Failure(
            f"These files include {len(logs)} tournament logs.",
            "Check one tournament at a time, or compare its copies with `p2pfleet standings`.",
        )
    if logs and len(files) > 1:
        return _check_tournament(logs[0], files, progress)
    return check_records([given for file in files for given in _records_in(file)], progress)


def check_named(typed: str, home: Path, player: str | None, progress: Progress) -> Checked:
    """Check what a line names: as for `verify`, files, folders, a match's id or `last`."""
    names = _names_in(typed)
    if not names or STDIN in names:
        raise Failure("Give the path of a file or a folder, or the start of a match id.")
    if folder := tournament_at(*names):
        paths = [folder.log, *map(folder.record_path, folder.recorded_pairings())]
        return check_files([File(path.name, read_record(path)) for path in paths], progress)
    records = []
    for name in names:
        for source in sources_at(name) or stored_copies(Store(home), name, player):
            if isinstance(source, Failure):
                raise source
            records.append(read(source))
    return check_records(records, progress)


def check_records(records: Sequence[GivenRecord], progress: Progress) -> OneMatch | SeveralMatches:
    """Audit the records, and compare those of one match."""
    groups = by_match(records, lambda given: match_of(given.record))
    if not groups:
        raise Failure("There is no record among these files.", f"Records end in {SUFFIX}.")
    done, total = 0, sum(sum(map(len, {one.record for one in group})) for group in groups)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(min(done / total, 1))

    if len(groups) == 1:
        return OneMatch(groups[0], judge(groups[0], advance))
    if len(groups) <= MANY:
        summaries: Iterable[list[Summary]] = (_summaries(group, advance) for group in groups)
    else:  # other processes do the work, and tell only when a match is done
        summaries = _tracked(progress, on_all_cores(_summaries, groups, long=True), len(groups))
    return SeveralMatches([ListedMatch(*pair) for pair in zip(groups, summaries, strict=True)])


def _names_in(typed: str) -> list[str]:
    """Return the names in a line. A terminal quotes or escapes the paths that are dropped on it."""
    typed = typed.strip()
    if not os.path.lexists(os.path.expanduser(typed)):  # noqa: PTH111 - Path's can raise
        with suppress(ValueError):  # a quote that is never closed is part of a name
            words = [word.strip("\"'") for word in shlex.split(typed, posix=os.name != "nt")]
            if len(words) < 2 or any(map(os.path.lexists, words)):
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


def _tracked(progress: Progress, results: Iterable[Any], total: int) -> Iterator[Any]:
    for done, result in enumerate(results, 1):
        progress(done / total)
        yield result


def _check_tournament(log: File, files: Sequence[File], progress: Progress) -> CheckedTournament:
    """Lay the files out as the organiser had them, and check that folder as `standings` does."""

    def track(results: Iterable[Any], total: int, label: str) -> Iterator[Any]:
        return _tracked(progress, results, total)

    with tempfile.TemporaryDirectory() as temporary:
        folder = TournamentFolder(Path(temporary))
        folder.log.write_bytes(log.data)
        for file in files:
            if _TOURNAMENT_RECORD.fullmatch(name := PurePosixPath(file.name).name):
                (folder.path / name).write_bytes(file.data)
        try:
            standings = check_folder(folder, track, cache_in=folder.path)
        except Failure as failure:
            sentence = failure.sentence.replace(str(folder.log), log.name)
            raise Failure(sentence, failure.hint) from failure
    records = (given for file in files for given in _records_in(file))
    return CheckedTournament(standings, [given for given in records if match_of(given.record)])
