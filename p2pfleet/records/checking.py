"""Checking files that are handed to a front end. It judges as `verify` does, and keeps nothing."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from p2pfleet.failure import Failure
from p2pfleet.records.copies import MANY, Judged, by_match, judge, match_of
from p2pfleet.records.inputs import GivenRecord, read_bytes
from p2pfleet.records.summary import Summary, summarise
from p2pfleet.records.tournament import TournamentStandings, check_folder
from p2pfleet.store.records import SUFFIX
from p2pfleet.store.tournaments import TournamentFolder
from p2pfleet.system.pool import on_all_cores
from p2pfleet_protocol.fairplay.verdict import Audit
from p2pfleet_protocol.tournament.log import LOG_MAGIC

_TOURNAMENT_RECORD = re.compile(r"match-[0-9]{1,9}\.fleet")

Progress = Callable[[float], None]
"""Is told how much is done, from 0 to 1. It may raise an exception to stop the check."""


@dataclass(frozen=True, slots=True)
class File:
    name: str  # with slashes, if it was found in a folder
    data: bytes


@dataclass(frozen=True, slots=True)
class OneMatch:
    """All the copies of one match, or one file that holds no match."""

    copies: Sequence[GivenRecord]
    judged: Judged

    @property
    def audit(self) -> Audit:
        """The audit of the copy that counts."""
        return self.judged.audits[self.judged.counts]


@dataclass(frozen=True, slots=True)
class ListedMatch:
    copies: Sequence[GivenRecord]
    summaries: Sequence[Summary]  # of each copy


@dataclass(frozen=True, slots=True)
class SeveralMatches:
    matches: Sequence[ListedMatch]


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


def check_records(records: Sequence[GivenRecord], progress: Progress) -> Checked:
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
