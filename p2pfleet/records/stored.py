"""Finds records in the data folder: all of them, those of one match, or those of the last match."""

from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.records.cache import Cache, Copy, MatchCopies, Unaudited, unreadable
from p2pfleet.records.inputs import Source, records_in
from p2pfleet.records.summary import Summary
from p2pfleet.store.folder import Store
from p2pfleet.store.players import Players
from p2pfleet.store.records import ID_DIGITS, audit_opening, named_by, short_id
from p2pfleet_protocol.fairplay.referee import Phase
from p2pfleet_protocol.fairplay.verdict import Verdict

_BEFORE_A_SHOT = (Phase.COMMIT, Phase.TOSS, Phase.SHOT)


@dataclass(frozen=True, slots=True)
class LastMatch:
    copies: list[Source]
    passed_over: bytes | None = None  # the id of a later match, which stopped before any shot


def identify_stored(store: Store, cache: Cache) -> tuple[list[Unaudited], list[MatchCopies]]:
    """Return the data folder's records, and apart from them the files that cannot be read."""
    records, failed = [], []
    listed = dict.fromkeys(store.record_files())
    for path in listed:
        try:
            if path.is_file():
                records.append(cache.identify(path))
                continue
            copy = Copy(str(path), Summary(Verdict.INVALID, "This is not a file."))
        except Failure as failure:
            copy = unreadable(str(path), failure)
        with suppress(OSError):
            copy = replace(copy, saved=path.lstat().st_mtime)
        failed.append(MatchCopies(copy, [copy]))
    for source in records_in(store.records):  # all else that `verify FOLDER` would find there
        if not isinstance(source, Failure) and source not in listed:
            with suppress(Failure):
                records.append(cache.identify(source))
    return records, failed


def stored_copies(store: Store, text: str) -> list[Source]:
    """Return every stored copy of the match whose id starts with `text`. Raises `Failure`."""
    with closing(Cache(store.home)) as cache:
        ids = _match_ids(*identify_stored(store, cache))
    if found := named_by(ids, text):
        return found
    raise Failure(
        f"There is no file or match called {text[:200]}.",
        "Give a path, the start of a match id from `p2pfleet history`, or `last`.",
    )


def last_match(store: Store, player: str | None) -> LastMatch:
    """Find the match that `last` means: the latest that did not stop before its first shot.

    If every match stopped so early, it is the latest of them. Raises `Failure` if there is none.
    """
    with closing(Cache(store.home)) as cache:
        records, failed = identify_stored(store, cache)
        ids = _match_ids(records, failed)
        empty: list[Source] = []  # the copies of the latest match that had no shot
        empty_id = None
        for path in _latest_first(store, player):
            if path not in ids:  # another program began that match a moment ago
                continue
            copies = [one for one in ids if ids[one][:ID_DIGITS] == ids[path][:ID_DIGITS]]
            found = cache.matches(one for one in records if one.source in copies)
            if not found or not all(_is_empty(match.counts.summary) for match in found):
                return LastMatch(copies, passed_over=empty_id)
            if not empty:
                empty, empty_id = copies, found[0].counts.summary.match
    if empty:
        return LastMatch(empty)
    sentence = f"{player} has played no match yet." if player else "No match has been played yet."
    raise Failure(sentence, "Try `p2pfleet play`.")


def _match_ids(records: list[Unaudited], failed: list[MatchCopies]) -> Mapping[Source, str]:
    """Return the id of each file's match. A file that has lost its opening is known by its name."""
    ids = {one.source: short_id(one.match) or Path(one.file).stem for one in records}
    return ids | {Path(one.counts.file): Path(one.counts.file).stem for one in failed}


def _latest_first(store: Store, player: str | None) -> Iterator[Path]:
    """Yield the records of that player, or else of all this folder's players, the latest first.

    With no player named, other people's records are used if the folder holds nothing else.
    """
    players, files = Players(store), store.records_by_age()[::-1]
    keys = {players.named(player).store.public_key()} if player else set(players.keys())

    def is_wanted(path: Path) -> bool:
        if (opening := audit_opening(path)) and opening.match:
            return any(one.key in keys for one in opening.players.values())
        return not player  # it may be ours, and damage must not be hidden

    wanted = filter(is_wanted, files)
    if latest := next(wanted, None):
        yield latest
        yield from wanted
    elif not player:
        yield from files


def _is_empty(summary: Summary) -> bool:
    """Whether the match stopped before anyone had fired, resigned or cheated."""
    stopped = summary.verdict is Verdict.INCOMPLETE
    return stopped and not summary.turns and summary.phase in _BEFORE_A_SHOT
