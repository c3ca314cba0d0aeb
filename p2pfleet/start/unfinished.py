"""Matches that can be taken up again: listing, choosing and discarding them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from p2pfleet.failure import Failure
from p2pfleet.play.events import SeatState
from p2pfleet.play.journal_writer import Resumption
from p2pfleet.play.participant import Machine
from p2pfleet.records.cache import Cache
from p2pfleet.records.history import is_shown_to_player
from p2pfleet.records.inputs import longer_copies, read
from p2pfleet.start.local import clear_guests
from p2pfleet.store.folder import Store
from p2pfleet.store.journal import NeverBegan, StoredMatch, read_stored
from p2pfleet.store.players import LocalPlayer, Players
from p2pfleet.store.records import SUFFIX, audit_opening, named_by
from p2pfleet.store.settings import PLACE_SUFFIX
from p2pfleet.store.tournaments import Place, has_place, place_files, place_of, read_place
from p2pfleet.wording import date_text, rules_label
from p2pfleet_protocol.fairplay.record import record_in
from p2pfleet_protocol.fairplay.verdict import Audit, Verdict
from p2pfleet_protocol.game.typed import quoted
from p2pfleet_protocol.session.match import wrote_the_end


@dataclass(frozen=True, slots=True)
class Saved:
    stem: str  # the start of the match id, and the seat
    description: str
    time: float = 0  # of its last move, by this machine's clock
    brief: str = ""  # the players and the turn
    in_use: bool = False
    finished: bool = False  # kept only so that its last entry can still be delivered
    is_place: bool = False  # in a tournament, and not one match
    details: str = ""  # what `description` has beside `brief`


def resumable_files(store: Store) -> list[Path]:
    """Return the files of all that can be resumed.

    A tournament's match is resumed by way of the player's place in it.
    """
    return [*place_files(store), *(path for path in store.secret_files() if not place_of(path))]


def unfinished_matches(
    store: Store, text: str | None, player: LocalPlayer | None = None
) -> list[Saved]:
    """Return what `resume [MATCH]` could mean, the latest first. Raises `Failure` if nothing.

    With a `player`, only the matches that their history lists.
    """
    paths = resumable_files(store)
    if player:
        paths = [path for path in paths if _is_theirs(store, player, path)]
    if text is not None and text.strip().lower() != "last":
        seat = text.strip().lower().partition("-")[2]
        # A tournament's match stands for the player's place.
        meant = {path: path for path in paths} | {
            match: place
            for match in store.secret_files()
            for place in paths
            if place.suffix == PLACE_SUFFIX and place.stem == place_of(match)
        }
        named = named_by({path: path.stem for path in meant}, text)
        saved = _look_at(store, [*{meant[path] for path in named if path.stem.endswith(seat)}])
        if not saved:
            raise Failure(
                f"No unfinished match starts with {quoted(text)}.",
                "`p2pfleet history` lists every match, and how it ended.",
            )
    else:
        saved = [one for one in _look_at(store, paths) if not one.finished]
        if not saved:
            raise Failure("There is no unfinished match.", "Start one with `p2pfleet`.")
    if not (free := [one for one in saved if not one.in_use]):
        raise Failure(
            f"Match {saved[0].stem} is open in another p2pfleet.", "Close that one first."
        )
    return free[:1] if text and text.strip().lower() == "last" else free


@asynccontextmanager
async def opened_for_resuming(machine: Machine, stem: str) -> AsyncIterator[Resumption]:
    with closing(machine.store.journal(stem)) as journal:
        stored: StoredMatch = await machine.aside(journal.load)
        key = Players(machine.store).key_of(stored.audit.players[stored.file.secrets.seat].key)
        source = None
        if found := await machine.aside(lambda: _whole_copy(machine.store, stored)):
            source, whole = found
            journal.complete(whole)
            stored = replace(stored, audit=whole, torn=False)
        yield Resumption(journal, stored, key, source)


def _whole_copy(store: Store, stored: StoredMatch) -> tuple[Path, Audit] | None:
    """Find a record that goes on from this one to the end, as the opponent's does after a restore.

    Every entry is signed, so it needs no trust. Nobody would answer: they have finished.
    """
    if stored.audit.match and not stored.audit.over and not stored.file.opponent.local:
        for path in longer_copies(record := record_in(stored.audit), [store.records, Path()]):
            with suppress(Failure):
                given = read(path)
                if given.record != record and (whole := given.audit()).over and not whole.damage:
                    return path, whole
    return None


def can_resume(store: Store, state: SeatState) -> bool:
    """Whether a match's record, its secrets and its player's key are all still in the folder."""
    if not (state.record and state.record.exists()):
        return False
    stems, local_keys = {path.stem for path in store.secret_files()}, Players(store).keys()
    return state.record.stem in stems and state.audit.key(state.seat) in local_keys


def discard(store: Store, stem: str) -> Path | None:
    """Give a match up for good. Returns its record, which stays."""
    if has_place(store, stem):
        with closing(Place(store, stem)) as place:
            place.forget()
        return None
    with closing(store.journal(stem)) as journal:
        journal.forget()
    if stuck := [path for path in store.secret_files() if path.stem == stem]:
        raise Failure(f"Cannot delete {stuck[0]}.", "Close any program that has it open.")
    clear_guests(store)
    return journal.record if journal.record.exists() else None


def clear_leftovers(store: Store) -> None:
    """Delete the secrets that a program would have deleted, had it not been stopped just then."""
    for path in store.secret_files():
        with suppress(Failure):
            if place := place_of(path):
                if not has_place(store, place):
                    discard(store, path.stem)
                continue
            if (record := store.records / (path.stem + SUFFIX)).exists():
                with closing(Cache(store.home)) as cache:  # spares an audit of each unfinished one
                    known = cache.known([cache.identify(record)])
                if known is None or known.counts.summary.verdict is Verdict.INCOMPLETE:
                    continue
            if _saved(store, path) is None:
                discard(store, path.stem)


def _is_theirs(store: Store, player: LocalPlayer, path: Path) -> bool:
    if path.suffix == PLACE_SUFFIX:
        return not (place := read_place(path)) or place.key == player.store.public_key()
    opening = audit_opening(store.records / (path.stem + SUFFIX))
    keys = {one.key for one in opening.players.values()} if opening else set()
    local = Players(store).keys().keys()
    return is_shown_to_player(keys, player.store.public_key(), local, first=player.first)


def _look_at(store: Store, paths: list[Path]) -> list[Saved]:
    found = filter(None, (_saved(store, path) for path in paths))
    return sorted(found, key=lambda saved: -saved.time)


def _saved(store: Store, path: Path) -> Saved | None:
    """Describe what a file would resume. Returns None for secrets that can serve no purpose."""
    if store.in_use(path.stem):
        return Saved(path.stem, "", in_use=True)
    if path.suffix == PLACE_SUFFIX:
        place, time = read_place(path), _last_written(path)
        brief = f"{place.name} in {place.organiser}'s tournament" if place else "a tournament"
        date = date_text(int(time))
        return Saved(path.stem, f"{date}, {brief}", time, brief, is_place=True, details=date)
    try:
        stored = read_stored(path, store.records)
    except NeverBegan:
        return None
    except Failure as failure:
        return Saved(path.stem, failure.sentence)
    audit, time = stored.audit, _last_written(path, store.records / (path.stem + SUFFIX))
    if audit.over and not wrote_the_end(audit, stored.file.secrets.seat):
        return None
    who = _players(stored)
    stage = f"turn {len(audit.turns) + 1}" if audit.battle else "placing ships"
    date, rules = date_text(int(time)), rules_label(audit.rules)
    description, details = f"{date}, {who}, {rules}, {stage}", f"{rules}, {date}"
    return Saved(
        path.stem, description, time, f"{who}, {stage}", finished=audit.over, details=details
    )


def _last_written(*paths: Path) -> float:
    times = [0.0]
    for path in paths:
        with suppress(OSError):
            times.append(path.stat().st_mtime)
    return max(times)


def _players(stored: StoredMatch) -> str:
    audit, seat, friend = stored.audit, stored.file.secrets.seat, stored.file.opponent.friend
    return f"{audit.name(seat)} vs {friend}" if friend else f"vs {audit.name(seat.other)}"
